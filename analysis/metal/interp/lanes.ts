// One number for each thread of the threadgroup. Kernels compute the same few over and over, so columns are
// shared: adding or multiplying by a constant makes no new one, and every other derivation is remembered.

import { SIMD_WIDTH } from "../../gpu.js";

export const simdGroupOf = (thread: number): number => (thread / SIMD_WIDTH) | 0;

export const mix = (left: number, right: number): number => {
  const hash = Math.imul(left ^ (left >>> 15), 0x2c1b3c6d) + Math.imul(right, 0x297a2d39);
  return hash ^ (hash >>> 13);
};

export function hashText(text: string): number {
  let hash = 7;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}

const SLAB_LENGTH = 1 << 14;
let slab = new Float64Array(0);
let slabUsed = 0;
let columnsMade = 0;
let valuesMade = 0;

/** Grows with the work that columns take. Only differences mean anything. */
export const laneWork = (): number => valuesMade;

/** Zeroed. Cut from a shared buffer, because a typed array with its own is slow to make. */
export function newValues(count: number): Float64Array {
  if (slabUsed + count > slab.length) {
    slab = new Float64Array(Math.max(SLAB_LENGTH, count));
    slabUsed = 0;
  }
  slabUsed += count;
  valuesMade += count;
  return slab.subarray(slabUsed - count, slabUsed);
}

interface SimdForm {
  /** The lanes of each SIMD-group agree. */
  readonly isUniform: boolean;
  /** Every SIMD-group holds what the first does. */
  readonly repeats: boolean;
}

export class Column {
  /** Tells columns apart in the keys of `derived`. */
  readonly serial = ++columnsMade;
  readonly min: number;
  readonly max: number;
  private derived: Map<number | string, Column> | undefined;
  private knownDistinct = 0;
  private knownSimdForm: SimdForm | undefined;

  constructor(readonly values: Float64Array) {
    let min = values[0] ?? 0;
    let max = min;
    for (let thread = 1; thread < values.length; thread++) {
      const value = values[thread] ?? 0;
      if (value < min) min = value;
      else if (value > max) max = value;
    }
    this.min = min;
    this.max = max;
  }

  static from(count: number, valueOfThread: (thread: number) => number): Column {
    const values = newValues(count);
    for (let thread = 0; thread < count; thread++) values[thread] = valueOfThread(thread);
    return new Column(values);
  }

  /** How many different values it holds. */
  get distinct(): number {
    if (this.knownDistinct === 0) {
      // A set made from the array itself would go through its iterator.
      const seen = new Set<number>();
      for (let thread = 0; thread < this.values.length; thread++) seen.add(this.values[thread] ?? 0);
      this.knownDistinct = seen.size;
    }
    return this.knownDistinct;
  }

  /** How its values lie across the SIMD-groups. */
  get simdForm(): SimdForm {
    const { values } = this;
    this.knownSimdForm ??= {
      isUniform: values.every((value, thread) => value === values[thread - (thread % SIMD_WIDTH)]),
      repeats: values.every((value, thread) => value === values[thread % SIMD_WIDTH]),
    };
    return this.knownSimdForm;
  }

  /** `key` must say all that the result depends on, other than this column. */
  derive(key: number | string, make: () => Column): Column {
    this.derived ??= new Map();
    let column = this.derived.get(key);
    if (!column) {
      column = make();
      this.derived.set(key, column);
    }
    return column;
  }
}

/** A column times a constant. With a scale of 0 the threads happen to agree, though they need not in every launch. */
export interface Lanes {
  readonly column: Column;
  readonly scale: number;
}

/**
 * What an unknown value was computed from: two threads with equal entries hold the same value, and with no
 * inputs all do. This is how a value is known to be uniform, or uniform in a SIMD-group, without being known.
 */
export type Inputs = Column | undefined;

/** Differs between any two threads. */
export const EVERY_THREAD = new Column(new Float64Array(0));

function refine(left: Column, right: Column): Column {
  const count = left.values.length;
  if (left.distinct === count || right.distinct === count) return EVERY_THREAD;
  const classes = new Map<number, number>();
  const joint = Column.from(count, (thread) => {
    const pair = (left.values[thread] ?? 0) * 1_000_003.5 + (right.values[thread] ?? 0);
    if (!classes.has(pair)) classes.set(pair, classes.size);
    return classes.get(pair) ?? 0;
  });
  if (classes.size === count) return EVERY_THREAD;
  return classes.size === left.distinct ? left : classes.size === right.distinct ? right : joint;
}

const joined = (left: Column, right: Column): Column => left.derive(-right.serial, () => refine(left, right));

export function joinInputs(left: Inputs, right: Inputs): Inputs {
  if (left === right || !right || left === EVERY_THREAD) return left;
  if (!left || right === EVERY_THREAD) return right;
  return joined(left, right);
}

export function agree(inputs: Inputs, first: number, second: number): boolean {
  if (inputs === EVERY_THREAD) return first === second;
  return !inputs || inputs.values[first] === inputs.values[second];
}
