// Replays the accesses between two barriers cell by cell, and finds the pairs that conflict.

import { groupBy } from "../../../core/collections.js";
import { lazy } from "../../../core/memo.js";
import { MAX_THREADGROUP_BYTES, MAX_THREADS, SIMD_WIDTH } from "../../gpu.js";
import type { Access } from "../interp/events.js";
import { simdGroupOf } from "../interp/lanes.js";
import type { Region } from "../interp/values.js";
import { isWrite } from "./accesses.js";
import { judge, type TimedAccess } from "./happens-before.js";

/** In memory of unknown extent, an unbounded index is taken to stay near its base: what lies beyond is another array. */
const NEARBY_CELLS = 32;
const MAX_FUZZY_CELLS = 1 << 11;

export interface Conflict {
  readonly verdict: "race" | "unfenced";
  readonly first: TimedAccess;
  readonly one: number;
  readonly second: TimedAccess;
  readonly other: number;
  readonly offset: number;
}

export const extentOf = (region: Region): number =>
  Math.min(region.size ?? MAX_THREADGROUP_BYTES, 4 * MAX_THREADGROUP_BYTES);

/** A cell keeps its last write, the last by another thread, and the last by another SIMD-group; then the same of reads. */
const KEPT = 3;
const SLOTS = 2 * KEPT;
/** A mark is an access's number and a thread, in one integer. */
const THREAD_BITS = MAX_THREADS - 1;

interface CellTable {
  readonly granule: number;
  readonly marks: Int32Array;
  /** The last access that writes: no read after it needs to leave a mark. */
  readonly lastWrite: number;
  isWritten: boolean;
  isRead: boolean;
}

/** Where all threads read one address, a few of them stand for the rest. */
function threadsOf(access: Access): readonly number[] {
  const { threads } = access.mask;
  if (access.offset.lanes || threads.length <= 4 || (access.kind === "write" && !access.offset.fuzz)) return threads;
  const { first, last } = access.mask;
  const inNextGroup = threads.find((thread) => simdGroupOf(thread) !== simdGroupOf(first));
  return [...new Set([last, inNextGroup ?? last, threads[1] ?? first, first])];
}

function choicesOf({ offset: { fuzz }, region }: Access, threads: number): number {
  if (!fuzz || fuzz.stride === 0) return 1;
  const fitting = region.size === undefined ? NEARBY_CELLS : Math.ceil(region.size / Math.abs(fuzz.stride));
  const count = Number.isFinite(fuzz.count) ? Math.min(fuzz.count, MAX_THREADGROUP_BYTES) : fitting;
  return Math.max(1, Math.min(count, Math.floor(MAX_FUZZY_CELLS / threads)));
}

/** Every interval needs marks, and fresh memory for them costs more than clearing the last interval's. */
class MarkPool {
  private marks = new Int32Array(0);
  used = 0;

  take(count: number): Int32Array {
    if (this.used + count > this.marks.length) {
      this.marks = new Int32Array(Math.max(2 * this.marks.length, count));
      this.used = 0;
    }
    this.used += count;
    return this.marks.subarray(this.used - count, this.used).fill(0);
  }
}

const pool = new MarkPool();

/** The indices of the writes, and of the reads that come near one. One array often holds several tiles. */
function contestedAmong(entries: readonly TimedAccess[], written: ReadonlySet<Region>): number[] {
  const blocks = new Map([...written].map((region) => [region, 0]));
  for (const { access } of entries) {
    if (isWrite(access)) blocks.set(access.region, (blocks.get(access.region) ?? 0) | blocksOf(access));
  }
  const contested: number[] = [];
  entries.forEach(({ access }, index) => {
    if ((blocks.get(access.region) ?? 0) & blocksOf(access)) contested.push(index);
  });
  return contested;
}

const BLOCK_BYTES = 256;
const BLOCK_BITS = 32;

/** A bit for each block of bytes that an access may touch. The bits wrap round, so distant blocks can share one. */
function blocksOf({ offset, size }: Access): number {
  const first = Math.floor(offset.low / BLOCK_BYTES);
  const count = Math.floor((offset.high + size - 1) / BLOCK_BYTES) - first + 1;
  if (offset.fuzz || first < 0 || !(count < BLOCK_BITS)) return -1;
  const bits = (1 << count) - 1;
  return (bits << first) | (bits >>> -first);
}

function cellsFor(region: Region, entries: readonly TimedAccess[], indices: readonly number[]): CellTable {
  let bits = 64;
  let end = 0;
  let lastWrite = -1;
  for (const index of indices) {
    const { access } = entries[index] as TimedAccess;
    if (isWrite(access)) lastWrite = index;
    const { lanes, value, fuzz } = access.offset;
    end = Math.max(end, fuzz ? Number.POSITIVE_INFINITY : access.offset.high + access.size);
    bits |= access.size | (fuzz?.stride ?? 0) | (lanes ? 0 : value);
    if (lanes && !((lanes.scale | value) & ((bits & -bits) - 1))) continue;
    if (lanes) for (const thread of access.mask.threads) bits |= access.offset.at(thread);
  }
  const granule = bits & -bits;
  const marks = pool.take(Math.ceil(Math.min(end, extentOf(region)) / granule) * SLOTS);

  return { granule, marks, lastWrite, isWritten: false, isRead: false };
}

const RUN = 3;

/** The cells that one access touches. Every access is laid out in turn in the same list. */
class Footprint {
  /** A thread, its first slot and the slot after its last; and so on, up to `length`. */
  readonly runs = new Int32Array(RUN * Math.max(MAX_THREADS, MAX_FUZZY_CELLS));
  length = 0;
  cells = 0;

  layOut(access: Access, { granule, marks }: CellTable): void {
    const { offset, size } = access;
    const { runs } = this;
    const threads = threadsOf(access);
    const choices = choicesOf(access, threads.length);
    const stride = offset.fuzz?.stride ?? 0;
    const { value, lanes } = offset;
    const values = lanes?.column.values;
    const scale = lanes?.scale ?? 0;
    let length = 0;
    for (let at = 0; at < threads.length; at++) {
      const thread = threads[at] as number;
      const base = values ? (values[thread] as number) * scale + value : value;
      for (let choice = 0, start = base; choice < choices; choice++, start += stride) {
        const first = (start / granule) * SLOTS;
        if (start < 0 || first >= marks.length) continue;
        runs[length++] = thread;
        runs[length++] = first;
        runs[length++] = Math.min(first + (size / granule) * SLOTS, marks.length);
      }
    }
    this.length = length;
    this.cells = (threads.length * choices * size) / granule;
  }
}

const sharedFootprint = lazy(() => new Footprint());

export class AccessHistory {
  /** Marks below this belong to accesses that a barrier, real or proposed, has ordered. */
  private floor = 1;
  /** The same for lanes of one SIMD-group, whose race a barrier of their own may mend. */
  private simdFloor = 1;
  /** The same for writes whose missing fence was reported. */
  private fenceFloor = 1;
  private conflict: Conflict | undefined;
  private isDecided = false;
  cellsVisited = 0;

  /** The replay ends once it has visited more than `maxCells`. */
  constructor(
    private readonly entries: readonly TimedAccess[],
    private readonly maxCells: number,
  ) {}

  /** After each conflict the replay goes on as if its barrier were there, so one missing barrier shows once. */
  *conflicts(written: ReadonlySet<Region>): Generator<Conflict> {
    pool.used = 0;
    const contested = contestedAmong(this.entries, written);
    const byRegion = groupBy(contested, (index) => (this.entries[index] as TimedAccess).access.region);
    const cellsByRegion = new Map(
      [...byRegion].map(([region, indices]) => [region, cellsFor(region, this.entries, indices)]),
    );
    for (const index of contested) {
      if (this.cellsVisited > this.maxCells) return;
      const entry = this.entries[index] as TimedAccess;
      this.replay(entry, index, cellsByRegion.get(entry.access.region) as CellTable);
      const { conflict } = this;
      this.conflict = undefined;
      this.isDecided = false;
      if (!conflict) continue;
      const next = (index + 1) * MAX_THREADS;
      if (conflict.verdict === "unfenced") this.fenceFloor = next;
      else if (conflict.first !== entry) {
        this[simdGroupOf(conflict.one) === simdGroupOf(conflict.other) ? "simdFloor" : "floor"] = next;
      }
      yield conflict;
    }
  }

  /** All threads are held against earlier accesses before any leaves its mark, which would hide those. */
  private replay(entry: TimedAccess, index: number, cells: CellTable): void {
    const writes = isWrite(entry.access);
    const compares = cells.isWritten || (writes && cells.isRead);
    const leavesMarks = writes || index < cells.lastWrite;
    cells[writes ? "isWritten" : "isRead"] = true;
    if (!compares && !leavesMarks) return;
    const footprint = sharedFootprint();
    footprint.layOut(entry.access, cells);
    this.cellsVisited += footprint.cells * (Number(compares) + Number(leavesMarks));
    if (compares) this.compareAll(entry, footprint, cells, writes);
    if (leavesMarks) this.markAll(entry, footprint, cells, writes, (index + 1) * MAX_THREADS);
  }

  private compareAll(
    entry: TimedAccess,
    { runs, length }: Footprint,
    { marks, granule }: CellTable,
    writes: boolean,
  ): void {
    const { floor } = this;
    for (let at = 0; at < length && !this.isDecided; at += RUN) {
      const thread = runs[at] as number;
      const end = runs[at + 2] as number;
      for (let slot = runs[at + 1] as number; slot < end; slot += SLOTS) {
        if ((marks[slot] as number) >= floor) this.compareWith(marks, slot, entry, thread, granule);
        if (writes && (marks[slot + KEPT] as number) >= floor)
          this.compareWith(marks, slot + KEPT, entry, thread, granule);
      }
    }
  }

  private markAll(
    entry: TimedAccess,
    { runs, length }: Footprint,
    { marks, granule }: CellTable,
    writes: boolean,
    first: number,
  ): void {
    for (let at = 0; at < length; at += RUN) {
      const thread = runs[at] as number;
      const end = runs[at + 2] as number;
      for (let slot = runs[at + 1] as number; slot < end; slot += SLOTS) {
        const rival = marks[slot] as number;
        if (writes && rival >= first && !this.conflict) this.compare(rival, entry, thread, (slot / SLOTS) * granule);
        leaveMark(marks, writes ? slot : slot + KEPT, first + thread, thread);
      }
    }
  }

  private compareWith(marks: Int32Array, start: number, entry: TimedAccess, thread: number, granule: number): void {
    for (let slot = start; slot < start + KEPT && !this.isDecided; slot++) {
      const earlier = marks[slot] ?? 0;
      const isRival = earlier >= this.floor && (earlier & THREAD_BITS) !== thread;
      if (isRival) this.compare(earlier, entry, thread, Math.floor(slot / SLOTS) * granule);
    }
  }

  private compare(earlier: number, second: TimedAccess, other: number, offset: number): void {
    const first = this.entries[Math.floor(earlier / MAX_THREADS) - 1];
    const one = earlier & THREAD_BITS;
    if (earlier < this.simdFloor && simdGroupOf(one) === simdGroupOf(other)) return;
    const verdict = first && judge(first, one, second, other);
    if (!first || !verdict || (verdict === "unfenced" && earlier < this.fenceFloor)) return;
    const conflict = { verdict, first, one, second, other, offset };
    const rank = rankOf(conflict);
    if (!this.conflict || rank > rankOf(this.conflict)) this.conflict = conflict;
    this.isDecided = rank === TOP_RANK;
  }
}

const TOP_RANK = 7;

/** The most telling witness is a race, with an earlier access, across SIMD-groups. */
const rankOf = ({ verdict, first, second, one, other }: Conflict): number =>
  (verdict === "race" ? 4 : 0) + (first === second ? 0 : 2) + (simdGroupOf(one) === simdGroupOf(other) ? 0 : 1);

function leaveMark(marks: Int32Array, slot: number, mark: number, thread: number): void {
  const last = marks[slot] ?? 0;
  const lastThread = last & THREAD_BITS;
  if (last !== 0 && lastThread !== thread) {
    marks[slot + 1] = last;
    if ((lastThread ^ thread) >= SIMD_WIDTH) marks[slot + 2] = last;
  }
  marks[slot] = mark;
}
