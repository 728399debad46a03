// Arithmetic on plain numbers, as the GPU computes it. Constants and the interpreter both use it.
import type { ArithmeticOperator, ComparisonOperator } from "../../../grammars/metal/tree.js";
import { SCALARS, type ScalarType } from "./types.js";

/** The type that an operand has after the integer promotions. */
export function promoted(type: ScalarType): ScalarType {
  const number = type.enumeration?.underlying ?? type;
  return number.isFloat || number.size >= 4 ? number : SCALARS.int;
}

/** The type in which `left op right` is computed: the usual arithmetic conversions. */
export function commonType(left: ScalarType, right: ScalarType): ScalarType {
  if (left.isFloat !== right.isFloat) return left.isFloat ? left : right;
  const first = promoted(left);
  const second = promoted(right);
  if (first === second) return first;
  if (first.size !== second.size) return first.size > second.size ? first : second;
  if (first.isFloat) return SCALARS.float;
  return first.isSigned ? second : first;
}

/** A number as a variable of this type would hold it. A `half` is not rounded. A 64-bit one is exact up to 2^53, and signed even as a `ulong`. */
export function wrapTo(type: ScalarType, value: number): number {
  if (type.isFloat) return type.size === 4 ? Math.fround(value) : value;
  if (type.size === 4) return type.isSigned ? value | 0 : value >>> 0;
  if (type.size === 2) return type.isSigned ? (value << 16) >> 16 : value & 0xffff;
  if (type.size === 8) return Math.trunc(value > -(2 ** 63) && value < 2 ** 63 ? value : value % 2 ** 63 || 0);
  if (type === SCALARS.bool) return value === 0 ? 0 : 1;
  return type.isSigned ? (value << 24) >> 24 : value & 0xff;
}

/** The least and the greatest value of an integer type. Those of 64 bits are rounded. */
export function limitsOf(type: ScalarType): readonly [least: number, most: number] {
  const count = type === SCALARS.bool ? 2 : 2 ** (type.size * 8);
  return type.isSigned ? [-count / 2, count / 2 - 1] : [0, count - 1];
}

/** Numbered, because the choice is made once for each thread. */
export enum Operator {
  Add = 0,
  Subtract = 1,
  Multiply = 2,
  Divide = 3,
  Remainder = 4,
  ShiftLeft = 5,
  ShiftRight = 6,
  And = 7,
  Or = 8,
  Xor = 9,
  Min = 10,
  Max = 11,
  /** The left operand, in the operator's type. */
  Convert = 12,
  Equal = 13,
  NotEqual = 14,
  Less = 15,
  GreaterEqual = 16,
  Greater = 17,
  LessEqual = 18,
  Both = 19,
  Either = 20,
}

export const OPERATORS: Readonly<Record<ArithmeticOperator | ComparisonOperator | "&&" | "||", Operator>> = {
  "+": Operator.Add,
  "-": Operator.Subtract,
  "*": Operator.Multiply,
  "/": Operator.Divide,
  "%": Operator.Remainder,
  "<<": Operator.ShiftLeft,
  ">>": Operator.ShiftRight,
  "&": Operator.And,
  "|": Operator.Or,
  "^": Operator.Xor,
  "==": Operator.Equal,
  "!=": Operator.NotEqual,
  "<": Operator.Less,
  ">=": Operator.GreaterEqual,
  ">": Operator.Greater,
  "<=": Operator.LessEqual,
  "&&": Operator.Both,
  "||": Operator.Either,
};

/** The type in which an operator works on two numbers. A shift's count has no say in it. */
export const operationType = (operator: Operator, left: ScalarType, right: ScalarType): ScalarType =>
  operator === Operator.ShiftLeft || operator === Operator.ShiftRight ? promoted(left) : commonType(left, right);

export const givesTruth = (operator: Operator): boolean => operator >= Operator.Equal;

export const isComparison = (operator: Operator): boolean => givesTruth(operator) && operator < Operator.Both;

function wideBits(operator: Operator, left: number, right: number): number {
  const [a, b] = [BigInt(left), BigInt(right)];
  if (operator === Operator.And) return Number(a & b);
  return Number(operator === Operator.Or ? a | b : a ^ b);
}

function onBits(operator: Operator, type: ScalarType, left: number, right: number): number {
  const isWide = type.size === 8;
  if (operator === Operator.ShiftLeft) return isWide ? left * 2 ** (right & 63) : left << right;
  if (operator === Operator.ShiftRight) return Math.floor(left / 2 ** (right & (isWide ? 63 : 31)));
  if (isWide && (left !== (left | 0) || right !== (right | 0))) return wideBits(operator, left, right);
  if (operator === Operator.And) return left & right;
  return operator === Operator.Or ? left | right : left ^ right;
}

function onMagnitudes(operator: Operator, type: ScalarType, left: number, right: number): number {
  switch (operator) {
    // A thread that is not active may divide by zero.
    case Operator.Divide:
      return right === 0 ? 0 : left / right;
    case Operator.Remainder:
      return right === 0 ? 0 : left % right;
    case Operator.Min:
      return Math.min(left, right);
    case Operator.Max:
      return Math.max(left, right);
    case Operator.Equal:
      return left === right ? 1 : 0;
    case Operator.NotEqual:
      return left === right ? 0 : 1;
    case Operator.Less:
      return left < right ? 1 : 0;
    case Operator.GreaterEqual:
      return left >= right ? 1 : 0;
    case Operator.Greater:
      return left > right ? 1 : 0;
    case Operator.LessEqual:
      return left <= right ? 1 : 0;
    case Operator.Both:
      return left !== 0 && right !== 0 ? 1 : 0;
    case Operator.Either:
      return left !== 0 || right !== 0 ? 1 : 0;
    default:
      return onBits(operator, type, left, right);
  }
}

/** `left operator right`, computed in `type`. */
export function apply(operator: Operator, type: ScalarType, left: number, right: number): number {
  return type.isFloat
    ? applyExactly(operator, type, wrapTo(type, left), wrapTo(type, right))
    : applyExactly(operator, type, left, right);
}

function applyExactly(operator: Operator, type: ScalarType, left: number, right: number): number {
  if (operator === Operator.Add) return wrapTo(type, left + right);
  if (operator === Operator.Subtract) return wrapTo(type, left - right);
  if (operator === Operator.Convert) return wrapTo(type, left);
  if (operator === Operator.Multiply) {
    return wrapTo(type, type.isFloat || type.size === 8 ? left * right : Math.imul(left, right));
  }
  const isBitwise = operator >= Operator.And && operator <= Operator.Xor;
  const wrap = type.isSigned || isBitwise ? 0 : type.size === 8 ? 2 ** 64 : 2 ** 32;
  return wrapTo(type, onMagnitudes(operator, type, left < 0 ? left + wrap : left, right < 0 ? right + wrap : right));
}

type UnaryFunction = (value: number, bits: number) => number;

/** The low and the high 32 bits of a number in a type that is `bits` wide. */
const lowWord = (value: number, bits: number): number => (bits < 32 ? value & ((1 << bits) - 1) : value >>> 0);
const highWord = (value: number, bits: number): number => (bits > 32 ? Math.floor(value / 2 ** 32) >>> 0 : 0);

const digitsOf = (value: number, bits: number): string =>
  (bits > 32 ? highWord(value, bits).toString(2).padStart(32, "0") : "") +
  lowWord(value, bits).toString(2).padStart(Math.min(bits, 32), "0");

function leadingZeros(value: number, bits: number): number {
  const high = highWord(value, bits);
  return high ? Math.clz32(high) : Math.clz32(lowWord(value, bits)) + bits - 32;
}

function trailingZeros(value: number, bits: number): number {
  const low = lowWord(value, bits);
  const word = low || highWord(value, bits);
  return word ? (low ? 31 : 63) - Math.clz32(word & -word) : bits;
}

const BIT_COUNTS: readonly (readonly [string, UnaryFunction])[] = [
  ["popcount", (value, bits) => digitsOf(value, bits).replaceAll("0", "").length],
  ["clz", leadingZeros],
  ["ctz", trailingZeros],
];

/** The library functions of one number that are computed, given the width of its type. */
export const UNARY_FUNCTIONS = new Map<string, UnaryFunction>([
  ["abs", Math.abs],
  ["fabs", Math.abs],
  ["ceil", Math.ceil],
  ["floor", Math.floor],
  ["round", (value) => Math.sign(value) * Math.round(Math.abs(value))],
  ["trunc", Math.trunc],
  ["sqrt", Math.sqrt],
  ["log2", Math.log2],
  ["exp2", (value) => 2 ** value],
  ...BIT_COUNTS,
  ...BIT_COUNTS.map(([name, count]) => [`__builtin_${name}`, count] as const),
  ["reverse_bits", (value, bits) => Number.parseInt([...digitsOf(value, bits)].reverse().join(""), 2)],
]);

/** Library functions that fold their arguments, left to right, with these operators. */
export const FOLDING_FUNCTIONS = new Map<string, readonly Operator[]>([
  ["min", [Operator.Min]],
  ["max", [Operator.Max]],
  ["min3", [Operator.Min, Operator.Min]],
  ["max3", [Operator.Max, Operator.Max]],
  ["clamp", [Operator.Max, Operator.Min]],
  ["mul24", [Operator.Multiply]],
  ["mad24", [Operator.Multiply, Operator.Add]],
]);
