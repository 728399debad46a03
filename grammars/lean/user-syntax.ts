// What the lexer must know of the syntax around a string: where braces are code, and which tokens a file adds.
import { Kind, type Tokens } from "./tokens.js";

const INTERPOLATING = ["s!", "m!", "f!", "println!", "throwError", "reportIssue!", "reportDbgIssue!"];
const INTERPOLATING_AFTER_ARGUMENT = ["throwErrorAt", "throwNamedError", "logNamedError", "logNamedWarning"];
const TRACING = ["trace", "Macro.trace", "trace_goal", "aesop_trace"];
const DECLARES_TOKENS = /^(?:notation3?|infix[lr]?|prefix|postfix|syntax|macro|elab)$/;
/** A token that would otherwise be read as the start of a comment or a literal. */
const MISLEADING_TOKEN = /^"\s*([^\s"\\\w][^\s"\\]*?(?:\/-|--|')[^\s"\\]*)\s*"$/;
const LOOK_BACK = 200;

/** The start of the argument that ends at `last`, such as `stx[1]` or `(f x).raw`. */
function argumentStart(tokens: Tokens, last: number): number {
  let index = last;
  for (let steps = 0; steps < LOOK_BACK; steps++) {
    if (tokens.kind(index) === Kind.Close && tokens.partner(index) >= 0) index = tokens.partner(index);
    if (tokens.isSpaced(index)) break;
    index--;
  }
  return index;
}

/** The nearest token of the same command, before `index`, that passes `test`; else -1. */
function lookBack(tokens: Tokens, index: number, test: (text: string) => boolean): number {
  for (let at = index - 1; at >= Math.max(0, index - LOOK_BACK); at--) {
    if (test(tokens.text(at))) return at;
    if (tokens.column(at) === 0) break;
  }
  return -1;
}

/** The tactic `dbg_trace` takes a plain string; the term takes an interpolated one. */
function isTraceTerm(tokens: Tokens, index: number): boolean {
  if ([":=", "(", "exact"].includes(tokens.text(index - 1))) return true;
  return tokens.text(lookBack(tokens, index, (text) => text === "by" || text === "do")) !== "by";
}

/** Whether braces hold code in a string that would be the next token. */
export function interpolatesNext(tokens: Tokens, declaredWords: readonly string[]): boolean {
  const last = tokens.count - 1;
  const word = tokens.text(last);
  if (INTERPOLATING.includes(word) || declaredWords.includes(word)) return true;
  if (word === "dbg_trace") return isTraceTerm(tokens, last);
  if (word === "]" && TRACING.includes(tokens.text(tokens.partner(last) - 1))) return true;
  return INTERPOLATING_AFTER_ARGUMENT.includes(tokens.text(argumentStart(tokens, last) - 1));
}

/** The token that the string at `index` declares, if the lexer has to be told of it. */
export function misleadingToken(tokens: Tokens, index: number): string | undefined {
  const text = tokens.text(index);
  const token = text.length < 20 ? MISLEADING_TOKEN.exec(text)?.[1] : undefined;
  if (token === undefined) return undefined;
  const keyword = lookBack(tokens, index, (earlier) => earlier === "=>" || DECLARES_TOKENS.test(earlier));
  return DECLARES_TOKENS.test(tokens.text(keyword)) ? token : undefined;
}
