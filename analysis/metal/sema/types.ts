// Types after lookup and substitution. Each exists once, so two types are the same if they are the same object.
import { memoize } from "../../../core/memo.js";
import type {
  AddressSpace,
  Captures,
  EnumDeclaration,
  FunctionDeclaration,
  StructDeclaration,
  VariableDeclaration,
} from "../../../grammars/metal/tree.js";
import type { ConstantEntity, Entity, FunctionsEntity, Placed, Scope, TemplateEntity } from "./scope.js";

interface Identified {
  readonly id: number;
  /** It rests on something unknown, so nothing that is done with it can be called wrong. */
  readonly isDependent: boolean;
}

/** What an object has beside its type. `constant` memory is read-only without being `const`. */
export interface Qualifiers {
  readonly isConst: boolean;
  readonly space: AddressSpace;
}

export interface Enumeration extends Placed<EnumDeclaration> {
  readonly underlying: ScalarType;
  readonly enumerators: ReadonlyMap<string, ConstantEntity>;
}

/** A number. An enum is one too, with the size and sign of its underlying type. */
export interface ScalarType extends Identified {
  readonly kind: "scalar";
  readonly name: string;
  readonly size: number;
  readonly isFloat: boolean;
  readonly isSigned: boolean;
  readonly enumeration: Enumeration | undefined;
}

export interface VectorType extends Identified {
  readonly kind: "vector";
  readonly of: ScalarType;
  readonly length: number;
  readonly isPacked: boolean;
}

/** `length` columns. */
export interface MatrixType extends Identified {
  readonly kind: "matrix";
  readonly of: VectorType;
  readonly length: number;
}

export interface SimdMatrixType extends Identified {
  readonly kind: "simd-matrix";
  readonly of: Type;
  readonly columns: number;
  readonly rows: number;
}

export interface AtomicType extends Identified {
  readonly kind: "atomic";
  readonly of: Type;
}

/** A pointer or reference. Its qualifiers are those of what it leads to. */
export interface IndirectType extends Identified, Qualifiers {
  readonly kind: "pointer" | "reference";
  readonly to: Type;
  readonly isRvalue: boolean;
}

export interface ArrayType extends Identified {
  readonly kind: "array";
  readonly of: Type;
  readonly length: number | undefined;
  /** `metal::array`, which is passed by value and does not decay. */
  readonly isClass: boolean;
}

export interface Field extends Placed<VariableDeclaration> {
  readonly name: string;
  readonly type: Type;
  readonly isConst: boolean;
  /** Its place among the struct's fields, inherited ones first. */
  readonly index: number;
  /** Undefined after a field of unknown size. */
  readonly offset: number | undefined;
  /** It lies in a union, named or not, so setting another field may set it. */
  readonly isOverlaid: boolean;
}

export interface Layout {
  readonly size: number;
  readonly alignment: number;
}

export interface StructType extends Identified {
  readonly kind: "struct";
  readonly declaration: StructDeclaration;
  /** The template that it is an instance of, and the arguments of that template's primary form. */
  readonly template: TemplateEntity | undefined;
  readonly arguments: readonly Entity[];
  /** Its members, inherited ones too, then its template parameters and surroundings. */
  readonly scope: Scope;
  /** It may have members that are not in sight: a base is unknown, a member does not parse, and the like. */
  isOpen(): boolean;
  member(name: string): Entity | undefined;
  constructors(): readonly Placed<FunctionDeclaration>[];
  /** Its conversion functions, inherited ones too. */
  conversions(): readonly Placed<FunctionDeclaration>[];
  /** Whether code of the project runs when an object of it, or one of its parts, ends. */
  hasDestructorCode(): boolean;
  bases(): readonly StructType[];
  fields(): readonly Field[];
  layout(): Layout | undefined;
}

/** The type of a function's name, or of a lambda. It says which code a call runs, unless that is chosen at run time. */
export interface FunctionType extends Identified {
  readonly kind: "function";
  readonly functions: FunctionsEntity | undefined;
  readonly isLambda: boolean;
  readonly captures?: Captures | undefined;
  /** Of a signature, which is all that is kept of one. */
  readonly arity?: number | undefined;
}

/** Something that the build may supply, or a template's argument before there is one. It is never a fault. */
export interface UnknownType extends Identified {
  readonly kind: "unknown";
  /** The name that was not found. */
  readonly name: string;
}

/** `wrong` is the type of code with a fault, which is recorded once. `list` is that of `{a, b}` before it is used. */
export interface SpecialType extends Identified {
  readonly kind: "void" | "auto" | "nullptr" | "list" | "wrong";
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
  | FunctionType
  | UnknownType
  | SpecialType;

let lastId = 0;

export const newTypeId = (): number => ++lastId;

const special = (kind: SpecialType["kind"]): SpecialType => ({ kind, id: newTypeId(), isDependent: kind === "wrong" });

export const VOID = special("void");
export const AUTO = special("auto");
export const NULLPTR = special("nullptr");
export const LIST = special("list");
export const WRONG = special("wrong");

export const unknownType = memoize(
  (name: string): UnknownType => ({ kind: "unknown", id: newTypeId(), isDependent: true, name }),
);

export const UNKNOWN = unknownType("");

/** Neither an unknown nor a wrong type causes a further fault. */
export const isUnresolved = ({ kind }: Type): boolean => kind === "unknown" || kind === "wrong";

/** The type of whatever is made from operands of which one is unresolved. */
export const unresolvedAmong = (types: readonly Type[]): Type => (types.includes(WRONG) ? WRONG : UNKNOWN);

export const scalarType = (
  name: string,
  size: number,
  form: "float" | "signed" | "unsigned",
  enumeration?: Enumeration,
): ScalarType => ({
  kind: "scalar",
  id: newTypeId(),
  isDependent: false,
  name,
  size,
  isFloat: form === "float",
  isSigned: form !== "unsigned",
  enumeration,
});

export const SCALARS = {
  bool: scalarType("bool", 1, "unsigned"),
  char: scalarType("char", 1, "signed"),
  uchar: scalarType("uchar", 1, "unsigned"),
  short: scalarType("short", 2, "signed"),
  ushort: scalarType("ushort", 2, "unsigned"),
  int: scalarType("int", 4, "signed"),
  uint: scalarType("uint", 4, "unsigned"),
  long: scalarType("long", 8, "signed"),
  ulong: scalarType("ulong", 8, "unsigned"),
  half: scalarType("half", 2, "float"),
  bfloat: scalarType("bfloat", 2, "float"),
  float: scalarType("float", 4, "float"),
} as const;

const SCALARS_BY_NAME: ReadonlyMap<string, ScalarType> = new Map(Object.entries(SCALARS));

export const scalarNamed = (name: string): ScalarType | undefined => SCALARS_BY_NAME.get(name);

const INTEGER_KEYWORDS: ReadonlySet<string> = new Set(["signed", "unsigned", "char", "short", "int", "long"]);

/** The type that needs no declaration: `float`, `unsigned short`, `void`. */
export const builtInType = memoize((name: string): Type | undefined => {
  if (name === "void" || name === "auto") return name === "void" ? VOID : AUTO;
  const words = name.split(" ");
  if (!words.every((word) => INTEGER_KEYWORDS.has(word))) return scalarNamed(name);
  const base = ["char", "short", "long"].find((word) => words.includes(word)) ?? "int";
  return scalarNamed(words.includes("unsigned") ? `u${base}` : base);
});

const derivedTypes = new WeakMap<Type, Map<string | number, Type>>();

function derived<Made extends Type>(from: Type, key: string | number, make: (identity: Identified) => Made): Made {
  let known = derivedTypes.get(from);
  if (!known) {
    known = new Map();
    derivedTypes.set(from, known);
  }
  let type = known.get(key);
  if (!type) {
    type = make({ id: newTypeId(), isDependent: from.isDependent });
    known.set(key, type);
  }
  return type as Made;
}

export const vectorType = (of: ScalarType, length: number, isPacked = false): VectorType =>
  derived(of, isPacked ? -length : length, (identity) => ({ kind: "vector", ...identity, of, length, isPacked }));

export function matrixType(element: ScalarType, columns: number, rows: number): MatrixType {
  const of = vectorType(element, rows);
  return derived(of, columns, (identity) => ({ kind: "matrix", ...identity, of, length: columns }));
}

export const simdMatrixType = (of: Type, columns: number, rows: number): SimdMatrixType =>
  derived(of, `${columns}x${rows}`, (identity) => ({ kind: "simd-matrix", ...identity, of, columns, rows }));

export const atomicType = (of: Type): AtomicType =>
  derived(of, "atomic", (identity) => ({ kind: "atomic", ...identity, of }));

export const arrayType = (of: Type, length: number | undefined, isClass = false): ArrayType =>
  derived(of, `${isClass ? "array" : ""}[${length}]`, ({ id, isDependent }) => ({
    kind: "array",
    id,
    isDependent: isDependent || length === undefined,
    of,
    length,
    isClass,
  }));

export const isWritableReference = (type: Type | undefined): boolean => type?.kind === "reference" && !type.isConst;

export const functionType = (functions: FunctionsEntity | undefined, isLambda = false): FunctionType => ({
  kind: "function",
  id: newTypeId(),
  isDependent: !functions,
  functions,
  isLambda,
});

/** A function that is known by its signature alone. */
export const signatureType = memoize(
  (arity: number | undefined): FunctionType => ({ ...functionType(undefined), arity }),
);

interface NumberedQualifiers extends Qualifiers {
  readonly index: number;
}

let lastQualifiers = 0;

const qualifiersIn = memoize((space: AddressSpace): readonly [NumberedQualifiers, NumberedQualifiers] => {
  const plain = { isConst: false, space, index: ++lastQualifiers };
  return [plain, space === "constant" ? plain : { isConst: true, space, index: ++lastQualifiers }];
});

/** The same object for the same qualifiers. */
export const qualifiers = (space: AddressSpace, isConst: boolean): NumberedQualifiers =>
  qualifiersIn(space)[isConst ? 1 : 0];

export const THREAD: Qualifiers = qualifiers("thread", false);

export const isReadOnly = ({ isConst, space }: Qualifiers): boolean => isConst || space === "constant";

function indirectType(kind: IndirectType["kind"], to: Type, given: Qualifiers, isRvalue: boolean): IndirectType {
  const { isConst, space, index } = qualifiers(given.space, given.isConst);
  // Lengths of vectors and matrices are the other numeric keys, and are whole numbers.
  const key = index + (kind === "pointer" ? 0.25 : isRvalue ? 0.5 : 0.75);
  return (
    (derivedTypes.get(to)?.get(key) as IndirectType | undefined) ??
    derived(to, key, (identity) => ({ kind, ...identity, to, isConst, space, isRvalue }))
  );
}

export const pointerType = (to: Type, given: Qualifiers): IndirectType => indirectType("pointer", to, given, false);

/** A reference to a reference collapses. */
export const referenceType = (to: Type, given: Qualifiers, isRvalue = false): IndirectType =>
  to.kind === "reference"
    ? indirectType("reference", to.to, to, isRvalue && to.isRvalue)
    : indirectType("reference", to, given, isRvalue);

export const withoutReference = (type: Type): Type => (type.kind === "reference" ? type.to : type);

export const isIndirect = (type: Type): type is IndirectType => type.kind === "pointer" || type.kind === "reference";

export const isInteger = (type: Type): type is ScalarType => type.kind === "scalar" && !type.isFloat;

export const isScopedEnum = (type: ScalarType): boolean => type.enumeration?.declaration.isScoped === true;

/** The number that a scalar or each component of a vector is. */
export const componentOf = (type: Type): ScalarType | undefined =>
  type.kind === "scalar" ? type : type.kind === "vector" ? type.of : undefined;

/** The type of a vector's, matrix's or array's element, or of a struct's field. */
export function partType(type: Type, index: number): Type | undefined {
  if (type.kind === "struct") return type.fields()[index]?.type;
  return type.kind === "vector" || type.kind === "matrix" || type.kind === "array" ? type.of : undefined;
}

/** A field's place in a struct, which may be derived from the field's own; -1 if it has no such field. */
export function fieldIndexIn(type: Type, { declaration, index }: Field): number {
  if (type.kind !== "struct") return -1;
  const fields = type.fields();
  return fields[index]?.declaration === declaration ? index : fields.findIndex((it) => it.declaration === declaration);
}

/** How many steps of inheritance lead from a struct to a base; undefined if it is none. */
export function distanceToBase(type: Type, base: Type): number | undefined {
  if (type === base) return 0;
  for (const direct of type.kind === "struct" && base.kind === "struct" ? type.bases() : []) {
    const distance = distanceToBase(direct, base);
    if (distance !== undefined) return distance + 1;
  }
  return undefined;
}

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
