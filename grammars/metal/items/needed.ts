// The names that a file takes from elsewhere, told without preprocessing it.
import { memoizeWeakly } from "../../../core/memo.js";
import type { SourceFile } from "../../../core/source.js";
import { wordSet } from "../../../core/words.js";
import { lex } from "../lexer.js";
import type { Token } from "../tokens.js";
import { isBuiltInType, isReserved } from "../words.js";

const BEFORE_MEMBER = wordSet(". ->");
const AFTER_VARIABLE = wordSet("= ; , ) [");

function sortWords(tokens: readonly Token[], used: Set<string>, declared: Set<string>): void {
  for (const [at, { kind, text }] of tokens.entries()) {
    const previous = tokens[at - 1];
    if (kind !== "word" || isReserved(text) || isBuiltInType(text) || BEFORE_MEMBER.has(previous?.text ?? "")) continue;
    const followsType = previous?.kind === "word" && !isReserved(previous.text);
    (followsType && AFTER_VARIABLE.has(tokens[at + 1]?.text ?? "") ? declared : used).add(text);
  }
}

/** Its words in any branch or macro, less keywords, members and what is plainly a variable of its own. */
export const wordsNeededBy = memoizeWeakly((file: SourceFile): ReadonlySet<string> => {
  const { tokens, directives } = lex(file);
  const [used, declared] = [new Set<string>(), new Set<string>()];
  sortWords(tokens.slice(), used, declared);
  for (const { name, operands } of directives) if (name === "define") sortWords(operands.slice(1), used, declared);
  for (const name of declared) used.delete(name);
  return used;
});
