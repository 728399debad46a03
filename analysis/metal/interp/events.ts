// What running a threadgroup tells its observer.

import type { Span } from "../../../core/source.js";
import type { Node, Statement } from "../../../grammars/metal/tree.js";
import type { TypedNode } from "../sema/index.js";
import { FENCES } from "../stdlib/index.js";
import type { Frame } from "./machine.js";
import type { Mask } from "./mask.js";
import type { Shortcut } from "./shortcuts.js";
import type { Guess, Num, Provenance, Region, Subscript } from "./values.js";

/** The statements and calls that are running, innermost first. Each time that one runs it has a new entry. */
export interface Trail {
  readonly node: Statement | { readonly kind: "call"; readonly span: Span };
  readonly parent: Trail | undefined;
  readonly depth: number;
  /** The entry that began last before this one. */
  readonly previous: Trail | undefined;
  /** Whether every thread that has not finished is known to run it. */
  readonly isReachedByAll: boolean;
}

/** A condition on per-thread data: each thread may or may not be here. */
export interface Doubt {
  readonly condition: Num;
  readonly at: Span;
  /** Inside one arm of a branch, or after a jump that some threads may have taken. */
  readonly kind: "then" | "else" | "jump" | "return";
  readonly outer: Doubt | undefined;
}

/** The state of the threads at one event. */
export interface ThreadState {
  readonly at: Span;
  readonly mask: Mask;
  readonly trail: Trail | undefined;
  readonly doubt: Doubt | undefined;
  /** What the conditions that led here rest on. */
  readonly control: number;
}

export type AccessKind = "read" | "write" | "atomic-load" | "atomic-store" | "atomic-update";

export interface Access extends ThreadState {
  readonly kind: AccessKind;
  readonly region: Region;
  readonly offset: Num;
  readonly size: number;
  /** The statement or call that began last. */
  readonly latest: Trail | undefined;
  readonly written: Provenance | undefined;
  /** For the write of `+=` and its kin: what is applied to the old value. A compare-exchange has one too. */
  readonly operand?: Provenance | undefined;
}

export const Fence = { Device: FENCES.mem_device, Threadgroup: FENCES.mem_threadgroup, All: 63 } as const;

export interface Barrier extends ThreadState {
  readonly scope: "threadgroup" | "simd-group";
  readonly fences: number;
  readonly flagsAt: Span | undefined;
  /** The threads that have returned from a function that the others are still in. */
  readonly returned: readonly Departure[];
}

/** An atomic operation that orders its thread's other accesses, as Metal 4.1 allows. */
export interface Handoff extends ThreadState {
  readonly kind: "release" | "acquire";
  readonly flag: Region;
}

export interface Departure {
  readonly mask: Mask;
  readonly at: Span;
  readonly endsThread: boolean;
}

export interface Collective extends ThreadState {
  readonly name: string;
  readonly kind: "reduction" | "shuffle" | "matrix" | "other";
  /** For a shuffle: the thread that each one reads from, where that is known. */
  readonly source: ((thread: number, simdGroup: readonly number[]) => number | undefined) | undefined;
}

export interface Branch {
  /** Its syntax, which all instances of a template share. */
  readonly node: Node;
  readonly condition: Num;
  readonly mask: Mask;
  readonly outcome: "true" | "false" | "split";
  /** The code that runs when the condition holds, and when it does not. */
  readonly arms: readonly (TypedNode | undefined)[];
  readonly trail: Trail | undefined;
  /** For a loop's condition, the passes that are done; else -1. */
  readonly pass: number;
  /** Valid during the event only. */
  readonly frame: Frame;
}

export interface Observer {
  guess(guess: Guess, preferred?: number): number | undefined;
  /** The value that the host is seen to give, which is no guess. */
  given?(key: string): number | undefined;
  access(access: Access): void;
  barrier(barrier: Barrier): void;
  collective(collective: Collective): void;
  handoff(handoff: Handoff): void;
  /** True if the branch could, another time, lead to threadgroup memory or a barrier that it did not lead to now. */
  branch(branch: Branch): boolean;
  /** Code that only reads these regions is about to be left out. False if it must run, as they have been written. */
  deferReads(regions: readonly Region[], shortcut: Shortcut): boolean;
  outOfBounds(subscript: Subscript, threads: readonly number[], state: ThreadState): void;
  /** A subscript that differs by thread has reached its array's last element. */
  fillsArray(index: Num, mask: Mask): void;
  /** The region, or any if none is named, may have been written in ways that were not seen. */
  lose(region: Region | undefined): void;
  /** Code that was not run may hold a barrier. */
  assumeBarrier(): void;
  gap(at: Span, reason: string, detail?: string): void;
}
