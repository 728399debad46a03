// Tells a loop's induction variables from those that only start out like one, such as the index into a ring buffer.
import { memoizeWeakly } from "../../../core/memo.js";
import {
  fieldIndexIn,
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
import { placeWritten, writtenIn } from "./writes.js";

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

function slotsOf({ frame }: Machine, variables: readonly LocalVariable[]): Slot[] {
  const slots: Slot[] = [];
  for (let at = 0; at < variables.length; at++) {
    const place = placeOf(frame, variables[at] as LocalVariable);
    if (place?.kind === "local") slots.push(place.slot);
  }
  return slots;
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

/** The `n` of `i += n` or `i = i + n`. */
function stepOf({ operator, target, value }: TypedAssignment): TypedExpression | undefined {
  if (operator) return operator === "+" || operator === "-" ? value : undefined;
  const sum = withoutImplicit(value);
  if (sum.kind !== "binary" || (sum.operator !== "+" && sum.operator !== "-")) return undefined;
  if (isSameObject(target, withoutImplicit(sum.left))) return sum.right;
  return isSameObject(target, withoutImplicit(sum.right)) ? sum.left : undefined;
}

export function noteAssignment(machine: Machine, assignment: TypedAssignment, target: Result, value: Value): void {
  if (target.kind !== "local" || machine.openLoops === 0) return;
  const { slot } = target;
  if (!machine.isWatched(slot) || !holdsIndex(value)) return;
  const part = fieldAround(target) ?? (slot.type.kind === "struct" ? CHANGED : WHOLE);
  const step = stepOf(assignment);
  if (!step) machine.bends.push({ slot, part });
  else for (const by of slotsOf(machine, localsIn(step))) machine.bends.push({ slot, part, by });
}

/** A bit-field wraps round, whatever its step. */
export function noteBitField(machine: Machine, target: Result): void {
  if (target.kind === "local" && machine.openLoops > 0)
    machine.bends.push({ slot: target.slot, part: fieldAround(target) ?? CHANGED });
}

/** `code` is what the test decides on. It counts although it did not run, since it may in a later pass. */
export function noteBranch(machine: Machine, test: TypedExpression, condition: Num, code: TypedNode | undefined): void {
  if (!code || condition.fuzz || !(condition.taint & Taint.Mutable) || machine.openLoops === 0) return;
  const branch = { test, condition };
  for (const written of writtenIn(code)) {
    const place = placeWritten(machine.frame, written);
    if (!place || !machine.isWatched(place.slot)) continue;
    const { slot, type } = place;
    const { field } = written;
    const named = type.kind === "struct" && field ? fieldIndexIn(type, field) : CHANGED;
    const part =
      slot.type.kind === "scalar" || slot.type.kind === "pointer"
        ? WHOLE
        : (fieldAround(place) ?? (slot.type === type ? named : CHANGED));
    machine.bends.push({ slot, part, branch });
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
