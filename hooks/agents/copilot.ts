// The payloads and answers of GitHub Copilot's CLI and cloud agent. An event that is configured under Claude Code's
// name has that name and Claude Code's keys; one under Copilot's own has no name, and keys in camel case.

import * as v from "valibot";
import { UserError } from "../../core/error.js";
import { fieldsIn } from "../../core/record.js";
import { safeJson } from "../../reporters/text.js";
import { isAboutEdit, type Moment } from "../../workspace/agents/names.js";
import { text } from "../../workspace/formats/validation.js";
import type { Circumstances, Occurrence, ToolEdit } from "../event.js";
import type { Verdict } from "../verdict.js";
import {
  answerIn,
  editsOfOtherTool,
  type HookOutput,
  joinTexts,
  jsonOf,
  momentOf,
  occurrenceAt,
  type Payload,
  type PlayedEdit,
  required,
  textIn,
} from "./adapter.js";
import { readPatch, writePatch } from "./patch.js";

const EDITING_TOOLS = ["edit", "create", "apply_patch", "Edit", "Write"];

const editSchema = v.object({ path: text, old_str: text, new_str: text }, "is missing");
const createSchema = v.object({ path: text, file_text: text }, "is missing");

function editsIn(payload: Payload): ToolEdit[] {
  const [toolKey, key] = "toolName" in payload ? ["toolName", "toolArgs"] : ["tool_name", "tool_input"];
  const [tool, given] = [required(payload, toolKey, text), payload[key]];
  // Some versions send the arguments as JSON in a string.
  const input = typeof given === "string" && given.startsWith("{") ? answerIn(given) : given;
  if (!EDITING_TOOLS.includes(tool)) return editsOfOtherTool(tool, input);
  const patch = textIn(input) ?? textIn(fieldsIn(input).input);
  if (patch !== undefined) return readPatch(patch);
  if (tool === "create" || tool === "Write") {
    const { path, file_text } = required({ [key]: input }, key, createSchema);
    return [{ kind: "write", path, text: file_text }];
  }
  const { path, old_str, new_str } = required({ [key]: input }, key, editSchema);
  return [{ kind: "replace", path, from: old_str, to: new_str, ignoresLayout: true }];
}

function momentIn(payload: Payload): Moment {
  if (payload.hook_event_name === "SubagentStop") return "subagent-stop";
  if ("hook_event_name" in payload) return momentOf("copilot", payload);
  if ("toolName" in payload && !("error" in payload)) return "toolResult" in payload ? "after-edit" : "before-edit";
  if ("stopReason" in payload) return "agentName" in payload ? "subagent-stop" : "stop";
  if ("source" in payload) return "start";
  throw new UserError("forge-lint has no check for this event of Copilot");
}

export const circumstancesOf = ({ cwd, sessionId, session_id }: Payload): Circumstances => ({
  cwd: textIn(cwd),
  userFolder: process.env.COPILOT_PROJECT_DIR,
  session: textIn(sessionId ?? session_id),
});

export function readEvent(payload: Payload): Occurrence {
  const kind = momentIn(payload);
  return isAboutEdit(kind) ? { kind, edits: editsIn(payload), lacksOriginals: true } : occurrenceAt(kind, payload);
}

/** After an edit a block would replace the tool's result. At the end of a turn only a block is heard. */
function responseFields(moment: Moment, { action, text }: NonNullable<Verdict["response"]>): object {
  if (moment === "before-edit")
    return { permissionDecision: action === "ask" ? "ask" : "deny", permissionDecisionReason: text };
  return moment === "stop" ? { decision: "block", reason: text } : { additionalContext: text };
}

/** The user sees only a line of progress, which goes before the answer. */
export function writeAnswer({ response, notice }: Verdict, moment: Moment): string {
  const fields = response ? responseFields(moment, response) : {};
  return notice === undefined ? jsonOf(fields) : safeJson({ type: "progress", message: notice }) + safeJson(fields);
}

export const variablesFor = (project: string): Record<string, string> => ({
  COPILOT_CLI: "1",
  COPILOT_PROJECT_DIR: project,
  CLAUDE_PROJECT_DIR: project,
});

export function writePayload({ moment, tool, session, cwd, path, from, to }: PlayedEdit): string {
  const fields = tool === "edit" ? { path, old_str: from, new_str: to } : { path, file_text: to };
  const toolArgs = tool === "apply_patch" ? writePatch(path, from, to) : fields;
  const toolResult = moment === "after-edit" ? { resultType: "success" } : undefined;
  const details =
    moment === "stop" ? { stopReason: "end_turn", stop_hook_active: false } : { toolName: tool, toolArgs, toolResult };
  return JSON.stringify({ sessionId: session, timestamp: Date.now(), cwd, ...details });
}

export function heardIn({ stdout }: HookOutput, moment: Moment): string {
  const lines = stdout.split("\n").filter((line) => answerIn(line).type !== "progress");
  const { decision, reason, additionalContext, hookSpecificOutput, ...flat } = answerIn(lines.join("\n"));
  const { permissionDecision, permissionDecisionReason } = { ...fieldsIn(hookSpecificOutput), ...flat };
  if (moment === "before-edit") return joinTexts(permissionDecision && permissionDecisionReason, additionalContext);
  return joinTexts(decision === "block" && reason, moment !== "stop" && additionalContext);
}
