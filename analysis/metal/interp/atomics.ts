// The atomic functions, as accesses to memory.

import { SCALARS, spell, type TypedLibraryCall, VOID } from "../sema/index.js";
import type { Effect } from "../stdlib/index.js";
import { isConstant } from "./arithmetic.js";
import type { AccessKind } from "./events.js";
import { EVERY_THREAD, mix } from "./lanes.js";
import type { Machine } from "./machine.js";
import { touch } from "./memory.js";
import { dereference, forget } from "./places.js";
import { NOTHING, opaque, provenanceOf, provenanceOfAll, Taint, unknown, type Value } from "./values.js";

/** The values of `memory_order`. Those above these two do both. */
const ORDERS = { acquire: 2, release: 3 } as const;

/** Of a compare-exchange, the order on success. */
function orderOf(values: readonly Value[], { arguments: written }: TypedLibraryCall): number {
  const order = values[written.findIndex(({ type }) => spell(type).endsWith("memory_order"))];
  return order?.kind === "number" && isConstant(order) ? order.value : 0;
}

export function callAtomic(
  machine: Machine,
  { operation }: Extract<Effect, { kind: "atomic" }>,
  values: readonly Value[],
  call: TypedLibraryCall,
): Value {
  const [pointer, operand] = values;
  if (!pointer || operation === "fence") return unknown(VOID, NOTHING);
  const place = dereference(machine, pointer, call.span);
  if (place.kind !== "memory") return opaque({ ...provenanceOfAll(values), inputs: EVERY_THREAD });
  const isRetried = operation === "compare-exchange";
  const kind: AccessKind = isRetried ? "atomic-update" : `atomic-${operation}`;
  const order = orderOf(values, call);
  const handOff = (side: "acquire" | "release"): void => {
    if (order === ORDERS[side] || order > ORDERS.release)
      machine.observer.handoff({ ...machine.stateAt(call.span), kind: side, flag: place.region });
  };
  // In this order, the operation itself comes before its release and after its acquire.
  if (kind !== "atomic-store") handOff("acquire");
  touch(
    machine,
    place,
    kind,
    call.span,
    kind === "atomic-store" ? provenanceOf(operand) : undefined,
    isRetried ? NOTHING : undefined,
  );
  if (kind !== "atomic-load") handOff("release");
  const { region, offset, type } = place;
  const from = {
    taint: Taint.Data | (offset.taint & Taint.Opaque),
    inputs: kind === "atomic-load" ? offset.inputs : EVERY_THREAD,
    id: mix(mix(region.id, region.version), offset.id),
  };
  if (!isRetried) return unknown(type.kind === "atomic" ? type.of : type, from);
  if (operand?.kind === "pointer" && operand.place.kind === "local") forget(machine, operand.place, from, call.span);
  return unknown(SCALARS.bool, from);
}
