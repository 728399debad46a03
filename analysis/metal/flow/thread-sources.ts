// Which of a thread's indices a value is made from, through variables and helpers.

import { remember } from "../../../core/memo.js";
import { SIMD_WIDTH } from "../../gpu.js";
import { constantOf, type LocalVariable, type TypedBinary, walkTyped } from "../sema/index.js";
import { effectOf } from "../stdlib/index.js";
import { type BodyIndex, indexOfFunction, is, type Located, type LocatedExpression } from "./body-index.js";
import { isComparison, isOrdering } from "./comparisons.js";
import { branchesTo, type Loop, loopsAround, returnedValuesIn } from "./control.js";
import { countersOf } from "./counters.js";
import { argumentsOf, libraryFunctionAt, ownerOf } from "./expressions.js";
import { reachingWrites } from "./reaching-writes.js";
import { throughCopies } from "./variable-uses.js";

export const ThreadSource = {
  /** A thread's place in its SIMD-group, or in a smaller team. */
  Lane: 1,
  /** Which SIMD-group, or other team, a thread is in. */
  Team: 2,
  /** A thread's place in its threadgroup. */
  Thread: 4,
  /** A thread's place in the grid. */
  Grid: 8,
  /** The number of threads or SIMD-groups in the threadgroup. */
  Width: 16,
  /** A loop that shares its work among as many threads as the threadgroup has. */
  SharedLoop: 32,
  /** A loop that shares its work among a constant number of threads, more than a SIMD-group's. */
  WideLoop: 64,
  /** A loop or a test that gives all the work to one SIMD-group's threads. */
  OneTeam: 128,
  /** A cell of threadgroup memory that each thread picks for itself, which may hold what others found. */
  Gathered: 256,
  /** The number of lanes. */
  Lanes: 512,
} as const;

export const ANY_INDEX = ThreadSource.Lane | ThreadSource.Team | ThreadSource.Thread | ThreadSource.Grid;

const MOST_CALLS = 4;
/** Expressions that are looked at for one kernel, and within one another. */
const MOST_STEPS = 20_000;
const MOST_DEPTH = 200;

const INPUTS: Readonly<Record<string, number>> = {
  thread_index_in_simdgroup: ThreadSource.Lane,
  thread_index_in_quadgroup: ThreadSource.Lane,
  simdgroup_index_in_threadgroup: ThreadSource.Team,
  quadgroup_index_in_threadgroup: ThreadSource.Team,
  thread_index_in_threadgroup: ThreadSource.Thread,
  thread_position_in_threadgroup: ThreadSource.Thread,
  thread_position_in_grid: ThreadSource.Grid,
  threads_per_threadgroup: ThreadSource.Width,
  dispatch_threads_per_threadgroup: ThreadSource.Width,
  simdgroups_per_threadgroup: ThreadSource.Width,
  dispatch_simdgroups_per_threadgroup: ThreadSource.Width,
  threads_per_simdgroup: ThreadSource.Lanes,
  thread_execution_width: ThreadSource.Lanes,
};

const inputOf = ({ declaration }: Pick<LocalVariable, "declaration">): number =>
  declaration.attributes.reduce((all, { name }) => all | (INPUTS[name] ?? 0), 0);

/** Whether a value numbers the threads of a threadgroup, as `simd_group * 32 + lane` does too. */
export const isThreadIndex = (sources: number): boolean =>
  (sources & ThreadSource.Thread) !== 0 || ((sources & ThreadSource.Lane) !== 0 && (sources & ThreadSource.Team) !== 0);

/** A function's body as one chain of calls from the kernel reaches it. */
export class CallContext {
  private readonly callees = new Map<Located, CallContext | undefined>();
  private readonly known = new Map<Located, number>();
  private readonly depth: number;
  private readonly search: { steps: number; depth: number };

  constructor(
    readonly index: BodyIndex,
    readonly call?: LocatedExpression,
    readonly caller?: CallContext,
  ) {
    this.depth = caller ? caller.depth + 1 : 0;
    this.search = caller?.search ?? { steps: 0, depth: 0 };
  }

  /** True once the answers can no longer be trusted. */
  get isExhausted(): boolean {
    return this.search.steps > MOST_STEPS;
  }

  /** Undefined for code that is out of sight or too deep. */
  enter(call: LocatedExpression): CallContext | undefined {
    return remember(this.callees, call, () => {
      const index = is(call, "call") && this.depth < MOST_CALLS ? indexOfFunction(call.node.callee) : undefined;
      return index && new CallContext(index, call, this);
    });
  }

  /** Bits of `ThreadSource`. A value that comes round a loop to itself adds nothing the second time. */
  sourcesOf(located: LocatedExpression): number {
    const { search } = this;
    const known = this.known.get(located);
    if (known !== undefined) return known;
    if (search.depth > MOST_DEPTH) search.steps = Infinity;
    if (++search.steps > MOST_STEPS) return 0;
    this.known.set(located, 0);
    search.depth++;
    const sources = this.compute(located);
    search.depth--;
    this.known.set(located, sources);
    return sources;
  }

  /** The sources of what decides whether a node runs, and how often. */
  controlOf(located: Located): number {
    const branches = branchesTo(located).map(({ condition }) => this.sourcesOf(condition));
    return [...branches, ...loopsAround(located).map((loop) => this.sharingOf(loop))].reduce((a, b) => a | b, 0);
  }

  /** How a loop from a thread's own index shares its work. */
  private sharingOf(loop: Loop): number {
    return countersOf(loop).reduce((all, { start, step, limit }) => {
      const first = start ? this.sourcesOf(start) : 0;
      if (!(isThreadIndex(first) || first & ThreadSource.Grid) || !step) return all;
      const stride = step.by ? this.sourcesOf(step.by) : 0;
      const isShort = (constantOf(limit.node) ?? Infinity) <= SIMD_WIDTH;
      if (isShort || (step.amount ?? Infinity) <= SIMD_WIDTH || stride === ThreadSource.Lanes)
        return all | ThreadSource.OneTeam;
      if (stride & ThreadSource.Width) return all | ThreadSource.SharedLoop;
      // A thread that starts at `4 * tid` takes several elements at a time.
      const isPlain = start && !is(start, "binary") && !is(throughCopies(start), "binary");
      return step.amount !== undefined && isPlain ? all | ThreadSource.WideLoop : all;
    }, 0);
  }

  private allOf(parts: readonly LocatedExpression[]): number {
    return parts.reduce((all, part) => all | this.sourcesOf(part), 0);
  }

  private operandsOf({ node: root, index }: Located): number {
    if (!("lvalue" in root)) return 0;
    let all = 0;
    walkTyped(root, (node) => {
      if (node !== root && "lvalue" in node) all |= this.sourcesOf(index.at(node));
      return node === root;
    });
    return all;
  }

  private firstValueOf(variable: LocalVariable): number {
    const { index, call, caller } = this;
    // What a lambda captures is as its caller has it.
    if (!index.owns(variable)) return call && caller ? caller.variable(call, variable) : 0;
    const first = index.initializerOf(variable);
    if (first) return this.sourcesOf(first);
    if (index.declarationOf(variable)) return 0;
    const given = call && argumentsOf(call)[variable.index];
    return given && caller ? caller.sourcesOf(given) : inputOf(variable);
  }

  private variable(use: LocatedExpression, variable: LocalVariable): number {
    const { writes, isInitial } = reachingWrites(use, variable);
    const { type, space } = variable;
    const isMemory = space === "threadgroup" || (type.kind === "reference" && type.space === "device");
    // A store through a pointer leaves the pointer as it is.
    return writes
      .filter(({ isWhole }) => (type.kind === "pointer" ? isWhole : !isMemory))
      .reduce(
        (all, { at }) => all | this.operandsOf(at) | this.controlOf(at),
        isInitial ? this.firstValueOf(variable) : 0,
      );
  }

  private binary({ operator, left, right }: TypedBinary): number {
    const [first, second] = [left, right].map((side) => this.sourcesOf(this.index.at(side))) as [number, number];
    const all = first | second;
    const isPlace = isThreadIndex(first) || (first & ThreadSource.Grid) !== 0;
    const others = all & ~ANY_INDEX;
    if (isPlace && (operator === "/" || operator === ">>")) return others | ThreadSource.Team;
    if (isPlace && (operator === "%" || operator === "&"))
      return second & ThreadSource.Width ? others | ThreadSource.Thread : others | ThreadSource.Lane;
    if (!isComparison(operator)) return all;
    const bound = constantOf(right) ?? constantOf(left) ?? Infinity;

    const picksFew =
      (all & ANY_INDEX) === ThreadSource.Team
        ? bound <= 1
        : isOrdering(operator) &&
          (all & (ThreadSource.Thread | ThreadSource.Grid)) !== 0 &&
          bound > 0 &&
          bound <= SIMD_WIDTH;
    return picksFew || (isOrdering(operator) && isThreadIndex(all) && all & ThreadSource.Lanes)
      ? all | ThreadSource.OneTeam
      : all;
  }

  private compute(located: LocatedExpression): number {
    const { node } = located;
    if (node.kind === "local") return this.variable(located, node.variable);
    if (node.kind === "global") return inputOf(node.variable);
    if (node.kind === "binary") return this.binary(node);
    if (node.kind === "field" && inputOf(node.field)) return inputOf(node.field);
    const callee = this.enter(located);
    if (callee) {
      const returned = returnedValuesIn(callee.index);
      return returned.length > 0 ? callee.allOf(returned) : this.operandsOf(located);
    }
    const effect = effectOf(libraryFunctionAt(located)?.name ?? "");
    if (effect?.kind === "lanes" && effect.operation === "reduction") return 0;
    if (effect?.kind === "lanes" && effect.operation === "query") return ThreadSource.Lane;
    const all = this.operandsOf(located);
    if (node.kind === "swizzle" && all === ThreadSource.Thread && node.components.some((axis) => axis > 0))
      return ThreadSource.Team;
    return ownerOf(node) && node.lvalue?.space === "threadgroup" && all & ANY_INDEX ? all | ThreadSource.Gathered : all;
  }
}
