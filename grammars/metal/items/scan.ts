// Stepping over groups of tokens, and where a token stands on its line, for the passes that run without the parser.
import type { TokenSource } from "../preprocess/stream.js";
import { SPACING } from "../tokens.js";
import { ANNOTATIONS } from "../words.js";

/** Token indices; `to` is exclusive. */
export interface TokenRange {
  readonly from: number;
  readonly to: number;
}

/** How many tokens a search looks ahead for a closer that may not be there, which keeps the passes linear. */
export const LOOKAHEAD = 1000;

export const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

export const isOpener = (text: string): boolean => text === "(" || text === "[" || text === "{";

export const isCloser = (text: string): boolean => text === ")" || text === "]" || text === "}";

export const isWord = (stream: TokenSource, at: number): boolean => stream.kind(at) === "word";

/** Whether a token is the first on its line of ordinary code, or the first that a macro there gives. */
export function startsLine(stream: TokenSource, at: number): boolean {
  if (!stream.origin(at)) return at < stream.length && stream.token(at).spacing === SPACING.line;
  const { file, start } = stream.standing(at);
  if (at > 0 && stream.standing(at - 1).start === start) return false;
  let before = start - 1;
  while (file.text[before] === " " || file.text[before] === "\t") before--;
  return before < 0 || file.text[before] === "\n";
}

export function columnOf(stream: TokenSource, at: number): number {
  const { file, start } = stream.standing(at);
  return start - file.text.lastIndexOf("\n", start);
}

/** The index after the bracket that closes the one at `open`. */
export function afterGroup(stream: TokenSource, open: number, limit: number): number {
  let depth = 0;
  for (let at = open; at < limit; at++) {
    const text = stream.text(at);
    if (text.length > 1) continue;
    if (isOpener(text)) depth++;
    else if (isCloser(text) && --depth <= 0) return at + 1;
  }
  return limit;
}

/** The index after the `>` that closes the `<` at `open`, or just after the `<` where none does. */
export function afterAngles(stream: TokenSource, open: number, limit: number): number {
  const end = Math.min(limit, open + LOOKAHEAD);
  let depth = 0;
  for (let at = open; at < end; at++) {
    const text = stream.text(at);
    if (text === "<" && (at === open || isWord(stream, at - 1))) depth++;
    else if (text === ">" || text === ">>") depth -= text.length;
    else if (isOpener(text)) at = afterGroup(stream, at, end) - 1;
    else if (text === ";") break;
    if (depth <= 0) return at + 1;
  }
  return open + 1;
}

/** The index after an attribute or other annotation at `at`; `at` itself where there is none. */
export function afterAnnotation(stream: TokenSource, at: number, limit: number): number {
  const text = stream.text(at);
  if (text === "[") return stream.text(at + 1) === "[" ? afterGroup(stream, at, limit) : at;
  if (!ANNOTATIONS.has(text)) return at;
  if (stream.text(at + 1) === "(") return afterGroup(stream, at + 1, limit);
  return text === "coherent" && isWord(stream, at + 1) ? at + 1 : at;
}

/** The name that starts with the `operator` at `at`, without a conversion's type, and the index after it. */
export function operatorName(stream: TokenSource, at: number): { text: string; end: number } {
  const first = stream.text(at + 1);
  if (first === "new" || first === "delete") return { text: `operator${first}`, end: at + 2 };
  if (stream.kind(at + 1) !== "punctuator" || first === "::") return { text: "operator", end: at + 1 };
  const isPair = first === "(" || first === "[";
  return { text: `operator${first}${isPair ? stream.text(at + 2) : ""}`, end: at + (isPair ? 3 : 2) };
}
