// The answers that Claude Code honours. It ignores or rejects any other key.
import { isMendable, type RunReport } from "../core/diagnostic.js";
import { languageOf } from "../core/language.js";
import { notChecked } from "../engine/own-rules.js";
import { hookFailureText, hookText } from "../reporters/hook.js";

export interface Answer {
  /** For the user alone. */
  readonly systemMessage?: string;
  readonly decision?: "block";
  readonly reason?: string;
  readonly hookSpecificOutput?:
    | { readonly hookEventName: "PostToolUse" | "Stop" | "SessionStart"; readonly additionalContext: string }
    // Never "allow", which would skip the user's own prompt.
    | {
        readonly hookEventName: "PreToolUse";
        readonly permissionDecision: "deny";
        readonly permissionDecisionReason: string;
      };
}

/** A file past a limit is no fault of the edit: it is a check that did not run. */
export function withLimitsAsFailures(report: RunReport): RunReport {
  const limits = report.diagnostics.filter(({ rule }) => rule === notChecked.id);
  return {
    ...report,
    diagnostics: report.diagnostics.filter(({ rule }) => rule !== notChecked.id),
    failures: [
      ...report.failures,
      ...limits.map(({ at, rule, message }) => ({ path: at.file.path, message: `${message} (${rule})` })),
    ],
  };
}

/** Tells the agent of the reports. An error in Lean blocks; Metal never does. */
export function tell(hookEventName: "PostToolUse" | "Stop", report: RunReport, heading: string): Answer {
  const systemMessage = hookFailureText(report, report.stats.gaps.filter(isMendable));
  if (report.diagnostics.length === 0) return { systemMessage };
  const text = hookText(report, heading);
  const blocks = report.diagnostics.some(
    ({ severity, at }) => severity === "error" && languageOf(at.file.path) === "lean",
  );
  return blocks
    ? { systemMessage, decision: "block", reason: text }
    : { systemMessage, hookSpecificOutput: { hookEventName, additionalContext: text } };
}

/** Denies an edit if there are reports. */
export function deny(report: RunReport, heading: string): Answer {
  const systemMessage = hookFailureText(report);
  if (report.diagnostics.length === 0) return { systemMessage };
  const permissionDecisionReason = hookText(report, heading);
  return {
    systemMessage,
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason },
  };
}
