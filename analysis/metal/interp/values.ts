// What an expression evaluates to, for all threads at once. Values never change; variables are slots that hold them.
import type { Span } from "../../../core/source.js";
import type { AddressSpace } from "../../../grammars/metal/tree.js";
import type { Operator } from "../sema/index.js";
import { type IndirectType, SCALARS, type ScalarType, type Type, UNKNOWN } from "../sema/index.js";
import { type Column, EVERY_THREAD, type Inputs, joinInputs, type Lanes, mix } from "./lanes.js";
import type { Frame } from "./machine.js";
import type { Mask } from "./mask.js";

/** What a value rests on. Bits. */
export enum Taint {
  /** A guessed argument or function constant. */
  Argument = 1,
  /** The threadgroup's position in the grid. */
  Group = 2,
  /** The threadgroup's size. */
  Size = 4,
  /** Loaded data. */
  Data = 8,
  /** Something that the analysis could not follow. Never evidence. */
  Opaque = 16,
  /** A variable that was assigned after its declaration. */
  Mutable = 32,
  /** On control flow only: a counter or a thread's index was tested against something uncertain. */
  Bounded = 64,
  /** A step such as a butterfly shuffle, after which threads may well agree although their inputs differ. */
  Exchanged = 128,
  /** On control flow only: a condition that can differ by thread, whether or not it does in this launch. */
  PerThread = 256,
  /** Written by code that a shortcut left out. If it comes to matter, the run is repeated without that shortcut. */
  Skipped = 512,
  /** On control flow only: a guess picked this arm for all threads. */
  Chosen = 1024,
  /** Loaded from threadgroup memory. */
  Shared = 2048,
  /** Code that other arguments or data would have run could have changed it. Only a thorough run tells. */
  Unsettled = 4096,
}

export const UNCERTAIN = Taint.Argument | Taint.Group | Taint.Size | Taint.Data | Taint.Opaque | Taint.Skipped;

export const GUESSED = Taint.Argument | Taint.Data;

/** An unknown addend: `stride` times one of 0 to `count - 1`. */
export interface Fuzz {
  readonly stride: number;
  readonly count: number;
}

export const ANY: Fuzz = { stride: 1, count: Number.POSITIVE_INFINITY };
/** The known part is just one value that it can have. */
export const SAMPLE: Fuzz = { stride: 0, count: 1 };

/** A uniform input that the host chooses, and that the analysis has given a value. */
export interface Guess {
  readonly key: string;
  readonly at: Span;
  readonly type: ScalarType;
  /** For an element of a device array, its index: such arrays often hold offsets, so the first is guessed lower than the rest. */
  readonly rank?: number;
}

/** How a number follows from guesses, so that others can be tried without running the kernel again. */
export type Term =
  | { readonly guess: Guess; readonly size: number }
  | {
      readonly guess?: undefined;
      readonly size: number;
      readonly operator: Operator;
      /** The type in which the operator works. */
      readonly within: ScalarType;
      readonly left: Num;
      readonly right: Num;
    };

export interface Provenance {
  readonly taint: number;
  readonly inputs: Inputs;
  /** Equal for values that were computed in the same way from the same things. */
  readonly id: number;
}

/** Most fields are only declared: defining them first would double the cost of the commonest allocation. */
export class Num implements Provenance {
  declare readonly kind: "number";
  declare readonly type: ScalarType;
  /** For all threads; `lanes` adds what differs by thread. Defined first, or V8 would box each one as a double. */
  readonly value: number;
  declare readonly lanes: Lanes | undefined;
  /** Undefined where the number is known exactly. */
  declare readonly fuzz: Fuzz | undefined;
  declare readonly inputs: Inputs;
  declare readonly taint: number;
  declare readonly id: number;
  declare readonly term: Term | undefined;

  constructor(
    type: ScalarType,
    value: number,
    lanes: Lanes | undefined,
    fuzz: Fuzz | undefined,
    inputs: Inputs,
    taint: number,
    id: number,
    term: Term | undefined,
  ) {
    this.kind = "number";
    this.type = type;
    this.value = value;
    this.lanes = lanes;
    this.fuzz = fuzz;
    this.inputs = inputs;
    this.taint = taint;
    this.id = id;
    this.term = term;
  }

  at(thread: number): number {
    const { lanes } = this;
    return lanes ? (lanes.column.values[thread] ?? 0) * lanes.scale + this.value : this.value;
  }

  /** The lowest value of its known part, among all threads, active or not. */
  get low(): number {
    const { lanes } = this;
    return lanes ? (lanes.scale > 0 ? lanes.column.min : lanes.column.max) * lanes.scale + this.value : this.value;
  }

  get high(): number {
    const { lanes } = this;
    return lanes ? (lanes.scale > 0 ? lanes.column.max : lanes.column.min) * lanes.scale + this.value : this.value;
  }

  tainted(taint: number): Num {
    if ((this.taint | taint) === this.taint) return this;
    return new Num(this.type, this.value, this.lanes, this.fuzz, this.inputs, this.taint | taint, this.id, this.term);
  }
}

/** Something that is no scalar, and of which only the provenance is known. */
export interface Unknown extends Provenance {
  readonly kind: "unknown";
  readonly type: Type;
  /** For a copy of uniform, read-only memory: its parts are still loaded from there, and so can be guessed. */
  readonly origin: MemoryPlace | undefined;
}

/** A vector, matrix, array or struct. */
export interface Aggregate {
  readonly kind: "aggregate";
  readonly type: Type;
  readonly parts: readonly (Value | undefined)[];
  /** Gives the parts that are undefined; without it they were never set. */
  readonly rest: Unknown | undefined;
}

/** A pointer, or a reference that is stored in a field. */
export interface Pointer {
  readonly kind: "pointer";
  readonly type: IndirectType;
  readonly place: Place;
}

/** A lambda, with the frame whose variables it sees; or a function's name, whose type says all. */
export interface Closure {
  readonly kind: "closure";
  readonly type: Type;
  readonly frame: Frame;
}

export type Value = Num | Unknown | Aggregate | Pointer | Closure;

/** A buffer or a threadgroup variable. Regions never overlap. */
export interface Region {
  readonly name: string;
  readonly space: AddressSpace;
  readonly declaredAt: Span;
  /** A variable's type; for an argument, an array of what it points to. */
  readonly type: Type;
  /** Undefined where the host chooses it. */
  readonly size: number | undefined;
  readonly id: number;
  /** Counts the writes so far, so that a load between two of them is known to repeat. */
  version: number;
}

export interface Slot {
  readonly type: Type;
  value: Value | undefined;
  readonly born: number;
  /** The threads and the control taint at its declaration: writes under the same need no merging. */
  readonly mask: Mask;
  readonly control: number;
}

/** A subscript to hold against its array's length, if the element is then read or written. */
export interface Subscript {
  readonly at: Span;
  readonly index: Num;
  readonly length: number;
  readonly outer: Subscript | undefined;
}

export interface LocalPlace {
  readonly kind: "local";
  readonly type: Type;
  readonly slot: Slot;
  readonly path: readonly Num[];
  /** The length of the array that the last step of `path` indexes. */
  readonly extent?: number | undefined;
  readonly subscript?: Subscript | undefined;
}

export interface MemoryPlace {
  readonly kind: "memory";
  readonly type: Type;
  readonly region: Region;
  /** In bytes. */
  readonly offset: Num;
  readonly subscript?: Subscript | undefined;
}

export type Place = LocalPlace | MemoryPlace;

export type Result = Value | Place;

export const isPlace = (result: Result): result is Place => result.kind === "local" || result.kind === "memory";

export function exact(type: ScalarType, value: number, taint = 0, term?: Term): Num {
  return new Num(
    type,
    value,
    undefined,
    undefined,
    undefined,
    taint,
    mix(1, type.isFloat ? value * 65536 : value),
    term,
  );
}

export const lanesOf = (column: Column): Lanes => ({ column, scale: 1 });

export const inputsOf = (lanes: Lanes | undefined): Inputs =>
  lanes && lanes.scale !== 0 && lanes.column.min !== lanes.column.max ? lanes.column : undefined;

export function varying(type: ScalarType, column: Column, taint: number, id: number): Num {
  const lanes = lanesOf(column);
  return new Num(type, 0, lanes, undefined, inputsOf(lanes), taint, id, undefined);
}

const smallIntegers = new Array<Num | undefined>(256).fill(undefined);

export function integer(value: number): Num {
  if (!(value >= 0 && value < smallIntegers.length && Number.isInteger(value))) return exact(SCALARS.int, value);
  smallIntegers[value] ??= exact(SCALARS.int, value);
  return smallIntegers[value];
}

export function unknownNumber(type: ScalarType, { inputs, taint, id }: Provenance, fuzz: Fuzz = ANY): Num {
  return new Num(type, 0, undefined, fuzz, inputs, taint, id, undefined);
}

export const blurred = (type: Type, { taint, inputs, id }: Provenance, origin?: MemoryPlace): Unknown => ({
  kind: "unknown",
  type,
  taint,
  inputs,
  id,
  origin,
});

export const unknown = (type: Type, from: Provenance): Num | Unknown =>
  type.kind === "scalar" ? unknownNumber(type, from) : blurred(type, from);

export const NOTHING: Provenance = { taint: 0, inputs: undefined, id: 0 };

export const WRITTEN_UNSEEN: Provenance = { taint: Taint.Opaque, inputs: EVERY_THREAD, id: 5 };

export const combine = (left: Provenance, right: Provenance): Provenance => ({
  taint: left.taint | right.taint,
  inputs: joinInputs(left.inputs, right.inputs),
  id: mix(left.id, right.id),
});

export const marked = ({ inputs, taint, id }: Provenance, more: number, salt = 0): Provenance => ({
  taint: taint | more,
  inputs,
  id: mix(id, salt),
});

export function provenanceOf(value: Value | undefined): Provenance {
  switch (value?.kind) {
    case "number":
    case "unknown":
      return value;
    case "aggregate":
      return value.parts.reduce<Provenance>((sum, part) => combine(sum, provenanceOf(part)), value.rest ?? NOTHING);
    case "pointer":
      return value.place.kind === "memory"
        ? marked(value.place.offset, 0, value.place.region.id)
        : value.place.path.reduce<Provenance>(combine, NOTHING);
    default:
      return NOTHING;
  }
}

export const provenanceOfAll = (values: readonly Value[]): Provenance =>
  values.reduce<Provenance>((sum, value) => combine(sum, provenanceOf(value)), NOTHING);

/** The result of something that the analysis could not follow. */
export const opaque = (from: Provenance, type: Type = UNKNOWN): Num | Unknown =>
  unknown(type, marked(from, Taint.Opaque));

export const aggregate = (type: Type, parts: readonly (Value | undefined)[], rest?: Unknown): Aggregate => ({
  kind: "aggregate",
  type,
  parts,
  rest,
});

/** Whether any part is a pointer or an exactly known integer. */
export function holdsIndex(value: Value | undefined): boolean {
  if (value?.kind === "aggregate") return value.parts.some(holdsIndex);
  return value?.kind === "pointer" || (value?.kind === "number" && !value.type.isFloat && !value.fuzz);
}
