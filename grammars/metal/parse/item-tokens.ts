// One item's tokens, with brackets and template angles paired and names delimited.
import { LimitExceeded } from "../../../core/limit.js";
import type { Span } from "../../../core/source.js";
import { wordSet } from "../../../core/words.js";
import {
  afterAnnotation,
  CLOSERS,
  isCloser,
  isOpener,
  isWord,
  LOOKAHEAD,
  operatorName,
  type TokenRange,
} from "../items/scan.js";
import { LIMITS } from "../limits.js";
import { cover, type Origin, type TokenSource, TokenStream } from "../preprocess/stream.js";
import { makeToken, type Token } from "../tokens.js";
import {
  ANNOTATIONS,
  isReserved,
  QUALIFIERS,
  SIZE_OPERATORS,
  TYPE_BUILT_INS,
  TYPE_KEYWORDS,
  TYPE_OPERATORS,
} from "../words.js";
import { FIXED, type KindOf, kindsIn, MUTABLE, TEMPLATE, TYPE, VALUE } from "./names.js";

const ENDS_ARGUMENTS = wordSet("; ) ] } += -= *= /= |= &= ^=");
const FOLLOWS_ARGUMENT = wordSet("> ,");
const UNUSUAL_IN_ARGUMENTS = wordSet("&& || ? . -> = and or");
const FOLLOWS_ONLY_TEMPLATES = wordSet(":: , ; ) > { = ... ]");
const TYPE_MODIFIERS = wordSet("signed unsigned long short");

const combine = (first: string, second: string): boolean =>
  TYPE_MODIFIERS.has(first) ||
  second === "unsigned" ||
  (TYPE_MODIFIERS.has(second) && (first === "int" || first === "char"));

/** A copy in which `>>` is two tokens, as it may close two lists of template arguments. */
function withSplitShifts(source: TokenSource, { from, to }: TokenRange): TokenStream {
  const tokens = new Array<Token>(to - from);
  const origins = new Array<Origin>(to - from);
  let length = 0;
  for (let at = from; at < to; at++) {
    const token = source.token(at);
    const isShift = token.text === ">>" && source.text(at - 1) !== "operator";
    const part = isShift ? makeToken("punctuator", ">", token, token.spacing) : token;
    for (let count = isShift ? 2 : 1; count > 0; count--) {
      tokens[length] = part;
      origins[length++] = source.origin(at);
    }
  }
  return new TokenStream(tokens, origins);
}

export class ItemTokens {
  readonly stream: TokenStream;
  readonly kindOf: KindOf;
  private readonly texts: readonly string[];
  /** For each bracket or template angle, the index of its partner; otherwise -1. */
  private readonly partners: Int32Array;
  /** The last `<` that had no `>` in reach. A search that meets it will find none either. */
  private unclosedAngle = -1;

  constructor(source: TokenSource, range: TokenRange, inUnit: KindOf) {
    this.stream = withSplitShifts(source, range);
    this.texts = this.stream.tokens.map(({ text }) => text);
    this.kindOf = kindsIn(this.stream, inUnit);
    this.partners = new Int32Array(this.stream.length).fill(-1);
    this.pairBrackets();
    this.pairAngles();
  }

  text(at: number): string {
    return at >= 0 && at < this.texts.length ? (this.texts[at] as string) : "";
  }

  partner(at: number): number {
    return at >= 0 && at < this.partners.length ? (this.partners[at] as number) : -1;
  }

  span({ from, to }: TokenRange): Span {
    const { tokens, origins } = this.stream;
    const first = Math.min(from, tokens.length - 1);
    const last = Math.min(Math.max(from, to - 1), tokens.length - 1);
    const isPlain = first >= 0 && !origins[first] && !origins[last];
    return isPlain ? cover(tokens[first] as Token, tokens[last] as Token) : this.stream.written(first, last);
  }

  spanAt(at: number): Span {
    return this.span({ from: at, to: at + 1 });
  }

  /** The index after the token at `at`, or after the whole group that it opens. */
  next(at: number): number {
    return Math.max(at, this.partner(at)) + 1;
  }

  inside(open: number): TokenRange {
    return { from: open + 1, to: Math.max(open + 1, this.partner(open)) };
  }

  /** Whether the token at `at` is the first half of a `>>`. */
  isShift(at: number): boolean {
    return this.text(at) === ">" && this.stream.tokens[at] === this.stream.tokens[at + 1];
  }

  /** The index after a well-formed annotation at `at`; `at` itself where there is none. */
  afterAnnotation(at: number): number {
    if (this.text(at) !== "[" && !ANNOTATIONS.has(this.text(at))) return at;
    const end = afterAnnotation(this.stream, at, this.stream.length);
    if (end <= at + 1) return end;
    const isClosed = this.partner(at + 1) === (this.text(at) === "[" ? end - 2 : end - 1);
    return isClosed && (this.text(at) !== "[" || this.partner(at) === end - 1) ? end : at;
  }

  /** The first token of a range, outside any group, that has this text; the range's end where none has. */
  find(text: string, { from, to }: TokenRange): number {
    let at = from;
    while (at < to && this.text(at) !== text) at = this.next(at);
    return Math.min(at, to);
  }

  /** The parts of a range between its commas. */
  split({ from, to }: TokenRange): TokenRange[] {
    const parts: TokenRange[] = [];
    for (let at = from; at < to; ) {
      const comma = this.find(",", { from: at, to });
      parts.push({ from: at, to: comma });
      at = comma + 1;
    }
    return parts;
  }

  isIdentifier(at: number): boolean {
    return isWord(this.stream, at) && !isReserved(this.text(at));
  }

  /** The index after the name at `from`, with its scopes and template arguments; `from` where there is none. */
  nameEnd(from: number): number {
    if (TYPE_KEYWORDS.has(this.text(from))) return this.keywordsEnd(from);
    let at = from;
    if (this.text(at) === "typename") at++;
    if (this.text(at) === "::") at++;
    for (let end = from; ; at = end + 1) {
      const partEnd = this.partEnd(at, at > from);
      if (partEnd === at) return end;
      end = partEnd;
      if (this.text(end) !== "::") return end;
    }
  }

  /** The keywords of one type stand in any order, and may have qualifiers between them. */
  private keywordsEnd(from: number): number {
    for (let end = from + 1, at = end; ; at++) {
      const text = this.text(at);
      if (QUALIFIERS.has(text)) continue;
      if (!TYPE_KEYWORDS.has(text) || !combine(this.text(end - 1), text)) return end;
      end = at + 1;
    }
  }

  /** The index after one part of a name. Reserved words are names where `isMember` says that they can be. */
  partEnd(from: number, isMember: boolean): number {
    let at = from;
    if (isMember && (this.text(at) === "template" || this.text(at) === "~")) at++;
    const text = this.text(at);
    if (!isWord(this.stream, at) || (!isMember && isReserved(text))) return from;
    if (TYPE_OPERATORS.has(text) || SIZE_OPERATORS.has(text) || TYPE_BUILT_INS.has(text)) {
      const open = this.text(at + 1) === "..." ? at + 2 : at + 1;
      return this.text(open) === "(" ? this.next(open) : from;
    }
    at = text === "operator" ? this.operatorEnd(at) : at + 1;
    return this.text(at) === "<" && this.partner(at) > at ? this.next(at) : at;
  }

  private operatorEnd(at: number): number {
    const { text, end } = operatorName(this.stream, at);
    if (text !== "operator") return end;
    let open = end;
    while (open < this.stream.length && this.text(open) !== "(" && this.text(open) !== ";") open = this.next(open);
    return open;
  }

  /** Whether the name in this range is a type; undefined where nothing tells. */
  namesType({ from, to }: TokenRange): boolean | undefined {
    const first = this.text(from);
    if (first === "typename" || TYPE_KEYWORDS.has(first)) return true;
    const last = this.partner(to - 1) >= from ? this.partner(to - 1) - 1 : to - 1;
    const word = this.text(last);
    if (TYPE_OPERATORS.has(word)) return true;
    if (SIZE_OPERATORS.has(first) || TYPE_BUILT_INS.has(first)) return false;
    const kind = this.kindOf(word);
    if (kind & (TYPE | VALUE)) return (kind & TYPE) !== 0;
    return /_t$|^(?:type|vec|packed_vec|matrix|array)$/.test(word) ? true : undefined;
  }

  private pairBrackets(): void {
    const open: number[] = [];
    for (let at = 0; at < this.texts.length; at++) {
      const text = this.texts[at] as string;
      if (text.length > 1) continue;
      if (isOpener(text) && open.push(at) > LIMITS.nesting) this.tooDeep(at);
      if (!isCloser(text)) continue;
      // A brace is trusted over the brackets inside it, so that a fault in one member stays there.
      while (text === "}" && open.length > 0 && this.text(open.at(-1) ?? -1) !== "{") open.pop();
      if (CLOSERS[this.text(open.at(-1) ?? -1)] === text) this.pair(open.pop() ?? -1, at);
    }
  }

  private pair(open: number, close: number): void {
    this.partners[open] = close;
    this.partners[close] = open;
  }

  private tooDeep(at: number): never {
    throw new LimitExceeded(`Brackets are nested more than ${LIMITS.nesting} deep.`, this.spanAt(at));
  }

  /** From the right, so that inner lists are settled before the ones around them. */
  private pairAngles(): void {
    for (let at = this.stream.length - 1; at > 0; at--) {
      if (this.texts[at] !== "<") continue;
      const close = this.closingAngle(at);
      if (close !== -1) this.pair(at, close);
    }
  }

  private closingAngle(open: number): number {
    const certainty = this.opensArguments(open);
    if (certainty === false) return -1;
    let isUnusual = false;
    let at = open + 1;
    for (let steps = 0; this.text(at) !== ">"; at = this.next(at)) {
      const isTooFar = at >= this.stream.length || at === this.unclosedAngle || ++steps > LOOKAHEAD;
      if (isTooFar || ENDS_ARGUMENTS.has(this.text(at))) {
        this.unclosedAngle = open;
        return -1;
      }
      isUnusual ||= UNUSUAL_IN_ARGUMENTS.has(this.text(at));
    }
    return certainty || this.endsArguments(open, at, isUnusual) ? at : -1;
  }

  /** Whether the name before a `<` is a template; undefined where nothing tells. */
  private opensArguments(open: number): boolean | undefined {
    const name = this.text(open - 1);
    const before = this.text(open - 2);
    if (name === "operator") return false;
    if (name === "template" || before === "template" || before === "operator") return true;
    if (!this.isIdentifier(open - 1)) return this.text(open - 3) === "operator" && before !== "<";
    const kind = this.kindOf(name);
    // A type is nothing to compare with.
    if (FOLLOWS_ARGUMENT.has(this.text(open + 2)) && this.kindOf(this.text(open + 1)) === TYPE) return true;
    if (before === "." || before === "->") return undefined;
    if (kind & TEMPLATE) return kind & VALUE && !(kind & TYPE) ? undefined : true;
    return (kind & (TYPE | VALUE)) === VALUE && before !== "::" ? false : undefined;
  }

  /** Judges `unknown < ... >` by what it holds and what follows it. */
  private endsArguments(open: number, close: number, isUnusual: boolean): boolean {
    const after = this.text(close + 1);
    const before = this.text(open - 2);
    if (this.comparesVariables(open, close)) return false;
    if (before === "." || before === "->") {
      return after === "(" && (!isUnusual || (this.kindOf(this.text(open - 1)) & TEMPLATE) !== 0);
    }
    if (this.isShift(close)) return !this.startsOperand(close + 2) || this.hasOuterAngle(open);
    if (FOLLOWS_ONLY_TEMPLATES.has(after)) return true;
    if (isUnusual) return !this.startsOperand(close + 1) || this.isKnownTemplate(open);
    return this.stream.kind(close + 1) !== "number";
  }

  /** `f(a < b, c > d)`: a changeable variable is no template argument. */
  private comparesVariables(open: number, close: number): boolean {
    const parts = this.split({ from: open + 1, to: close });
    const isVariable = ({ from }: TokenRange): boolean =>
      this.text(from + 1) !== "::" && (this.kindOf(this.text(from)) & (TYPE | MUTABLE | FIXED)) === MUTABLE;
    return parts.length > 1 && parts.some(isVariable) && !this.isKnownTemplate(open);
  }

  private isKnownTemplate(open: number): boolean {
    const name = this.text(open - 1);
    return (this.kindOf(name) & TEMPLATE) !== 0 || /_[tv]$/.test(name);
  }

  private startsOperand(at: number): boolean {
    return this.stream.kind(at) !== "punctuator" || "( - + ! ~ * &".includes(this.text(at));
  }

  /** Whether an earlier `<` waits for the second half of a `>>`. */
  private hasOuterAngle(open: number): boolean {
    for (let at = open - 1; at > Math.max(0, open - LOOKAHEAD); at--) {
      const text = this.text(at);
      if (text === "<" && this.opensArguments(at) !== false) return true;
      if (isOpener(text) || text === ";" || text === "}") return false;
      if (isCloser(text) && this.partner(at) !== -1) at = this.partner(at);
    }
    return false;
  }
}
