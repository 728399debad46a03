// Calls of the fast `tanh` whose argument can grow without bound.
import { type Analysis, defineAnalysis } from "../../../../core/analysis.js";
import type { Span } from "../../../../core/source.js";
import type { TranslationUnit } from "../../../../grammars/metal/unit.js";
import type { Type } from "../../sema/index.js";
import { type CheckedItem, checkedItems } from "../../units/checked-items.js";
import { directivesOf } from "../../units/directives.js";
import { fastMath } from "../../units/fast-math.js";
import { bodiesIn, indexOf, is, type Located, type LocatedExpression, spanOf } from "../body-index.js";
import { argumentsOf, callsIn, isSameExpression, libraryFunctionAt } from "../expressions.js";
import { throughCopies } from "../variable-uses.js";
import { FROM_HOST, magnitude, Origin } from "./intervals.js";
import { rangeOf } from "./ranges.js";

export interface UnboundedTanh extends CheckedItem {
  readonly call: Span;
  readonly argument: Span;
  /** The argument's, before any conversion. */
  readonly type: Type;
  /** It asks for `fast::tanh` by name. */
  readonly isExplicitlyFast: boolean;
  /** Ordinary data takes it that far, as in an activation. Otherwise only the code fails to bound it. */
  readonly isLikely: boolean;
}

const TANH: ReadonlySet<string> = new Set(["tanh"]);
/** Past this, e^(2x) is too large for a float. */
const LARGEST_SAFE = 44.3;

/** `cap * tanh(x / cap)`, which is written because `x` can be far above the cap. */
function isSoftCap({ parent }: Located, { node: argument }: LocatedExpression): boolean {
  if (argument.kind !== "binary" || argument.operator !== "/" || !is(parent, "binary")) return false;
  const { operator, left, right } = parent.node;
  return operator === "*" && [left, right].some((factor) => isSameExpression(factor, argument.right));
}

function grows(argument: LocatedExpression, call: Located): boolean {
  const range = rangeOf(argument);
  const { origins } = range;
  if (magnitude(range) <= LARGEST_SAFE || origins & Origin.Limited) return false;
  if (origins & Origin.Unknown) return (origins & Origin.Power) !== 0 || isSoftCap(call, argument);
  return (origins & (FROM_HOST | Origin.Position)) !== 0;
}

/** A buffer's data, or a power of what a helper is given. A divisor is there to bring the argument into range. */
function isLikelyLarge(argument: LocatedExpression): boolean {
  const { node } = throughCopies(argument);
  const { origins } = rangeOf(argument);
  const has = (origin: number): boolean => (origins & origin) !== 0;
  if (node.kind === "binary" && node.operator === "/") return false;
  if (has(Origin.Power)) return has(Origin.Data) || (has(Origin.Argument) && !has(Origin.Unknown));
  return has(Origin.Data) && !isScaledBack(argument);
}

/** `cap * tanh(...)` with the cap from the host, as a soft cap has it once its divisor is folded into a scale. */
function isScaledBack({ parent: call, index }: LocatedExpression): boolean {
  const product = call?.parent;
  if (!is(product, "binary") || product.node.operator !== "*") return false;
  const factors = [product.node.left, product.node.right].map((factor) => index.at(factor));
  return factors.some((factor) => factor !== call && rangeOf(factor).origins === Origin.Input);
}

/** Then a call for which no overload was chosen may mean the precise one. */
const opensPrecise = (unit: TranslationUnit): boolean => directivesOf(unit).some(({ target }) => target === "precise");

function unboundedIn({ item, view }: CheckedItem): UnboundedTanh[] {
  // An overload that a project adds to the library hands its argument on, and its callers are judged.
  if (!item.mentions(TANH) || item.namespace[0] === "metal") return [];
  return bodiesIn(item, view.unit)
    .map(indexOf)
    .flatMap(callsIn)
    .flatMap((call) => {
      const { name, namespace } = libraryFunctionAt(call) ?? {};
      const [argument] = name === "tanh" ? argumentsOf(call) : [];
      const isFast = namespace === "metal::fast" || (namespace === "metal" && !opensPrecise(view.unit));
      if (!argument || !isFast || !grows(argument, call)) return [];
      const { span, type } = argument.node;
      const isExplicitlyFast = namespace === "metal::fast";
      return [
        { item, view, call: spanOf(call), argument: span, type, isExplicitlyFast, isLikely: isLikelyLarge(argument) },
      ];
    });
}

export const unboundedTanhs: Analysis<readonly UnboundedTanh[]> = defineAnalysis({
  name: "metal/unbounded-tanhs",
  language: "metal",
  compute: (context) =>
    context
      .get(checkedItems)
      .flatMap(unboundedIn)
      .filter(({ isExplicitlyFast }) => isExplicitlyFast || context.get(fastMath)),
});
