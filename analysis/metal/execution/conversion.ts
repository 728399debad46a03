// Implicit conversions and casts.
import type { Span } from "../../../core/source.js";
import { conversionsOf, instantiateFunction } from "../semantics/overloads.js";
import { typeEntity } from "../semantics/scope.js";
import {
  type IndirectType,
  indirectType,
  SCALARS,
  type StructType,
  type Type,
  type VectorType,
} from "../semantics/types.js";
import { convertNumber, ONE } from "./arithmetic.js";
import { construct, LIST } from "./construction.js";
import { invoke } from "./invocation.js";
import { EVERY_THREAD } from "./lanes.js";
import type { Machine } from "./machine.js";
import { forget, load, partOfValue } from "./places.js";
import {
  aggregate,
  exact,
  holdsIndex,
  integer,
  type Num,
  opaque,
  type Place,
  type Provenance,
  provenanceOf,
  Taint,
  unknown,
  unknownNumber,
  type Value,
} from "./values.js";

export const WRITTEN_UNSEEN: Provenance = { taint: Taint.Opaque, inputs: EVERY_THREAD, id: 5 };

/** Data under another type. Whether threads agree on it is not known either way. */
const REREAD_DATA: Provenance = { taint: Taint.Data | Taint.Exchanged, inputs: EVERY_THREAD, id: 6 };

/** Calls the struct's conversion function that best gives `wanted`. */
function userConversion(machine: Machine, value: Value, type: StructType, wanted: Type, at: Span): Value | undefined {
  const known = type.scope.once(conversionsOf, () => new Map<string, ReturnType<typeof instantiateFunction>>());
  if (!known.has(wanted.key)) {
    const instances = conversionsOf(type).flatMap(
      (placed) =>
        instantiateFunction(placed, placed.declaration.templateParameters?.length ? [typeEntity(wanted)] : []) ?? [],
    );
    known.set(wanted.key, instances.find(({ returns }) => returns.key === wanted.key) ?? instances[0]);
  }
  const instance = known.get(wanted.key);
  const result = instance && invoke(machine, instance, [], machine.newVariable(type, value), at);
  const converted = result && load(machine, result, at);
  return converted?.type.kind === "struct" ? undefined : converted;
}

export function toNumber(machine: Machine, value: Value, at: Span): Num {
  if (value.kind === "number") return value;
  if (value.kind === "pointer") return ONE;
  if (value.type.kind === "opaque" && value.type.stands) return exact(value.type.stands.type, value.type.stands.value);
  const converted =
    value.type.kind === "struct" ? userConversion(machine, value, value.type, SCALARS.int, at) : undefined;
  if (converted?.kind === "number") return converted;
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
  if (type.kind === "opaque" || place.type.key === type.key) return place;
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
  if (value.type.key === type.key) return value;
  const place = reinterpret(machine, value.place, type.to, at);
  if (!("kind" in place)) return unknown(type, place);
  const { space } = value.type;
  const isAsWritten = place.type === type.to && space === type.space;
  return {
    kind: "pointer",
    type: isAsWritten ? type : indirectType("pointer", place.type, space, type.toConst),
    place,
  };
}

export function convert(machine: Machine, value: Value, type: Type, at: Span): Value {
  if (value.kind === "number" && type.kind === "scalar") return convertNumber(value, type);
  if (type.kind === "opaque" || value.type.key === type.key) return value;
  if (value.kind === "aggregate" && value.type === LIST) {
    return construct(
      machine,
      type,
      value.parts.flatMap((part) => part ?? []),
      undefined,
      at,
    );
  }
  if (type.kind === "struct") return construct(machine, type, [value], undefined, at);
  if (type.kind === "scalar" && value.type.kind === "opaque" && value.type.stands)
    return convertNumber(toNumber(machine, value, at), type);
  const source = (value.type.kind === "struct" && userConversion(machine, value, value.type, type, at)) || value;
  switch (type.kind) {
    case "scalar":
      if (source.kind === "pointer")
        return type === SCALARS.bool ? convertNumber(ONE, type) : opaque(provenanceOf(source), type);
      return source.kind === "number" ? convertNumber(source, type) : unknown(type, provenanceOf(source));
    case "vector":
      return toVector(machine, source, type, at);
    case "pointer":
      return toPointer(machine, source, type, at);
    case "atomic":
      return source;
    default:
      return unknown(type, provenanceOf(source));
  }
}
