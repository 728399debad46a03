// Which code some edited ranges can affect, by following the names that they declare.

import type { Exposure } from "../../../core/language-support.js";
import { memoizeWeakly } from "../../../core/memo.js";
import { touches } from "../../../core/revision.js";
import { type SourceFile, type Span, textOf } from "../../../core/source.js";
import { type Directive, lex } from "../../../grammars/metal/lexer.js";
import type { Item, TranslationUnit } from "../../../grammars/metal/unit.js";
import { ENTRY_KEYWORDS } from "../../../grammars/metal/words.js";

/** Past these an edit reaches so far that checking everything is cheaper than working out what it spares. */
const MOST_STEPS = 32;
export const MOST_RANGES = 256;
/** For up to this many, searching a text for each is faster than splitting it into words. */
const FEW_NAMES = 16;

const WORD = /[\w$]+/g;

/** A hint for the loop below it does not count: it bears on nothing else. */
export const hasDirective = (code: string): boolean =>
  /^\s*#(?!\s*pragma\s+(?:(?:no)?unroll|clang\s+loop)\b)/m.test(code);

const macroOf = ({ operands }: Directive): string => operands[0]?.text ?? "";

/** Whether a name can be made of these parts, of which an undefined one stands for any text. */
function canSpell(parts: readonly (string | undefined)[], name: string): boolean {
  const [first, last] = [parts[0] ?? "", parts.at(-1) ?? ""];
  return name.startsWith(first) && name.endsWith(last) && parts.every((part) => name.includes(part ?? ""));
}

/** Whether a macro's `##` can make one of the names, for some arguments. */
function mayPaste({ operands }: Directive, names: ReadonlySet<string>): boolean {
  if (!operands.some(({ text }) => text === "##")) return false;
  const words = operands.map(({ text }) => text);
  const parameters = new Set([...(words[1] === "(" ? words.slice(2, words.indexOf(")")) : []), "__VA_ARGS__"]);
  const pasted: (string | undefined)[][] = [];
  for (const [at, word] of words.entries()) {
    const part = parameters.has(word) && word !== "," ? undefined : word;
    if (words[at - 1] === "##") pasted.at(-1)?.push(part);
    else if (words[at + 1] === "##") pasted.push([part]);
  }
  return pasted.some((parts) => [...names].some((name) => canSpell(parts, name)));
}

/** These names, and the macros whose definitions lead to them. */
export function withMacrosUsing(names: Iterable<string>, directives: readonly Directive[]): Set<string> | undefined {
  const found = new Set(names);
  for (let step = 0; step < MOST_STEPS; step++) {
    const { size } = found;
    for (const directive of directives) {
      if (directive.name === "define" && directive.operands.some(({ text }) => found.has(text)))
        found.add(macroOf(directive));
    }
    if (found.size === size) return found;
  }
  return undefined;
}

/** These names, and the macros of a file that lead to them or can paste them together. */
export function waysToName(names: readonly string[], file: SourceFile): Set<string> | undefined {
  if (names.length === 0) return new Set();
  const { directives } = lex(file);
  const wanted = new Set(names);
  return withMacrosUsing([...names, ...directives.filter((it) => mayPaste(it, wanted)).map(macroOf)], directives);
}

/** Whether one of the names takes part in deciding what is compiled. */
export const steersAny = (names: ReadonlySet<string>, directives: readonly Directive[]): boolean =>
  directives.some(
    ({ name, operands }) => name !== "define" && name !== "undef" && operands.some(({ text }) => names.has(text)),
  );

/** The macros that the ranges change; undefined where they can change what is compiled at all. */
function editedMacros(file: SourceFile, focus: readonly Span[]): ReadonlySet<string> | undefined {
  const { directives } = lex(file);
  const edited = directives.filter(({ at }) => focus.some((range) => touches(range, at)) && hasDirective(textOf(at)));
  if (edited.length === 0) return new Set();
  if (edited.some(({ name }) => name !== "define")) return undefined;
  const macros = withMacrosUsing(edited.map(macroOf), directives);
  return macros && !steersAny(macros, directives) ? macros : undefined;
}

/** Some items, and all of `pool` that use them, directly or not. Undefined means every item. */
export function withUsers(items: readonly Item[], pool: readonly Item[]): ReadonlySet<Item> | undefined {
  const affected = new Set<Item>();
  let added = items;
  for (let step = 0; added.length > 0; step++) {
    if (step === MOST_STEPS) return undefined;
    // No name leads to the users of an operator or a using-directive.
    if (added.some(({ kind, names }) => kind === "using" || names[0]?.match(/^operator\W/))) return undefined;
    for (const item of added) affected.add(item);
    const names = new Set(added.flatMap((item) => item.names));
    added = pool.filter((item) => !affected.has(item) && item.mentions(names));
  }
  return affected;
}

/** What some ranges of a file affect within that file. */
export interface Affected {
  readonly items: ReadonlySet<Item>;
  readonly macros: ReadonlySet<string>;
}

/** Undefined means all of the file. */
export function affectedIn(unit: TranslationUnit, file: SourceFile, focus: readonly Span[]): Affected | undefined {
  const macros = editedMacros(file, focus);
  if (!macros) return undefined;
  const ranges = macros.size > 0 ? [...focus, ...lex(file).tokens.matching(macros)] : focus;
  if (ranges.length > MOST_RANGES) return undefined;
  const standing = unit.items.filter((item) => item.span.file === file);
  const edited = standing.filter((item) => ranges.some((range) => touches(range, item.span)));
  const items = withUsers(edited, standing);
  return items && { items, macros };
}

/** The host calls an entry point, and other code does not. A template for one is there to be named. */
export const isEntryPoint = (item: Item): boolean =>
  item.kind === "instantiation" || (item.kind === "function" && item.mentions(ENTRY_KEYWORDS));

/** The names through which other files can use what is affected in each of a file's units. */
export function exposedBy(file: SourceFile, affected: readonly (Affected | undefined)[]): Exposure {
  const names: string[] = [];
  for (const inUnit of affected) {
    if (!inUnit) return "anything";
    const usable = [...inUnit.items].filter(
      (item) => (item.kind === "function" && item.isTemplate) || !isEntryPoint(item),
    );
    names.push(...inUnit.macros, ...new Set(usable.flatMap((item) => item.names)));
  }
  return waysToName(names, file) ?? "anything";
}

export function holdsAnyWord(text: string, names: ReadonlySet<string>): boolean {
  if (names.size <= FEW_NAMES && ![...names].some((name) => text.includes(name))) return false;
  return (text.match(WORD) ?? []).some((word) => names.has(word));
}

/** Whether a file holds one of the names, or can paste one together. It needs no preprocessing. */
export const mentionTest = memoizeWeakly((names: ReadonlySet<string>) =>
  memoizeWeakly(
    (file: SourceFile): boolean =>
      holdsAnyWord(file.text, names) ||
      (file.text.includes("##") && lex(file).directives.some((directive) => mayPaste(directive, names))),
  ),
);
