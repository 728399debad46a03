// Gemini CLI's payloads and answers.

import * as v from "valibot";
import { fieldsIn } from "../../core/record.js";
import { isAboutEdit, type Moment } from "../../workspace/agents/names.js";
import { flag, text } from "../../workspace/formats/validation.js";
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
  jsonOf,
  momentOf,
  occurrenceAt,
  type Payload,
  type PlayedEdit,
  required,
  textIn,
} from "./adapter.js";

const replaceSchema = v.object(
  { file_path: text, old_string: text, new_string: text, allow_multiple: hint(flag) },
  "is missing",
);
const writeSchema = v.object({ file_path: text, content: text }, "is missing");

function editsIn(payload: Payload): ToolEdit[] {
  const tool = required(payload, "tool_name", text);
  if (tool !== "replace" && tool !== "write_file") return editsOfOtherTool(tool, payload.tool_input);
  // AfterTool comes after a call that failed, too.
  const { error, returnDisplay } = fieldsIn(payload.tool_response);
  if (error) return [];
  // The tool corrects a path or a string that is nearly right, so what it says that it did counts for more.
  const { filePath, originalContent, isNewFile } = fieldsIn(returnDisplay);
  const original = { text: isNewFile === true ? null : textIn(originalContent) };
  if (typeof filePath === "string" && original.text !== undefined)
    return [{ kind: "write", path: filePath, text: undefined, original }];
  if (tool === "write_file") {
    const { file_path: path, content } = required(payload, "tool_input", writeSchema);
    return [{ kind: "write", path, text: content }];
  }
  const { file_path: path, old_string, new_string, allow_multiple } = required(payload, "tool_input", replaceSchema);
  return [
    { kind: "replace", path, from: old_string, to: new_string, isEverywhere: allow_multiple, ignoresLayout: true },
  ];
}

export const circumstancesOf = ({ cwd, session_id }: Payload): Circumstances => ({
  cwd: textIn(cwd),
  userFolder: process.env.GEMINI_PROJECT_DIR,
  session: textIn(session_id),
});

export function readEvent(payload: Payload): Occurrence {
  const kind = momentOf("gemini", payload);
  return isAboutEdit(kind) ? { kind, edits: editsIn(payload) } : occurrenceAt(kind, payload);
}

/**
 * With no terminal, Gemini CLI waits for ever on a hook's question, and no payload says whether there is one. After an
 * edit a denial would replace the tool's result. At the end of a turn only a denial is heard.
 */
export function writeAnswer({ response, notice }: Verdict, moment: Moment): string {
  const hookEventName = eventNameOf("gemini", moment);
  const fields =
    moment === "before-edit" || moment === "stop"
      ? response && { decision: "deny", reason: asDenial(response) }
      : response && { hookSpecificOutput: { hookEventName, additionalContext: response.text } };
  return jsonOf({ systemMessage: notice, ...fields });
}

export const variablesFor = (project: string): Record<string, string> => ({
  GEMINI_PROJECT_DIR: project,
  CLAUDE_PROJECT_DIR: project,
});

export function writePayload({ moment, tool, session, cwd, path: file_path, from, to }: PlayedEdit): string {
  const tool_input = tool === "replace" ? { file_path, old_string: from, new_string: to } : { file_path, content: to };
  const returnDisplay = { filePath: file_path, originalContent: from, newContent: to, isNewFile: false };
  const tool_response = moment === "after-edit" ? { returnDisplay } : undefined;
  const details = moment === "stop" ? { stop_hook_active: false } : { tool_name: tool, tool_input, tool_response };
  const [hook_event_name, timestamp] = [eventNameOf("gemini", moment), new Date()];
  return JSON.stringify({ session_id: session, cwd, hook_event_name, timestamp, ...details });
}

export function heardIn({ status, stdout, stderr }: HookOutput, moment: Moment): string {
  if (status === 2) return stderr;
  const { decision, reason, hookSpecificOutput } = answerIn(stdout);
  const takesContext = moment === "after-edit" || moment === "start";
  return joinTexts(
    (decision === "deny" || decision === "block") && reason,
    takesContext && fieldsIn(hookSpecificOutput).additionalContext,
  );
}
