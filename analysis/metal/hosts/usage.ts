// Which of its arguments a kernel uses. The compiler drops one that no live code uses, and a host need not bind that.

import {
  bodyOf,
  constantOf,
  type FunctionInstance,
  type LocalVariable,
  lambdaBodyOf,
  type TypedExpression,
  type TypedNode,
  walkTyped,
} from "../sema/index.js";

const MOST_CALLS = 4;
const MOST_DEEP = 12;

/** When a value is fixed: as the shader is compiled, perhaps by function constants, or not until it runs. */
type Fixed = "compiler" | "pipeline" | "run";

/** That of each parameter. A kernel's own are not listed. */
type Given = ReadonlyMap<LocalVariable, Fixed>;

const isLogical = (node: TypedNode): boolean => node.kind === "binary" && /^(?:&&|\|\|)$/.test(node.operator);

function fixedBy(node: TypedExpression | undefined, given: Given, depth = 0): Fixed {
  if (!node || depth > MOST_DEEP) return "run";
  if (constantOf(node) !== undefined) return "compiler";
  const of = (part: TypedExpression | undefined): Fixed => fixedBy(part, given, depth + 1);
  switch (node.kind) {
    case "global":
    case "call":
      return "pipeline";
    case "local":
      return given.get(node.variable) ?? of(node.variable.initializer);
    case "convert":
    case "unary":
      return of(node.operand);
    case "binary": {
      const sides = [of(node.left), of(node.right)];
      if (sides.includes("pipeline") && (isLogical(node) || !sides.includes("run"))) return "pipeline";
      return sides.includes("run") ? "run" : "compiler";
    }
    default:
      return "run";
  }
}

function holds(root: TypedNode | undefined, isWanted: (node: TypedNode) => boolean): boolean {
  let isFound = false;
  walkTyped(root, (node) => {
    isFound ||= isWanted(node);
    return !isFound;
  });
  return isFound;
}

/** Whether function constants can make a statement skip those after it. */
const mayEndBlock = (statement: TypedNode, given: Given): boolean =>
  holds(
    statement,
    (node) =>
      node.kind === "if" &&
      fixedBy(node.condition, given) === "pipeline" &&
      holds(node, ({ kind }) => kind === "return" || (node === statement && (kind === "break" || kind === "continue"))),
  );

/** One operand of a test may settle it, wherever the test stands, and the other is then never read. */
const mayBeFolded = (node: TypedNode, parent: TypedNode | undefined): boolean =>
  node.kind === "switch" || isLogical(node) || (node.kind === "binary" && parent?.kind === "if");

/** `mayBeCut` says that function constants can remove code. A loop that they count stays, since such a count is seldom 0. */
export function unusedIn(
  instance: FunctionInstance,
  mayBeCut: boolean,
  given: Given = new Map(),
  depth = 0,
): ReadonlySet<LocalVariable> {
  const unused = new Set(bodyOf(instance)?.parameters);
  /** A local that only removed code uses is removed too, with what it was made from. */
  const waiting = new Set<LocalVariable>();
  const mayMatter = (node: TypedNode): boolean =>
    node.kind === "function" || (node.kind === "local" && (unused.has(node.variable) || waiting.has(node.variable)));
  const visit = (node: TypedNode, parent: TypedNode | undefined): boolean => {
    if (unused.size === 0) return false;
    if (node.kind === "local") {
      unused.delete(node.variable);
      if (waiting.delete(node.variable)) walkTyped(node.variable.initializer, visit);
    } else if (node.kind === "convert" && node.type.kind === "void") return false;
    else if (node.kind === "function") walkTyped(lambdaBodyOf(node.type)?.block, visit);
    else if (node.kind === "if" || node.kind === "conditional") {
      const truth = constantOf(node.condition);
      if (truth === undefined && !mayBeCut) return true;
      walkTyped(truth === undefined ? node.condition : truth ? node.whenTrue : node.whenFalse, visit, node);
      return false;
    } else if (node.kind === "call") {
      if (mayBeCut) walkTyped(node.object, visit, node);
      if (depth >= MOST_CALLS || !node.arguments.some((argument) => holds(argument, mayMatter))) return false;
      const parameters = bodyOf(node.callee)?.parameters ?? [];
      const passed = new Map(mayBeCut ? parameters.map((it, at) => [it, fixedBy(node.arguments[at], given)]) : []);
      const inner = unusedIn(node.callee, mayBeCut, passed, depth + 1);
      for (const [at, parameter] of parameters.entries())
        if (!inner.has(parameter)) walkTyped(node.arguments[at], visit, node);
      return false;
    } else if (mayBeCut && node.kind === "declarations") {
      for (const variable of node.variables) waiting.add(variable);
      return false;
    } else if (mayBeCut && node.kind === "block") {
      for (const statement of node.statements) {
        walkTyped(statement, visit, node);
        if (unused.size === 0 || mayEndBlock(statement, given)) break;
      }
      return false;
    }
    return node.kind !== "unresolved" && !(mayBeCut && mayBeFolded(node, parent));
  };
  walkTyped(bodyOf(instance)?.block, visit);
  return unused;
}

/** A kernel that asks whether a pointer is null expects a host that leaves it out. */
export function testsForNull(instance: FunctionInstance, name: string): boolean {
  const isPointer = (node: TypedExpression): boolean =>
    node.kind === "convert"
      ? isPointer(node.operand)
      : node.kind === "local" && node.variable.declaration.name === name && node.type.kind === "pointer";
  return holds(bodyOf(instance)?.block, (node) => {
    if (node.kind === "if" || node.kind === "conditional") return isPointer(node.condition);
    if (node.kind === "unary") return node.operator === "!" && isPointer(node.operand);
    return node.kind === "binary" && /^(?:[=!]=|&&)$/.test(node.operator) && [node.left, node.right].some(isPointer);
  });
}
