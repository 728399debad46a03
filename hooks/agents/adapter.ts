// What an adapter does, and the parts that the adapters share.
import * as v from "valibot";
import { tolerating, UserError } from "../../core/error.js";
import { fieldsIn } from "../../core/record.js";
import { languageReading } from "../../engine/languages.js";
import { safeJson } from "../../reporters/text.js";
import { SETTINGS_FORMATS } from "../../workspace/agents/formats.js";
import type { AgentName, Moment } from "../../workspace/agents/names.js";
import { text, validate } from "../../workspace/formats/validation.js";
import type { Circumstances, Occurrence, ToolEdit } from "../event.js";
import type { Verdict } from "../verdict.js";

export type Payload = Readonly<Record<string, unknown>>;

/** Translates between one agent and the checks. No other file knows the shape of its payloads and answers. */
export interface Adapter {
  circumstancesOf(payload: Payload): Circumstances;
  /** Throws a `UserError` for a payload that it does not understand. */
  readEvent(payload: Payload): Occurrence;
  /** What to print. */
  writeAnswer(verdict: Verdict, moment: Moment): string;
}

/** One change to one file. */
export interface PlayedEdit {
  readonly moment: Moment;
  readonly tool: string;
  readonly session: string;
  readonly cwd: string;
  readonly path: string;
  /** The whole file, before and after. */
  readonly from: string;
  readonly to: string;
}

export interface HookOutput {
  readonly status: number | null | undefined;
  readonly stdout: string;
  readonly stderr: string;
}

/** Plays an agent's part towards any hook. */
export interface Player {
  /** What the agent adds to a hook's environment. */
  variablesFor(project: string): Record<string, string>;
  writePayload(edit: PlayedEdit): string;
  /** What of the hook's output reaches the model. */
  heardIn(output: HookOutput, moment: Moment): string;
}

/** The agent's side of the contract changes often, so a part that only helps is dropped if it is not understood. */
export const hint = <Schema extends v.GenericSchema>(schema: Schema) => v.fallback(v.optional(schema), undefined);

export const textIn = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** A part that a payload must have. */
export const required = <Schema extends v.GenericSchema>(
  payload: Payload,
  key: string,
  schema: Schema,
): v.InferOutput<Schema> =>
  validate(v.object({ [key]: schema }), { [key]: payload[key] }, "the event")[key] as v.InferOutput<Schema>;

export const eventNameOf = (agent: AgentName, moment: Moment): string | undefined =>
  SETTINGS_FORMATS[agent].events[moment]?.[0];

export function momentOf(agent: AgentName, payload: Payload): Moment {
  const name = required(payload, "hook_event_name", text);
  const { events, title } = SETTINGS_FORMATS[agent];
  const [moment] = Object.entries(events).find(([, names]) => names.includes(name)) ?? [];
  if (moment === undefined) throw new UserError(`forge-lint has no check for the event "${name}" of ${title}`);
  return moment as Moment;
}

/** An event with no tool, in the fields that several agents have taken over from Claude Code. */
export function occurrenceAt(kind: "stop" | "start" | "subagent-stop", payload: Payload): Occurrence {
  if (kind === "stop") return { kind, isRepeated: payload.stop_hook_active === true };
  if (kind === "start") return { kind, isContinued: payload.source === "compact" };
  return { kind, agent: textIn(payload.agent_type) ?? "" };
}

/** A hook may be called for every tool, so only one that seems to change code is worth a word. */
export function editsOfOtherTool(tool: string, input: unknown): ToolEdit[] {
  const namesCode = Object.entries(fieldsIn(input)).some(
    ([key, value]) => /path|file/i.test(key) && [value].flat().some((path) => languageReading(textIn(path) ?? "")),
  );
  if (namesCode && /edit|write|patch|replace|create|insert|delete/i.test(tool))
    throw new UserError(
      `forge-lint does not know the tool "${tool}", so its edits are checked only when the agent stops`,
    );
  return [];
}

/** For an agent that cannot put a hook's question to its user. */
export const asDenial = ({ action, text }: NonNullable<Verdict["response"]>): string =>
  action === "ask" ? `${text} That is for the user to decide, so the edit is denied. The user can make it.` : text;

/** Empty where there is nothing to say. */
export function jsonOf(answer: object): string {
  const json = safeJson(answer);
  return json.startsWith("{}") ? "" : json;
}

/** The fields of any hook's answer; none if it is no JSON object. */
export const answerIn = (stdout: string): Payload => fieldsIn(tolerating(() => JSON.parse(stdout)));

export const joinTexts = (...parts: unknown[]): string => parts.filter(textIn).join("\n");
