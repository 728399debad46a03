// Reads of a thread's own variable that nothing has set.

import { type Analysis, defineAnalysis } from "../../../core/analysis.js";
import { memoizeWeakly } from "../../../core/memo.js";
import type { Span } from "../../../core/source.js";
import {
  type Body,
  constantOf,
  type Field,
  hasInitializer,
  type LocalVariable,
  type Type,
  UNKNOWN,
  walkTyped,
} from "../sema/index.js";
import { effectOf } from "../stdlib/index.js";
import { type CheckedItem, checkedItems } from "../units/checked-items.js";
import {
  type BodyIndex,
  bodiesIn,
  contains,
  enclosing,
  indexOf,
  indexOfFunction,
  is,
  type Located,
  spanOf,
} from "./body-index.js";
import { alwaysJumps, branchesTo, isIn, isLoop, jumpsIn, mayHideCode, nodesAround, precedes } from "./control.js";
import { argumentsOf, elementOf, libraryFunctionAt } from "./expressions.js";
import { repeatingLoop } from "./reaching-writes.js";
import { bodiesMadeOf } from "./users.js";
import { type VariableUse, variableUses } from "./variable-uses.js";

export interface UnsetRead {
  readonly variable: LocalVariable;
  readonly read: Span;
  /** The components of a vector that are unset, such as `w`, where its others are set. */
  readonly components: string | undefined;
  /** Where only one arm of an `if` sets the variable: its condition, and the outcome that leaves it unset. */
  readonly skippedBy: { readonly condition: Span; readonly outcome: boolean } | undefined;
}

/** The fields, and at last a vector's component, that lead to one number. An array's elements are not told apart. */
type Leaf = readonly (Field | number)[];

const MOST_LEAVES = 256;
/** Past this a variable is passed over, since each read is held against each write. */
const MOST_USES = 400;

/** Those that a declaration without an initialiser leaves unset. */
const leavesOf: (type: Type) => readonly Leaf[] = memoizeWeakly((type: Type): readonly Leaf[] => {
  if (type.kind === "array") return leavesOf(type.of);
  if (type.kind === "vector") return Array.from({ length: type.length }, (_, component) => [component]);
  if (type.kind !== "struct")
    return type === UNKNOWN || ["scalar", "pointer", "matrix", "simd-matrix"].includes(type.kind) ? [[]] : [];
  const isPlain = [type, ...type.bases()].every(
    (struct) => !struct.scope.isLibrary && !struct.isOpen() && struct.constructors().length === 0,
  );
  return (isPlain ? type.fields() : [])
    .filter((field) => !field.isOverlaid && !field.declaration.value && field.type !== UNKNOWN)
    .flatMap((field) => leavesOf(field.type).map((leaf) => [field, ...leaf]))
    .slice(0, MOST_LEAVES);
});

/** A struct with one member that has a value may be copied, as a result that says "none" is. */
const isWhollyUnset: (type: Type) => boolean = memoizeWeakly((type: Type): boolean =>
  type.kind === "struct"
    ? type.fields().every((field) => !field.declaration.value && isWhollyUnset(field.type)) && leavesOf(type).length > 0
    : type !== UNKNOWN && leavesOf(type).length > 0,
);

/** Behind a condition that is a constant, as a macro's argument can make it. */
const isDead = (located: Located): boolean =>
  branchesTo(located).some(({ condition, outcome }) => {
    const value = constantOf(condition.node);
    return value !== undefined && outcome === (value === 0);
  });

/** The variable's leaves that lie in the part that is used. */
function leavesIn({ mention, part }: VariableUse): readonly Leaf[] {
  let leaves = leavesOf(mention.node.type);
  let depth = 0;
  for (const { node } of part === mention ? [] : [...nodesAround(mention, part), part]) {
    let picked: readonly (Field | number)[] | undefined;
    if (node.kind === "field") picked = [node.field];
    else if (node.kind === "swizzle") picked = node.components;
    else if (node.kind === "element" && node.object.type.kind === "vector") {
      const component = constantOf(node.index);
      picked = component === undefined ? undefined : [component];
    }
    if (!picked) continue;
    const at = depth++;
    leaves = leaves.filter((leaf) => leaf[at] === undefined || picked.includes(leaf[at]));
  }
  return leaves;
}

/** `a[0] = x` sets nothing of `a[1]`. */
function isOtherElement(set: VariableUse, read: VariableUse): boolean {
  const [written, wanted] = [set, read].map(({ mention: { parent, node } }) =>
    is(parent, "element") && node.type.kind === "array" ? constantOf(parent.node.index) : undefined,
  );
  return set.kind === "set" && written !== undefined && wanted !== undefined && written !== wanted;
}

/** An operand that `select`, a shuffle or the like may leave unused, so that its value need not matter. */
function mayBeIgnored(located: Located): boolean {
  return nodesAround(located).some((around) => {
    const { name = "" } = libraryFunctionAt(around) ?? {};
    const effect = effectOf(name);
    return name === "select" || (effect?.kind === "lanes" && ["shuffle", "broadcast"].includes(effect.operation));
  });
}

/** Whether a node runs whenever the start of `outer` does, from which point no jump comes before it. */
function alwaysRuns(inner: Located, outer: Located, since = outer.order): boolean {
  const isInLoop = nodesAround(inner, outer).some(isLoop);
  const isAfterJump = jumpsIn(inner.index).some(({ order, last }) => since < order && last < inner.order);
  return !isInLoop && !isAfterJump && branchesTo(inner, outer).length === 0 && !mayBeIgnored(inner);
}

/** Whether the thread that sets a variable here has taken another arm than the read's, or returns before it. */
function isCutOff(set: Located, read: Located): boolean {
  for (const around of nodesAround(set)) {
    if (contains(around, read))
      return is(around, "if") && isIn(around.node.whenTrue, set) && isIn(around.node.whenFalse, read);
    const isLeftEarly = jumpsIn(set.index, ["break", "continue"]).some((jump) => contains(around, jump));
    if (is(around, "block") && alwaysJumps(around.node, ["return"]) && !isLeftEarly) return true;
  }
  return false;
}

const helpersInProgress = new Set<LocalVariable>();

/** Whether the helper that a variable is lent to starts by reading it, as one that adds to a sum does. */
function isReadByHelper({ at, part }: VariableUse): boolean {
  const index = is(at, "call") ? indexOfFunction(at.node.callee) : undefined;
  const parameter = index?.body?.parameters[argumentsOf(at).indexOf(part)];
  if (!index?.body || parameter?.type.kind !== "reference" || helpersInProgress.has(parameter)) return false;
  helpersInProgress.add(parameter);
  const found = firstUnsetRead(parameter, index);
  helpersInProgress.delete(parameter);
  return found !== undefined && !found.skippedBy && branchesTo(found.use.mention).length === 0;
}

/** The `if` of which one arm alone sets the variable, where nothing keeps the other arm's threads from the read. */
function skippingBranch(sets: readonly VariableUse[], { mention: read, at }: VariableUse): UnsetRead["skippedBy"] {
  const [first] = sets;
  const outermost = first && nodesAround(first.at).findLast((around) => !contains(around, read));
  if (!is(outermost, "if") || !outermost.parent || is(at, "call")) return undefined;
  const { condition, whenTrue, whenFalse } = outermost.node;
  const outcome = !isIn(whenTrue, first?.at ?? read);
  const [setting, skipping] = outcome ? [whenFalse, whenTrue] : [whenTrue, whenFalse];
  if (!sets.every((set) => isIn(setting, set.at)) || alwaysJumps(skipping)) return undefined;
  // A condition that the build or a template's argument settles may never have the other outcome.
  let isRunTime = false;
  walkTyped(condition, (node) => {
    isRunTime ||= node.kind === "local" && constantOf(node) === undefined && !node.variable.type.isDependent;
  });
  const isReached = isRunTime && alwaysRuns(read, outermost.parent, outermost.order);
  return isReached ? { condition: condition.span, outcome } : undefined;
}

interface Found extends Pick<UnsetRead, "components" | "skippedBy"> {
  readonly use: VariableUse;
}

function firstUnsetRead(variable: LocalVariable, index: BodyIndex): Found | undefined {
  const uses = variableUses(variable, index);
  const declared = index.declarationOf(variable);
  const home = declared && enclosing(declared, "function");
  if (uses.length > MOST_USES || uses.some(({ mention }) => enclosing(mention, "function") !== home)) return undefined;
  const reads = uses.filter(
    (use) => use.kind === "read" || use.kind === "update" || (use.kind === "lent" && isReadByHelper(use)),
  );
  /** `sum = sum + x` gives a value only to a variable that has one. */
  const restsOnItself = (set: VariableUse): boolean =>
    reads.some((read) => {
      const isOfSame = contains(set.at, read.mention) && leavesIn(read).some((leaf) => leavesIn(set).includes(leaf));
      return isOfSame && alwaysRuns(read.mention, set.at);
    });
  const sets = uses.filter(({ kind }) => kind === "set" || kind === "lent" || kind === "alias");

  for (const use of reads.filter(({ mention }) => !isDead(mention))) {
    const read = use.mention;
    const loop = repeatingLoop(read, variable);
    /** A later write comes round to the read, unless every pass of their loop that gets to it has made the read. */
    const comesRound = (set: VariableUse): boolean => {
      const shared =
        loop && contains(loop, set.at) && nodesAround(read).find((it) => isLoop(it) && contains(it, set.at));
      return shared ? !alwaysRuns(read, shared) && !restsOnItself(set) : false;
    };
    const reaching = sets.filter(
      (set) => ((precedes(set.at, read) && !isCutOff(set.at, read)) || comesRound(set)) && !isOtherElement(set, use),
    );
    const { type } = use.part.node;
    if (type.kind === "struct" && (reaching.length > 0 || !isWhollyUnset(type))) continue;
    // Other code may reach all of a variable from the address of a part.
    const setLeaves = new Set(
      reaching.flatMap((set) => leavesIn(set.kind === "set" ? set : { ...set, part: set.mention })),
    );
    const leaves = leavesIn(use);
    const unset = leaves.filter((leaf) => !setLeaves.has(leaf));
    if (unset.length > 0 && unset.length === leaves.length) return { use, components: undefined, skippedBy: undefined };
    if (unset.length > 0 && isUsedWhole(use))
      return { use, components: unset.map((leaf) => "xyzw"[leaf.at(-1) as number]).join(""), skippedBy: undefined };
    const isSimple = !loop && leaves.length > 0 && variable.type.kind !== "array" && type.kind !== "struct";
    const relevant = reaching.filter((set) => set.kind !== "set" || leavesIn(set).some((it) => leaves.includes(it)));
    const skippedBy = isSimple ? skippingBranch(relevant, use) : undefined;
    if (skippedBy) return { use, components: undefined, skippedBy };
  }
  return undefined;
}

/** Whether each component of a vector matters here. A copy, or a step of arithmetic, may carry one that nothing uses. */
function isUsedWhole({ part, at }: VariableUse): boolean {
  if (part.node.type.kind !== "vector") return false;
  if (is(at, "assign")) return at.node.target.lvalue?.space === "device";
  if (is(at, "return")) return at.index.body?.instance.declaration.attributes.length !== 0;
  return is(at, "library-call") && (at.node.object ? at.node.name === "write" : at.node.type.kind === "scalar");
}

function lacksValue(variable: LocalVariable): boolean {
  const { declaration, space, type, initializer } = variable;
  if (
    !("kind" in declaration) ||
    space !== "thread" ||
    declaration.bindings ||
    declaration.specifiers.includes("static")
  )
    return false;
  if (!hasInitializer(declaration)) return leavesOf(type).length > 0;
  // `float x = 2 * x` reads the new `x`, not one of an outer block.
  let isOwnOperand = false;
  walkTyped(initializer, (node) => {
    isOwnOperand ||= node.kind === "local" && node.variable === variable;
  });
  return isOwnOperand;
}

function unsetReadOf(variable: LocalVariable, index: BodyIndex, { view }: CheckedItem): UnsetRead[] {
  const declared = index.declarationOf(variable);
  if (!is(declared, "variable")) return [];
  const isInOwnValue = (use: VariableUse): boolean => use.kind === "read" && contains(declared, use.mention);
  const own = variableUses(variable, index).find(isInOwnValue);
  if (own) return [{ variable, read: spanOf(own.part), components: undefined, skippedBy: undefined }];
  const found = hasInitializer(variable.declaration) ? undefined : firstUnsetRead(variable, index);
  if (!found) return [];
  const { use, ...rest } = found;
  const { end } = spanOf(repeatingLoop(use.mention, variable) ?? use.mention);
  return mayHideCode({ ...declared.node.span, end }, index, view.unit)
    ? []
    : [{ variable, read: spanOf(use.part), ...rest }];
}

function unsetReadsIn(checked: CheckedItem): UnsetRead[] {
  const { item, view } = checked;
  const inBody = (body: Body): UnsetRead[] =>
    body.variables.filter(lacksValue).flatMap((variable) => unsetReadOf(variable, indexOf(body), checked));
  const found = bodiesIn(item, view.unit).flatMap(inBody);
  // A template's type may have a constructor, so its instances decide.
  const isOpen = ({ variable: { type } }: UnsetRead): boolean => elementOf(type) === UNKNOWN;
  const confirmed = item.isTemplate && found.some(isOpen) ? bodiesMadeOf(item, view.unit).flatMap(inBody) : [];
  return found.filter((read) => !isOpen(read) || confirmed.some(({ variable }) => variable.at === read.variable.at));
}

export const unsetReads: Analysis<readonly UnsetRead[]> = defineAnalysis({
  name: "metal/unset-reads",
  language: "metal",
  compute: (context) => context.get(checkedItems).flatMap(unsetReadsIn),
});
