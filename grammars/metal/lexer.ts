// Text to preprocessing tokens, with directives set apart so that a dead branch costs nothing to skip.
import { isLimitExceeded, LimitExceeded } from "../../core/limit.js";
import { lazy, remember } from "../../core/memo.js";
import type { SourceFile, Span } from "../../core/source.js";
import { interned } from "../../core/words.js";
import { LIMITS } from "./limits.js";
import { FileTokens, isBrace, SPACING, type Spacing, type Token, type TokenKind } from "./tokens.js";

export interface Directive {
  readonly at: Span;
  /** `define`, `if` and so on; empty for a lone `#`. */
  readonly name: string;
  readonly operands: readonly Token[];
  /** How many of the file's ordinary tokens stand before it. */
  readonly position: number;
}

export interface LexedFile {
  readonly tokens: FileTokens;
  readonly directives: readonly Directive[];
  readonly comments: readonly Span[];
  /** The opener of a comment that runs to the end of the file. */
  readonly openComment?: Span;
  /** Its share of `LIMITS.lexedObjects`. */
  readonly objects: number;
}

export const tooManyObjects = (at: Span): LimitExceeded =>
  new LimitExceeded(`It has more than ${LIMITS.lexedObjects} comments, different words and tokens in directives.`, at);

const SPLICE = /\\[ \t]*\r?\n/y;
const SPLICES = /\\[ \t]*\r?\n/g;
/** Made on first use: looking up the Unicode property takes a millisecond. */
const wordTail = lazy(() => /(?:\\\r?\n|[\p{ID_Continue}$])*/uy);
const NUMBER = /(?:[eEpP][+-]|'\w|[\w.])+/y;
const OPERATOR = /\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||::|##|[-+*/%&|^<>=!]=|[-+*/%&|^<>=!.:#]/y;
/** Most operators are one character, which these tell faster than the pattern does. */
const OPERATOR_HEADS = "-+*/%&|^<>=!.:#";
const OPERATOR_TAILS = "-+&|<>=.:#\\";
/** Of a number, after a line splice. */
const LONGEST_TAIL = 80;
const RAW_STRING_OPENER = /"([^\s()\\]{0,16})\(/y;
const STRING_PREFIX = /^(?:u8|[uUL])?R?$/;
const WIDE_SPACE = /\s/;

const OTHER = 0;
const LETTER = 1;
const DIGIT = 2;
const BLANK = 3;
const SINGLE = 4;
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (code === 95 || code === 36 || ((code | 32) >= 97 && (code | 32) <= 122)) return LETTER;
  if (code >= 48 && code <= 57) return DIGIT;
  if (code <= 32 && code !== 10) return BLANK;
  return "(){}[];,?~".includes(character) ? SINGLE : OTHER;
});

function matchEnd(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

class Lexer {
  readonly tokens: FileTokens;
  readonly directives: Directive[] = [];
  readonly comments: Span[] = [];
  openComment: Span | undefined;
  objects = 0;
  /** The tokens so far of the directive being read. */
  private directive: Token[] | undefined;
  private spacing: Spacing = SPACING.line;
  private readonly text: string;
  /** How far a search for a closing quote has failed already. */
  private readonly unclosedUpTo = { string: 0, character: 0 };
  private readonly ids = new Map<string, number>();

  constructor(private readonly file: SourceFile) {
    this.text = file.text;
    this.tokens = new FileTokens(file);
  }

  run(): this {
    for (let at = 0; at < this.text.length; ) at = this.line(at);
    return this;
  }

  /** Reads up to and over the next line break. */
  private line(from: number): number {
    const { text } = this;
    let at = from;
    while (at < text.length) {
      const code = text.charCodeAt(at);
      const kind = code < 128 ? CLASSES[code] : OTHER;
      if (kind === BLANK) {
        if (this.spacing === SPACING.none) this.spacing = SPACING.space;
        at++;
      } else if (kind === LETTER) at = this.word(at);
      else if (kind === SINGLE) at = this.add("punctuator", at, at + 1, text.charAt(at));
      else if (kind === DIGIT) at = this.matched("number", NUMBER, at);
      else if (code === 10) break;
      else at = this.other(at);
    }
    this.endLine();
    return at + 1;
  }

  private add(kind: TokenKind, start: number, end: number, text = this.text.slice(start, end)): number {
    const { spacing } = this;
    const id = this.lexemeId(kind, text, start, end);
    if (this.directive) {
      this.countObject(start);
      this.directive.push({ file: this.file, start, end, kind, text: this.tokens.lexemes[id]?.text ?? text, spacing });
    } else this.tokens.push(id, start, spacing);
    this.spacing = SPACING.none;
    return end;
  }

  private countObject(start: number): void {
    if (++this.objects > LIMITS.lexedObjects) throw tooManyObjects({ file: this.file, start, end: start });
  }

  private lexemeId(kind: TokenKind, text: string, start: number, end: number): number {
    const length = end - start;
    const isAsWritten = length === text.length;
    const known = isAsWritten ? this.ids.get(text) : undefined;
    if (known !== undefined) return known;
    // A long table has as many different numbers, which the limit on parsed tokens bounds.
    if (kind !== "number") this.countObject(start);
    const shared = kind === "word" || kind === "punctuator" ? interned(text) : text;
    const { tokens } = this;
    const id = tokens.lexemes.push({ kind, text: shared, length, isBrace: isBrace(text), tokens }) - 1;
    if (isAsWritten) this.ids.set(text, id);
    return id;
  }

  private endLine(): void {
    this.spacing = SPACING.line;
    if (!this.directive) return;
    const [hash, name] = this.directive;
    this.directives.push({
      at: { file: this.file, start: hash?.start ?? 0, end: this.directive.at(-1)?.end ?? 0 },
      name: name?.text ?? "",
      operands: this.directive.slice(2),
      position: this.tokens.length,
    });
    this.directive = undefined;
  }

  private word(start: number): number {
    const { text } = this;
    let end = start;
    let code = 0;
    while (++end < text.length) {
      code = text.charCodeAt(end);
      if (code >= 128 || (CLASSES[code] !== LETTER && CLASSES[code] !== DIGIT)) break;
    }
    if (code >= 128 || code === 92) return this.unusualWord(start);
    if (code === 34 && STRING_PREFIX.test(text.slice(start, end))) return this.string(start, end);
    return this.add("word", start, end);
  }

  /** One with letters outside ASCII, or with a line splice in it. */
  private unusualWord(start: number): number {
    const written = this.text.slice(start, matchEnd(wordTail(), this.text, start)).replace(/\\\r?\n$/, "");
    return this.add("word", start, start + written.length, written.replace(SPLICES, ""));
  }

  private string(start: number, quote: number): number {
    RAW_STRING_OPENER.lastIndex = quote;
    const raw = quote > start && this.text[quote - 1] === "R" ? RAW_STRING_OPENER.exec(this.text) : null;
    if (!raw) return this.quoted(start, quote, "string");
    const closer = `)${raw[1]}"`;
    const close = this.text.indexOf(closer, quote);
    if (close === -1) return this.add("fault", start, this.text.length, "this raw string is never closed");
    return this.add("string", start, close + closer.length);
  }

  private quoted(start: number, quote: number, kind: "string" | "character"): number {
    const { text } = this;
    const failure = `this ${kind} literal has no closing quote on its line`;
    // Only the quote is taken, so that the line's brackets and comments still count.
    if (quote < this.unclosedUpTo[kind]) return this.add("fault", start, quote + 1, failure);
    let at = quote + 1;
    while (at < text.length && text[at] !== text[quote] && text[at] !== "\n") {
      at = text[at] === "\\" ? Math.max(at + 2, matchEnd(SPLICE, text, at)) : at + 1;
    }
    if (text[at] === text[quote]) return this.add(kind, start, at + 1, text.slice(start, at + 1).replace(SPLICES, ""));
    this.unclosedUpTo[kind] = at;
    return this.add("fault", start, quote + 1, failure);
  }

  private other(at: number): number {
    const { text } = this;
    const character = text.charAt(at);
    const next = text.charAt(at + 1);
    if (character === "/" && (next === "/" || next === "*")) return this.comment(at, next === "*");
    if (character === '"') return this.string(at, at);
    if (character === "'") return this.quoted(at, at, "character");
    if (character === "." && next >= "0" && next <= "9") return this.matched("number", NUMBER, at);
    if (character === "#" && this.spacing === SPACING.line && next !== "#") this.directive = [];
    if (!OPERATOR_HEADS.includes(character)) return this.stray(at);
    if (OPERATOR_TAILS.includes(next)) return this.matched("punctuator", OPERATOR, at);
    return this.add("punctuator", at, at + 1, character);
  }

  /** A number or an operator, which may go on after a line splice. */
  private matched(kind: TokenKind, pattern: RegExp, start: number): number {
    const { text } = this;
    const end = matchEnd(pattern, text, start);
    const resumed = text[end] === "\\" ? matchEnd(SPLICE, text, end) : end;
    if (resumed === end) return this.add(kind, start, end);
    const joined = text.slice(start, end) + text.slice(resumed, resumed + LONGEST_TAIL);
    const length = matchEnd(pattern, joined, 0);
    const tail = length - (end - start);
    return this.add(kind, start, tail > 0 ? resumed + tail : end, joined.slice(0, length));
  }

  private stray(at: number): number {
    const afterSplice = matchEnd(SPLICE, this.text, at);
    if (afterSplice > at) return afterSplice;
    const character = String.fromCodePoint(this.text.codePointAt(at) ?? 0);
    if (WIDE_SPACE.test(character)) return at + 1;
    if (character !== "\\" && matchEnd(wordTail(), this.text, at) > at) return this.unusualWord(at);
    return this.add("fault", at, at + character.length, `the character \`${character}\` cannot stand here`);
  }

  private comment(start: number, isBlock: boolean): number {
    const end = isBlock ? this.blockCommentEnd(start) : this.lineCommentEnd(start);
    this.countObject(start);
    this.comments.push({ file: this.file, start, end });
    if (this.spacing === SPACING.none) this.spacing = SPACING.space;
    return end;
  }

  private blockCommentEnd(start: number): number {
    const close = this.text.indexOf("*/", start + 2);
    if (close !== -1) return close + 2;
    this.openComment = { file: this.file, start, end: start + 2 };
    return this.text.length;
  }

  private lineCommentEnd(start: number): number {
    const { text } = this;
    for (let end = text.indexOf("\n", start); end !== -1; end = text.indexOf("\n", end + 1)) {
      const last = text[end - 1] === "\r" ? end - 1 : end;
      if (text[last - 1] !== "\\") return last;
    }
    return text.length;
  }
}

/** A refusal is kept too, so that each analysis that asks does not read up to the limit again. */
const lexedFiles = new WeakMap<SourceFile, LexedFile | LimitExceeded>();

function lexOrRefuse(file: SourceFile): LexedFile | LimitExceeded {
  try {
    const { tokens, directives, comments, openComment, objects } = new Lexer(file).run();
    return { tokens, directives, comments, openComment, objects };
  } catch (error) {
    // A new error, since the stack of the thrown one holds on to the lexer.
    if (isLimitExceeded(error)) return new LimitExceeded(error.message, error.at);
    throw error;
  }
}

export function lex(file: SourceFile): LexedFile {
  const lexed = remember(lexedFiles, file, () => lexOrRefuse(file));
  if (isLimitExceeded(lexed)) throw lexed;
  return lexed;
}

/** The tokens of one line that stands in no file, such as a `-D` value or the result of `##`. */
export const lexText = (text: string): readonly Token[] =>
  new Lexer({ path: "", text: `#line ${text.replace(/\s/g, " ")}` }).run().directives[0]?.operands ?? [];
