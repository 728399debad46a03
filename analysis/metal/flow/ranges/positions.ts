// Values that say how far along the data a thread is, and so grow with the data's length.

import { constantOf, type LocalVariable } from "../../sema/index.js";
import { contains, is, type LocatedExpression } from "../body-index.js";
import { isComparison } from "../comparisons.js";
import { isIn, loopsAround, nodesAround } from "../control.js";
import { argumentsOf, isSameExpression, libraryFunctionAt } from "../expressions.js";
import { writesOf } from "../reaching-writes.js";
import { throughCopies } from "../variable-uses.js";
import { FROM_HOST, Origin } from "./intervals.js";
import { rangeOf } from "./ranges.js";

/** One axis of a grid with several may as well number something of which there are few, such as heads or channels. */
type Growth = "with-data" | "along-axis";

const MOST_DEPTH = 12;
/** No 16-bit type holds more. */
const MOST_SHORT = 2 ** 16;

/** Whether a loop around this use advances the variable while it is below a 32-bit length from the host. */
function countsToHostLength(use: LocatedExpression, variable: LocalVariable): boolean {
  const { index } = use;
  return loopsAround(use).some((loop) => {
    const mention = index.usesOf(variable).find((it) => isIn(loop.node.condition, it));
    const test = mention && nodesAround(mention, loop).find((it) => is(it, "binary") && isComparison(it.node.operator));
    if (!is(test, "binary") || !mention || !writesOf(variable, index).some(({ at }) => contains(loop, at)))
      return false;
    const { high, origins } = rangeOf(index.at(isIn(test.node.left, mention) ? test.node.right : test.node.left));
    return high > MOST_SHORT && (origins & FROM_HOST) !== 0 && !(origins & (Origin.Data | Origin.Unknown));
  });
}

function growthOf(given: LocatedExpression, depth: number): Growth | undefined {
  const located = throughCopies(given);
  const { node, index } = located;
  const { high, origins } = rangeOf(given);
  if (high <= MOST_SHORT || depth > MOST_DEPTH) return undefined;
  if (node.kind === "local" && countsToHostLength(located, node.variable)) return "with-data";
  if (node.kind !== "binary") {
    if (origins !== Origin.Position) return undefined;
    return node.kind === "local" && node.variable.declaration.attributes.length > 0 ? "with-data" : "along-axis";
  }
  if (node.operator !== "+" && node.operator !== "*") return undefined;
  const sides = [node.left, node.right];
  const growths = sides.map((side) => growthOf(index.at(side), depth + 1));
  // An axis that is cut into tiles is a long one.
  const isTiled = node.operator === "*" && sides.every((side) => constantOf(side) !== 1);
  return growths.includes("with-data") || (isTiled && growths.includes("along-axis"))
    ? "with-data"
    : growths.find(Boolean);
}

/** Whether a value is made from a thread's place or a loop's count so that a long row takes it past 16 bits. */
export const isLongPosition = (value: LocatedExpression): boolean => growthOf(value, 0) === "with-data";

/** What an end is made by adding to its start, each of which bounds their distance: `16` for `min(start + 16, n)`. */
export function lengthsFrom(start: LocatedExpression, given: LocatedExpression): LocatedExpression[] {
  const end = throughCopies(given);
  if (libraryFunctionAt(end)?.name === "min") return argumentsOf(end).flatMap((operand) => lengthsFrom(start, operand));
  if (!is(end, "binary") || end.node.operator !== "+") return [];
  const sides = [end.node.left, end.node.right].map((side) => end.index.at(side));
  const base = sides.find((side) => isSameExpression(throughCopies(side).node, throughCopies(start).node));
  return base ? sides.filter((side) => side !== base) : [];
}
