// Keeps long loops short: after two passes, the middle of a counted loop is skipped and its last pass is run.
import type { Span } from "../../../core/source.js";
import type { Node } from "../../../grammars/metal/tree.js";
import { isComparison, Operator, SCALARS, type TypedExpression } from "../sema/index.js";
import { Extrapolation, type History } from "./extrapolation.js";
import { mayTurn, type Pass, unevenParts } from "./induction.js";
import type { Machine } from "./machine.js";
import { choiceBy, mergeValues } from "./merging.js";
import { exact, holdsIndex, type Num, opaque, provenanceOf, Taint, UNCERTAIN, type Value } from "./values.js";

/** The steps that are worth spending to run a loop in full, by what skipping it would lose. */
const BUDGETS = { nothing: 30, indices: 1500, barriers: 2000, sharedCells: 4000 } as const;
/** Where no end is in sight. */
const MAX_PASSES = { onData: 3, otherwise: 70 } as const;

/** How often skipping stops short, to run a pass in which a branch goes the other way. */
const MAX_TURNS = 3;

const FOREVER = Number.POSITIVE_INFINITY;

/** How many more passes a test is sure to keep its answer for; undefined where it does not move evenly. */
function passesLeft(tests: History<Num>, threads: readonly number[]): number | undefined {
  const first = tests[0].term;
  const second = tests[1].term;
  const last = tests[2].term;
  if (!first || first.guess || !second || second.guess || !last || last.guess) return FOREVER;
  const lefts: History<Num> = [first.left, second.left, last.left];
  if (last.operator === Operator.Both || last.operator === Operator.Either) {
    const [left, right] = [passesLeft(lefts, threads), passesLeft([first.right, second.right, last.right], threads)];
    return left === undefined || right === undefined ? undefined : Math.min(left, right);
  }
  if (last.left.type === SCALARS.bool) return passesLeft(lefts, threads);
  if (tests[2].fuzz || !isComparison(last.operator)) return FOREVER;
  const distance = ({ left, right }: typeof last, thread: number): number => left.at(thread) - right.at(thread);
  let fewest = FOREVER;
  for (const thread of last.left.lanes || last.right.lanes ? threads : [0]) {
    const now = distance(last, thread);
    const step = now - distance(second, thread);
    if (now - 2 * step !== distance(first, thread)) return undefined;
    if (now * step < 0) fewest = Math.min(fewest, Math.floor((Math.abs(now) - 1) / Math.abs(step)));
    else if (now === 0 && step !== 0) fewest = 0;
  }
  return fewest;
}

interface Checkpoint extends Pass {
  readonly steps: number;
  readonly barriers: number;
  readonly sharedAccesses: number;
  readonly sharedWrites: number;
  readonly threads: number;
  readonly counterTests: number;
}

export class LoopProgress {
  private readonly checkpoints: Checkpoint[] = [];
  private readonly tests = new Map<TypedExpression, Num[]>();
  private isSettled = false;
  private turns = 0;
  private readonly startedAt: number;

  constructor(
    private readonly machine: Machine,
    private readonly at: Span,
  ) {
    this.startedAt = machine.steps;
  }

  /** Called when the condition has held. False if the loop is to be left here. */
  beforePass(): boolean {
    const { machine, checkpoints } = this;
    const { exitTests = [] } = machine;
    machine.exitTests = [];
    if (this.isSettled) return true;
    const { steps, barriers, sharedAccesses } = machine;
    const sharedWrites = machine.sharedWrites.length;
    const threads = machine.mask.threads.length;
    const counterTests = machine.counterTests.length;
    const bends = machine.bends.length;
    const mark = machine.mark();
    checkpoints.push({ mark, steps, barriers, sharedAccesses, sharedWrites, threads, counterTests, bends });
    for (const { test, condition } of exitTests) {
      const latest = this.tests.get(test);
      if (!latest) this.tests.set(test, [condition]);
      else if (latest.push(condition) > 3) latest.shift();
    }
    if (checkpoints.length < 3) return true;
    const first = checkpoints[checkpoints.length - 3] as Checkpoint;
    const second = checkpoints[checkpoints.length - 2] as Checkpoint;

    const left = this.passesLeft();
    if (left !== undefined && left < FOREVER && first.threads === threads) {
      this.skip(left - (left % 2), first, second);
      if (left <= MAX_PASSES.otherwise || checkpoints.length === 0) return true;
    }
    const waitsOnData = left === FOREVER && (this.taint() & Taint.Data) !== 0;
    if (this.isSettled || checkpoints.length <= (waitsOnData ? MAX_PASSES.onData : MAX_PASSES.otherwise)) return true;
    this.abandon(first, waitsOnData);
    return false;
  }

  private taint(): number {
    let taint = 0;
    for (const tests of this.tests.values()) for (const test of tests) taint |= test.taint;
    return taint;
  }

  private passesLeft(): number | undefined {
    let fewest = FOREVER;
    for (const [first, second, last] of this.tests.values()) {
      if (!first || !second || !last) {
        if (this.checkpoints.length <= 3) return undefined;
        continue;
      }
      const left = passesLeft([first, second, last], this.machine.mask.threads);
      if (left === undefined) return undefined;
      fewest = Math.min(fewest, left);
    }
    return fewest;
  }

  /** How many more passes each branch such as `if (i == 20)` keeps its way for. That takes three passes to tell. */
  private passesToTurn(): number {
    const { counterTests, mask } = this.machine;
    const starts = this.checkpoints.slice(-4).map((checkpoint) => checkpoint.counterTests);
    if (starts[0] === counterTests.length || this.turns >= MAX_TURNS) return FOREVER;
    if (starts.length < 4) return 0;
    const testsOf = (pass: number): Map<Node, Num> =>
      new Map(counterTests.slice(starts[pass], starts[pass + 1]).map(({ node, condition }) => [node, condition]));
    const [oldest, older] = [testsOf(0), testsOf(1)];
    let fewest = FOREVER;
    for (const [node, last] of testsOf(2)) {
      const [first, second] = [oldest.get(node), older.get(node)];
      // In its first pass a counter is still a constant, and its tests are not kept.
      if (!first && this.checkpoints.length === 4) return 0;
      if (first && second) fewest = Math.min(fewest, passesLeft([first, second, last], mask.threads) ?? FOREVER);
    }
    return fewest;
  }

  /** An index that wraps is followed for a while before it is given up, since its ring may be too short for it. */
  private get isYoung(): boolean {
    const { checkpoints, machine, startedAt } = this;
    return checkpoints.length < MAX_PASSES.otherwise && machine.steps - startedAt < BUDGETS.indices;
  }

  private skip(passes: number, first: Checkpoint, second: Checkpoint): void {
    const { machine } = this;
    const taint = this.taint() & UNCERTAIN;
    const cost = (passes * (machine.steps - first.steps)) / 2;
    const hasBarrier = machine.barriers > first.barriers;
    const touchesShared = machine.sharedAccesses > first.sharedAccesses;
    const isGuessed = (taint & Taint.Argument) !== 0;
    const budget = hasBarrier
      ? isGuessed
        ? 0
        : BUDGETS.barriers
      : touchesShared
        ? BUDGETS.sharedCells
        : BUDGETS.nothing;
    this.isSettled = passes > 0 && this.tests.size === 1 && cost <= budget;
    if (passes <= 0 || cost <= budget) return;
    if (machine.isThorough && !isGuessed) {
      this.isSettled = true;
      return;
    }

    const turn = this.passesToTurn();
    const count =
      turn < passes ? exact(SCALARS.int, turn - (turn % 2)) : exact(SCALARS.int, passes, taint & ~Taint.Data);
    if (count.value === 0) return;
    const uneven = unevenParts(machine, first, second);
    // The loop may then end in one of the passes that are left out.
    const mayEnd = [...this.tests].some(
      ([test, [condition]]) => !condition?.fuzz && mayTurn(machine, test, first, uneven),
    );
    const extrapolation = new Extrapolation(count.tainted(mayEnd ? Taint.Opaque : 0), machine.mask.threads);
    const earliest = machine.valuesAt(first.mark);
    const recent = machine.valuesAt(second.mark);
    const outcomes = [...new Set([...earliest.keys(), ...uneven.keys()])].map((slot) => {
      const then = (values: typeof recent): Value | undefined => (values.has(slot) ? values.get(slot) : slot.value);
      const history = [then(earliest), then(recent), slot.value] as const;
      const parts = uneven.get(slot);
      const value = parts ? extrapolation.except(history, parts) : extrapolation.of(history);
      const isWhole = machine.mask.threads.length >= slot.mask.threads.length;
      return { slot, value: isWhole ? value : mergeValues(value, slot.value, choiceBy(machine.mask.flags)) };
    });
    const isCheap = cost <= BUDGETS.indices;
    if (extrapolation.isLossy && !isCheap && uneven.size > 0 && !isGuessed && this.isYoung) return;
    if (turn < passes) this.turns++;
    if (extrapolation.isLossy && isCheap) {
      this.isSettled = this.tests.size === 1;
      return;
    }
    const moved = outcomes.filter(({ slot, value }) => value !== slot.value && holdsIndex(value));
    machine.hasInferred ||= !isGuessed && moved.length > 1;
    for (const { slot, value } of outcomes) machine.write(slot, value);
    machine.hasSkipped ||= !isGuessed;
    this.standIn(first);
    this.checkpoints.length = 0;
    this.tests.clear();
  }

  /** Tells the observer what the passes that were not run would have done. */
  private standIn(since: Checkpoint): void {
    const { machine } = this;
    for (const region of new Set(machine.sharedWrites.slice(since.sharedWrites))) machine.observer.lose(region);
    if (machine.barriers > since.barriers) machine.observer.assumeBarrier();
  }

  private abandon(since: Checkpoint, waitsOnData: boolean): void {
    const { machine } = this;
    if (!waitsOnData && machine.sharedAccesses > since.sharedAccesses) {
      machine.observer.gap(this.at, "a loop had no end in sight");
    }
    for (const slot of machine.valuesAt(since.mark).keys()) {
      const { value } = slot;
      const isKept = value?.kind === "pointer" || (value?.kind === "number" && value.fuzz);
      if (!isKept) machine.write(slot, opaque(provenanceOf(value), slot.type));
    }
    this.standIn(since);
  }
}
