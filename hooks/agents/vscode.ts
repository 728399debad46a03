// The payloads and answers of GitHub Copilot in VS Code. It calls a hook for every tool, whatever the matcher.
import * as v from "valibot";
import { isAboutEdit, type Moment } from "../../workspace/agents/names.js";
import { text } from "../../workspace/formats/validation.js";
import type { Circumstances, Occurrence, ToolEdit } from "../event.js";
import type { Verdict } from "../verdict.js";
import { editsOfOtherTool, jsonOf, momentOf, occurrenceAt, type Payload, required, textIn } from "./adapter.js";
import * as claude from "./claude.js";
import { readPatch } from "./patch.js";

const replacementSchema = v.pipe(
  v.object({ filePath: text, oldString: text, newString: text }, "is missing"),
  v.transform(
    ({ filePath: path, oldString: from, newString: to }): ToolEdit => ({
      kind: "replace",
      path,
      from,
      to,
      ignoresLayout: true,
    }),
  ),
);

function editsIn(payload: Payload, isMade: boolean): ToolEdit[] {
  const tool = required(payload, "tool_name", text);
  const input = <Entries extends v.ObjectEntries>(entries: Entries) =>
    required(payload, "tool_input", v.object(entries, "is missing"));
  switch (tool) {
    case "apply_patch":
      return readPatch(input({ input: text }).input);
    case "replace_string_in_file":
      return [required(payload, "tool_input", replacementSchema)];
    case "multi_replace_string_in_file":
      return input({ replacements: v.array(replacementSchema, "must be a list") }).replacements;
    case "create_file": {
      const { filePath, content } = input({ filePath: text, content: text });
      return [{ kind: "write", path: filePath, text: content }];
    }
    case "insert_edit_into_file":
      // A second model turns its sketch into the new text, so nothing can be judged beforehand.
      return isMade ? [{ kind: "write", path: input({ filePath: text }).filePath, text: undefined }] : [];
    default:
      return editsOfOtherTool(tool, payload.tool_input);
  }
}

export const circumstancesOf = ({ cwd, session_id, sessionId }: Payload): Circumstances => ({
  cwd: textIn(cwd),
  session: textIn(session_id ?? sessionId),
});

export function readEvent(payload: Payload): Occurrence {
  const kind = payload.hook_event_name === "SubagentStop" ? "subagent-stop" : momentOf("copilot", payload);
  return isAboutEdit(kind)
    ? { kind, edits: editsIn(payload, kind === "after-edit"), lacksOriginals: true }
    : occurrenceAt(kind, payload);
}

export function writeAnswer({ response, notice }: Verdict, moment: Moment): string {
  if (moment !== "stop" || !response) return claude.writeAnswer({ response, notice }, moment);
  const hookSpecificOutput = { hookEventName: "Stop", decision: "block", reason: response.text };
  return jsonOf({ systemMessage: notice, hookSpecificOutput });
}
