import { wordSet } from "../../core/words.js";
import { isIdentifier } from "./keywords.js";
import { Kind, type Range, type Tokens } from "./tokens.js";
import { WordFilter } from "./word-filter.js";

export const LOCAL_DEFINITIONS = wordSet("let have letI haveI let_fun let_delayed");
const MAY_END_STATEMENT = new WordFilter(["where", ":=", "|", ...LOCAL_DEFINITIONS]);

/** Whether the `|` at `bar` starts `| pattern =>`, and not an absolute value. */
export function startsEquation(tokens: Tokens, bar: number, end: number): boolean {
  if (!tokens.isSpaced(bar)) return false;
  if (tokens.isSpaced(bar + 1)) return true;
  const next = tokens.find({ first: bar + 1, end }, "=>", "↦", "|", "||", ":=");
  return (
    next < end && (["=>", "↦"].includes(tokens.text(next)) || (tokens.text(next) === "|" && tokens.isSpaced(next)))
  );
}

/** The index of the `:=`, `where` or `|` that starts the body; the range's end if there is no body. */
export function endOfStatement(tokens: Tokens, { first, end }: Range): number {
  let definitions = 0;
  let armColumn = Number.POSITIVE_INFINITY;
  for (let index = first; index < end; index = tokens.skip(index)) {
    if (!tokens.passes(index, MAY_END_STATEMENT)) continue;
    const text = tokens.text(index);
    if (text === "where") return index;
    if (text === ":=") {
      if (definitions-- === 0) return index;
    } else if (text === "|") {
      // A `match` or `fun` in the statement owns the arms that are not left of its first.
      if (["with", "fun", "λ"].includes(tokens.text(index - 1))) armColumn = Math.min(armColumn, tokens.column(index));
      else if (tokens.column(index) < armColumn && startsEquation(tokens, index, end)) return index;
    } else if (LOCAL_DEFINITIONS.has(text)) {
      if (!["←", "<-"].includes(tokens.text(index + 2))) definitions++;
    }
  }
  return end;
}

/** Names that share a type, such as `(a b : Nat)`, `[Ring R]` or a bare `n`. */
export interface BinderGroup extends Range {
  readonly names: readonly number[];
  /** With its default value, if any. Empty where no type is written. */
  readonly type: Range;
  readonly isInstance: boolean;
}

const BINDER_BRACKETS = wordSet("( { [ ⦃");

function readBracketedBinder(tokens: Tokens, opener: number): BinderGroup | undefined {
  const isStrict = tokens.text(opener) === "{" && tokens.text(opener + 1) === "{";
  const { first, end } = tokens.inside(isStrict ? opener + 1 : opener);
  const isInstance = tokens.text(opener) === "[";
  const names: number[] = [];
  let index = first;
  while (index < end && tokens.kind(index) === Kind.Name) names.push(index++);
  const whole = { first: opener, end: tokens.skip(opener), isInstance };
  if (tokens.text(index) === ":" && names.length > 0) return { ...whole, names, type: { first: index + 1, end } };
  if (isInstance) return { ...whole, names: [], type: { first, end } };
  return index === end || tokens.text(index) === ":=" ? { ...whole, names, type: { first: index, end } } : undefined;
}

/** The binders at the start of `range`. */
export function readBinders(tokens: Tokens, { first, end }: Range): BinderGroup[] {
  const groups: BinderGroup[] = [];
  for (let index = first; index < end; index = tokens.skip(index)) {
    const after = index + 1;
    const isBracketed = BINDER_BRACKETS.has(tokens.text(index)) && tokens.partner(index) > index;
    const group = isIdentifier(tokens, index)
      ? { first: index, end: after, names: [index], type: { first: after, end: after }, isInstance: false }
      : isBracketed && readBracketedBinder(tokens, index);
    if (!group) break;
    groups.push(group);
  }
  return groups;
}
