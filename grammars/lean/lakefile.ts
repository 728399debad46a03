// What a lakefile, in TOML or in Lean, says about where modules are, which are built, and under which options.
import { parse, TomlError } from "smol-toml";
import type { SourceFile } from "../../core/source.js";
import { wordSet } from "../../core/words.js";
import { lex } from "./lexer.js";
import { partsOf, segmentsOf } from "./name.js";
import type { OptionSetting } from "./scope.js";
import { Kind, type Range, type Tokens } from "./tokens.js";

/** Modules that a library or an executable builds, each with all that it imports. */
export interface ModuleGlob {
  /** The path without `.lean`, from the lakefile's folder, in segments. */
  readonly path: readonly string[];
  readonly takesModule: boolean;
  readonly takesSubmodules: boolean;
  /** A bare `lake build` builds it. */
  readonly isDefault: boolean;
}

export interface Lakefile {
  /** Each `srcDir` and local dependency, from the lakefile's folder. */
  readonly folders: readonly string[];
  /** The `debug.` options that it turns on. */
  readonly options: ReadonlyMap<string, OptionSetting>;
  /** It turns `warn.sorry` off. */
  readonly hidesHoles: boolean;
  /** Undefined where the text does not tell, because it computes its modules. */
  readonly globs: readonly ModuleGlob[] | undefined;
}

/** In the order in which Lake prefers them. */
export const LAKEFILES: readonly string[] = ["lakefile.lean", "lakefile.toml"];

const DEBUG_OPTION = /(?:\b|(?<=-D))(debug\.\w+)"?\s*[=,]\s*true\b/g;
const NO_HOLE_WARNING = /(?:\b|(?<=-D))warn\.sorry"?\s*[=,]\s*false\b/;

/** `written` is `A`, `A.+` for its submodules, or `A.*` for both. */
function globOf(folders: readonly string[], written: string, isDefault: boolean): ModuleGlob {
  const [, name = "", suffix] = /^(.*?)(?:\.([+*]))?$/s.exec(written) ?? [];
  return {
    path: [...folders, ...segmentsOf(name)],
    takesModule: suffix !== "+",
    takesSubmodules: suffix !== undefined,
    isDefault,
  };
}

type Table = Readonly<Record<string, unknown>>;

const isTable = (value: unknown): value is Table => typeof value === "object" && value !== null;
const tablesIn = (value: unknown): Table[] => [value].flat().filter(isTable);
const stringsIn = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");

/** Each value as `dotted.key=value`, however its tables are written. */
function settingsIn(value: unknown, key: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => settingsIn(item, key));
  if (!isTable(value)) return [`${key}=${value}`];
  if ("value" in value) return [`${value.name}=${value.value}`];
  return Object.entries(value).flatMap(([name, inner]) => settingsIn(inner, `${key}.${name}`));
}

function tableOf(text: string): Table {
  try {
    return parse(text);
  } catch (error) {
    // Lake refuses it too, and builds nothing.
    if (error instanceof TomlError) return {};
    throw error;
  }
}

function readToml(file: SourceFile): Lakefile {
  const table = tableOf(file.text);
  const [libraries, executables] = [tablesIn(table.lean_lib), tablesIn(table.lean_exe)];
  const folderOf = ({ srcDir }: Table): string[] => [...stringsIn(table.srcDir), ...stringsIn(srcDir)];
  const defaults = stringsIn(table.defaultTargets);
  const globs = [...libraries, ...executables].flatMap((built) =>
    stringsIn(built.globs ?? built.roots ?? built.root ?? built.name).map((glob) =>
      globOf(folderOf(built), glob, defaults.includes(String(built.name))),
    ),
  );
  const settings = settingsIn(table, "").join("\n");
  const options = Array.from(settings.matchAll(DEBUG_OPTION), ([, name = ""]): [string, OptionSetting] => {
    const written = new RegExp(String.raw`^([^#\n]*?)((?:debug\.)?${partsOf(name).at(-1)}\b(?:"?\s*=\s*true)?)`, "m");
    const found = written.exec(file.text);
    const [, lead = "", setting = ""] = found ?? [];
    const start = (found?.index ?? 0) + lead.length;
    return [name, { isOn: true, at: { file, start, end: start + setting.length } }];
  });
  return {
    folders: [
      ...[{}, ...libraries, ...executables].map((built) => folderOf(built).join("/")),
      ...tablesIn(table.require).flatMap(({ path, source }) => stringsIn(path ?? source)),
    ],
    options: new Map(options),
    hidesHoles: NO_HOLE_WARNING.test(settings),
    globs,
  };
}

const LAKE_COMMANDS = wordSet(`package lean_lib lean_exe require script target extern_lib module_facet package_facet
  library_facet input_file input_dir post_update def abbrev`);
const GLOB_SUFFIXES: Readonly<Record<string, string>> = { one: "", submodules: ".+", andSubmodules: ".*" };

function lakeCommands(tokens: Tokens): Range[] {
  const starts: number[] = [];
  for (let index = 0; index < tokens.count; index = tokens.skip(index)) {
    if (LAKE_COMMANDS.has(tokens.text(index))) starts.push(index);
  }
  return starts.map((first, position) => ({ first, end: starts[position + 1] ?? tokens.count }));
}

/** The tokens of a field's value, which ends with its line. */
function fieldIn(tokens: Tokens, { first, end }: Range, name: string): Range | undefined {
  for (let index = first; index < end; index++) {
    if (!tokens.is(index, name) || !tokens.is(index + 1, ":=")) continue;
    const column = tokens.column(index);
    let last = tokens.skip(index + 2);
    const endsValue = (at: number): boolean =>
      [",", ";", "}"].includes(tokens.text(at)) || (tokens.startsLine(at) && tokens.column(at) <= column);
    while (last < end && !endsValue(last)) last = tokens.skip(last);
    return { first: index + 2, end: last };
  }
  return undefined;
}

/** The folders of a `srcDir`; undefined if it is computed. */
function folderIn(tokens: Tokens, command: Range): string[] | undefined {
  const value = fieldIn(tokens, command, "srcDir");
  const pieces = value ? tokens.split(value, "/") : [];
  const isLiteral = pieces.every(({ first, end }) => end === first + 1 && tokens.kind(first) === Kind.String);
  return isLiteral ? pieces.map(({ first }) => tokens.text(first).slice(1, -1)) : undefined;
}

/** A name literal or a glob, as TOML would write it; undefined if it is computed. */
function writtenGlob(text: string): string | undefined {
  const [, form = "one", name] = /^(?:(?:Glob)?\.(\w+) )?`(\S+)$/.exec(text) ?? [];
  return name && Object.hasOwn(GLOB_SUFFIXES, form) ? `${name}${GLOB_SUFFIXES[form]}` : undefined;
}

function modulesIn(tokens: Tokens, command: Range): (string | undefined)[] {
  const [value] = ["globs", "roots", "root"].flatMap((name) => fieldIn(tokens, command, name) ?? []);
  if (!value) return [tokens.text(command.first + 1).replaceAll('"', "")];
  const opener = tokens.partner(value.end - 1);
  const isArray = opener >= value.first && tokens.show({ first: value.first, end: opener + 1 }) === "#[";
  return (isArray ? tokens.split(tokens.inside(opener), ",") : [value]).map((item) => writtenGlob(tokens.show(item)));
}

function readLean(file: SourceFile): Lakefile {
  const tokens = lex(file);
  const commands = lakeCommands(tokens);
  const named = (...keywords: string[]): Range[] =>
    commands.filter(({ first }) => keywords.includes(tokens.text(first)));
  const [home] = named("package");
  const shared = home ? folderIn(tokens, home) : [];
  const built = named("lean_lib", "lean_exe").map((command) => {
    const own = folderIn(tokens, command);
    const attributes = tokens.is(command.first - 1, "]") ? tokens.inside(tokens.partner(command.first - 1)) : undefined;
    const isDefault = attributes !== undefined && tokens.textsIn(attributes).includes("default_target");
    return { folders: shared && own && [...shared, ...own], modules: modulesIn(tokens, command), isDefault };
  });
  const globs = built.flatMap(({ folders, modules, isDefault }) =>
    modules.map((glob) => folders && glob && globOf(folders, glob, isDefault)),
  );
  const local = named("require").map((command) => tokens.find(command, "from") + 1);

  const pieces: string[] = [];
  for (let index = 0; index < tokens.count; index++)
    pieces.push(" ".repeat(tokens.start(index) - (index > 0 ? tokens.end(index - 1) : 0)), tokens.text(index));
  const withoutComments = pieces.join("");
  const options = Array.from(
    withoutComments.matchAll(DEBUG_OPTION),
    ({ 0: setting, 1: name = "", index }): [string, OptionSetting] => [
      name,
      { isOn: true, at: { file, start: index, end: index + setting.length } },
    ],
  );
  return {
    folders: [
      ...[shared, ...built.map(({ folders }) => folders)].flatMap((folders) => folders?.join("/") ?? []),
      ...local.filter((index) => tokens.kind(index) === Kind.String).map((index) => tokens.text(index).slice(1, -1)),
    ],
    options: new Map(options),
    hidesHoles: NO_HOLE_WARNING.test(withoutComments),
    globs: globs.every(Boolean) ? (globs as ModuleGlob[]) : undefined,
  };
}

export const readLakefile = (file: SourceFile): Lakefile =>
  file.path.endsWith(".toml") ? readToml(file) : readLean(file);
