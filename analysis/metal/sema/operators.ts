// The types of the built-in operators, and the choice between one of them and an overloaded one.
import type { Span } from "../../../core/source.js";
import type {
  AssignExpression,
  BinaryExpression,
  BinaryOperator,
  ConditionalExpression,
  UnaryExpression,
  UpdateExpression,
} from "../../../grammars/metal/tree.js";
import { commonType, promoted } from "./arithmetic.js";
import { constant, type Operand, operandOf, type TypedExpression } from "./body.js";
import { callOf, unresolvedCall } from "./calls.js";
import { returnTypeOf } from "./check.js";
import { type Conversion, implicitConversion, isComponent, isNullConstant, keepsConst, Rank } from "./conversions.js";
import { decayed } from "./deduction.js";
import { checkExpression } from "./expressions.js";
import { isTemplate, plainInstance } from "./functions.js";
import { applyConversion, asCondition, converted, initialize } from "./initialization.js";
import { withAssociated } from "./lookup.js";
import { type Candidate, candidatesAmong, type Resolution, resolutionOf, resolveOverload } from "./overloads.js";
import type { Scope } from "./scope.js";
import {
  componentOf,
  distanceToBase,
  isInteger,
  isReadOnly,
  isScopedEnum,
  isUnresolved,
  LIST,
  matrixType,
  pointerType,
  qualifiers,
  referenceType,
  SCALARS,
  type ScalarType,
  type StructType,
  THREAD,
  type Type,
  UNKNOWN,
  unresolvedAmong,
  VOID,
  vectorType,
  WRONG,
} from "./types.js";

/** What a built-in operator gives, and the type in which it works. */
interface Signature {
  readonly result: Type;
  readonly within: Type;
}

const COMPARISONS: ReadonlySet<string> = new Set(["==", "!=", "<", "<=", ">", ">="]);
const OF_INTEGERS: ReadonlySet<string> = new Set(["%", "<<", ">>", "&", "|", "^", "~"]);

const givesTruth = (operator: string): boolean => COMPARISONS.has(operator) || operator === "&&" || operator === "||";

function onScalars(operator: BinaryOperator, left: ScalarType, right: ScalarType): Signature | undefined {
  if (isScopedEnum(left) || isScopedEnum(right)) {
    return left === right && COMPARISONS.has(operator) ? { result: SCALARS.bool, within: promoted(left) } : undefined;
  }
  if (OF_INTEGERS.has(operator) && (left.isFloat || right.isFloat)) return undefined;
  const within = operator === "<<" || operator === ">>" ? promoted(left) : commonType(left, right);
  return { result: givesTruth(operator) ? SCALARS.bool : within, within };
}

/** Two vectors must be alike, and a scalar takes the type of the vector beside it. */
function onVectors(operator: BinaryOperator, left: Type, right: Type): Signature | undefined {
  const [a, b] = [componentOf(left), componentOf(right)];
  const vector = left.kind === "vector" ? left : right;
  if (!a || !b || vector.kind !== "vector" || isScopedEnum(a) || isScopedEnum(b)) return undefined;
  if (OF_INTEGERS.has(operator) && (a.isFloat || b.isFloat)) return undefined;
  const mayDiffer = operator === "<<" || operator === ">>" || operator === "&&" || operator === "||";
  if (right.kind === "vector" && (right.length !== vector.length || (right.of !== vector.of && !mayDiffer)))
    return undefined;
  const within = vectorType(vector.of, vector.length);
  return { result: givesTruth(operator) ? vectorType(SCALARS.bool, vector.length) : within, within };
}

function matrixResult(operator: BinaryOperator, left: Type, right: Type): Type | undefined {
  if (left.kind === "scalar" || right.kind === "scalar") {
    return operator === "*" || (operator === "/" && right.kind === "scalar")
      ? left.kind === "scalar"
        ? right
        : left
      : undefined;
  }
  if (operator !== "*") return left === right && (operator === "+" || operator === "-") ? left : undefined;
  if (left.kind === "simd-matrix") return right.kind === "simd-matrix" ? left : undefined;
  const column = right.kind === "matrix" ? right.of : right;
  const row = left.kind === "matrix" ? vectorType(left.of.of, left.length) : left;
  if (column.kind !== "vector" || row.kind !== "vector" || column.of !== row.of || column.length !== row.length)
    return undefined;
  if (left.kind !== "matrix") return right.kind === "matrix" ? vectorType(row.of, right.length) : undefined;
  return right.kind === "matrix" ? matrixType(row.of, right.length, left.of.length) : left.of;
}

/** The pointer that two pointers both convert to. */
function commonPointer(first: Type, second: Type): Type | undefined {
  if (first.kind !== "pointer" || second.kind !== "pointer") return undefined;
  const isConst = first.isConst || second.isConst;
  return [first, second]
    .map(({ to, space }) => pointerType(to, qualifiers(space, isConst)))
    .find((common) => [first, second].every((type) => implicitConversion({ type, lvalue: undefined }, common)));
}

const canMove = (type: Type): boolean => type.kind === "pointer" && type.to !== VOID;

function onPointers(operator: BinaryOperator, left: Operand, right: Operand): Signature | undefined {
  const [a, b] = [decayed(left), decayed(right)];
  const within = a.kind === "pointer" ? a : b;
  const isOffset = (type: Type): boolean => isInteger(type) && !isScopedEnum(type);
  if (COMPARISONS.has(operator)) {
    const isNull = isNullConstant(left) || isNullConstant(right);
    const isAlike = (a.kind === "pointer" || isNullConstant(left)) && (b.kind === "pointer" || isNullConstant(right));
    const isAllowed = isNull ? isAlike && (operator === "==" || operator === "!=") : commonPointer(a, b);
    return isAllowed ? { result: SCALARS.bool, within } : undefined;
  }
  if (!canMove(within)) return undefined;
  if (operator === "-" && a.kind === "pointer" && b.kind === "pointer")
    return a.to === b.to || a.isDependent || b.isDependent ? { result: SCALARS.long, within } : undefined;
  const moves = (operator === "+" && (isOffset(a) || isOffset(b))) || (operator === "-" && isOffset(b));
  return moves ? { result: within, within } : undefined;
}

const isAddress = ({ kind }: Type): boolean => kind === "pointer" || kind === "nullptr";

const isMatrix = ({ kind }: Type): boolean => kind === "matrix" || kind === "simd-matrix";

function builtInBinary(operator: BinaryOperator, left: Operand, right: Operand): Signature | undefined {
  if (left.type.kind === "scalar" && right.type.kind === "scalar") return onScalars(operator, left.type, right.type);
  const [a, b] = [decayed(left), decayed(right)];
  if (isUnresolved(a) || isUnresolved(b)) {
    // A pointer stays one under `+`, whatever is added.
    const isMoved = operator === "+" && (a.kind === "pointer" || b.kind === "pointer") && a !== WRONG && b !== WRONG;
    const result = isMoved ? (a.kind === "pointer" ? a : b) : unresolvedAmong([a, b]);
    return { result, within: result };
  }
  if (isAddress(a) || isAddress(b)) return onPointers(operator, left, right);
  if (a.isDependent || b.isDependent) return { result: UNKNOWN, within: UNKNOWN };
  if (!isMatrix(a) && !isMatrix(b)) return onVectors(operator, a, b);
  const result = matrixResult(operator, a, b);
  return result && { result, within: result };
}

/** The number, vector or pointer that a struct stands for beside a built-in operator. `hint` serves a template. */
function builtInTypeOf({ type }: Operand, hint: Type | undefined): Type | undefined {
  return type.kind === "struct" && type.conversions().length > 0 ? convertedTypeOf(type, hint) : undefined;
}

function convertedTypeOf(type: StructType, hint: Type | undefined): Type | undefined {
  const conversions = type.conversions().filter(({ declaration }) => !declaration.specifiers.includes("explicit"));
  const results = conversions.flatMap((placed) =>
    isTemplate(placed) ? [] : [operandOf(returnTypeOf(plainInstance(placed))).type],
  );
  const usable = results.filter(({ kind }) => kind !== "struct");
  const [first] = usable;
  return hint && usable.includes(hint)
    ? hint
    : (first ?? (conversions.some(isTemplate) && hint?.kind !== "struct" ? hint : undefined));
}

function builtInConversion(operand: Operand, hint: Type | undefined): Conversion | undefined {
  const type = builtInTypeOf(operand, hint);
  return type && implicitConversion(operand, type);
}

/** The operand as a built-in operator takes it: a struct through its conversion function. */
export function asBuiltIn(operand: TypedExpression, hint: Type | undefined, scope: Scope): TypedExpression {
  const conversion = builtInConversion(operand, hint);
  return conversion ? applyConversion(operand, conversion, scope) : operand;
}

/** How a built-in operator would take each operand, to rank it against overloaded ones. */
function builtInCandidate(
  operator: string,
  operands: readonly Operand[],
  changesFirst: boolean,
): Candidate | undefined {
  const conversions = operands.map((operand, index): Conversion | undefined => {
    const { type, lvalue } = operand;
    if (changesFirst && index === 0) {
      const isTaken = type.kind !== "struct" || operator === "=";
      const isEnum = type.kind === "scalar" && type.enumeration && operator !== "=";
      return isTaken && !isEnum
        ? { rank: Rank.Exact, to: lvalue ? referenceType(type, lvalue) : type, distance: 0 }
        : undefined;
    }
    const other = operands[1 - index]?.type;
    if (operator === "=" && other) return implicitConversion(operand, other);
    if (type.kind === "struct") return builtInConversion(operand, other);
    if (type.kind !== "scalar" || (type.enumeration && other === type && COMPARISONS.has(operator)))
      return implicitConversion(operand, type);
    return implicitConversion(operand, type.isFloat && OF_INTEGERS.has(operator) ? SCALARS.int : promoted(type));
  });
  return conversions.every((conversion) => conversion !== undefined) ? { instance: undefined, conversions } : undefined;
}

/** Clang's built-in candidates for these are not on record, so a tie with one of them is no fault. */
const isBeyondCpp = ({ type }: Operand): boolean =>
  type.kind === "struct"
    ? type.conversions().some(isTemplate) || type.conversions().length > 1
    : type.kind !== "scalar" || (type.isFloat && type !== SCALARS.float);

const mayOverload = ({ type }: Operand): boolean =>
  type.kind === "struct" ||
  (type.kind === "scalar" && type.enumeration !== undefined) ||
  isMatrix(type) ||
  (type.kind === "array" && type.isClass);

/** The call of an overloaded operator; undefined where the built-in one is as good, or there is no other. */
function overloaded(
  operator: string,
  operands: readonly TypedExpression[],
  span: Span,
  scope: Scope,
  changesFirst = false,
): TypedExpression | undefined {
  if (!operands.some(mayOverload)) return undefined;
  const [object, ...rest] = operands as [TypedExpression, ...TypedExpression[]];
  const name = `operator${operator}`;
  const member = object.type.kind === "struct" ? object.type.member(name) : undefined;
  const visible = scope.program.find(name, scope.position, scope.directives);
  const free =
    operator === "="
      ? undefined
      : withAssociated(visible?.kind === "functions" ? visible : undefined, name, operands, scope);
  const viable = [
    ...(member?.kind === "functions" ? candidatesAmong(member, rest, object).viable : []),
    ...(free ? viableIn(resolveOverload(free, operands)) : []),
  ];
  if (viable.length === 0) return undefined;
  const builtIn = builtInCandidate(operator, operands, changesFirst);
  const resolution = resolutionOf(builtIn ? [...viable, builtIn] : viable, []);
  if (resolution.kind !== "chosen") {
    const isOfNumbers = builtIn && (resolution.kind === "undecided" || operands.some(isBeyondCpp));
    return isOfNumbers
      ? undefined
      : unresolvedCall({ name, overloads: [], isOpen: false }, resolution, undefined, operands, span, scope);
  }
  const { best } = resolution;
  if (!best.instance || (operator === "=" && !best.instance.declaration.body && !best.instance.scope.isLibrary))
    return undefined;
  return best.instance.memberOf
    ? callOf(best, object, rest, span, scope)
    : callOf(best, undefined, operands, span, scope);
}

const viableIn = (resolution: Resolution): readonly Candidate[] =>
  resolution.kind === "chosen" ? [resolution.best] : resolution.kind === "none" ? [] : resolution.viable;

function invalid(operator: string, operands: readonly Operand[], at: Span, scope: Scope): Type {
  const isOpen = operands.some(
    ({ type }) => type.isDependent || (type.kind === "struct" && (type.isOpen() || !scope.program.isWhole)),
  );
  return isOpen
    ? unresolvedAmong(operands.map(({ type }) => type))
    : scope.fail({ kind: "operands", at, operator, operands });
}

export function checkBinary(syntax: BinaryExpression, scope: Scope): TypedExpression {
  const { operator, span } = syntax;
  const first = checkExpression(syntax.left, scope);
  const second = checkExpression(syntax.right, scope);
  if (operator === ",") {
    const { type, lvalue } = first.type === WRONG ? first : second;
    return { kind: "binary", type, lvalue, span, operator, left: first, right: second, within: type, syntax };
  }
  const call =
    mayOverload(first) || mayOverload(second) ? overloaded(operator, [first, second], span, scope) : undefined;
  if (call) return call;
  if ((operator === "&&" || operator === "||") && first.type.kind !== "vector" && second.type.kind !== "vector") {
    const [left, right] = [asCondition(first, scope), asCondition(second, scope)];
    const type =
      isUnresolved(first.type) || isUnresolved(second.type) ? unresolvedAmong([first.type, second.type]) : SCALARS.bool;
    return { kind: "binary", type, lvalue: undefined, span, operator, left, right, within: type, syntax };
  }
  const left = asBuiltIn(first, second.type, scope);
  const right = asBuiltIn(second, left.type, scope);
  const signature = builtInBinary(operator, left, right);
  const type = signature?.result ?? invalid(operator, [first, second], span, scope);
  return {
    kind: "binary",
    type,
    lvalue: undefined,
    span,
    operator,
    left,
    right,
    within: signature?.within ?? type,
    syntax,
  };
}

export function dereference(given: TypedExpression, span: Span, scope: Scope): TypedExpression {
  const operand = asBuiltIn(given, undefined, scope);
  const pointer = decayed(operand);
  if (pointer.kind === "function") return operand;
  if (pointer.kind === "pointer" && pointer.to !== VOID)
    return { kind: "unary", type: pointer.to, lvalue: pointer, span, operator: "*", operand };
  return { kind: "unary", type: invalid("*", [operand], span, scope), lvalue: undefined, span, operator: "*", operand };
}

function unaryResult(operator: UnaryExpression["operator"], operand: Operand): Type | undefined {
  const type = decayed(operand);
  const number = componentOf(type);
  if (!number)
    return (isMatrix(type) && (operator === "-" || operator === "+")) || (type.kind === "pointer" && operator === "+")
      ? type
      : undefined;
  if (isScopedEnum(number) || (operator === "~" && number.isFloat)) return undefined;
  if (type.kind === "vector") return vectorType(operator === "!" ? SCALARS.bool : number, type.length);
  return promoted(number);
}

export function addressOf(operand: TypedExpression, span: Span, scope: Scope): TypedExpression {
  const { type, lvalue } = operand;
  if (type.kind === "function") return operand;
  const pointer =
    lvalue && !isUnresolved(type) && !isComponent(operand)
      ? pointerType(type, lvalue)
      : invalid("&", [operand], span, scope);
  return { kind: "unary", type: pointer, lvalue: undefined, span, operator: "&", operand };
}

export function checkUnary({ operator, operand: syntax, span }: UnaryExpression, scope: Scope): TypedExpression {
  const given = checkExpression(syntax, scope);
  const call = overloaded(operator, [given], span, scope);
  if (call) return call;
  if (operator === "&") return addressOf(given, span, scope);
  if (operator === "*") return dereference(given, span, scope);
  if (operator === "!" && given.type.kind !== "vector" && !isUnresolved(given.type)) {
    return { kind: "unary", type: SCALARS.bool, lvalue: undefined, span, operator, operand: asCondition(given, scope) };
  }
  const operand = asBuiltIn(given, undefined, scope);
  const type = unaryResult(operator, operand) ?? invalid(operator, [given], span, scope);
  return { kind: "unary", type, lvalue: undefined, span, operator, operand };
}

function requireAssignable(target: TypedExpression, scope: Scope): void {
  const { type, lvalue, span } = target;
  const isFixed = lvalue ? isReadOnly(lvalue) || (type.kind === "array" && !type.isClass) : type.kind !== "struct";
  if (isFixed && !type.isDependent) scope.fail({ kind: "not-assignable", at: span, target });
}

export function checkAssignment(syntax: AssignExpression, scope: Scope): TypedExpression {
  const { operator, span } = syntax;
  const target = checkExpression(syntax.target, scope);
  const given = checkExpression(syntax.value, scope);
  const call =
    (mayOverload(target) || mayOverload(given)) && overloaded(`${operator ?? ""}=`, [target, given], span, scope, true);
  if (call) return call;
  requireAssignable(target, scope);
  const { type, lvalue = type.kind === "struct" ? THREAD : undefined } = target;
  if (!operator) {
    // Only the atomic functions change an atomic. An array has had its fault.
    if (type.kind === "atomic") invalid("=", [target, given], span, scope);
    const isCopied = type.kind !== "atomic" && (type.kind !== "array" || type.isClass);
    const value = isCopied ? initialize(given, type, scope) : given;
    return { kind: "assign", type, lvalue, span, operator, target, value };
  }
  const value = given.type === LIST ? initialize(given, type, scope) : asBuiltIn(given, type, scope);
  const result = builtInBinary(operator, target, value)?.result;
  const fitsBack =
    result &&
    (type.kind === "scalar" && result.kind === "scalar"
      ? !type.enumeration
      : implicitConversion({ type: result, lvalue: undefined }, type));
  if (!fitsBack) invalid(`${operator}=`, [target, given], span, scope);
  return { kind: "assign", type, lvalue, span, operator, target, value };
}

export function checkUpdate(
  { operator, prefix, operand: syntax, span }: UpdateExpression,
  scope: Scope,
): TypedExpression {
  const operand = checkExpression(syntax, scope);
  const call = overloaded(operator, prefix ? [operand] : [operand, constant(SCALARS.int, 0, span)], span, scope, true);
  if (call) return call;
  const number = componentOf(operand.type);
  const isCounter = number
    ? !number.enumeration && (number !== SCALARS.bool || operator === "++")
    : canMove(operand.type);
  if (isCounter) requireAssignable(operand, scope);
  const type = isCounter ? operand.type : invalid(operator, [operand], span, scope);
  return { kind: "update", type, lvalue: prefix ? operand.lvalue : undefined, span, operator, prefix, operand };
}

/** How one arm of `?:` takes the other's type. An object does not become its base by losing `const`. */
function becomes(arm: Operand, other: Operand): Conversion | undefined {
  const losesConst = arm.lvalue?.isConst && !other.lvalue?.isConst && distanceToBase(arm.type, other.type);
  return losesConst ? undefined : implicitConversion(arm, decayed(other));
}

/** The object that `?:` names, where one arm names an object that the other can be taken for. */
function commonObject(first: Operand, second: Operand): Operand | undefined {
  const standsFor = (arm: Operand, other: Operand): boolean =>
    arm.lvalue !== undefined &&
    arm.lvalue.space === other.lvalue?.space &&
    keepsConst(arm.lvalue, other.lvalue) &&
    distanceToBase(arm.type, other.type) !== undefined;
  return standsFor(second, first) ? first : standsFor(first, second) ? second : undefined;
}

/** The type that both arms of `?:` are brought to. */
function commonTypeOfArms(first: TypedExpression, second: TypedExpression): Type | undefined {
  const [a, b] = [decayed(first), decayed(second)];
  if (a === b) return a;
  if (isUnresolved(a) || isUnresolved(b)) return unresolvedAmong([a, b]);
  if (a.kind === "function" && b.kind === "function") return UNKNOWN;
  if (a.kind === "scalar" && b.kind === "scalar")
    return isScopedEnum(a) || isScopedEnum(b) ? undefined : commonType(a, b);
  if (a.kind === "vector" && b.kind === "vector") return onVectors("+", a, b)?.within;
  if (a === VOID || b === VOID || a.isDependent || b.isDependent)
    return a.isDependent || b.isDependent ? UNKNOWN : undefined;
  if (a.kind === "pointer" && b.kind === "pointer") return commonPointer(a, b);
  const [forth, back] = [becomes(first, second), becomes(second, first)];
  // Where each converts to the other C++ gives up. What is meant is plain, so the built-in type is taken.
  if (forth && back) return a.kind === "struct" || forth.rank < back.rank ? b : a;
  if (forth || back) return forth ? b : a;
  const [left, right] = [builtInTypeOf(first, b) ?? a, builtInTypeOf(second, a) ?? b];
  return left.kind === "scalar" && right.kind === "scalar" ? commonType(left, right) : undefined;
}

export function checkConditional(syntax: ConditionalExpression, scope: Scope): TypedExpression {
  const { span } = syntax;
  const condition = asCondition(checkExpression(syntax.condition, scope), scope);
  const first = checkExpression(syntax.whenTrue, scope);
  const second = checkExpression(syntax.whenFalse, scope);
  const object = commonObject(first, second);
  if (object) {
    const { type, lvalue } = object;
    return { kind: "conditional", type, lvalue, span, condition, whenTrue: first, whenFalse: second, syntax };
  }
  const type = commonTypeOfArms(first, second) ?? invalid("?:", [first, second], span, scope);
  const arm = (given: TypedExpression): TypedExpression =>
    isUnresolved(type)
      ? given
      : given.type.kind === "struct" || type.kind === "struct"
        ? initialize(given, type, scope)
        : converted(given, type);
  return {
    kind: "conditional",
    type,
    lvalue: undefined,
    span,
    condition,
    whenTrue: arm(first),
    whenFalse: arm(second),
    syntax,
  };
}
