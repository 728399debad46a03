// Tokens. A large shader has a hundred thousand and a hook looks at few, so a file keeps them as numbers and makes
// an object only for one that is asked for.
import type { SourceFile, Span } from "../../core/source.js";

/** A `fault` stands for text that is no token; its `text` says why. */
export type TokenKind = "word" | "number" | "string" | "character" | "punctuator" | "fault";

/** What separates a token from the one before: nothing, space or a line break. */
export const SPACING = { none: 0, space: 1, line: 2 } as const;
export type Spacing = (typeof SPACING)[keyof typeof SPACING];

export interface Token extends Span {
  readonly kind: TokenKind;
  readonly text: string;
  readonly spacing: Spacing;
}

/** What all of a file's tokens with one spelling share. */
export interface Lexeme {
  readonly kind: TokenKind;
  readonly text: string;
  /** As written, which a line splice makes longer than `text`. */
  readonly length: number;
  readonly isBrace: boolean;
  /** Those of the file that it belongs to. */
  readonly tokens: FileTokens;
}

export const isBrace = (text: string): boolean => text === "{" || text === "}";

export const makeToken = (kind: TokenKind, text: string, at: Span, spacing: Spacing): Token => ({
  file: at.file,
  start: at.start,
  end: at.end,
  kind,
  text,
  spacing,
});

/** Tokens as text, with one space wherever the source had any. */
export function spell(tokens: readonly Token[]): string {
  let text = tokens[0]?.text ?? "";
  for (let at = 1; at < tokens.length; at++) {
    const token = tokens[at] as Token;
    text += token.spacing === SPACING.none ? token.text : ` ${token.text}`;
  }
  return text;
}

export function withRoom(numbers: Int32Array, size: number): Int32Array {
  if (size <= numbers.length) return numbers;
  const larger = new Int32Array(2 * size);
  larger.set(numbers);
  return larger;
}

/** The tokens of one file that stand outside its directives. */
export class FileTokens {
  readonly lexemes: Lexeme[] = [];
  length = 0;
  /** For each token, the index of its lexeme. */
  ids: Int32Array;
  /** For each token, its offset, with its spacing in the two low bits. */
  private places: Int32Array;

  constructor(readonly file: SourceFile) {
    this.ids = new Int32Array(file.text.length >> 2);
    this.places = new Int32Array(this.ids.length);
  }

  push(id: number, start: number, spacing: Spacing): void {
    if (this.length === this.ids.length) {
      this.ids = withRoom(this.ids, this.length + 1);
      this.places = withRoom(this.places, this.length + 1);
    }
    this.ids[this.length] = id;
    this.places[this.length++] = (start << 2) | spacing;
  }

  lexeme(index: number): Lexeme {
    return this.lexemes[this.ids[index] as number] as Lexeme;
  }

  token(index: number): Token {
    const { kind, text, length } = this.lexeme(index);
    const place = this.places[index] as number;
    return {
      file: this.file,
      start: place >> 2,
      end: (place >> 2) + length,
      kind,
      text,
      spacing: (place & 3) as Spacing,
    };
  }

  slice(from = 0, to = this.length): Token[] {
    const tokens: Token[] = [];
    for (let at = from; at < to; at++) tokens.push(this.token(at));
    return tokens;
  }

  /** The tokens that are one of these words. */
  matching(words: ReadonlySet<string>): Token[] {
    const tokens: Token[] = [];
    for (let at = 0; at < this.length; at++) if (words.has(this.lexeme(at).text)) tokens.push(this.token(at));
    return tokens;
  }
}
