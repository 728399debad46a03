// A launch: the shape of the threadgroup, and the values that are guessed for what the host supplies.

import type { ThreadgroupSize } from "../../../core/analysis.js";
import type { HostLaunch } from "../hosts/launches.js";
import type { Guess } from "../interp/values.js";
import { functionConstantKey, isFunctionConstantKey } from "../kernels/value-keys.js";
import { SCALARS } from "../sema/index.js";
import type { SizeBasis } from "./hazards.js";

export type Shape = readonly [number, number, number];

/** What can share a loop: the SIMD-groups, the threads of a row, or all threads. */
export type Team = "simd-groups" | "row" | "threads";

export interface Launch {
  readonly shape: Shape;
  readonly sizeBasis: SizeBasis;
  /** Only the total is stated: how it divides into rows is still to be found. */
  readonly isShapeOpen: boolean;
  /** Guesses that were chosen to reach some code, or lowered to fit an array, by key. */
  readonly assignments: ReadonlyMap<string, number>;
  /** Guesses that turned out to be the size of a team, and so follow the shape. */
  readonly teamSizes?: ReadonlyMap<string, Team>;
  /** Whether any assignment was chosen to reach code. */
  readonly isSteered: boolean;
  /** Its arguments were chosen to agree with its threads, so only a count of passes may change. */
  readonly isRow?: boolean;
  /** What an integer argument is taken to be. */
  readonly scale: number;
  /** The threadgroup's position in each dimension. */
  readonly group: number;
  readonly ignoresEarlyReturns: boolean;
  /** What the host shows of it. With a size, the basis is `stated`. */
  readonly host?: HostLaunch | undefined;
}

/** Large enough for bounds guards to pass and for tiled loops to repeat, and a multiple of every usual tile. */
const DEFAULT_SCALE = 1024;
/** Function constants and narrow integers are mostly counts of rows or of SIMD-groups. */
const SMALL_SCALE = 4;

/** Followed by the axis, the key of the threadgroup's position. */
export const GROUP_KEY = "group ";
/** The count of threadgroups is guessed to be small, as a function constant is. */
export const GROUPS_KEY = functionConstantKey("groups");

export const threadsIn = ([x, y, z]: Shape): number => x * y * z;

/** `256`, or `16x16`. */
export const spellShape = (shape: Shape): string =>
  shape.slice(0, Math.max(1, shape.findLastIndex((side) => side > 1) + 1)).join("x");

export function shapeOf(size: ThreadgroupSize): Shape {
  const [x = 1, y = 1, z = 1] = typeof size === "number" ? [size] : size;
  return [x, y, z];
}

export const newLaunch = (shape: Shape, sizeBasis: SizeBasis, isShapeOpen = false): Launch => ({
  shape,
  isShapeOpen,
  sizeBasis,
  assignments: new Map(),
  isSteered: false,
  scale: DEFAULT_SCALE,
  group: 0,
  ignoresEarlyReturns: false,
});

const ROW_THREADS = 64;

/**
 * A threadgroup lies along one axis and is as long as the grid there. Only `x` may count batches besides. The arguments
 * agree: a length is the threads times each one's share.
 */
export function rowLaunch(launch: Launch, axis: number): Launch {
  const side = (at: number): number => (at === axis ? ROW_THREADS : 1);
  const assignments = new Map([axis, 1, 2].map((at) => [`${GROUPS_KEY}${at}`, 1]));
  return {
    ...launch,
    shape: [side(0), side(1), side(2)],
    assignments,
    scale: ROW_THREADS * SMALL_SCALE,
    isSteered: true,
    isRow: true,
  };
}

export function defaultGuess(launch: Launch, { key, type, rank = 0 }: Guess): number {
  if (key.startsWith(GROUP_KEY)) return launch.group;
  if (type === SCALARS.bool) return 1;
  return isFunctionConstantKey(key) || type.size === 1
    ? Math.min(SMALL_SCALE, launch.scale)
    : launch.scale * (rank > 0 ? 2 : 1);
}

/** The squarest shape with this many threads. */
export function shapeWith(threads: number, dimensions: number): Shape {
  const side = (count: number, parts: number): number => {
    const power = 2 ** Math.floor(Math.log2(count) / parts);
    return count % power === 0 ? power : 1;
  };
  const z = dimensions >= 3 ? side(threads, 3) : 1;
  const y = dimensions >= 2 ? side(threads / z, 2) : 1;
  return [threads / y / z, y, z];
}
