// Metal respelled as the plain, unambiguous C++ that tree-sitter reads well. Every name becomes one word, whatever its
// scopes and template arguments; what C++ lacks is blanked or swapped for a stand-in. Lowering reads the real tokens.

import { wordSet } from "../../../core/words.js";
import { taggedHead } from "../items/head.js";
import { isWord, type TokenRange } from "../items/scan.js";
import type { Token } from "../tokens.js";
import {
  CLASS_KEYS,
  ENTRY_KEYWORDS,
  isBuiltInType,
  QUALIFIERS,
  SIZE_OPERATORS,
  SPECIFIERS,
  TYPE_KEYWORDS,
} from "../words.js";
import type { ItemTokens } from "./item-tokens.js";

/** Stands for the tokens of its range. */
export interface StandIn extends TokenRange {
  readonly text: string;
}

const NAME = "x";
/** Stand-ins that can be read only as a type, and only as a value. */
const TYPE_ONLY = "int";
const VALUE_ONLY = "1";

const STATEMENT_BOUNDARIES = wordSet("; { } else");
const POINTERS = wordSet("* & &&");
const UNARY_OR_BINARY = wordSet("( [ - + * & && ++ --");
const CONTINUES_TYPE = wordSet("( [ * & &&");
const VIRTUAL_SPECIFIERS = wordSet("final override");

const ASSIGNMENT = /^(?:[-+*/%&|^]|<<|>>)?=$/;
const ENDS_CALLEE = /^(?!(?:return|else|do)$)[\w\]]/;

const FEWEST_TABLE_TOKENS = 16;
const FEWEST_MIXED_TABLE_TOKENS = 1000;
const IN_TABLES = wordSet(", + - * / { } ( ) ::");

/** A long list of numbers, which lowering reads for itself. A very long one may have arithmetic, rows and constructors. */
function isTable(code: ItemTokens, open: number): boolean {
  const { from, to } = code.inside(open);
  if (to - from >= FEWEST_MIXED_TABLE_TOKENS) {
    const isData = ({ kind, text }: Token): boolean => kind === "number" || kind === "word" || IN_TABLES.has(text);
    return code.stream.tokens.slice(from, to).every(isData);
  }
  for (let at = from; at < to; at += 2) {
    if (code.stream.kind(at) !== "number" || (at + 1 < to && code.text(at + 1) !== ",")) return false;
  }
  return to - from >= FEWEST_TABLE_TOKENS;
}

class Respeller {
  readonly standIns: StandIn[] = [];
  private parentheses = 0;
  private structBody = -1;
  private enumBody = -1;
  private isInBody = false;
  /** The `;` of a statement that was given braces. */
  private bracedEnd = -1;

  constructor(
    private readonly code: ItemTokens,
    private readonly range: TokenRange,
    private readonly isStatement: boolean,
  ) {}

  run(): StandIn[] {
    for (let at = this.range.from; at < this.range.to; ) at = this.step(at);
    return this.standIns;
  }

  private add(text: string, from: number, to = from + 1): number {
    this.standIns.push({ text, from, to });
    return to;
  }

  private get previous(): string | undefined {
    return this.standIns.length > 0 ? this.standIns[this.standIns.length - 1]?.text : undefined;
  }

  private step(at: number): number {
    const { code } = this;
    const { kind, text } = code.stream.token(at);
    if (kind === "number" || kind === "character") return this.add(VALUE_ONLY, at);
    if (kind === "string") return this.strings(at);
    if (kind === "fault") return this.add("@", at);
    const afterAnnotation = code.afterAnnotation(at);
    if (afterAnnotation > at) return afterAnnotation;
    return kind === "word" ? this.word(text, at) : this.punctuator(text, at);
  }

  private strings(from: number): number {
    let to = from;
    while (to < this.range.to && this.code.stream.kind(to) === "string") to++;
    return this.code.text(from - 1) === "extern" ? to : this.add('""', from, to);
  }

  private punctuator(text: string, at: number): number {
    const { code } = this;
    // The grammar has no underlying type for an enum without a name, or in the `typedef enum E : int E;` of NS_ENUM.
    if (text === ":" && at < this.enumBody)
      return code.text(this.enumBody) === "{" ? this.enumBody : code.nameEnd(at + 1);
    if (at === this.bracedEnd) return this.add("}", this.add(";", at), at + 1);
    // The grammar has no bit-field without a name.
    if (text === ":" && this.startsPadding()) this.add(NAME, at, at);
    // The grammar allows `= delete` only in a struct.
    if (text === "=" && code.text(at + 1) === "delete" && code.text(at + 2) === ";") return at + 2;
    // The grammar takes `(a = b, c)` only as a call's arguments.
    if (text === "(" && this.groupsAssignments(at)) this.add(NAME, at, at);
    if (text === "(") this.parentheses++;
    else if (text === ")") this.parentheses--;
    // With no `<` left, tree-sitter cannot take a comparison for template arguments.
    else if (text === "<") return this.add("<=", at);
    else if (code.isShift(at)) return this.add(">>", at, at + 2);
    else if (text === "::" && code.nameEnd(at) > at) return this.name(at, code.nameEnd(at));
    else if (text === "~" && this.startsDestructor(at)) return this.add(NAME, at, code.partEnd(at, true));
    else if (text === "{") return this.brace(at);
    return this.add(text, at);
  }

  /** Whether a colon here starts a bit-field without a name: after the type, or after another field. */
  private startsPadding(): boolean {
    if (this.isStatement) return false;
    if (this.previous === ",") return !this.isInBody && this.parentheses === 0;
    const [first] = this.standIns;
    return this.standIns.length === 1 && first !== undefined && this.code.namesType(first) === true;
  }

  private groupsAssignments(open: number): boolean {
    const { code, previous } = this;
    if (previous !== undefined && ENDS_CALLEE.test(previous)) return false;
    const inside = code.inside(open);
    const comma = code.find(",", inside);
    if (comma === inside.to) return false;
    for (let at = inside.from; at < comma; at = code.next(at)) if (ASSIGNMENT.test(code.text(at))) return true;
    return false;
  }

  private startsDestructor(at: number): boolean {
    if (!isWord(this.code.stream, at + 1) || this.code.text(at + 2) !== "(") return false;
    return this.previous === "." || this.previous === "->" || (!this.previous && this.code.text(at + 3) === ")");
  }

  private brace(at: number): number {
    // Members are parsed one by one, so that a fault in one spares the others.
    if (at === this.structBody) return this.add("{ }", at, this.code.next(at));
    if ((this.previous === "=" || this.previous === "]") && this.parentheses === 0 && isTable(this.code, at))
      return this.add("{ }", at, this.code.next(at));
    this.isInBody ||= this.parentheses === 0;
    // The grammar has no `= {}` for a default argument.
    return this.add(this.parentheses > 0 && this.previous === "=" ? `${NAME} {` : "{", at);
  }

  private word(text: string, at: number): number {
    const { code, previous } = this;
    if (previous === "." || previous === "->") {
      if (!QUALIFIERS.has(text)) return this.add(NAME, at, Math.max(code.nameEnd(at), code.partEnd(at, true)));
    }
    // The grammar has no qualifier on a reference.
    if (text.startsWith("__restrict") && previous === "&") return at + 1;
    // The grammar takes a declaration only in a block, not as the whole of a branch.
    if (text === "static_assert" && (previous === "else" || previous === ")")) {
      this.bracedEnd = code.find(";", { from: at, to: this.range.to });
      this.add("{", at, at);
    }
    if (QUALIFIERS.has(text)) return this.add("const", at);
    if (SPECIFIERS.has(text)) return at + 1;
    if (ENTRY_KEYWORDS.has(text)) return this.add("inline", at);
    if (VIRTUAL_SPECIFIERS.has(text) && (at < this.structBody || this.followsParameters())) return at + 1;
    if (text === "enum")
      this.enumBody = taggedHead(code.stream, CLASS_KEYS.has(code.text(at + 1)) ? at + 1 : at, this.range.to).end;
    if (CLASS_KEYS.has(text) && previous !== "enum") this.structBody = taggedHead(code.stream, at, this.range.to).end;
    const end = Math.min(code.nameEnd(at), this.range.to);
    return end > at ? this.name(at, end) : this.add(SIZE_OPERATORS.has(text) ? "sizeof" : text, at);
  }

  private followsParameters(): boolean {
    const standIn = this.standIns.at(this.previous === "const" ? -2 : -1);
    return !this.isStatement && !this.isInBody && standIn?.text === ")";
  }

  private name(from: number, to: number): number {
    const name = { from, to };
    const standIn = this.atStatementStart() ? this.leadingName(name) : this.parenthesisedName(name);
    const isKeyword = TYPE_KEYWORDS.has(this.code.text(from)) && !"({".includes(this.code.text(to));
    return this.add(standIn ?? (isKeyword ? TYPE_ONLY : NAME), from, to);
  }

  private atStatementStart(): boolean {
    const { previous } = this;
    if (previous === undefined) return this.isStatement;
    return STATEMENT_BOUNDARIES.has(previous) || (previous === "(" && this.standIns.at(-2)?.text === "for");
  }

  /** Tells `T * p;` from `a * b;`, `int (x);` from `f(x);`, and `T (&row)[4]` from `f(&row)[4]`. */
  private leadingName(name: TokenRange): string | undefined {
    const { code } = this;
    const next = code.text(name.to);
    if (code.text(name.from) === "auto") return `const ${TYPE_ONLY}`;
    if (next === "(") {
      const after = code.text(code.next(name.to));
      const wrapsName = code.isIdentifier(name.to + 1) && code.partner(name.to) === name.to + 2;
      const wrapsDeclarator = wrapsName
        ? (after === ";" || after === "=") && isBuiltInType(code.text(name.from)) && code.text(name.from) !== "void"
        : POINTERS.has(code.text(name.to + 1)) && "[(".includes(after);
      return wrapsDeclarator && code.namesType(name) ? `const ${TYPE_ONLY}` : undefined;
    }
    if (!POINTERS.has(next)) return undefined;
    const isType = code.namesType(name);
    if (isType === undefined) return code.text(name.to + 2) === "=" ? TYPE_ONLY : undefined;
    return isType ? TYPE_ONLY : VALUE_ONLY;
  }

  /** Tells the cast `(T) -x` from `(a) - x`, `(a[i]) - x` and `(f(y)) - x`. */
  private parenthesisedName(name: TokenRange): string | undefined {
    const { code } = this;
    const open = name.from - 1;
    if (this.previous !== "(" || code.text(open) !== "(") return undefined;
    const callee = this.standIns.at(-2)?.text;
    const after = code.text(code.next(open));
    if (callee === NAME || callee?.endsWith(TYPE_ONLY) || !UNARY_OR_BINARY.has(after)) return undefined;
    const next = code.text(name.to);
    if (next === ")") return (code.namesType(name) ?? after === "(") ? TYPE_ONLY : VALUE_ONLY;
    if (!CONTINUES_TYPE.has(next)) return undefined;
    const last = code.text(code.partner(open) - 1);
    const isPointerType = POINTERS.has(last) || QUALIFIERS.has(last);
    return isPointerType || (next === "(" && code.text(name.to + 2) === ")" && code.text(name.to + 1) === "*")
      ? undefined
      : VALUE_ONLY;
  }
}

export const respell = (code: ItemTokens, range: TokenRange, isStatement: boolean): StandIn[] =>
  new Respeller(code, range, isStatement).run();
