// Loops whose condition cannot become false.

import { type Analysis, defineAnalysis } from "../../../core/analysis.js";
import type { Span } from "../../../core/source.js";
import {
  type Body,
  constantOf,
  isInteger,
  SCALARS,
  type ScalarType,
  type TypedLoop,
  withoutImplicit,
} from "../sema/index.js";
import { type CheckedItem, checkedItems } from "../units/checked-items.js";
import { bodiesIn, contains, indexOf, is, type Located, spanOf, walkBody } from "./body-index.js";
import { isComparison } from "./comparisons.js";
import {
  alwaysJumps,
  type Branch,
  branchesTo,
  isIn,
  isRepeatedBy,
  jumpsIn,
  LOOP_WORDS,
  type Loop,
  loopsAround,
  mayHideCode,
  targetOf,
} from "./control.js";
import { type CounterFault, faultOf, isUnsigned } from "./counter-faults.js";
import { countersOf } from "./counters.js";
import { isInvariant, isPure } from "./invariants.js";

export type EndlessLoop = {
  /** The condition, or the jump or keyword that stands for it. */
  readonly condition: Span;
} & (
  | { readonly kind: "unchanging" | "no-exit" | "unsigned-test" | "skipped-step" }
  | (CounterFault & { readonly counter: string; readonly type: ScalarType; readonly step: Span | undefined })
);

/** The `break`s and `return`s that leave a loop, and what else ends a thread's work. */
function exitsOf(loop: Loop): Located[] {
  const leaves = (jump: Located): boolean => {
    const target = targetOf(jump);
    return is(jump, "break") ? target === loop : !target || !contains(loop, target);
  };
  return [
    ...jumpsIn(loop.index, ["break", "return"]).filter(leaves),
    ...loop.index.all("library-call").filter(({ node }) => node.name === "discard_fragment"),
    ...loop.index.all("other-statement"),
  ].filter((exit) => contains(loop, exit));
}

function counterFaultOf(loop: Loop, exits: readonly Located[]): EndlessLoop[] {
  const counters = countersOf(loop);
  return counters.flatMap((counter): EndlessLoop[] => {
    const { variable, test, step, changes } = counter;
    const { type, name } = variable;
    if (type.kind !== "scalar" || type === SCALARS.bool || changes.some(({ kind }) => kind === "alias")) return [];
    const fault = faultOf(counter, type, loop);
    const compared = loop.index
      .usesOf(variable)
      .filter(({ parent }) => is(parent, "binary") && isComparison(parent.node.operator));
    const watchesCounter = (exit: Located): boolean =>
      branchesTo(exit, loop).some(({ condition }) => compared.some((use) => contains(condition, use)));
    const hasOtherEnd =
      exits.some(watchesCounter) || counters.some((other) => other !== counter && other.variable === variable);
    if (!fault || hasOtherEnd) return [];
    return [{ ...fault, condition: test.node.span, counter: name, type, step: step && spanOf(step.at) }];
  });
}

/** Where no pass changes what decides the loop's end, it ends in the first pass or never. */
function unchangingFaultOf(loop: Loop, exits: readonly Located[]): EndlessLoop[] {
  const { index, node } = loop;
  const always = node.condition ? constantOf(node.condition) : 1;
  if (always === 0 || (node.condition && !isInvariant(index.at(node.condition), loop))) return [];
  const continues = jumpsIn(index, ["continue"]).some((jump) => targetOf(jump) === loop);
  if (exits.length > 0 && (continues || alwaysJumps(node.body))) return [];
  const branches = exits.map((exit) => (loopsAround(exit)[0] === loop ? branchesTo(exit, loop) : []));
  // A constant or a `switch` may well lead every first pass to an exit.
  const isSettled = ({ condition, outcome }: Branch): boolean =>
    outcome !== undefined && constantOf(condition.node) === undefined && isInvariant(condition, loop);
  if (!branches.every((all) => all.length > 0 && all.every(isSettled))) return [];
  const decisive = always === undefined ? node.condition : branches[0]?.[0]?.condition.node;
  const whole = spanOf(loop);
  const head = { ...whole, end: whole.start + node.form.length };
  return [{ kind: decisive ? "unchanging" : "no-exit", condition: decisive?.span ?? head }];
}

/** `i - 1 >= 0` and the like, which is compared as an unsigned number whatever its counter is. */
function unsignedTestOf(loop: Loop, exits: readonly Located[]): EndlessLoop[] {
  const { condition: test } = loop.node;
  const isAlwaysTrue =
    test?.kind === "binary" && test.operator === ">=" && isUnsigned(test.within) && constantOf(test.right) === 0;
  return isAlwaysTrue && exits.length === 0 ? [{ kind: "unsigned-test", condition: test.span }] : [];
}

/** A `continue` ahead of the step of a `while`, and of all else that the loop does, so that the same pass comes again. */
function skippedStepOf(loop: Loop): EndlessLoop[] {
  const { index, node } = loop;
  const skip = node.step ? undefined : index.all("continue").find((jump) => targetOf(jump) === loop);
  if (!skip || countersOf(loop).length === 0) return [];
  const actions = [
    ...index.all("assign"),
    ...index.all("update"),
    ...index.all("call"),
    ...index.all("unresolved"),
    ...index.all("library-call").filter(({ node }) => !isPure(node)),
  ];
  const isAhead = (action: Located): boolean =>
    isRepeatedBy(loop, action) && (action.order < skip.order || isIn(node.condition, action));
  return actions.some(isAhead) ? [] : [{ kind: "skipped-step", condition: spanOf(skip) }];
}

/** `i < limit; ++i` or `i += step` in a type with room to spare, as most loops are, which need no closer look. */
function plainlyCountsUp({ condition, step }: TypedLoop): boolean {
  const test = condition && withoutImplicit(condition);
  if (test?.kind !== "binary" || test.operator !== "<") return false;
  const counter = withoutImplicit(test.left);
  const moved = step?.kind === "update" ? step.operand : step?.kind === "assign" ? step.target : undefined;
  if (counter.kind !== "local" || moved?.kind !== "local" || moved.variable !== counter.variable) return false;
  const amount = step?.kind === "assign" ? constantOf(step.value) : 1;
  const rises =
    (step?.kind === "update" && step.operator === "++") || (step?.kind === "assign" && step.operator === "+");
  const { type } = counter;
  if (!rises || (amount ?? 1) < 1 || !isInteger(type)) return false;
  return type.size >= 4 || (constantOf(test.right) ?? 0) < 2 ** (type.size * 8 - 2);
}

function endlessIn(body: Body, { view }: CheckedItem): EndlessLoop[] {
  const doubtful: TypedLoop[] = [];
  walkBody(body, (node) => {
    if (node.kind === "loop" && !plainlyCountsUp(node)) doubtful.push(node);
  });
  return doubtful.flatMap((node) => {
    const loop = indexOf(body).at(node) as Loop;
    const exits = exitsOf(loop);
    const [found] = [
      ...counterFaultOf(loop, exits),
      ...unsignedTestOf(loop, exits),
      ...unchangingFaultOf(loop, exits),
      ...skippedStepOf(loop),
    ];
    return found && !mayHideCode(spanOf(loop), loop.index, view.unit) ? found : [];
  });
}

export const endlessLoops: Analysis<readonly EndlessLoop[]> = defineAnalysis({
  name: "metal/endless-loops",
  language: "metal",
  compute: (context) =>
    context
      .get(checkedItems)
      .filter(({ item }) => item.mentions(LOOP_WORDS))
      .flatMap((checked) => bodiesIn(checked.item, checked.view.unit).flatMap((body) => endlessIn(body, checked))),
});
