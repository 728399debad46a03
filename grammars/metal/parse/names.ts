// What each name in an item is. C++ cannot be parsed without knowing, and tree-sitter does not know.

import { wordSet } from "../../../core/words.js";
import { headOf, taggedHead } from "../items/head.js";
import { afterAngles, afterAnnotation, afterGroup, isWord } from "../items/scan.js";
import type { TokenStream } from "../preprocess/stream.js";
import { CLASS_KEYS, isBuiltInType, LIBRARY_TEMPLATES, QUALIFIERS, STRUCTURE_KEYWORDS } from "../words.js";

/** A sum of these flags; 0 for an unknown name. */
export type NameKind = number;
export const TYPE = 1;
export const VALUE = 2;
export const TEMPLATE = 4;
/** A value that some declaration in the item makes changeable, and one that some declaration makes fixed. */
export const MUTABLE = 8;
export const FIXED = 16;

export type KindOf = (name: string) => NameKind;

const FIXING = wordSet("const constexpr constant");
const MOST_SPECIFIERS = 6;
const AFTER_VARIABLE = wordSet("= ; , ) [ { : > >>");

/** The index after the `;` or `{` that ends the head of a declaration. */
function headEnd(stream: TokenStream, from: number): number {
  let at = from;
  while (at < stream.length && stream.text(at) !== ";" && stream.text(at) !== "{") at++;
  return Math.min(at + 1, stream.length);
}

function declaresVariable(stream: TokenStream, at: number): boolean {
  if (!AFTER_VARIABLE.has(stream.text(at + 1))) return false;
  const previous = stream.text(at - 1);
  if (isWord(stream, at - 1))
    return !STRUCTURE_KEYWORDS.has(previous) && previous !== "typename" && !QUALIFIERS.has(previous);
  // After these it is a declarator or an operand, and a value either way. But `a * Vec{}` has a type.
  return (previous === "*" || previous === "&") && stream.text(at + 1) !== "{";
}

function mutability(stream: TokenStream, name: number, headerEnd: number): NameKind {
  if (name < headerEnd) return FIXED;
  for (let at = name - 1; at >= name - MOST_SPECIFIERS && isWord(stream, at); at--) {
    if (FIXING.has(stream.text(at))) return FIXED;
  }
  return isWord(stream, name - 1) ? MUTABLE : 0;
}

/** The names that an item declares inside itself, without regard to scope. */
class LocalNames {
  readonly kinds = new Map<string, NameKind>();
  /** Where the template header that the scan is in ends. */
  private headerEnd = 0;
  /** Where the last head that was read ends. Heads do not overlap, which keeps the scan linear. */
  private readUpTo = 0;

  constructor(private readonly stream: TokenStream) {
    const { tokens } = stream;
    for (let at = 0; at < tokens.length; at++) if (tokens[at]?.kind === "word") this.word(at);
  }

  private add(name: string | undefined, kind: NameKind): void {
    if (name) this.kinds.set(name, (this.kinds.get(name) ?? 0) | kind);
  }

  private word(at: number): void {
    const { stream } = this;
    const text = stream.text(at);
    const next = stream.text(at + 1);
    if (text === "template" && next === "<") this.template(at + 1);
    else if (text === "typedef") this.typedef(at);
    else if (text === "typename") this.typeParameter(next === "..." ? at + 2 : at + 1);
    else if (text === "using") {
      if (stream.text(afterAnnotation(stream, at + 2, stream.length)) === "=") this.add(next, TYPE);
    } else if (text === "enum" || CLASS_KEYS.has(text)) {
      if (!CLASS_KEYS.has(next)) this.add(taggedHead(stream, at, stream.length).name, TYPE);
    } else if (declaresVariable(stream, at) && !isBuiltInType(text)) {
      this.add(text, VALUE | mutability(stream, at, this.headerEnd));
    }
  }

  private template(open: number): void {
    const { stream } = this;
    const from = afterAngles(stream, open, stream.length);
    if (open < this.headerEnd) this.add(stream.text(from + 1), TEMPLATE);
    this.headerEnd = Math.max(this.headerEnd, from);
    if (open < this.readUpTo) return;
    this.readUpTo = headEnd(stream, from);
    this.add(headOf(stream, { from, to: this.readUpTo }).names[0], TEMPLATE);
  }

  private typedef(from: number): void {
    if (from < this.readUpTo) return;
    const { stream } = this;
    this.readUpTo = headEnd(stream, from);
    const hasBody = stream.text(this.readUpTo - 1) === "{";
    const to = hasBody ? headEnd(stream, afterGroup(stream, this.readUpTo - 1, stream.length)) : this.readUpTo;
    for (const name of headOf(stream, { from, to }).types) this.add(name, TYPE);
  }

  private typeParameter(name: number): void {
    const next = this.stream.text(name + 1);
    if (isWord(this.stream, name) && next !== "::" && next !== "<") this.add(this.stream.text(name), TYPE);
  }
}

/** The item's own names hide the unit's, which hide the library's. */
export function kindsIn(item: TokenStream, inUnit: KindOf): KindOf {
  const { kinds } = new LocalNames(item);
  return (name) => {
    const known = kinds.get(name) || inUnit(name);
    if (known) return known;
    if (LIBRARY_TEMPLATES.has(name)) return TEMPLATE;
    return isBuiltInType(name) ? TYPE : 0;
  };
}
