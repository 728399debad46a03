// The tokens of Swift and the C family, with their brackets matched.
import { memoize } from "../../core/memo.js";
import type { Span } from "../../core/source.js";
import { interned } from "../../core/words.js";
import type { Quoting } from "./literals.js";

export interface StringToken {
  readonly quoting: Quoting;
  /** The text between the quotes, by turns with the code of each interpolation. */
  readonly stretches: readonly Span[];
}

export interface Token {
  readonly kind: "word" | "number" | "string" | "character" | "mark";
  /** Empty for a string. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly startsLine: boolean;
  readonly string: StringToken | undefined;
  /** Of an opening bracket: the index of the token that closes it. */
  close: number | undefined;
}

export interface Lexed {
  readonly tokens: readonly Token[];
  readonly directives: readonly Span[];
  readonly comments: readonly Span[];
  readonly faults: readonly Span[];
}

type Dialect = "swift" | "c";

// `>` is always alone, because it may close type arguments.
const MARK = /\.\.[.<]|->|::|&&|\|\||\+\+|--|\?\?|[=!]==?|<<=?|[-+*/%&|^<]=|./sy;
const WORD = /[@#]?[\p{L}_$][\p{L}\p{N}_$]*|`\w+`/uy;
/** Spares most files the pattern above, whose Unicode classes are slow to compile. */
const ASCII_WORD = /[@#]?[A-Za-z_$][\w$]*(?![\w$\x80-\uffff])/y;
const WIDE_WORD_START = /`|[@#]?[\w$]*[\x80-\uffff]/y;
const NUMBER = /(?:\d|\.\d)(?:[eEpP][-+]|\w|'(?=\w)|\.(?=\d|(?![.\w])|[fF]\b))*/y;
const SPACE = /(?:\s|\\\r?\n)+/y;
const CHARACTER = /'(?:[^'\\\n]|\\.){1,8}'/y;
const C_OPENER = /@?(?:u8|[uUL])?(?:R"([^\s()\\]{0,16})\(|")/y;
const C_INSIDE = /[^"\\\n]*(?:\\\r?.[^"\\\n]*)*/sy;
const SWIFT_OPENER = /(#*)("""(?=[ \t]*\r?\n)|")/y;
const DIRECTIVE: Readonly<Record<Dialect, RegExp>> = {
  // Literals are passed whole, since what looks like a comment in one is none.
  c: /#(?:"[^"\\\n]*(?:\\\r?.[^"\\\n]*)*"|'\\?"'|[^\n\\/]|\\\r?.|\/\*.*?\*\/|\/(?!\/))*/sy,
  swift: /#(?:if|elseif|else|endif)\b[^\n]*/y,
};
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };
/** Most tokens are told by their first character, which costs less than trying each pattern. */
const LONE_MARKS = "(),;{}[]";
const STRING_STARTS: Readonly<Record<Dialect, string>> = { c: '"@uULR', swift: '"#' };

/** Every token has every field, so that V8 sees one shape. */
const newToken = (
  kind: Token["kind"],
  text: string,
  start: number,
  end: number,
  startsLine: boolean,
  string?: StringToken,
): Token => ({ kind, text, start, end, startsLine, string, close: undefined });

class Lexer implements Lexed {
  readonly tokens: Token[] = [];
  readonly directives: Span[] = [];
  readonly comments: Span[] = [];
  readonly faults: Span[] = [];
  at: number;
  private readonly text: string;
  private readonly open: Token[] = [];
  /** For each open `#if`, whether its current branch is left out. */
  private readonly branches: boolean[] = [];
  private isLeftOut = false;
  private readonly intern = memoize(interned);

  constructor(
    private readonly range: Span,
    private readonly dialect: Dialect,
    private readonly takesOneBranch: boolean,
  ) {
    this.at = range.start;
    this.text = range.file.text;
  }

  private span(start: number, end = this.at): Span {
    return { file: this.range.file, start, end };
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  /** As `take`, but it builds no match. */
  private pass(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    const matches = pattern.test(this.text);
    if (matches) this.at = pattern.lastIndex;
    return matches;
  }

  /** With `isInterpolation`, it stops before the parenthesis that closes nothing. */
  run(isInterpolation = false): this {
    let startsLine = true;
    while (this.at < this.range.end) {
      const start = this.at;
      const first = this.text.charAt(start);
      const code = this.text.charCodeAt(start);
      const isLoneSpace = first === " " && this.text.charCodeAt(start + 1) > 32;
      if (isLoneSpace) this.at++;
      else if ((code <= 32 || code >= 128 || first === "\\") && this.pass(SPACE))
        startsLine ||= this.text.slice(start, this.at).includes("\n");
      else if (first === "/" && this.comment()) this.comments.push(this.span(start));
      else if (first === "#" && startsLine && this.pass(DIRECTIVE[this.dialect])) this.directive(this.span(start));
      else if (isInterpolation && this.open.length === 0 && first === ")") break;
      else {
        const token = this.token(first, startsLine);
        if (!this.isLeftOut) this.add(token);
        startsLine = false;
      }
    }
    for (const token of this.open) this.unpaired(token);
    return this;
  }

  private comment(): boolean {
    if (this.pass(/\/\/[^\r\n]*/y)) return true;
    if (!this.pass(/\/\*/y)) return false;
    for (let depth = 1; depth > 0; ) {
      const mark = this.take(this.dialect === "swift" ? /\/\*|\*\/|$/g : /\*\/|$/g)?.[0];
      depth = mark ? depth + (mark === "/*" ? 1 : -1) : 0;
    }
    return true;
  }

  private directive(at: Span): void {
    const [, name, isNever] = /^#\s*(\w*)(\s+(?:0|false)\s*$)?/.exec(this.text.slice(at.start, at.end)) ?? [];
    if (name?.startsWith("if")) this.branches.push(isNever !== undefined);
    else if (name === "endif") this.branches.pop();
    else if (name?.startsWith("el")) this.branches.push(!this.branches.pop() && this.takesOneBranch);
    else if (!this.isLeftOut) this.directives.push(at);
    this.isLeftOut = this.branches.includes(true);
  }

  private token(first: string, startsLine: boolean): Token {
    const start = this.at;
    if (LONE_MARKS.includes(first)) return newToken("mark", first, start, ++this.at, startsLine);
    const mayBeString = STRING_STARTS[this.dialect].includes(first);
    const string = mayBeString && (this.dialect === "c" ? this.cString() : this.swiftString());
    if (string) return newToken("string", "", start, this.at, startsLine, string);
    // Swift's `pair.0.1` names members.
    const isMember = this.dialect === "swift" && first === ".";
    let kind: Token["kind"] = "mark";
    if (this.pass(ASCII_WORD) || (this.mayBeWideWord() && this.pass(WORD))) kind = "word";
    else if (!isMember && this.pass(NUMBER)) kind = "number";
    else if (first === "'" && this.dialect === "c" && this.pass(CHARACTER)) kind = "character";
    else this.pass(MARK);
    const written = this.text.slice(start, this.at);
    const text = kind === "number" || written.length === 1 ? written : this.intern(written);
    return newToken(kind, text, start, this.at, startsLine);
  }

  private mayBeWideWord(): boolean {
    WIDE_WORD_START.lastIndex = this.at;
    return WIDE_WORD_START.test(this.text);
  }

  private add(token: Token): void {
    const { text } = token;
    if (text === "(" || text === "[" || text === "{") this.open.push(token);
    else if (text === ")" || text === "]" || text === "}") this.pair(token);
    this.tokens.push(token);
  }

  /** Closes the nearest bracket of its shape. Those opened since are never closed. */
  private pair(closer: Token): void {
    const { open } = this;
    let depth = open.length - 1;
    while (depth >= 0 && CLOSERS[(open[depth] as Token).text] !== closer.text) depth--;
    if (depth < 0) {
      this.unpaired(closer);
      return;
    }
    if (depth < open.length - 1) for (const token of open.splice(depth + 1)) this.unpaired(token);
    (open.pop() as Token).close = this.tokens.length;
  }

  private unpaired({ start, end }: Token): void {
    this.faults.push(this.span(start, end));
  }

  /** Passes the closer, or notes that it is missing. */
  private close(closer: string, start: number): void {
    if (this.text.startsWith(closer, this.at)) this.at += closer.length;
    else this.faults.push(this.span(start));
  }

  private cString(): StringToken | undefined {
    const opener = this.take(C_OPENER);
    if (!opener) return undefined;
    const [start, isRaw] = [this.at, opener[1] !== undefined];
    const closer = isRaw ? `)${opener[1]}"` : '"';
    if (!isRaw) this.pass(C_INSIDE);
    else this.at = this.text.includes(closer, start) ? this.text.indexOf(closer, start) : this.text.length;
    const stretches = [this.span(start)];
    this.close(closer, opener.index);
    return { quoting: { language: "c", closer, escape: isRaw ? undefined : "\\", isMultiline: isRaw }, stretches };
  }

  private swiftString(): StringToken | undefined {
    const opener = this.take(SWIFT_OPENER);
    if (!opener) return undefined;
    const [, hashes = "", quotes = ""] = opener;
    const [closer, isMultiline] = [quotes + hashes, quotes.length === 3];
    if (isMultiline) this.pass(/[^\n]*\n/y);
    const special = new RegExp(String.raw`\\${hashes}[^]|${closer}|${isMultiline ? "" : "\n|"}$`, "g");
    const stretches: Span[] = [];
    let start = this.at;
    let found = this.take(special);
    for (; found?.[0].startsWith("\\"); found = this.take(special)) {
      if (!found[0].endsWith("(")) continue;
      const { at: end } = new Lexer(this.span(this.at, this.range.end), "swift", false).run(true);
      stretches.push(this.span(start, found.index), this.span(this.at, end));
      start = this.at = Math.min(end + 1, this.text.length);
    }
    this.at = found?.index ?? this.text.length;
    const lastLine = this.text.lastIndexOf("\n", this.at);
    const indent = isMultiline ? this.text.slice(lastLine + 1, this.at) : "";
    const end = isMultiline ? lastLine - Number(this.text[lastLine - 1] === "\r") : this.at;
    stretches.push(this.span(start, Math.max(start, end)));
    this.close(closer, opener.index);
    return { quoting: { language: "swift", closer, escape: `\\${hashes}`, isMultiline, indent }, stretches };
  }
}

/** Every branch of an `#if` is kept, unless the brackets then fail to match. */
export function lexHost(range: Span, dialect: Dialect): Lexed {
  const all = new Lexer(range, dialect, false).run();
  if (all.faults.length === 0) return all;
  const first = new Lexer(range, dialect, true).run();
  return first.faults.length < all.faults.length ? first : all;
}
