// Which other file of the project a host file's import, include or global name leads to.

import { basename, dirname, join, resolve, sep } from "node:path";
import { addTo, groupBy, haveSameItems } from "../../core/collections.js";
import { hostLanguageOf, isHeader } from "../../core/language.js";
import { memoize, memoizeWeakly } from "../../core/memo.js";
import { defineQuery, type Project } from "../../core/project.js";
import type { SourceFile } from "../../core/source.js";
import { parseHost } from "../../grammars/host/index.js";
import type { HostFile, Node } from "../../grammars/host/syntax.js";
import { declaredBy } from "./outline.js";

function* foldersAbove(path: string, project: Project): Generator<string> {
  const top = project.repository ?? project.root;
  for (let folder = dirname(path); ; folder = dirname(folder)) {
    yield folder;
    if (folder === top || folder === dirname(folder)) return;
  }
}

function firstOf(project: Project, paths: Iterable<string>): SourceFile | undefined {
  for (const path of paths) {
    const file = project.read(path);
    if (file) return file;
  }
  return undefined;
}

const moduleFile = defineQuery<{ readonly from: string; readonly module: string }, SourceFile | undefined>({
  name: "host/python-module",
  keyOf: ({ from, module }) => `${dirname(from)} ${module}`,
  isSame: Object.is,
  compute(project, { from, module }) {
    const dots = module.search(/[^.]|$/);
    const relative = dots > 0 ? [resolve(from, ...Array<string>(dots).fill(".."))] : undefined;
    const folders = relative ?? [...foldersAbove(from, project)].flatMap((it) => [it, join(it, "src")]);
    const stems = folders.map((folder) => join(folder, ...module.slice(dots).split(".")));
    return firstOf(
      project,
      stems.flatMap((stem) => [`${stem}.py`, join(stem, "__init__.py")]),
    );
  },
});

/** A dotted name, relative or not. It is looked for from each folder above the file, and from their `src`. */
export function pythonModule(project: Project, from: HostFile, module: string): HostFile | undefined {
  const file = project.get(moduleFile, { from: from.file.path, module });
  return file && file !== from.file ? parseHost(file) : undefined;
}

export function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.lastIndexOf(sep, length);
}

/** Undefined where two are equally near. */
export function nearestPath(paths: readonly string[], from: string): string | undefined {
  const [first, second] = paths.toSorted((a, b) => sharedLength(b, from) - sharedLength(a, from));
  return first && second && sharedLength(first, from) === sharedLength(second, from) ? undefined : first;
}

/** The paths of the shaders and headers, by their last part. */
export const pathsByName = defineQuery({
  name: "metal/paths-by-name",
  compute: (project): ReadonlyMap<string, readonly string[]> =>
    groupBy(project.list("metal"), (path) => path.slice(path.lastIndexOf(sep) + 1)),
});

/** The shader or header at a path from a file's folder, or else the nearest one whose path ends so. */
export function fileNamed(project: Project, from: SourceFile, path: string): SourceFile | undefined {
  const beside = project.read(resolve(dirname(from.path), path));
  if (beside) return beside;
  const end = join(sep, path.replace(/^(?:\.\.?\/)+/, ""));
  const found = nearestPath(
    (project.get(pathsByName).get(basename(end)) ?? []).filter((it) => it.endsWith(end)),
    from.path,
  );
  return found === undefined ? undefined : project.read(found);
}

const MOST_HEADERS = 64;

const INCLUDE_LINE = /^[ \t]*#[ \t]*(?:include|import)[ \t]*"([^"\n]+)"/gm;

const headersNamedIn = defineQuery<SourceFile, readonly SourceFile[]>({
  name: "host/headers-named",
  isSame: haveSameItems,
  compute: (project, file) =>
    [...file.text.matchAll(INCLUDE_LINE)].flatMap(
      ([, path = ""]) => (isHeader(path) && fileNamed(project, file, path)) || [],
    ),
});

/** The project's headers that a file of the C family includes, nearest first. */
const headersOf = defineQuery<SourceFile, readonly SourceFile[]>({
  name: "host/headers",
  isSame: haveSameItems,
  compute(project, from) {
    const reached = new Set([from]);
    for (const file of reached) {
      if (reached.size >= MOST_HEADERS) break;
      for (const header of project.get(headersNamedIn, file)) reached.add(header);
    }
    return [...reached].slice(1, MOST_HEADERS);
  },
});

/** Every path through host code asks for the same few names again. */
const mentioning = memoizeWeakly((files: readonly SourceFile[]) =>
  memoize((word: string) => files.filter(({ text }) => text.includes(word))),
);

const DECLARES = "(?:let|var|func|struct|class|enum|extension|const|static|fn|impl|mod)";

const unindentedLinesOf = memoizeWeakly(({ text }: SourceFile): string => text.match(/^\S[^\n]*/gm)?.join("\n") ?? "");

/** The Swift or Rust files that seem to declare a name. */
const declarers = defineQuery<{ readonly language: string; readonly name: string }, readonly string[]>({
  name: "host/declarers",
  keyOf: ({ language, name }) => `${language} ${name}`,
  compute(project, { language, name }) {
    const declaration = new RegExp(String.raw`^(?:\S[^\n]*? )?${DECLARES} ${name}\b(?!::)`, "m");
    return project.list("host").filter((path) => {
      const file = hostLanguageOf(path) === language ? project.read(path) : undefined;
      const text = file && unindentedLinesOf(file);
      return text?.includes(` ${name}`) && declaration.test(text);
    });
  },
});

/** The statements of a file's top level, by the names that they declare. */
const declarationsIn = memoizeWeakly(({ root }: HostFile): ReadonlyMap<string, readonly Node[]> => {
  const byName = new Map<string, Node[]>();
  for (const statement of root.statements) for (const name of declaredBy(statement)) addTo(byName, name, statement);
  return byName;
});

const declares = (file: SourceFile, name: string, test: (declaration: Node) => boolean): boolean =>
  declarationsIn(parseHost(file)).get(name)?.some(test) === true;

/** The other files that seem to declare a name, as this file would find them: the nearest first. */
function candidatesFor(project: Project, from: HostFile, name: string): readonly SourceFile[] {
  if (from.language === "python" || !/^\w+$/.test(name)) return [];
  if (from.language === "c") return mentioning(project.get(headersOf, from.file))(name);
  return project
    .get(declarers, { language: from.language, name })
    .toSorted((a, b) => sharedLength(b, from.file.path) - sharedLength(a, from.file.path))
    .flatMap((path) => (path === from.file.path ? [] : (project.read(path) ?? [])));
}

const isOwn = ({ kind }: Node): boolean => kind !== "import";

/**
 * The other files whose top level declares a name, or extends a type of that name, and that have `word`. Each is parsed
 * as the iteration reaches it.
 */
export function* filesDeclaring(project: Project, from: HostFile, name: string, word: string): Generator<HostFile> {
  for (const file of mentioning(candidatesFor(project, from, name))(word))
    if (declares(file, name, isOwn)) yield parseHost(file);
}

/** The one other file that a global name is from. `module` is the last part of the Rust path that leads to it. */
export function fileDeclaring(project: Project, from: HostFile, name: string, module?: string): HostFile | undefined {
  const all = candidatesFor(project, from, name);
  const isModule = (file: SourceFile): boolean =>
    (file.path.endsWith(`${sep}${module}.rs`) || file.path.endsWith(join(sep, module ?? "", "mod.rs"))) &&
    declares(file, name, isOwn);
  const isOriginal = (file: SourceFile): boolean =>
    declares(file, name, isOwn) && declares(file, name, (it) => it.kind !== "type" || it.form !== "extension");
  const named = module === undefined ? [] : all.filter(isModule);
  const pool = named.length > 0 ? named : all;
  const found = pool.find(isOriginal);
  if (!found) return undefined;
  const nearness = ({ path }: SourceFile): number => sharedLength(path, from.file.path);
  const isRival = (file: SourceFile): boolean =>
    file !== found && nearness(file) === nearness(found) && isOriginal(file);
  return from.language !== "c" && pool.some(isRival) ? undefined : parseHost(found);
}

const MOST_USERS = 3;

/** The nearest other files of the same language that have a word. */
export function filesMentioning(project: Project, from: HostFile, word: string): HostFile[] {
  const pattern = new RegExp(String.raw`\b${word}\b`);
  return project
    .list("host")
    .filter((path) => path !== from.file.path && hostLanguageOf(path) === from.language)
    .sort((a, b) => sharedLength(b, from.file.path) - sharedLength(a, from.file.path))
    .flatMap((path) => project.read(path) ?? [])
    .filter(({ text }) => text.includes(word) && pattern.test(text))
    .slice(0, MOST_USERS)
    .map(parseHost);
}
