// Arithmetic on numbers that may differ by thread, and may be known only in part.
import { apply, givesTruth, isComparison, Operator, operationType, SCALARS, type ScalarType } from "../sema/index.js";
import { applyToThreads, sameLanes } from "./lane-arithmetic.js";
import { Column, joinInputs, mix } from "./lanes.js";
import {
  ANY,
  combine,
  exact,
  type Fuzz,
  inputsOf,
  integer,
  marked,
  Num,
  SAMPLE,
  Taint,
  type Term,
  unknownNumber,
  varying,
} from "./values.js";

/** Longer derivations are forgotten: the number then counts as a constant when other guesses are tried. */
const MAX_TERM_SIZE = 80;
/** Room for a test of two full terms. Only a flag that a loop keeps comparing with itself grows past it. */
const MAX_COMPARISON_SIZE = 4 * MAX_TERM_SIZE;

export const ZERO = integer(0);
export const ONE = integer(1);

export const isConstant = (number: Num): boolean => !number.lanes && !number.fuzz;

/** A comparison and its opposite differ in the lowest bit alone, so that they get opposite answers. */
function idOf(operator: Operator, left: Num, right: Num): number {
  if (!isComparison(operator)) return mix(mix(operator, left.id), right.id);
  const isTest = left.type === SCALARS.bool && isConstant(right) && right.value === 0 && operator <= Operator.NotEqual;
  if (isTest) return operator === Operator.Equal ? left.id ^ 1 : left.id;
  const negated = (operator - Operator.Equal) & 1;
  const a = operator >= Operator.Greater ? right : left;
  const b = a === left ? right : left;
  return (mix(mix(operator <= Operator.NotEqual ? Operator.Equal : Operator.Less, a.id), b.id) & ~1) | negated;
}

function termOf(operator: Operator, within: ScalarType, left: Num, right: Num): Term | undefined {
  if (!left.term && !right.term && !givesTruth(operator)) return undefined;
  const size = 1 + (left.term?.size ?? 0) + (right.term?.size ?? 0);
  return size <= (isComparison(operator) ? MAX_COMPARISON_SIZE : MAX_TERM_SIZE)
    ? { size, operator, within, left, right }
    : undefined;
}

const scaled = (fuzz: Fuzz, factor: number): Fuzz => ({ stride: fuzz.stride * factor, count: fuzz.count });

const upTo = (count: number): Fuzz => (count > 1 ? { stride: 1, count } : SAMPLE);

/** The unknown addend that is left after a linear operation; undefined for any other. */
function linearFuzz(operator: Operator, left: Num, right: Num): Fuzz | undefined {
  const a = left.fuzz;
  const b = right.fuzz;
  if (operator === Operator.Add) return a && b ? (a.count >= b.count ? a : b) : (a ?? b);
  if (operator === Operator.Subtract) return a ?? (b && scaled(b, -1));
  if (operator === Operator.ShiftLeft && a && isConstant(right)) return scaled(a, 2 ** right.value);
  if (operator !== Operator.Multiply) return undefined;
  if (a && isConstant(right)) return scaled(a, right.value);
  return b && isConstant(left) ? scaled(b, left.value) : undefined;
}

/** The values from zero that an unknown number can give after a mask, a remainder or a clamp. */
function rangeAfter(operator: Operator, { fuzz = ANY }: Num, constant: number): Fuzz {
  const reach = fuzz === SAMPLE ? Number.POSITIVE_INFINITY : Math.abs(fuzz.stride) * fuzz.count;
  switch (operator) {
    case Operator.And: {
      const lowest = constant & -constant || 1;
      const count = constant / lowest + 1;
      return constant > 0 && (count & (count - 1)) === 0 ? { stride: lowest, count } : constant < 0 ? ANY : SAMPLE;
    }
    case Operator.Remainder:
      return upTo(Math.min(reach, constant));
    case Operator.Min:
      return upTo(Math.min(reach, constant + 1));
    case Operator.Max:
      return upTo(reach);
    case Operator.Divide:
      return upTo(Math.ceil(reach / constant));
    case Operator.ShiftRight:
      return upTo(Math.ceil(Math.min(reach, 2 ** 32) / 2 ** constant));
    default:
      return ANY;
  }
}

const isSymmetric = (operator: Operator): boolean => operator >= Operator.And && operator <= Operator.Max;

function fuzzyBinary(operator: Operator, type: ScalarType, left: Num, right: Num): Num {
  const id = idOf(operator, left, right);
  const inputs = joinInputs(left.inputs, right.inputs);
  const taint = left.taint | right.taint;
  if (givesTruth(operator)) {
    return new Num(SCALARS.bool, 0, undefined, upTo(2), inputs, taint, id, termOf(operator, type, left, right));
  }
  if (type.isFloat) return unknownNumber(type, { inputs, taint, id });
  const linear = linearFuzz(operator, left, right);
  if (linear || left.lanes || right.lanes) {
    // Zero stands for the unknown part. It makes a fair sample of `tid ^ k`, and a false one of `tid * k`.
    const isFair = isConstant(right) || operator === Operator.Xor || operator === Operator.Or;
    if (!linear && !isFair) return unknownNumber(type, { inputs, taint: taint | Taint.Opaque, id });
    const { value, lanes } = applyToThreads(operator, type, left, right);
    return new Num(type, value, lanes, linear ?? SAMPLE, inputs, taint, id, undefined);
  }
  const loose = isSymmetric(operator) && isConstant(left) ? right : left;
  const fixed = loose === left ? right : left;
  return unknownNumber(type, { inputs, taint, id }, isConstant(fixed) ? rangeAfter(operator, loose, fixed.value) : ANY);
}

const magnitudeOf = (number: Num): number => Math.max(-number.low, number.high);

/** A double holds 53 bits, so the low ones of a 64-bit hash or packed key are lost. */
function losesBits(operator: Operator, type: ScalarType, left: Num, right: Num): boolean {
  if (
    type.isFloat ||
    left.type.isFloat ||
    givesTruth(operator) ||
    operator === Operator.Min ||
    operator === Operator.Max
  )
    return false;
  const first = magnitudeOf(left);
  const second = magnitudeOf(right);
  if (operator === Operator.Multiply) return first * second > Number.MAX_SAFE_INTEGER;
  if (operator === Operator.ShiftLeft) return first * 2 ** (second & 63) > Number.MAX_SAFE_INTEGER;
  const divides = operator === Operator.Divide || operator === Operator.Remainder || operator === Operator.ShiftRight;
  // The upper half of `ulong` is held as negative numbers.
  return first + second > Number.MAX_SAFE_INTEGER || (divides && !type.isSigned && left.high < 0);
}

function computeIn(operator: Operator, type: ScalarType, left: Num, right: Num): Num {
  const taint = left.taint | right.taint;
  if ((type.size === 8 || left.type.size === 8) && losesBits(operator, type, left, right))
    return unknownNumber(type, marked(combine(left, right), Taint.Opaque, operator));
  const result = givesTruth(operator) ? SCALARS.bool : type;
  const term = termOf(operator, type, left, right);
  if (left.lanes || right.lanes) {
    const { value, lanes } = applyToThreads(operator, type, left, right);
    return new Num(result, value, lanes, undefined, inputsOf(lanes), taint, idOf(operator, left, right), term);
  }
  if (right.value === 0 && (operator === Operator.Divide || operator === Operator.Remainder)) {
    return unknownNumber(type, marked(left, right.taint | Taint.Opaque, operator));
  }
  return exact(result, apply(operator, type, left.value, right.value), taint, term);
}

/** `left operator right`, computed in `type`. */
export const binaryIn = (operator: Operator, type: ScalarType, left: Num, right: Num): Num =>
  (left.fuzz || right.fuzz ? fuzzyBinary : computeIn)(operator, type, left, right);

/** For arithmetic that the code does not spell, such as on addresses, and for operands of unknown type. */
export function binary(operator: Operator, left: Num, right: Num): Num {
  return binaryIn(operator, operationType(operator, left.type, right.type), left, right);
}

export const isTrue = (number: Num): Num =>
  number.type === SCALARS.bool ? number : binary(Operator.NotEqual, number, ZERO);

export const negated = (number: Num): Num => binary(Operator.Equal, number, ZERO);

export function convertNumber(number: Num, type: ScalarType): Num {
  const from = number.type;
  if (from === type) return number;
  if (type === SCALARS.bool) return isTrue(number);
  const keepsValues = type.isFloat || (!from.isFloat && type.size > from.size && (type.isSigned || !from.isSigned));
  if (number.fuzz && (from.isFloat || type.isFloat)) return unknownNumber(type, number);
  if (!number.fuzz && !keepsValues) return computeIn(Operator.Convert, type, number, ZERO);
  return new Num(type, number.value, number.lanes, number.fuzz, number.inputs, number.taint, number.id, number.term);
}

/** A library function of one argument, such as `clz` or `ceil`. */
export function mapNumber(number: Num, salt: number, compute: (value: number) => number): Num {
  const from = marked(number, 0, salt);
  const { lanes, type } = number;
  if (number.fuzz) return unknownNumber(type, from);
  const finite = (value: number): number => (Number.isFinite(value) ? value : 0);
  if (!lanes) return exact(type, finite(compute(number.value)), number.taint);
  const mapped = Column.from(lanes.column.values.length, (thread) => finite(compute(number.at(thread))));
  return varying(type, mapped, number.taint, from.id);
}

/** Whether two numbers are known to be equal for each of these threads. */
export function sameNumbers(left: Num, right: Num, threads: readonly number[]): boolean {
  if (left.fuzz || right.fuzz) return left.id === right.id && left.fuzz === right.fuzz;
  if (sameLanes(left.lanes, right.lanes)) return left.value === right.value;
  return threads.every((thread) => left.at(thread) === right.at(thread));
}
