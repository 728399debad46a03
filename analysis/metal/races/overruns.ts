// An index outside its array is either a defect, or shows that the launch is one which the kernel rules out.

import { SIMD_WIDTH } from "../../gpu.js";
import { binary, ZERO } from "../interp/arithmetic.js";
import type { ThreadState } from "../interp/events.js";
import { type Guess, integer, type Num, Taint } from "../interp/values.js";
import { isFunctionConstantKey } from "../kernels/value-keys.js";
import { Operator } from "../sema/index.js";
import { GROUP_KEY, type Launch, type Shape, threadsIn } from "./launch.js";
import { type Assignment, type Constraint, solve } from "./solver.js";

export interface Overrun {
  readonly index: Num;
  /** The first index that is outside. */
  readonly limit: number;
  /** False for memory that the host sizes. */
  readonly isDeclared: boolean;
  /** The threads that are outside, ascending. */
  readonly threads: readonly number[];
  readonly state: ThreadState;
  /** The guessed conditions that let them get there. */
  readonly conditions: readonly Num[];
  /** Of those, the outermost one of a loop that holds a barrier. */
  readonly stage?: Num | undefined;
}

/** Whether the index is outside in every launch that runs this code at all. */
export function isAlwaysOutside({ index, threads, state }: Overrun, launch: Launch): boolean {
  const isSizeKnown = launch.sizeBasis === "stated" && !launch.isShapeOpen;
  const doubts = Taint.Argument | Taint.Group | Taint.Data | Taint.Opaque | (isSizeKnown ? 0 : Taint.Size);
  if (index.taint & doubts || state.control & Taint.Opaque) return false;
  if (!index.lanes && !(index.taint & Taint.Mutable)) return true;
  const isLimitedByGuess = state.control & Taint.Bounded && state.control & doubts;
  return !isLimitedByGuess && !state.doubt && (isSizeKnown || !index.lanes || threads[0] === 0);
}

const wholeSimdGroups = (threads: number): number =>
  threads < SIMD_WIDTH ? threads : threads - (threads % SIMD_WIDTH);

/** The largest shape without the first thread that is outside. */
function shrunk([x, y, z]: Shape, { threads, index }: Overrun): Shape | undefined {
  const [first = 0] = threads;
  if (first === 0 || index.taint & Taint.Size) {
    if (!(index.taint & Taint.Size) || x * y * z === 1) return undefined;
    const below = (side: number): number => 2 ** Math.ceil(Math.log2(side) - 1);
    return x >= y && x >= z ? [below(x), y, z] : y >= z ? [x, below(y), z] : [x, y, below(z)];
  }
  if (y * z === 1) return [wholeSimdGroups(first), 1, 1];
  if (first < x) return [first, y, z];
  const fewerRows: Shape = first < x * y ? [x, Math.floor(first / x), z] : [x, y, Math.floor(first / x / y)];
  // Rows that are too long show it only in a later row where the first one has returned, as at a stencil's edge.
  const shorterRows: Shape = [Math.min(...threads.map((thread) => thread % x)), y, z];
  return threadsIn(shorterRows) > threadsIn(fewerRows) ? shorterRows : fewerRows;
}

/** As many threads, in shorter or in fewer rows. */
function reshaped(shape: Shape, overrun: Overrun): Shape | undefined {
  const [x, y, z] = shrunk(shape, overrun) ?? shape;
  const total = threadsIn(shape);
  const other: Shape = x < shape[0] ? [x, total / x / z, z] : [total / y / z, y, z];
  return other.every(Number.isInteger) && other.join() !== shape.join() ? other : undefined;
}

const withAssignment = (launch: Launch, { key, value }: Assignment): Launch => ({
  ...launch,
  assignments: new Map(launch.assignments).set(key, value),
});

/** A guess under which the index is inside, or under which those threads do not get this far. */
function reguessed(launch: Launch, { index, limit, conditions, threads }: Overrun): Launch | undefined {
  const inside = binary(
    Operator.Both,
    binary(Operator.GreaterEqual, index, ZERO),
    binary(Operator.Less, index, integer(limit)),
  );
  const goals: Constraint[] = [
    { condition: inside, threads, outcome: "true" },
    ...conditions.toReversed().map((condition) => ({
      condition,
      threads,
      outcome: condition.at(threads[0] ?? 0) ? ("false" as const) : ("true" as const),
    })),
  ];
  // A guess that is changed twice only goes down, so that two arrays cannot pull it to and fro.
  const isFresh = ({ key }: Guess, value: number): boolean =>
    value > 0 && value < (launch.assignments.get(key) ?? Number.POSITIVE_INFINITY) && !key.startsWith(GROUP_KEY);
  for (const goal of goals) {
    const assignment = solve(goal, [], isFresh);
    if (assignment) return withAssignment(launch, assignment);
  }
  const mayScale = index.taint & Taint.Argument && launch.scale > 1;
  return mayScale ? { ...launch, scale: Math.max(1, launch.scale >> 3) } : undefined;
}

/** Fewer passes, or none, of a loop of stages that a function constant counts, as in a Fourier transform. */
function withFewerPasses(launch: Launch, { stage, threads }: Overrun): Launch | undefined {
  const isFewer = ({ key }: Guess, value: number): boolean =>
    isFunctionConstantKey(key) && value >= 0 && value < (launch.assignments.get(key) ?? Number.POSITIVE_INFINITY);
  const assignment = stage && solve({ condition: stage, threads, outcome: "false" }, [], isFewer);
  return assignment ? withAssignment(launch, assignment) : undefined;
}

/** A launch that may avoid the overrun; undefined if there is none to try. */
export function refit(launch: Launch, overrun: Overrun): Launch | undefined {
  const { index, isDeclared } = overrun;
  if (index.taint & (Taint.Opaque | Taint.Data)) return undefined;
  if (launch.isRow && index.taint & Taint.Argument) return withFewerPasses(launch, overrun);
  const other = launch.isShapeOpen && !(index.taint & Taint.Argument) ? reshaped(launch.shape, overrun) : undefined;
  if (other) return { ...launch, shape: other };
  const mayShrink =
    launch.sizeBasis !== "stated" && !(index.taint & Taint.Argument) && (index.lanes || index.taint & Taint.Size);
  const shape = mayShrink ? shrunk(launch.shape, overrun) : undefined;
  if (!shape || threadsIn(shape) < 1) return launch.isRow ? undefined : reguessed(launch, overrun);
  return { ...launch, shape, sizeBasis: isDeclared ? "arrays" : launch.sizeBasis };
}
