// Reductions over one SIMD-group whose result is stored as if it were the whole threadgroup's.
import { uniqueBy } from "../../../core/collections.js";
import { remember } from "../../../core/memo.js";
import type { Span } from "../../../core/source.js";
import { wordSet } from "../../../core/words.js";
import { type Body, constantOf, isIndirect, type LocalVariable, type TypedAssignment } from "../sema/index.js";
import { COLLECTIVE_NAMES, effectOf } from "../stdlib/index.js";
import { mentionsOf } from "../units/mentions.js";
import { enclosing, indexOf, is, type Located, type LocatedExpression, spanOf, variableAt } from "./body-index.js";
import { alwaysJumps, type Branch, branchesTo, nodesAround, operandsOf, targetOf } from "./control.js";
import { argumentsOf, callsIn, libraryFunctionAt, partTakenOf, rootOf } from "./expressions.js";
import { reachingWrites } from "./reaching-writes.js";
import { ANY_INDEX, CallContext, isThreadIndex, ThreadSource } from "./thread-sources.js";
import { throughCopies, variableUses } from "./variable-uses.js";

export interface LaneReduction {
  readonly reduction: Span;
  readonly name: string;
  readonly store: Span;
  /** Who stores the result: the threadgroup's first thread, each SIMD-group in one place, or each thread for its own part. */
  readonly storedBy: "first-thread" | "each-simd-group" | "each-thread";
  /** Whether a loop shares the terms among a constant number of threads, or among however many there are. */
  readonly sharing: "constant" | "any-size" | undefined;
}

const FOLDING_SHUFFLES = wordSet("simd_shuffle_down simd_shuffle_xor");

const isReductionName = (name: string): boolean => {
  const effect = effectOf(name);
  return (
    effect?.kind === "lanes" &&
    effect.group === "simd" &&
    (effect.operation === "reduction" || effect.name === "any" || effect.name === "all")
  );
};

export const REDUCTION_WORDS: ReadonlySet<string> = new Set([
  ...[...COLLECTIVE_NAMES].filter(isReductionName),
  ...FOLDING_SHUFFLES,
]);

const assignedBy = (at: Located | undefined): LocalVariable | undefined =>
  is(at, "assign")
    ? variableAt(rootOf(at.index.at(at.node.target)))
    : is(at, "variable")
      ? at.node.variable
      : undefined;

/** `simd_sum(x)` and its kin, or the shuffle in `x += simd_shuffle_down(x, offset)`, which may go through a temporary. */
function isReduction(call: LocatedExpression): boolean {
  const { name = "" } = libraryFunctionAt(call) ?? {};
  if (!FOLDING_SHUFFLES.has(name)) return isReductionName(name);
  const [operand] = argumentsOf(call);
  const variable = operand && variableAt(rootOf(operand));
  const isFoldedIn = (value: Located): boolean =>
    variable !== undefined && assignedBy(enclosing(value, "assign")) === variable;
  const holder = assignedBy(call.parent);
  if (holder === variable) return is(call.parent, "assign") && call.parent.node.operator !== undefined;
  return holder ? call.index.usesOf(holder).some(isFoldedIn) : isFoldedIn(call);
}

interface InContext {
  readonly at: LocatedExpression;
  readonly context: CallContext;
}

function reductionsFrom(context: CallContext): InContext[] {
  return callsIn(context.index).flatMap((at): InContext[] => {
    if (isReduction(at)) return [{ at, context }];
    const { program, position } = is(at, "call") ? at.node.callee.scope : {};
    const leadsOn = program && position?.item && mentionsOf(program.unit).holds(position.item, REDUCTION_WORDS);
    const callee = leadsOn ? context.enter(at) : undefined;
    return callee ? reductionsFrom(callee) : [];
  });
}

/** A write to memory, with the expression that says where. */
interface Store extends InContext {
  readonly address: LocatedExpression;
  readonly isAtomic: boolean;
}

/** The stores that a value reaches; undefined where it also goes somewhere that cannot be followed. */
function storesReachedBy(start: InContext): Store[] | undefined {
  const stores: Store[] = [];
  const pending = [start];
  const seen = new Map<CallContext, Set<Located>>();
  const goTo = (at: LocatedExpression, context: CallContext): true => {
    const visited = remember(seen, context, () => new Set());
    if (!visited.has(at)) pending.push({ at, context });
    visited.add(at);
    return true;
  };
  /** `write` is undefined for the variable's first value. */
  const keep = (variable: LocalVariable, write: Located | undefined, context: CallContext): boolean =>
    context.index.owns(variable) &&
    variableUses(variable, context.index).every(({ kind, mention, part }) => {
      const { writes, isInitial } = reachingWrites(mention, variable);
      const isReached = write ? writes.some(({ at }) => at === write) : isInitial;
      if (kind === "alias") return false;
      return !isReached || kind === "set" || goTo(part, context);
    });
  const assign = (at: Located<TypedAssignment>, context: CallContext): boolean => {
    const target = context.index.at(at.node.target);
    const { space } = target.node.lvalue ?? {};
    if (space === "device" || space === "threadgroup")
      return stores.push({ at, context, address: target, isAtomic: false }) > 0;
    const variable = variableAt(rootOf(target));
    return variable !== undefined && !isIndirect(variable.type) && keep(variable, at, context);
  };
  const follow = ({ at, context }: InContext): boolean => {
    const { parent } = at;
    if (is(parent, "variable")) return keep(parent.node.variable, undefined, context);
    if (is(parent, "assign")) return assign(parent, context);
    if (is(parent, "return"))
      return context.call && context.caller && !targetOf(parent) ? goTo(context.call, context.caller) : false;
    if (!parent || !("lvalue" in parent.node)) return true;
    const user = parent as LocatedExpression;
    if (is(user, "element") && !partTakenOf(at)) return true;
    const [address] = argumentsOf(user);
    if (address && effectOf(libraryFunctionAt(user)?.name ?? "")?.kind === "atomic")
      return stores.push({ at: user, context, address, isAtomic: true }) > 0;
    if (is(user, "unresolved") || (is(user, "library-call") && user.node.object)) return false;
    if (!is(user, "call") || libraryFunctionAt(user)) return goTo(user, context);
    const callee = context.enter(user);
    const parameter = callee?.index.body?.parameters[argumentsOf(user).indexOf(at)];
    return callee !== undefined && parameter !== undefined && keep(parameter, undefined, callee);
  };
  for (const next of pending) if (!follow(next)) return undefined;
  return stores;
}

/** The conditions under which a node runs: the branches to it, and the early returns before it, in its callers too. */
function conditionsOf({ at, context }: InContext): (Branch & { readonly context: CallContext })[] {
  const earlier = nodesAround(at).flatMap(({ node, index }) =>
    node.kind === "block" ? node.statements.filter((statement) => index.at(statement).last < at.order) : [],
  );
  const passed = earlier.flatMap((statement) =>
    statement.kind === "if" && alwaysJumps(statement.whenTrue)
      ? { condition: context.index.at(statement.condition), outcome: false }
      : [],
  );
  const own = [...branchesTo(at), ...passed].flatMap(({ condition, outcome }) =>
    operandsOf(throughCopies(condition), outcome ? "&&" : "||").map((part) => ({ condition: part, outcome, context })),
  );
  return context.call && context.caller
    ? [...own, ...conditionsOf({ at: context.call, context: context.caller })]
    : own;
}

/** Whether a condition says that an index is zero. */
function picksFirst({ condition: { node }, outcome }: Branch): boolean {
  if (node.kind === "library-call") return node.name === "simd_is_first" && outcome === true;
  if (node.kind === "unary") return node.operator === "!" && outcome === true;
  if (node.kind !== "binary" || ![node.left, node.right].some((side) => constantOf(side) === 0)) return false;
  return outcome ? node.operator === "==" : node.operator === "!=" || node.operator === ">";
}

/** Undefined for a store that may be a step towards the whole result, or a SIMD-group's own. */
function storerOf(store: Store, terms: number): LaneReduction["storedBy"] | undefined {
  const conditions = conditionsOf(store);
  const sourcesOf = (some: typeof conditions): number =>
    some.reduce((all, { condition, context }) => all | context.sourcesOf(condition), 0) & ANY_INDEX;
  const first = sourcesOf(conditions.filter(picksFirst));
  const address = store.context.sourcesOf(store.address);
  const isPerTeam = address & terms & ThreadSource.Team;
  if (isThreadIndex(first) || first & ThreadSource.Grid) return isPerTeam ? undefined : "first-thread";
  if (store.isAtomic || sourcesOf(conditions) & ThreadSource.Team) return undefined;
  if (!(address & ANY_INDEX))
    return sourcesOf(conditions) & (ThreadSource.Thread | ThreadSource.Grid) ? undefined : "each-simd-group";
  const isShared = terms & (ThreadSource.SharedLoop | ThreadSource.WideLoop) && !(terms & ThreadSource.Team);
  const isOwnElement = address & ThreadSource.Thread && store.address.node.lvalue?.space === "device";
  return isShared && isOwnElement && !(sourcesOf(conditions) & ThreadSource.Lane) ? "each-thread" : undefined;
}

/** Where a store goes to an array of the SIMD-groups' results of which only the first is read: those reads. */
function readsOfFirstPart({ address, context, isAtomic }: Store): LocatedExpression[] | undefined {
  const parts = variableAt(rootOf(address));
  const isOwnArray = parts?.space === "threadgroup" && parts.type.kind === "array" && parts.type.of.kind === "scalar";
  if (!isOwnArray || isAtomic || (context.sourcesOf(address) & ANY_INDEX) !== ThreadSource.Team) return undefined;
  const reads = variableUses(parts, context.index).filter(({ kind }) => kind !== "set");
  const isOfFirst = reads.every(
    ({ kind, part }) => kind === "read" && is(part, "element") && constantOf(part.node.index) === 0,
  );
  return isOfFirst ? reads.map(({ part }) => part) : undefined;
}

/** Empty for a store that nothing reads, and undefined where `storerOf` is. */
function finalUsesOf(store: Store, terms: number): Pick<LaneReduction, "store" | "storedBy">[] | undefined {
  const storedBy = storerOf(store, terms);
  if (storedBy) return [{ store: spanOf(store.at), storedBy }];
  return readsOfFirstPart(store)?.map((read) => ({ store: spanOf(read), storedBy: "first-thread" }));
}

function judge(reduction: InContext): LaneReduction[] {
  const { at, context } = reduction;
  const [operand] = argumentsOf(at);
  const terms = operand ? context.sourcesOf(operand) : 0;
  if (
    !(terms & (ThreadSource.Team | ThreadSource.Thread | ThreadSource.Grid)) ||
    terms & (ThreadSource.OneTeam | ThreadSource.Gathered)
  )
    return [];
  if (conditionsOf(reduction).some(({ condition, context }) => context.sourcesOf(condition) & ThreadSource.OneTeam))
    return [];
  const stores = storesReachedBy(reduction) ?? [];
  const uses = stores.map((store) => finalUsesOf(store, terms));
  const [first] = uses.flat();
  if (!first || uses.includes(undefined) || context.isExhausted) return [];
  const sharing = terms & ThreadSource.WideLoop ? "constant" : terms & ThreadSource.SharedLoop ? "any-size" : undefined;
  const { name = "" } = libraryFunctionAt(at) ?? {};
  return [{ reduction: spanOf(at), name, ...first, sharing }];
}

/** Those of a kernel and its helpers, one for each store. Each is a fault if the kernel has several SIMD-groups. */
export function laneReductionsIn(kernel: Body): LaneReduction[] {
  const found = reductionsFrom(new CallContext(indexOf(kernel))).flatMap(judge);
  return uniqueBy(found, ({ store }) => store);
}
