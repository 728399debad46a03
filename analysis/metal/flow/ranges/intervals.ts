// Interval arithmetic that remembers why a value can be large.
import type { ArithmeticOperator } from "../../../../grammars/metal/tree.js";
import { componentOf, limitsOf, type Type } from "../../sema/index.js";

export const Origin = {
  /** A thread's or threadgroup's position in the grid. */
  Position: 1,
  /** What the host supplies: a buffer's contents or a function constant. */
  Input: 2,
  /** An argument of a function whose callers are not in sight. */
  Argument: 4,
  /** The size of the grid. */
  GridSize: 8,
  /** Something that the analysis cannot see into. */
  Unknown: 16,
  /** A value times itself. */
  Power: 32,
  /** An index times a stride from the host, in 64 bits. */
  WideProduct: 64,
  /** Held down by a limit whose value is not known, and which is taken to be a good one. */
  Limited: 128,
  /** An element of an array in `device` or `threadgroup` memory, as against a size or a setting. It is an input too. */
  Data: 256,
} as const;

export const FROM_HOST = Origin.Input | Origin.Argument;
export const FROM_INDEX = Origin.Position | Origin.Argument;

export interface Interval {
  readonly low: number;
  readonly high: number;
  /** Bits of `Origin`. */
  readonly origins: number;
}

export const between = (low: number, high: number, origins = 0): Interval => ({ low, high, origins });
export const unbounded = (origins: number): Interval => between(-Infinity, Infinity, origins);
export const magnitude = ({ low, high }: Interval): number => Math.max(Math.abs(low), Math.abs(high));
export const marked = (range: Interval, origins: number): Interval => ({ ...range, origins: range.origins | origins });

export const union = (first: Interval, second: Interval): Interval =>
  between(Math.min(first.low, second.low), Math.max(first.high, second.high), first.origins | second.origins);

export const lesser = (first: Interval, second: Interval): Interval =>
  between(Math.min(first.low, second.low), Math.min(first.high, second.high), first.origins | second.origins);

export const negated = ({ low, high, origins }: Interval): Interval => between(-high, -low, origins);
export const greater = (first: Interval, second: Interval): Interval =>
  negated(lesser(negated(first), negated(second)));
export const absolute = (range: Interval): Interval =>
  between(Math.max(0, range.low, -range.high), magnitude(range), range.origins);

/** The part of a range that an integer type can hold. Values that would wrap are taken not to occur. */
export function within(type: Type, range: Interval): Interval {
  const element = componentOf(type);
  if (!element || element.isFloat) return range;
  const [least, most] = limitsOf(element);
  const clip = (value: number): number => Math.min(most, Math.max(least, value));
  return between(clip(range.low), clip(range.high), range.origins);
}

function product(left: Interval, right: Interval): Interval {
  const corners = [left.low, left.high].flatMap((first) =>
    [right.low, right.high].map((second) => first * second || 0),
  );
  return between(Math.min(...corners), Math.max(...corners), left.origins | right.origins);
}

const powerOfTwo = ({ low, high }: Interval): Interval => between(2 ** Math.max(0, low), 2 ** Math.min(64, high));

function quotient(left: Interval, right: Interval, isInteger: boolean): Interval {
  if (right.low > 0 || right.high < 0) return product(left, between(1 / right.high, 1 / right.low));
  return isInteger ? union(left, between(0, 0)) : unbounded(left.origins | right.origins);
}

export function combine(operator: ArithmeticOperator, left: Interval, right: Interval, isInteger: boolean): Interval {
  const origins = left.origins | right.origins;
  switch (operator) {
    case "+": {
      const [low, high] = [left.low + right.low, left.high + right.high];
      return Number.isNaN(low) || Number.isNaN(high) ? unbounded(origins) : between(low, high, origins);
    }
    case "-":
      return combine("+", left, negated(right), isInteger);
    case "*":
      return product(left, right);
    case "<<":
      return product(left, powerOfTwo(right));
    case "/":
      return quotient(left, right, isInteger);
    case ">>":
      return quotient(left, powerOfTwo(right), true);
    case "%":
      return between(0, Math.min(magnitude(left), magnitude(right)), origins & ~(Origin.WideProduct | Origin.Position));
    case "&":
      return between(0, Math.min(magnitude(left), magnitude(right)), origins);
    default:
      return between(0, magnitude(left) + magnitude(right), origins);
  }
}
