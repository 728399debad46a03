// All the tokens of a translation unit. Ordinary code is copied in as numbers; only what macros touch is objects.
import { type FileTokens, isBrace, type Lexeme, type Token, type TokenKind, withRoom } from "../tokens.js";
import { type Origin, type TokenSink, TokenSource } from "./stream.js";

export class UnitStream extends TokenSource implements TokenSink {
  private size = 0;
  /** For each token, its row in the two lists below. */
  private rows: Int32Array = new Int32Array(1024);
  /** For each token of ordinary code, its index in its file; else -1. */
  private indices: Int32Array = new Int32Array(1024);
  /** A row is a lexeme, or one whole token with its origin. */
  private readonly entries: (Lexeme | Token)[] = [];
  private readonly origins: Origin[] = [];
  /** Most of a unit is the bodies of functions, which cutting crosses from brace to brace. */
  private readonly braces: number[] = [];
  private lastBraceFound = 0;
  private readonly firstRows = new Map<FileTokens, number>();

  get length(): number {
    return this.size;
  }

  push(token: Token, origin: Origin): void {
    if (this.size === this.rows.length) this.reserve(1);
    if (isBrace(token.text)) this.braces.push(this.size);
    this.indices[this.size] = -1;
    this.rows[this.size++] = this.addRow(token, origin);
  }

  /** Copies a file's tokens up to the first that names a macro, and returns the index of that one. */
  copyPlain(file: FileTokens, from: number, to: number, macros: ReadonlyMap<string, unknown>): number {
    const firstRow = this.firstRows.get(file) ?? this.addFile(file);
    this.reserve(to - from);
    const { rows, indices } = this;
    const { ids, lexemes } = file;
    const shift = this.size - from;
    let at = from;
    for (; at < to; at++) {
      const id = ids[at] as number;
      const lexeme = lexemes[id] as Lexeme;
      if (lexeme.kind === "word" && macros.has(lexeme.text)) break;
      if (lexeme.isBrace) this.braces.push(at + shift);
      rows[at + shift] = firstRow + id;
      indices[at + shift] = at;
    }
    this.size = at + shift;
    return at;
  }

  text(index: number): string {
    return index >= 0 && index < this.size ? (this.entries[this.rows[index] as number] as Lexeme).text : "";
  }

  kind(index: number): TokenKind | undefined {
    return index >= 0 && index < this.size ? (this.entries[this.rows[index] as number] as Lexeme).kind : undefined;
  }

  origin(index: number): Origin {
    return index >= 0 && index < this.size ? this.origins[this.rows[index] as number] : undefined;
  }

  token(index: number): Token {
    const entry = this.entries[this.rows[index] as number];
    const inFile = this.indices[index] as number;
    return inFile < 0 ? (entry as Token) : (entry as Lexeme).tokens.token(inFile);
  }

  override nextBrace(from: number, to: number): number {
    const { braces } = this;
    let found = this.lastBraceFound;
    while (found > 0 && (braces[found - 1] as number) >= from) found--;
    while (found < braces.length && (braces[found] as number) < from) found++;
    this.lastBraceFound = found;
    return found < braces.length ? Math.min(braces[found] as number, to) : to;
  }

  words(from: number, to: number): Set<string> {
    const { entries, rows } = this;
    const words = new Set<string>();
    for (let at = from; at < to; at++) {
      const entry = entries[rows[at] as number] as Lexeme;
      if (entry.kind === "word") words.add(entry.text);
    }
    return words;
  }

  mentions(from: number, to: number, words: ReadonlySet<string>): boolean {
    const { entries, rows } = this;
    for (let at = from; at < to; at++) {
      const entry = entries[rows[at] as number] as Lexeme;
      if (entry.kind === "word" && words.has(entry.text)) return true;
    }
    return false;
  }

  private reserve(more: number): void {
    this.rows = withRoom(this.rows, this.size + more);
    this.indices = withRoom(this.indices, this.size + more);
  }

  private addRow(entry: Lexeme | Token, origin: Origin): number {
    this.origins.push(origin);
    return this.entries.push(entry) - 1;
  }

  private addFile(file: FileTokens): number {
    const firstRow = this.entries.length;
    this.firstRows.set(file, firstRow);
    for (const lexeme of file.lexemes) this.addRow(lexeme, undefined);
    return firstRow;
  }
}
