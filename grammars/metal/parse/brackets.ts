// Which bracket is to blame where they do not pair up.

import { wordSet } from "../../../core/words.js";
import { CLOSERS, columnOf, isCloser, isOpener, startsLine, type TokenRange } from "../items/scan.js";
import type { SyntaxFault } from "../unit.js";
import type { ItemTokens } from "./item-tokens.js";

const MAY_BE_OUTDENTED = wordSet("case default public private protected");

const unclosed = (code: ItemTokens, at: number): SyntaxFault => ({
  at: code.spanAt(at),
  problem: `this \`${code.text(at)}\` is never closed; add its \`${CLOSERS[code.text(at)]}\``,
});

const unopened = (code: ItemTokens, at: number): SyntaxFault => ({
  at: code.spanAt(at),
  problem: `this \`${code.text(at)}\` closes nothing`,
});

/** The column of the line on which the statement that owns a brace starts. */
function indentOf(code: ItemTokens, brace: number, from: number): number {
  let at = brace;
  while (at > from && ![";", "{", "}"].includes(code.text(at - 1))) {
    const partner = code.partner(at - 1);
    at = partner >= 0 && partner < at - 1 ? partner : at - 1;
    if (startsLine(code.stream, at) && ["if", "for", "while", "else"].includes(code.text(at))) break;
  }
  while (at > from && !startsLine(code.stream, at)) at--;
  return columnOf(code.stream, at);
}

/** Counting says only that a brace is missing. The first line whose indentation disagrees says which. */
function byIndentation(code: ItemTokens, { from, to }: TokenRange, lacks: "{" | "}"): SyntaxFault | undefined {
  const open: { at: number; indent: number }[] = [];
  for (let at = from; at < to; at++) {
    const text = code.text(at);
    const top = open.at(-1);
    if (top && startsLine(code.stream, at) && !MAY_BE_OUTDENTED.has(text)) {
      const deeper = columnOf(code.stream, at) - top.indent;
      if (lacks === "}" && (text === "}" ? deeper < 0 : deeper <= 0)) return unclosed(code, top.at);
      if (lacks === "{" && text === "}" && deeper > 0) return unopened(code, at);
    }
    if (text === "{") open.push({ at, indent: indentOf(code, at, from) });
    else if (text === "}") open.pop();
  }
  return undefined;
}

export function bracketFault(code: ItemTokens, range: TokenRange): SyntaxFault | undefined {
  const open: number[] = [];
  for (let at = range.from; at < range.to; at++) {
    const text = code.text(at);
    const top = open.at(-1) ?? -1;
    const wanted = CLOSERS[code.text(top)];
    const isInParentheses = wanted === ")" || wanted === "]";
    if (isOpener(text)) open.push(at);
    else if (text === wanted) open.pop();
    else if (isCloser(text)) {
      if (isInParentheses) return text === "}" || code.partner(top) < 0 ? unclosed(code, top) : unopened(code, at);
      return (text === "}" && byIndentation(code, range, "{")) || unopened(code, at);
    } else if (text === ";" && isInParentheses && code.partner(top) < 0) return unclosed(code, top);
  }
  const last = open.at(-1);
  if (last === undefined) return undefined;
  return (code.text(last) === "{" && byIndentation(code, range, "}")) || unclosed(code, last);
}
