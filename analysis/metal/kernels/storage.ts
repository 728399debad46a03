// The threadgroup memory that a function declares and uses.
import { memoizeWeakly } from "../../../core/memo.js";
import type {
  Expression,
  FunctionDeclaration,
  Statement,
  TypeSyntax,
  VariableDeclaration,
} from "../../../grammars/metal/tree.js";
import { type TreeNode, walk } from "../../../grammars/metal/walk.js";
import {
  bodyOf,
  constantOf,
  type FunctionInstance,
  instantiateFunction,
  isConstexpr,
  isRefusal,
  type LocalVariable,
  sizeOf,
  type TypedExpression,
  type TypedNode,
  walkTyped,
} from "../sema/index.js";
import { dependenciesOf } from "./instances.js";

export interface Allocation {
  readonly variable: LocalVariable;
  readonly bytes: number;
}

/** Pointers and references to threadgroup memory take none of it. */
const takesMemory = ({ space }: LocalVariable): boolean => space === "threadgroup";

const isWrittenInThreadgroup = (type: TypeSyntax): boolean =>
  type.kind === "array-type" ? isWrittenInThreadgroup(type.of) : "space" in type && type.space === "threadgroup";

/** The syntax on which the amount depends: the variables, and the conditions around them. Empty where there is none. */
export function storageSyntaxOf(declaration: FunctionDeclaration): (VariableDeclaration | Expression)[] {
  const found: (VariableDeclaration | Expression)[] = [];
  const conditionOf = (node: TreeNode): Expression | [] => (node.kind === "if" ? node.condition : []);
  walk(declaration, (node, ancestors) => {
    if (node.kind === "variable" && isWrittenInThreadgroup(node.type))
      found.push(node, ...ancestors.flatMap(conditionOf));
    return node.kind !== "expression";
  });
  return found;
}

/** The function with only the statements that declare threadgroup memory, or a name that its size may use. */
const withDeclarationsOnly = memoizeWeakly((declaration: FunctionDeclaration): FunctionDeclaration => {
  const { body, parameters } = declaration;
  const { nodes: needed } = dependenciesOf(storageSyntaxOf(declaration), declaration);
  const holdsNeeded = (statement: Statement): boolean => {
    let found = false;
    walk(statement, (node) => {
      found ||= needed.has(node) || node.kind === "using";
      return !found && node.kind !== "expression";
    });
    return found;
  };
  const statements = body?.statements.filter(holdsNeeded) ?? [];
  return { ...declaration, parameters: [...parameters], body: body && { ...body, statements } };
});

/** No less than `allocationsOf` comes to. It spares nearly every instance of a template the check of its whole body. */
export function mostBytesOf(instance: FunctionInstance): number {
  const { declaration, scope } = instance.origin;
  const short = instantiateFunction({ declaration: withDeclarationsOnly(declaration), scope }, instance.arguments);
  const variables = isRefusal(short) ? undefined : bodyOf(short)?.variables.filter(takesMemory);
  return variables?.reduce((sum, { type }) => sum + (sizeOf(type) ?? 0), 0) ?? Number.POSITIVE_INFINITY;
}

/** A condition on none of the function's own variables rests on constants, which the compiler folds. */
function isDecidedAtRunTime(condition: TypedExpression): boolean {
  let found = false;
  walkTyped(condition, (node) => {
    found ||= node.kind === "local" && !isConstexpr(node.variable.declaration);
  });
  return found;
}

/**
 * What one instance certainly allocates. The compiler drops a variable that nothing uses, as in a branch that template
 * arguments or function constants may rule out. One of unknown size is left out too.
 */
export function allocationsOf(instance: FunctionInstance): Allocation[] {
  const used = new Set<LocalVariable>();
  const visit = (node: TypedNode): boolean => {
    if (node.kind === "local" && takesMemory(node.variable)) used.add(node.variable);
    if (node.kind !== "if") return true;
    const value = constantOf(node.condition);
    if (value === undefined) return isDecidedAtRunTime(node.condition);
    const arm = value === 0 ? node.whenFalse : node.whenTrue;
    if (arm) walkTyped(arm, visit);
    return false;
  };
  const body = bodyOf(instance);
  if (body) walkTyped(body.block, visit);
  return (body?.variables ?? []).flatMap((variable) => {
    const bytes = used.has(variable) ? sizeOf(variable.type) : undefined;
    return bytes ? [{ variable, bytes }] : [];
  });
}
