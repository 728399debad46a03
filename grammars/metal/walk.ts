// Visits the syntax tree in source order.
import type { Attribute, Declaration, Expression, Name, Parameter, Statement, TypeSyntax } from "./tree.js";

/** Every node that has a `kind`. Parameters, attributes and the like are looked through. */
export type TreeNode = Declaration | Statement | Expression | TypeSyntax;

type Visit = (child: TreeNode) => void;

function inList(nodes: readonly TreeNode[] | undefined, visit: Visit): void {
  if (nodes) for (let at = 0; at < nodes.length; at++) visit(nodes[at] as TreeNode);
}

function inName(name: Name | undefined, visit: Visit): void {
  if (name) for (let at = 0; at < name.parts.length; at++) inList(name.parts[at]?.arguments, visit);
}

function inAttributes(attributes: readonly Attribute[], visit: Visit): void {
  for (let at = 0; at < attributes.length; at++) inList(attributes[at]?.arguments, visit);
}

function inParameters(parameters: readonly Parameter[] | undefined, visit: Visit): void {
  for (const { type, attributes, fallback } of parameters ?? []) {
    visit(type);
    inAttributes(attributes, visit);
    if (fallback) visit(fallback);
  }
}

function inTurn(visit: Visit, first: TreeNode | undefined, second?: TreeNode, third?: TreeNode): void {
  if (first) visit(first);
  if (second) visit(second);
  if (third) visit(third);
}

function inDeclaration(node: Declaration, visit: Visit): void {
  if (node.kind === "using") inName(node.target, visit);
  else if (node.kind === "static-assert") visit(node.condition);
  else if (node.kind === "instantiation") {
    inAttributes(node.attributes, visit);
    inName(node.target, visit);
    inParameters(node.parameters, visit);
  } else if (node.kind === "enum") {
    inAttributes(node.attributes, visit);
    inTurn(visit, node.underlying);
    for (const { value } of node.enumerators) inTurn(visit, value);
  } else inTemplatable(node, visit);
}

type Templatable = Extract<Declaration, { kind: "variable" | "function" | "struct" | "alias" }>;

function inTemplatable(node: Templatable, visit: Visit): void {
  if (node.templateParameters) for (const { type, fallback } of node.templateParameters) inTurn(visit, type, fallback);
  inAttributes(node.attributes, visit);
  inList(node.specializes, visit);
  switch (node.kind) {
    case "variable":
      visit(node.type);
      inName(node.owner, visit);
      inTurn(visit, node.bitWidth, node.value);
      inList(node.constructorArguments, visit);
      break;
    case "function":
      inTurn(visit, node.returns);
      inName(node.owner, visit);
      inParameters(node.parameters, visit);
      for (const member of node.initializers) {
        inName(member.name, visit);
        inList(member.arguments, visit);
      }
      inTurn(visit, node.body);
      break;
    case "struct":
      inList(node.bases, visit);
      inList(node.members, visit);
      break;
    case "alias":
      visit(node.type);
  }
}

/** Every analysis passes through here for every node, so it builds no list. The commonest kinds come first. */
export function eachChild(node: TreeNode, visit: Visit): void {
  switch (node.kind) {
    case "name":
    case "named-type":
      inName(node.name, visit);
      break;
    case "number":
    case "string":
    case "break":
    case "continue":
      break;
    case "binary":
      visit(node.left);
      visit(node.right);
      break;
    case "index":
      visit(node.object);
      visit(node.index);
      break;
    case "member":
      visit(node.object);
      inList(node.member.arguments, visit);
      break;
    case "declarations":
      inList(node.declarations, visit);
      break;
    case "variable":
      inTemplatable(node, visit);
      break;
    case "expression":
      visit(node.expression);
      break;
    case "assign":
      visit(node.target);
      visit(node.value);
      break;
    case "call":
      visit(node.callee);
      inList(node.arguments, visit);
      break;
    case "block":
    case "other-statement":
      inList(node.statements, visit);
      break;
    case "pointer-type":
    case "reference-type":
      visit(node.to);
      break;
    case "unary":
    case "update":
      visit(node.operand);
      break;
    case "cast":
      visit(node.type);
      visit(node.operand);
      break;
    case "conditional":
    case "if":
      inTurn(visit, node.condition, node.whenTrue, node.whenFalse);
      break;
    case "loop":
      if (node.form !== "do") inTurn(visit, node.init, node.condition, node.step);
      inTurn(visit, node.body, node.form === "do" ? node.condition : undefined);
      break;
    case "array-type":
      inTurn(visit, node.of, node.length);
      break;
    case "function-type":
      visit(node.returns);
      inParameters(node.parameters, visit);
      break;
    case "decltype-type":
    case "sizeof":
      visit(node.of);
      break;
    case "defined-type":
      visit(node.definition);
      break;
    case "list":
      inTurn(visit, node.type);
      inList(node.elements, visit);
      break;
    case "lambda":
      inParameters(node.parameters, visit);
      inTurn(visit, node.returns);
      visit(node.body);
      break;
    case "other-expression":
      inList(node.operands, visit);
      break;
    case "range-loop":
      inTurn(visit, node.variable, node.range, node.body);
      break;
    case "switch":
      visit(node.subject);
      for (const { value, statements } of node.cases) {
        inTurn(visit, value);
        inList(statements, visit);
      }
      break;
    case "return":
      inTurn(visit, node.value);
      break;
    default:
      inDeclaration(node, visit);
  }
}

/**
 * Calls `visit` on a node and all below it, parents first; returning false skips a node's children.
 * `ancestors` runs from the root to the parent, and is reused between calls.
 */
export function walk(root: TreeNode, visit: (node: TreeNode, ancestors: readonly TreeNode[]) => unknown): void {
  const ancestors: TreeNode[] = [];
  const enter = (node: TreeNode): void => {
    if (visit(node, ancestors) === false) return;
    ancestors.push(node);
    eachChild(node, enter);
    ancestors.pop();
  };
  enter(root);
}

export function someNode(root: TreeNode | undefined, test: (node: TreeNode) => boolean): boolean {
  let found = false;
  if (root) {
    walk(root, (node) => {
      found ||= test(node);
      return !found;
    });
  }
  return found;
}
