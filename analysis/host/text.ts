// What host languages do to texts, done to pieces, so that each character keeps the place where it is written.
import type { HostLanguage } from "../../core/language.js";
import { memoize, memoizeWeakly } from "../../core/memo.js";
import type { Literal, Piece, SourceFile, Span } from "../../core/source.js";
import { doubleBraces } from "../../grammars/host/literals.js";
import { type Text, textOfPiece, type Value } from "./values.js";

/** A few lines of host code can double a text many times over. */
const LONGEST = { pieces: 30_000, characters: 2_000_000 } as const;

const lengthOf = (piece: Piece): number =>
  piece.kind === "copied" ? piece.at.end - piece.at.start : piece.text.length;

/** One that is too long to be a shader is not known. */
export function textFrom(pieces: readonly Piece[]): Text {
  const fits =
    pieces.length <= LONGEST.pieces && pieces.reduce((sum, it) => sum + lengthOf(it), 0) <= LONGEST.characters;
  const at = fits ? undefined : pieces.find((it) => it.at)?.at;
  return { kind: "text", pieces: at ? [unknownPiece(at)] : pieces };
}

export const holeText = (text: string, at: Span): Text => textFrom([{ kind: "hole", at, text }]);

/** Its text matches no pattern. */
export const unknownPiece = (at: Span, key = `${at.file.path}@${at.start}`): Piece => ({
  kind: "unknown",
  at,
  key,
  text: "\ufffc",
});

/** An unknown piece may keep the value that it stands for. */
export type PieceOfValue = Piece & { readonly value?: Value };

const AS_IT_IS: Literal = { spell: (text) => text };

export const textOfFile = (file: SourceFile): Text =>
  textFrom([{ kind: "copied", at: { file, start: 0, end: file.text.length }, literal: AS_IT_IS }]);

export const charactersOf = ({ pieces }: Text): string => pieces.map(textOfPiece).join("");

function numberText(value: number, isInteger: boolean, language: HostLanguage, format: string): string | undefined {
  const [, digits, style] = /^:?(?:\.(\d{1,2}))?([fe]?)$/.exec(format.replace(/^!.|^:[?d]$/, "")) ?? [];
  if (style === undefined || !Number.isFinite(value) || (isInteger && !Number.isSafeInteger(value))) return undefined;
  if (style === "e") return value.toExponential(Number(digits ?? 6));
  if (style === "f" || (digits && language === "rust")) return value.toFixed(Number(digits ?? 6));
  if (digits) return undefined;
  const isPlain = isInteger || !Number.isInteger(value) || Math.abs(value) >= 1e21 || (language === "rust" && !format);
  return isPlain ? String(value) : value.toFixed(1);
}

/** How a value reads in the hole at `at`. Code keeps its own place; a word or a number takes the hole's. */
export function piecesFor(value: Value, at: Span, language: HostLanguage, format = ""): readonly Piece[] {
  if (value.kind === "text" && !format) {
    const isCode = /[;\n{}\ufffc]/.test(charactersOf(value));
    return isCode ? value.pieces : [{ kind: "hole", at, text: charactersOf(value) }];
  }
  let text: string | undefined;
  if (value.kind === "number") text = numberText(value.value, value.isInteger, language, format);
  if (value.kind === "constant" && value.value !== null && !format && language !== "c") {
    text = language === "python" ? (value.value ? "True" : "False") : String(value.value);
  }
  if (text !== undefined) return [{ kind: "hole", at, text }];
  if (value.kind !== "unknown") return [unknownPiece(at)];
  const piece: PieceOfValue = { ...unknownPiece(at, value.key + format), value };
  return [piece];
}

/** The text with each match of a global pattern replaced. `found` holds the match's own pieces. */
export function substitute(
  text: Text,
  pattern: RegExp,
  replacement: (match: RegExpExecArray, found: readonly Piece[]) => readonly Piece[],
): Text {
  const characters = charactersOf(text);
  let index = 0;
  let offset = 0;
  let position = 0;
  const takeTo = (end: number): Piece[] => {
    const taken: Piece[] = [];
    for (let piece = text.pieces[index]; piece && position < end; piece = text.pieces[index]) {
      const length = lengthOf(piece);
      const stop = Math.min(length, offset + end - position);
      if (stop - offset === length) taken.push(piece);
      else if (piece.kind !== "copied") taken.push({ ...piece, text: piece.text.slice(offset, stop) });
      else taken.push({ ...piece, at: { ...piece.at, start: piece.at.start + offset, end: piece.at.start + stop } });
      position += stop - offset;
      if (stop === length) index++;
      offset = stop === length ? 0 : stop;
    }
    return taken;
  };
  const pieces: Piece[] = [];
  for (const match of characters.matchAll(pattern)) {
    for (const piece of takeTo(match.index)) pieces.push(piece);
    for (const piece of replacement(match, takeTo(match.index + match[0].length))) pieces.push(piece);
    if (pieces.length > LONGEST.pieces) break;
  }
  return textFrom([...pieces, ...takeTo(characters.length)]);
}

/** Where some pieces of one text are written. */
export function placeOf(pieces: readonly Piece[]): Span | undefined {
  const [first, last] = [pieces[0]?.at, pieces.at(-1)?.at];
  return first && last?.file === first.file && last.end > first.end ? { ...first, end: last.end } : first;
}

/** The same text, in which a fix is changed so before its literal spells it. */
function respelt(text: Text, change: (fix: string) => string | undefined): Text {
  const wrapped = memoizeWeakly(
    (literal: Literal): Literal => ({
      spell(fix) {
        const changed = change(fix);
        return changed === undefined ? undefined : literal.spell(changed);
      },
    }),
  );
  return textFrom(
    text.pieces.map((it) => ("literal" in it && it.literal ? { ...it, literal: wrapped(it.literal) } : it)),
  );
}

export function replace(text: Text, marker: string, fill: (at: Span) => readonly Piece[]): Text {
  const pattern = new RegExp(
    marker.replace(/\W/g, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`),
    "g",
  );
  const guarded = respelt(text, (fix) => (fix.includes(marker) ? undefined : fix));
  return substitute(guarded, pattern, (_, found) => {
    const at = placeOf(found);
    return at ? fill(at) : found;
  });
}

export const strip = (text: Text, sides: "start" | "end" | "both"): Text =>
  substitute(text, { start: /^\s+/g, end: /(?<!\s)\s+$/g, both: /^\s+|(?<!\s)\s+$/g }[sides], () => []);

export function dedent(text: Text): Text {
  const indents = charactersOf(text).match(/^[ \t]*(?=\S)/gm) ?? [];
  const indent = indents.reduce((a, b) => (b.length < a.length ? b : a), indents[0] ?? "");
  if (!indent) return text;
  const indented = respelt(text, (fix) => fix.replaceAll("\n", `\n${indent}`));
  return substitute(indented, new RegExp(`^[ \\t]{1,${indent.length}}`, "gm"), () => []);
}

/** The pieces for a field of a template, which is named or numbered. */
export type Fill = (field: string | number, format: string, at: Span) => readonly Piece[];

/** How a template's fields are written: a doubled mark, or else the field's name and its format. */
const TEMPLATES = {
  braces: { pattern: /(\{\{|\}\})|\{(\w*)([!:.[][^{}\n]*)?\}/g, spell: doubleBraces },
  percent: {
    pattern: /(%%)|%(?:\((\w+)\))?([-+ #\d.]*(?:hh?|ll?|z)?[a-zA-Z@])/g,
    spell: (fix: string) => fix.replaceAll("%", "%%"),
  },
  dollar: {
    pattern: /(\$\$)|\$\{?((?<=\{)\w+(?=\})|(?<=\$)\w+)(?:(?<=\{\w+)\})?/g,
    spell: (fix: string) => fix.split("$").join("$$"),
  },
};

/** `str.format` and `format!`, `%` and `printf`, or `string.Template`. */
export function fillTemplate(text: Text, style: keyof typeof TEMPLATES, fill: Fill): Text {
  const { pattern, spell } = TEMPLATES[style];
  const asBraces = memoize((format: string) => (/^l*z?[sdiu@]$/.test(format) ? "" : `:${format}`));
  let next = 0;
  return substitute(respelt(text, spell), pattern, ([, doubled, name, format = ""], found) => {
    const [at, [first]] = [placeOf(found), found];
    if (!at || !first) return found;
    if (doubled)
      return [{ kind: "escape", at, text: doubled.slice(1), literal: "literal" in first ? first.literal : undefined }];
    const field = !name ? next++ : /^\d+$/.test(name) ? Number(name) : name;
    return fill(field, style === "percent" ? asBraces(format) : format, at);
  });
}
