import type { Failure, Gap, RuleDescription, RunReport } from "../core/diagnostic.js";
import type { Finding } from "../core/finding.js";
import { type Counts, countsOf } from "./counts.js";
import type { FormatOptions } from "./options.js";
import { type PlainDiagnostic, type PlainPlace, plainDiagnostic, plainPlace } from "./plain.js";
import { listedDiagnostics } from "./selection.js";
import { safeJson } from "./text.js";
import { JSON_VERSION } from "./version.js";

const plainFinding = ({ id, claim, evidence, confidence, source }: Finding): Finding => ({
  id,
  claim,
  evidence,
  confidence,
  source,
});

/** Names each field, so that nothing internal becomes part of the format by accident. */
export const plainRule = ({ id, language, severity, docs, findings }: RuleDescription): RuleDescription => ({
  id,
  ...(language && { language }),
  severity,
  docs,
  findings: findings.map(plainFinding),
});

export interface PlainGap extends PlainPlace {
  readonly declaration?: string;
  readonly reason: string;
  readonly detail?: string;
}

/** A run as plain data: what the JSON format prints and the library returns. */
export interface PlainReport {
  readonly version: typeof JSON_VERSION;
  readonly tool: { readonly name: string; readonly version: string };
  readonly summary: Counts;
  readonly diagnostics: readonly PlainDiagnostic[];
  readonly failures: readonly Failure[];
  /** Absent where there are none. */
  readonly notices?: readonly string[];
  readonly gaps: readonly PlainGap[];
  /** Each rule that reported. */
  readonly rules: readonly RuleDescription[];
}

const plainGap = ({ at, declaration, reason, detail }: Gap): PlainGap => ({
  ...plainPlace(at),
  ...(declaration !== undefined && { declaration }),
  reason,
  ...(detail !== undefined && { detail }),
});

export function plainReport(report: RunReport, options: FormatOptions = {}): PlainReport {
  const diagnostics = listedDiagnostics(report, options);
  const reported = new Set(diagnostics.map(({ rule }) => rule));
  return {
    version: JSON_VERSION,
    tool: { name: "forge-lint", version: report.version },
    summary: countsOf(report),
    diagnostics: diagnostics.map(plainDiagnostic),
    failures: report.failures.map(({ message, path }) => ({ message, ...(path !== undefined && { path }) })),
    ...(report.notices?.length ? { notices: report.notices } : {}),
    gaps: report.stats.gaps.map(plainGap),
    rules: report.rules.filter(({ id }) => reported.has(id)).map(plainRule),
  };
}

export const formatJson = (report: RunReport, options: FormatOptions): string =>
  safeJson(plainReport(report, options), 2);
