// The arguments that a launch gives an entry point.

import type { Span } from "../../../core/source.js";
import type { Attribute } from "../../../grammars/metal/tree.js";
import { SIMD_WIDTH } from "../../gpu.js";
import { binary, convertNumber } from "../interp/arithmetic.js";
import { EVERY_THREAD, hashText, simdGroupOf } from "../interp/lanes.js";
import { type Machine, threadColumn } from "../interp/machine.js";
import { bufferPointer } from "../interp/memory.js";
import { aggregate, exact, type Num, type Result, Taint, unknown, type Value, varying } from "../interp/values.js";
import { attributesOfField } from "../kernels/marked-kernels.js";
import { Operator, SCALARS, type Type } from "../sema/index.js";
import { GROUP_KEY, GROUPS_KEY, type Launch } from "./launch.js";

const QUAD = 4;
const { uint } = SCALARS;

export const PER_THREAD_INPUTS: ReadonlySet<string> = new Set([
  "thread_position_in_grid",
  "thread_position_in_threadgroup",
  "thread_index_in_threadgroup",
  "thread_index_in_simdgroup",
  "thread_index_in_quadgroup",
  "simdgroup_index_in_threadgroup",
  "quadgroup_index_in_threadgroup",
]);

function component(machine: Machine, { shape }: Launch, attribute: string, axis: number, at: Span): Num | undefined {
  const extent = shape[axis] ?? 1;
  const perThread = (name: string, compute: (thread: number) => number): Num =>
    varying(uint, threadColumn(machine, name, compute), 0, hashText(name));
  const sized = (value: number): Num => exact(uint, value, Taint.Size);
  const guessed = (key: string, taint: number): Num =>
    machine.guess({ key: `${key}${axis}`, at, type: uint }, undefined, taint) ?? exact(uint, 0);
  const below = shape.slice(0, axis).reduce((product, side) => product * side, 1);
  const local = (): Num =>
    extent === 1
      ? sized(0)
      : perThread(extent === machine.size ? "index" : `local${axis}`, (thread) => Math.floor(thread / below) % extent);
  switch (attribute.replace(/^dispatch_/, "")) {
    case "thread_position_in_threadgroup":
      return local();
    case "thread_index_in_threadgroup":
      return perThread("index", (thread) => thread);
    case "thread_index_in_simdgroup":
      return perThread("lane", (thread) => thread % SIMD_WIDTH);
    case "thread_index_in_quadgroup":
      return perThread("corner", (thread) => thread % QUAD);
    case "simdgroup_index_in_threadgroup":
      return perThread("simd", simdGroupOf);
    case "quadgroup_index_in_threadgroup":
      return perThread("quad", (thread) => Math.floor(thread / QUAD));
    case "threads_per_threadgroup":
      return sized(extent);
    case "simdgroups_per_threadgroup":
      return sized(Math.ceil(machine.size / SIMD_WIDTH));
    case "quadgroups_per_threadgroup":
      return sized(Math.ceil(machine.size / QUAD));
    case "threads_per_simdgroup":
    case "thread_execution_width":
      return exact(uint, SIMD_WIDTH);
    case "threadgroup_position_in_grid":
      return guessed(GROUP_KEY, Taint.Group);
    case "thread_position_in_grid":
      return binary(
        Operator.Add,
        binary(Operator.Multiply, guessed(GROUP_KEY, Taint.Group), exact(uint, extent)),
        local(),
      );
    case "threadgroups_per_grid":
      return guessed(GROUPS_KEY, Taint.Argument);
    case "threads_per_grid":
      return binary(Operator.Multiply, guessed(GROUPS_KEY, Taint.Argument), sized(extent));
    default:
      return undefined;
  }
}

export function inputValue(
  machine: Machine,
  launch: Launch,
  attribute: string,
  type: Type,
  at: Span,
): Value | undefined {
  const element = type.kind === "vector" ? type.of : type.kind === "scalar" ? type : uint;
  const parts = Array.from({ length: type.kind === "vector" ? type.length : 1 }, (_, axis) => {
    const value = component(machine, launch, attribute, axis, at);
    return value && convertNumber(value, element);
  });
  return parts[0] && type.kind === "vector" ? aggregate(type, parts) : parts[0];
}

interface Declared {
  readonly name: string;
  readonly nameAt: Span;
  readonly attributes: readonly Attribute[];
}

/** `isEntry` is false for a helper that is run on its own, of whose arguments nothing is known. */
export function argumentFor(
  machine: Machine,
  { name, nameAt, attributes }: Declared,
  type: Type,
  isEntry: boolean,
): Result {
  const [input] = attributes.flatMap((attribute) => machine.input(attribute.name, type, nameAt) ?? []);
  if (input) return input;
  const isShared = attributes.some((attribute) => /^(?:texture|sampler|buffer)$/.test(attribute.name));
  const from = {
    taint: Taint.Data,
    inputs: isShared || attributes.length === 0 ? undefined : EVERY_THREAD,
    id: hashText(name),
  };
  if (type.kind === "pointer" || type.kind === "reference") {
    if (type.space === "thread") return unknown(type.kind === "pointer" ? type : type.to, from);
    const pointer = bufferPointer(name, type, nameAt);
    return type.kind === "pointer" ? pointer : pointer.place;
  }
  if (type.kind !== "struct" || !isEntry || attributes.length > 0) return unknown(type, from);
  const members = type.fields().map((field) => {
    const member = argumentFor(
      machine,
      { ...field.declaration, attributes: attributesOfField(field) },
      field.type,
      isEntry,
    );
    if (member.kind !== "memory" && member.kind !== "local") return member;
    return field.type.kind === "reference"
      ? ({ kind: "pointer", type: field.type, place: member } as const)
      : undefined;
  });
  return aggregate(type, members);
}
