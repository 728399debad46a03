// The slots that a kernel's arguments are sure to take, and which of them a host must bind.

import { memoize, memoizeWeakly } from "../../../core/memo.js";
import type { Span } from "../../../core/source.js";
import type { Table } from "../../gpu.js";
import { FUNCTION_CONSTANT } from "../kernels/function-constants.js";
import {
  bodyOf,
  constantOf,
  type FunctionInstance,
  isIndirect,
  type LocalVariable,
  lambdaBodyOf,
  type Type,
  type TypedExpression,
  type TypedNode,
  walkTyped,
} from "../sema/index.js";
import { mentionsOf } from "../units/mentions.js";
import { type Indices, indicesOf } from "./indices.js";

export interface Slot {
  readonly name: string;
  readonly type: Type;
  readonly table: Table;
  readonly index: number;
  readonly at: Span;
  /** The kernel uses it, whatever its function constants are. */
  readonly isNeeded: boolean;
  /** It does with some of their values. */
  readonly mayBeNeeded: boolean;
}

export interface Signature extends Pick<Indices, "lacks"> {
  readonly slots: readonly Slot[];
}

const MOST_CALLS = 4;

function mayName(expression: TypedExpression, variables: ReadonlySet<LocalVariable>): boolean {
  let isFound = false;
  walkTyped(expression, (node) => {
    isFound ||= node.kind === "function" || (node.kind === "local" && variables.has(node.variable));
    return !isFound;
  });
  return isFound;
}

/** The compiler drops an argument that no live code uses. `mayBeCut` says that function constants can remove branches. */
function unusedIn(instance: FunctionInstance, mayBeCut: boolean, depth = 0): ReadonlySet<LocalVariable> {
  const unused = new Set(bodyOf(instance)?.parameters);
  const visit = (node: TypedNode, parent: TypedNode | undefined): boolean => {
    if (unused.size === 0) return false;
    if (node.kind === "local") unused.delete(node.variable);
    else if (node.kind === "convert" && node.type.kind === "void") return false;
    else if (node.kind === "function") walkTyped(lambdaBodyOf(node.type)?.block, visit);
    else if (node.kind === "if" || node.kind === "conditional") {
      const truth = constantOf(node.condition);
      if (truth === undefined && !mayBeCut) return true;
      walkTyped(truth === undefined ? node.condition : truth ? node.whenTrue : node.whenFalse, visit, node);
      return false;
    } else if (node.kind === "call") {
      if (depth >= MOST_CALLS || !node.arguments.some((argument) => mayName(argument, unused))) return false;
      const inner = unusedIn(node.callee, mayBeCut, depth + 1);
      for (const [at, parameter] of (bodyOf(node.callee)?.parameters ?? []).entries())
        if (!inner.has(parameter)) walkTyped(node.arguments[at], visit, node);
      return false;
    } else if (node.kind === "declarations" && mayBeCut) return node.variables.every(({ type }) => !isIndirect(type));
    return (
      node.kind !== "unresolved" &&
      !(mayBeCut && (node.kind === "switch" || (node.kind === "binary" && parent?.kind === "if")))
    );
  };
  walkTyped(bodyOf(instance)?.block, visit);
  return unused;
}

/** A kernel that asks whether a pointer is null expects a host that leaves it out. */
function testsForNull(instance: FunctionInstance, name: string): boolean {
  let isTested = false;
  const isPointer = (node: TypedExpression): boolean =>
    node.kind === "convert"
      ? isPointer(node.operand)
      : node.kind === "local" && node.variable.declaration.name === name && node.type.kind === "pointer";
  walkTyped(bodyOf(instance)?.block, (node) => {
    if (node.kind === "if" || node.kind === "conditional") isTested ||= isPointer(node.condition);
    else if (node.kind === "unary" && node.operator === "!") isTested ||= isPointer(node.operand);
    else if (node.kind === "binary" && /^(?:[=!]=|&&)$/.test(node.operator))
      isTested ||= [node.left, node.right].some(isPointer);
    return !isTested;
  });
  return isTested;
}

export const signatureOf = memoizeWeakly((instance: FunctionInstance): Signature => {
  const { declaration, scope } = instance;
  const { unit } = scope.program;
  const { bindings, lacks } = indicesOf(instance);
  const mayBeCut = unit
    .named(declaration.name)
    .some((item) => item.kind === "function" && mentionsOf(unit).holds(item, FUNCTION_CONSTANT));
  const used = memoize((isCut: boolean) => {
    const unused = unusedIn(instance, isCut);
    return new Set(bodyOf(instance)?.parameters.flatMap((it) => (unused.has(it) ? [] : it.name)));
  });
  const slots = bindings.flatMap(({ name, type, table, index, count, at, isOptional, isSure }): Slot[] => {
    if (!isSure || index === undefined) return [];
    const isUsed = memoize(
      (isCut: boolean) => !isOptional && count === 1 && used(isCut).has(name) && !testsForNull(instance, name),
    );
    return [
      {
        name,
        type,
        table,
        index,
        at,
        get isNeeded() {
          return isUsed(mayBeCut);
        },
        get mayBeNeeded() {
          return isUsed(false);
        },
      },
    ];
  });
  return { slots, lacks };
});
