// The functions that a project's shaders give to its host, by the names that the host knows them by.

import { basename } from "node:path";
import type { AnalysisContext } from "../../../core/analysis.js";
import { groupBy, haveSameItems, uniqueBy } from "../../../core/collections.js";
import { mayHoldMetal } from "../../../core/embedding.js";
import { isHeader } from "../../../core/language.js";
import { isLimitExceeded } from "../../../core/limit.js";
import { memoize, memoizeWeakly } from "../../../core/memo.js";
import { defineQuery } from "../../../core/project.js";
import { placeKey, type SourceFile, type Span, textOf } from "../../../core/source.js";
import { mapSpan } from "../../../core/source-map.js";
import type { Item, TranslationUnit } from "../../../grammars/metal/unit.js";
import { HOLE } from "../../host/dispatches/pipelines.js";
import { drivers } from "../../host/drivers.js";
import { embeddedIn } from "../../host/embedded/index.js";
import { sharedLength } from "../../host/modules.js";
import { type EntryInstance, entryInstance, instanceFrom, STAGES } from "../kernels/entry-instances.js";
import { definitionIn, genericInstance } from "../sema/index.js";
import { filesIncludedBy, isShader } from "../units/includes.js";
import { unitOf } from "../units/unit-cache.js";
import { exploreVariants } from "../units/variants.js";

/** A function of a library: an entry point, or one instantiation of a template. */
export interface Exported {
  readonly name: string;
  readonly item: Item;
  readonly unit: TranslationUnit;
}

const QUALIFIERS: ReadonlySet<string> = new Set([...STAGES, "visible", "intersection", "stitchable", "host_name"]);

export function exportedNameOf(item: Item): string | undefined {
  if (item.kind === "instantiation") return item.hostName();
  if (item.kind !== "function" || !item.mentions(QUALIFIERS)) return undefined;
  return item.hostName() ?? (item.isTemplate ? undefined : [...item.namespace, item.names[0]].join("::"));
}

const exportsOf = memoizeWeakly((unit: TranslationUnit): readonly Exported[] =>
  unit.items.flatMap((item) => {
    const name = exportedNameOf(item);
    return name === undefined ? [] : { name, item, unit };
  }),
);

const exportsByName = memoizeWeakly((unit: TranslationUnit) => groupBy(exportsOf(unit), ({ name }) => name));

const instances = new WeakMap<Item, EntryInstance | undefined>();

/** Undefined where it does not parse. */
export function instanceOf({ item, unit }: Exported): EntryInstance | undefined {
  if (instances.has(item)) return instances.get(item);
  const definitions = (item.kind === "function" ? [item] : unit.named(item.names[0] ?? "")).flatMap(
    (it) => definitionIn(it, unit) ?? [],
  );
  const [entry] = definitions.flatMap((it) =>
    item.kind === "function" ? entryInstance(genericInstance(it)) : (instanceFrom(it, item) ?? []),
  );
  instances.set(item, entry);
  return entry;
}

/** Where a reader finds it: the same through every shader that includes it, and in every text that a host makes. */
export const writtenPlaceOf = ({ span }: Item): Span => mapSpan(span) ?? span;

export const identityOf = ({ name, item }: Pick<Exported, "name" | "item">): string =>
  `${name} ${placeKey(writtenPlaceOf(item))}`;

/** A literal that spans lines, or a line of one. A header that is itself Metal has neither. */
const QUOTES_CODE = /\bR"\w*\(|\\n"[ \t]*\r?$/m;

/** The drivers and the headers that may have shaders in their strings. */
const holders = defineQuery<void, readonly SourceFile[]>({
  name: "metal/holders",
  isSame: haveSameItems,
  compute(project) {
    const headers = project.list("metal").flatMap((path) => (isHeader(path) && project.read(path)) || []);
    return [...project.get(drivers), ...headers.filter(({ text }) => QUOTES_CODE.test(text))].filter(({ path, text }) =>
      mayHoldMetal(path, text),
    );
  },
});

interface Search {
  readonly word: string;
  readonly includeDirs: readonly string[];
}

/** The shaders, and the texts in the drivers' strings, that have a word in them or in what they include. */
const mainsMentioning = defineQuery<Search, readonly SourceFile[]>({
  name: "metal/mains-mentioning",
  keyOf: ({ word, includeDirs }) => [word, ...includeDirs].join("\0"),
  isSame: haveSameItems,
  compute(project, search) {
    const mentions = memoizeWeakly(({ text }: SourceFile): boolean => text.includes(search.word));
    const shaders = project.list("metal").flatMap((path) => (isShader(path) && project.read(path)) || []);
    // Outside quotes, so that a driver that only asks for the name is not searched.
    const declared = new RegExp(
      String.raw`(?<!["\w])${search.word}\w*(?:[ \t]*[(<{,]|\\\()|host_name\(\\?"${search.word}`,
    );
    const hosts = project.get(holders).filter((it) => mentions(it) && (!search.word || declared.test(it.text)));
    return [
      ...shaders.filter((shader) => filesIncludedBy(shader, project, search).some(mentions)),
      ...hosts.flatMap((host) =>
        embeddedIn(host, project)
          .sources.map(({ file }) => file)
          .filter(mentions),
      ),
    ];
  },
});

const escaped = (text: string): string => text.replace(/\W/g, "\\$&");

/** A hole stands for one word, such as a type. A name that is mostly holes says too little. */
export function matcherFor(pattern: string): (name: string) => boolean {
  if (!pattern.includes(HOLE)) return (name) => name === pattern;
  const parts = pattern.split(HOLE);
  const expression = new RegExp(`^${parts.map(escaped).join("[A-Za-z0-9]+")}$`);
  const longest = 2 * parts.join("").length;
  return (name) => name.length <= longest && expression.test(name);
}

/** How many of a unit's names may start alike before that start, such as `kernel_`, says nothing. */
const isTelling = (start: string, all: readonly Exported[]): boolean =>
  all.length < 20 ||
  2 * all.filter(({ name }) => name.startsWith(start)).length < all.length ||
  new Set(all.map(({ item }) => item.names[0])).size < 8;

const namesFile = memoizeWeakly(({ text }: SourceFile) => memoize((path: string) => text.includes(basename(path))));

export class Library {
  private readonly units = new Map<SourceFile, TranslationUnit | undefined>();

  constructor(private readonly context: AnalysisContext) {}

  private mains(word: string): readonly SourceFile[] {
    const { project, settings } = this.context;
    return project.get(mainsMentioning, { word, includeDirs: settings.metal.includeDirs });
  }

  private build(main: SourceFile, assumed?: ReadonlyMap<string, number>): TranslationUnit {
    const { project, settings } = this.context;
    return unitOf(main, { file: main, project, settings: settings.metal }, assumed);
  }

  /** Undefined for one that is past a limit, which linting it reports. */
  private unit(main: SourceFile): TranslationUnit | undefined {
    try {
      if (!this.units.has(main)) this.units.set(main, this.build(main));
    } catch (error) {
      if (!isLimitExceeded(error)) throw error;
      this.units.set(main, undefined);
    }
    return this.units.get(main);
  }

  /** The functions that a name or a pattern can stand for. */
  named(pattern: string): Exported[] {
    const [start = ""] = pattern.split(HOLE);
    const isWhole = start === pattern;
    const matches = matcherFor(pattern);
    const inUnit = (unit: TranslationUnit): readonly Exported[] => {
      if (isWhole) return exportsByName(unit).get(pattern) ?? [];
      return isTelling(start, exportsOf(unit)) ? exportsOf(unit).filter(({ name }) => matches(name)) : [];
    };
    const within = (word: string): Exported[] =>
      this.mains(word).flatMap((main) => {
        const unit = this.unit(main);
        const found = unit ? inUnit(unit) : [];
        const isSwitchedOff = found.length === 0 && unit?.skipped.some(({ at }) => textOf(at).includes(word));
        return isSwitchedOff ? this.variants(main).flatMap(inUnit) : found;
      });
    if (!/^\w[\w:]*$/.test(start)) return [];
    // A macro may paste a name together from words.
    const word = start.replace(/^.*::|_$/g, "");
    const direct = within(word);
    const found = direct.length > 0 || !word.includes("_", 1) ? direct : within(word.replace(/(?<=.)_.*/, ""));
    return uniqueBy(found, identityOf);
  }

  /** The functions of the shaders that have a word, such as a struct's name. */
  using(word: string): Exported[] {
    return this.mains(word).flatMap((main) => {
      const unit = this.unit(main);
      return unit ? exportsOf(unit) : [];
    });
  }

  /** Of those of one name, the ones that some host files mean: those in their strings, that they name, or nearest. */
  meantBy(hosts: readonly SourceFile[], found: readonly Exported[]): Exported[] {
    const scoreOf = ({ item, unit }: Exported): number => {
      const { file } = writtenPlaceOf(item);
      if (hosts.includes(file) || hosts.includes(unit.main.embedding?.at.file as SourceFile)) return 3e6;
      const isNamed = !unit.main.map && hosts.some((host) => namesFile(host)(unit.main.path));
      return (isNamed ? 2e6 : 0) + Math.max(...hosts.map(({ path }) => sharedLength(path, file.path)));
    };
    const scores = found.length > 1 ? found.map(scoreOf) : [0];
    const best = Math.max(...scores);
    return found.filter((_, index) => scores[index] === best);
  }

  /** A shader, also with the macros that switch on more of it. */
  private readonly variants = memoize((main: SourceFile): readonly TranslationUnit[] => {
    const [first, quiet] = [this.unit(main), { ...this.context, noteGap() {} }];
    const build = (assumed: ReadonlyMap<string, number>): TranslationUnit => this.build(main, assumed);
    return first ? exploreVariants(quiet, first, ({ holdsCode }) => holdsCode, build).map(({ unit }) => unit) : [];
  });

  private get builds(): readonly TranslationUnit[] {
    return this.mains("").flatMap(this.variants);
  }

  /** Every function. This preprocesses the whole project. */
  all(): Exported[] {
    return this.builds.flatMap(exportsOf);
  }

  /** Whether some build may have a function of this name, also in code that could not be read. */
  mayDefine(name: string): boolean {
    if (this.named(name).length > 0) return true;
    const declared = new RegExp(
      String.raw`(?<!["\w])${escaped(name.replace(/.*::/, ""))}\s*[(,)]|host_name\(\\?"${escaped(name)}\\?"`,
    );
    const isInString = ({ text }: SourceFile): boolean =>
      new RegExp(String.raw`\b(?:kernel|vertex|fragment)\b[^;\n]*\s${escaped(name)}\s*\(`).test(text);
    if (this.context.project.get(holders).some(isInString)) return true;
    if (this.mains("").some((main) => !this.unit(main))) return true;
    return this.builds.some((unit) => {
      if (exportsByName(unit).has(name) || unit.skipped.some(({ at }) => declared.test(textOf(at)))) return true;
      // A macro from a header that was not found, or a hole in a string, may make the name.
      const word = new Set([name]);
      const isUnread = (item: Item): boolean =>
        item.mentions(word) && !item.names.includes(name) && item.parse().faults.length > 0;
      const isHoled = ({ name: other }: Exported): boolean =>
        [...(unit.main.embedding?.supplied ?? [])].some((hole) => other.includes(hole));
      return unit.items.some(isUnread) || (unit.main.embedding !== undefined && exportsOf(unit).some(isHoled));
    });
  }
}
