// Claude Code's payloads and answers.

import * as v from "valibot";
import { fieldsIn } from "../../core/record.js";
import { isAboutEdit, type Moment } from "../../workspace/agents/names.js";
import { flag, text } from "../../workspace/formats/validation.js";
import type { Circumstances, Occurrence, ToolEdit } from "../event.js";
import type { Verdict } from "../verdict.js";
import {
  answerIn,
  editsOfOtherTool,
  eventNameOf,
  type HookOutput,
  hint,
  joinTexts,
  jsonOf,
  momentOf,
  occurrenceAt,
  type Payload,
  type PlayedEdit,
  required,
  textIn,
} from "./adapter.js";

const inputSchema = v.object(
  { file_path: text, content: hint(text), old_string: hint(text), new_string: hint(text), replace_all: hint(flag) },
  "must give a file_path",
);

const responseSchema = hint(
  v.object({
    type: hint(text),
    originalFile: hint(text),
    structuredPatch: hint(v.array(v.object({ newStart: v.number(), lines: v.array(text) }))),
    staged: hint(flag),
  }),
);

/** A payload that names no tool is taken for an edit. One that is staged is held for review, and changes nothing. */
function editsIn(payload: Payload): ToolEdit[] {
  const tool = textIn(payload.tool_name) ?? "Edit";
  if (tool !== "Edit" && tool !== "Write") return editsOfOtherTool(tool, payload.tool_input);
  const { type, originalFile, structuredPatch, staged } = v.parse(responseSchema, payload.tool_response) ?? {};
  if (staged) return [];
  const input = required(payload, "tool_input", inputSchema);
  const { file_path: path, content, old_string: from, new_string: to, replace_all } = input;
  // `originalFile` is null for a large file too, so only `type` says that there was none.
  const original = { text: type === "create" ? null : originalFile, patch: structuredPatch };
  return content === undefined && from !== undefined && to !== undefined
    ? [{ kind: "replace", path, from, to, isEverywhere: replace_all, original }]
    : [{ kind: "write", path, text: content, original }];
}

export const circumstancesOf = ({ cwd, session_id }: Payload): Circumstances => ({
  cwd: textIn(cwd),
  userFolder: process.env.CLAUDE_PROJECT_DIR,
  session: textIn(session_id),
});

/** A bare payload, with no event name, follows an edit. */
export function readEvent(payload: Payload): Occurrence {
  const kind = payload.hook_event_name ? momentOf("claude", payload) : "after-edit";
  return isAboutEdit(kind) ? { kind, edits: editsIn(payload) } : occurrenceAt(kind, payload);
}

function responseFields(moment: Moment, { action, text }: NonNullable<Verdict["response"]>): object {
  const hookEventName = eventNameOf("claude", moment);
  if (action === "inform") return { hookSpecificOutput: { hookEventName, additionalContext: text } };
  if (moment !== "before-edit") return { decision: "block", reason: text };
  // Never "allow", which would skip the user's own prompt.
  const permissionDecision = action === "ask" ? "ask" : "deny";
  return { hookSpecificOutput: { hookEventName, permissionDecision, permissionDecisionReason: text } };
}

/** Claude Code ignores or rejects any other key. */
export const writeAnswer = ({ response, notice }: Verdict, moment: Moment = "after-edit"): string =>
  jsonOf({ systemMessage: notice, ...(response && responseFields(moment, response)) });

/** Whether a text starts as an answer that `--format hook` wrote. */
export const isOwnAnswer = (output: string): boolean =>
  /^\{"(?:systemMessage|hookSpecificOutput":\{"hookEventName":"PostToolUse","additionalContext)":"forge-lint\b/.test(
    output,
  );

export const variablesFor = (project: string): Record<string, string> => ({ CLAUDE_PROJECT_DIR: project });

export function writePayload({ moment, tool, session, cwd, path: file_path, from, to }: PlayedEdit): string {
  const tool_input = tool === "Edit" ? { file_path, old_string: from, new_string: to } : { file_path, content: to };
  const tool_response = moment === "after-edit" ? { type: "update", originalFile: from } : undefined;
  const details = moment === "stop" ? { stop_hook_active: false } : { tool_name: tool, tool_input, tool_response };
  return JSON.stringify({ session_id: session, cwd, hook_event_name: eventNameOf("claude", moment), ...details });
}

/** Plain output does not reach the model, nor does a message for the user. */
export function heardIn({ status, stdout, stderr }: HookOutput): string {
  if (status === 2) return stderr;
  const { decision, reason, hookSpecificOutput } = answerIn(stdout);
  const { hookEventName, additionalContext, permissionDecisionReason } = fieldsIn(hookSpecificOutput);
  return joinTexts(decision && reason, hookEventName && additionalContext, permissionDecisionReason);
}
