// Codex's payloads and answers. They are Claude Code's, with one tool that takes a patch and fewer ways to answer.

import * as v from "valibot";
import { UserError } from "../../core/error.js";
import { fieldsIn } from "../../core/record.js";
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
  joinTexts,
  momentOf,
  occurrenceAt,
  type Payload,
  type PlayedEdit,
  required,
  textIn,
} from "./adapter.js";
import * as claude from "./claude.js";
import { readPatch, writePatch } from "./patch.js";

function editsIn(payload: Payload): ToolEdit[] {
  const tool = required(payload, "tool_name", text);
  if (tool !== "apply_patch") return editsOfOtherTool(tool, payload.tool_input);
  if (payload.tool_target_is_remote === true) throw new UserError("the edited files are on another machine");
  return readPatch(required(payload, "tool_input", v.object({ command: text }, "must give a command")).command);
}

/** A patch that a shell command applies has that command's folder as `cwd`. */
export const circumstancesOf = ({ cwd, workspace_cwd, session_id }: Payload): Circumstances => ({
  cwd: textIn(cwd),
  userFolder: textIn(workspace_cwd),
  session: textIn(session_id),
});

export function readEvent(payload: Payload): Occurrence {
  const kind = momentOf("codex", payload);
  return isAboutEdit(kind) ? { kind, edits: editsIn(payload), lacksOriginals: true } : occurrenceAt(kind, payload);
}

/**
 * Codex lets an edit through when a hook asks about it. After an edit a block would replace the tool's result, so that
 * the model never learned that the edit was made. At Stop only a block is heard.
 */
export function writeAnswer({ response, notice }: Verdict, moment: Moment): string {
  const action = moment === "before-edit" || moment === "stop" ? "block" : "inform";
  return claude.writeAnswer({ notice, response: response && { action, text: asDenial(response) } }, moment);
}

export const variablesFor = (): Record<string, string> => ({});

export function writePayload({ moment, session, cwd, path, from, to }: PlayedEdit): string {
  const call = { tool_name: "apply_patch", tool_input: { command: writePatch(path, from, to) } };
  const details = moment === "stop" ? { stop_hook_active: false } : call;
  const hook_event_name = eventNameOf("codex", moment);
  return JSON.stringify({ session_id: session, turn_id: session, cwd, hook_event_name, ...details });
}

export function heardIn(output: HookOutput, moment: Moment): string {
  const { decision, reason, hookSpecificOutput } = answerIn(output.stdout);
  if (output.status === 0 && moment === "stop") return hookSpecificOutput ? "" : joinTexts(decision && reason);
  return fieldsIn(hookSpecificOutput).permissionDecision === "ask" ? "" : claude.heardIn(output);
}
