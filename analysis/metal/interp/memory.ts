// Loads and stores in threadgroup, device and constant memory. Contents are not kept: loaded data is unknown.

import type { Span } from "../../../core/source.js";
import type { AddressSpace } from "../../../grammars/metal/tree.js";
import { bufferKey } from "../kernels/value-keys.js";
import { arrayType, type IndirectType, SCALARS, sizeOf, type Type } from "../sema/index.js";
import { isConstant } from "./arithmetic.js";
import type { AccessKind } from "./events.js";
import { hashText, mix } from "./lanes.js";
import type { Machine } from "./machine.js";
import {
  ANY,
  blurred,
  exact,
  type MemoryPlace,
  marked,
  type Pointer,
  type Provenance,
  type Region,
  type Subscript,
  Taint,
  unknownNumber,
  type Value,
} from "./values.js";

/** An element of unknown size counts as this many bytes, which keeps different indices apart. */
const ASSUMED_SIZE = 4;

export const strideOf = (type: Type): number =>
  sizeOf(type) ?? (type.kind === "array" && type.length ? type.length * strideOf(type.of) : ASSUMED_SIZE);

export function newRegion(
  name: string,
  space: AddressSpace,
  declaredAt: Span,
  type: Type,
  isFixed: boolean,
): MemoryPlace {
  const hasSize = isFixed && !(type.kind === "array" && type.length === undefined);
  const size = hasSize ? strideOf(type) : undefined;
  const region: Region = { name, space, declaredAt, type, size, id: hashText(name), version: 0 };
  return { kind: "memory", type, region, offset: exact(SCALARS.long, 0), subscript: undefined };
}

/** A pointer or reference to a buffer that the host provides. */
export function bufferPointer(name: string, type: IndirectType, at: Span): Pointer {
  const contents = type.kind === "pointer" ? arrayType(type.to, undefined) : type.to;
  const { region, offset } = newRegion(name, type.space === "thread" ? "device" : type.space, at, contents, false);
  return { kind: "pointer", type, place: { kind: "memory", type: type.to, region, offset, subscript: undefined } };
}

export function checkBounds(machine: Machine, first: Subscript | undefined): void {
  for (let subscript = first; subscript; subscript = subscript.outer) {
    const { index, length } = subscript;
    if (index.fuzz) continue;
    if (index.low >= 0 && index.high < (index.lanes ? length - 1 : length)) continue;
    let highest = 0;
    for (const thread of machine.mask.threads) {
      const value = index.at(thread);
      highest = Math.max(highest, value < 0 ? length : value);
    }
    if (highest === length - 1) machine.observer.fillsArray(index, machine.mask);
    if (highest < length) continue;
    const outside = machine.mask.threads.filter((thread) => index.at(thread) < 0 || index.at(thread) >= length);
    machine.observer.outOfBounds(subscript, outside, machine.stateAt(subscript.at));
  }
}

export function touch(
  machine: Machine,
  place: MemoryPlace,
  kind: AccessKind,
  at: Span,
  written?: Provenance,
  operand?: Provenance,
): void {
  const { region, offset } = place;
  checkBounds(machine, place.subscript);
  if (region.space === "constant") return;
  const writes = kind !== "read" && kind !== "atomic-load";
  if (writes) region.version++;
  if (region.space === "threadgroup") {
    machine.sharedAccesses++;
    if (writes) machine.sharedWrites.push(region);
  }
  const { mask, trail, latest, control, currentDoubt: doubt } = machine;
  const size = strideOf(place.type);
  machine.observer.access({ at, mask, trail, latest, doubt, control, kind, region, offset, size, written, operand });
}

const isHostInput = ({ region, offset }: MemoryPlace): boolean =>
  region.space !== "threadgroup" && region.version === 0 && isConstant(offset);

function loadPointer(machine: Machine, place: MemoryPlace, type: IndirectType, at: Span): Pointer {
  const key = `${place.region.name}@${place.offset.id}`;
  const known =
    machine.singletons.get(key) ?? bufferPointer(`${place.region.name}.*${place.offset.value}`, type, at).place;
  machine.singletons.set(key, known);
  // Each thread may have loaded another buffer.
  const isShared = isConstant(place.offset) || known.kind !== "memory";
  const target = isShared
    ? known
    : { ...known, offset: unknownNumber(SCALARS.long, marked(place.offset, Taint.Opaque)) };
  return { kind: "pointer", type, place: target };
}

/** The value at a place, with no access: uniform integers from the host are guessed, and all else is unknown. */
export function contentsOf(machine: Machine, place: MemoryPlace, at: Span): Value {
  const { region, offset } = place;
  const type = place.type.kind === "atomic" ? place.type.of : place.type;
  if (type.kind === "pointer" || type.kind === "reference") return loadPointer(machine, place, type, at);
  const from: Provenance = {
    taint: (offset.taint & ~Taint.Mutable) | Taint.Data | (region.space === "threadgroup" ? Taint.Shared : 0),
    inputs: offset.inputs,
    id: mix(mix(region.id, region.version), offset.id),
  };
  if (type.kind !== "scalar") return blurred(type, from, isHostInput(place) ? place : undefined);
  if (!type.isFloat && isHostInput(place) && place.type === type) {
    const isList = region.space === "device" && region.type.kind === "array" && region.type.of === type;
    const rank = isList ? offset.value / type.size : 0;
    const guessed = machine.guess({ key: bufferKey(region.name, offset.value), at, type, rank });
    if (guessed) return guessed.tainted(offset.taint & (Taint.Group | Taint.Opaque));
  }
  return unknownNumber(type, from, type.size === 1 ? { stride: 1, count: type === SCALARS.bool ? 2 : 256 } : ANY);
}
