// One value from two: thread by thread where the choice is known, or blurred where it depends on data.
import { times } from "../../../core/collections.js";
import { commonType, partType, type Type } from "../sema/index.js";
import { isConstant } from "./arithmetic.js";
import { keyOfKnownPart, sameLanes } from "./lane-arithmetic.js";
import { Column, joinInputs, mix } from "./lanes.js";
import {
  aggregate,
  combine,
  type Fuzz,
  inputsOf,
  lanesOf,
  marked,
  Num,
  opaque,
  type Place,
  type Pointer,
  type Provenance,
  provenanceOf,
  SAMPLE,
  Taint,
  type Unknown,
  unknown,
  unknownNumber,
  type Value,
} from "./values.js";

/** `flags` picks the first value for a thread; without it, unknown data does. */
export interface Choice extends Provenance {
  readonly flags?: Column | undefined;
}

export const choiceBy = (flags: Column, taint = 0): Choice => ({ flags, inputs: flags, taint, id: 3 });

function selectNumbers(first: Num, second: Num, flags: Column, from: Provenance): Num {
  const type = first.type === second.type ? first.type : commonType(first.type, second.type);
  if (type.isFloat && (first.fuzz || second.fuzz)) return unknownNumber(type, from);
  const pick = (thread: number): number => (flags.values[thread] ? first : second).at(thread);
  const lanes = lanesOf(
    flags.derive(`?${keyOfKnownPart(first)} ${keyOfKnownPart(second)}`, () => Column.from(flags.values.length, pick)),
  );
  const fuzz = first.fuzz && second.fuzz ? first.fuzz : (first.fuzz ?? second.fuzz) && SAMPLE;
  return new Num(type, 0, lanes, fuzz, fuzz ? from.inputs : inputsOf(lanes), from.taint, from.id, undefined);
}

function blurNumbers(first: Num, second: Num, from: Provenance): Num {
  const type = first.type === second.type ? first.type : commonType(first.type, second.type);
  if (type.isFloat) return unknownNumber(type, from);
  // An index that differs by thread is the likelier sample: the other is usually a placeholder.
  const sample = second.lanes && !first.lanes ? second : first;
  const fuzz: Fuzz =
    isConstant(first) && isConstant(second)
      ? { stride: second.value - first.value, count: 2 }
      : (sample.fuzz ?? SAMPLE);
  return new Num(type, sample.value, sample.lanes, fuzz, from.inputs, from.taint, from.id, undefined);
}

function mergeNumbers(first: Num, second: Num, choice: Choice): Num {
  if (first === second) return first;
  const isSame = isConstant(first) && isConstant(second) ? first.value === second.value : first.id === second.id;
  if (isSame && first.value === second.value && sameLanes(first.lanes, second.lanes))
    return first.tainted(second.taint);
  const isExact = choice.flags && !first.fuzz && !second.fuzz;
  const from: Provenance = {
    taint: first.taint | second.taint | choice.taint,
    inputs: isExact ? first.inputs : joinInputs(joinInputs(first.inputs, second.inputs), choice.inputs),
    id: mix(mix(first.id, second.id), choice.id),
  };
  return choice.flags ? selectNumbers(first, second, choice.flags, from) : blurNumbers(first, second, from);
}

export function mergePlaces(first: Place, second: Place, choice: Choice): Place | undefined {
  if (first.kind === "memory" && second.kind === "memory" && first.region === second.region) {
    return {
      kind: "memory",
      type: first.type,
      region: first.region,
      offset: mergeNumbers(first.offset, second.offset, choice),
    };
  }
  if (first.kind !== "local" || second.kind !== "local" || first.slot !== second.slot) return undefined;
  if (first.path.length !== second.path.length) return undefined;
  const path = first.path.map((step, index) => mergeNumbers(step, second.path[index] ?? step, choice));
  return { ...first, path, subscript: undefined };
}

function mergePointer(pointer: Pointer, other: Value, choice: Choice, isFirst: boolean): Value | undefined {
  // Whoever holds the null pointer does not follow it.
  if (other.kind === "number") return pointer;
  if (other.kind !== "pointer") return undefined;
  const place = isFirst
    ? mergePlaces(pointer.place, other.place, choice)
    : mergePlaces(other.place, pointer.place, choice);
  return place && { kind: "pointer", type: pointer.type, place };
}

/** A part of a value of which only the provenance is known. */
export const partOfUnknown = (whole: Unknown, type: Type, index: Provenance): Value =>
  unknown(type, combine(whole, index));

function mergeAggregates(first: Value, second: Value, choice: Choice): Value {
  const sides = [first, second].map((side) =>
    side.kind === "aggregate" ? side : aggregate(side.type, [], side.kind === "unknown" ? side : undefined),
  );
  const [a = aggregate(first.type, []), b = a] = sides;
  const partAt = (side: typeof a, index: number): Value | undefined => {
    const type = partType(side.type, index);
    return side.parts[index] ?? (side.rest && type && partOfUnknown(side.rest, type, marked(side.rest, 0, index)));
  };
  const parts = times(Math.max(a.parts.length, b.parts.length), (index) =>
    a.parts[index] === b.parts[index] ? a.parts[index] : mergeValues(partAt(a, index), partAt(b, index), choice),
  );
  const rest = mergeValues(a.rest, b.rest, choice);
  return aggregate(first.type, parts, rest?.kind === "unknown" ? rest : undefined);
}

/** A value that was never set gives way to the other. */
export function mergeValues(first: Value | undefined, second: Value | undefined, choice: Choice): Value | undefined {
  if (first === second || !second) return first;
  if (!first) return second;
  if (first.kind === "number" && second.kind === "number") return mergeNumbers(first, second, choice);
  if (first.kind === "aggregate" || second.kind === "aggregate") return mergeAggregates(first, second, choice);
  const from = combine(combine(provenanceOf(first), provenanceOf(second)), choice);
  if (first.kind === "pointer") return mergePointer(first, second, choice, true) ?? opaque(from, first.type);
  if (second.kind === "pointer") return mergePointer(second, first, choice, false) ?? opaque(from, second.type);
  if (first.kind === "closure") return opaque(from, first.type);
  return unknown(first.type, marked(from, choice.flags ? 0 : Taint.Data));
}
