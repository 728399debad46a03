// Integer arithmetic that loses high bits although the code around it expects large values.

import { type Analysis, defineAnalysis } from "../../../../core/analysis.js";
import { groupBy } from "../../../../core/collections.js";
import type { Span } from "../../../../core/source.js";
import type { Body, LocalVariable, Type, TypedBinary, TypedExpression } from "../../sema/index.js";
import { checkedItems } from "../../units/checked-items.js";
import {
  type BodyIndex,
  bodiesIn,
  enclosing,
  indexOf,
  is,
  type Located,
  type LocatedExpression,
  spanOf,
  variableAt,
  walkBody,
} from "../body-index.js";
import { isComparison } from "../comparisons.js";
import { castOperandOf, libraryFunctionAt, parameterTypesFor } from "../expressions.js";
import { writesOf } from "../reaching-writes.js";
import { throughCopies } from "../variable-uses.js";
import { between, combine, FROM_HOST, FROM_INDEX, type Interval, magnitude, Origin } from "./intervals.js";
import { isLongPosition, lengthsFrom } from "./positions.js";
import { integerSize, rangeOf } from "./ranges.js";

export interface Overflow<Place = Span> {
  readonly kind: "late-widening" | "narrowed-offset" | "narrowed-extent" | "narrowed-position";
  readonly value: Place;
  /** Where the value is widened, used as an offset, or clamped. */
  readonly use: Place;
  /** The type that it is converted to. */
  readonly type: Type;
  /** Whether ordinary data is that large, or the function shows that it expects such data. */
  readonly isLikely: boolean;
}

/** A constant factor from which a product passes 2^32 in a grid of ordinary size. */
const LARGE_CONSTANT = 1024;

const sizeAt = (located: LocatedExpression): number | undefined => integerSize(located.node.type);
const isSum = (located: Located | undefined): located is Located<TypedBinary> =>
  is(located, "binary") && (located.node.operator === "+" || located.node.operator === "-");

const isProduct = (located: Located | undefined): boolean =>
  is(located, "binary") && (located.node.operator === "*" || located.node.operator === "<<");

interface Conversion {
  readonly at: Located;
  readonly type: Type;
  /** The variable that takes the value. */
  readonly variable?: LocalVariable | undefined;
}

/** The type that a value is given by the cast, declaration, assignment, call or return around it. */
function conversionOf(value: LocatedExpression): Conversion | undefined {
  const { parent, index } = value;
  if (!parent) return undefined;
  if (is(parent, "variable")) return { at: parent, type: parent.node.variable.type, variable: parent.node.variable };
  if (is(parent, "assign") && index.at(parent.node.value) === value) {
    const target = index.at(parent.node.target);
    return { at: parent, type: target.node.type, variable: variableAt(target) };
  }
  if (is(parent, "convert")) return { at: parent, type: parent.node.type };
  const returns = is(parent, "return") && !enclosing(parent, "function") ? index.body?.returns : undefined;
  const [type, ...others] = is(parent, "library-call") ? [] : returns ? [returns] : parameterTypesFor(value);
  return type && others.every((other) => other === type) ? { at: parent, type } : undefined;
}

/** Where a 32-bit value, or a sum that it is a term of, becomes 64-bit. */
function wideningOf(product: LocatedExpression): Conversion | undefined {
  const sums: LocatedExpression[] = [];
  for (let located = product.parent; isSum(located); located = located.parent) sums.push(located);
  const whole = sums.at(-1) ?? product;
  const conversion = conversionOf(whole);
  // Most products end in a narrow or a floating-point variable, and need no types worked out.
  if (conversion && conversion.type.kind === "scalar" && integerSize(conversion.type) !== 8) return undefined;
  const wide = sums.find((sum) => sizeAt(sum) === 8);
  if (wide) return { at: wide, type: wide.node.type };
  return conversion && integerSize(conversion.type) === 8 && sizeAt(whole) === 4 ? conversion : undefined;
}

const isIndex = (range: Interval): boolean => (range.origins & FROM_INDEX) !== 0 && magnitude(range) > LARGE_CONSTANT;

const isSize = (range: Interval): boolean =>
  range.low === range.high
    ? range.low >= LARGE_CONSTANT
    : (range.origins & (FROM_HOST | Origin.GridSize)) !== 0 && magnitude(range) > 2 ** 16;

/** A position in the grid times a size, which grows with the data; with `bothSizes`, also two sizes from the host. */
function canWrap(left: Interval, right: Interval, bothSizes: boolean): boolean {
  const grows = (isIndex(left) && isSize(right)) || (isIndex(right) && isSize(left));
  const isVolume = bothSizes && [left, right].every((range) => isSize(range) && range.origins & FROM_HOST);
  return (grows || isVolume) && magnitude(combine("*", left, right, true)) > 2 ** 32;
}

function wraps(located: LocatedExpression, bothSizes: boolean): boolean {
  if (!is(located, "binary") || sizeAt(located) !== 4 || (!isProduct(located) && !isSum(located))) return false;
  const [left, right] = [located.index.at(located.node.left), located.index.at(located.node.right)];
  const factor = (): Interval =>
    located.node.operator === "<<" ? combine("<<", between(1, 1), rangeOf(right), true) : rangeOf(right);
  return (
    (isProduct(located) && canWrap(rangeOf(left), factor(), bothSizes)) ||
    wraps(left, bothSizes) ||
    wraps(right, bothSizes)
  );
}

/** Whether a widened value is meant as an offset: a cast says so, or it is one, or it is returned or passed on. */
function isMeantWide(value: LocatedExpression, widening: Located): boolean {
  // A thread's number in the grid that is widened before it meets a size is the usual way to do it right.
  if (castOperandOf(widening)) return !isProduct(widening.parent) || (rangeOf(value).origins & FROM_HOST) !== 0;
  let sum = value;
  while (isSum(sum.parent)) sum = sum.parent;
  // Taking a padding off gives a coordinate along one axis.
  if (is(sum, "binary") && sum.node.operator === "-") return false;
  const kept = conversionOf(sum);
  if (kept && integerSize(kept.type) !== 8) return false;
  const asStride = (located: LocatedExpression): Located | undefined =>
    located !== value && is(located.parent, "binary") && isProduct(located.parent)
      ? useOf(located.parent, asOffset)
      : asOffset(located);
  return (
    useOf(value, kept?.at === value.parent ? asStride : asOffset) !== undefined ||
    (kept !== undefined && !kept.variable)
  );
}

/** Where a 32-bit variable that starts as this value is converted to a 64-bit type as it is. */
function copiesOf(value: LocatedExpression): LocatedExpression[] {
  const { variable, type } = conversionOf(value) ?? {};
  if (!variable || !type || integerSize(type) !== 4 || writesOf(variable, value.index).length > 0) return [];
  const copies = value.index
    .usesOf(variable)
    .filter(({ parent }) => parent && (is(parent, "variable") || castOperandOf(parent)));
  // One that is widened to be multiplied by a stride is a coordinate, which fits.
  return copies.filter((copy) => !useOf(copy, ({ parent }) => (isProduct(parent) ? parent : undefined)));
}

const termsOf = (given: LocatedExpression): LocatedExpression[] => {
  const located = isSum(given) ? given : throughCopies(given);
  return isSum(located) && sizeAt(located) === 8
    ? [located.node.left, located.node.right].flatMap((side) => termsOf(located.index.at(side)))
    : [located];
};

/** A product of two values that are known only at run time, or are large, in 64 bits. */
function isWideProduct(located: LocatedExpression): boolean {
  if (!is(located, "binary") || !isProduct(located) || sizeAt(located) !== 8) return false;
  const factors = [located.node.left, located.node.right].map((side) => rangeOf(located.index.at(side)));
  return factors.every((range) => magnitude(range) >= LARGE_CONSTANT);
}

/** Beside a 64-bit product, which finds the row or the page, a term is the place inside it. */
function isInsideRow(product: LocatedExpression): boolean {
  let sum = product;
  while (isSum(sum.parent)) sum = sum.parent;
  return sum !== product && termsOf(sum).some(isWideProduct);
}

/** Whether a function casts a factor to 64 bits somewhere, which is done only for data that needs it. */
const expectsLargeData = (index: BodyIndex): boolean =>
  index.all("convert").some((cast) => sizeAt(cast) === 8 && is(cast.parent, "binary") && isWideProduct(cast.parent));

function lateWidening(value: Located<TypedBinary>): Overflow<Located>[] {
  if (!isProduct(value) || isProduct(value.parent)) return [];
  return [value, ...copiesOf(value)].flatMap((holder): Overflow<Located>[] => {
    const widening = wideningOf(holder);
    if (!widening || !isMeantWide(holder, widening.at) || isInsideRow(holder)) return [];
    // Sizes alone are reported only where the product itself is converted, which says that it is expected to be large.
    const isConverted = widening.at === value.parent && !isSum(widening.at);
    if (!wraps(value, isConverted)) return [];
    const isLikely = is(widening.at, "convert") || expectsLargeData(value.index);
    return [{ kind: "late-widening", value, use: widening.at, type: widening.type, isLikely }];
  });
}

/** The first place, a few copies away at most, where a value does what `isUse` looks for. */
function useOf(
  start: LocatedExpression,
  isUse: (located: LocatedExpression) => Located | undefined,
  copies = 3,
): Located | undefined {
  let located = start;
  while (!isUse(located) && isSum(located.parent)) located = located.parent;
  const { variable } = (copies > 0 && conversionOf(located)) || {};
  const { parent } = located;
  if (!isUse(located) && parent && castOperandOf(parent) === located)
    return useOf(parent as LocatedExpression, isUse, copies);
  const later = variable
    ? start.index
        .usesOf(variable)
        .filter(({ order }) => order > located.last)
        .slice(0, 16)
    : [];
  return later.reduce((found, use) => found ?? useOf(use, isUse, copies - 1), isUse(located));
}

function asOffset(value: LocatedExpression): Located | undefined {
  const { parent, index } = value;
  let base: TypedExpression | undefined;
  if (is(parent, "element")) base = parent.node.object;
  else if (is(parent, "assign") && parent.node.operator) base = parent.node.target;
  else if (isSum(parent)) base = parent.node.left;
  const type = base && index.at(base) !== value ? base.type : undefined;
  return type?.kind === "pointer" && type.space !== "threadgroup" && type.space !== "thread" ? parent : undefined;
}

function asClamped({ parent }: Located): Located | undefined {
  const { name } = libraryFunctionAt(parent) ?? {};
  return parent && name === "max" ? asClamped(parent) : name === "min" || name === "clamp" ? parent : undefined;
}

/** A comparison with a length from the host, or with another position. */
function asWidelyCompared(value: LocatedExpression): Located | undefined {
  const { parent, index } = value;
  if (!is(parent, "binary") || !isComparison(parent.node.operator)) return undefined;
  const other = index.at(index.at(parent.node.left) === value ? parent.node.right : parent.node.left);
  const { high, origins } = rangeOf(other);
  return high > 2 ** 16 && origins & FROM_HOST ? parent : undefined;
}

/** A 64-bit index times a stride, or a position added to a 64-bit offset from the host. */
function isWideOffset(value: LocatedExpression): boolean {
  const { origins } = rangeOf(value);
  if (origins & Origin.WideProduct) return true;
  const terms =
    isSum(value) && value.node.operator === "+"
      ? [value.node.left, value.node.right].map((it) => value.index.at(it))
      : [];
  const isBase = (term: LocatedExpression): boolean => sizeAt(term) === 8 && term.node.lvalue?.space === "constant";
  return (origins & Origin.Position) !== 0 && terms.some(isBase);
}

/** `end - at`, where the end lies a short way past where `at` started. */
function isRestOfBlock({ node, index }: LocatedExpression): boolean {
  const lengths =
    node.kind === "binary" && node.operator === "-" ? lengthsFrom(index.at(node.right), index.at(node.left)) : [];
  return lengths.some((length) => magnitude(rangeOf(length)) < 2 ** 15);
}

function narrowing(value: LocatedExpression): Overflow<Located>[] {
  const conversion = value.node.kind === "constant" ? undefined : conversionOf(value);
  const to = conversion && integerSize(conversion.type);
  if (!conversion || (to !== 2 && to !== 4) || (sizeAt(value) ?? 0) <= to) return [];
  const { at, type, variable } = conversion;
  const start = variable ? value : (at as LocatedExpression);
  const clamp = to === 4 && isSum(start.parent) ? undefined : useOf(start, asClamped, 1);
  const use = clamp ?? useOf(start, asOffset);
  const range = use && rangeOf(value);
  const asPosition = to === 2 && !clamp && isLongPosition(value) ? (use ?? useOf(start, asWidelyCompared)) : undefined;
  if (asPosition) return [{ kind: "narrowed-position", value, use: asPosition, type, isLikely: true }];
  if (!use || !range || range.high <= 2 ** (to * 8) || !(range.origins & FROM_HOST)) return [];
  if (clamp ? isRestOfBlock(value) : !isWideOffset(value)) return [];
  // An extent that is read from a table, as a row's is in a sparse matrix, is seldom large.
  const isLikely = to === 2 ? !(range.origins & Origin.Data) : expectsLargeData(value.index);
  return [{ kind: clamp ? "narrowed-extent" : "narrowed-offset", value, use, type, isLikely }];
}

/** The values that a cast, a declaration or an assignment converts. */
const convertedIn = (index: BodyIndex): LocatedExpression[] =>
  [
    ...index.all("convert").map(({ node }) => node.operand),
    ...index.all("assign").flatMap(({ node }) => (node.target.kind === "local" ? node.value : [])),
    ...index.all("variable").flatMap(({ node }) => node.variable.initializer ?? []),
  ].map((value) => index.at(value));

function statementOf(located: Located): Located {
  const isWhole = is(located, "variable") || is(located, "expression") || is(located, "return");
  return isWhole || !located.parent ? located : statementOf((located as Located).parent as Located);
}

/** Most functions have no 64-bit integer, and narrow none to 16 bits, so they need no index. */
function changesWidth(body: Body): boolean {
  let found = false;
  walkBody(body, (node) => {
    if (found || !("type" in node) || node.kind === "constant") return;
    const size = integerSize(node.type);
    found = size === 8 || (size === 2 && (node.kind === "convert" || node.kind === "assign"));
  });
  return found;
}

/** One for each statement at most. */
function overflowsIn(index: BodyIndex): Overflow[] {
  const all = [...convertedIn(index).flatMap(narrowing), ...index.all("binary").flatMap(lateWidening)];
  return [...groupBy(all, ({ value }) => statementOf(value)).values()].flatMap(([first]) =>
    first ? { ...first, value: spanOf(first.value), use: spanOf(first.use) } : [],
  );
}

export const overflows: Analysis<readonly Overflow[]> = defineAnalysis({
  name: "metal/overflows",
  language: "metal",
  compute: (context) =>
    context
      .get(checkedItems)
      .flatMap(({ item, view }) => bodiesIn(item, view.unit).filter(changesWidth).map(indexOf).flatMap(overflowsIn)),
});
