// The values that the uniformity analysis computes with.
import type { Span } from "../../../../core/source.js";
import type { AddressSpace, Attribute } from "../../../../grammars/metal/tree.js";
import type { LocalVariable } from "../../sema/index.js";
import { attributeNamed } from "../../stdlib/index.js";

/** The widest set of threads in which a value is the same. `thread` means that it can differ between any two. */
export type UniformityLevel = "grid" | "threadgroup" | "simdgroup" | "unknown" | "thread";

const RANKS: Readonly<Record<UniformityLevel, number>> = {
  grid: 0,
  threadgroup: 1,
  simdgroup: 2,
  unknown: 3,
  thread: 4,
};

export interface Uniformity {
  readonly level: UniformityLevel;
  /** The input or call that keeps it from being the same across the grid. */
  readonly cause: Span | undefined;
}

/** A variable or a buffer. Its parts are not told apart. */
export interface Slot {
  readonly space: AddressSpace;
  /** How many branches and loops were open where it was declared. */
  readonly depth: number;
  /** The entry point's argument that brought this memory. */
  readonly argument?: LocalVariable;
  held: Value;
}

/** A number, a pointer, or the address of an object. */
export interface Value extends Uniformity {
  readonly targets: readonly Slot[];
  /** The depth of the innermost loop whose passes can change it; 0 for none. */
  readonly loop: number;
  /** Read from memory at a place that differs between threads or passes. */
  readonly isData: boolean;
  /** Depends on what a buffer holds, so that the code alone does not bound it. */
  readonly isLoaded: boolean;
}

const NO_TARGETS: readonly Slot[] = [];

export const valueAt = (level: UniformityLevel, cause?: Span): Value => ({
  level,
  cause,
  targets: NO_TARGETS,
  loop: 0,
  isData: false,
  isLoaded: false,
});

export const UNIFORM = valueAt("grid");

export const isWider = (first: UniformityLevel, second: UniformityLevel): boolean => RANKS[first] < RANKS[second];

/** Gives `first` itself where `second` adds nothing, so that a change shows as a new object. */
export function join(first: Value, second: Value): Value {
  if (second === UNIFORM || second === first) return first;
  const added = second.targets.length > 0 ? second.targets.filter((slot) => !first.targets.includes(slot)) : NO_TARGETS;
  const { level, cause } = isWider(first.level, second.level) ? second : first;
  const loop = Math.max(first.loop, second.loop);
  const isData = first.isData || second.isData;
  const isLoaded = first.isLoaded || second.isLoaded;
  const isSame = level === first.level && loop === first.loop && isData === first.isData && isLoaded === first.isLoaded;
  if (isSame && added.length === 0) return first;
  return {
    level,
    cause,
    targets: added.length > 0 ? [...first.targets, ...added] : first.targets,
    loop,
    isData,
    isLoaded,
  };
}

export const joinAll = (values: readonly Value[]): Value => values.reduce(join, UNIFORM);

export const asNumber = (value: Value): Value => (value.targets.length > 0 ? { ...value, targets: NO_TARGETS } : value);

export const addressOf = (slot: Slot): Value => ({ ...UNIFORM, targets: [slot] });

function levelOfInput({ name }: Attribute): UniformityLevel {
  const facts = attributeNamed(name);
  const { sameIn = facts ? "grid" : "unknown" } = facts ?? {};
  return sameIn === "quadgroup" ? "thread" : sameIn;
}

/** What an entry point's argument, or a variable at program scope, is given by its attributes. */
export const inputValue = ({ attributes, nameAt }: { attributes: readonly Attribute[]; nameAt: Span }): Value =>
  joinAll(attributes.map((attribute) => valueAt(levelOfInput(attribute), nameAt)));
