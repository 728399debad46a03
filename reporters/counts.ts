import type { Diagnostic } from "../core/diagnostic.js";
import type { Gap } from "../core/gap.js";
import type { RunReport } from "../core/run-report.js";
import { placeKey } from "../core/source.js";

export interface Counts {
  readonly files: number;
  readonly errors: number;
  readonly warnings: number;
  readonly notes: number;
  readonly suppressed: number;
  /** Reports that a baseline left out. */
  readonly pinned: number;
  /** Pieces of code that could not be parsed. */
  readonly unparsed: number;
  /** Files that are past a stated limit. */
  readonly notChecked: number;
  /** Functions, or other pieces of code, that an analysis did not cover in full. */
  readonly partlyAnalysed: number;
}

/** These are faults in code that was parsed and checked. */
const JUMPS = ["stray-jump", "skipped-initializer"];

/** Several gaps in one function count as one. */
export const countGaps = (gaps: readonly Gap[]): number =>
  new Set(gaps.map(({ at, declaration }) => (declaration ? `${at.file.path} ${declaration}` : placeKey(at)))).size;

export function countsOf({ diagnostics, stats }: RunReport): Counts {
  const having = (key: "severity" | "rule", value: string): Diagnostic[] =>
    diagnostics.filter((diagnostic) => diagnostic[key] === value);
  return {
    files: stats.files,
    errors: having("severity", "error").length,
    warnings: having("severity", "warning").length,
    notes: having("severity", "note").length,
    suppressed: stats.suppressed,
    pinned: stats.pinned ?? 0,
    unparsed: having("rule", "metal/syntax").filter(({ messageId }) => !JUMPS.includes(messageId)).length,
    notChecked: new Set(having("rule", "forge/not-checked").map(({ at }) => at.file.path)).size,
    partlyAnalysed: countGaps(stats.gaps),
  };
}
