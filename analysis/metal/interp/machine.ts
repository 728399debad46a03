// The state of one threadgroup that runs in lock step.
import type { Span } from "../../../core/source.js";
import type { Node } from "../../../grammars/metal/tree.js";
import {
  type Body,
  type FunctionInstance,
  type LocalVariable,
  type Type,
  type TypedExpression,
  type TypedStatement,
  VOID,
} from "../sema/index.js";
import type { Collective, Departure, Doubt, Observer, ThreadState, Trail } from "./events.js";
import type { Bend } from "./induction.js";
import { Column, laneWork } from "./lanes.js";
import { Mask, NOBODY } from "./mask.js";
import { type Choice, mergeValues } from "./merging.js";
import type { Shortcut } from "./shortcuts.js";
import type { Guess, LocalPlace, Num, Place, Region, Slot, Value } from "./values.js";
import { exact, Taint } from "./values.js";

/** A function, loop or switch, which a jump can leave. */
export interface JumpTarget {
  /** The threads that have jumped to its end. */
  left: Mask;
  readonly entry: Mask;
  /** For a loop's pass: the code of which a jump leaves out the rest. */
  readonly body?: TypedStatement;
}

export interface Frame extends JumpTarget {
  /** Undefined while a global's or a field's initialiser runs. */
  readonly instance: FunctionInstance | undefined;
  /** Its variables, by their index. */
  readonly places: (Place | undefined)[];
  /** For a lambda: the frame that made it. */
  readonly outer: Frame | undefined;
  readonly self: Place | undefined;
  readonly returns: Type;
  /** The doubt under which the function was called. */
  readonly doubt: Doubt | undefined;
  result: Value | undefined;
  /** A guess has decided whether it returns at some place. */
  mayReturnElsewhere: boolean;
}

/** Where a variable is, in this frame or in one that a lambda has captured. */
export function placeOf(frame: Frame, { owner, index }: LocalVariable): Place | undefined {
  let holder: Frame | undefined = frame;
  while (holder && holder.instance !== owner) holder = holder.outer;
  return holder?.places[index];
}

/** A point in the run, from which writes to variables can be found again. */
export interface Mark {
  readonly clock: number;
  readonly writes: number;
}

/** A jump that some threads may have taken. It clouds all that follows, until its target ends. */
export interface PendingJump {
  readonly target: JumpTarget;
  readonly doubt: Doubt;
  readonly since: Mark;
}

export interface Test {
  readonly node: Node;
  readonly condition: Num;
}

export interface ExitTest {
  readonly test: TypedExpression;
  readonly condition: Num;
}

/** What all runs of one kernel with one threadgroup shape share. */
export class RunCache {
  readonly whole: Mask;
  /** By typed loop or body, then by a call's literal arguments. */
  readonly shortcuts = new Map<object, Map<unknown, Shortcut>>();

  constructor(
    size: number,
    /** The code that must never be left out, as any instance has shown. */
    readonly needed = new Set<object>(),
  ) {
    this.whole = Mask.whole(size);
  }
}

/** A column that depends on the threadgroup's shape alone. */
export const threadColumn = (machine: Machine, name: string, compute: (thread: number) => number): Column =>
  machine.whole.flags.derive(name, () => Column.from(machine.size, compute));

const VALUES_PER_STEP = 128;
/** One test can add a bend for each variable, so they need a bound of their own. */
const BENDS_PER_STEP = 8;

export class OutOfSteps extends Error {}

export class Machine {
  readonly size: number;
  readonly whole: Mask;
  mask: Mask;
  frame: Frame;
  control = 0;
  /** The part of `control` that outlasts its branch, because the branch can jump. */
  lingering = 0;
  doubt: Doubt | undefined;
  trail: Trail | undefined;
  latest: Trail | undefined;
  callDepth = 0;
  steps = 0;
  /** Counts the variables made so far. */
  clock = 0;
  /** Counts that loops and calls compare before and after, to learn what their code does. */
  barriers = 0;
  collectives = 0;
  sharedAccesses = 0;
  hidingBranches = 0;
  /** The `if` and `switch` statements so far whose way could differ another time. */
  openBranches = 0;
  breakTarget: JumpTarget | undefined;
  continueTarget: JumpTarget | undefined;
  /** Every target that a jump has aimed at since the innermost doubtful branch began. */
  jumpedTo: JumpTarget[] = [];
  pendingJumps: readonly PendingJump[] = [];
  returned: readonly Departure[] = [];
  /** The conditions under which the function's innermost loop could have ended in this pass. */
  exitTests: ExitTest[] | undefined;
  /** The tests so far of a counter against a constant, in branches that hold a barrier or threadgroup memory. */
  readonly counterTests: Test[] = [];
  /** Those since the outermost open loop began. */
  readonly bends: Bend[] = [];
  openLoops = 0;
  /** The clock when the innermost pass of a loop began: older variables outlive that pass. */
  passBegan = 0;
  /** How many threads have returned from the entry point. */
  finished = 0;
  /** Runs past returns that only some threads take, to see what those threads would have written. */
  ignoresEarlyReturns = false;
  /** Takes no shortcut, skips passes only of a loop whose length is guessed, and keeps track of `Taint.Unsettled`. */
  isThorough = false;
  /** Whether code was left out that a thorough run would have run. */
  hasSkipped = false;
  /** Whether skipped passes moved an index besides their loop's counter, whose course the loop's own test shows. */
  hasInferred = false;
  readonly sharedWrites: Region[] = [];
  /** The variables of the open blocks whose destructors hold code. */
  readonly toDestroy: Span[] = [];
  /** Program-scope variables, regions and other things that exist once a run. */
  readonly singletons = new Map<unknown, Place>();
  /** Counts the reads of globals that another launch may give another value, exact as they are in this one. */
  suppliedReads = 0;
  /** Gives the value of an input attribute such as `thread_position_in_grid`. */
  input: (attribute: string, type: Type, at: Span) => Value | undefined = () => undefined;
  /** The shortcuts that have left indices unknown in this run. */
  readonly lossyShortcuts = new Set<Shortcut>();
  private readonly laneWorkAtStart = laneWork();
  private lastMarked = 0;
  private readonly writtenSlots: Slot[] = [];
  private readonly overwritten: (Value | undefined)[] = [];

  constructor(
    readonly cache: RunCache,
    readonly observer: Observer,
    readonly maxSteps: number,
  ) {
    this.whole = cache.whole;
    this.size = cache.whole.groupSize;
    this.mask = this.whole;
    this.frame = this.newFrame();
  }

  newFrame(body?: Body, self?: Place, places: Frame["places"] = [], outer?: Frame): Frame {
    const instance = body?.instance;
    const returns = body && body.instance.declaration.role !== "constructor" ? body.returns : VOID;
    const { currentDoubt: doubt, mask: entry } = this;
    return {
      instance,
      places,
      outer,
      self,
      returns,
      doubt,
      result: undefined,
      mayReturnElsewhere: false,
      left: NOBODY,
      entry,
    };
  }

  within<Outcome>(frame: Frame, work: () => Outcome): Outcome {
    const outer = this.frame;
    this.frame = frame;
    const outcome = work();
    this.frame = outer;
    return outcome;
  }

  enter(node: Trail["node"]): void {
    const isUniform = !this.doubt && !(this.control & Taint.PerThread);
    const isReachedByAll = isUniform && this.mask.threads.length + this.finished >= this.size;
    const depth = (this.trail?.depth ?? 0) + 1;
    this.latest = this.trail = { node, parent: this.trail, depth, previous: this.latest, isReachedByAll };
  }

  leave(): void {
    this.trail = this.trail?.parent;
  }

  step(): void {
    const otherWork = (laneWork() - this.laneWorkAtStart) / VALUES_PER_STEP + this.bends.length / BENDS_PER_STEP;
    if (++this.steps + otherWork > this.maxSteps) throw new OutOfSteps();
  }

  stateAt(at: Span): ThreadState {
    return { at, mask: this.mask, trail: this.trail, doubt: this.currentDoubt, control: this.control };
  }

  /** The lanes of each active SIMD-group run an operation together. */
  meet(at: Span, name: string, kind: Collective["kind"], source?: Collective["source"]): void {
    const { mask, trail, control, currentDoubt: doubt } = this;
    this.collectives++;
    this.observer.collective({ at, mask, trail, doubt, control, name, kind, source });
  }

  get currentDoubt(): Doubt | undefined {
    return this.doubt ?? (this.pendingJumps.length > 0 ? this.pendingJumps.at(-1)?.doubt : undefined);
  }

  guess(guess: Guess, preferred?: number, taint: number = Taint.Argument): Num | undefined {
    const given = this.observer.given?.(guess.key);
    if (given !== undefined) return exact(guess.type, given);
    const value = this.observer.guess(guess, preferred);
    return value === undefined ? undefined : exact(guess.type, value, taint, { guess, size: 1 });
  }

  newVariable(type: Type, value: Value | undefined): LocalPlace {
    return {
      kind: "local",
      type,
      slot: { type, value, born: this.clock++, mask: this.mask, control: this.control },
      path: [],
    };
  }

  /** No mark asks about a variable that is younger than itself. */
  isWatched(slot: Slot): boolean {
    return slot.born < this.lastMarked;
  }

  write(slot: Slot, value: Value | undefined): void {
    if (this.isWatched(slot)) {
      this.writtenSlots.push(slot);
      this.overwritten.push(slot.value);
    }
    slot.value = value;
  }

  mark(): Mark {
    this.lastMarked = this.clock;
    return { clock: this.clock, writes: this.writtenSlots.length };
  }

  /** The variables that existed at the mark and were written since, with the values that they had then. */
  valuesAt(mark: Mark): Map<Slot, Value | undefined> {
    const values = new Map<Slot, Value | undefined>();
    for (let index = this.writtenSlots.length - 1; index >= mark.writes; index--) {
      const slot = this.writtenSlots[index];
      if (slot && slot.born < mark.clock) values.set(slot, this.overwritten[index]);
    }
    return values;
  }

  /** Makes each write since the mark one that may not have happened. */
  blurSince(mark: Mark, choice: Choice): void {
    for (const [slot, earlier] of this.valuesAt(mark)) this.write(slot, mergeValues(slot.value, earlier, choice));
  }

  /** Ends the doubts about jumps to a target that has now been reached by all. */
  arriveAt(target: JumpTarget): void {
    if (this.pendingJumps.length === 0) return;
    for (const jump of this.pendingJumps) if (jump.target === target) this.blurSince(jump.since, jump.doubt.condition);
    this.pendingJumps = this.pendingJumps.filter((jump) => jump.target !== target);
  }
}
