// Long sums that are kept in a 16-bit floating-point type.

import { type Analysis, defineAnalysis } from "../../../core/analysis.js";
import { uniqueBy } from "../../../core/collections.js";
import type { Span } from "../../../core/source.js";
import {
  type Body,
  componentOf,
  constantOf,
  SCALARS,
  type ScalarType,
  type Type,
  type TypedExpression,
  type TypedNode,
  UNKNOWN,
  walkTyped,
  withoutImplicit,
} from "../sema/index.js";
import { type CheckedItem, checkedItems } from "../units/checked-items.js";
import { bodiesIn, indexOf, is, type LocatedExpression, spanOf, variableAt, walkBody } from "./body-index.js";
import { isRepeatedBy, LOOP_WORDS, type Loop, loopsAround } from "./control.js";
import { type Counter, countersOf } from "./counters.js";
import { argumentsOf, isSameExpression, isTextureSize, ownerOf, rootOf } from "./expressions.js";
import { FROM_HOST, magnitude, Origin } from "./ranges/intervals.js";
import { lengthsFrom } from "./ranges/positions.js";
import { rangeOf } from "./ranges/ranges.js";
import { bodiesMadeOf } from "./users.js";
import { mayChange, throughCopies, variableUses } from "./variable-uses.js";

export interface NarrowSum {
  readonly addition: Span;
  /** What the terms are added to, and where that is declared if it is a variable. */
  readonly total: Span;
  readonly declaredAt: Span | undefined;
  readonly type: ScalarType;
  /** What sets the number of terms. */
  readonly length: Span;
  /** Infinity where the host chooses it. */
  readonly terms: number;
  /** The loop looks like one over a filter's window, which is seldom long. */
  readonly isWindow: boolean;
}

/** Variables that are made from one another. */
const MOST_COPIES = 8;

/** The count from which adding 1 changes nothing. */
export const stallOf = (type: ScalarType): number => (type === SCALARS.half ? 2048 : 256);

const numberIn = (type: Type): Type => (type.kind === "simd-matrix" ? type.of : (componentOf(type) ?? type));

const isNarrow = (type: Type): type is ScalarType => type === SCALARS.half || type === SCALARS.bfloat;

function termsOf(given: TypedExpression): TypedExpression[] {
  const node = withoutImplicit(given);
  if (node.kind === "convert") return termsOf(node.operand);
  if (node.kind === "library-call" && node.name === "fma" && node.arguments[2])
    return [node, ...termsOf(node.arguments[2])];
  if (node.kind !== "binary" || (node.operator !== "+" && node.operator !== "-")) return [node];
  return [...termsOf(node.left), ...(node.operator === "+" ? termsOf(node.right) : [])];
}

/** The total that a node adds to: `t += x`, `t = t + x`, `t = fma(a, b, t)`, or the same with SIMD-group matrices. */
function totalOf(node: TypedNode): TypedExpression | undefined {
  if (node.kind === "library-call" && node.name === "simdgroup_multiply_accumulate")
    return isSameExpression(node.arguments[0], node.arguments[3]) ? node.arguments[0] : undefined;
  if (node.kind !== "assign") return undefined;
  const { operator, target, value } = node;
  const adds = operator
    ? operator === "+" || operator === "-"
    : termsOf(value).some((it) => isSameExpression(it, target));
  return adds ? target : undefined;
}

/** Whether some node of an expression passes the test, or one of a value that the loop gives to a variable in it. */
function involves(start: LocatedExpression, loop: Loop, test: (node: TypedNode) => boolean, copies = 0): boolean {
  const { index } = start;
  let found = false;
  walkTyped(start.node, (node) => {
    found ||= test(node);
    if (found || node.kind !== "local" || copies >= MOST_COPIES) return !found;
    const { variable } = node;
    const declared = index.declarationOf(variable);
    const first = declared && isRepeatedBy(loop, declared) ? index.initializerOf(variable) : undefined;
    const later = variableUses(variable, index)
      .filter(({ kind, at }) => (kind === "set" || kind === "lent") && isRepeatedBy(loop, at) && at.last < start.order)
      .map(({ at }) => at as LocatedExpression);
    found = (first ? [first, ...later] : later).some((value) => involves(value, loop, test, copies + 1));
    return !found;
  });
  return found;
}

/** Whether every pass adds to the same number, and none starts it again. */
function isKeptThrough(total: LocatedExpression, loop: Loop): boolean {
  const { index } = total;
  const variable = variableAt(rootOf(total));
  const declared = variable && index.declarationOf(variable);
  if (!variable || (declared && isRepeatedBy(loop, declared))) return false;
  const restarts = variableUses(variable, index).some(
    (use) =>
      mayChange(use) &&
      isRepeatedBy(loop, use.at) &&
      (use.kind === "set" || use.part.node.type.kind === "pointer") &&
      !totalOf(use.at.node as TypedNode),
  );
  const moves = (node: TypedNode): boolean => {
    if (node.kind !== "local" || node.variable === variable) return false;
    const own = index.declarationOf(node.variable);
    // An inner loop's counter picks the same elements on each pass.
    return (
      !(own && isRepeatedBy(loop, own)) &&
      variableUses(node.variable, index).some((use) => mayChange(use) && isRepeatedBy(loop, use.at))
    );
  };
  return !restarts && !involves(total, loop, moves);
}

/** Infinity for a size from the host, and 0 for one that is not in sight. */
function extentOf(located: LocatedExpression): number {
  if (isTextureSize(throughCopies(located).node)) return Infinity;
  const range = rangeOf(located);
  if (magnitude(range) < 2 ** 15 - 1 || range.low === range.high) return magnitude(range);
  const isFromHost = range.origins & FROM_HOST && !(range.origins & Origin.Unknown);
  return isFromHost ? Infinity : 0;
}

/** The length of the shortest array that a counter indexes, which it cannot pass. */
function arrayBoundOf({ variable, test }: Counter): number {
  const lengths = test.index.usesOf(variable).flatMap(({ node, parent }) => {
    const array =
      is(parent, "element") && withoutImplicit(parent.node.index) === node ? parent.node.object.type : undefined;
    return array?.kind === "array" ? (array.length ?? 1) : [];
  });
  return Math.min(...lengths);
}

function passesOf(counter: Counter): number {
  const { start, limit, operator, step } = counter;
  if (!step || (step.operator !== "+" && step.operator !== "-")) return 0;
  const far = operator[0] === ">" ? start : limit;
  const lengths = start ? lengthsFrom(start, limit).map(extentOf) : [];
  const distance = lengths.length > 0 ? Math.min(...lengths) : far ? extentOf(far) : 0;
  // A step that is not known may be a whole threadgroup's size.
  return Math.min(distance, arrayBoundOf(counter)) / Math.abs(step.amount ?? 1024);
}

/** A filter's loop starts at minus its radius, or moves by a stride that the host chooses. */
const isOverWindow = ({ start, step }: Counter): boolean =>
  (is(start, "unary") && start.node.operator === "-") ||
  (step?.by !== undefined && (rangeOf(step.by).origins & Origin.Input) !== 0);

const readsBuffer = (node: TypedNode): boolean => {
  if (!("type" in node)) return false;
  const space = node.type.kind === "pointer" ? node.type.space : ownerOf(node) && node.lvalue?.space;
  return space === "device" || space === "threadgroup" || (space === "constant" && node.kind === "element");
};

const readsTexture = (node: TypedNode): boolean =>
  node.kind === "library-call" && node.object !== undefined && (node.name === "read" || node.name === "sample");

function narrowSumAt(addition: LocatedExpression, total: LocatedExpression): NarrowSum[] {
  const keeping = loopsAround(addition).filter((loop) => isKeptThrough(total, loop));
  const lengths = keeping.flatMap((loop) => {
    const [shortest] = countersOf(loop)
      .map((counter) => ({ loop, counter, passes: passesOf(counter) }))
      .sort((a, b) => a.passes - b.passes);
    return shortest && shortest.passes >= 1 ? shortest : [];
  });
  const type = numberIn(total.node.type) as ScalarType;
  const terms = lengths.reduce((product, { passes }) => product * Math.ceil(passes), 1);
  const longest = lengths.findLast(({ passes }) => lengths.every((other) => other.passes <= passes));
  if (!longest || terms <= stallOf(type)) return [];
  const { loop, counter } = longest;
  const operands = is(addition, "assign")
    ? [addition.index.at(addition.node.value)]
    : argumentsOf(addition).slice(1, 3);
  const reads = (test: (node: TypedNode) => boolean): boolean => operands.some((it) => involves(it, loop, test));
  const isOfTexels = reads(readsTexture);
  const isCount = operands.length === 1 && operands.every(({ node }) => constantOf(node) === 1);
  if (!isOfTexels && !isCount && !reads(readsBuffer)) return [];
  const isAcrossImage = isTextureSize(throughCopies(counter.limit).node);
  const variable = variableAt(rootOf(total));
  return [
    {
      addition: spanOf(addition),
      total: spanOf(total),
      declaredAt: variable?.type.kind === "pointer" ? undefined : variable?.at,
      type,
      length: counter.test.node.span,
      terms,
      isWindow: (isOfTexels && !isAcrossImage) || lengths.every(({ counter }) => isOverWindow(counter)),
    },
  ];
}

/** With `isWanted`, the kinds of number whose sums are looked at. One for each variable. */
function sumsIn(body: Body, isWanted: (type: Type) => boolean): NarrowSum[] {
  const additions: (readonly [TypedExpression, TypedExpression])[] = [];
  walkBody(body, (node) => {
    const first = node.kind === "assign" ? node.target : node.kind === "library-call" ? node.arguments[0] : undefined;
    const total = first && isWanted(numberIn(first.type)) ? totalOf(node) : undefined;
    if (total) additions.push([node as TypedExpression, total]);
  });
  return additions.flatMap(([addition, total]) => narrowSumAt(indexOf(body).at(addition), indexOf(body).at(total)));
}

function narrowSumsIn({ item, view: { unit } }: CheckedItem): NarrowSum[] {
  const isWanted = (type: Type): boolean => isNarrow(type) || (item.isTemplate && type === UNKNOWN);
  const found = bodiesIn(item, unit).flatMap((body) => sumsIn(body, isWanted));
  // Finding instances is slow, so it waits for a long sum of the template's own type.
  const made = found.some(({ type }) => !isNarrow(type)) ? bodiesMadeOf(item, unit) : [];
  const all = [...found.filter(({ type }) => isNarrow(type)), ...made.flatMap((body) => sumsIn(body, isNarrow))];
  return uniqueBy(all, ({ declaredAt, total }) => declaredAt ?? total);
}

export const narrowSums: Analysis<readonly NarrowSum[]> = defineAnalysis({
  name: "metal/narrow-sums",
  language: "metal",
  compute: (context) =>
    context
      .get(checkedItems)
      .filter(({ item }) => item.mentions(LOOP_WORDS))
      .flatMap(narrowSumsIn),
});
