// Tells a loop's induction variables from those that only start out like one, such as the index into a ring buffer.
import { memoizeWeakly } from "../../../core/memo.js";
import type { Node } from "../../../grammars/metal/tree.js";
import {
  isWritableReference,
  type TypedAssignment,
  type TypedExpression,
  type TypedNode,
  walkTyped,
  withoutImplicit,
} from "../sema/index.js";
import { mix } from "./lanes.js";
import { type Machine, placeOf } from "./machine.js";
import { holdsIndex, type Num, type Result, type Slot, type Value } from "./values.js";

/** A write that may take a variable off its even course: one that is no step, or any under the branch that is given. */
export interface Bend {
  readonly slot: Slot;
  readonly branch?: { readonly node: Node; readonly condition: Num };
}

function isSameObject(first: TypedExpression, second: TypedExpression): boolean {
  if (first.kind === "local") return second.kind === "local" && first.variable === second.variable;
  if (first.kind === "self") return second.kind === "self";
  return (
    first.kind === "field" &&
    second.kind === "field" &&
    first.field === second.field &&
    isSameObject(first.object, second.object)
  );
}

/** `i += n`, or `i = i + n`. */
function isStep({ operator, target, value }: TypedAssignment): boolean {
  if (operator) return operator === "+" || operator === "-";
  const sum = withoutImplicit(value);
  if (sum.kind !== "binary" || (sum.operator !== "+" && sum.operator !== "-")) return false;
  return [sum.left, sum.right].some((operand) => isSameObject(target, withoutImplicit(operand)));
}

export function noteAssignment(machine: Machine, assignment: TypedAssignment, target: Result, value: Value): void {
  if (target.kind === "local" && machine.isWatched(target.slot) && holdsIndex(value) && !isStep(assignment))
    machine.bends.push({ slot: target.slot });
}

const rootOf = (part: TypedExpression): TypedExpression =>
  part.kind === "field" || part.kind === "element" || part.kind === "swizzle" ? rootOf(part.object) : part;

function writtenBy(node: TypedNode): readonly TypedExpression[] {
  if (node.kind === "assign") return [node.target];
  if (node.kind === "update") return [node.operand];
  if (node.kind !== "call") return [];
  const { callee, object } = node;
  const lent = node.arguments.filter((_, at) => isWritableReference(callee.parameters[at]?.type));
  return object && !callee.declaration.isConst ? [object, ...lent] : lent;
}

/** The variables that an arm can change an index in, and `this`. */
const writtenIn = memoizeWeakly((arm: TypedNode): readonly TypedExpression[] => {
  const roots: TypedExpression[] = [];
  walkTyped(arm, (node) => {
    for (const part of writtenBy(node))
      if (!(part.type.kind === "scalar" && part.type.isFloat)) roots.push(rootOf(part));
  });
  return roots.filter(({ kind }) => kind === "local" || kind === "self");
});

/** An arm counts although it is not taken, since a later pass may take it. */
export function noteBranch(machine: Machine, node: Node, condition: Num, arm: TypedNode | undefined): void {
  if (!arm || condition.fuzz || machine.openLoops === 0) return;
  const { frame } = machine;
  for (const root of writtenIn(arm)) {
    const place = root.kind === "local" ? placeOf(frame, root.variable) : frame.self;
    if (place?.kind === "local" && machine.isWatched(place.slot))
      machine.bends.push({ slot: place.slot, branch: { node, condition } });
  }
}

/** Equal for tests that compared the same numbers. */
const operandsOf = ({ term, id }: Num): number =>
  term && !term.guess ? mix(operandsOf(term.left), operandsOf(term.right)) : id;

function testsIn(bends: readonly Bend[]): Map<Node, number> {
  const tests = new Map<Node, number>();
  for (const { branch } of bends)
    if (branch) tests.set(branch.node, mix(tests.get(branch.node) ?? 0, operandsOf(branch.condition)));
  return tests;
}

/** The variables whose course over two passes, which start at these counts of bends, need not go on. */
export function unevenSlots({ bends }: Machine, first: number, second: number): ReadonlySet<Slot> {
  const [earlier, later] = [testsIn(bends.slice(first, second)), testsIn(bends.slice(second))];
  const counts = ({ branch }: Bend): boolean => !branch || earlier.get(branch.node) !== later.get(branch.node);
  return new Set(
    bends
      .slice(first)
      .filter(counts)
      .map(({ slot }) => slot),
  );
}
