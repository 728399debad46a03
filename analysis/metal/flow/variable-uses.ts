// What each mention of a local variable does with it.
import { memoize, memoizeWeakly } from "../../../core/memo.js";
import { isIndirect, isReadOnly, isUnresolved, type LocalVariable, type Type, VOID } from "../sema/index.js";
import { type BodyIndex, is, type Located, type LocatedExpression } from "./body-index.js";
import { argumentsOf, hasOutParameter, parameterTypesFor, partTakenOf } from "./expressions.js";

/**
 * An `update` reads and then sets. A variable is `lent` to a call that may set it, and `shown` to one that only may
 * read it. An `alias` is a pointer or a reference through which any later code may set it.
 */
export type UseKind = "read" | "set" | "update" | "lent" | "shown" | "alias";

export interface VariableUse {
  readonly kind: UseKind;
  readonly mention: LocatedExpression;
  /** The variable, or the element or member of it that is meant: `a[i].x`. */
  readonly part: LocatedExpression;
  /** The assignment, call or other node that uses the part. */
  readonly at: Located;
}

const mayHoldReference = (type: Type): boolean =>
  isUnresolved(type) || (type.kind === "struct" && type.fields().some((field) => field.type.kind === "reference"));

function kindOfArgument(part: LocatedExpression, call: Located): UseKind {
  if (!argumentsOf(call).includes(part)) return "lent";
  if (is(call, "library-call") && !call.node.callee) return hasOutParameter(call.node.name) ? "lent" : "read";
  const [type] = is(call, "unresolved") ? [] : parameterTypesFor(part);
  if (!type || isUnresolved(type)) return "lent";
  if (!isIndirect(type) || (type.kind === "pointer" && part.node.type.kind !== "array")) return "read";
  if (isReadOnly(type)) return is(call, "library-call") ? "read" : "shown";
  return is(call, "call") && call.node.callee.declaration.role === "constructor" ? "alias" : "lent";
}

function kindOf(part: LocatedExpression): UseKind {
  const { parent, index, node } = part;
  if (is(parent, "call") || is(parent, "library-call") || is(parent, "unresolved")) return kindOfArgument(part, parent);
  if (node.type.kind === "array" && !node.type.isClass) return "alias";
  if (is(parent, "update")) return "update";
  if (is(parent, "assign") && index.at(parent.node.target) === part) return parent.node.operator ? "update" : "set";
  if (is(parent, "expression") || (is(parent, "convert") && parent.node.type === VOID)) return "shown";
  if (is(parent, "conditional") && index.at(parent.node.condition) !== part)
    return parent.node.lvalue && kindOf(parent) !== "read" ? "alias" : "read";
  const isAliased =
    (is(parent, "unary") && parent.node.operator === "&") ||
    (is(parent, "variable") && parent.node.variable.type.kind === "reference") ||
    (is(parent, "convert") && parent.node.lvalue !== undefined) ||
    (is(parent, "aggregate") && mayHoldReference(parent.node.type)) ||
    is(parent, "range-loop");
  return isAliased ? "alias" : "read";
}

function useAt(mention: LocatedExpression): VariableUse {
  let part = mention;
  // What a pointer leads to is no part of it.
  for (let next = partTakenOf(part); next && part.node.type.kind !== "pointer"; next = partTakenOf(part)) part = next;
  const isPointerRead = partTakenOf(part) !== undefined;
  return { kind: isPointerRead ? "read" : kindOf(part), mention, part, at: part.parent ?? part };
}

const usesIn = memoizeWeakly((index: BodyIndex) =>
  memoize((variable: LocalVariable): readonly VariableUse[] => index.usesOf(variable).map(useAt)),
);

/** In source order. */
export const variableUses = (variable: LocalVariable, index: BodyIndex): readonly VariableUse[] =>
  usesIn(index)(variable);

export const mayChange = ({ kind }: VariableUse): boolean => kind !== "read" && kind !== "shown";

/** The value of a variable that never changes, or else the expression itself, less any cast. */
export function throughCopies(located: LocatedExpression): LocatedExpression {
  const { node, index } = located;
  if (node.kind === "convert") return throughCopies(index.at(node.operand));
  const value =
    node.kind === "local" && !variableUses(node.variable, index).some(mayChange) && index.initializerOf(node.variable);
  return value && value.last < located.order ? throughCopies(value) : located;
}
