// Where a piece of text that starts at an offset ends. Those that need a closer give `UNCLOSED` without one.
import { Char, continuesName, startsName } from "./characters.js";

export const UNCLOSED = -1;

const CONTINUES_NAME = Uint8Array.from({ length: 0x80 }, (_, code) => Number(continuesName(code)));
const LONG_SYMBOL =
  /:=|::|=>|==|->|<->|<-|<;>|<\|>|<\||<<<|<=|>>>|>>=|>=|\|\|\|?|\|>|\/\\|\\\/|\/\/|\.\.\.?|!=|&&&?|\+\+|''/y;
const NUMBER = /0[xX][\da-fA-F_]+|0[bB][01_]+|0[oO][0-7_]+|\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?/y;
const CHARACTER = /'(?:[\ud800-\udbff].|[^'\\]|\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|.))'/y;
const RAW_OPENER = /r#*"/y;

export const isHighSurrogate = (code: number): boolean => code >= 0xd800 && code <= 0xdbff;

function matchEnd(pattern: RegExp, text: string, start: number): number | undefined {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

export const endOfNumber = (text: string, start: number): number => matchEnd(NUMBER, text, start) ?? start + 1;

export const endOfCharacter = (text: string, start: number): number | undefined => matchEnd(CHARACTER, text, start);

export function endOfSymbol(text: string, start: number): number {
  const code = text.charCodeAt(start);
  if (code > Char.LastAscii) return start + (isHighSurrogate(code) ? 2 : 1);
  const next = start + 1 < text.length ? text.charCodeAt(start + 1) : 0;
  if (code === Char.Colon && next === Char.Equals) return start + 2;
  return (next > Char.Space && next < Char.LastAscii && matchEnd(LONG_SYMBOL, text, start)) || start + 1;
}

export function startsPart(text: string, at: number): boolean {
  const code = text.codePointAt(at) ?? 0;
  return startsName(code) || code === Char.Guillemet;
}

export function endOfName(text: string, start: number): number {
  const { length } = text;
  for (let at = start; ; at++) {
    if (text.charCodeAt(at) === Char.Guillemet) {
      at = text.indexOf("»", at) + 1;
      if (at === 0) return UNCLOSED;
    } else {
      while (at < length) {
        const unit = text.charCodeAt(at);
        if (unit <= Char.LastAscii ? CONTINUES_NAME[unit] === 0 : !continuesName(text.codePointAt(at) ?? 0)) break;
        at += unit < 0xd800 ? 1 : 2;
      }
    }
    if (at >= length || text.charCodeAt(at) !== Char.Dot || !startsPart(text, at + 1)) return at;
  }
}

export function endOfLine(text: string, start: number): number {
  const end = text.indexOf("\n", start);
  if (end < 0) return text.length;
  return text[end - 1] === "\r" ? end - 1 : end;
}

export function endOfBlockComment(text: string, start: number): number {
  let depth = 1;
  // Lean skips the character after the outermost opener.
  for (let from = start + 3, at = text.indexOf("-", from); at >= 0; at = text.indexOf("-", from)) {
    if (at > from && text.charCodeAt(at - 1) === Char.Slash) depth++;
    else if (text.charCodeAt(at + 1) === Char.Slash) {
      if (--depth === 0) return at + 2;
      at++;
    }
    from = at + 1;
  }
  return UNCLOSED;
}

/** Undefined if no raw string starts there. */
export function endOfRawString(text: string, start: number): number | undefined {
  const contents = matchEnd(RAW_OPENER, text, start);
  if (contents === undefined) return undefined;
  const closer = `"${"#".repeat(contents - start - 2)}`;
  const found = text.indexOf(closer, contents);
  return found < 0 ? UNCLOSED : found + closer.length;
}

/** The offset of the closing quote, or of the next brace if the string is interpolated. */
export function endOfStringText(text: string, start: number, isInterpolated: boolean): number {
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === Char.Quote || (isInterpolated && code === Char.LeftBrace)) return at;
    if (code === Char.Backslash) at++;
  }
  return UNCLOSED;
}
