// What a call calls: a constructor, a function, a method, a lambda or the library.

import type { Span } from "../../../core/source.js";
import type { CallExpression, MemberExpression, Name } from "../../../grammars/metal/tree.js";
import { factsOf } from "../stdlib/index.js";
import { constant, operandOf, type TypedExpression, unresolvedExpression } from "./body.js";
import { requireSameSize } from "./casts.js";
import { returnTypeOf } from "./check.js";
import { constantOf } from "./constants.js";
import { checkExpression, expressionFor, selfIn } from "./expressions.js";
import type { FunctionInstance } from "./functions.js";
import { applyConversion, construct, initialize } from "./initialization.js";
import {
  applyArguments,
  findName,
  isPlain,
  lastPart,
  memberOfType,
  missingMember,
  notFound,
  requireUnambiguous,
  resolveName,
  withAssociated,
} from "./lookup.js";
import { memberExpression, objectOf } from "./members.js";
import { type Candidate, type Resolution, resolveOverload } from "./overloads.js";
import { definitionOf } from "./redeclarations.js";
import { type Entity, type FunctionsEntity, isDependent, isWrong, type Scope } from "./scope.js";
import { type Type, UNKNOWN, unresolvedAmong, WRONG } from "./types.js";

function defaultArgument(instance: FunctionInstance, index: number): TypedExpression[] {
  const { declaration, scope, parameters } = instance;
  const fallback = declaration.parameters[index]?.fallback;
  const type = parameters[index]?.type;
  if (!fallback || !type) return [];
  const make = (): TypedExpression => initialize(checkExpression(fallback, scope), type, scope);
  return [
    scope.remember(
      fallback,
      () => scope.program.nested(make) ?? unresolvedExpression("other", "", type, fallback.span),
    ),
  ];
}

/** The number that an `integral_constant` stands for, whichever object of that type is asked. */
function valueOfType(
  { memberOf, declaration }: FunctionInstance,
  span: Span,
  scope: Scope,
): TypedExpression | undefined {
  const value = declaration.role === "constructor" ? undefined : memberOf?.member("value");
  if (value?.kind !== "global") return undefined;
  const read = expressionFor(value, "value", span, scope);
  return constant(read.type, constantOf(read), span, "value");
}

/** The call of a chosen function, with its arguments converted. */
export function callOf(
  { instance, conversions }: Candidate,
  object: TypedExpression | undefined,
  operands: readonly TypedExpression[],
  span: Span,
  scope: Scope,
): TypedExpression {
  const declared = instance as FunctionInstance;
  const skipped = conversions.length - operands.length;
  const given = operands.map((operand, index) => {
    const conversion = conversions[index + skipped];
    return conversion ? applyConversion(operand, conversion, scope) : operand;
  });
  const callee = definitionOf(declared);
  const { type, lvalue } = operandOf(operands.some((operand) => operand.type === WRONG) ? WRONG : returnTypeOf(callee));
  if (callee.scope.isLibrary) {
    const { name } = callee.declaration;
    const { namespace } = callee.scope.position;
    if (name === "as_type" && given[0]) requireSameSize(given[0], type, span, scope);
    return (
      valueOfType(callee, span, scope) ?? {
        kind: "library-call",
        type,
        lvalue,
        span,
        name,
        namespace,
        callee,
        object,
        arguments: given,
      }
    );
  }
  for (let index = given.length; index < declared.parameters.length; index++)
    given.push(...defaultArgument(declared, index));
  return { kind: "call", type, lvalue, span, callee, object, arguments: given };
}

type Callable = Pick<FunctionsEntity, "name" | "overloads" | "isOpen">;

/** The type of a call for which no function was chosen, with the fault if it is one. */
function typeWithout(
  { name, isOpen }: Callable,
  resolution: Resolution,
  operands: readonly TypedExpression[],
  at: Span,
  scope: Scope,
): Type {
  const types = operands.map(({ type }) => type);
  if (types.includes(WRONG)) return WRONG;
  if (resolution.kind === "undecided") {
    const [first, ...others] = resolution.viable.map(({ instance }) => instance?.returns ?? UNKNOWN);
    const agree =
      first && first.kind !== "auto" && first.kind !== "reference" && others.every((type) => type === first);
    return agree && !isOpen ? first : UNKNOWN;
  }
  if (isOpen || resolution.kind === "chosen" || !scope.program.isWhole || mayBringFunctions(operands, scope))
    return UNKNOWN;
  if (resolution.kind === "none")
    return scope.fail({ kind: "no-overload", at, name, operands, rejected: resolution.rejected });
  const candidates = resolution.viable.flatMap(({ instance }) => instance?.origin ?? []);
  return scope.fail({ kind: "ambiguous-call", at, name, operands, candidates });
}

/** A call for which no function was chosen. Where the library has the name, it is taken to be the library's. */
export function unresolvedCall(
  functions: Callable,
  resolution: Resolution,
  object: TypedExpression | undefined,
  operands: readonly TypedExpression[],
  span: Span,
  scope: Scope,
): TypedExpression {
  const { name, overloads } = functions;
  const type = typeWithout(functions, resolution, operands, span, scope);
  const viable =
    "viable" in resolution ? resolution.viable.flatMap(({ instance }) => instance?.origin ?? []) : overloads;
  const library = viable.find((placed) => placed.scope.isLibrary)?.scope.position.namespace;
  if (library !== undefined) {
    return {
      kind: "library-call",
      type,
      lvalue: undefined,
      span,
      name,
      namespace: library,
      callee: undefined,
      object,
      arguments: operands,
    };
  }
  return unresolvedExpression(
    object ? "method" : "call",
    name,
    type,
    span,
    object ? [object, ...operands] : operands,
    viable,
  );
}

export function callFunctions(
  functions: FunctionsEntity,
  object: TypedExpression | undefined,
  operands: readonly TypedExpression[],
  span: Span,
  scope: Scope,
): TypedExpression {
  const resolution = resolveOverload(functions, operands, object);
  if (resolution.kind !== "chosen") {
    const isOpen = functions.isOpen || functions.explicit?.some(isDependent) === true;
    const type = functions.explicit?.some(isWrong) ? WRONG : undefined;
    const call = unresolvedCall(
      { ...functions, isOpen: isOpen || type !== undefined },
      resolution,
      object,
      operands,
      span,
      scope,
    );
    return type ? { ...call, type } : call;
  }
  const { best } = resolution;
  // `*this` is only implied, so a static method has no use for it.
  const isUnused = object?.kind === "self" && !best.instance?.memberOf;
  return callOf(best, isUnused ? undefined : object, operands, span, scope);
}

function callValue(
  callee: TypedExpression,
  operands: readonly TypedExpression[],
  span: Span,
  scope: Scope,
): TypedExpression {
  const { type } = callee;
  if (type.kind === "function" && type.functions) {
    const call = callFunctions(type.functions, undefined, operands, span, scope);
    return type.isLambda && call.kind === "call" ? { ...call, object: callee } : call;
  }
  const operator = type.kind === "struct" ? type.member("operator()") : undefined;
  if (operator?.kind === "functions") return callFunctions(operator, callee, operands, span, scope);
  const isOpen = type.isDependent || (type.kind === "struct" && type.isOpen());
  const result = isOpen ? unresolvedAmong([type]) : scope.fail({ kind: "not-callable", at: callee.span, type });
  return unresolvedExpression("method", "operator()", result, span, [callee, ...operands]);
}

function callMethod(callee: MemberExpression, call: CallExpression, scope: Scope): TypedExpression {
  const object = objectOf(callee, scope);
  const operands = call.arguments.map((argument) => checkExpression(argument, scope));
  const { text } = callee.member;
  const found = memberOfType(object.type, text, scope);
  const member = found && applyArguments(found, callee.member, callee.span, scope);
  if (member?.kind === "functions") {
    const isOpen = member.isOpen || (object.type.kind === "struct" && object.type.isOpen());
    return callFunctions(isOpen ? { ...member, isOpen } : member, object, operands, call.span, scope);
  }
  if (member) return callValue(memberExpression(object, member, text, callee.span, scope), operands, call.span, scope);
  // A destructor or a conversion that is called by name is not looked up.
  const type = /^(?:~|operator\b)/.test(text) ? UNKNOWN : missingMember(object.type, text, callee.span, scope);
  return unresolvedExpression("method", text, type, call.span, [object, ...operands]);
}

/**
 * An argument of unknown type may bring functions from its own namespace, even from further down. Not in an MLX
 * kernel: its unknown types are numbers, and nothing follows it.
 */
function mayBringFunctions(operands: readonly TypedExpression[], { program, position }: Scope): boolean {
  if (!operands.some(({ type }) => type.isDependent)) return false;
  return program.unit.main.embedding?.wrapper !== "mlx" || !position.item?.mentions(new Set(["kernel"]));
}

/** An unqualified name also means the functions that its arguments bring. */
function calleeNamed(name: Name, operands: readonly TypedExpression[], scope: Scope): Entity {
  if (!isPlain(name)) return resolveName(name, scope);
  const part = lastPart(name);
  const found = findName(part.text, scope);
  if (found) requireUnambiguous(part.text, found, name.span, scope);
  const entity =
    !found || (found.kind === "functions" && !found.overloads[0]?.scope.members)
      ? withAssociated(found, part.text, operands, scope)
      : found;
  if (entity) return applyArguments(entity, part, name.span, scope);
  const mayBeBrought = mayBringFunctions(operands, scope);
  return applyArguments(
    notFound(part.text, name.span, mayBeBrought ? scope.tentative() : scope),
    part,
    name.span,
    scope,
  );
}

function callName(name: Name, call: CallExpression, scope: Scope): TypedExpression {
  const { span } = call;
  const operands = call.arguments.map((argument) => checkExpression(argument, scope));
  const entity = calleeNamed(name, operands, scope);
  const { text } = lastPart(name);
  switch (entity.kind) {
    case "type":
      return construct(entity.type, operands, span, scope);
    case "template":
      return entity.declarations.some(({ declaration }) => factsOf(declaration)?.isOpen)
        ? unresolvedExpression("call", text, UNKNOWN, span, operands, [])
        : construct(UNKNOWN, operands, span, scope);
    case "functions": {
      const owner = entity.overloads[0]?.scope.members;
      const isOpen = entity.isOpen || owner?.isOpen() === true;
      const object = owner && selfIn(scope, name.span, owner);
      return callFunctions(isOpen ? { ...entity, isOpen } : entity, object, operands, span, scope);
    }
    case "unresolved": {
      const isExcused = operands.some(({ type }) => type.isDependent && type !== WRONG) && isPlain(name);
      // A template parameter may be a type or a function, and is declared either way.
      const isDeclared = entity.type === UNKNOWN || !isPlain(name);
      return unresolvedExpression(
        "call",
        text,
        entity.isUndeclared && !isExcused ? WRONG : unresolvedAmong([entity.type]),
        span,
        operands,
        isDeclared ? [] : undefined,
      );
    }
    default:
      return callValue(expressionFor(entity, text, name.span, scope), operands, span, scope);
  }
}

export function checkCall(call: CallExpression, scope: Scope): TypedExpression {
  const { callee } = call;
  if (callee.kind === "name") return callName(callee.name, call, scope);
  if (callee.kind === "member") return callMethod(callee, call, scope);
  const value = checkExpression(callee, scope);
  return callValue(
    value,
    call.arguments.map((argument) => checkExpression(argument, scope)),
    call.span,
    scope,
  );
}
