// The order in which a body's parts run, and the conditions and jumps that decide whether they do.

import { overlaps, type Span } from "../../../core/source.js";
import { wordSet } from "../../../core/words.js";
import type { TranslationUnit } from "../../../grammars/metal/unit.js";
import type { TypedExpression, TypedLoop, TypedNode, TypedStatement } from "../sema/index.js";
import { optionalBranches } from "../units/unseen-code.js";
import { type BodyIndex, contains, enclosing, is, type Located, type LocatedExpression } from "./body-index.js";

export type Loop = Located<TypedLoop>;

/** An item with neither has no loop. */
export const LOOP_WORDS = wordSet("for while");

export function isIn(part: TypedNode | undefined, inner: Located): boolean {
  // The arm that `if constexpr` discards has no place in the index.
  const outer: Located | undefined = part && inner.index.at(part);
  return outer !== undefined && contains(outer, inner);
}

export const isLoop = (located: Located): boolean => is(located, "loop") || is(located, "range-loop");

/** The nodes around `inner` that lie inside `outer`, innermost first; all of them where there is no `outer`. */
export function nodesAround(inner: Located, outer?: Located): Located[] {
  const found: Located[] = [];
  for (let around = inner.parent; around && around !== outer; around = around.parent) found.push(around);
  return found;
}

/** Whether a node runs on every pass of a loop, and not only before the first. */
export const isRepeatedBy = (loop: Loop, inner: Located): boolean =>
  contains(loop, inner) && !isIn(loop.node.init, inner);

/** The loops that repeat a node, innermost first. */
export const loopsAround = (inner: Located): Loop[] =>
  nodesAround(inner).filter((around): around is Loop => is(around, "loop") && isRepeatedBy(around, inner));

/** Whether one node is over before another starts, on the first pass of any loop. A step runs after its loop's body. */
export function precedes(first: Located, second: Located): boolean {
  const common = nodesAround(first).find((around) => contains(around, second));
  if (is(common, "loop") && isIn(common.node.step, first) && isIn(common.node.body, second)) return false;
  if (is(common, "loop") && isIn(common.node.body, first) && isIn(common.node.step, second)) return true;
  return first.last < second.order;
}

/** A condition that has to be so for some code to run. */
export interface Branch {
  readonly condition: LocatedExpression;
  /** Undefined for the subject of a `switch`. */
  readonly outcome: boolean | undefined;
}

function branchTo(inner: Located, { node, index }: Located): Branch[] {
  const unlessIn = (test: TypedExpression, outcome: boolean | undefined): Branch[] =>
    isIn(test, inner) ? [] : [{ condition: index.at(test), outcome }];
  if (node.kind === "if" || node.kind === "conditional") return unlessIn(node.condition, isIn(node.whenTrue, inner));
  if (node.kind === "switch") return unlessIn(node.subject, undefined);
  const isShortCircuit = node.kind === "binary" && (node.operator === "&&" || node.operator === "||");
  return isShortCircuit ? unlessIn(node.left, node.operator === "&&") : [];
}

/** The branches that lead to a node inside `outer`, loops aside. */
export const branchesTo = (inner: Located, outer?: Located): Branch[] =>
  nodesAround(inner, outer).flatMap((around) => branchTo(inner, around));

/** The operands of `a && b && c`, or of another such chain. */
export function operandsOf(located: LocatedExpression, operator: "&&" | "||"): LocatedExpression[] {
  const { node, index } = located;
  if (node.kind !== "binary" || node.operator !== operator) return [located];
  return [node.left, node.right].flatMap((side) => operandsOf(index.at(side), operator));
}

export type JumpKind = "return" | "break" | "continue";

const JUMPS: readonly JumpKind[] = ["return", "break", "continue"];

/** Whether every way through a statement meets one of these jumps. */
export function alwaysJumps(statement: TypedStatement | undefined, kinds = JUMPS): boolean {
  if (statement?.kind === "block") return statement.statements.some((inner) => alwaysJumps(inner, kinds));
  if (statement?.kind === "if")
    return alwaysJumps(statement.whenTrue, kinds) && alwaysJumps(statement.whenFalse, kinds);
  return kinds.some((kind) => kind === statement?.kind);
}

/** The loop or `switch` that a `break` or `continue` belongs to; for a `return`, its lambda if it is in one. */
export function targetOf(jump: Located): Located | undefined {
  if (is(jump, "return")) return enclosing(jump, "function");
  const takesIt = (around: Located): boolean => isLoop(around) || (is(around, "switch") && is(jump, "break"));
  return nodesAround(jump).find(takesIt);
}

export const jumpsIn = (index: BodyIndex, kinds = JUMPS): Located[] =>
  kinds.flatMap((kind): readonly Located[] => index.all(kind));

/** What the function itself returns, and not a lambda in it. */
export const returnedValuesIn = (index: BodyIndex): LocatedExpression[] =>
  index.all("return").flatMap((jump) => (jump.node.value && !targetOf(jump) ? index.at(jump.node.value) : []));

/** Whether a stretch of a body may do more than is in sight, through an unknown macro or a branch that was left out. */
export function mayHideCode(stretch: Span, index: BodyIndex, unit: TranslationUnit): boolean {
  const mayBeMacro = ({ node, parent }: Located<TypedExpression & { kind: "unresolved" }>): boolean =>
    (node.form === "name" || node.form === "call") &&
    !node.candidates &&
    is(parent, "expression") &&
    overlaps(stretch, node.span);
  return optionalBranches(unit).some((branch) => overlaps(stretch, branch)) || index.all("unresolved").some(mayBeMacro);
}
