// Collects the threadgroup accesses between barriers, and turns their conflicts into witnesses.

import { SIMD_WIDTH } from "../../gpu.js";
import { type Access, type Barrier, Fence, type Handoff } from "../interp/events.js";
import { simdGroupOf } from "../interp/lanes.js";
import type { Mask } from "../interp/mask.js";
import type { Shortcut } from "../interp/shortcuts.js";
import { type Region, Taint } from "../interp/values.js";
import { AccessHistory, type Conflict } from "./access-history.js";
import { accessBy, accessKey, cellName, isConditional, isUnexplained, isWrite, restsOnGuess } from "./accesses.js";
import { placeBarrier } from "./barrier-placement.js";
import { advanced, CLOCK_AT_START, type TimedAccess } from "./happens-before.js";
import type { Witnesses } from "./witnesses.js";

const CELLS_PER_STEP = 100;
/** A hundred times what the largest real kernels take. docs/limits.md states it in cells. */
const MAX_REPLAY_STEPS = 200_000;

/** The first and last time that one access ran between two barriers, and who ran it there. */
interface Occurrences {
  readonly first: number;
  last: number;
  readonly masks: Set<Mask>;
}

/** By access, then by interval. */
type OccurrencesByKey = Map<string, Map<number, Occurrences>>;

function occurrencesOf(intervals: readonly (readonly TimedAccess[])[]): OccurrencesByKey {
  const occurrences: OccurrencesByKey = new Map();
  for (const [interval, entries] of intervals.entries()) {
    for (const [at, { access }] of entries.entries()) {
      const accessId = accessKey(access);
      const ofKey = occurrences.get(accessId) ?? new Map<number, Occurrences>();
      const visit = ofKey.get(interval) ?? { first: at, last: at, masks: new Set() };
      visit.last = at;
      visit.masks.add(access.mask);
      occurrences.set(accessId, ofKey.set(interval, visit));
    }
  }
  return occurrences;
}

/** One lane of each of several SIMD-groups writes a cell that no counter or argument picks. */
const isByLeaders = ({ mask, offset }: Access): boolean =>
  !offset.lanes && offset.taint === 0 && mask.bySimdGroup().every((lanes) => lanes.length === 1);

/** Every SIMD-group writes the same row of cells, a lane to each. */
const repeatsByLane = (access: Access, one: number, other: number): boolean =>
  isWrite(access) &&
  access.offset.lanes !== undefined &&
  !access.offset.fuzz &&
  (one - other) % SIMD_WIDTH === 0 &&
  access.mask.has(one) &&
  access.offset.at(one) === access.offset.at(other);

export class ThreadgroupTracker {
  /** Writes that several threads make to one cell at once, and whether guesses shaped them. Often the sign of a wrong threadgroup size. */
  readonly overlaps = new Map<string, boolean>();
  /** The regions of those overlaps in which the leaders of several SIMD-groups meet. */
  readonly leaderOverlaps = new Map<string, Region>();
  /** One store that met itself in another pass, as in a loop whose stride is less than the threadgroup's size. */
  overlappingPasses: Access | undefined;
  /** A race came of SIMD-groups that each do all the work, as helpers for a single one do. */
  hasRepeatedWork = false;
  /** The work of comparing cells, in the units of a run's steps. */
  steps = 0;
  private readonly intervals: (readonly TimedAccess[])[] = [];
  /** Made when it is first asked for, which is after the run. */
  private occurrences: OccurrencesByKey | undefined;
  private entries: TimedAccess[] = [];
  private handoffs: Handoff[] = [];
  private unfenced: Barrier[] = [];
  private meetings = CLOCK_AT_START;
  private fences = CLOCK_AT_START;
  private readonly written = new Set<Region>();
  private readonly deferred = new Map<Region, Set<Shortcut>>();
  private lastSimdBarrier: Barrier | undefined;
  private guessedBranches = 0;

  constructor(private readonly witnesses: Witnesses) {}

  /** Reads can be left out as long as nothing writes their regions between the same two barriers. */
  deferReads(regions: readonly Region[], shortcut: Shortcut): boolean {
    if (regions.some((region) => this.written.has(region))) return false;
    for (const region of regions) this.deferred.set(region, (this.deferred.get(region) ?? new Set()).add(shortcut));
    return true;
  }

  /** The shortcuts that left out reads which this access could race with. */
  shortcutsAgainst(access: Access): ReadonlySet<Shortcut> | undefined {
    return isWrite(access) ? this.deferred.get(access.region) : undefined;
  }

  access(access: Access): void {
    if (access.offset.taint & Taint.Opaque || isUnexplained(access)) return;
    if (isWrite(access)) this.written.add(access.region);
    const previous = this.entries.at(-1);
    const continuesLoad = previous?.access.kind === "atomic-load" && previous.access.offset.id === access.offset.id;
    if (
      continuesLoad &&
      access.kind === "atomic-update" &&
      (access.operand || isConditional(access)) &&
      previous.access.region === access.region
    )
      previous.isPartOfUpdate = true;
    const { meetings, fences, lastSimdBarrier, guessedBranches, handoffs } = this;
    const phase = this.unfenced.length;
    this.entries.push({
      access,
      phase,
      meetings,
      fences,
      lastSimdBarrier,
      guessedBranches,
      handoffs,
      handoffsBefore: handoffs.length,
      isPartOfUpdate: false,
    });
  }

  handoff(handoff: Handoff): void {
    this.handoffs.push(handoff);
  }

  barrier(barrier: Barrier): void {
    const isFenced = (barrier.fences & Fence.Threadgroup) !== 0;
    if (barrier.scope === "simd-group") {
      this.lastSimdBarrier = barrier;
      this.meet(barrier.mask, isFenced);
    } else if (isFenced) this.flush();
    else {
      this.unfenced.push(barrier);
      this.deferred.clear();
    }
  }

  /** The lanes of each SIMD-group in the mask wait for each other. */
  meet(mask: Mask, isFenced: boolean): void {
    if (this.entries.length === 0) return;
    if (isFenced) this.fences = advanced(this.fences, mask);
    else this.meetings = advanced(this.meetings, mask);
  }

  noteGuessedBranch(): void {
    this.guessedBranches++;
  }

  /** Once it is, accesses go unjudged. */
  get isSpent(): boolean {
    return this.steps >= MAX_REPLAY_STEPS;
  }

  flush(): void {
    const { entries, written } = this;
    if (written.size > 0) {
      const history = new AccessHistory(entries, (MAX_REPLAY_STEPS - this.steps) * CELLS_PER_STEP);
      for (const conflict of history.conflicts(written)) this.record(conflict);
      this.steps += Math.floor(history.cellsVisited / CELLS_PER_STEP);
      this.intervals.push(entries);
    }
    this.entries = [];
    this.handoffs = [];
    this.unfenced = [];
    written.clear();
    this.deferred.clear();
  }

  /**
   * Whether the first access ran no later than the second, with no barrier between, and by threads enough to race:
   * a launch that leaves the work to one SIMD-group of several shows nothing about the others.
   */
  ranTogether(first: string, second: string): boolean {
    this.occurrences ??= occurrencesOf(this.intervals);
    const later = this.occurrences.get(second);
    return [...(this.occurrences.get(first) ?? [])].some(([interval, earlier]) => {
      const other = later?.get(interval);
      if (!other || earlier.first > other.last) return false;
      const masks = [...earlier.masks, ...other.masks];
      const isNarrowed = masks.some(({ parting }) => (parting?.taint ?? 0) & Taint.Argument);
      return !isNarrowed || new Set(masks.flatMap((mask) => [mask.first, mask.last].map(simdGroupOf))).size > 1;
    });
  }

  private record({ verdict, first, one, second, other, offset }: Conflict): void {
    const [a, b] = [first.access, second.access];
    const cell = cellName(b.region, offset);
    const shaping = [a, b].reduce(
      (taint, access) => taint | access.offset.taint | (access.mask.parting?.taint ?? 0),
      0,
    );
    const more = {
      isGuessed:
        restsOnGuess(a) ||
        restsOnGuess(b) ||
        (isConditional(a) && isConditional(b)) ||
        first.guessedBranches !== second.guessedBranches,
      needs: [accessKey(a), accessKey(b)] as const,
      restsOnArguments: (shaping & Taint.Argument) !== 0,
    };
    const barrier = first.phase === second.phase ? second.lastSimdBarrier : this.unfenced[first.phase];
    if (verdict === "race") {
      if (a === b) this.overlaps.set(accessKey(a), more.restsOnArguments);
      else if (a.at === b.at && isWrite(a) && isWrite(b)) this.overlappingPasses ??= b;
      else if (a.at === b.at || a.trail === b.trail) this.hasRepeatedWork ||= repeatsByLane(b, one, other);
      if (a === b && isByLeaders(a)) this.leaderOverlaps.set(accessKey(a), a.region);
      const { at, remedy, places } = placeBarrier(a, b);
      this.witnesses.add(
        {
          kind: "race",
          at,
          remedy,
          cell,
          isWithinSimdGroup: simdGroupOf(one) === simdGroupOf(other),
          first: accessBy(one, a),
          second: accessBy(other, b),
        },
        { ...more, places },
      );
    } else if (barrier) {
      const { at, flagsAt } = barrier;
      const [write, read] = [accessBy(one, a), accessBy(other, b)];
      this.witnesses.add({ kind: "unfenced", at, flagsAt, space: "threadgroup", cell, write, read }, more);
    }
  }
}
