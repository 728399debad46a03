// Barriers, and the functions that the lanes of a SIMD-group run together.
import { SIMD_WIDTH } from "../../gpu.js";
import { apply, Operator, SCALARS, type TypedLibraryCall, VOID } from "../sema/index.js";
import type { Effect } from "../stdlib/index.js";
import { isConstant } from "./arithmetic.js";
import { type Collective, Fence } from "./events.js";
import { Column, EVERY_THREAD, hashText, type Inputs, newValues, simdGroupOf } from "./lanes.js";
import { type Machine, threadColumn } from "./machine.js";

import { marked, NOTHING, type Num, provenanceOf, Taint, unknown, type Value, varying } from "./values.js";

type LaneEffect = Extract<Effect, { kind: "lanes" }>;
type BarrierEffect = Extract<Effect, { kind: "barrier" }>;

const REDUCTIONS = new Map<string, Operator>([
  ["sum", Operator.Add],
  ["product", Operator.Multiply],
  ["min", Operator.Min],
  ["max", Operator.Max],
  ["and", Operator.And],
  ["or", Operator.Or],
  ["xor", Operator.Xor],
  ["all", Operator.Both],
  ["any", Operator.Either],
]);

/** The lane that a lane reads from, given the function's second argument. */
const SOURCES = new Map<string, (lane: number, argument: number) => number>([
  ["broadcast", (_, argument) => argument],
  ["shuffle", (_, argument) => argument],
  ["shuffle_down", (lane, delta) => lane + delta],
  ["shuffle_up", (lane, delta) => lane - delta],
  ["shuffle_xor", (lane, mask) => lane ^ mask],
  ["shuffle_rotate_down", (lane, delta) => (lane + delta) % SIMD_WIDTH],
  ["shuffle_rotate_up", (lane, delta) => (lane - delta + SIMD_WIDTH) % SIMD_WIDTH],
]);

function runBarrier(
  machine: Machine,
  { scope }: BarrierEffect,
  flags: Value | undefined,
  call: TypedLibraryCall,
): void {
  const fences = flags?.kind === "number" && isConstant(flags) ? flags.value : Fence.All;
  if (scope === "threadgroup") machine.barriers++;
  else machine.collectives++;
  const { mask, trail, control, returned, currentDoubt: doubt } = machine;
  const flagsAt = call.arguments[0]?.span;
  machine.observer.barrier({ at: call.span, mask, trail, doubt, control, scope, fences, flagsAt, returned });
}

/** The inputs of a value that all lanes of a SIMD-group share: none, if every SIMD-group starts from the same. */
function sharedInputs(machine: Machine, inputs: Inputs): Inputs {
  const { mask } = machine;
  const repeats =
    mask.isWhole && (inputs === EVERY_THREAD ? machine.size <= SIMD_WIDTH : (inputs?.simdForm.repeats ?? true));
  return repeats ? undefined : threadColumn(machine, "simd", simdGroupOf);
}

/** An exact result, from what each thread computes of its SIMD-group's active threads. */
function perThread(machine: Machine, like: Num, compute: (thread: number, group: readonly number[]) => number): Num {
  const values = newValues(machine.size);
  for (const group of machine.mask.bySimdGroup()) for (const thread of group) values[thread] = compute(thread, group);
  return varying(
    like.type,
    new Column(values),
    like.taint | (machine.mask.parting?.taint ?? 0),
    marked(like, 0, machine.steps).id,
  );
}

const exactInteger = (value: Value | undefined): Num | undefined =>
  value?.kind === "number" && !value.fuzz && !value.type.isFloat ? value : undefined;

function reduce(machine: Machine, operator: Operator, value: Num): Num {
  const totals = new Map<readonly number[], number>();
  return perThread(machine, value, (_, group) => {
    const total =
      totals.get(group) ?? group.map((lane) => value.at(lane)).reduce((a, b) => apply(operator, value.type, a, b));
    totals.set(group, total);
    return total;
  });
}

function sourceOf(operation: string, argument: Num | undefined): Collective["source"] {
  if (operation === "broadcast_first") return (_, group) => group[0];
  const laneOf = SOURCES.get(operation);
  if (!laneOf || !argument) return undefined;
  return (thread) => {
    const lane = laneOf(thread % SIMD_WIDTH, argument.at(thread));
    return lane >= 0 && lane < SIMD_WIDTH ? thread - (thread % SIMD_WIDTH) + lane : thread;
  };
}

function exchange(
  machine: Machine,
  effect: LaneEffect,
  [value, argument]: readonly Value[],
  call: TypedLibraryCall,
): Value {
  const { name, operation } = effect;
  const isQuad = effect.group === "quad";
  const reduction = isQuad ? undefined : REDUCTIONS.get(name);
  const lane = exactInteger(argument);
  const source = isQuad ? undefined : sourceOf(name, lane);
  const kind = source ? "shuffle" : reduction !== undefined || operation === "prefix" ? "reduction" : "other";

  if (!isQuad) machine.meet(call.span, call.name, kind, source);

  const known = machine.currentDoubt ? undefined : exactInteger(value);
  if (known && reduction !== undefined) return reduce(machine, reduction, known);
  if (known && source) return perThread(machine, known, (thread, group) => known.at(source(thread, group) ?? thread));
  if (name === "is_first" && !isQuad && !machine.currentDoubt) {
    return perThread(machine, varying(SCALARS.bool, machine.mask.flags, 0, 0), (thread, group) =>
      Number(thread === group[0]),
    );
  }
  const from = provenanceOf(value);
  const isBroadcast = operation === "broadcast" || (name === "shuffle" && lane !== undefined && isConstant(lane));
  const isShared = !isQuad && (operation === "reduction" || operation === "vote" || isBroadcast);
  const isCopy = operation === "shuffle" && !from.inputs;
  const inputs = isShared ? sharedInputs(machine, from.inputs) : isCopy ? undefined : EVERY_THREAD;
  const mayAgree = !isShared && (isQuad || name === "shuffle" || name === "shuffle_xor");
  const taint = (from.taint & Taint.Data ? Taint.Data : Taint.Opaque) | (mayAgree ? Taint.Exchanged : 0);
  const type = call.type.isDependent ? (value?.type ?? call.type) : call.type;
  return unknown(type, { ...marked(from, taint, hashText(call.name) + (lane?.id ?? 0)), inputs });
}

export function callCollective(
  machine: Machine,
  effect: LaneEffect | BarrierEffect,
  values: readonly Value[],
  call: TypedLibraryCall,
): Value {
  if (effect.kind === "lanes") return exchange(machine, effect, values, call);
  runBarrier(machine, effect, values[0], call);
  return unknown(VOID, NOTHING);
}
