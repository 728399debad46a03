// Giving an expression the type that its place wants: conversions written out, constructors, lists and casts.

import type { Span } from "../../../core/source.js";
import type { VariableDeclaration } from "../../../grammars/metal/tree.js";
import { wrapTo } from "./arithmetic.js";
import { constant, type TypedAggregate, type TypedExpression, unresolvedExpression } from "./body.js";
import { callOf, unresolvedCall } from "./calls.js";
import {
  type Conversion,
  implicitConversion,
  isAggregate,
  isNullConstant,
  type Latitude,
  Rank,
} from "./conversions.js";
import { decayed } from "./deduction.js";
import { checkExpression } from "./expressions.js";
import { refuseNarrowing } from "./narrowing.js";
import { resolveOverload } from "./overloads.js";
import { definitionOf } from "./redeclarations.js";
import type { Scope } from "./scope.js";
import {
  arrayType,
  distanceToBase,
  type Field,
  isInteger,
  isScopedEnum,
  isUnresolved,
  LIST,
  type MatrixType,
  partType,
  SCALARS,
  type StructType,
  type Type,
  type VectorType,
  VOID,
  vectorType,
  WRONG,
  withoutReference,
} from "./types.js";

const isList = (expression: TypedExpression): expression is TypedAggregate => expression.type === LIST;

const elementsOf = ({ elements }: TypedAggregate): readonly TypedExpression[] => elements as readonly TypedExpression[];

export const aggregate = (type: Type, elements: TypedAggregate["elements"], span: Span): TypedAggregate => ({
  kind: "aggregate",
  type,
  lvalue: undefined,
  span,
  elements,
});

/** A built-in conversion. `at` is given for a cast. */
export function converted(operand: TypedExpression, type: Type, at?: Span): TypedExpression {
  if (operand.type === type && !at) return operand;
  if (operand.kind === "constant" && operand.value !== undefined && type.kind === "scalar" && !at) {
    return constant(type, wrapTo(type, operand.value), operand.span, operand.name);
  }
  return { kind: "convert", type, lvalue: undefined, span: at ?? operand.span, operand, isImplicit: !at };
}

/** Writes out a conversion that overload resolution has found. */
export function applyConversion(operand: TypedExpression, conversion: Conversion, scope: Scope): TypedExpression {
  const { to, via, after } = conversion;
  const target = withoutReference(to);
  if (isList(operand)) return initializeFromList(operand, target, scope);
  if (conversion.isAmbiguous) scope.fail({ kind: "conversion", at: operand.span, from: operand, to });
  if (via?.declaration.role === "constructor") {
    const fit = implicitConversion(operand, via.parameters[0]?.type ?? WRONG, "standard");
    return callOf({ instance: via, conversions: fit ? [fit] : [] }, undefined, [operand], operand.span, scope);
  }
  if (via) {
    const result = callOf({ instance: via, conversions: [] }, operand, [], operand.span, scope);
    return after ? applyConversion(result, after, scope) : result;
  }
  const isBound =
    to.kind === "reference" && (distanceToBase(operand.type, target) !== undefined || conversion.rank === Rank.Unknown);
  return isBound || isUnresolved(target) || target.kind === "function" || target.kind === "auto"
    ? operand
    : converted(operand, target);
}

/** The expression as it initialises an object of this type, or is bound to this reference. */
export function initialize(
  operand: TypedExpression,
  type: Type,
  scope: Scope,
  latitude: Latitude = "implicit",
): TypedExpression {
  if (operand.type === type) return operand;
  if (isList(operand)) return initializeFromList(operand, withoutReference(type), scope);
  const conversion = implicitConversion(operand, type, latitude);
  if (conversion) return applyConversion(operand, conversion, scope);
  scope.fail({ kind: "conversion", at: operand.span, from: operand, to: type });
  return type.kind === "reference" && operand.lvalue ? operand : converted(operand, withoutReference(type));
}

/** The expression as a condition. A number or a pointer stays as it is: any but zero is true. */
export function asCondition(operand: TypedExpression, scope: Scope): TypedExpression {
  const type = decayed(operand);
  const isTested = type.kind === "pointer" || (type.kind === "scalar" && !isScopedEnum(type));
  return isTested || isUnresolved(type) ? operand : initialize(operand, SCALARS.bool, scope, "explicit");
}

/** Whether a list's element starts this part as a whole, or only its first piece, the braces being left out. */
function fillsWhole(element: TypedExpression, type: Type): boolean {
  const hasParts = type.kind === "array" || (type.kind === "struct" && isAggregate(type) && type.fields().length > 0);
  return !hasParts || isList(element) || implicitConversion(element, type) !== undefined || isText(element, type);
}

const isText = ({ kind, type }: TypedExpression, to: Type): boolean =>
  kind === "constant" && type.kind === "pointer" && to.kind === "array";

/** Takes from `pending`, which is in reverse, what the parts of an array or struct need. */
function fillParts(type: Type, pending: TypedExpression[], span: Span, scope: Scope): TypedAggregate {
  const isUnion = type.kind === "struct" && type.declaration.isUnion;
  const count = type.kind === "struct" ? (isUnion ? 1 : type.fields().length) : type.kind === "array" ? type.length : 0;
  const elements: TypedExpression[] = [];
  while (pending.length > 0 && elements.length < (count ?? Number.POSITIVE_INFINITY)) {
    const part = partType(type, elements.length) ?? WRONG;
    const next = pending.at(-1) as TypedExpression;
    const waiting = pending.length;
    const element = fillsWhole(next, part) ? undefined : fillParts(part, pending, next.span, scope);
    elements.push(
      element && pending.length < waiting ? element : initialize(pending.pop() as TypedExpression, part, scope),
    );
  }
  return aggregate(type, elements, span);
}

function fillByName(list: TypedAggregate, type: StructType, scope: Scope): TypedExpression {
  const fields = type.fields();
  const elements: (TypedExpression | undefined)[] = [];
  let index = -1;
  for (const [position, element] of elementsOf(list).entries()) {
    const name = list.designators?.[position];
    index = name === undefined ? index + 1 : fields.findIndex((field) => field.name === name);
    const field = fields[index];
    if (field) elements[index] = initialize(element, field.type, scope);
    else if (name !== undefined && !type.isOpen())
      scope.fail({ kind: "no-member", at: element.span, name, owner: type });
  }
  return aggregate(type, Array.from(elements), list.span);
}

function fillAggregate(type: Type, operands: readonly TypedExpression[], span: Span, scope: Scope): TypedExpression {
  const [only] = operands;
  // The library's array is a struct around a C array, so it may have a second pair of braces.
  const isWrapped = type.kind === "array" && type.isClass && only && operands.length === 1 && isList(only);
  const pending = (isWrapped ? elementsOf(only) : operands).toReversed();
  const filled = fillParts(type, pending, span, scope);
  const isOpen = type.isDependent || (type.kind === "struct" && (type.isOpen() || type.bases().length > 0));
  if (pending.length > 0 && !isOpen && !isWrapped)
    scope.fail({ kind: "element-count", at: span, type, given: operands.length });
  const takesLength = type.kind === "array" && type.length === undefined && !type.isClass;
  return takesLength ? { ...filled, type: arrayType(type.of, filled.elements.length) } : filled;
}

function constructStruct(
  type: StructType,
  operands: readonly TypedExpression[],
  span: Span,
  scope: Scope,
  isBraced: boolean,
): TypedExpression {
  const [only] = operands;
  const single = operands.length === 1 ? only : undefined;
  if (single?.type === type) return converted(single, type, span);
  if (single && isList(single) && !isBraced && isAggregate(type)) return initializeFromList(single, type, scope);
  const overloads = type.constructors();
  const resolution = resolveOverload({ overloads }, operands);
  const chosen = resolution.kind === "chosen" ? resolution.best : undefined;
  const copy = single && !isList(single) ? implicitConversion(single, type, "explicit") : undefined;
  const isCopy = copy && copy.via?.declaration.role !== "constructor" && copy.rank !== Rank.Unknown;
  if (single && isCopy && (!chosen || (chosen.conversions[0]?.rank ?? 0) >= copy.rank))
    return applyConversion(single, copy, scope);
  const isProvided =
    chosen?.instance && (chosen.instance.scope.isLibrary || definitionOf(chosen.instance).declaration.body);
  if (chosen && (isProvided || (operands.length > 0 && !isAggregate(type))))
    return { ...callOf(chosen, undefined, operands, span, scope), type };
  if (operands.length === 0 && (chosen || overloads.length === 0 || type.scope.isLibrary))
    return aggregate(type, [], span);
  const mayBeCopy = single && isUnresolved(single.type);
  if (isBraced && isAggregate(type) && !mayBeCopy) return fillAggregate(type, operands, span, scope);
  const name = type.declaration.name;
  const isOpen = type.isOpen() || copy?.rank === Rank.Unknown;
  const failed = unresolvedCall({ name, overloads, isOpen }, resolution, undefined, operands, span, scope);
  return failed.type === WRONG ? failed : { ...failed, type };
}

const componentCount = ({ type }: TypedExpression): number => (type.kind === "vector" ? type.length : 1);

/** The vector that a scalar among a constructor's arguments is spread over, where only one constructor could take them. */
function spreadOver(type: VectorType | MatrixType, operands: readonly TypedExpression[]): VectorType | undefined {
  if (type.kind === "matrix") return operands.length === type.length ? type.of : undefined;
  const isHalfGiven = type.length === 4 && operands.length === 2 && operands.map(componentCount).includes(2);
  return isHalfGiven ? vectorType(type.of, 2) : undefined;
}

/** `float4(xy, z, w)`, or a matrix from its columns or from all its numbers. A list may leave the last ones zero. */
function compose(
  type: VectorType | MatrixType,
  operands: readonly TypedExpression[],
  span: Span,
  scope: Scope,
  isBraced: boolean,
): TypedExpression {
  const number = type.kind === "vector" ? type.of : type.of.of;
  const spread = isBraced ? undefined : spreadOver(type, operands);
  const elements = operands.map((operand) => {
    const { type: part } = operand;
    if (isList(operand)) return initializeFromList(operand, type.of, scope);
    if (part.kind === "vector")
      return part.of === number ? operand : initialize(operand, vectorType(number, part.length), scope);
    if (part.kind === "scalar" && (spread || part.isFloat)) return converted(operand, spread ?? number);
    return initialize(operand, number, scope, "explicit");
  });
  const given = elements.reduce((sum, element) => sum + componentCount(element), 0);
  const wanted = type.length * (type.kind === "vector" ? 1 : type.of.length);
  const isCounted = !operands.some((operand) => operand.type.isDependent || operand.type.kind === "struct");
  if (isCounted && operands.length > 0 && (given > wanted || (given < wanted && !isBraced))) {
    scope.fail({ kind: "element-count", at: span, type, given });
  }
  // What is unknown may be several components, so it is not made one.
  return aggregate(
    type,
    elements.map((element, at) => (isUnresolved(operands[at]?.type ?? type) ? operands[at] : element)),
    span,
  );
}

/** Whether a cast can do what no implicit conversion does. */
function isCastable(operand: TypedExpression, to: Type): boolean {
  const from = decayed(operand);
  if (from.kind === "pointer" && to.kind === "pointer") return from.space === to.space;
  if (to.kind === "pointer") return isInteger(from) || isNullConstant(operand);
  if (from.kind === "pointer" || from.kind === "nullptr") return isInteger(to);
  // Shipping code drops a fourth component so, as in `float3(color)`.
  if (from.kind === "vector" && to.kind === "vector")
    return from.length === to.length || (from.of === to.of && from.length === 4 && to.length === 3);
  if (from.kind === "matrix" && to.kind === "matrix")
    return from.length === to.length && from.of.length === to.of.length;
  return from.kind === "scalar" && (to.kind === "scalar" || to.kind === "vector");
}

/** `(type)operand`, and each named cast. */
export function cast(operand: TypedExpression, type: Type, span: Span, scope: Scope): TypedExpression {
  if (type.kind === "reference") {
    const isTemporary =
      !operand.lvalue ||
      (type.isConst && operand.type.kind === "scalar" && type.to.kind === "scalar" && type.space === "thread");
    if (isTemporary && !isUnresolved(operand.type)) return cast(operand, type.to, span, scope);
    const lvalue = type.isRvalue ? undefined : type;
    return { kind: "convert", type: type.to, lvalue, span, operand, isImplicit: false };
  }
  if (isList(operand)) return initializeFromList(operand, type, scope);
  if (type.kind === "struct") return constructStruct(type, [operand], span, scope, false);
  if (type === VOID || isUnresolved(type)) return converted(operand, operand.type === WRONG ? WRONG : type, span);
  const conversion = implicitConversion(operand, type, "explicit");
  if (conversion?.via) return converted(applyConversion(operand, conversion, scope), type, span);
  const column =
    type.kind === "vector" && operand.type.kind === "struct" && implicitConversion(operand, type.of, "explicit");
  if (!conversion && column) return converted(applyConversion(operand, column, scope), type, span);
  const isValid = conversion || isCastable(operand, type);
  return converted(operand, isValid ? type : scope.fail({ kind: "cast", at: span, from: operand, to: type }), span);
}

/** `type(operands)`, or with `isBraced` `type{operands}`. */
export function construct(
  type: Type,
  operands: readonly TypedExpression[],
  span: Span,
  scope: Scope,
  isBraced = false,
): TypedExpression {
  const [only] = operands;
  const single = operands.length === 1 ? only : undefined;
  if (type.kind === "struct") {
    const made = scope.program.nested(() => constructStruct(type, operands, span, scope, isBraced));
    return made ?? unresolvedExpression("other", "", type, span, operands);
  }
  if (type.kind === "array") {
    const isCopy = single && (single.type === type || isText(single, type));
    return isCopy ? converted(single, type, span) : fillAggregate(type, operands, span, scope);
  }
  const isWide = type.kind === "vector" || type.kind === "matrix";
  const fillsFirst = isBraced && single && (single.type.kind === "scalar" || isList(single));
  if (isWide && (!single || fillsFirst || (type.kind === "matrix" && single.type.kind === "vector"))) {
    return compose(type, operands, span, scope, isBraced);
  }
  if (single) return cast(single, type, span, scope);
  if (!only && (type.kind === "scalar" || type.kind === "pointer")) return constant(type, 0, span);
  if (only && !type.isDependent && type.kind !== "auto")
    scope.fail({ kind: "element-count", at: span, type, given: operands.length });
  return aggregate(type, operands, span);
}

export function initializeFromList(list: TypedAggregate, type: Type, scope: Scope): TypedExpression {
  const { designators, span } = list;
  if (designators && type.kind !== "struct") return unresolvedExpression("other", "", type, span, elementsOf(list));
  const made =
    designators && type.kind === "struct"
      ? fillByName(list, type, scope)
      : construct(type, elementsOf(list), span, scope, true);
  if (type.kind !== "matrix") refuseNarrowing(list, made, scope);
  return made;
}

/** What a variable or field starts as, by its declaration; undefined where nothing sets it. */
export function initializerOf(
  declaration: VariableDeclaration,
  type: Type,
  scope: Scope,
  written = writtenInitializer(declaration, scope),
): TypedExpression | undefined {
  const [first] = written;
  const list = first && declaration.value && isList(first) ? elementsOf(first) : undefined;
  const single = list ? (list.length === 1 ? list[0] : undefined) : written.length === 1 ? first : undefined;
  if (type.kind === "reference" && single?.lvalue) return initialize(single, type, scope);
  if (first && declaration.value) return isText(first, type) ? converted(first, type) : initialize(first, type, scope);
  const isBuilt = declaration.constructorArguments || type.kind === "struct";
  return isBuilt ? construct(withoutReference(type), written, declaration.span, scope) : undefined;
}

/** What stands after `=`, or between the parentheses. */
export const writtenInitializer = (
  { value, constructorArguments = [] }: VariableDeclaration,
  scope: Scope,
): TypedExpression[] =>
  (value ? [value] : constructorArguments).map((expression) => checkExpression(expression, scope));

/** What a field starts as where no constructor or list sets it. It may read `*this`. */
export function fieldDefault({ declaration, type, scope }: Field): TypedExpression | undefined {
  const make = (): TypedExpression | null => initializerOf(declaration, type, scope) ?? null;
  return scope.remember(declaration, make) ?? undefined;
}
