// Implicit conversions, and which of two is the better, as C++ ranks them. Metal's differences are cases among the rest.
import type { FunctionDeclaration } from "../../../grammars/metal/tree.js";
import { promoted } from "./arithmetic.js";
import { type Operand, operandOf, type TypedAggregate, type TypedExpression } from "./body.js";
import { returnTypeOf } from "./check.js";
import { Deduction, decayed } from "./deduction.js";
import { type FunctionInstance, instantiateFunction, isRefusal, isTemplate, selfOf } from "./functions.js";
import { bestOf, type Candidate, candidateFor } from "./overloads.js";
import { type Placed, typeEntity } from "./scope.js";
import {
  distanceToBase,
  type IndirectType,
  isReadOnly,
  isScopedEnum,
  isUnresolved,
  type Qualifiers,
  referenceType,
  SCALARS,
  type ScalarType,
  type StructType,
  THREAD,
  type Type,
  type VectorType,
  VOID,
  withoutReference,
} from "./types.js";

export enum Rank {
  Exact = 0,
  Promotion = 1,
  Conversion = 2,
  /** Through a constructor or a conversion function. */
  User = 3,
  /** No record says whether Apple's compiler takes it. It is no fault, and loses to all that is sure. */
  Doubtful = 4,
  /** One of the two types is unknown, so it may have any rank or none. */
  Unknown = 5,
}

export interface Conversion {
  readonly rank: Rank;
  /** It may be a reference. */
  readonly to: Type;
  /** Orders conversions of one operand within a rank, such as to a near base before a far one. Lower is better. */
  readonly distance: number;
  /** The constructor or conversion function, and the standard conversion of its result. */
  readonly via?: FunctionInstance | undefined;
  readonly after?: Conversion | undefined;
  /** Several constructors or conversion functions would do. It counts in a ranking, and is a fault if it is chosen. */
  readonly isAmbiguous?: boolean;
}

/** How far a conversion may go: an argument of a constructor that itself converts may not convert by another. */
export type Latitude = "standard" | "implicit" | "explicit";

const DISTANCE = { addedConst: 0.5, splat: 1, voidPointer: 1000, truth: 1001 } as const;

const conversion = (rank: Rank, to: Type, distance = 0): Conversion => ({ rank, to, distance });

/** Overload resolution also looks at whether an argument is `0` or a list. */
export const asExpression = (operand: Operand): TypedExpression | undefined =>
  "kind" in operand ? (operand as TypedExpression) : undefined;

export function isNullConstant(operand: Operand): boolean {
  const expression = asExpression(operand);
  const { type } = operand;
  const isZero = expression?.kind === "constant" && expression.value === 0 && expression.name === "";
  return type.kind === "nullptr" || (isZero && type.kind === "scalar" && !type.isFloat && type !== SCALARS.bool);
}

/** `v.x` and `v[i]` can be assigned, but have no address. A packed vector's elements once had one. */
export function isComponent(operand: Operand): boolean {
  const expression = asExpression(operand);
  const whole = expression?.kind === "swizzle" || expression?.kind === "element" ? expression.object.type : undefined;
  return whole?.kind === "vector" && !whole.isPacked;
}

function scalarConversion(from: ScalarType, to: ScalarType): Conversion | undefined {
  const { enumeration } = from;
  if (to.enumeration || isScopedEnum(from)) return undefined;
  if (enumeration?.declaration.underlying && to === enumeration.underlying) return conversion(Rank.Promotion, to);
  if (to === promoted(from)) return conversion(Rank.Promotion, to, 1);
  if (from.isFloat && to === SCALARS.float) return conversion(Rank.Promotion, to);
  // Among the floating-point types, a `bfloat` only widens.
  if (from.isFloat && to.isFloat && (from === SCALARS.bfloat || to === SCALARS.bfloat)) return undefined;
  return conversion(Rank.Conversion, to);
}

/** A vector never changes its element type or length unasked. A scalar is spread over one. */
function vectorConversion(from: Type, to: VectorType): Conversion | undefined {
  if (from.kind === "vector")
    return from.of === to.of && from.length === to.length ? conversion(Rank.Promotion, to) : undefined;
  const element =
    from.kind === "scalar" && (from === to.of ? conversion(Rank.Exact, to) : scalarConversion(from, to.of));
  return element ? conversion(Math.max(element.rank, Rank.Conversion), to, DISTANCE.splat) : undefined;
}

export const keepsConst = (from: Qualifiers, to: Qualifiers): boolean => !from.isConst || isReadOnly(to);

function pointerConversion(from: IndirectType, to: IndirectType): Conversion | undefined {
  if (from.space !== to.space)
    return from.to.kind === "unknown" || to.to.kind === "unknown" ? conversion(Rank.Unknown, to) : undefined;
  if (!keepsConst(from, to)) return to.to.kind === "unknown" ? conversion(Rank.Unknown, to) : undefined;
  const added = from.isConst === to.isConst ? 0 : DISTANCE.addedConst;
  if (from.to === to.to && !from.isDependent) return conversion(Rank.Exact, to, added);
  if (from.isDependent || to.isDependent) return conversion(Rank.Unknown, to);
  if (to.to === VOID) return conversion(Rank.Conversion, to, DISTANCE.voidPointer + added);
  const distance = distanceToBase(from.to, to.to);
  if (distance !== undefined) return conversion(Rank.Conversion, to, distance + added);
  // `T* const*` from `T**`, and the like at any depth.
  const inner =
    from.to.kind === "pointer" && to.to.kind === "pointer" && to.isConst && pointerConversion(from.to, to.to);
  return inner && inner.rank === Rank.Exact ? conversion(Rank.Exact, to, added + inner.distance) : undefined;
}

const isTestedAsAddress = ({ kind }: Type, latitude: Latitude): boolean =>
  kind === "pointer" || kind === "function" || (kind === "nullptr" && latitude === "explicit");

function standardConversion(operand: Operand, to: Type, latitude: Latitude): Conversion | undefined {
  const from = to.kind === "array" ? operand.type : decayed(operand);
  if (from.kind === "pointer" && to.kind === "pointer") return pointerConversion(from, to);
  if (from.isDependent || to.isDependent) return mayBeSame(from, to) ? conversion(Rank.Unknown, to) : undefined;
  if (from === to) return conversion(Rank.Exact, to);
  switch (to.kind) {
    case "scalar":
      if (from.kind === "scalar") return scalarConversion(from, to);
      return isTestedAsAddress(from, latitude) && to === SCALARS.bool
        ? conversion(Rank.Conversion, to, DISTANCE.truth)
        : undefined;
    case "vector":
      return vectorConversion(from, to);
    case "pointer":
      return isNullConstant(operand) ? conversion(Rank.Conversion, to) : undefined;
    case "struct": {
      const distance = distanceToBase(from, to);
      return distance === undefined ? undefined : conversion(Rank.Conversion, to, distance);
    }
    // A scalar fills the diagonal of a matrix, and gives an atomic its first value.
    case "matrix":
      return from.kind === "scalar" && latitude === "explicit" ? conversion(Rank.Conversion, to) : undefined;
    case "simd-matrix":
    case "atomic":
      return from.kind === "scalar" ? conversion(Rank.Doubtful, to) : undefined;
    default:
      return undefined;
  }
}

/** Whether types of which one is dependent could still convert. A pointer is no vector, whatever it points to. */
function mayBeSame(from: Type, to: Type): boolean {
  const isOpaque = ({ kind }: Type): boolean => kind !== "pointer" && kind !== "scalar" && kind !== "vector";
  return (
    isOpaque(from) ||
    isOpaque(to) ||
    to === SCALARS.bool ||
    (to.kind === "pointer" && from.kind === "scalar" && !from.isFloat)
  );
}

/** Binds a reference to the operand's own object. Undefined where their types are not related. */
function directBinding(operand: Operand, to: IndirectType): Conversion | "refused" | undefined {
  const { type } = operand;
  const lvalue = isComponent(operand) ? undefined : operand.lvalue;
  const distance = distanceToBase(type, to.to);
  if (distance === undefined || type.isDependent) return undefined;
  const { space } = lvalue ?? THREAD;
  const takesValue = to.isRvalue || isReadOnly(to);
  if (lvalue ? to.isRvalue || !keepsConst(lvalue, to) : !takesValue) return "refused";
  return space === to.space ? conversion(distance > 0 ? Rank.Conversion : Rank.Exact, to, distance) : "refused";
}

function referenceConversion(operand: Operand, to: IndirectType, latitude: Latitude): Conversion | undefined {
  const direct = directBinding(operand, to);
  if (direct) return direct === "refused" ? undefined : direct;
  const { type, lvalue } = operand;
  if (type.isDependent || to.isDependent) {
    const isElsewhere = lvalue && lvalue.space !== to.space && to.to.kind !== "unknown" && to.space !== "thread";
    return isElsewhere && !isUnresolved(type) ? undefined : conversion(Rank.Unknown, to);
  }
  const takesTemporary = to.space === "thread" && (to.isConst || to.isRvalue);
  if (!takesTemporary)
    return type.kind === "struct" && latitude !== "standard" ? userConversion(operand, to, latitude) : undefined;
  const made = implicitConversion(operand, to.to, latitude);
  return made && { ...made, to };
}

/** How the object of a call fits the qualifiers of a method. */
export function objectConversion({ type, lvalue = THREAD }: Operand, method: FunctionInstance): Conversion | undefined {
  const self = selfOf(method.declaration);
  const to = referenceType(method.memberOf ?? type, self);
  if (!method.memberOf) return conversion(Rank.Exact, type);
  // The library has each method for every address space, and describes it once.
  if (method.scope.isLibrary) return conversion(keepsConst(lvalue, self) ? Rank.Exact : Rank.Doubtful, to);
  if (!keepsConst(lvalue, self)) return undefined;
  return conversion(lvalue.space === self.space ? Rank.Exact : Rank.Doubtful, to);
}

const isExplicit = ({ declaration }: Placed<FunctionDeclaration>): boolean =>
  declaration.specifiers.includes("explicit");

function conversionFunctionFor(placed: Placed<FunctionDeclaration>, to: Type): FunctionInstance | undefined {
  const { templateParameters = [], returns } = placed.declaration;
  const deduction = new Deduction(templateParameters, placed.scope);
  const pattern = returns?.kind === "reference-type" ? returns.to : returns;
  if (isTemplate(placed) && pattern && !deduction.match(pattern, typeEntity(withoutReference(to)), true))
    return undefined;
  const instance = instantiateFunction(placed, deduction.result());
  return isRefusal(instance) ? undefined : instance;
}

function conversionFunctions(operand: Operand, from: StructType, to: Type, latitude: Latitude): Candidate[] {
  return from.conversions().flatMap((placed) => {
    const instance = isExplicit(placed) && latitude !== "explicit" ? undefined : conversionFunctionFor(placed, to);
    const object = instance && objectConversion(operand, instance);
    const after = object && implicitConversion(operandOf(returnTypeOf(instance)), to, "standard");
    const isAllowed = after && (!isExplicit(placed) || after.rank === Rank.Exact);
    return isAllowed ? [{ instance, conversions: [object], after }] : [];
  });
}

function userConversion(operand: Operand, to: Type, latitude: Latitude): Conversion | undefined {
  const { type } = operand;
  const converting = (to.kind === "struct" ? to.constructors() : []).flatMap((placed) => {
    const candidate = isExplicit(placed)
      ? undefined
      : candidateFor(placed, undefined, [operand], undefined, "standard");
    return candidate && "conversions" in candidate ? [candidate] : [];
  });
  const candidates = [
    ...converting,
    ...(type.kind === "struct" ? conversionFunctions(operand, type, to, latitude) : []),
  ];
  const [first] = candidates;
  if (!first) {
    const isOpen = (type.kind === "struct" && type.isOpen()) || (to.kind === "struct" && to.isOpen());
    return isOpen ? conversion(Rank.Unknown, to) : undefined;
  }
  const best = bestOf(candidates);
  if (best === "undecided") return conversion(Rank.Unknown, to);
  const { instance: via, after, conversions } = best ?? first;
  const rank = Math.max(
    Rank.User,
    after?.rank ?? 0,
    via?.declaration.role === "constructor" ? (conversions[0]?.rank ?? 0) : 0,
  );
  return { rank, to, distance: 0, via, after, isAmbiguous: !best };
}

/** A list is ranked by its worst element, or as a constructor is. Its elements are checked when it is used. */
function listConversion({ elements, designators }: TypedAggregate, to: Type): Conversion | undefined {
  const [only] = elements;
  if (to.isDependent) return conversion(Rank.Unknown, to);
  if (to.kind === "scalar" || to.kind === "pointer") {
    return only ? (elements.length === 1 ? implicitConversion(only, to) : undefined) : conversion(Rank.Exact, to);
  }
  if (only?.type === to && elements.length === 1) return conversion(Rank.Exact, to);
  if (to.kind === "vector") {
    const count = elements.reduce((sum, part) => sum + (part?.type.kind === "vector" ? part.type.length : 1), 0);
    return count > to.length ? undefined : conversion(Rank.Conversion, to, to.length - count);
  }
  if (to.kind !== "struct" || to.isOpen() || designators || elements.length === 0) return conversion(Rank.User, to);
  const operands = elements.flatMap((element) => element ?? []);
  const isBuilt = to.constructors().some((placed) => "conversions" in candidateFor(placed, undefined, operands));
  const fields = to.fields();
  const holdsParts = fields.some(({ type }) => type.kind === "array" || type.kind === "struct");
  const isFilled =
    holdsParts || operands.every((part, index) => fields[index] && implicitConversion(part, fields[index].type));
  return isBuilt || (isAggregate(to) && isFilled) ? conversion(Rank.User, to) : undefined;
}

/** Whether a list fills its fields. A constructor with no body here is defaulted, deleted or defined elsewhere. */
export const isAggregate = (type: StructType): boolean =>
  type.constructors().every(({ declaration: { body, parameters }, scope }) => {
    const isCopy = parameters.length === 1 && parameters[0]?.type.kind === "reference-type";
    return !body && !scope.isLibrary && (parameters.length === 0 || isCopy);
  });

/** How an operand becomes a value of the type, or is bound to it; undefined where it cannot. */
export function implicitConversion(
  operand: Operand,
  to: Type,
  latitude: Latitude = "implicit",
): Conversion | undefined {
  const { type } = operand;
  if (type === to && !type.isDependent) return conversion(Rank.Exact, to);
  if (isUnresolved(type) || isUnresolved(to) || to.kind === "auto") return conversion(Rank.Unknown, to);
  if (to.kind === "reference") return referenceConversion(operand, to, latitude);
  const expression = type.kind === "list" ? asExpression(operand) : undefined;
  if (expression?.kind === "aggregate") return listConversion(expression, to);
  const standard = standardConversion(operand, to, latitude);
  if (standard || latitude === "standard") return standard;
  return type.kind === "struct" || to.kind === "struct" ? userConversion(operand, to, latitude) : undefined;
}

/** Of two references to one type, that with fewer qualifiers is the better. */
function compareQualifiers(first: Type, second: Type): number {
  if (first.kind !== "reference" || second.kind !== "reference") return 0;
  if (first.isRvalue !== second.isRvalue) return first.isRvalue ? -1 : 1;
  return first.to === second.to ? Number(first.isConst) - Number(second.isConst) : 0;
}

/** Negative where the first is the better for one operand, and NaN where something unknown would decide. */
export function compareConversions(first: Conversion, second: Conversion): number {
  if (first.rank === Rank.Unknown || second.rank === Rank.Unknown) return first.to === second.to ? 0 : Number.NaN;
  if (first.rank !== second.rank) return first.rank - second.rank;
  if (first.rank === Rank.User) {
    if (first.via !== second.via || first.isAmbiguous || second.isAmbiguous) return 0;
    return (
      (first.after && second.after && compareConversions(first.after, second.after)) ||
      compareQualifiers(first.to, second.to)
    );
  }
  return first.distance - second.distance || compareQualifiers(first.to, second.to);
}
