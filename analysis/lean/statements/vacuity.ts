// Theorems and predicates that say nothing.

import { wordSet } from "../../../core/words.js";
import type { Declaration } from "../../../grammars/lean/declaration.js";
import { Kind, type Range, type Tokens } from "../../../grammars/lean/tokens.js";
import { WordFilter } from "../../../grammars/lean/word-filter.js";
import { NUMBER_TYPE_NAMES } from "../names/mentions.js";
import { tokensOf } from "../syntax/files.js";
import { type Claim, peel, readClaim } from "./normal-form.js";
import { topConnective } from "./operators.js";
import { type Atom, type Binder, withoutParentheses } from "./term.js";

export type Vacuity = "concludesTrue" | "assumesFalse" | "assumesConclusion" | "predicateTrue";

const TRUTH_VALUES = new WordFilter(["True", "False"]);
/** Longer names that differ are taken for constants. */
const LONGEST_BOUND_NAME = 5;
const BINDS = wordSet("∀ ∃ forall exists fun λ ∑ ∏ {");
const BEFORE_CONCLUSION = wordSet(": , → ->");

const constantOf = ([atom, next]: readonly Atom[]): string =>
  atom && !next && typeof atom !== "string" && "constant" in atom ? atom.constant : "";

function mentionsTruthValue(tokens: Tokens, { first, end }: Range): boolean {
  for (let index = first; ; index++) {
    index = tokens.nextPassing(index, end, TRUTH_VALUES);
    if (index === end) return false;
    // An argument, as in `answer(True)`, is no hypothesis or conclusion.
    const isArgument = tokens.is(index - 1, "(") && !tokens.isSpaced(index - 1) && tokens.kind(index - 2) === Kind.Name;
    if (!isArgument && /^(?:_root_\.)?(?:True|False)$/.test(tokens.text(index))) return true;
  }
}

function bindsBefore(tokens: Tokens, first: number, end: number): boolean {
  for (let index = first; index < end; index++) if (BINDS.has(tokens.text(index))) return true;
  return false;
}

/** Whether a hypothesis ends as the statement does, but for names that it may bind itself. */
function endsAlike(tokens: Tokens, hypothesis: Range, statement: Range): boolean {
  let depth = 0;
  for (let one = hypothesis.end - 1, other = statement.end - 1; one >= statement.first; one--, other--) {
    const kind = tokens.kind(other);
    if (tokens.kind(one) !== kind) return false;
    const text = tokens.text(one);
    const wanted = tokens.text(other);
    depth += kind === Kind.Close ? 1 : kind === Kind.Open ? -1 : 0;
    if (depth === 0 && BEFORE_CONCLUSION.has(wanted)) return BEFORE_CONCLUSION.has(text);
    if (text === wanted) continue;
    if (kind !== Kind.Name || tokens.head(one).length > LONGEST_BOUND_NAME) return false;
    if (!bindsBefore(tokens, hypothesis.first, one)) return false;
  }
  return false;
}

/** A quick test that spares nearly every theorem its normal form. */
function mayRepeatHypothesis(tokens: Tokens, { statement, scope }: Declaration): boolean {
  if (scope.inclusions) return true;
  const last = tokens.kind(statement.end - 1);
  for (let index = statement.first; index < statement.end; index = tokens.skip(index)) {
    const closer = tokens.partner(index);
    const end = Math.max(closer, index);
    if (tokens.kind(end - 1) !== last || (closer < index && !tokens.is(index, "→") && !tokens.is(index, "->")))
      continue;
    if (endsAlike(tokens, { first: closer > index ? index + 1 : statement.first, end }, statement)) return true;
  }
  return false;
}

function isTrue(tokens: Tokens, claim: Claim, term: Range): boolean {
  const range = peel(tokens, claim.writer, term, []);
  const split = topConnective(tokens, range);
  if (split) {
    const operands = [...split.places, range.end].map((end, position) => ({
      first: (split.places[position - 1] ?? range.first - 1) + 1,
      end,
    }));
    return operands[split.symbol === "∨" ? "some" : "every"]((operand) => isTrue(tokens, claim, operand));
  }
  const quantifier = claim.writer.leadingQuantifier(range);
  if (!quantifier) return constantOf(claim.writer.atomsOf(range)) === "True";
  // That another type has an element is a claim.
  const isIdle = quantifier.binders.every(
    ({ type, condition }) => !condition && NUMBER_TYPE_NAMES.has(constantOf(type)),
  );
  return isIdle && isTrue(tokens, claim, { first: quantifier.body, end: range.end });
}

/** Whether the conclusion is this hypothesis, or an instance of it at the theorem's own variables and hypotheses. */
function givesConclusion(tokens: Tokens, claim: Claim, conclusion: readonly Atom[], hypothesis: Binder): boolean {
  const outer = new Map(claim.binders.map((binder) => [binder.bound, binder]));
  const quantified: Binder[] = [];
  const { writer } = claim;
  const body = hypothesis.written
    ? writer.atomsOf(peel(tokens, writer, hypothesis.written, quantified))
    : hypothesis.type;
  const paired = new Map<object, object>();
  const matches = (pattern: readonly Atom[], atoms: readonly Atom[]): boolean =>
    pattern.length === atoms.length &&
    pattern.every((atom, position) => {
      const other = atoms[position] as Atom;
      if (typeof atom === "string" || typeof other === "string") return atom === other;
      if (!("bound" in atom && "bound" in other)) return constantOf([atom]) === constantOf([other]);
      if (outer.has(atom.bound)) return atom.bound === other.bound;
      if (!paired.has(atom.bound)) paired.set(atom.bound, other.bound);
      const isQuantified = quantified.some(({ bound }) => bound === atom.bound);
      return paired.get(atom.bound) === other.bound && isQuantified === outer.has(other.bound);
    });
  if (!matches(body, conclusion)) return false;
  return quantified.every(({ bound, type }) => {
    const given = outer.get(paired.get(bound) ?? {});
    if (given) return type.length === 0 || given.type.length === 0 || matches(type, given.type);
    return type.length > 0 && claim.binders.some((binder) => matches(type, binder.type));
  });
}

function vacuityOfTheorem(tokens: Tokens, declaration: Declaration): Vacuity | undefined {
  if (!mentionsTruthValue(tokens, declaration.statement) && !mayRepeatHypothesis(tokens, declaration)) return undefined;
  const claim = readClaim(declaration);
  const conclusion = claim.writer.atomsOf(claim.conclusion);
  if (conclusion.length === 0) return undefined;
  if (isTrue(tokens, claim, claim.conclusion)) return "concludesTrue";
  if (claim.binders.some(({ type }) => constantOf(type) === "False")) return "assumesFalse";
  return claim.binders.some((binder) => givesConclusion(tokens, claim, conclusion, binder))
    ? "assumesConclusion"
    : undefined;
}

/** `:= True` or `:= fun … => True`, where the type is a proposition or a relation. */
function isTruePredicate(tokens: Tokens, { statement, end }: Declaration): boolean {
  const isTyped = tokens.find(statement, ":") < statement.end;
  if (!tokens.is(statement.end, ":=") || (isTyped && !tokens.is(statement.end - 1, "Prop"))) return false;
  let value = withoutParentheses(tokens, { first: statement.end + 1, end });
  if (["fun", "λ"].includes(tokens.text(value.first)) && !tokens.is(value.first + 1, "|"))
    value = withoutParentheses(tokens, { first: tokens.find(value, "=>", "↦") + 1, end: value.end });
  return value.end === value.first + 1 && tokens.is(value.first, "True");
}

export function vacuityOf(declaration: Declaration): Vacuity | undefined {
  const { kind, at } = declaration;
  if (kind === "theorem") return vacuityOfTheorem(tokensOf(at.file), declaration);
  return kind === "definition" && isTruePredicate(tokensOf(at.file), declaration) ? "predicateTrue" : undefined;
}
