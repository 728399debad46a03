// What can be told of a host file without following a value: what holds a node, and what each statement writes.
import { addTo, partitionPoint } from "../../core/collections.js";
import { memoizeWeakly, remember } from "../../core/memo.js";
import { wordSet } from "../../core/words.js";
import type {
  Assignment,
  Block,
  Call,
  HostFile,
  If,
  Node,
  Routine,
  TypeDeclaration,
} from "../../grammars/host/syntax.js";
import { childrenOf, lastName, namesIn, objectOf, walk } from "../../grammars/host/walk.js";

export interface Outline {
  readonly parents: ReadonlyMap<Node, Node>;
  /** In the order of the text. */
  readonly calls: readonly Call[];
  /** By the last name of the callee. */
  readonly callsNamed: ReadonlyMap<string, readonly Call[]>;
  /** By the last name of the target, or of what it indexes. */
  readonly assignmentsTo: ReadonlyMap<string, readonly Assignment[]>;
  /** A type's declaration and its extensions. */
  readonly typesNamed: ReadonlyMap<string, readonly TypeDeclaration[]>;
  readonly routinesNamed: ReadonlyMap<string, readonly Routine[]>;
}

export const outlineOf = memoizeWeakly((host: HostFile): Outline => {
  const parents = new Map<Node, Node>();
  const calls: Call[] = [];
  const callsNamed = new Map<string, Call[]>();
  const assignmentsTo = new Map<string, Assignment[]>();
  const typesNamed = new Map<string, TypeDeclaration[]>();
  const routinesNamed = new Map<string, Routine[]>();
  walk(host.root, (node, parent) => {
    if (parent) parents.set(node, parent);
    if (node.kind === "call") {
      calls.push(node);
      addTo(callsNamed, lastName(node.callee) ?? "", node);
    } else if (node.kind === "assignment") {
      addTo(assignmentsTo, lastName(node.target.kind === "index" ? node.target.object : node.target) ?? "", node);
    } else if (node.kind === "type") addTo(typesNamed, node.name, node);
    else if (node.kind === "function" && node.name) addTo(routinesNamed, node.name, node);
  });
  return { parents, calls, callsNamed, assignmentsTo, typesNamed, routinesNamed };
});

/** The innermost node of a kind that holds this one. */
export function enclosing<Kind extends Node["kind"]>(
  host: HostFile,
  node: Node,
  kind: Kind,
): Extract<Node, { kind: Kind }> | undefined {
  const { parents } = outlineOf(host);
  let at = parents.get(node);
  while (at && at.kind !== kind) at = parents.get(at);
  return at as Extract<Node, { kind: Kind }> | undefined;
}

/** The name of the type whose code this is. */
export function ownerOf(host: HostFile, node: Node): string | undefined {
  const { parents } = outlineOf(host);
  for (let at = parents.get(node); at; at = parents.get(at)) {
    if (at.kind === "type") return at.name;
    if (at.kind === "function" && at.owner) return at.owner;
  }
  return undefined;
}

/** The names that a statement gives to the code after it. */
export function declaredBy(node: Node): string[] {
  switch (node.kind) {
    case "variable":
      return node.modifiers.includes("global") ? [] : namesIn(node.target);
    case "function":
      return node.name ? [node.name] : [];
    case "type":
      return [
        node.name || [],
        node.modifiers.includes("unscoped") ? node.body.statements.flatMap(declaredBy) : [],
      ].flat();
    case "import":
      return [node.alias ?? node.name ?? node.module.replace(/\..*/, "")];
    case "binary":
      return node.operator === "&&" ? [node.left, node.right].flatMap(declaredBy) : [];
    case "if":
      return isGuard(node) ? declaredBy(node.condition) : [];
    default:
      return [];
  }
}

const isGuard = (node: Extract<Node, { kind: "if" }>): boolean =>
  node.whenTrue.kind === "block" && node.whenTrue.statements.length === 0;

/** `a` in `a << b << c`. */
export const streamOf = (node: Node): Node =>
  node.kind === "binary" && node.operator === "<<" ? streamOf(node.left) : node;

export const withoutAddress = (node: Node): Node =>
  node.kind === "unary" && node.operator === "&" ? node.operand : node;

/** The names that a function assigns to, also through a pointer. */
export const assignedIn = memoizeWeakly(({ body }: Routine): ReadonlySet<string> => {
  const names = new Set<string>();
  walk(body, (node) => {
    const target = node.kind === "assignment" ? node.target : undefined;
    const named = target?.kind === "unary" ? target.operand : target;
    if (named?.kind === "name") names.add(named.name);
  });
  return names;
});

/** The variables from outside a closure that it assigns to. */
export const capturesSetBy = (closure: Routine): string[] =>
  [...assignedIn(closure)].filter(
    (name) => writesOf(closure.body, true).has(name) && !closure.parameters.some((it) => it.name === name),
  );

/** The variables that a statement may change without assigning to them, as `lines.append(x)` and `fill(lines)` do. */
function changedBy(node: Node): string[] {
  if (node.kind === "binary") return node.operator === "<<" ? namesIn(streamOf(node)) : [];
  if (node.kind !== "call") return [];
  const object = objectOf(node);
  return [object, ...node.arguments.map(({ value }) => withoutAddress(value))].flatMap((it) => {
    if (it?.kind === "function") return capturesSetBy(it);
    // Rust's `write!(text, …).unwrap()`.
    if (it === object && it?.kind === "call") return changedBy(it);
    if (it?.kind === "assignment") return namesIn(it.target);
    return it?.kind === "name" ? it.name : [];
  });
}

function findWrites(node: Node, hasBlockScope: boolean): string[] {
  const within = (children: readonly Node[]): string[] => children.flatMap((it) => [...writesOf(it, hasBlockScope)]);
  const outside = (own: readonly string[], names: string[]): string[] =>
    hasBlockScope && own.length > 0 ? names.filter((name) => !own.includes(name)) : names;
  switch (node.kind) {
    case "assignment":
      return namesIn(node.target.kind === "index" ? node.target.object : node.target);
    case "block":
      return outside(node.statements.flatMap(declaredBy), within(node.statements));
    case "if":
      return [...declaredBy(node), ...within([node.whenTrue, ...(node.whenFalse ? [node.whenFalse] : [])])];
    case "match":
      return within(node.arms.map(({ body }) => body));
    case "loop": {
      const own = [...namesIn(node.target), ...(node.start ? declaredBy(node.start) : [])];
      return outside(own, [...own, ...within([node.body, ...(node.step ? [node.step] : [])])]);
    }
    case "other":
      return within(childrenOf(node));
    default:
      return [...declaredBy(node), ...changedBy(node)];
  }
}

const writes = new WeakMap<Node, ReadonlySet<string>>();

/** The names whose values may differ after a statement. */
export function writesOf(node: Node, hasBlockScope: boolean): ReadonlySet<string> {
  return writes.get(node) ?? remember(writes, node, () => new Set(findWrites(node, hasBlockScope)));
}

const writers = new WeakMap<Block, ReadonlyMap<string, readonly Node[]>>();

/** The statements of a block that write a name, in order. */
export function writersOf(block: Block, name: string, hasBlockScope: boolean): readonly Node[] {
  return (writers.get(block) ?? indexWriters(block, hasBlockScope)).get(name) ?? [];
}

function indexWriters(block: Block, hasBlockScope: boolean): ReadonlyMap<string, readonly Node[]> {
  const byName = new Map<string, Node[]>();
  for (const statement of block.statements)
    for (const name of writesOf(statement, hasBlockScope)) addTo(byName, name, statement);
  writers.set(block, byName);
  return byName;
}

const positionsIn = memoizeWeakly(
  ({ statements }: Block): ReadonlyMap<Node, number> => new Map(statements.map((it, position) => [it, position])),
);

/** Of some statements of a block, which are in order, how many stand before another. */
function countBefore(statements: readonly Node[], other: Node, block: Block): number {
  const positions = positionsIn(block);
  const end = positions.get(other) ?? 0;
  return partitionPoint(statements.length, (at) => (positions.get(statements[at] as Node) ?? 0) < end);
}

export const allBefore = (statements: readonly Node[], other: Node, block: Block): Node[] =>
  statements.slice(0, countBefore(statements, other, block));

export const lastBefore = (statements: readonly Node[], other: Node, block: Block): Node | undefined =>
  statements.length > 0 ? statements[countBefore(statements, other, block) - 1] : undefined;

const exitsIn = memoizeWeakly(({ statements }: Block): readonly Node[] =>
  statements.filter((it) => it.kind === "if" && alwaysJumps(it.whenTrue) !== alwaysJumps(it.whenFalse)),
);

/** The `if` statements before one of a block of which exactly one branch leaves. */
export const exitsBefore = (statement: Node, block: Block): If[] => allBefore(exitsIn(block), statement, block) as If[];

const NEVER_RETURNS = wordSet("fatalError panic unreachable abort bail");

/** Whether nothing after this statement is reached from it. */
export function alwaysJumps(node: Node | undefined): boolean {
  if (node?.kind === "block") return node.statements.some(alwaysJumps);
  if (node?.kind === "if") return alwaysJumps(node.whenTrue) && alwaysJumps(node.whenFalse);
  if (node?.kind === "call") return NEVER_RETURNS.has(lastName(node.callee) ?? "");
  return node?.kind === "jump";
}

const jumpsIn = memoizeWeakly((root: Node): ReadonlySet<string> => {
  const forms = new Set<string>();
  walk(root, (node) => {
    if (node.kind === "jump") forms.add(node.form);
    return node.kind !== "function";
  });
  return forms;
});

export const mayJump = (node: Node, ...forms: readonly string[]): boolean => forms.some((it) => jumpsIn(node).has(it));
