import type { SourceFile, Span } from "../../core/source.js";
import { canonicalName, firstPart } from "./name.js";
import { endingOf, type WordFilter } from "./word-filter.js";

// Enums, because the bundler writes their values in place, and these are read for every token.

/** A `Name` is an identifier or a keyword. A `Field` follows a dot that no name precedes, and its text has the dot. */
export enum Kind {
  None,
  Name,
  Field,
  Literal,
  String,
  Symbol,
  Open,
  Close,
}

export enum Flag {
  Spaced = 8,
  LineStart = 16,
  Quoted = 32,
}

/** The numbers that are stored for each token. */
enum Slot {
  Traits,
  Start,
  End,
  Column,
  Partner,
  Count,
}

/** A token's traits are its kind, then its flags, then its ending. */
enum Traits {
  KindBits = 7,
  EndingShift = 6,
}

const CHARACTERS_PER_TOKEN = 8;
const MIN_CAPACITY = 32;

/** Token indices; `end` is exclusive. */
export interface Range {
  readonly first: number;
  readonly end: number;
}

/** A file's tokens, packed as integers. An index out of range reads as an empty token. */
export class Tokens {
  count = 0;
  /** Start and end offsets, in pairs. */
  readonly comments: number[] = [];
  /** The opener of a comment, string or name that the file never closes. */
  unclosed: Span | undefined = undefined;
  private data: Int32Array;

  constructor(readonly file: SourceFile) {
    this.data = new Int32Array(Slot.Count * (MIN_CAPACITY + Math.floor(file.text.length / CHARACTERS_PER_TOKEN)));
  }

  add(traits: number, start: number, end: number, column: number): void {
    const base = Slot.Count * this.count++;
    if (base === this.data.length) {
      const full = this.data;
      this.data = new Int32Array(2 * base);
      this.data.set(full);
    }
    const { data } = this;
    data[base + Slot.Traits] = traits | (endingOf(this.file.text, start, end) << Traits.EndingShift);
    data[base + Slot.Start] = start;
    data[base + Slot.End] = end;
    data[base + Slot.Column] = column;
    data[base + Slot.Partner] = -1;
  }

  pair(opener: number, closer: number): void {
    this.data[Slot.Count * opener + Slot.Partner] = closer;
    this.data[Slot.Count * closer + Slot.Partner] = opener;
  }

  markQuoted(index: number): void {
    (this.data[Slot.Count * index + Slot.Traits] as number) |= Flag.Quoted;
  }

  // Each reader checks its own index: a shared helper would double the calls, which are most of their cost.

  text(index: number): string {
    if (index < 0 || index >= this.count) return "";
    return this.file.text.slice(this.data[Slot.Count * index + Slot.Start], this.data[Slot.Count * index + Slot.End]);
  }

  /** Compares a token with a text that is not empty, and makes no string of it. */
  is(index: number, text: string): boolean {
    if (index < 0 || index >= this.count) return false;
    const start = this.data[Slot.Count * index + Slot.Start] as number;
    if (this.data[Slot.Count * index + Slot.End] !== start + text.length) return false;
    for (let offset = 0; offset < text.length; offset++) {
      if (this.file.text.charCodeAt(start + offset) !== text.charCodeAt(offset)) return false;
    }
    return true;
  }

  /** The text of each token in `range`, or in the file. */
  textsIn({ first, end }: Range = { first: 0, end: this.count }): string[] {
    return Array.from({ length: end - first }, (_, offset) => this.text(first + offset));
  }

  name(index: number): string {
    return canonicalName(this.text(index));
  }

  kind(index: number): Kind {
    if (index < 0 || index >= this.count) return Kind.None;
    return (this.data[Slot.Count * index + Slot.Traits] as number) & Traits.KindBits;
  }

  /** The first part of a name; empty for any other token. */
  head(index: number): string {
    return this.kind(index) === Kind.Name ? firstPart(this.name(index)) : "";
  }

  /** Zero-based, in code points, as Lean's layout rules count. */
  column(index: number): number {
    return index < 0 || index >= this.count ? 0 : (this.data[Slot.Count * index + Slot.Column] as number);
  }

  isSpaced(index: number): boolean {
    if (index < 0 || index >= this.count) return true;
    return ((this.data[Slot.Count * index + Slot.Traits] as number) & Flag.Spaced) !== 0;
  }

  startsLine(index: number): boolean {
    if (index < 0 || index >= this.count) return false;
    return ((this.data[Slot.Count * index + Slot.Traits] as number) & Flag.LineStart) !== 0;
  }

  /** Inside a syntax quotation and outside its splices. */
  isQuoted(index: number): boolean {
    if (index < 0 || index >= this.count) return false;
    return ((this.data[Slot.Count * index + Slot.Traits] as number) & Flag.Quoted) !== 0;
  }

  /** For a bracket, the index of its other half; else -1. */
  partner(index: number): number {
    return index < 0 || index >= this.count ? -1 : (this.data[Slot.Count * index + Slot.Partner] as number);
  }

  /** The index after this token, or after its whole group if it opens one. */
  skip(index: number): number {
    if (index < 0 || index >= this.count) return Math.max(index, -1) + 1;
    return Math.max(index, this.data[Slot.Count * index + Slot.Partner] as number) + 1;
  }

  /** The offset at which a token starts; the file's end for an index out of range. */
  start(index: number): number {
    if (index < 0 || index >= this.count) return this.file.text.length;
    return this.data[Slot.Count * index + Slot.Start] as number;
  }

  end(index: number): number {
    if (index < 0 || index >= this.count) return this.file.text.length;
    return this.data[Slot.Count * index + Slot.End] as number;
  }

  /** Whether a token ends as one of the filter's words does. */
  passes(index: number, { endings }: WordFilter): boolean {
    if (index < 0 || index >= this.count) return false;
    return endings[(this.data[Slot.Count * index + Slot.Traits] as number) >> Traits.EndingShift] === 1;
  }

  /** The first token from `first` on that passes the filter; else `end`. */
  nextPassing(first: number, end: number, { endings }: WordFilter): number {
    const { data } = this;
    for (let index = first; index < end; index++) {
      if (endings[(data[Slot.Count * index + Slot.Traits] as number) >> Traits.EndingShift] === 1) return index;
    }
    return end;
  }

  /** The first token from `first` on that stands in the first column; else `end`. */
  nextUnindented(first: number, end: number): number {
    const { data } = this;
    for (let index = first; index < end; index++) if (data[Slot.Count * index + Slot.Column] === 0) return index;
    return end;
  }

  /** The first token of `range` outside brackets whose text is one of `texts`; else the range's end. */
  find({ first, end }: Range, ...texts: readonly string[]): number {
    for (let index = first; index < end; index = this.skip(index)) {
      for (let choice = 0; choice < texts.length; choice++) if (this.is(index, texts[choice] as string)) return index;
    }
    return end;
  }

  /** The pieces of `range` between the separators that are outside brackets. */
  split(range: Range, separator: string): Range[] {
    const pieces: Range[] = [];
    for (let first = range.first; first < range.end; ) {
      const end = this.find({ first, end: range.end }, separator);
      pieces.push({ first, end });
      first = end + 1;
    }
    return pieces;
  }

  /** What is between an opening bracket and its partner. */
  inside(opener: number): Range {
    return { first: opener + 1, end: Math.max(opener + 1, this.partner(opener)) };
  }

  span(first: number, end: number = first + 1): Span {
    const start = this.start(first);
    return { file: this.file, start, end: end > first ? this.end(end - 1) : start };
  }

  /** The text of `range` on one line, without its comments. */
  show({ first, end }: Range): string {
    const { text } = this.file;
    let shown = "";
    // Tokens that are written one space apart, or none, are taken as one piece.
    let piece = this.start(first);
    for (let index = first + 1; index < end; index++) {
      if (!this.isSpaced(index)) continue;
      const gap = this.end(index - 1);
      if (this.start(index) === gap + 1 && text[gap] === " ") continue;
      shown += `${text.slice(piece, gap)} `;
      piece = this.start(index);
    }
    return end > first ? shown + text.slice(piece, this.end(end - 1)) : "";
  }
}
