// Variables: their types, with `auto` deduced, and what they start as.
import { LimitExceeded } from "../../../core/limit.js";
import { LIMITS } from "../../../grammars/metal/limits.js";
import type { Parameter, TypeSyntax, VariableDeclaration } from "../../../grammars/metal/tree.js";
import type { Operand, TypedExpression } from "./body.js";
import { decayed } from "./deduction.js";
import type { FunctionInstance } from "./functions.js";
import { initializerOf, writtenInitializer } from "./initialization.js";
import { declaredTypeOf, isDecltypeAuto, resolveQualified } from "./resolve.js";
import { requireConstant } from "./run-time.js";
import { type GlobalVariable, type LocalVariable, type Scope, type TypeEntity, typeEntity } from "./scope.js";
import {
  AUTO,
  arrayType,
  isUnresolved,
  LIST,
  pointerType,
  referenceType,
  THREAD,
  type Type,
  UNKNOWN,
} from "./types.js";

/** Whether a value is written for a variable, after `=` or in brackets. A parameter has none. */
export const hasInitializer = (declaration: VariableDeclaration | Parameter): boolean =>
  "kind" in declaration && (declaration.value !== undefined || declaration.constructorArguments !== undefined);

export const isConstexpr = (declaration: VariableDeclaration | Parameter): boolean =>
  "kind" in declaration && declaration.specifiers.includes("constexpr");

export const holdsAuto = (type: Type): boolean => type === AUTO || ("to" in type && holdsAuto(type.to));

/** What a type with `auto` in it becomes, given the value that it starts from. */
export function deduceAuto(declared: Type, from: Operand | undefined): Type {
  if (!from || from.type === LIST) return UNKNOWN;
  if (declared === AUTO || isUnresolved(from.type)) return decayed(from);
  if (declared.kind === "reference") {
    const { isConst, space } = from.lvalue ?? THREAD;
    const to = declared.to === AUTO ? from.type : deduceAuto(declared.to, from);
    return referenceType(to, { isConst: isConst || declared.isConst, space }, declared.isRvalue && !from.lvalue);
  }
  const pointer = decayed(from);
  if (declared.kind !== "pointer" || pointer.kind !== "pointer") return pointer.kind === "function" ? pointer : UNKNOWN;
  return pointerType(pointer.to, { isConst: pointer.isConst || declared.isConst, space: pointer.space });
}

/** As `deduceAuto`, but `decltype(auto)` keeps a reference. */
export const deduceWritten = (
  syntax: TypeSyntax | undefined,
  declared: Type,
  from: TypedExpression | undefined,
): Type => (from?.lvalue && isDecltypeAuto(syntax) ? declaredTypeOf(from).type : deduceAuto(declared, from));

/** The type as it is written, with the `const` that `constexpr` implies. */
export function writtenType(declaration: VariableDeclaration, scope: Scope): TypeEntity {
  const entity = resolveQualified(declaration.type, scope);
  return isConstexpr(declaration) ? typeEntity(entity.type, { isConst: true, space: entity.space }) : entity;
}

export interface Definition {
  readonly declared: TypeEntity;
  readonly initializer: TypedExpression | undefined;
}

/** Checks the initialiser, which completes a type that has `auto` or `[]`. */
export function define(declaration: VariableDeclaration, written: TypeEntity, scope: Scope): Definition {
  const given = writtenInitializer(declaration, scope);
  const [first] = given;
  const source =
    first?.kind === "aggregate" && first.type === LIST && first.elements.length === 1 ? first.elements[0] : first;
  const type = holdsAuto(written.type) ? deduceWritten(declaration.type, written.type, source) : written.type;
  const initializer = initializerOf(declaration, type, scope, given);
  if (initializer && scope.function && isConstexpr(declaration)) requireConstant(initializer, "constexpr", scope);
  return {
    declared: typeEntity(lacksLength(declaration) && initializer ? initializer.type : type, written),
    initializer,
  };
}

const lacksLength = ({ type }: VariableDeclaration): boolean => type.kind === "array-type" && !type.length;

/** Whether the type can be told only from the initialiser. */
export const restsOnInitializer = (declaration: VariableDeclaration, { type }: TypeEntity): boolean =>
  holdsAuto(type) || lacksLength(declaration);

export function localVariable(
  declaration: VariableDeclaration | Parameter,
  { type, isConst, space }: TypeEntity,
  owner: FunctionInstance | undefined,
  index: number,
): LocalVariable {
  const { name, nameAt: at } = declaration;
  return { kind: "local", name, at, type, isConst, space, declaration, owner, index, initializer: undefined };
}

let depth = 0;

/** Runs the work on a constant that another constant needs. */
export function withinConstant<Result>({ nameAt }: VariableDeclaration | Parameter, work: () => Result): Result {
  if (depth >= LIMITS.nesting)
    throw new LimitExceeded(`Constants rest on one another more than ${LIMITS.nesting} deep.`, nameAt);
  depth++;
  try {
    return work();
  } finally {
    depth--;
  }
}

const NOT_YET_KNOWN: Definition = { declared: typeEntity(UNKNOWN), initializer: undefined };

class Global implements GlobalVariable {
  readonly kind = "global";
  private written: TypeEntity | undefined;
  private definition: Definition | undefined;

  constructor(
    readonly declaration: VariableDeclaration,
    readonly scope: Scope,
  ) {}

  private writtenType(): TypeEntity {
    if (!this.written) {
      this.written = NOT_YET_KNOWN.declared;
      this.written = withinConstant(this.declaration, () => writtenType(this.declaration, this.scope));
    }
    return this.written;
  }

  private defined(): Definition {
    if (!this.definition) {
      // One that needs itself gets nothing known.
      this.definition = NOT_YET_KNOWN;
      this.definition = withinConstant(this.declaration, () =>
        define(this.declaration, this.writtenType(), this.scope),
      );
    }
    return this.definition;
  }

  declared(): TypeEntity {
    const written = this.writtenType();
    if (!restsOnInitializer(this.declaration, written)) return written;
    const { value } = this.declaration;
    const { type } = written;
    // A table of numbers can be long, and its length needs no look at them. A string may be all of its array.
    const isFlat =
      type.kind === "array" &&
      type.of.kind !== "array" &&
      type.of.kind !== "struct" &&
      value?.kind === "list" &&
      value.elements[0]?.kind !== "string";
    return isFlat ? typeEntity(arrayType(type.of, value.elements.length), written) : this.defined().declared;
  }

  initializer(): TypedExpression | undefined {
    return hasInitializer(this.declaration) ? this.defined().initializer : undefined;
  }
}

export const globalVariable = (declaration: VariableDeclaration, scope: Scope): GlobalVariable =>
  scope.remember(declaration, () => new Global(declaration, scope));
