// Types after lookup and template substitution. Two types are the same if their keys are.
import type { AddressSpace, StructDeclaration, VariableDeclaration } from "../../../grammars/metal/tree.js";
import type { Entity, Scope } from "./scope.js";

export interface ScalarType {
  readonly kind: "scalar";
  readonly key: string;
  readonly size: number;
  readonly isFloat: boolean;
  readonly isSigned: boolean;
}

export interface VectorType {
  readonly kind: "vector";
  readonly key: string;
  readonly of: ScalarType;
  readonly length: number;
  readonly isPacked: boolean;
}

/** `length` columns. */
export interface MatrixType {
  readonly kind: "matrix";
  readonly key: string;
  readonly of: VectorType;
  readonly length: number;
}

export interface SimdMatrixType {
  readonly kind: "simd-matrix";
  readonly key: string;
  readonly of: Type;
  readonly columns: number;
  readonly rows: number;
}

export interface AtomicType {
  readonly kind: "atomic";
  readonly key: string;
  readonly of: Type;
}

export interface IndirectType {
  readonly kind: "pointer" | "reference";
  readonly key: string;
  readonly to: Type;
  readonly space: AddressSpace | undefined;
  readonly toConst: boolean;
}

export interface ArrayType {
  readonly kind: "array";
  readonly key: string;
  readonly of: Type;
  readonly length: number | undefined;
  /** `metal::array`, which is passed by value and does not decay. */
  readonly isClass: boolean;
}

export interface Field {
  readonly name: string;
  readonly type: Type;
  /** Its place among the struct's fields, inherited ones first. */
  readonly index: number;
  /** Undefined after a field of unknown size. */
  readonly offset: number | undefined;
  readonly declaration: VariableDeclaration;
  readonly scope: Scope;
}

export interface Layout {
  readonly size: number;
  readonly alignment: number;
}

export interface StructType {
  readonly kind: "struct";
  readonly key: string;
  readonly declaration: StructDeclaration;
  /** The arguments of the primary template. */
  readonly arguments: readonly Entity[];
  /** Its members, inherited ones too, then its template parameters and surroundings. */
  readonly scope: Scope;
  member(name: string): Entity | undefined;
  bases(): readonly StructType[];
  fields(): readonly Field[];
  layout(): Layout | undefined;
}

/** `void`, a function or lambda, a texture, or a name that was not found: nothing is known of its contents. */
export interface OpaqueType {
  readonly kind: "opaque";
  readonly key: string;
  /** For the library's `integral_constant`: the number that the type stands for. */
  readonly stands?: { readonly type: ScalarType; readonly value: number };
}

export type Type =
  | ScalarType
  | VectorType
  | MatrixType
  | SimdMatrixType
  | AtomicType
  | IndirectType
  | ArrayType
  | StructType
  | OpaqueType;

export const opaqueType = (key: string): OpaqueType => ({ kind: "opaque", key });

export const VOID = opaqueType("void");
export const AUTO = opaqueType("auto");
export const UNKNOWN_TYPE = opaqueType("?");
/** What `enable_if_t<false>` gives: the template that needs it does not apply. */
export const SUBSTITUTION_FAILED = opaqueType("!");

const scalar = (key: string, size: number, form: "float" | "signed" | "unsigned"): ScalarType => ({
  kind: "scalar",
  key,
  size,
  isFloat: form === "float",
  isSigned: form !== "unsigned",
});

export const SCALARS = {
  bool: scalar("bool", 1, "unsigned"),
  char: scalar("char", 1, "signed"),
  uchar: scalar("uchar", 1, "unsigned"),
  short: scalar("short", 2, "signed"),
  ushort: scalar("ushort", 2, "unsigned"),
  int: scalar("int", 4, "signed"),
  uint: scalar("uint", 4, "unsigned"),
  long: scalar("long", 8, "signed"),
  ulong: scalar("ulong", 8, "unsigned"),
  half: scalar("half", 2, "float"),
  bfloat: scalar("bfloat", 2, "float"),
  float: scalar("float", 4, "float"),
} as const;

export function vectorType(of: ScalarType, length: number, isPacked = false): VectorType {
  return { kind: "vector", key: `${isPacked ? "packed_" : ""}${of.key}${length}`, of, length, isPacked };
}

export function matrixType(element: ScalarType, columns: number, rows: number): MatrixType {
  return { kind: "matrix", key: `${element.key}${columns}x${rows}`, of: vectorType(element, rows), length: columns };
}

export function simdMatrixType(of: Type, columns: number, rows: number): SimdMatrixType {
  return { kind: "simd-matrix", key: `simdgroup_${of.key}${columns}x${rows}`, of, columns, rows };
}

export const atomicType = (of: Type): AtomicType => ({ kind: "atomic", key: `atomic_${of.key}`, of });

export function arrayType(of: Type, length: number | undefined, isClass = false): ArrayType {
  return { kind: "array", key: `${of.key}[${length ?? ""}]`, of, length, isClass };
}

export function indirectType(
  kind: IndirectType["kind"],
  to: Type,
  space: AddressSpace | undefined,
  toConst = false,
): IndirectType {
  return { kind, key: `${space ?? "thread"} ${to.key}${kind === "pointer" ? "*" : "&"}`, to, space, toConst };
}

export const withoutReference = (type: Type): Type => (type.kind === "reference" ? type.to : type);

const sizeOfVector = ({ of, length, isPacked }: VectorType): number =>
  of.size * (length === 3 && !isPacked ? 4 : length);

/** Size and alignment in bytes, where they are known. */
export function layoutOf(type: Type): Layout | undefined {
  switch (type.kind) {
    case "scalar":
      return { size: type.size, alignment: type.size };
    case "vector": {
      const size = sizeOfVector(type);
      return { size, alignment: type.isPacked ? type.of.size : size };
    }
    case "matrix":
    case "array": {
      const element = layoutOf(type.of);
      if (!element || type.length === undefined) return undefined;
      return { size: element.size * type.length, alignment: element.alignment };
    }
    case "atomic":
      return layoutOf(type.of);
    case "pointer":
    case "reference":
      return { size: 8, alignment: 8 };
    case "struct":
      return type.layout();
    default:
      return undefined;
  }
}

export const sizeOf = (type: Type): number | undefined =>
  type.kind === "scalar" ? type.size : type.kind === "vector" ? sizeOfVector(type) : layoutOf(type)?.size;

export const promoted = (type: ScalarType): ScalarType => (type.isFloat || type.size >= 4 ? type : SCALARS.int);

/** The type in which C++ computes `left op right`. */
export function commonType(left: ScalarType, right: ScalarType): ScalarType {
  if (left === right && left.size >= 4) return left;
  if (left.isFloat !== right.isFloat) return left.isFloat ? left : right;
  const first = promoted(left);
  const second = promoted(right);
  if (first.size !== second.size) return first.size > second.size ? first : second;
  return first.isSigned ? second : first;
}

/** A number as a variable of this type would hold it. A 64-bit one is exact up to 2^53, and signed even as a `ulong`. */
export function wrapTo(type: ScalarType, value: number): number {
  if (type.isFloat) return value;
  if (type.size === 4) return type.isSigned ? value | 0 : value >>> 0;
  if (type.size === 2) return type.isSigned ? (value << 16) >> 16 : value & 0xffff;
  if (type.size === 8) return Math.trunc(value > -(2 ** 63) && value < 2 ** 63 ? value : value % 2 ** 63 || 0);
  if (type.key === "bool") return value === 0 ? 0 : 1;
  return type.isSigned ? (value << 24) >> 24 : value & 0xff;
}
