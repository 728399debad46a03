// After `int at = -1; if (mode == 1) at = 0;` the index rests on the guess for `mode`, although nothing wrote it.

import { memoizeWeakly } from "../../../core/memo.js";
import { fieldIndexIn, type TypedNode, walkTyped } from "../sema/index.js";
import type { Machine } from "./machine.js";
import type { Mask } from "./mask.js";
import { aggregate, GUESSED, type Num, Taint, type Value } from "./values.js";
import { placeWritten, writtenIn } from "./writes.js";

/** `only` picks one field of a struct. */
export function unsettled(value: Value, only = -1): Value {
  if (value.kind === "number") return value.tainted(Taint.Unsettled);
  if (value.kind !== "aggregate") return value;
  const parts = value.parts.map((part, at) => (part && (only < 0 || at === only) ? unsettled(part) : part));
  return aggregate(value.type, parts, value.rest);
}

const holdsReturn = memoizeWeakly((code: TypedNode): boolean => {
  let isFound = false;
  walkTyped(code, (node) => {
    isFound ||= node.kind === "return";
  });
  return isFound;
});

/** Marks what `code` could write, if a guess or data decides whether it runs. `takers` are those that run it. */
export function unsettleWrites(machine: Machine, condition: Num, code: TypedNode | undefined, takers: Mask): void {
  if (!machine.isThorough || !code || !(condition.taint & (GUESSED | Taint.Group | Taint.Unsettled))) return;
  const { frame } = machine;
  frame.mayReturnElsewhere ||= takers.isEmpty && holdsReturn(code);
  for (const written of writtenIn(code)) {
    const place = placeWritten(frame, written);
    const value = place?.slot.value;
    // Code that runs now may, with other data, have run in earlier passes too.
    if (!place || !value || (!takers.isEmpty && place.slot.born >= machine.passBegan)) continue;
    const { type, slot, path } = place;
    const named = type.kind === "struct" && written.field ? fieldIndexIn(type, written.field) : -1;
    const only = slot.type.kind === "struct" ? (path[0]?.value ?? named) : -1;
    machine.write(slot, unsettled(value, only));
  }
}
