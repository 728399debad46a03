// The library's templates that the compiler itself implements: its vectors, matrices and arrays.

import { END_OF_UNIT } from "./program.js";
import { constantEntity, type Entity, type Scope, type TypeEntity, typeEntity } from "./scope.js";
import { structType } from "./structs.js";
import { bindTemplate } from "./templates.js";
import {
  arrayType,
  atomicType,
  matrixType,
  SCALARS,
  type StructType,
  simdMatrixType,
  type Type,
  UNKNOWN,
  vectorType,
} from "./types.js";

export const typeAt = (given: readonly Entity[], index: number): TypeEntity => {
  const entity = given[index];
  return entity?.kind === "type" ? entity : typeEntity(UNKNOWN);
};

export const numberAt = (given: readonly Entity[], index: number): number | undefined => {
  const entity = given[index];
  return entity?.kind === "constant" ? entity.value : undefined;
};

/** `vec<T, N>`, `array<T, N>` and their kin; undefined for any other template. */
export function intrinsicType(name: string, given: readonly Entity[]): Type | undefined {
  const { type: of } = typeAt(given, 0);
  const length = numberAt(given, 1);
  const rows = numberAt(given, 2);
  switch (name) {
    case "atomic":
      return atomicType(of);
    case "array":
      return arrayType(of, length, true);
    case "simdgroup_matrix":
      return length && rows ? simdMatrixType(of, length, rows) : UNKNOWN;
    case "vec":
    case "packed_vec":
      return of.kind === "scalar" && length ? vectorType(of, length, name === "packed_vec") : UNKNOWN;
    case "matrix":
      return of.kind === "scalar" && length && rows ? matrixType(of, length, rows) : UNKNOWN;
    default:
      return undefined;
  }
}

/** The reverse of `intrinsicType`. */
function spelled(type: Type): readonly [name: string, of: Type, ...lengths: (number | undefined)[]] | undefined {
  switch (type.kind) {
    case "vector":
      return [type.isPacked ? "packed_vec" : "vec", type.of, type.length];
    case "array":
      return type.isClass ? ["array", type.of, type.length] : undefined;
    case "atomic":
      return ["atomic", type.of];
    case "matrix":
      return ["matrix", type.of.of, type.length, type.of.length];
    case "simd-matrix":
      return ["simdgroup_matrix", type.of, type.columns, type.rows];
    default:
      return undefined;
  }
}

/** The arguments with which this template gives the type; undefined if it does not. */
export function intrinsicArguments(name: string, type: Type): readonly Entity[] | undefined {
  const [own, of = UNKNOWN, ...lengths] = spelled(type) ?? [];
  return own === name ? [typeEntity(of), ...lengths.map((length) => constantEntity(SCALARS.int, length))] : undefined;
}

/** The struct that holds the named members of an array, a matrix or the like. */
export function libraryClassOf(type: Type, { program }: Scope): StructType | undefined {
  const name = spelled(type)?.[0];
  const template = name && program.findIn("metal", name, END_OF_UNIT);
  const placed = template && template.kind === "template" ? template.declarations.at(-1) : undefined;
  if (!name || placed?.declaration.kind !== "struct") return undefined;
  const { declaration, scope } = placed;
  return scope.remember(type, () => {
    const binding = bindTemplate(declaration.templateParameters ?? [], scope, intrinsicArguments(name, type) ?? []);
    return binding && structType(declaration, binding.scope);
  });
}
