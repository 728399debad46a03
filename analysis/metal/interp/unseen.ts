// Calls and members whose code the analysis does not have. They may do anything with their arguments, and prove nothing.
import type { SourceFile, Span } from "../../../core/source.js";
import { isWritableReference, spell, type Type, type TypedCall, type TypedUnresolved, UNKNOWN } from "../sema/index.js";
import { BARRIER_NAMES } from "../stdlib/index.js";
import { mentionsOf } from "../units/mentions.js";
import { missingIncludes } from "../units/whole.js";
import { hashText } from "./lanes.js";
import type { Machine } from "./machine.js";
import { forget, load } from "./places.js";
import { callOnTensors } from "./tensors.js";
import {
  holdsIndex,
  isPlace,
  marked,
  opaque,
  provenanceOf,
  provenanceOfAll,
  type Region,
  type Result,
  Taint,
  unknown,
  type Value,
  WRITTEN_UNSEEN,
} from "./values.js";

/** The threadgroup memory that a value gives access to. */
export const sharedRegionsIn = (result: Result | undefined): readonly Region[] => addSharedRegions(result, []);

export function sharedRegionsAmong(results: readonly (Result | undefined)[], regions: Region[] = []): Region[] {
  for (let at = 0; at < results.length; at++) addSharedRegions(results[at], regions);
  return regions;
}

function addSharedRegions(result: Result | undefined, regions: Region[]): Region[] {
  switch (result?.kind) {
    case "memory":
      if (result.region.space === "threadgroup") regions.push(result.region);
      return regions;
    case "local":
      return addSharedRegions(result.slot.value, regions);
    case "pointer":
      // Pointers between variables can form a ring, so they are followed one step only.
      return result.place.kind === "memory" ? addSharedRegions(result.place, regions) : regions;
    case "aggregate":
      return sharedRegionsAmong(result.parts, regions);
    default:
      return regions;
  }
}

/** `mayWait` is for a function that may hold a barrier and write through its arguments. */
export function callUnseen(
  machine: Machine,
  name: string,
  operands: readonly Result[],
  at: Span,
  mayWait: boolean,
  type: Type = UNKNOWN,
): Value {
  const values = operands.map((operand) =>
    operand.kind === "memory" && mayWait ? operand.offset : load(machine, operand, at),
  );
  const onTensors = mayWait ? undefined : callOnTensors(machine, name, values, type, at);
  if (onTensors) return onTensors;
  const regions = [...values, ...(mayWait ? operands : [])].flatMap(sharedRegionsIn);
  for (const region of regions) machine.observer.lose(region);
  if (mayWait) machine.observer.assumeBarrier();
  if (mayWait || regions.length > 0) machine.observer.gap(at, "a call could not be followed", name);
  for (const [index, value] of values.entries()) {
    const operand = operands[index];
    const target = value.kind === "pointer" ? value.place : undefined;
    if (target?.kind === "local") forget(machine, target, WRITTEN_UNSEEN, at);
    // Data may come back through a reference; an index that is passed along almost never changes.
    const isData = value.kind !== "pointer" && (value.kind !== "number" || value.type.isFloat);
    if (mayWait && isData && operand && isPlace(operand) && operand.kind === "local") {
      forget(machine, { ...operand, extent: undefined }, WRITTEN_UNSEEN, at);
    }
  }
  return opaque(provenanceOfAll(values), type.kind === "pointer" ? UNKNOWN : type);
}

/** A call of a known function that is only declared, or cannot be run. */
export function callWithoutBody(
  machine: Machine,
  { callee, span, type }: TypedCall,
  operands: readonly Result[],
): Value {
  const { declaration, parameters, scope } = callee;
  const result = callUnseen(machine, declaration.name, operands, span, !declaration.body && !scope.struct, type);
  for (const [index, operand] of operands.entries()) {
    if (operand.kind === "local" && isWritableReference((parameters[index] ?? parameters.at(-1))?.type))
      forget(machine, { ...operand, extent: undefined }, WRITTEN_UNSEEN, span);
  }
  return result;
}

/** Code that may hold a barrier and write any threadgroup memory. */
export function runUnseen({ observer }: Machine, at: Span, reason: string, detail?: string): void {
  observer.gap(at, reason, detail);
  observer.assumeBarrier();
  observer.lose(undefined);
}

/** The compiler's own way to read an input attribute from a helper. */
const INPUT_PREFIX = "__metal_get_";

/** A hole for statements, or a function from text that is out of sight. A name such as `T` is taken for a type. */
function mayBeHostCode(name: string, { embedding }: SourceFile): boolean {
  if (embedding?.extent !== "part") return false;
  return embedding.statements.has(name) || !(embedding.supplied.has(name) || /^[A-Z][A-Za-z]*$/.test(name));
}

function mayWait(machine: Machine, { form, name, candidates }: TypedUnresolved): boolean {
  const unit = machine.frame.instance?.scope.program.unit;
  if (!unit) return false;
  // With every include found, a function that nothing declares can only be the library's, or a template's member.
  if (!candidates) return form === "call" && (missingIncludes(unit).length > 0 || mayBeHostCode(name, unit.main));
  if (candidates.length === 0) return unit.named(name).length > 0;
  return candidates.some(
    ({ scope: { position } }) => position.item && mentionsOf(unit).holds(position.item, BARRIER_NAMES),
  );
}

/** A call for which no function could be chosen. */
export function callUnresolved(machine: Machine, call: TypedUnresolved, operands: readonly Result[]): Value {
  const { name, span, type } = call;
  if (span.file.embedding?.statements.has(name)) {
    machine.observer.gap(span, "a hole stands for code that is not known");
    machine.observer.lose(undefined);
  }
  const input =
    name.startsWith(INPUT_PREFIX) && machine.input(name.slice(INPUT_PREFIX.length), operands[0]?.type ?? UNKNOWN, span);
  return (
    input ||
    callUnseen(
      machine,
      name === "operator()" ? "a function object" : name,
      operands,
      span,
      mayWait(machine, call),
      type,
    )
  );
}

/** A member of a type that is not known, such as a struct from a header that was not found. */
export function unknownMember(machine: Machine, object: Result, name: string, at: Span, type: Type = UNKNOWN): Result {
  if (object.kind === "memory" && object.region.space === "threadgroup") {
    machine.observer.lose(object.region);
    machine.observer.gap(at, "a type is not known", spell(object.type));
    return opaque(object.offset);
  }
  if (object.kind === "memory")
    return unknown(type, marked(marked(object.offset, 0, object.region.id), Taint.Data, hashText(name)));
  const value = load(machine, object, at);
  // A part of what is exactly known is no data, although it cannot be picked out.
  return unknown(type, marked(provenanceOf(value), holdsIndex(value) ? Taint.Opaque : Taint.Data, hashText(name)));
}
