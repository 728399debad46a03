// Built-in conversions and operators on every kind of value: scalars, vectors and pointers.
import type { Span } from "../../../core/source.js";
import {
  fieldIndexIn,
  givesTruth,
  type IndirectType,
  isUnresolved,
  Operator,
  pointerType,
  SCALARS,
  type StructType,
  type Type,
  type VectorType,
} from "../sema/index.js";
import { binary, convertNumber, ONE, ZERO } from "./arithmetic.js";
import { EVERY_THREAD } from "./lanes.js";
import type { Machine } from "./machine.js";
import { strideOf } from "./memory.js";
import { forget, offsetPlace, partOfValue } from "./places.js";
import {
  aggregate,
  combine,
  exact,
  holdsIndex,
  integer,
  marked,
  type Num,
  opaque,
  type Place,
  type Pointer,
  type Provenance,
  provenanceOf,
  Taint,
  unknown,
  unknownNumber,
  type Value,
  WRITTEN_UNSEEN,
} from "./values.js";

/** Data under another type. Whether threads agree on it is not known either way. */
const REREAD_DATA: Provenance = { taint: Taint.Data | Taint.Exchanged, inputs: EVERY_THREAD, id: 6 };

export function toNumber(value: Value): Num {
  if (value.kind === "number") return value;
  if (value.kind === "pointer") return ONE;
  const { taint, inputs, id } = provenanceOf(value);
  return unknownNumber(SCALARS.int, { taint: taint | Taint.Opaque, inputs, id });
}

export function componentsOf(machine: Machine, value: Value, length: number, at: Span): Value[] {
  const parts: Value[] = [];
  for (let index = 0; index < length; index++) {
    const part = value.kind === "number" ? value : partOfValue(machine, value, integer(index), at);
    parts.push(part ?? opaque(provenanceOf(value)));
  }
  return parts;
}

function toVector(machine: Machine, value: Value, type: VectorType, at: Span): Value {
  if (value.kind === "unknown" && !value.origin) return unknown(type, value);
  const parts = componentsOf(machine, value, type.length, at).map((part) => convert(machine, part, type.of, at));
  return aggregate(type, parts);
}

/** The same bytes under another type. A variable cannot be followed through that: it is forgotten, and only its provenance is given. */
export function reinterpret(machine: Machine, place: Place, type: Type, at: Span): Place | Provenance {
  if (isUnresolved(type) || type.kind === "void" || place.type === type) return place;
  if (place.kind === "memory")
    return { kind: "memory", type, region: place.region, offset: place.offset, subscript: place.subscript };
  if (type.kind === "struct" && place.type.kind === "struct") return place;
  const from = holdsIndex(place.slot.value) ? WRITTEN_UNSEEN : REREAD_DATA;
  forget(machine, place, from, at);
  return from;
}

function toPointer(machine: Machine, value: Value, type: IndirectType, at: Span): Value {
  if (value.kind === "number") return value;
  if (value.kind !== "pointer") return unknown(type, provenanceOf(value));
  if (value.type === type) return value;
  const place = reinterpret(machine, value.place, type.to, at);
  if (!("kind" in place)) return unknown(type, place);
  const { space } = value.type;
  const isAsWritten = place.type === type.to && space === type.space;
  return {
    kind: "pointer",
    type: isAsWritten ? type : pointerType(place.type, { space, isConst: type.isConst }),
    place,
  };
}

/** The part of a derived struct that is its base. */
function toBase(machine: Machine, value: Value, from: StructType, base: StructType, at: Span): Value {
  const indices = base.fields().map((field) => fieldIndexIn(from, field));
  if (indices.includes(-1)) return opaque(provenanceOf(value), base);
  return aggregate(
    base,
    indices.map((index) => partOfValue(machine, value, integer(index), at)),
  );
}

export function convert(machine: Machine, value: Value, type: Type, at: Span): Value {
  if (value.type === type || isUnresolved(type)) return value;
  switch (type.kind) {
    case "scalar":
      if (value.kind === "number") return convertNumber(value, type);
      if (value.kind !== "pointer") return unknown(type, provenanceOf(value));
      return type === SCALARS.bool ? convertNumber(ONE, type) : opaque(provenanceOf(value), type);
    case "vector":
      return toVector(machine, value, type, at);
    case "pointer":
      return toPointer(machine, value, type, at);
    case "struct":
      return value.type.kind === "struct"
        ? toBase(machine, value, value.type, type, at)
        : opaque(provenanceOf(value), type);
    case "atomic":
    case "function":
    case "nullptr":
      return value;
    default:
      // An array's length may be unknown where its value's is not.
      return type.isDependent && value.type.kind === type.kind ? value : unknown(type, provenanceOf(value));
  }
}

function comparePointers(operator: Operator, left: Value, right: Value): Value {
  const [a, b] = [left, right].map((side) => (side.kind === "pointer" ? side.place : undefined));
  if (a?.kind === "memory" && b?.kind === "memory" && a.region === b.region) {
    const result = binary(operator, a.offset, b.offset);
    return givesTruth(operator) ? result : binary(Operator.Divide, result, exact(SCALARS.long, strideOf(a.type)));
  }
  const isEquality = operator === Operator.Equal || operator === Operator.NotEqual;
  if (isEquality && a?.kind !== "local" && b?.kind !== "local")
    return exact(SCALARS.bool, Number(operator === Operator.NotEqual));
  return opaque(combine(provenanceOf(left), provenanceOf(right)), givesTruth(operator) ? SCALARS.bool : SCALARS.long);
}

function movePointer(operator: Operator, pointer: Pointer, by: Value): Value {
  const count = toNumber(by);
  const signed = operator === Operator.Subtract ? binary(Operator.Subtract, exact(SCALARS.long, 0), count) : count;
  return { kind: "pointer", type: pointer.type, place: offsetPlace(pointer.place, signed) };
}

const isWide = (type: Type): boolean => type.kind === "vector" || type.kind === "matrix" || type.kind === "simd-matrix";

function onVectors(machine: Machine, operator: Operator, left: Value, right: Value, result: Type, at: Span): Value {
  const type = left.type.kind === "vector" ? left.type : right.type;
  const isFollowed = (side: Value): boolean =>
    side.kind === "number" || (side.type.kind === "vector" && (side.kind !== "unknown" || side.origin !== undefined));
  if (
    type.kind !== "vector" ||
    result.kind !== "vector" ||
    type.of.isFloat ||
    !isFollowed(left) ||
    !isFollowed(right)
  ) {
    return unknown(result, marked(combine(provenanceOf(left), provenanceOf(right)), Taint.Data, operator));
  }
  const rights = componentsOf(machine, right, type.length, at);
  const parts = componentsOf(machine, left, type.length, at).map((part, index) => {
    const computed = binary(operator, toNumber(part), toNumber(rights[index] ?? ZERO));
    return givesTruth(operator) ? computed : convertNumber(computed, type.of);
  });
  return aggregate(result, parts);
}

/** `result` is the type that the operator gives. */
export function operate(
  machine: Machine,
  operator: Operator,
  left: Value,
  right: Value,
  result: Type,
  at: Span,
): Value {
  if (left.kind === "number" && right.kind === "number") return binary(operator, left, right);
  if (left.type.kind === "pointer" || right.type.kind === "pointer") {
    const [pointer, other] = left.type.kind === "pointer" ? [left, right] : [right, left];
    if (givesTruth(operator) || other.type.kind === "pointer") return comparePointers(operator, left, right);
    return pointer.kind === "pointer" ? movePointer(operator, pointer, other) : pointer;
  }
  if (isWide(left.type) || isWide(right.type)) return onVectors(machine, operator, left, right, result, at);
  return binary(operator, toNumber(left), toNumber(right));
}
