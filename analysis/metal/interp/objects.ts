// Making variables and the values that fill them, and finding a field in one.

import { times } from "../../../core/collections.js";
import type { Span } from "../../../core/source.js";
import type { VariableDeclaration } from "../../../grammars/metal/tree.js";
import { functionConstantKey } from "../kernels/value-keys.js";
import {
  type ArrayType,
  copiedBy,
  type Field,
  fieldIndexIn,
  hasInitializer,
  isIndirect,
  isUnresolved,
  type LocalVariable,
  type Type,
  type VectorType,
} from "../sema/index.js";
import { convertNumber, ZERO } from "./arithmetic.js";
import { hashText } from "./lanes.js";
import type { Frame, Machine } from "./machine.js";
import { bufferPointer, newRegion } from "./memory.js";
import { type Choice, mergePlaces } from "./merging.js";
import { componentsOf, convert } from "./operations.js";
import { forget, load, MAX_TRACKED_PARTS, partOfPlace, peek, throughReference } from "./places.js";
import { unknownMember } from "./unseen.js";
import {
  aggregate,
  type Closure,
  integer,
  isPlace,
  marked,
  NOTHING,
  opaque,
  type Place,
  provenanceOfAll,
  type Result,
  Taint,
  unknown,
  type Value,
  WRITTEN_UNSEEN,
} from "./values.js";

/** The place that a result is, or a temporary that holds it. */
export const inPlace = (machine: Machine, result: Result, type = result.type): Place =>
  isPlace(result) ? result : machine.newVariable(type, result);

export function holding(machine: Machine, type: Type, value: Value | undefined): Place {
  // A variable of unknown type holds whatever it is given, and a pointer keeps what it truly points to.
  const takesOver = isUnresolved(type) || (type.kind === "pointer" && value?.kind === "pointer");
  return machine.newVariable(takesOver && value ? value.type : type, value);
}

/** The place of a parameter or variable of this type that starts as `source`. */
export function bind(machine: Machine, type: Type, source: Result, at: Span): Place {
  if (type.kind !== "reference") return holding(machine, type, convert(machine, load(machine, source, at), type, at));
  return isPlace(source) ? source : bind(machine, type.to, source, at);
}

/** One of two objects, to be written. Where no one place stands for both, what they hold is no longer known. */
export function eitherPlace(machine: Machine, first: Result, second: Result, choice: Choice, at: Span): Result {
  const merged = isPlace(first) && isPlace(second) && mergePlaces(first, second, choice);
  if (merged) return merged;
  for (const object of [first, second]) {
    if (object.kind === "local") forget(machine, object, WRITTEN_UNSEEN, at);
    else if (object.kind === "memory" && object.region.space === "threadgroup") {
      machine.observer.lose(object.region);
      machine.observer.gap(at, "an address could not be followed");
    }
  }
  return opaque(WRITTEN_UNSEEN, first.type);
}

/** A lambda sees the frames around it, but has its own copy of each variable that it captures by value. */
export function closureOf(machine: Machine, type: Type, at: Span): Closure {
  const copied = copiedBy(type);
  const withCopies = (frame: Frame): Frame => {
    const places = frame.places.slice();
    for (const { owner, index } of copied) {
      const place = owner === frame.instance ? places[index] : undefined;
      if (place?.kind === "local") places[index] = machine.newVariable(place.type, peek(machine, place, at));
    }
    return { ...frame, places, outer: frame.outer && withCopies(frame.outer) };
  };
  return { kind: "closure", type, frame: copied.length > 0 ? withCopies(machine.frame) : machine.frame };
}

export function threadgroupVariable(machine: Machine, variable: LocalVariable): Place {
  const known = machine.singletons.get(variable);
  if (known) return known;
  const { name, at, type, declaration } = variable;
  const place = newRegion(name, "threadgroup", at, type, true);
  machine.singletons.set(variable, place);
  if (hasInitializer(declaration)) machine.observer.lose(place.region);
  return place;
}

/** A value that the host supplies: a function constant, a built-in input or a bound resource. */
export function suppliedValue(machine: Machine, declaration: VariableDeclaration, type: Type): Value {
  const { name, nameAt: at, attributes } = declaration;
  const [input] = attributes.flatMap((attribute) => machine.input(attribute.name, type, at) ?? []);
  if (input) return input;
  if (isIndirect(type)) return bufferPointer(name, type, at);
  const isGuessable = type.kind === "scalar" && !type.isFloat;
  const guessed = isGuessable ? machine.guess({ key: functionConstantKey(name), at, type }) : undefined;
  return guessed ?? unknown(type, marked(NOTHING, Taint.Data, hashText(name)));
}

/** The object may be of a struct that is derived from the field's own. */
export function fieldOf(machine: Machine, object: Result, field: Field, at: Span): Result {
  if (object.type.kind !== "struct") return unknownMember(machine, object, field.name, at, field.type);
  const index = fieldIndexIn(object.type, field);
  if (index === -1) return opaque(NOTHING, field.type);
  return throughReference(machine, partOfPlace(inPlace(machine, object), integer(index)), at);
}

/** A vector from scalars and shorter vectors. What they leave is zero. */
export function vectorOf(machine: Machine, type: VectorType, values: readonly Value[], at: Span): Value {
  if (values.some((value) => isUnresolved(value.type))) return unknown(type, provenanceOfAll(values));
  const given: Value[] = [];
  for (const value of values)
    given.push(...(value.type.kind === "vector" ? componentsOf(machine, value, value.type.length, at) : [value]));
  const parts = times(type.length, (index) => convert(machine, given[index] ?? ZERO, type.of, at));
  return aggregate(type, parts);
}

export function arrayOf(type: ArrayType, parts: readonly Value[]): Value {
  const length = type.length ?? parts.length;
  if (length > MAX_TRACKED_PARTS) return unknown(type, marked(provenanceOfAll(parts), Taint.Data));
  const zero = type.of.kind === "scalar" ? convertNumber(ZERO, type.of) : undefined;
  return aggregate(
    type,
    times(length, (index) => parts[index] ?? zero),
  );
}
