import { type Diagnostic, type Gap, isMendable, type RunReport } from "../core/diagnostic.js";
import { failureText } from "./failure.js";
import type { FormatOptions } from "./options.js";
import { relatedInWords, shownPlace } from "./places.js";
import { citation, findingsOf, listedDiagnostics, worstFirst } from "./selection.js";
import { counted, oneLine, safeJson, truncate, withoutLinks } from "./text.js";

/** Claude Code replaces a longer string with the path of a file. */
export const HOOK_TEXT_LIMIT = 10_000;
// Together these keep one report well inside the limit, so the worst one is always shown.
const MAX_MESSAGE_LENGTH = 1500;
const MAX_DETAIL_LENGTH = 500;
const MAX_RELATED = 6;
const ROOM_FOR_REMAINDER = 100;

export type HookReport = Pick<RunReport, "diagnostics" | "rules" | "cwd">;

const bounded = (text: string, limit: number): string => truncate(withoutLinks(oneLine(text)), limit);

/** A finding is spelled out once, and named after that. */
function findingLines(diagnostic: Diagnostic, report: HookReport, cited: Set<string>): string[] {
  const [finding] = findingsOf(diagnostic, report);
  if (!finding) return [];
  if (cited.has(finding.id)) return [`Finding ${finding.id}, as above.`];
  cited.add(finding.id);
  return [`Finding ${finding.id}: ${citation(finding)}`];
}

function entry(diagnostic: Diagnostic, report: HookReport, cited: Set<string>): string {
  const { severity, rule, at, message, fix } = diagnostic;
  const details = [
    ...relatedInWords(diagnostic, report.cwd).slice(0, MAX_RELATED),
    ...(fix ? [`Fix: ${fix.title}`] : []),
    ...findingLines(diagnostic, report, cited),
  ];
  const place = bounded(`${severity} ${rule} at ${shownPlace(at, report.cwd)}`, MAX_DETAIL_LENGTH);
  const lines = details.map((detail) => `\n  ${bounded(detail, MAX_DETAIL_LENGTH)}`);
  return `\n- ${place}: ${bounded(message, MAX_MESSAGE_LENGTH)}${lines.join("")}`;
}

/**
 * What an agent reads: `heading`, then the reports, worst first, as many as fit in `limit` characters.
 * Word the heading as a fact: an order can trip the agent's defences against injected prompts.
 */
export function hookText(report: HookReport, heading: string, limit = HOOK_TEXT_LIMIT): string {
  const cited = new Set<string>();
  let text = heading;
  let left = report.diagnostics.length;
  for (const diagnostic of worstFirst(report.diagnostics)) {
    const next = entry(diagnostic, report, cited);
    if (text.length + next.length > limit - ROOM_FOR_REMAINDER) break;
    text += next;
    left--;
  }
  return left === 0 ? text : `${text}\n${counted(left, "more report")} did not fit; the forge-lint command lists all.`;
}

/** The `systemMessage` for a check that did not run in full; undefined where it did. */
export function hookFailureText(
  { failures, cwd }: Pick<RunReport, "failures" | "cwd">,
  gaps: readonly Gap[] = [],
): string | undefined {
  const causes = [
    ...failures.map((failure) => failureText(failure, cwd)),
    ...gaps.map(({ at, reason, detail }) => `${shownPlace(at, cwd)}: ${reason}${detail ? ` (${detail})` : ""}`),
  ];
  if (causes.length === 0) return undefined;
  const extent = failures.length > 0 ? "" : " in full";
  return bounded(`forge-lint: the check did not run${extent}: ${causes.join("; ")}`, HOOK_TEXT_LIMIT);
}

export function formatHook(report: RunReport, options: FormatOptions): string {
  const diagnostics = listedDiagnostics(report, options);
  const systemMessage = hookFailureText(report, report.stats.gaps.filter(isMendable));
  if (diagnostics.length === 0) return systemMessage ? safeJson({ systemMessage }) : "";
  const heading = `forge-lint found ${counted(diagnostics.length, "problem")}:`;
  const additionalContext = hookText({ ...report, diagnostics }, heading);
  return safeJson({ systemMessage, hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext } });
}
