// What one of an agent's settings files says about hooks.
import { parse as parseToml } from "smol-toml";
import { messageOf, UserError } from "../../core/error.js";
import { parseStrictJson } from "../formats/json.js";
import { recordOf, recordsIn } from "../formats/records.js";
import { SETTINGS_FORMATS } from "./formats.js";
import { type AgentName, isAboutEdit, type Moment } from "./names.js";

export interface ConfiguredHook {
  readonly moment: Moment;
  /** The moment's name in the file. */
  readonly event: string;
  /** The tools that change files, and that its matcher takes in. None for a moment that has no tool. */
  readonly tools: readonly string[];
  /** For a POSIX shell, unless there are `args`. */
  readonly command: string;
  readonly args: unknown;
  readonly seconds: number | undefined;
  /** The agent's own filter on the tool's input. */
  readonly condition: unknown;
  /** The agent does not wait for its answer. */
  readonly isAsync: boolean;
}

export interface AgentSettings {
  readonly fields: Record<string, unknown>;
  readonly hooks: readonly ConfiguredHook[];
  /** The agent passes over these hooks. */
  readonly isSkipped: boolean;
  /** The keys that switch off the hooks of other files too. */
  readonly switches: readonly string[];
  /** Whether forge-lint's plugin is on, for each marketplace that the file names it with. */
  readonly plugins: ReadonlyMap<string, boolean>;
}

const commandLineOf = ({ command, args }: ConfiguredHook): string => [command, args ?? []].flat().join(" ");

/** What follows `forge-lint hook` in a hook's command; undefined if it is another command. */
export const optionsOf = (hook: ConfiguredHook): string | undefined =>
  /forge-lint(?:@\S+|\.\w+)?["']? +hook\b(.*)/s.exec(commandLineOf(hook))?.[1]?.trim();

/** As strictly as the agent reads it: hooks in a file that it refuses never run. */
function fieldsOf(agent: AgentName, path: string, text: string): Record<string, unknown> {
  try {
    const value = path.endsWith(".toml")
      ? parseToml(text)
      : parseStrictJson(text, SETTINGS_FORMATS[agent].allowsComments);
    return recordOf(value, "the whole file");
  } catch (error) {
    const message = messageOf(error).split("\n")[0] ?? "";
    throw new UserError(message.startsWith("not valid") ? `it is ${message}` : message);
  }
}

function hooksAt(agent: AgentName, moment: Moment, event: string, entries: unknown): ConfiguredHook[] {
  const { tools, matches, isGrouped, unitsPerSecond = 1 } = SETTINGS_FORMATS[agent];
  return recordsIn(entries, `"hooks.${event}"`).flatMap((entry) => {
    const { matcher } = entry;
    const takesAll = typeof matcher !== "string" || matcher === "" || matcher === "*";
    const taken = isAboutEdit(moment) ? tools.filter((tool) => takesAll || matches(matcher, tool)) : [];
    const hooks = isGrouped || entry.hooks ? recordsIn(entry.hooks, `"hooks" in "hooks.${event}"`) : [entry];
    return hooks
      .filter(({ type = "command" }) => type === "command")
      .map(({ bash, command, args, timeoutSec, timeout = timeoutSec, ...rest }) => ({
        moment,
        event,
        tools: taken,
        command: String(bash ?? command ?? ""),
        args,
        seconds: typeof timeout === "number" ? timeout / unitsPerSecond : undefined,
        condition: rest.if,
        isAsync: rest.async === true,
      }));
  });
}

/** An absent or blank file has no hooks. Throws a `UserError` for one that is unfit. */
export function readAgentSettings(agent: AgentName, path: string, text: string | undefined): AgentSettings {
  const { events, skips, switchesIn } = SETTINGS_FORMATS[agent];
  const fields = text?.trim() ? fieldsOf(agent, path, text) : {};
  const entries = recordOf(fields.hooks, '"hooks"');
  const plugins = Object.entries(recordOf(fields.enabledPlugins, '"enabledPlugins"'));
  return {
    fields,
    hooks: Object.entries(events).flatMap(([moment, names]) =>
      names.flatMap((event) => hooksAt(agent, moment as Moment, event, entries[event])),
    ),
    isSkipped: skips?.(fields) === true,
    switches: switchesIn(fields, path),
    plugins: new Map(plugins.filter(([name]) => name.startsWith("forge-lint@")).map(([name, isOn]) => [name, !!isOn])),
  };
}

/** The tools at a moment that none of the hooks has forge-lint check; undefined if there is nothing to add. */
export function uncheckedTools(
  agent: AgentName,
  moment: Moment,
  hooks: readonly ConfiguredHook[],
): string[] | undefined {
  const ours = hooks.filter((hook) => hook.moment === moment && optionsOf(hook) !== undefined);
  const tools = isAboutEdit(moment) ? SETTINGS_FORMATS[agent].tools : [];
  const unchecked = tools.filter((tool) => !ours.some((hook) => hook.tools.includes(tool)));
  return unchecked.length > 0 || ours.length === 0 ? unchecked : undefined;
}
