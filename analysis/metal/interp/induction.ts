// Tells a loop's induction variables from those that only start out like one, such as the index into a ring buffer.
import { memoizeWeakly } from "../../../core/memo.js";
import {
  type Field,
  fieldIndexIn,
  isWritableReference,
  type LocalVariable,
  type TypedAssignment,
  type TypedExpression,
  type TypedNode,
  walkTyped,
  withoutImplicit,
} from "../sema/index.js";
import { mix } from "./lanes.js";
import { type Machine, type Mark, placeOf } from "./machine.js";
import {
  holdsIndex,
  type LocalPlace,
  type Num,
  provenanceOf,
  type Result,
  type Slot,
  Taint,
  type Value,
} from "./values.js";

/** A write that can take a variable off an even course. With neither `branch` nor `by`, it is no step at all. */
export interface Bend {
  readonly slot: Slot;
  /** The index of a field, or one of the two below. */
  readonly part: number;
  /** A test that decides whether the write is made. It counts if it compares other numbers in the next pass. */
  readonly branch?: { readonly test: TypedExpression; readonly condition: Num };
  /** A variable in the size of a step, or in such a test. It counts if the loop can change it. */
  readonly by?: Slot;
}

export const WHOLE = -1;
/** Of an object that is handed to other code: whichever parts the passes so far have changed. */
export const CHANGED = -2;

/** Where a pass of a loop began. */
export interface Pass {
  readonly mark: Mark;
  readonly bends: number;
}

const fieldAround = ({ slot, path }: LocalPlace): number | undefined =>
  slot.type.kind === "struct" ? path[0]?.value : undefined;

/** Structs are left out: their other fields may well change. */
const localsIn = memoizeWeakly((expression: TypedExpression): readonly LocalVariable[] => {
  const locals: LocalVariable[] = [];
  walkTyped(expression, (node) => {
    if (node.kind === "local" && node.type.kind !== "struct") locals.push(node.variable);
  });
  return locals;
});

/** The variables of which a test sees only some bits, so that it can look the same for many passes and then change. */
const coarsenedIn = memoizeWeakly((test: TypedExpression): readonly LocalVariable[] => {
  const locals: LocalVariable[] = [];
  walkTyped(test, (node) => {
    if (node.kind === "binary" && [">>", "&", "/"].includes(node.operator)) locals.push(...localsIn(node));
  });
  return locals;
});

const slotsOf = ({ frame }: Machine, variables: readonly LocalVariable[]): Slot[] =>
  variables.flatMap((variable) => {
    const place = placeOf(frame, variable);
    return place?.kind === "local" ? place.slot : [];
  });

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

/** The `n` of `i += n` or `i = i + n`. */
function stepOf({ operator, target, value }: TypedAssignment): TypedExpression | undefined {
  if (operator) return operator === "+" || operator === "-" ? value : undefined;
  const sum = withoutImplicit(value);
  if (sum.kind !== "binary" || (sum.operator !== "+" && sum.operator !== "-")) return undefined;
  if (isSameObject(target, withoutImplicit(sum.left))) return sum.right;
  return isSameObject(target, withoutImplicit(sum.right)) ? sum.left : undefined;
}

export function noteAssignment(machine: Machine, assignment: TypedAssignment, target: Result, value: Value): void {
  if (target.kind !== "local" || !machine.isWatched(target.slot) || !holdsIndex(value)) return;
  const { slot } = target;
  const part = fieldAround(target) ?? (slot.type.kind === "struct" ? CHANGED : WHOLE);
  const step = stepOf(assignment);
  if (!step) machine.bends.push({ slot, part });
  else for (const by of slotsOf(machine, localsIn(step))) machine.bends.push({ slot, part, by });
}

/** A variable or `this`, and the field of it that is written. */
interface Written {
  readonly root: TypedExpression;
  readonly field?: Field | undefined;
}

function writtenThrough(part: TypedExpression, field?: Field): Written | readonly [] {
  if (part.kind === "local" || part.kind === "self") return { root: part, field };
  if (part.kind === "field") return writtenThrough(part.object, part.field);
  const isInside = part.kind === "swizzle" || (part.kind === "element" && part.object.type.kind !== "pointer");
  return isInside ? writtenThrough(part.object) : [];
}

function targetsOf(node: TypedNode): readonly TypedExpression[] {
  if (node.kind === "assign") return [node.target];
  if (node.kind === "update") return [node.operand];
  if (node.kind !== "call") return [];
  const { callee, object } = node;
  const lent = node.arguments.filter((_, at) => isWritableReference(callee.parameters[at]?.type));
  return object && !callee.declaration.isConst ? [object, ...lent] : lent;
}

const writtenIn = memoizeWeakly((code: TypedNode): readonly Written[] => {
  const targets: TypedExpression[] = [];
  walkTyped(code, (node) => {
    targets.push(...targetsOf(node));
  });
  return targets.filter(({ type }) => type.kind !== "scalar" || !type.isFloat).flatMap((it) => writtenThrough(it));
});

/** `code` is what the test decides on. It counts although it did not run, since it may in a later pass. */
export function noteBranch(machine: Machine, test: TypedExpression, condition: Num, code: TypedNode | undefined): void {
  if (!code || condition.fuzz || machine.openLoops === 0) return;
  const { frame } = machine;
  for (const { root, field } of writtenIn(code)) {
    const place = root.kind === "local" ? placeOf(frame, root.variable) : frame.self;
    if (place?.kind !== "local" || !machine.isWatched(place.slot)) continue;
    const { slot, type } = place;
    const named = type.kind === "struct" && field ? fieldIndexIn(type, field) : CHANGED;
    const part =
      slot.type.kind === "scalar" || slot.type.kind === "pointer"
        ? WHOLE
        : (fieldAround(place) ?? (slot.type === type ? named : CHANGED));
    machine.bends.push({ slot, part, branch: { test, condition } });
    for (const by of slotsOf(machine, coarsenedIn(test))) machine.bends.push({ slot, part, by });
  }
}

/** Equal for tests that compared the same numbers. */
const operandsOf = ({ term, id }: Num): number =>
  term && !term.guess ? mix(operandsOf(term.left), operandsOf(term.right)) : id;

function testsIn(bends: readonly Bend[]): Map<TypedExpression, number> {
  const tests = new Map<TypedExpression, number>();
  for (const { branch } of bends)
    if (branch) tests.set(branch.test, mix(tests.get(branch.test) ?? 0, operandsOf(branch.condition)));
  return tests;
}

/** The parts of variables that need not go on as they did in these two passes, the latest. */
export function unevenParts(machine: Machine, first: Pass, second: Pass): ReadonlyMap<Slot, ReadonlySet<number>> {
  const bends = machine.bends.slice(first.bends);
  const earlier = testsIn(machine.bends.slice(first.bends, second.bends));
  const later = testsIn(machine.bends.slice(second.bends));
  const written = machine.valuesAt(first.mark);
  const isOuter = ({ born }: Slot): boolean => born < first.mark.clock;
  const uneven = new Map<Slot, Set<number>>();
  const varies = (by: Slot): boolean =>
    isOuter(by) ? written.has(by) || uneven.has(by) : (provenanceOf(by.value).taint & Taint.Mutable) !== 0;
  // A step's variable may be found uneven only after the step, so the bends are gone through twice.
  for (const { slot, part, branch, by } of [...bends, ...bends]) {
    const counts = branch ? earlier.get(branch.test) !== later.get(branch.test) : !by || varies(by);
    if (counts && isOuter(slot)) uneven.set(slot, (uneven.get(slot) ?? new Set<number>()).add(part));
  }
  return uneven;
}

/** Whether a test for a loop's end may come out otherwise than its course over the passes so far says. */
export function mayTurn(
  machine: Machine,
  test: TypedExpression,
  first: Pass,
  uneven: ReadonlyMap<Slot, unknown>,
): boolean {
  if (slotsOf(machine, localsIn(test)).some((slot) => uneven.has(slot))) return true;
  return slotsOf(machine, coarsenedIn(test)).some((slot) => machine.valuesAt(first.mark).has(slot));
}
