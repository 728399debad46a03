// The library's type traits, such as `is_same` and `enable_if`, which the compiler itself implements.

import { operandOf } from "./body.js";
import { constantOf } from "./constants.js";
import { implicitConversion } from "./conversions.js";
import { decayed } from "./deduction.js";
import { numberAt, typeAt } from "./intrinsics.js";
import { constantEntity, type Entity, isDependent, keyOf, type TypeEntity, typeEntity, unresolved } from "./scope.js";
import {
  componentOf,
  distanceToBase,
  pointerType,
  referenceType,
  SCALARS,
  type ScalarType,
  type StructType,
  scalarNamed,
  UNKNOWN,
  VOID,
  vectorType,
  WRONG,
} from "./types.js";

/** Metal's traits of numbers hold for their vectors too. */
const ofNumber =
  (test: (type: ScalarType) => boolean) =>
  ({ type }: TypeEntity): boolean => {
    const component = componentOf(type);
    return component !== undefined && !component.enumeration && test(component);
  };

type Predicate = (first: TypeEntity, second: TypeEntity) => boolean;

const PREDICATES = new Map<string, Predicate>([
  ["is_same", (first, second) => keyOf(first) === keyOf(second)],
  ["is_integral", ofNumber(({ isFloat }) => !isFloat)],
  ["is_floating_point", ofNumber(({ isFloat }) => isFloat)],
  ["is_arithmetic", ofNumber(() => true)],
  ["is_signed", ofNumber(({ isSigned }) => isSigned)],
  ["is_unsigned", ofNumber(({ isSigned }) => !isSigned)],
  ["is_scalar", ({ type }) => type.kind === "scalar" || type.kind === "pointer"],
  ["is_vector", ({ type }) => type.kind === "vector"],
  ["is_enum", ({ type }) => type.kind === "scalar" && type.enumeration !== undefined],
  ["is_pointer", ({ type }) => type.kind === "pointer"],
  ["is_reference", ({ type }) => type.kind === "reference"],
  ["is_lvalue_reference", ({ type }) => type.kind === "reference" && !type.isRvalue],
  ["is_rvalue_reference", ({ type }) => type.kind === "reference" && type.isRvalue],
  ["is_array", ({ type }) => type.kind === "array" && !type.isClass],
  ["is_void", ({ type }) => type === VOID],
  ["is_const", ({ isConst }) => isConst],
  ["is_class", ({ type }) => type.kind === "struct" && !type.declaration.isUnion],
  ["is_union", ({ type }) => type.kind === "struct" && type.declaration.isUnion],
  ["is_empty", ({ type }) => type.kind === "struct" && type.fields().length === 0],
  ["is_base_of", (base, { type }) => type.kind === "struct" && distanceToBase(type, base.type) !== undefined],
  ["is_convertible", (from, to) => implicitConversion(operandOf(from.type), to.type) !== undefined],
]);

function withSign({ type }: TypeEntity, isSigned: boolean): TypeEntity {
  const name = componentOf(type)?.name.replace(/^u/, "");
  const scalar = name && scalarNamed(isSigned ? name : `u${name}`);
  if (!scalar) return typeEntity(UNKNOWN);
  return typeEntity(type.kind === "vector" ? vectorType(scalar, type.length, type.isPacked) : scalar);
}

const referred = (entity: TypeEntity): TypeEntity =>
  entity.type.kind === "reference" ? typeEntity(entity.type.to, entity.type) : entity;

const withoutConst = (entity: TypeEntity): TypeEntity => ({ ...entity, isConst: false });

const TRANSFORMATIONS = new Map<string, (first: TypeEntity) => TypeEntity>([
  ["remove_const", withoutConst],
  ["remove_cv", withoutConst],
  ["remove_volatile", (first) => first],
  ["remove_addrspace", (first) => ({ ...first, space: "thread" })],
  ["remove_reference", referred],
  ["remove_cvref", (first) => withoutConst(referred(first))],
  ["remove_pointer", (first) => (first.type.kind === "pointer" ? typeEntity(first.type.to, first.type) : first)],
  ["remove_extent", (first) => (first.type.kind === "array" ? typeEntity(first.type.of, first) : first)],
  ["decay", (first) => typeEntity(decayed({ type: referred(first).type, lvalue: referred(first) }))],
  ["add_const", (first) => typeEntity(first.type, { isConst: true, space: first.space })],
  ["add_pointer", (first) => typeEntity(pointerType(referred(first).type, referred(first)))],
  ["add_lvalue_reference", (first) => typeEntity(referenceType(first.type, first))],
  ["add_rvalue_reference", (first) => typeEntity(referenceType(first.type, first, true))],
  ["make_signed", (first) => withSign(first, true)],
  ["make_unsigned", (first) => withSign(first, false)],
  ["make_scalar", ({ type }) => typeEntity(componentOf(type) ?? type)],
  ["underlying_type", ({ type }) => typeEntity(componentOf(type)?.enumeration?.underlying ?? UNKNOWN)],
]);

function traitType(name: string, given: readonly Entity[]): Entity {
  const condition = numberAt(given, 0);
  if (name === "enable_if") return condition ? typeAt(given, 1) : unresolved(condition === 0 ? WRONG : UNKNOWN);
  if (name === "conditional") return condition === undefined ? unresolved(UNKNOWN) : typeAt(given, condition ? 1 : 2);
  const transform = given.some(isDependent) ? undefined : TRANSFORMATIONS.get(name);
  return transform ? transform(typeAt(given, 0)) : unresolved(UNKNOWN);
}

/** For each, the value of an argument that settles it. */
const CONNECTIVES = new Map([
  ["conjunction", 0],
  ["disjunction", 1],
]);

function connect(given: readonly Entity[], settledBy: number): number | undefined {
  const values = given.map((entity) => {
    const value = entity.kind === "type" && entity.type.kind === "struct" ? entity.type.member("value") : undefined;
    const initializer = value?.kind === "global" ? value.initializer() : undefined;
    return value?.kind === "constant" ? value.value : initializer && constantOf(initializer);
  });
  return values.includes(settledBy) ? settledBy : values.includes(undefined) ? undefined : 1 - settledBy;
}

/** The `value` or `type` of a trait such as `is_same<A, B>`. That of a trait which is not computed is unknown. */
export function traitMember(
  { declaration, arguments: given, template }: StructType,
  member: string,
): Entity | undefined {
  if (!template) return undefined;
  if (member === "type") return traitType(declaration.name, given);
  if (member !== "value") return undefined;
  const settledBy = CONNECTIVES.get(declaration.name.replace(/^_/, ""));
  if (settledBy !== undefined) return constantEntity(SCALARS.bool, connect(given, settledBy));
  const test = PREDICATES.get(declaration.name);
  // `char` and `signed char` are two types to the compiler, and one here.
  const comparesChars = declaration.name === "is_same" && [0, 1].every((at) => typeAt(given, at).type === SCALARS.char);
  if (!test || comparesChars) return unresolved(UNKNOWN);
  const holds = given.some(isDependent) ? undefined : Number(test(typeAt(given, 0), typeAt(given, 1)));
  return constantEntity(SCALARS.bool, holds);
}
