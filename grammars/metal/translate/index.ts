// A file to a translation unit: preprocess, cut, and parse each item when it is asked for.

import { times } from "../../../core/collections.js";
import { isLimitExceeded, LimitExceeded } from "../../../core/limit.js";
import type { SourceFile, Span } from "../../../core/source.js";
import { type Cut, cutUnit } from "../items/cut.js";
import { type DefinedFunction, functionsIn } from "../items/functions.js";
import { type Head, headOf } from "../items/head.js";
import { LIMITS } from "../limits.js";
import { quotedValue } from "../literals.js";
import { lowerItem } from "../lower/item.js";
import { ItemTokens } from "../parse/item-tokens.js";
import { type KindOf, type NameKind, TEMPLATE, TYPE, VALUE } from "../parse/names.js";
import { preprocess } from "../preprocess/preprocessor.js";
import { cover, useOf } from "../preprocess/stream.js";
import type { UnitStream } from "../preprocess/unit-stream.js";
import type { Token } from "../tokens.js";
import type {
  Include,
  Item,
  ParsedItem,
  Prelude,
  SkippedBranch,
  SyntaxFault,
  TranslationUnit,
  UnitOptions,
} from "../unit.js";

/** A parse, with all that it rests on. */
interface Remembered {
  readonly tokens: readonly Token[];
  readonly kinds: ReadonlyMap<string, NameKind>;
  readonly parsed: ParsedItem;
}

/** By the place where an item stands, so that the units that share a header share its trees. */
const remembered = new WeakMap<SourceFile, Map<string, Remembered>>();

/** Only in a longer one are tables worth looking for. */
const LONG_ITEM = 10_000;

const SCANS_BEFORE_SET = 3;

const NESTING = new Map(Object.entries({ "<": 1, "(": 1, ")": -1, ">": -1, ">>": -2 }));

const isSameToken = (a: Token, b: Token | undefined): boolean =>
  a === b || (a.text === b?.text && a.file === b.file && a.start === b.start);

const tooMuchCode = ({ span }: Item): LimitExceeded =>
  new LimitExceeded(`Its code comes to more than ${LIMITS.parsedInUnit} tokens.`, span);

/** Refuses items that, with all that they name, are too many to parse, before any work is spent on them. */
export function requireParsable(parts: readonly { unit: TranslationUnit; focused: readonly Item[] }[]): void {
  const most = parts.reduce((sum, { unit }) => sum + unit.size + unit.items.length * LIMITS.weightOfItem, 0);
  if (most <= LIMITS.parsedInUnit) return;
  let weight = 0;
  for (const { unit, focused } of parts) {
    const followed = new Set<string>();
    const reached = new Set(focused);
    for (const item of reached) {
      // Of instantiations only a few are parsed.
      if (item.kind === "instantiation") continue;
      weight += item.weight;
      if (weight > LIMITS.parsedInUnit) throw tooMuchCode(item);
      for (const word of item.words()) {
        if (!followed.has(word)) for (const named of unit.named(word)) reached.add(named);
        followed.add(word);
      }
    }
  }
}

class UnitItem implements Item {
  readonly namespace: readonly string[];
  readonly isExternC: boolean;
  readonly span: Span;
  private knownHead: Head | undefined;
  private knownWords: Set<string> | undefined;
  private knownHostName: string | false | undefined;
  private scans = 0;
  private parsed: ParsedItem | undefined;
  /** Kept, so that each analysis that asks does not parse up to the limit again. */
  private limitPassed: LimitExceeded | undefined;

  constructor(
    private readonly unit: Unit,
    readonly cut: Cut,
    readonly order: number,
    /** Tells apart the items that one use of a macro gives. */
    private readonly ordinal: number,
  ) {
    this.namespace = cut.namespace;
    this.isExternC = cut.isExternC;
    this.span = cover(unit.stream.standing(cut.from), unit.stream.standing(cut.to - 1));
  }

  get head(): Head {
    this.knownHead ??= headOf(this.unit.stream, this.cut);
    return this.knownHead;
  }

  get kind(): Item["kind"] {
    return this.head.kind;
  }

  get names(): readonly string[] {
    return this.head.names;
  }

  get isTemplate(): boolean {
    return this.head.isTemplate;
  }

  get writtenAt(): Span {
    return this.unit.stream.written(this.cut.from, this.cut.from);
  }

  get weight(): number {
    const { stream } = this.unit;
    const { from, to } = this.cut;
    let inTables = 0;
    for (let at = from; to - from > LONG_ITEM && at < to; at++)
      if (stream.kind(at) === "number" || stream.text(at) === ",") inTables++;
    return LIMITS.weightOfItem + to - from - inTables + inTables * LIMITS.weightInTable;
  }

  private tokens(): Token[] {
    const { from, to } = this.cut;
    return times(to - from, (at) => this.unit.stream.token(from + at));
  }

  words(): ReadonlySet<string> {
    this.knownWords ??= this.unit.stream.words(this.cut.from, this.cut.to);
    return this.knownWords;
  }

  mentions(words: ReadonlySet<string>): boolean {
    // A hook asks once or twice about most items, and a whole run a dozen times.
    if (!this.knownWords && ++this.scans <= SCANS_BEFORE_SET)
      return this.unit.stream.mentions(this.cut.from, this.cut.to, words);
    const own = this.words();
    const isSmaller = own.size < words.size;
    for (const word of isSmaller ? own : words) if ((isSmaller ? words : own).has(word)) return true;
    return false;
  }

  hasSameText(other: Item): boolean {
    if (!(other instanceof UnitItem) || other.cut.to - other.cut.from !== this.cut.to - this.cut.from) return false;
    const shift = other.cut.from - this.cut.from;
    for (let at = this.cut.from; at < this.cut.to; at++) {
      if (this.unit.stream.text(at) !== other.unit.stream.text(at + shift)) return false;
    }
    return true;
  }

  placesOf(word: string): readonly Span[] {
    const { stream } = this.unit;
    const places: Span[] = [];
    for (let at = this.cut.from; at < this.cut.to; at++)
      if (stream.text(at) === word) places.push(stream.written(at, at));
    return places;
  }

  definedFunctions(): DefinedFunction[] {
    return this.kind === "instantiation" ? [] : functionsIn(this.unit.stream, this.cut, this.head);
  }

  text(): string {
    return this.unit.stream.texts(this.cut.from, this.cut.to).join(" ");
  }

  instantiationParts(): ReturnType<Item["instantiationParts"]> {
    const { stream } = this.unit;
    const { from, to } = this.cut;
    const name = this.names[0];
    let at = to - 1;
    while (at > from && (stream.text(at) !== name || stream.kind(at) !== "word")) at--;
    const templateArguments: string[] = [];
    let start = ++at + 1;
    for (let depth = 0; at < to && (depth > 0 || (at < start && stream.text(at) === "<")); at++) {
      const text = stream.text(at);
      depth += NESTING.get(text) ?? 0;
      if (depth > 0 && (depth > 1 || text !== ",")) continue;
      templateArguments.push(at === start + 1 ? stream.text(start) : stream.texts(start, at).join(" "));
      start = at + 1;
    }
    return { templateArguments, parameters: stream.texts(at, to).join(" ") };
  }

  hostName(): string | undefined {
    this.knownHostName ??= this.readHostName() ?? false;
    return this.knownHostName === false ? undefined : this.knownHostName;
  }

  private readHostName(): string | undefined {
    const { stream } = this.unit;
    const { from, to } = this.cut;
    let name: string | undefined;
    for (let at = from; at < to && stream.text(at) !== "{"; at++) {
      if (stream.text(at) !== "host_name" || stream.text(at + 1) !== "(") continue;
      while (stream.text(at + 1) === "(") at++;
      for (name = ""; stream.kind(at + 1) === "string"; ) name += quotedValue(stream.text(++at));
      if (stream.text(at + 1) !== ")") name = undefined;
    }
    return name;
  }

  parse(): ParsedItem {
    if (this.limitPassed) throw this.limitPassed;
    try {
      this.parsed ??= this.recallOrParse();
      return this.parsed;
    } catch (error) {
      if (isLimitExceeded(error)) this.limitPassed = error;
      throw error;
    }
  }

  private recallOrParse(): ParsedItem {
    const { unit } = this;
    // The shader's own trees go when its unit does.
    if (this.span.file === unit.main) return unit.lower(this, (name) => unit.kindOf(name));
    const inFile = remembered.get(this.span.file) ?? new Map<string, Remembered>();
    remembered.set(this.span.file, inFile);
    const key = `${this.span.start}:${this.ordinal}`;
    const tokens = this.tokens();
    const known = inFile.get(key);
    const isSame =
      known?.tokens.length === tokens.length && tokens.every((token, at) => isSameToken(token, known.tokens[at]));
    if (isSame && [...known.kinds].every(([name, kind]) => unit.kindOf(name) === kind)) return known.parsed;
    const kinds = new Map<string, NameKind>();
    const kindOf: KindOf = (name) => {
      kinds.set(name, unit.kindOf(name));
      return unit.kindOf(name);
    };
    const parsed = unit.lower(this, kindOf);
    inFile.set(key, { tokens, kinds, parsed });
    return parsed;
  }
}

class Unit implements TranslationUnit {
  readonly stream: UnitStream;
  readonly prelude: Prelude | undefined;
  readonly items: UnitItem[] = [];
  readonly inlineNamespaces: ReadonlySet<string>;
  readonly includes: readonly Include[];
  readonly skipped: readonly SkippedBranch[];
  readonly taken: ReadonlySet<Span>;
  readonly faults: readonly SyntaxFault[];
  private index: Map<string, UnitItem[]> | undefined;
  private readonly kinds = new Map<string, NameKind>();
  private parsedTokens = 0;

  constructor(
    readonly main: SourceFile,
    options: UnitOptions,
  ) {
    const { stream, includes, skipped, taken, faults } = preprocess(main, options);
    const { cuts, inlineNamespaces, faults: braceFaults } = cutUnit(stream);
    this.stream = stream;
    this.inlineNamespaces = inlineNamespaces;
    this.prelude = options.prelude;
    this.skipped = skipped;
    this.taken = taken;
    this.faults = [...faults, ...braceFaults];
    let ordinal = 0;
    for (const cut of cuts) {
      const use = useOf(stream.origin(cut.from))?.outermost;
      ordinal = use && use === useOf(stream.origin(cut.from - 1))?.outermost ? ordinal + 1 : 0;
      this.items.push(new UnitItem(this, cut, this.items.length, ordinal));
    }
    let order = 0;
    this.includes = includes.map((include) => {
      while ((cuts[order]?.to ?? Number.POSITIVE_INFINITY) <= include.order) order++;
      return { ...include, order };
    });
  }

  get size(): number {
    return this.stream.length;
  }

  named(name: string): readonly UnitItem[] {
    this.index ??= indexByName(this.items);
    return this.index.get(name) ?? [];
  }

  /** Trees are kept for as long as the unit is, so their size is bounded. */
  lower(item: UnitItem, kindOf: KindOf): ParsedItem {
    this.parsedTokens += item.weight;
    if (this.parsedTokens > LIMITS.parsedInUnit) throw tooMuchCode(item);
    return lowerItem(new ItemTokens(this.stream, item.cut, kindOf));
  }

  kindOf(name: string): NameKind {
    let kind = this.kinds.get(name);
    if (kind !== undefined) return kind;
    kind = 0;
    for (const { head, cut } of this.named(name)) {
      // One that starts with its name is no declaration, but the use of a macro that nothing defines.
      if (head.kind === "instantiation" || head.kind === "using" || this.stream.text(cut.from) === name) continue;
      kind |= (head.types.includes(name) ? TYPE : VALUE) | (head.isTemplate ? TEMPLATE : 0);
    }
    this.kinds.set(name, kind);
    return kind;
  }
}

function indexByName(items: readonly UnitItem[]): Map<string, UnitItem[]> {
  const index = new Map<string, UnitItem[]>();
  for (const item of items) {
    for (const name of item.names) {
      const found = index.get(name);
      if (!found) index.set(name, [item]);
      else if (found.at(-1) !== item) found.push(item);
    }
  }
  return index;
}

export const translate = (main: SourceFile, options: UnitOptions): TranslationUnit => new Unit(main, options);
