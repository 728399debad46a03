// What running a kernel's threads can find. These are the facts that rules see.
import type { Span } from "../../../core/source.js";

/** One thread's access to memory. */
export interface ThreadAccess {
  readonly thread: number;
  readonly action: "read" | "write" | "update";
  readonly at: Span;
  /** The calls that lead to it, outermost first. */
  readonly calls: readonly Span[];
}

/** A place between two statements that all threads pass. */
export interface BarrierPlace {
  readonly kind: "before" | "after";
  readonly statement: Span;
  /** The statement stands in a block, so another can go beside it. */
  readonly isInBlock: boolean;
  /** It stands in the entry point itself, so no other caller is affected. */
  readonly isInEntry: boolean;
}

/** Where a barrier would order two accesses. */
export type Remedy =
  | BarrierPlace
  /** Only some threads run the code between the two accesses. */
  | { readonly kind: "hoist"; readonly statement: Span }
  /** Both accesses are in one statement. */
  | { readonly kind: "split" }
  /** Both threads make the same write at once, so no barrier can help. */
  | { readonly kind: "separate" };

export interface Race {
  readonly kind: "race";
  /** The later access, or the call that leads to it from the function that holds both. */
  readonly at: Span;
  readonly cell: string;
  readonly first: ThreadAccess;
  readonly second: ThreadAccess;
  /** Only lanes of one SIMD-group were seen to race here. */
  readonly isWithinSimdGroup: boolean;
  readonly remedy: Remedy;
}

/** A write and another thread's read, separated only by a barrier that does not fence that memory. */
export interface Unfenced {
  readonly kind: "unfenced";
  readonly at: Span;
  readonly flagsAt: Span | undefined;
  readonly space: "threadgroup" | "device";
  readonly cell: string;
  readonly write: ThreadAccess;
  readonly read: ThreadAccess;
}

export interface DivergentBarrier {
  readonly kind: "divergent-barrier";
  readonly at: Span;
  readonly calls: readonly Span[];
  readonly scope: "threadgroup" | "SIMD-group";
  readonly partsAt: Span;
  /** A thread that arrives and one that does not; undefined where that depends on their data. */
  readonly threads: readonly [number, number] | undefined;
}

/** Threads return before a barrier, and so leave a cell unwritten that others read, or unread that others add to. */
export interface SkippedWrite {
  readonly kind: "skipped-write";
  readonly at: Span;
  readonly skipped: "write" | "read";
  readonly barrierAt: Span;
  readonly cell: string;
  /** The access of a thread that stays. */
  readonly other: ThreadAccess;
}

export interface InactiveLanes {
  readonly kind: "inactive-lanes";
  readonly at: Span;
  readonly calls: readonly Span[];
  readonly operation: string;
  readonly sort: "shuffle" | "matrix" | "reduction";
  readonly partsAt: Span;
  /** An active lane and an inactive one that it needs; undefined where that depends on their data. */
  readonly lanes: readonly [number, number] | undefined;
  /** They part only because a guessed argument ends the work inside a SIMD-group. */
  readonly isPartedByGuess: boolean;
}

export interface UninitializedRead {
  readonly kind: "uninitialized";
  readonly at: Span;
  readonly cell: string;
  readonly declaredAt: Span;
  readonly read: ThreadAccess;
  /** The condition on data under which alone it is written. */
  readonly writtenIf: Span | undefined;
}

export interface DeviceRace {
  readonly kind: "device-race";
  readonly at: Span;
  readonly cell: string;
  readonly readAt: Span;
  readonly among: "threads" | "threadgroups" | "equal-data";
  readonly threads: readonly [number, number];
}

export interface OutOfBounds {
  readonly kind: "out-of-bounds";
  readonly at: Span;
  readonly calls: readonly Span[];
  readonly index: number;
  readonly length: number;
  /** The loop that takes the index there. */
  readonly loopAt: Span | undefined;
  /** The index is a position in the grid, and is outside in the second threadgroup. */
  readonly isInLaterGroup?: boolean;
  /** The index may have been inferred across skipped passes of its loop, and no run of all of them could check it. */
  readonly isInferred?: boolean;
}

export type Hazard =
  Race | Unfenced | DivergentBarrier | SkippedWrite | InactiveLanes | UninitializedRead | DeviceRace | OutOfBounds;

const accessesOf = (hazard: Hazard): readonly ThreadAccess[] =>
  hazard.kind === "race"
    ? [hazard.first, hazard.second]
    : hazard.kind === "unfenced"
      ? [hazard.write, hazard.read]
      : [];

/** Where it is reported, and the accesses that meet there. */
export const placesOf = (hazard: Hazard): readonly Span[] => [hazard.at, ...accessesOf(hazard).map(({ at }) => at)];

export const callsTo = (hazard: Hazard): readonly Span[] =>
  "calls" in hazard ? hazard.calls : accessesOf(hazard).flatMap(({ calls }) => calls);

/** How the threadgroup size of a witness was arrived at. */
export type SizeBasis = "stated" | "attribute" | "arrays" | "guess";

export interface LaunchDescription {
  readonly kernel: string;
  readonly shape: readonly [number, number, number];
  readonly sizeBasis: SizeBasis;
  /** Where the host gives that size. */
  readonly dispatchedAt?: Span | undefined;
  /** The witness needs a guessed argument, template value or loaded value. */
  readonly isGuessed: boolean;
}

export type Witnessed<Kind extends Hazard["kind"]> = Extract<Hazard, { kind: Kind }> & LaunchDescription;

export interface Threads {
  /** The hazards of one kind, each once however many instances of a kernel show it. */
  hazards<Kind extends Hazard["kind"]>(kind: Kind): readonly Witnessed<Kind>[];
  /** The names of the kernels that reached the step limit before their end. */
  readonly unfinished: readonly Span[];
}
