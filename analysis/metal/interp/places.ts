// Reads, writes and parts of places, in variables and in memory alike.
import { memoize } from "../../../core/memo.js";
import type { Span } from "../../../core/source.js";
import { Operator, partType, pointerType, SCALARS, type Type, UNKNOWN } from "../sema/index.js";
import { binary, convertNumber, isConstant, ZERO } from "./arithmetic.js";
import { settleField } from "./fields.js";
import { columnOf } from "./lane-arithmetic.js";
import type { Machine } from "./machine.js";
import { checkBounds, contentsOf, strideOf, touch } from "./memory.js";
import { type Choice, choiceBy, mergeValues, partOfUnknown } from "./merging.js";
import {
  aggregate,
  blurred,
  combine,
  exact,
  integer,
  isPlace,
  type LocalPlace,
  type MemoryPlace,
  marked,
  NOTHING,
  type Num,
  opaque,
  type Place,
  type Pointer,
  type Provenance,
  provenanceOf,
  type Result,
  type Subscript,
  Taint,
  UNCERTAIN,
  unknown,
  type Value,
} from "./values.js";

/** A longer array in a variable is kept as one blur. */
export const MAX_TRACKED_PARTS = 256;

const elementType = (type: Type, index: Num): Type =>
  partType(type, index.value) ?? (type.kind === "simd-matrix" ? type.of : UNKNOWN);

const strideAsNumber = memoize((bytes: number): Num => exact(SCALARS.long, bytes));

function advance(place: MemoryPlace, index: Num, stride: number, type: Type, subscript?: Subscript): MemoryPlace {
  // A 32-bit index that has wrapped below zero is read as the small negative number that was meant.
  const signed = index.type === SCALARS.uint && !index.fuzz ? convertNumber(index, SCALARS.int) : index;
  const bytes = binary(Operator.Multiply, signed, strideAsNumber(stride));
  const isStart = isConstant(place.offset) && place.offset.value === 0 && place.offset.taint === 0;
  const offset = isStart ? bytes : binary(Operator.Add, place.offset, bytes);
  return { kind: "memory", type, region: place.region, offset: convertNumber(offset, SCALARS.long), subscript };
}

/** An element, a component, or the field with this index. `at` is given for a subscript, which has bounds. */
export function partOfPlace(place: Place, index: Num, at?: Span): Place {
  const whole = place.type;
  const type = elementType(whole, index);
  const length = whole.kind === "array" ? whole.length : undefined;
  // In a buffer, a last member of length 0 or 1 stands for an array of any length.
  const isFlexible = place.kind === "memory" && place.region.size === undefined && (length ?? 0) <= 1;
  const subscript = at && length && !isFlexible ? { at, index, length, outer: place.subscript } : place.subscript;
  if (place.kind === "local") {
    return {
      kind: "local",
      type,
      slot: place.slot,
      path: place.path.length === 0 ? [index] : [...place.path, index],
      extent: length,
      subscript,
    };
  }
  if (whole.kind !== "struct") return advance(place, index, strideOf(type), type, subscript);
  const offset = whole.fields()[index.value]?.offset;
  if (offset !== undefined) return advance(place, exact(SCALARS.int, offset), 1, type, subscript);
  // With no layout, fields still lie apart, which is all that a load of arguments needs.
  const apart = advance(place, index, 1024, type);
  return place.region.space === "threadgroup" ? { ...apart, offset: apart.offset.tainted(Taint.Opaque) } : apart;
}

/** The lengths of the arrays, one inside another, that the last steps of a place's path index. */
function dimensionsOf({ slot, path }: LocalPlace): number[] {
  let lengths: number[] = [];
  let { type } = slot;
  for (const index of path) {
    lengths = type.kind === "array" && type.length ? [...lengths, type.length] : [];
    type = elementType(type, index);
  }
  return lengths;
}

/** A pointer into an array of arrays may run on from one row into the next. `step` counts from the start of its own. */
function acrossRows(place: LocalPlace, step: Num, at: Span | undefined): Place | undefined {
  const lengths = dimensionsOf(place);
  if (lengths.length < 2) return undefined;
  const flat = [...place.path.slice(-lengths.length, -1), step].reduce((sum, index, depth) =>
    binary(Operator.Add, binary(Operator.Multiply, sum, integer(lengths[depth] as number)), index),
  );
  const indices = [flat];
  for (const length of lengths.slice(1).reverse().map(integer)) {
    const rest = indices.shift() as Num;
    indices.unshift(binary(Operator.Divide, rest, length), binary(Operator.Remainder, rest, length));
  }
  const subscript = at && { at, index: flat, length: lengths.reduce((all, length) => all * length), outer: undefined };
  return { ...place, path: [...place.path.slice(0, -lengths.length), ...indices], subscript };
}

/** Pointer arithmetic. `at` is given for a subscript. */
export function offsetPlace(place: Place, index: Num, at?: Span): Place {
  if (place.kind === "memory") return advance(place, index, strideOf(place.type), place.type);
  const last = place.path[place.path.length - 1];
  if (!last) return place;
  const step = binary(Operator.Add, last, index);
  const leavesRow = place.extent !== undefined && !step.fuzz && (step.low < 0 || step.high >= place.extent);
  const inOtherRow = leavesRow && place.path.length > 1 && acrossRows(place, step, at);
  if (inOtherRow) return inOtherRow;
  const subscript = at && place.extent ? { at, index: step, length: place.extent, outer: undefined } : undefined;
  return { ...place, path: [...place.path.slice(0, -1), step], subscript };
}

export function addressOf(place: Place): Pointer {
  const space = place.kind === "memory" ? place.region.space : "thread";
  const target = place.subscript ? { ...place, subscript: undefined } : place;
  return { kind: "pointer", type: pointerType(place.type, { space, isConst: false }), place: target };
}

function partAt(machine: Machine, whole: Value | undefined, index: Num, at: Span): Value | undefined {
  const known = whole?.kind === "aggregate" ? whole.parts[index.value] : undefined;
  if (known || !whole) return known;
  const rest = whole.kind === "aggregate" ? whole.rest : whole;
  if (rest?.kind !== "unknown") return rest?.kind === "number" ? rest : undefined;
  const origin = rest.origin && partOfPlace(rest.origin, index);
  if (origin?.kind === "memory") return contentsOf(machine, origin, at);
  return partOfUnknown(rest, elementType(whole.type, index), index);
}

const choiceOfIndex = (machine: Machine, index: Num, wanted: number): Choice =>
  choiceBy(columnOf(binary(Operator.Equal, index, exact(SCALARS.int, wanted)), machine.size), index.taint);

function indicesOf(machine: Machine, index: Num): readonly number[] | undefined {
  if (index.fuzz) return undefined;
  const indices = [...new Set(machine.mask.threads.map((thread) => index.at(thread)))];
  return indices.length <= 32 && indices.every((value) => value >= 0 && value < MAX_TRACKED_PARTS)
    ? indices
    : undefined;
}

export function partOfValue(machine: Machine, whole: Value | undefined, index: Num, at: Span): Value | undefined {
  if (isConstant(index) || !whole) return partAt(machine, whole, index, at);
  const type = elementType(whole.type, index);
  const indices = type.kind === "scalar" && type.isFloat ? undefined : indicesOf(machine, index);
  if (!indices) return unknown(type, marked(combine(provenanceOf(whole), index), index.fuzz ? 0 : Taint.Opaque));
  return indices.reduce<Value | undefined>(
    (gathered, wanted) =>
      mergeValues(
        partAt(machine, whole, exact(SCALARS.int, wanted), at),
        gathered,
        choiceOfIndex(machine, index, wanted),
      ),
    undefined,
  );
}

/** What a variable holds, with no check of bounds and no decay of arrays. */
export function peek(machine: Machine, place: LocalPlace, at: Span): Value | undefined {
  let value = place.slot.value;
  const { path } = place;
  for (let depth = 0; depth < path.length; depth++) value = partOfValue(machine, value, path[depth] as Num, at);
  return value;
}

export function load(machine: Machine, result: Result, at: Span): Value {
  const plain = result.kind === "local" && result.path.length === 0 ? result.slot.value : undefined;
  if (plain?.kind === "number" && result.type.kind === "scalar") return plain;
  if (!isPlace(result)) return result;
  if (result.type.kind === "array" && !result.type.isClass) return addressOf(partOfPlace(result, ZERO));
  if (result.kind === "memory") {
    touch(machine, result, "read", at);
    return contentsOf(machine, result, at);
  }
  if (result.subscript) checkBounds(machine, result.subscript);
  return peek(machine, result, at) ?? unknown(result.type, marked(NOTHING, Taint.Data, result.slot.born));
}

function replacePart(
  machine: Machine,
  whole: Value | undefined,
  type: Type,
  path: readonly Num[],
  at: Span,
  update: (old: Value | undefined) => Value | undefined,
): Value | undefined {
  if (path.length === 0) return update(whole);
  const index = path[0] as Num;
  const deeper = path.slice(1);
  const inner = elementType(type, index);
  const isSimple = isConstant(index) && index.value >= 0 && index.value < MAX_TRACKED_PARTS;
  const indices = isSimple
    ? [index.value]
    : inner.kind === "scalar" && inner.isFloat
      ? undefined
      : indicesOf(machine, index);
  if (!indices) {
    const written = provenanceOf(replacePart(machine, undefined, inner, deeper, at, update));
    const from = combine(combine(provenanceOf(whole), written), index);
    return blurred(type, marked(from, from.taint & Taint.Data ? 0 : Taint.Opaque));
  }
  const parts = whole?.kind === "aggregate" ? whole.parts.slice() : [];
  const field = type.kind === "struct" ? type.fields()[index.value] : undefined;
  for (const wanted of indices) {
    const old = partAt(machine, whole, isSimple ? index : exact(SCALARS.int, wanted), at);
    const replaced = replacePart(machine, old, inner, deeper, at, update);
    parts[wanted] = isSimple ? replaced : mergeValues(replaced, old, choiceOfIndex(machine, index, wanted));
  }
  if (field && type.kind === "struct") settleField(type, parts, field);
  return aggregate(
    type,
    parts,
    whole?.kind === "aggregate" ? whole.rest : whole?.kind === "unknown" ? whole : undefined,
  );
}

/** Writes a variable for the active threads only. */
export function assignLocal(machine: Machine, place: LocalPlace, value: Value, at: Span): void {
  const { slot, path } = place;
  const { mask } = machine;
  const taint = Taint.Mutable | (machine.control & ~slot.control & UNCERTAIN);
  const stored = value.kind === "number" ? value.tainted(taint) : value;
  const isWhole = mask.threads.length >= slot.mask.threads.length;
  if (isWhole && path.length === 0) {
    machine.write(slot, stored);
    return;
  }
  const update = (old: Value | undefined): Value | undefined =>
    isWhole ? stored : mergeValues(stored, old, choiceBy(mask.flags, mask.parting?.taint));
  machine.write(slot, replacePart(machine, slot.value, slot.type, path, at, update));
}

/** `value` has the target's type. `operand` is what a compound assignment applied to the old value. */
export function store(machine: Machine, target: Result, value: Value, at: Span, operand?: Provenance): void {
  if (target.kind === "memory") {
    touch(machine, target, "write", at, provenanceOf(value), operand);
  } else if (target.kind === "local") {
    if (target.subscript) checkBounds(machine, target.subscript);
    assignLocal(machine, target, value, at);
  }
}

/** Forgets a variable that code out of sight may have written. */
export function forget(machine: Machine, place: LocalPlace, from: Provenance, at: Span): void {
  const target = place.extent === undefined ? place : { ...place, path: place.path.slice(0, -1) };
  const old = peek(machine, target, at);
  const type = old?.type ?? (target === place ? place.type : UNKNOWN);
  assignLocal(machine, target, unknown(type, combine(provenanceOf(old), from)), at);
}

/** What a pointer points to. One that was lost gives an unknown value, and stores to it go nowhere. */
export function dereference(machine: Machine, pointer: Value, at: Span): Result {
  if (pointer.kind === "pointer") return pointer.place;
  const { type } = pointer;
  if (type.kind !== "pointer" && type.kind !== "reference") return opaque(provenanceOf(pointer));
  if (type.space === "threadgroup") {
    machine.observer.lose(undefined);
    machine.observer.gap(at, "a threadgroup pointer could not be followed");
  }
  return unknown(type.to, marked(provenanceOf(pointer), Taint.Data));
}

/** Follows a reference that is stored in a field. */
export function throughReference(machine: Machine, result: Result, at: Span): Result {
  return result.type.kind === "reference" ? dereference(machine, load(machine, result, at), at) : result;
}
