// Values that are certainly not known at compile time. That `constantOf` finds no value proves nothing: it may lack a fact.

import type { TypedExpression } from "./body.js";
import type { Fault } from "./faults.js";
import type { GlobalVariable, LocalVariable, Scope } from "./scope.js";
import { isReadOnly } from "./types.js";
import { isConstexpr } from "./variables.js";

const variables = new WeakMap<GlobalVariable | LocalVariable, boolean>();

function judge(variable: GlobalVariable | LocalVariable): boolean {
  const { declaration } = variable;
  // A `constexpr` variable that is no constant has a fault of its own.
  if (isConstexpr(declaration)) return false;
  if (variable.kind === "global") {
    if (declaration.attributes.some(({ name }) => name === "function_constant")) return true;
  } else {
    const { type } = variable;
    const isParameter = !("specifiers" in declaration);
    if (isParameter || !isReadOnly(type.kind === "reference" ? type : variable)) return true;
  }
  const initializer = variable.kind === "global" ? variable.initializer() : variable.initializer;
  return initializer !== undefined && isRunTime(initializer);
}

function holdsRunTime(variable: GlobalVariable | LocalVariable): boolean {
  if (!variables.has(variable)) {
    // One that needs itself is not judged.
    variables.set(variable, false);
    variables.set(variable, judge(variable));
  }
  return variables.get(variable) === true;
}

/** A function that takes a struct or an array may use only its type. */
const isReadAtRunTime = (argument: TypedExpression | undefined): boolean =>
  (argument?.type.kind === "scalar" || argument?.type.kind === "vector") && isRunTime(argument);

/** Whether working out the value must read a parameter, a variable that can change, or a function constant. */
export function isRunTime(expression: TypedExpression): boolean {
  if (expression.type.isDependent) return false;
  switch (expression.kind) {
    case "local":
    case "global":
      return holdsRunTime(expression.variable);
    case "field":
    case "swizzle":
      return isRunTime(expression.object);
    case "element":
      return isRunTime(expression.index) || isRunTime(expression.object);
    case "unary":
      return expression.operator !== "&" && isRunTime(expression.operand);
    case "convert":
      return isRunTime(expression.operand);
    case "binary": {
      const { operator, left, right } = expression;
      if (operator === ",") return isRunTime(right);
      return isRunTime(left) || (operator !== "&&" && operator !== "||" && isRunTime(right));
    }
    case "conditional":
      return isRunTime(expression.condition) || (isRunTime(expression.whenTrue) && isRunTime(expression.whenFalse));
    case "call":
    case "library-call": {
      const isByValue = (index: number): boolean => expression.callee?.parameters[index]?.type.kind !== "reference";
      return expression.arguments.some((argument, index) => isByValue(index) && isReadAtRunTime(argument));
    }
    case "aggregate":
      return expression.elements.some(isReadAtRunTime);
    default:
      return false;
  }
}

/** Records the fault of a value that the compiler must know and cannot. True where there is none. */
export function requireConstant(
  expression: TypedExpression,
  use: Extract<Fault, { kind: "not-constant" }>["use"],
  scope: Scope,
): boolean {
  if (!isReadAtRunTime(expression)) return true;
  scope.fail({ kind: "not-constant", at: expression.span, use });
  return false;
}
