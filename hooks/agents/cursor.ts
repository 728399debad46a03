// Cursor's payloads and answers.

import * as v from "valibot";
import { fieldsIn } from "../../core/record.js";
import { HOOK_TEXT_LIMIT } from "../../reporters/hook.js";
import { safeJson, truncate } from "../../reporters/text.js";
import { isAboutEdit, type Moment } from "../../workspace/agents/names.js";
import { text } from "../../workspace/formats/validation.js";
import type { Circumstances, Occurrence, ToolEdit } from "../event.js";
import type { Verdict } from "../verdict.js";
import {
  answerIn,
  asDenial,
  editsOfOtherTool,
  eventNameOf,
  type HookOutput,
  hint,
  joinTexts,
  momentOf,
  occurrenceAt,
  type Payload,
  type PlayedEdit,
  required,
  textIn,
} from "./adapter.js";

/** Cursor's own limit on follow-ups, which it does not apply to the hooks of Claude Code's settings. */
const MOST_FOLLOW_UPS = 5;

const inputSchema = v.object({ file_path: text, content: hint(text) }, "must give a file_path");

function editsIn(payload: Payload): ToolEdit[] {
  const tool = required(payload, "tool_name", text);
  if (tool !== "Write" && tool !== "Delete") return editsOfOtherTool(tool, payload.tool_input);
  const { file_path: path, content } = required(payload, "tool_input", inputSchema);
  return [tool === "Write" ? { kind: "write", path, text: content } : { kind: "delete", path }];
}

export function circumstancesOf({ cwd, workspace_roots, conversation_id, session_id }: Payload): Circumstances {
  const userFolder = process.env.CURSOR_PROJECT_DIR ?? textIn([workspace_roots].flat()[0]);
  return { cwd: textIn(cwd) || userFolder, userFolder, session: textIn(conversation_id || session_id) };
}

export function readEvent(payload: Payload): Occurrence {
  const kind = payload.hook_event_name === "subagentStop" ? "subagent-stop" : momentOf("cursor", payload);
  if (isAboutEdit(kind)) return { kind, edits: editsIn(payload), lacksOriginals: true };
  if (kind !== "stop") return occurrenceAt(kind, { agent_type: payload.subagent_type });
  // `loop_count` counts a conversation's follow-ups, and so does not say that this turn is one. Each error is told
  // only once, which ends a loop. A turn that the user broke off must stay ended.
  const { status = "completed", loop_count } = payload;
  return {
    kind,
    isRepeated: status !== "completed" || (typeof loop_count === "number" && loop_count >= MOST_FOLLOW_UPS),
  };
}

/**
 * Cursor lets an edit through when a hook asks about it, and logs an empty answer as a failure. It shows the user no
 * message of a hook that denies nothing, so the model is told instead; it drops a context that is too long.
 */
export function writeAnswer({ response, notice }: Verdict, moment: Moment): string {
  if (moment === "stop") return safeJson({ followup_message: response?.text, user_message: notice });
  const told = truncate(joinTexts(response && asDenial(response), notice), HOOK_TEXT_LIMIT) || undefined;
  const isDenied = response && moment === "before-edit";
  return safeJson(
    isDenied ? { permission: "deny", user_message: told, agent_message: told } : { additional_context: told },
  );
}

export const variablesFor = (project: string): Record<string, string> => ({
  CURSOR_PROJECT_DIR: project,
  CLAUDE_PROJECT_DIR: project,
});

export function writePayload({ moment, session, cwd, path: file_path, to }: PlayedEdit): string {
  const call = { tool_name: "Write", tool_input: { file_path, content: to } };
  const details = moment === "stop" ? { status: "completed", loop_count: 0 } : call;
  const hook_event_name = eventNameOf("cursor", moment);
  return JSON.stringify({ conversation_id: session, hook_event_name, workspace_roots: [cwd], ...details });
}

/** Cursor translates a denial, a context and a block in Claude Code's form. */
export function heardIn({ stdout }: HookOutput, moment: Moment): string {
  const { followup_message, decision, reason, permission, user_message, additional_context, hookSpecificOutput } =
    answerIn(stdout);
  if (moment === "stop") return joinTexts(followup_message, decision === "block" && reason);
  const { permissionDecision, permissionDecisionReason, additionalContext } = fieldsIn(hookSpecificOutput);
  return joinTexts(
    permission === "deny" && user_message,
    permissionDecision === "deny" && permissionDecisionReason,
    additional_context ?? additionalContext,
  );
}
