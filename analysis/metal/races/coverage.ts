// Which sides of which branches the runs of a kernel have taken, and what could steer a run into the others.
import type { Node } from "../../../grammars/metal/tree.js";
import type { Branch, Trail } from "../interp/events.js";
import { endsInJump, Jump, jumpsOutOf } from "../interp/jumps.js";
import { type Frame, placeOf } from "../interp/machine.js";
import { sharedRegionsIn } from "../interp/unseen.js";
import { type Num, Taint } from "../interp/values.js";
import {
  bodyOf,
  isIndirect,
  lambdaBodyOf,
  type TypedCall,
  type TypedNode,
  type TypedStatement,
  walkTyped,
} from "../sema/index.js";
import { BARRIER_NAMES, effectOf } from "../stdlib/index.js";
import { mentionsOf } from "../units/mentions.js";
import { trailOf } from "./accesses.js";
import type { BranchOutcome, Constraint } from "./solver.js";

/** What makes code worth steering a run into, as bits. */
export const Contains = { Shared: 1, Barrier: 2, Collective: 4 } as const;

const mayWait = (name: string, { instance }: Frame): number =>
  instance && mentionsOf(instance.scope.program.unit).reaches(name, BARRIER_NAMES) ? Contains.Barrier : 0;

function ofCall({ callee, object }: TypedCall, frame: Frame, followsLambdas: boolean): number {
  const lambda = followsLambdas && object?.type.kind === "function" ? bodyOf(callee) : undefined;
  return lambda ? contentsOf(lambda.block, frame, false) : mayWait(callee.declaration.name, frame);
}

function ofNode(node: TypedNode, frame: Frame, followsLambdas: boolean): number {
  switch (node.kind) {
    case "local": {
      const { type, lvalue, variable } = node;
      const isShared = (isIndirect(type) ? type : lvalue)?.space === "threadgroup";
      return isShared || sharedRegionsIn(placeOf(frame, variable)).length > 0 ? Contains.Shared : 0;
    }
    case "field":
      return isIndirect(node.field.type) && node.field.type.space === "threadgroup" ? Contains.Shared : 0;
    case "declarations":
      return node.variables.some(({ space }) => space === "threadgroup") ? Contains.Shared : 0;
    case "library-call": {
      const kind = effectOf(node.name)?.kind;
      return kind === "barrier" ? Contains.Barrier : kind && kind !== "atomic" ? Contains.Collective : 0;
    }
    case "call":
      return ofCall(node, frame, followsLambdas);
    case "function": {
      const lambda = lambdaBodyOf(node.type);
      return lambda ? contentsOf(lambda.block, frame, followsLambdas) : 0;
    }
    case "unresolved":
      return node.form === "call" ? mayWait(node.name, frame) : 0;
    // Another instance may run it.
    case "if":
      return node.discarded ? contentsOf(node.discarded, frame, followsLambdas) : 0;
    default:
      return 0;
  }
}

/** `frame` holds the variables that the code can see. */
function contentsOf(root: TypedNode, frame: Frame, followsLambdas = true): number {
  let found = 0;
  walkTyped(root, (node) => {
    found |= ofNode(node, frame, followsLambdas);
  });
  return found;
}

/** An outcome of a branch; "again" is a loop's second pass. */
type BranchSide = BranchOutcome | "again";

export interface Goal {
  readonly node: Node;
  readonly side: BranchSide;
  readonly constraint: Constraint;
  /** The decisions that lead to the branch. */
  readonly path: readonly Constraint[];
  readonly leadsToBarrier: boolean;
}

interface BranchRecord {
  readonly wanted: readonly BranchSide[];
  /** As bits, like `again`. */
  taken: number;
  /** Sides that were taken by another instance, and are worth taking in this one. */
  again: number;
  /** An arm can leave the function. */
  readonly isGuard: boolean;
  readonly attempts: Map<BranchSide, number>;
  readonly contents: number;
  readonly isLoop: boolean;
  /** What its condition has been seen to rest on. */
  taint: number;
  isPerThread: boolean;
  /** The sides of the branches around it that first led to it. */
  readonly way: readonly (readonly [BranchRecord, BranchSide])[];
  lastSide: BranchSide;
}

export interface Unreached {
  readonly node: Node;
  /** What decides the branch: only another instance can reach one that is decided when it is compiled. */
  readonly cause: "input" | "size" | "indices" | "instance";
}

/** `a && b && c` takes one attempt for each operand. */
const MAX_ATTEMPTS = 3;

const isStatement = (arm: Branch["arms"][number]): arm is TypedStatement =>
  arm !== undefined && ["block", "return", "break", "continue", "if"].includes(arm.kind);

const bitOf = (side: BranchSide): number => (side === "true" ? 1 : side === "false" ? 2 : side === "split" ? 4 : 8);

const isWanted = ({ taken, again }: BranchRecord, side: BranchSide): boolean => ((~taken | again) & bitOf(side)) !== 0;

/** Shared by all runs of one kernel, whatever its instance. */
export class Coverage {
  private readonly records = new Map<Node, BranchRecord>();

  /** `isCooperative` is false for a kernel whose threads never meet: there it is enough to get past the guards. */
  constructor(private readonly isCooperative: boolean) {}

  recordOf(branch: Branch): BranchRecord {
    return this.records.get(branch.node) ?? this.newRecord(branch);
  }

  private newRecord(branch: Branch): BranchRecord {
    const contents = branch.arms.map((arm) => (this.isCooperative && arm ? contentsOf(arm, branch.frame) : 0));
    const record = {
      wanted: this.sidesWanted(branch, contents),
      taken: 0,
      again: 0,
      isGuard: branch.pass < 0 && branch.arms.some((arm) => isStatement(arm) && jumpsOutOf(arm) & Jump.Return),
      attempts: new Map<BranchSide, number>(),
      contents: contents.reduce((all, some) => all | some, 0),
      isLoop: branch.pass >= 0,
      taint: 0,
      isPerThread: false,
      way: trailOf(branch.trail).flatMap(({ node }) => {
        const outer = node.kind === "if" ? this.records.get(node) : undefined;
        return outer ? [[outer, outer.lastSide] as const] : [];
      }),
      lastSide: branch.outcome,
    };
    this.records.set(branch.node, record);
    return record;
  }

  private sidesWanted(
    { arms, pass, condition, node }: Branch,
    [whenTrue = 0, whenFalse = 0]: readonly number[],
  ): readonly BranchSide[] {
    const contents = whenTrue | whenFalse;
    const split: BranchSide[] = contents & (Contains.Barrier | Contains.Collective) ? ["split"] : [];
    if (pass >= 0) return contents & (Contains.Shared | Contains.Barrier) ? ["true", "again", ...split] : [];
    const [first, second] = arms.map((arm) => (isStatement(arm) ? arm : undefined));
    const jumps = jumpsOutOf(first) | jumpsOutOf(second);
    if (jumps === 0) {
      // Going round a barrier is worth a run where an argument decides it; a `case` is left by taking another.
      const mayGoRound = (condition.taint & Taint.Argument) !== 0 && !("statements" in node);
      const skipsBarrier = (other: number): boolean => mayGoRound && (other & Contains.Barrier) !== 0;
      const sides: BranchSide[] = [];
      if (whenTrue & ~Contains.Collective || skipsBarrier(whenFalse)) sides.push("true");
      if (whenFalse & ~Contains.Collective || skipsBarrier(whenTrue)) sides.push("false");
      return [...sides, ...split];
    }
    const isMereExit = (arm: TypedStatement | undefined, held: number): boolean =>
      endsInJump(arm) && held === 0 && (!this.isCooperative || !(jumpsOutOf(arm) & Jump.Continue));
    return [
      ...(isMereExit(first, whenTrue) ? [] : (["true"] as const)),
      ...(isMereExit(second, whenFalse) ? [] : (["false"] as const)),
      ...(this.isCooperative ? (["split"] as const) : []),
    ];
  }

  /** Loaded data counts the passes of a loop with a barrier. Where threads load alike in one instance, they may not in the next. */
  get waitsByData(): boolean {
    return [...this.records.values()].some(
      ({ isLoop, taint, contents }) => isLoop && taint & Taint.Data && contents & Contains.Barrier,
    );
  }

  holdsBarrier(node: Node): boolean {
    return ((this.records.get(node)?.contents ?? 0) & Contains.Barrier) !== 0;
  }

  isOpen({ node, side }: Goal): boolean {
    const record = this.records.get(node);
    return record !== undefined && isWanted(record, side) && (record.attempts.get(side) ?? 0) < MAX_ATTEMPTS;
  }

  noteAttempt({ node, side }: Goal): void {
    const attempts = this.records.get(node)?.attempts;
    attempts?.set(side, (attempts.get(side) ?? 0) + 1);
  }

  /** A new instance may get further than the last, so the ways to what is still unreached are wanted again. */
  reopen(): void {
    for (const { node } of this.unreached()) {
      const record = this.records.get(node);
      record?.attempts.clear();
      for (const [outer, side] of record?.way ?? []) {
        outer.again |= bitOf(side);
        outer.attempts.delete(side);
      }
    }
  }

  /** The branches that no run has entered, and whose code touches threadgroup memory or waits. */
  unreached(): readonly Unreached[] {
    const isOpen = ({ wanted, taken, contents }: BranchRecord): boolean =>
      (contents & ~Contains.Collective) !== 0 &&
      (["true", "false"] as const).some((side) => wanted.includes(side) && !(taken & bitOf(side)));
    const causeOf = ({ taint, isPerThread }: BranchRecord): Unreached["cause"] => {
      if (taint & (Taint.Argument | Taint.Group | Taint.Data | Taint.Opaque)) return "input";
      return taint & Taint.Size ? "size" : isPerThread || taint ? "indices" : "instance";
    };
    return [...this.records]
      .filter(([, record]) => isOpen(record))
      .map(([node, record]) => ({ node, cause: causeOf(record) }));
  }
}

/** The branches of one run. */
export class BranchTracker {
  readonly goals: Goal[] = [];
  private readonly latest = new Map<Node, Constraint>();
  private readonly guards = new Map<Node, Constraint>();
  private readonly proposed = new Map<Node, Set<BranchSide>>();

  constructor(private readonly coverage: Coverage) {}

  /** Gives what the branch holds. */
  branch(branch: Branch): number {
    const { node, condition, outcome, pass, mask } = branch;
    const record = this.coverage.recordOf(branch);
    if (outcome !== "false") record.taken |= bitOf(pass > 0 ? "again" : "true");
    if (outcome !== "true") record.taken |= bitOf("false");
    if (outcome === "split") record.taken |= bitOf("split");
    record.lastSide = outcome;
    record.again &= ~bitOf(outcome);
    record.taint |= condition.taint;
    record.isPerThread ||= condition.lanes !== undefined;
    const isSteerable = !condition.fuzz && (condition.taint & (Taint.Argument | Taint.Group | Taint.Opaque)) !== 0;
    if (isSteerable && !(condition.taint & Taint.Opaque)) {
      for (const side of record.wanted) if (isWanted(record, side)) this.propose(branch, side, record.contents);
    }
    const constraint = isSteerable ? { condition, threads: mask.threads, outcome } : undefined;
    if (constraint) this.latest.set(node, constraint);
    else this.latest.delete(node);
    if (constraint && record.isGuard) this.guards.set(node, constraint);
    return record.contents;
  }

  /** The guessed conditions around the present statement. */
  conditionsAround(trail: Trail | undefined): readonly Num[] {
    return trailOf(trail).flatMap(({ node }) => this.latest.get(node)?.condition ?? []);
  }

  stageAround(trail: Trail | undefined): Num | undefined {
    const loop = trailOf(trail).find(({ node }) => node.kind === "loop" && this.coverage.holdsBarrier(node));
    return loop && this.latest.get(loop.node)?.condition;
  }

  private propose({ node, condition, mask, pass, trail }: Branch, side: BranchSide, contents: number): void {
    if ((side === "again" && pass !== 1) || (side === "split" && !condition.lanes)) return;
    const sides = this.proposed.get(node) ?? new Set<BranchSide>();
    if (sides.has(side)) return;
    this.proposed.set(node, sides.add(side));
    const around = trailOf(trail).flatMap((entry) => (entry.node === node ? [] : (this.latest.get(entry.node) ?? [])));
    const guards = [...this.guards].flatMap(([guard, constraint]) => (guard === node ? [] : [constraint]));
    const constraint = { condition, threads: mask.threads, outcome: side === "again" ? "true" : side } as const;
    this.goals.push({
      node,
      side,
      constraint,
      leadsToBarrier: side === "true" && (contents & Contains.Barrier) !== 0,
      path: [...around, ...guards].filter(({ outcome }) => outcome !== "split"),
    });
  }
}
