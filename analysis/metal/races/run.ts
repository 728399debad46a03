// Runs one threadgroup of one kernel under one launch, and routes what happens to the trackers.

import type { Gap } from "../../../core/gap.js";
import { placeKey, type Span } from "../../../core/source.js";
import { MAX_THREADGROUP_BYTES, SIMD_WIDTH } from "../../gpu.js";
import { runEntry } from "../interp/evaluator.js";
import type { Access, Barrier, Branch, Collective, Handoff, Observer, ThreadState } from "../interp/events.js";
import { simdGroupOf } from "../interp/lanes.js";
import { Machine, OutOfSteps, type RunCache } from "../interp/machine.js";
import type { Mask } from "../interp/mask.js";
import type { Shortcut } from "../interp/shortcuts.js";
import { sharedRegionsIn } from "../interp/unseen.js";
import { type Guess, type Num, type Region, type Subscript, Taint } from "../interp/values.js";
import { extentOf } from "./access-history.js";
import { accessKey, callsOf, isConditional, isUnexplained, taintOf, trailOf } from "./accesses.js";
import { BranchTracker, Contains, type Coverage } from "./coverage.js";
import { DeviceTracker } from "./device-memory.js";
import { DivergenceTracker } from "./divergence.js";
import { isGridIndex } from "./grid-indices.js";
import type { OutOfBounds } from "./hazards.js";
import { InitializationTracker } from "./initialization.js";
import { argumentFor, inputValue } from "./inputs.js";
import type { Kernel } from "./kernel.js";
import { defaultGuess, type Launch, threadsIn } from "./launch.js";
import { isAlwaysOutside, type Overrun, refit } from "./overruns.js";
import { RepeatTracker } from "./repeats.js";
import { TEAM_SIZES, withLongerStride } from "./strides.js";
import { ThreadgroupTracker } from "./threadgroup-memory.js";
import { type Prerequisite, Witnesses } from "./witnesses.js";

const WIDE_BYTES = 256;
/** As many as the cells that one run may compare. */
const MAX_WIDE_BYTES = 20_000_000;

/** Ends a run whose launch the kernel's own arrays rule out, or that took a shortcut which turned out to matter. */
class RuledOut extends Error {
  constructor(readonly better: Launch) {
    super();
  }
}

class Unfit extends Error {}

/** Ends a run that has shown all the witnesses that it was to look for. */
class AllShown extends Error {}

export class Run implements Observer {
  readonly witnesses = new Witnesses();
  readonly gaps: Gap[] = [];
  readonly races: ThreadgroupTracker;
  readonly initialization = new InitializationTracker(this.witnesses);
  readonly device: DeviceTracker;
  readonly branches: BranchTracker;
  steps = 0;
  ranOutOfSteps = false;
  /** Whether it left out code, and so may have taken a variable where the code does not. */
  hasSkipped = false;
  hasInferred = false;
  /** The accesses to threadgroup memory whose address an arm that was not run could have changed. */
  readonly unsettledAccesses = new Set<Span>();
  /** Set where the launch was ruled out: the one to try instead. */
  better: Launch | undefined;
  /** Guesses under which threads leave their arrays, or write over each other, are not what the host passes. */
  isUnfit = false;
  /** Whether a position in the grid picks a cell of a threadgroup array, and the first such index that is outside. */
  readonly gridIndices: { isUsed: boolean; outside?: OutOfBounds } = { isUsed: false };
  /** The last SIMD-group helps to fill an array, so the array speaks for this size and no smaller one. */
  isSizedByArray = false;
  hasFilledArray = false;
  readonly barrierScopes = new Set<Barrier["scope"]>();
  /** How far its threads certainly get into each argument whose length the host gives. */
  readonly furthest = new Map<string, { readonly end: number; readonly at: Span }>();
  private lossyShortcuts: ReadonlySet<Shortcut> = new Set();
  private readonly divergence: DivergenceTracker;
  private readonly repeats: RepeatTracker | undefined;
  private readonly guesses = new Map<string, number>();
  private readonly accessesRun = new Map<Span, Access[]>();
  readonly barriersRun = new Set<Span>();
  /** Made when it is first asked for, which is after the run. */
  private placesRun: ReadonlySet<string> | undefined;
  private wideBytes = 0;

  constructor(
    readonly kernel: Kernel,
    readonly launch: Launch,
    private readonly cache: RunCache,
    coverage: Coverage,
    private readonly mayRefit: boolean,
    /** For a thorough run: the keys of the witnesses that it is to look for. */
    private readonly sought?: readonly string[],
  ) {
    const size = threadsIn(launch.shape);
    this.races = new ThreadgroupTracker(this.witnesses);
    this.device = new DeviceTracker(kernel.tellsThreadsApart, this.witnesses);
    this.divergence = new DivergenceTracker(size, launch.isSteered, this.witnesses);
    this.branches = new BranchTracker(coverage);
    const isSizeOpen = launch.sizeBasis === "guess" || launch.sizeBasis === "arrays";
    this.repeats =
      mayRefit && isSizeOpen && kernel.isCooperative && launch.shape[0] === size ? new RepeatTracker(size) : undefined;
  }

  execute(maxSteps: number): void {
    const { instance, isEntry } = this.kernel;
    const machine = new Machine(this.cache, this, maxSteps);
    this.lossyShortcuts = machine.lossyShortcuts;
    machine.ignoresEarlyReturns = this.launch.ignoresEarlyReturns;
    machine.isThorough = this.sought !== undefined;
    machine.input = (attribute, type, at) => inputValue(machine, this.launch, attribute, type, at);
    try {
      const operands = instance.declaration.parameters.flatMap((parameter, index) => {
        const type = instance.parameters[index]?.type;
        const operand = type && argumentFor(machine, parameter, type, isEntry);
        // Memory that is only read, and that of a render pass, was filled before this function started.
        const isFilled = this.kernel.sharesTileMemory || (type && "isConst" in type && type.isConst);
        if (isFilled) for (const region of sharedRegionsIn(operand)) this.lose(region);
        return operand ?? [];
      });
      runEntry(machine, instance, operands);
    } catch (error) {
      if (error instanceof RuledOut) this.better = error.better;
      else if (error instanceof OutOfSteps) this.ranOutOfSteps = true;
      else if (error instanceof Unfit) this.isUnfit = true;
      else if (!(error instanceof AllShown)) throw error;
    }
    this.hasSkipped = machine.hasSkipped;
    this.hasInferred = machine.hasInferred;
    if (!this.better) this.races.flush();
    const { overlappingPasses } = this.races;
    if (overlappingPasses && this.mayRefit)
      this.better ??= withLongerStride(this.launch, overlappingPasses, this.guesses);
    const period = this.witnesses.byKey.size > 0 ? this.repeats?.period : undefined;
    if (period) this.better ??= { ...this.launch, shape: [period, 1, 1], sizeBasis: "guess" };
    this.ranOutOfSteps ||= this.races.isSpent;
    this.isUnfit ||= this.hasGuessedOverlap;
    this.steps = machine.steps + this.races.steps;
  }

  private get hasGuessedOverlap(): boolean {
    return [...this.races.overlaps.values()].some(
      (restsOnArguments) => restsOnArguments || this.kernel.hasGuessedTemplate,
    );
  }

  /** Whether the threadgroup's size decided what was read of a region. */
  readsBySize(region: Region): boolean {
    return [...this.accessesRun.values()]
      .flat()
      .some((access) => access.region === region && access.kind === "read" && taintOf(access) & Taint.Size);
  }

  hasExercised([first, second]: Prerequisite): boolean {
    if (second !== undefined) return this.races.ranTogether(first, second);
    this.placesRun ??= new Set([
      ...[...this.accessesRun.values()].flat().map(accessKey),
      ...[...this.barriersRun].map(placeKey),
    ]);
    return this.placesRun.has(first);
  }

  /** Whether it has asked for each of the launch's chosen guesses that steered the other run. */
  isSteeredLike(other: Run): boolean {
    return [...this.launch.assignments.keys()].every((key) => this.guesses.has(key) || !other.guesses.has(key));
  }

  guess(guess: Guess, preferred?: number): number {
    const team = this.launch.teamSizes?.get(guess.key);
    const value =
      this.guesses.get(guess.key) ??
      (team && TEAM_SIZES[team](this.launch.shape)) ??
      this.launch.assignments.get(guess.key) ??
      preferred ??
      defaultGuess(this.launch, guess);
    this.guesses.set(guess.key, value);
    return value;
  }

  given(key: string): number | undefined {
    return this.launch.host?.values.get(key);
  }

  access(access: Access): void {
    this.repeats?.access(access);
    if (access.kind !== "read") this.divergence.activity(access);
    if (access.region.space !== "threadgroup") {
      if (access.region.space === "device") this.device.access(access);
      return;
    }
    if ((access.offset.taint | access.control) & Taint.Skipped) this.repeatWithout(this.lossyShortcuts);
    const unsafe = this.races.shortcutsAgainst(access);
    if (unsafe) this.repeatWithout(unsafe);
    if (access.offset.taint & Taint.Opaque) this.gap(access.at, "an address could not be followed");
    if (access.offset.taint & Taint.Unsettled) this.unsettledAccesses.add(access.at);
    if (access.offset.taint & Taint.Group) this.gridIndices.isUsed ||= isGridIndex(access.offset);
    this.chargeIfWide(access);
    this.checkExtent(access);
    if (this.launch.host?.memory.has(access.region.name)) this.noteReach(access);
    const seen = this.accessesRun.get(access.at) ?? [];
    if (!seen.some(({ region, kind }) => region === access.region && kind === access.kind)) {
      this.accessesRun.set(access.at, [...seen, access]);
    }
    this.races.access(access);
    this.initialization.access(access);
  }

  private noteReach(access: Access): void {
    const { offset, region, mask, size, at } = access;
    const overrun = {
      index: offset,
      limit: 0,
      isDeclared: false,
      threads: mask.threads,
      state: access,
      conditions: [],
    };
    if (offset.fuzz || !isAlwaysOutside(overrun, this.launch)) return;
    const end = mask.threads.reduce((most, thread) => Math.max(most, offset.at(thread)), 0) + size;
    if (end > (this.furthest.get(region.name)?.end ?? 0)) this.furthest.set(region.name, { end, at });
  }

  /** One copy of a large object by many threads can be the work of a whole run. */
  private chargeIfWide({ size, region, offset, kind, mask }: Access): void {
    if (size <= WIDE_BYTES) return;
    const threads = offset.lanes || kind !== "read" ? mask.threads.length : 1;
    this.wideBytes += Math.min(size, extentOf(region)) * threads;
    if (this.wideBytes > MAX_WIDE_BYTES) throw new OutOfSteps();
  }

  private repeatWithout(shortcuts: ReadonlySet<Shortcut>): void {
    for (const shortcut of shortcuts) {
      shortcut.isBarred = true;
      this.cache.needed.add(shortcut.code);
    }
    if (shortcuts.size > 0) throw new RuledOut(this.launch);
  }

  deferReads(regions: readonly Region[], shortcut: Shortcut): boolean {
    return this.races.deferReads(regions, shortcut);
  }

  /** Holds an access through a pointer against the whole variable, or against all threadgroup memory. */
  private checkExtent(access: Access): void {
    const { offset, region, mask, size } = access;
    if (offset.fuzz) return;
    const last = (region.size ?? MAX_THREADGROUP_BYTES) - size;
    if (offset.low >= 0 && offset.high < last) return;
    let highest = 0;
    for (const thread of offset.lanes ? mask.threads : [0])
      highest = Math.max(highest, offset.at(thread) < 0 ? last + 1 : offset.at(thread));
    if (highest === last && offset.lanes && region.size !== undefined) this.fillsArray(offset, mask);
    if (highest <= last) return;
    const threads = mask.threads.filter((thread) => offset.at(thread) < 0 || offset.at(thread) > last);
    this.overrun({
      index: offset,
      limit: last + 1,
      isDeclared: region.size !== undefined,
      threads,
      state: access,
      conditions: this.branches.conditionsAround(access.trail),
      stage: this.branches.stageAround(access.trail),
    });
  }

  private overrun(overrun: Overrun): void {
    if (
      isAlwaysOutside(overrun, this.launch) ||
      overrun.state.doubt?.kind === "then" ||
      overrun.state.doubt?.kind === "else"
    )
      return;
    const better = this.mayRefit ? refit(this.launch, overrun) : undefined;
    if (better) throw new RuledOut(better);
    const isExplained = !((overrun.index.taint | overrun.state.control) & (Taint.Opaque | Taint.Data));
    if (isExplained && this.kernel.isCooperative && this.launch.sizeBasis !== "stated") throw new Unfit();
  }

  outOfBounds({ at, index, length }: Subscript, threads: readonly number[], state: ThreadState): void {
    const overrun = {
      index,
      limit: length,
      isDeclared: true,
      threads,
      state,
      conditions: this.branches.conditionsAround(state.trail),
      stage: this.branches.stageAround(state.trail),
    };
    if (this.launch.group > 0 && isGridIndex(index) && !isConditional(state) && !isUnexplained(state)) {
      const outside = { at, calls: callsOf(state.trail), index: index.at(threads[0] ?? 0), length };
      this.gridIndices.outside ??= { kind: "out-of-bounds", ...outside, loopAt: undefined, isInLaterGroup: true };
    }
    if (index.taint & Taint.Unsettled) return;
    if (!isAlwaysOutside(overrun, this.launch)) {
      this.overrun(overrun);
      return;
    }
    const entries = trailOf(state.trail);
    const inFunction = entries.slice(entries.findLastIndex(({ node }) => node.kind === "call"));
    const loop = inFunction.findLast(({ node }) => node.kind === "loop")?.node;
    const loopAt = index.taint & Taint.Mutable && loop?.kind === "loop" ? loop.condition?.span : undefined;
    const value = index.at(threads[0] ?? 0);
    this.witnesses.add(
      { kind: "out-of-bounds", at, calls: callsOf(state.trail), index: value, length, loopAt },
      { isGuessed: false },
    );
    this.endIfAllShown();
  }

  private endIfAllShown(): void {
    if (this.sought?.every((key) => this.witnesses.byKey.has(key))) throw new AllShown();
  }

  barrier(barrier: Barrier): void {
    this.barriersRun.add(barrier.at);
    this.barrierScopes.add(barrier.scope);
    if (barrier.control & Taint.Skipped) this.repeatWithout(this.lossyShortcuts);
    this.divergence.barrier(barrier);
    this.races.barrier(barrier);
    this.initialization.barrier(barrier);
    this.device.barrier(barrier);
    if (this.races.overlaps.size > 0 && this.hasGuessedOverlap) throw new Unfit();
    this.endIfAllShown();
  }

  collective(collective: Collective): void {
    this.divergence.collective(collective);
    this.races.meet(collective.mask, true);
  }

  handoff(handoff: Handoff): void {
    this.races.handoff(handoff);
    if (handoff.kind === "release") return;
    // What is handed over may be written further down in the text.
    this.lose(undefined);
    this.device.forgetWrites();
  }

  branch(branch: Branch): boolean {
    const { condition, pass, outcome } = branch;
    const contents = this.branches.branch(branch) & ~Contains.Collective;
    if (contents && condition.taint & Taint.Skipped) this.repeatWithout(this.lossyShortcuts);
    if ((pass > 0 ? contents : pass < 0 && contents & Contains.Barrier) && condition.taint & Taint.Argument)
      this.races.noteGuessedBranch();
    // What was skipped for a reason that is not known proves nothing.
    if (contents && condition.taint & Taint.Opaque) {
      this.gap(branch.node.span, "a condition could not be followed");
      this.lose(undefined);
      if (contents & Contains.Barrier) this.assumeBarrier();
    }
    const couldDiffer = condition.taint !== 0 || condition.lanes !== undefined;
    return contents !== 0 && couldDiffer && (pass < 0 || (pass === 0 && outcome === "false"));
  }

  fillsArray(index: Num, mask: Mask): void {
    // An index that repeats in every SIMD-group says nothing of how many there are.
    const last = threadsIn(this.launch.shape) - 1;
    if (last >= SIMD_WIDTH && index.at(last) === index.at(last % SIMD_WIDTH)) return;
    this.hasFilledArray = true;
    this.isSizedByArray ||= simdGroupOf(mask.last) === simdGroupOf(last);
  }

  lose(region: Region | undefined): void {
    this.initialization.lose(region);
  }

  assumeBarrier(): void {
    this.races.flush();
    this.device.forgetWrites();
  }

  gap(at: Span, reason: string, detail?: string): void {
    if (this.gaps.some((gap) => gap.at === at)) return;
    this.gaps.push({ at, reason, declaration: this.kernel.name, ...(detail !== undefined && { detail }) });
  }
}
