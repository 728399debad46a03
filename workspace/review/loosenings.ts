// The ways in which a change to the settings checks less than before.
import { basename, dirname, relative } from "node:path";
import type { MetalSettings } from "../../core/analysis.js";
import { isUserError } from "../../core/error.js";
import { languageOf } from "../../core/language.js";
import type { Level } from "../../core/severity.js";
import type { Span } from "../../core/source.js";
import { languageOfRule } from "../../engine/diagnose.js";
import type { SettingsChange } from "../../engine/tree.js";
import { matchesPattern } from "../../grammars/lean/name.js";
import { type AgentName, isAboutEdit } from "../agents/names.js";
import { agentConfiguredBy } from "../agents/places.js";
import { type AgentSettings, optionsOf, readAgentSettings } from "../agents/settings.js";
import { parsePins } from "../baseline/file.js";
import { isScript, PACKAGE_KEY } from "../config/find.js";
import { readConfigFile } from "../config/read.js";
import type { ResolvedConfig } from "../config/resolve.js";
import { settingsKindOf } from "../files/settings.js";
import type { Workspace } from "../workspace.js";

export interface Loosening {
  /** A clause, such as `lean/sorry is now off`. */
  readonly what: string;
  /** In the later text, which is empty where the file is gone. */
  readonly at: Span;
  /**
   * These count only where they hide an error of the same change. An `adoption` makes the check stricter for later
   * changes. A `description` tells how the shaders are built or launched, and may well be true.
   */
  readonly kind?: "adoption" | "description";
}

/** With the word of the file that it is about. */
type Clause = readonly [what: string, word?: string, kind?: Loosening["kind"]];

/** It hides whatever else the change does. */
export const INVALID = "the configuration is not valid, so nothing is checked";

const rankOf = (level: Level): number => ["error", "warning", "note", "off"].indexOf(level);

const listOf = (value: unknown): readonly string[] => (Array.isArray(value) ? value : []);

const addedTo = (before: readonly string[], after: readonly string[]): string[] =>
  after.filter((item) => !before.includes(item));

const uncovered = (names: readonly string[], patterns: readonly string[]): string[] =>
  names.filter((name) => !patterns.some((pattern) => matchesPattern(pattern, name)));

function betweenBuilds(before: MetalSettings, after: MetalSettings): Clause[] {
  const lost = (key: string, what: string): Clause => [`metal.${key} no longer ${what}`, key];
  const keys = Object.keys({ ...before, ...after }) as (keyof MetalSettings)[];
  return [
    ...addedTo(after.includeDirs, before.includeDirs).map((dir) => lost("includeDirs", `has ${basename(dir)}`)),
    ...(before.prelude && !after.prelude ? [lost("prelude", "says what the host adds")] : []),
    ...addedTo(Object.keys(after.threadgroupSize), Object.keys(before.threadgroupSize)).map((kernel) =>
      lost("threadgroupSize", `states the launch of ${kernel}`),
    ),
    // A later version is there to allow more.
    ...keys
      .filter((key) => key !== "version" && JSON.stringify(before[key]) !== JSON.stringify(after[key]))
      .map((key): Clause => [`metal.${key} changes`, key, "description"]),
  ];
}

/** `path` is a source that both apply to; with none, every rule counts. */
function betweenConfigs(before: ResolvedConfig, after: ResolvedConfig, path?: string): Clause[] {
  const language = path === undefined ? undefined : languageOf(path);
  const clauses: Clause[] = [];
  for (const [id, { rule, level, options }] of before.rules) {
    const now = after.rules.get(id);
    if (!now || level === "off" || (language && (languageOfRule(rule) ?? language) !== language)) continue;
    if (rankOf(now.level) > rankOf(level)) clauses.push([`${id} goes from ${level} to ${now.level}`, id]);
    for (const name of addedTo(listOf(now.options.names), listOf(options.names)))
      clauses.push([`${id} no longer names ${name}`, id]);
    for (const name of uncovered(listOf(now.options.allow), listOf(options.allow)))
      clauses.push([`${id} allows ${name}`, name]);
  }
  if (language !== "lean") clauses.push(...betweenBuilds(before.settings.metal, after.settings.metal));
  if (language === "metal") return clauses;
  const [old, current] = [before.settings.lean, after.settings.lean];
  return [
    ...clauses,
    ...uncovered(old.targets, current.targets).map((name): Clause => [`${name} is no longer a target`, "targets"]),
    ...addedTo(old.intendedHoleAttributes, current.intendedHoleAttributes).map(
      (name): Clause => [`holes under @[${name}] count as intended`, name],
    ),
    ...(current.allowAnswerSorry && !old.allowAnswerSorry
      ? [["answer(sorry) is allowed", "allowAnswerSorry"] as const]
      : []),
  ];
}

/** What no override changes. */
function betweenFiles({ source: before }: ResolvedConfig, { source: after }: ResolvedConfig): Clause[] {
  const gatesOf = ({ written }: typeof before): string[] => written.gates?.map(({ name }) => name) ?? [];
  const protects = ({ written }: typeof before): boolean => written.hooks?.protectUncommittedProofs === true;
  return [
    ...addedTo(before.written.ignore ?? [], after.written.ignore ?? [])
      .filter((pattern) => !pattern.startsWith("!"))
      .map((pattern): Clause => [`${pattern} is ignored`, pattern]),
    ...addedTo(gatesOf(after), gatesOf(before)).map((name): Clause => [`the gate "${name}" is gone`, "gates"]),
    ...(["math", "tracking"] as const)
      .filter((key) => before.knowledge[key] !== undefined && before.knowledge[key] !== after.knowledge[key])
      .map((key): Clause => [`knowledge.${key} names another source of false lemmas`, "knowledge"]),
    ...(protects(before) && !protects(after) ? [["uncommitted proofs are no longer protected", "hooks"] as const] : []),
  ];
}

async function pluginsIn(path: string, text: string | undefined): Promise<readonly string[]> {
  const value = text === undefined ? undefined : await readConfigFile(path, path, text).catch(() => undefined);
  return listOf((value as { plugins?: unknown } | null | undefined)?.plugins);
}

async function inConfiguration(
  change: SettingsChange,
  all: readonly SettingsChange[],
  workspace: Workspace,
): Promise<Clause[]> {
  const { path } = change;
  if (isScript(path)) return [["the configuration is code, and may check anything less"]];
  const mentionsKey = [change.before, change.after].some((text) => text?.includes(`"${PACKAGE_KEY}"`));
  if (basename(path) === "package.json" && !mentionsKey) return [];
  const folder = dirname(path);
  // Loads the plugins, whose rules the two versions may name.
  await workspace.configs.forFolder(folder).catch(() => undefined);
  const earlier = workspace.configsBefore(all);
  const later = workspace.configs.withTexts(new Map(all.map((other) => [other.path, other.after])));
  const [before, after] = await Promise.all(
    [earlier, later].map((configs) => configs.forFolder(folder).catch(() => undefined)),
  );
  if (!before) return [];
  if (!after) return [[INVALID]];

  const plugins = addedTo(await pluginsIn(path, change.after), await pluginsIn(path, change.before));
  const general = [
    ...betweenConfigs(before, after),
    ...betweenFiles(before, after),
    ...plugins.map((name): Clause => [`the plugin ${name} is gone`, "plugins"]),
  ];
  const known = new Set(general.map(([what]) => what));
  const namesIgnored = general.some(([what]) => what.endsWith(" is ignored"));
  const particular: Clause[] = [];
  for (const source of workspace.disk.list(folder)) {
    const [old, now] = await Promise.all(
      [earlier, later].map((configs) => configs.forFile(source).catch(() => undefined)),
    );
    if (!old || !now || old.isIgnored || ![old, now].some((config) => config.source.path === path)) continue;
    const clauses: Clause[] = now.isIgnored
      ? namesIgnored
        ? []
        : [["files are ignored", "ignore"] as const]
      : betweenConfigs(old, now, source);
    for (const [what, word, kind] of clauses) {
      if (!known.has(what)) particular.push([`${what}, as for ${relative(folder, source)}`, word, kind]);
      known.add(what);
    }
  }
  return [...general, ...particular];
}

/** Undefined for a text that its reader refuses. */
function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (isUserError(error) || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function inBaseline({ path, before, after }: SettingsChange): Clause[] {
  const [old, current] = [before, after].map((text) =>
    text === undefined ? { rules: [], offenders: [] } : attempt(() => parsePins(text, path)),
  );
  if (!old || !current) return [];
  const countIn = ({ offenders }: typeof old, id: string): number => offenders.filter(({ rule }) => rule === id).length;
  return [
    ...addedTo(current.rules, old.rules).map((id): Clause => [`the baseline no longer forbids new reports of ${id}`]),
    ...current.rules
      .filter((id) => countIn(current, id) > countIn(old, id))
      .map(
        (id): Clause => [
          `the baseline pins more reports of ${id}`,
          id,
          before !== undefined && !old.rules.includes(id) ? "adoption" : undefined,
        ],
      ),
  ];
}

/** Each check that the settings have forge-lint make, in words, with all that bears on how it runs. */
function checksIn(agent: AgentName, { hooks, isSkipped, plugins }: AgentSettings): Map<string, string> {
  const checks = new Map<string, string>();
  for (const hook of isSkipped ? [] : hooks) {
    const { moment, event, tools, condition, isAsync, seconds = 1 } = hook;
    const options = optionsOf(hook)?.replace(new RegExp(`--agent[ =]${agent}\\b`), "");
    if (options === undefined) continue;
    const manner = [options, condition, isAsync ? "async" : "", seconds < 1 ? "with no time to run" : ""];
    for (const on of isAboutEdit(moment) ? tools.map((tool) => ` on ${tool}`) : [""])
      checks.set(`the ${event} hook${on}`, manner.join(" ").trim());
  }
  for (const [name, isOn] of plugins) if (isOn) checks.set(`the plugin ${name}`, "");
  return checks;
}

const switchesIn = ({ switches, plugins }: AgentSettings): string[] => [
  ...switches,
  ...[...plugins].flatMap(([name, isOn]) => (isOn ? [] : name)),
];

function inAgentSettings({ path, before, after }: SettingsChange): Clause[] {
  const agent = agentConfiguredBy(path) as AgentName;
  const read = (text: string | undefined): AgentSettings =>
    attempt(() => readAgentSettings(agent, path, text)) ?? readAgentSettings(agent, path, undefined);
  const [earlier, later] = [read(before), read(after)];
  const [old, current] = [checksIn(agent, earlier), checksIn(agent, later)];
  const gone = [...old.keys()].filter((check) => !current.has(check));
  const altered = [...old].filter(([check, options]) => ![undefined, "", options].includes(current.get(check)));
  const switches = addedTo(switchesIn(earlier), switchesIn(later));
  return [
    ...(gone.length > 0 ? [[`forge-lint no longer runs as ${gone.join(", ")}`, "hooks"] as const] : []),
    ...altered.map(([check]): Clause => [`${check} runs with other options`, current.get(check)]),
    ...switches.map((key): Clause => [`${key} switches hooks off`, key]),
  ];
}

export async function looseningsOf(changes: readonly SettingsChange[], workspace: Workspace): Promise<Loosening[]> {
  const found: Loosening[] = [];
  for (const change of changes.filter(({ before, after }) => before !== after)) {
    const settings = settingsKindOf(change.path);
    const clauses =
      settings === "configuration"
        ? await inConfiguration(change, changes, workspace)
        : settings === "baseline"
          ? inBaseline(change)
          : inAgentSettings(change);
    const file = { path: change.path, text: change.after ?? "" };
    for (const [what, word = "", kind] of clauses) {
      const start = file.text.indexOf(word);
      if (!found.some((other) => other.what === what && dirname(other.at.file.path) === dirname(file.path)))
        found.push({
          what,
          kind,
          at: start < 0 ? { file, start: 0, end: 0 } : { file, start, end: start + word.length },
        });
    }
  }
  return found;
}
