// The ways in which a loop's counter can never fail its test.

import { constantOf, isInteger, limitsOf, SCALARS, type ScalarType, type Type } from "../sema/index.js";
import { is } from "./body-index.js";
import { isOrdering } from "./comparisons.js";
import type { Loop } from "./control.js";
import type { Counter } from "./counters.js";
import { isInvariant } from "./invariants.js";

export type CounterFault =
  | { readonly kind: "unsigned" | "wrong-way" | "steps-over" }
  | { readonly kind: "too-narrow" | "stuck"; readonly value: number };

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
const modulo = (value: number, modulus: number): number => ((value % modulus) + modulus) % modulus;

const holds = (value: number, { operator }: Counter, limit: number): boolean =>
  ({
    "<": value < limit,
    "<=": value <= limit,
    ">": value > limit,
    ">=": value >= limit,
    "==": value === limit,
    "!=": value !== limit,
  })[operator];

/** What each pass adds, where that is a constant. */
function increaseOf({ step }: Counter): number | undefined {
  if (step?.amount === undefined) return undefined;
  return step.operator === "+" ? step.amount : step.operator === "-" ? -step.amount : undefined;
}

/** A value that the step leaves as it is, and at which the counter starts or arrives. */
function restingValue(counter: Counter, type: ScalarType, start: number | undefined): number | undefined {
  const { operator, amount } = counter.step ?? {};
  const increase = increaseOf(counter);
  if (amount === undefined) return start === 0 && (operator === "*" || operator === "<<") ? 0 : undefined;
  // An integer drops a fraction that is added to it.
  const isDropped = !type.isFloat && increase !== undefined && increase > 0 && increase < 1 && (start ?? -1) >= 0;
  if (increase === 0 || isDropped) return start;
  if (operator === "*" || operator === "<<")
    return start === 0 || (operator === "*" && amount === 1) ? start : undefined;
  if (type.isFloat) {
    // From here the gap between two numbers is twice the step or more, so the sum rounds back.
    const digits = type === SCALARS.half ? 11 : type === SCALARS.bfloat ? 8 : 24;
    return increase && increase > 0 && counter.operator[0] === "<"
      ? 2 ** (digits + Math.ceil(Math.log2(increase)))
      : undefined;
  }
  const shrinks = operator === "/" ? amount > 1 : operator === ">>" && amount > 0;
  return shrinks && counter.operator[0] === ">" ? 0 : undefined;
}

/** An integer wraps, and so takes every value of its type that lies a whole number of steps from its start. */
function wrappingFault(
  counter: Counter,
  type: ScalarType,
  start: number | undefined,
  limit: number,
): CounterFault | undefined {
  const [least, most] = limitsOf(type);

  if (isOrdering(counter.operator) && holds(least, counter, limit) && holds(most, counter, limit))
    return counter.operator[0] === ">" && !type.isSigned
      ? { kind: "unsigned" }
      : { kind: "too-narrow", value: counter.operator[0] === ">" ? least : most };
  const increase = increaseOf(counter);
  if (!increase || !Number.isInteger(increase) || start === undefined || !holds(start, counter, limit))
    return undefined;
  if (counter.operator === "!=" || (counter.operator === ">" && limit === 0 && !type.isSigned))
    return (limit - start) % increase !== 0 ? { kind: "steps-over" } : undefined;
  const highest = most - modulo(most - start, gcd(Math.abs(increase), most - least + 1));
  return counter.operator[0] === "<" && increase > 0 && type.size < 4 && holds(highest, counter, limit)
    ? { kind: "too-narrow", value: highest }
    : undefined;
}

export function faultOf(counter: Counter, type: ScalarType, loop: Loop): CounterFault | undefined {
  const { test, operator, step } = counter;
  const start = counter.start && constantOf(counter.start.node);
  // As it is compared: `-1` beside an unsigned counter is the largest value.
  const limit = constantOf(test.index.at(test.node.left) === counter.limit ? test.node.left : test.node.right);
  const isConverted = is(counter.mention.parent, "convert") || (type.isSigned && isUnsigned(test.node.within));
  if (isConverted) return undefined;
  const wraps = limit !== undefined && isInteger(type) ? wrappingFault(counter, type, start, limit) : undefined;
  if (wraps) return wraps;
  if (!step || !isInvariant(counter.limit, loop)) return undefined;
  const value = restingValue(counter, type, start);
  if (value !== undefined) {
    const isHeld = limit === undefined ? value === start && operator[0] === "<" : holds(value, counter, limit);
    if (isHeld) return { kind: "stuck", value };
  }
  // An unsigned counter that runs down to wrap past its limit is a known way to count backwards.
  const increase = type.isSigned ? (increaseOf(counter) ?? 0) : 0;
  return (operator[0] === "<" && increase < 0) || (operator[0] === ">" && increase > 0)
    ? { kind: "wrong-way" }
    : undefined;
}

export const isUnsigned = (type: Type): boolean => isInteger(type) && !type.isSigned;
