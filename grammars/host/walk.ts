// Visits the host syntax, and reads the names in it.
import type { Argument, Call, Node } from "./syntax.js";

const NONE: readonly Node[] = [];

function slotsOfCall({ callee, arguments: given }: Call): Node[] {
  const slots = [callee];
  for (let at = 0; at < given.length; at++) slots.push((given[at] as Argument).value);
  return slots;
}

function slotsOf(node: Node): readonly (Node | undefined)[] {
  switch (node.kind) {
    // The commonest kind, which would else be compared with all the others.
    case "name":
      return NONE;
    case "member":
      return [node.object];
    case "call":
      return slotsOfCall(node);
    case "index":
      return [node.object, node.index];
    case "string":
      return node.parts.map((part) => (part.kind === "interpolation" ? part.value : undefined));
    case "list":
      return node.items.map(({ value }) => value);
    case "dictionary":
      return node.entries.flat();
    case "unary":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    case "cast":
    case "jump":
      return [node.value];
    case "assignment":
      return [node.target, node.value];
    case "variable":
      return [node.target, node.type?.length, node.value];
    case "function":
      return [...node.parameters.map(({ value }) => value), node.body];
    case "type":
      return [node.body];
    case "block":
      return node.statements;
    case "if":
      return [node.condition, node.whenTrue, node.whenFalse];
    case "match":
      return [node.subject, ...node.arms.flatMap(({ patterns, guard, body }) => [...patterns, guard, body])];
    case "loop":
      return [node.start, node.target, node.sequence, node.condition, node.body, node.step];
    case "other":
      return node.children;
    default:
      return NONE;
  }
}

export const childrenOf = (node: Node): Node[] => slotsOf(node).filter((child) => child !== undefined);

/** Visits a node and all inside it, in the order of the text. `visit` returns false to pass over a node's inside. */
export function walk(root: Node, visit: (node: Node, parent: Node | undefined) => unknown): void {
  const pending = [root];
  const parents: (Node | undefined)[] = [undefined];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (visit(node, parents.pop()) === false) continue;
    const slots = slotsOf(node);
    for (let at = slots.length - 1; at >= 0; at--) {
      const child = slots[at];
      if (!child) continue;
      pending.push(child);
      parents.push(node);
    }
  }
}

/** The last name of `a.b.c`. */
export const lastName = (node: Node | undefined): string | undefined =>
  node?.kind === "name" || node?.kind === "member" ? node.name : undefined;

/** `a.b.c` for a chain of names, however the language parts them. */
export function dottedName(node: Node | undefined): string | undefined {
  if (node?.kind !== "member" || !node.object) return lastName(node);
  const object = dottedName(node.object);
  return object && `${object}.${node.name}`;
}

/** The names that a pattern binds, such as `a` and `b` in `(a, Some(b))`. */
export function namesIn(pattern: Node | undefined): string[] {
  if (!pattern || pattern.kind === "member" || pattern.kind === "index") return [];
  if (pattern.kind === "name") return [pattern.name];
  return childrenOf(pattern)
    .slice(pattern.kind === "call" ? 1 : 0)
    .flatMap(namesIn);
}

/** `a` in `a.b()`. */
export const objectOf = ({ callee }: Call): Node | undefined => (callee.kind === "member" ? callee.object : undefined);
