import { wordSet } from "../../../core/words.js";
import { isIdentifier } from "../../../grammars/lean/keywords.js";
import { Kind, type Range, type Tokens } from "../../../grammars/lean/tokens.js";

const SPELLINGS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    "->": "→",
    "<-": "←",
    "<->": "↔",
    "<=": "≤",
    ">=": "≥",
    "/\\": "∧",
    "\\/": "∨",
    "↦": "=>",
    λ: "fun",
    forall: "∀",
    exists: "∃",
    $: "<|",
    // As in `∑ i in s`.
    in: "∈",
  }),
);

/** One spelling for each symbol. */
export const symbolAt = (tokens: Tokens, index: number): string =>
  SPELLINGS.get(tokens.text(index)) ?? tokens.text(index);

interface Operator {
  readonly precedence: number;
  readonly associates?: "left" | "right";
}

const level = (symbols: string, precedence: number, associates?: Operator["associates"]): [string, Operator][] =>
  symbols.split(" ").map((symbol) => [symbol, { precedence, associates }]);

const INFIX: ReadonlyMap<string, Operator> = new Map([
  ...level("↔", 20),
  ...level("→", 25, "right"),
  ...level("∨", 30, "right"),
  ...level("∧", 35, "right"),
  ...level("= ≠ < ≤ > ≥ ∈ ∉ ⊆ ⊂ ∣ == !=", 50),
  ...level("+ - ++ ∪", 65, "left"),
  ...level("::", 67, "right"),
  ...level("* / % ∩", 70, "left"),
  ...level("•", 73, "right"),
  ...level("^", 75, "right"),
  ...level("∘", 90, "right"),
]);
const EDGE: Operator = { precedence: 0 };
const NEGATION: Operator = { precedence: 39 };
const APPLICATION = 1000;
/** These take all that follows them. */
const OPEN_ENDED = wordSet("∀ ∃ fun if let have match");

/** These take what follows their comma, up to an operator looser than `BIG_OPERATOR_BODY`. */
const BIG_OPERATORS = wordSet("∑ ∏");
const BIG_OPERATOR_BODY = 67;

const isGlued = (tokens: Tokens, left: number): boolean =>
  tokens.kind(left) === Kind.Symbol && tokens.kind(left + 1) === Kind.Symbol && !tokens.isSpaced(left + 1);

/** Undefined for a unary minus, and for a part of a longer symbol such as `→+`. */
function infixAt(tokens: Tokens, index: number, first: number): Operator | undefined {
  const hasOperand = index > first && tokens.kind(index - 1) !== Kind.Symbol;
  return hasOperand && !isGlued(tokens, index) ? INFIX.get(symbolAt(tokens, index)) : undefined;
}

/** How loosely a term binds; undefined if it has notation of unknown precedence. */
function loosest(tokens: Tokens, { first, end }: Range, endsTerm: boolean): number | undefined {
  let lowest = APPLICATION;
  let isInBody = false;
  for (let index = first; index < end; index = tokens.skip(index)) {
    const symbol = symbolAt(tokens, index);
    if (OPEN_ENDED.has(symbol)) return endsTerm ? lowest : undefined;
    if (BIG_OPERATORS.has(symbol)) {
      index = tokens.find({ first: index, end }, ",");
      if (index === end) return undefined;
      // Its body would take in any tighter operator that followed the term.
      if (!endsTerm) lowest = Math.min(lowest, BIG_OPERATOR_BODY - 1);
      isInBody = true;
      continue;
    }
    if (tokens.kind(index) === Kind.Name && !isIdentifier(tokens, index)) return undefined;
    if (tokens.kind(index) !== Kind.Symbol) continue;
    const operator = symbol === "¬" ? NEGATION : infixAt(tokens, index, first);
    if (!operator) return undefined;
    if (!isInBody || operator.precedence < BIG_OPERATOR_BODY) lowest = Math.min(lowest, operator.precedence);
  }
  return lowest;
}

const SEPARATORS = wordSet(", ; : => ∂ #");
/** How Mathlib's other infix operators begin. An application binds tighter than any. */
const OTHER_INFIX = /^[⊗⊕×⊓⊔≃≈≡↪⧸∘•→=≤\\]/;

/** `(f a)` where it is no argument and no postfix or field follows, as in `∑ i, (f i) x`. */
function isPlainApplication(tokens: Tokens, opener: number, { first, end }: Range): boolean {
  const inside = tokens.inside(opener);
  const after = inside.end + 1;
  const separates = (index: number): boolean =>
    SEPARATORS.has(symbolAt(tokens, index)) || infixAt(tokens, index, first) !== undefined;
  const isArgumentNext = tokens.isSpaced(after) && tokens.kind(after) !== Kind.Symbol;
  const isInfixNext = tokens.isSpaced(after) && OTHER_INFIX.test(tokens.text(after));
  const standsFree =
    (opener === first || separates(opener - 1)) && (after === end || isArgumentNext || isInfixNext || separates(after));
  return standsFree && inside.first < inside.end && loosest(tokens, inside, false) === APPLICATION;
}

/** A `fun` or an `if` that is no part of a tuple, an ascription or a `·` function, and so takes all that follows it. */
function isOpenEnded(tokens: Tokens, inside: Range): boolean {
  const keyword = symbolAt(tokens, inside.first);
  if (keyword !== "fun" && keyword !== "if") return false;
  const body = { ...inside, first: tokens.find(inside, "=>", "↦", "then") };
  return tokens.find(body, ",", ":", "·", ".") === inside.end && tokens.find(inside, "·") === inside.end;
}

/** Whether the parentheses that open at `opener`, in the term `range`, certainly change nothing. */
export function isRedundant(tokens: Tokens, opener: number, range: Range): boolean {
  const inside = tokens.inside(opener);
  if (tokens.skip(inside.first) === inside.end) return tokens.kind(inside.first) !== Kind.Symbol;
  const endsTerm = inside.end + 1 === range.end;
  if (isPlainApplication(tokens, opener, range)) return true;
  if (endsTerm && tokens.isSpaced(opener) && isOpenEnded(tokens, inside)) return true;
  const prefix = tokens.text(opener - 1) === "¬" ? NEGATION : undefined;
  const left = opener === range.first ? EDGE : (prefix ?? infixAt(tokens, opener - 1, range.first));
  const right = endsTerm ? EDGE : infixAt(tokens, inside.end + 1, range.first);
  const inner = left && right && inside.first < inside.end ? loosest(tokens, inside, endsTerm) : undefined;
  if (!left || !right || inner === undefined) return false;
  const outbinds = ({ precedence, associates }: Operator, side: Operator["associates"]): boolean =>
    inner > precedence || (inner === precedence && associates === side);
  return outbinds(left, "right") && outbinds(right, "left");
}

export const MIRRORED: ReadonlyMap<string, string> = new Map([
  ["≥", "≤"],
  [">", "<"],
]);
const RELATION = 50;

/** As in `ℝ≥0`. */
const isNumberType = (tokens: Tokens, relation: number): boolean => ["ℝ", "ℚ"].includes(tokens.text(relation - 1));

/** For a term that is `a ≥ b` or `a > b`: where the relation stands, and its mirror image. */
export function mirroredRelation(tokens: Tokens, { first, end }: Range): { index: number; symbol: string } | undefined {
  let found: { index: number; symbol: string } | undefined;
  for (let index = first; index < end; index = tokens.skip(index)) {
    const text = symbolAt(tokens, index);
    const isLoose =
      (INFIX.get(text)?.precedence ?? APPLICATION) <= RELATION || ["¬", ",", ":", "<|", "|>"].includes(text);
    if (!isLoose && !OPEN_ENDED.has(text)) continue;
    const symbol = isLoose && index > first && !isNumberType(tokens, index) ? MIRRORED.get(text) : undefined;
    if (found || !symbol) return undefined;
    found = { index, symbol };
  }
  return found;
}

const CONNECTIVE = 35;

/** The loosest connective of a term, with each place where it splits the term. */
export function topConnective(tokens: Tokens, { first, end }: Range): { symbol: string; places: number[] } | undefined {
  let found: { symbol: string; places: number[] } | undefined;
  let lowest = CONNECTIVE;
  for (let index = first; index < end; index = tokens.skip(index)) {
    const symbol = symbolAt(tokens, index);
    if (["<|", "|>", ":"].includes(symbol)) return undefined;
    if (OPEN_ENDED.has(symbol) || symbol === "," || (tokens.kind(index) === Kind.Name && !isIdentifier(tokens, index)))
      break;
    const precedence = INFIX.get(symbol)?.precedence ?? APPLICATION;
    const isLonger =
      isGlued(tokens, index) && !OPEN_ENDED.has(symbolAt(tokens, index + 1)) && tokens.text(index + 1) !== "¬";
    if (precedence > lowest || index === first || isLonger) continue;
    if (found?.symbol !== symbol) found = { symbol, places: [] };
    found.places.push(index);
    lowest = precedence;
  }
  return found;
}
