// Gives an expression its meaning and its type.
import type { Span } from "../../../core/source.js";
import type {
  Expression,
  FunctionDeclaration,
  LambdaExpression,
  ListExpression,
  Name,
  NamedType,
  SizeofExpression,
  TemplateParameter,
  TypeSyntax,
} from "../../../grammars/metal/tree.js";
import { constant, operandOf, type TypedExpression, unresolvedExpression } from "./body.js";
import { checkCall } from "./calls.js";
import { checkCast } from "./casts.js";
import { constantOf } from "./constants.js";
import { aggregate, initializeFromList } from "./initialization.js";
import { isPlain, lastPart, resolveName } from "./lookup.js";
import { checkIndex, checkMember, fieldExpression } from "./members.js";
import { addressOf, checkAssignment, checkBinary, checkConditional, checkUnary, checkUpdate } from "./operators.js";
import { isTypeSyntax, resolveType } from "./resolve.js";
import { type Entity, type FunctionsEntity, type Scope, unresolved } from "./scope.js";
import {
  distanceToBase,
  functionType,
  LIST,
  layoutOf,
  NULLPTR,
  pointerType,
  qualifiers,
  SCALARS,
  type StructType,
  type Type,
  UNKNOWN,
  WRONG,
  withoutReference,
} from "./types.js";

/** `*this`, where it is an object of that struct or of one derived from it. */
export function selfIn(scope: Scope, span: Span, owner?: StructType): TypedExpression | undefined {
  const { struct } = scope;
  if (!struct || (owner && distanceToBase(struct, owner) === undefined)) return undefined;
  return { kind: "self", type: struct, lvalue: scope.self, span };
}

const typesOfFunctions = new WeakMap<FunctionsEntity, Type>();

function functionExpression(functions: FunctionsEntity, span: Span): TypedExpression {
  const type = typesOfFunctions.get(functions) ?? functionType(functions);
  typesOfFunctions.set(functions, type);
  return { kind: "function", type, lvalue: undefined, span };
}

/** The expression that a name with this meaning is. */
export function expressionFor(entity: Entity, name: string, span: Span, scope: Scope): TypedExpression {
  switch (entity.kind) {
    case "local": {
      const { type } = entity;
      const lvalue = type.kind === "reference" ? type : entity;
      return { kind: "local", type: withoutReference(type), lvalue, span, variable: entity };
    }
    case "global": {
      const declared = entity.declared();
      const { type, lvalue = declared } = operandOf(declared.type);
      const read = { kind: "global", type, lvalue, span, variable: entity } as const;
      // The library's constants are macros and enumerators, which are no objects.
      return entity.scope.isLibrary ? constant(type, constantOf(read), span, name) : read;
    }
    case "constant":
      return constant(entity.type, entity.value, span, name);
    case "field": {
      const owner = entity.field.scope.members;
      const self = selfIn(scope, span) ?? (owner && ({ kind: "self", type: owner, lvalue: scope.self, span } as const));
      return self ? fieldExpression(self, entity.field, span) : unresolvedExpression("name", name, UNKNOWN, span);
    }
    case "functions":
      return functionExpression(entity, span);
    case "unresolved":
      return unresolvedExpression("name", name, entity.isUndeclared ? WRONG : entity.type, span);
    default: {
      const isUnknown = entity.kind === "template" || (entity.kind === "type" && entity.type.isDependent);
      return unresolvedExpression(
        "name",
        name,
        isUnknown ? UNKNOWN : scope.fail({ kind: "not-a-value", at: span, name }),
        span,
      );
    }
  }
}

function checkName(name: Name, span: Span, scope: Scope): TypedExpression {
  const { text } = lastPart(name);
  if (text === "nullptr" && isPlain(name)) return constant(NULLPTR, 0, span);
  const self = text === "this" ? selfIn(scope, span) : undefined;
  return self ? addressOf(self, span, scope) : expressionFor(resolveName(name, scope), text, span, scope);
}

function checkSizeof({ of, operator, span }: SizeofExpression, scope: Scope): TypedExpression {
  const typeOfName = (name: Name): Type => {
    const entity = resolveName(name, scope);
    return entity.kind === "type" ? entity.type : expressionFor(entity, lastPart(name).text, span, scope).type;
  };
  const isName = of.kind === "named-type" || of.kind === "name";
  const type = isName
    ? typeOfName(of.name)
    : isTypeSyntax(of)
      ? resolveType(of, scope)
      : checkExpression(of, scope).type;
  // A string is typed as a pointer, which has not its size.
  const layout = of.kind === "string" ? undefined : layoutOf(withoutReference(type));
  return constant(
    type === WRONG ? WRONG : SCALARS.ulong,
    operator === "sizeof" ? layout?.size : layout?.alignment,
    span,
  );
}

function checkList(list: ListExpression, scope: Scope): TypedExpression {
  const elements = list.elements.map((element) => checkExpression(element, scope));
  const plain = aggregate(LIST, elements, list.span);
  const untyped = list.designators ? { ...plain, designators: list.designators } : plain;
  return list.type ? initializeFromList(untyped, resolveType(list.type, scope), scope) : untyped;
}

const nameAsType = (text: string, span: Span): NamedType => ({
  kind: "named-type",
  span,
  name: { span, parts: [{ text }], global: false },
  isConst: false,
});

/** A lambda as the function that it stands for. Each `auto` among its parameters is a template parameter. */
function declarationOf(lambda: LambdaExpression): FunctionDeclaration {
  const { span, body } = lambda;
  const invented: TemplateParameter[] = [];
  const withoutAuto = (type: TypeSyntax, isPack: boolean): TypeSyntax => {
    if (type.kind === "pointer-type" || type.kind === "reference-type")
      return { ...type, to: withoutAuto(type.to, isPack) };
    if (type.kind !== "named-type" || lastPart(type.name).text !== "auto") return type;
    const name = `auto:${invented.length}`;
    invented.push({ span: type.span, name, isPack });
    return { ...type, name: nameAsType(name, type.span).name };
  };
  const parameters = lambda.parameters.map((parameter) => ({
    ...parameter,
    type: withoutAuto(parameter.type, parameter.isPack),
  }));
  return {
    kind: "function",
    role: "function",
    span,
    name: "a lambda",
    nameAt: span,
    attributes: [],
    templateParameters: invented.length > 0 ? invented : undefined,
    returns: lambda.returns ?? nameAsType("auto", span),
    parameters,
    specifiers: [],
    isConst: false,
    initializers: [],
    body,
  };
}

function checkLambda(lambda: LambdaExpression, scope: Scope): TypedExpression {
  const declaration = declarationOf(lambda);
  const inside = scope.snapshot().child();
  for (const name of lambda.ownNames ?? []) inside.declare(name, unresolved(UNKNOWN));
  const overloads = [{ declaration, scope: inside }];
  const functions: FunctionsEntity = { kind: "functions", name: declaration.name, overloads, isOpen: false };
  const type = { ...functionType(functions, true), captures: lambda.captures };
  typesOfFunctions.set(functions, type);
  return functionExpression(functions, lambda.span);
}

const TEXT = pointerType(SCALARS.char, qualifiers("constant", false));

export function checkExpression(expression: Expression, scope: Scope): TypedExpression {
  const { span } = expression;
  switch (expression.kind) {
    case "name":
      return checkName(expression.name, span, scope);
    case "number":
      return constant(SCALARS[expression.type], expression.value, span);
    case "string":
      return constant(TEXT, undefined, span);
    case "binary":
      return checkBinary(expression, scope);
    case "index":
      return checkIndex(expression, scope);
    case "member":
      return checkMember(expression, scope);
    case "call":
      return checkCall(expression, scope);
    case "assign":
      return checkAssignment(expression, scope);
    case "update":
      return checkUpdate(expression, scope);
    case "unary":
      return checkUnary(expression, scope);
    case "conditional":
      return checkConditional(expression, scope);
    case "cast":
      return checkCast(expression, scope);
    case "list":
      return checkList(expression, scope);
    case "sizeof":
      return checkSizeof(expression, scope);
    case "lambda":
      return checkLambda(expression, scope);
    case "other-expression": {
      const operands = expression.operands.map((operand) => checkExpression(operand, scope.tentative()));
      return unresolvedExpression("other", expression.what, UNKNOWN, span, operands);
    }
  }
}
