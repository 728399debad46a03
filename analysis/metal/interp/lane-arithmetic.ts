// An operator applied to the known part of two numbers, for every thread.
import type { ScalarType } from "../sema/index.js";
import { apply, isComparison, Operator, wrapTo } from "../sema/index.js";
import { Column, type Lanes, newValues } from "./lanes.js";
import { lanesOf, type Num } from "./values.js";

export interface KnownPart {
  readonly value: number;
  readonly lanes: Lanes | undefined;
}

export const sameLanes = (left: Lanes | undefined, right: Lanes | undefined): boolean =>
  left === right || (left?.column === right?.column && left?.scale === right?.scale);

export const keyOfKnownPart = ({ value, lanes }: KnownPart): string =>
  lanes ? `${lanes.column.serial}*${lanes.scale}+${value}` : String(value);

/** A number's known part as a plain column. */
export function columnOf(number: Num, size: number): Column {
  const { lanes, value } = number;
  if (lanes?.scale === 1 && value === 0) return lanes.column;
  const make = (): Column => Column.from(size, (thread) => number.at(thread));
  return lanes ? lanes.column.derive(keyOfKnownPart(number), make) : make();
}

const fits = (type: ScalarType, low: number, high: number): boolean =>
  !type.isFloat && wrapTo(type, low) === low && wrapTo(type, high) === high;

function sumOf(left: Lanes | undefined, right: Lanes | undefined, sign: number): Lanes | undefined {
  if (!right || (left && right.scale === 0)) return left;
  const scale = right.scale * sign;
  if (!left || left.scale === 0) return sign === 1 ? right : { column: right.column, scale };
  if (left.column === right.column) return { column: left.column, scale: left.scale + scale };
  return mixedSum(left, right.column, scale);
}

function mixedSum(left: Lanes, right: Column, scale: number): Lanes {
  const make = (): Column => {
    const [a, b] = [left.column.values, right.values];
    const values = newValues(a.length);
    for (let thread = 0; thread < a.length; thread++)
      values[thread] = (a[thread] ?? 0) * left.scale + (b[thread] ?? 0) * scale;
    return new Column(values);
  };
  return lanesOf(left.column.derive(`${left.scale}+${right.serial}*${scale}`, make));
}

function productOf(type: ScalarType, number: Num, factor: number): KnownPart | undefined {
  const { lanes, value, low, high } = number;
  if (!lanes || !fits(type, low * factor, high * factor)) return undefined;
  return { value: value * factor, lanes: factor === 1 ? lanes : { column: lanes.column, scale: lanes.scale * factor } };
}

/** The answer of a comparison whose sides' ranges do not meet, which is then the same for all threads. */
function answerByRanges(operator: Operator, type: ScalarType, left: Num, right: Num): number | undefined {
  if (!type.isSigned && (left.low < 0 || right.low < 0)) return undefined;
  const lowest = apply(operator, type, left.low, right.high);
  const highest = apply(operator, type, left.high, right.low);
  const isOrdering = operator > Operator.NotEqual;
  return lowest === highest && (isOrdering || left.high < right.low || left.low > right.high) ? lowest : undefined;
}

/** Where nothing wraps, a linear operation needs no pass over the threads. */
function withoutPass(operator: Operator, type: ScalarType, left: Num, right: Num, lanes: Lanes): KnownPart | undefined {
  switch (operator) {
    case Operator.Add:
      if (!fits(type, left.low + right.low, left.high + right.high)) return undefined;
      return { value: left.value + right.value, lanes: sumOf(left.lanes, right.lanes, 1) };
    case Operator.Subtract:
      if (!fits(type, left.low - right.high, left.high - right.low)) return undefined;
      return { value: left.value - right.value, lanes: sumOf(left.lanes, right.lanes, -1) };
    case Operator.Multiply:
      if (left.lanes && right.lanes) return undefined;
      return left.lanes ? productOf(type, left, right.value) : productOf(type, right, left.value);
    case Operator.ShiftLeft:
      return right.lanes || right.value < 0 || right.value > 30 ? undefined : productOf(type, left, 2 ** right.value);
    case Operator.Convert:
      return !left.type.isFloat && fits(type, left.low, left.high) ? left : undefined;
    default: {
      const answer = isComparison(operator) ? answerByRanges(operator, type, left, right) : undefined;
      return answer === undefined ? undefined : { value: answer, lanes: { column: lanes.column, scale: 0 } };
    }
  }
}

function withPass(operator: Operator, type: ScalarType, left: Num, right: Num, { column }: Lanes): KnownPart {
  const make = (): Column => {
    const values = newValues(column.values.length);
    for (let thread = 0; thread < values.length; thread++)
      values[thread] = apply(operator, type, left.at(thread), right.at(thread));
    return new Column(values);
  };
  return {
    value: 0,
    lanes: lanesOf(column.derive(`${keyOfKnownPart(left)} ${operator} ${type.id} ${keyOfKnownPart(right)}`, make)),
  };
}

export function applyToThreads(operator: Operator, type: ScalarType, left: Num, right: Num): KnownPart {
  const lanes = left.lanes ?? right.lanes;
  if (!lanes) return { value: apply(operator, type, left.value, right.value), lanes };
  return withoutPass(operator, type, left, right, lanes) ?? withPass(operator, type, left, right, lanes);
}
