// Runs tree-sitter on a range of an item, and lays the tree over the item's tokens.
import { LimitExceeded } from "../../../core/limit.js";
import type { TokenRange } from "../items/scan.js";
import { LIMITS } from "../limits.js";
import { cppParser } from "../parser.js";
import { type Fold, folded, isFold } from "./folding.js";
import type { ItemTokens } from "./item-tokens.js";
import { type ParseNode, parseTreeOf, textOf } from "./parse-tree.js";
import { respell, type StandIn } from "./spelling.js";

/** A node of tree-sitter's tree, over the item's own tokens. */
export interface Syntax extends TokenRange {
  readonly type: string;
  readonly field: string | undefined;
  readonly children: Syntax[];
}

/** Thrown where a range does not parse; the item or member around it turns it into a fault. */
export class Unparsed extends Error {
  constructor(
    readonly range: TokenRange,
    /** Where the cause is known already. */
    readonly problem?: string,
  ) {
    super(problem);
  }
}

/** The text around a range that makes tree-sitter read it in a role, and the fields that lead back down to it. */
const ROLES = {
  declaration: { before: "", after: "", path: [] },
  member: { before: "struct x {", after: "};", path: ["", "body"] },
  prototype: { before: "struct x {", after: ";};", path: ["", "body"] },
  statement: { before: "void x() {", after: "}", path: ["", "body"] },
  parameter: { before: "void x(", after: ") {}", path: ["", "declarator", "parameters"] },
  arguments: { before: "int x = 1(", after: ");", path: ["", "declarator", "value", "arguments"] },
  type: { before: "using x =", after: ";", path: [""] },
} as const;

export type Role = keyof typeof ROLES;

function standInsOf(code: ItemTokens, range: TokenRange, role: Role): StandIn[] {
  const { before, after } = ROLES[role];
  const standIns = respell(code, range, role === "statement");
  if (standIns.length > LIMITS.parsedTokens)
    throw new LimitExceeded(`One declaration has more than ${LIMITS.parsedTokens} tokens.`, code.spanAt(range.from));
  standIns.unshift({ text: before, from: range.from, to: range.from });
  standIns.push({ text: after, from: range.to, to: range.to });
  return standIns;
}

/** Whether a range parses, or would with some text put in before a token. */
export function parses(
  code: ItemTokens,
  range: TokenRange,
  role: Role,
  insertion?: { text: string; at: number },
): boolean {
  const standIns = standInsOf(code, range, role);
  if (insertion) {
    const index = standIns.findIndex((standIn, at) => at > 0 && standIn.from >= insertion.at);
    standIns.splice(index, 0, { text: insertion.text, from: insertion.at, to: insertion.at });
  }
  return cppParser().parse(textOf(standIns), () => true) ?? false;
}

export function child({ children }: Syntax, field: string): Syntax | undefined {
  for (let at = 0; at < children.length; at++) if (children[at]?.field === field) return children[at];
  return undefined;
}

export const childOfType = (node: Syntax, type: string): Syntax | undefined =>
  node.children.find((candidate) => candidate.type === type);

/** A child that the grammar promises; the first child where `field` is empty. */
export function required(node: Syntax, field = ""): Syntax {
  const found = field ? child(node, field) : node.children[0];
  if (!found) throw new Unparsed(node);
  return found;
}

const NO_CHILDREN: Syntax[] = [];

const holdsStatements = (type: string): boolean => type === "compound_statement" || type === "case_statement";

/** Lays one tree over its stand-ins, and each folded statement's tree in the place of its semicolon. */
class SyntaxBuilder {
  unfolded = 0;

  constructor(private readonly code: ItemTokens) {}

  place(tree: ParseNode, standIns: readonly StandIn[], shift: number, depth: number): Syntax {
    const { type, field, children } = tree;
    const { from } = standIns[tree.first - shift] as StandIn;
    const { to } = standIns[tree.last - shift] as StandIn;
    if (children.length === 0) return { type, field, from, to, children: NO_CHILDREN };
    if (depth >= LIMITS.treeDepth) {
      throw new LimitExceeded(
        `The syntax is nested more than ${LIMITS.treeDepth} levels deep.`,
        this.code.spanAt(from),
      );
    }
    const nodes = new Array<Syntax>(children.length);
    for (let at = 0; at < children.length; at++) {
      const inner = children[at] as ParseNode;
      const start = holdsStatements(type) ? (standIns[inner.first - shift] as StandIn) : undefined;
      const node = this.place(inner, standIns, shift, depth + 1);
      nodes[at] = start && isFold(start) ? this.unfold(start, node, depth + 1) : node;
    }
    return { type, field, from, to, children: nodes };
  }

  private unfold({ tree, standIns }: Fold, standIn: Syntax, depth: number): Syntax {
    if (!tree) return standIn;
    this.unfolded++;
    const statement = this.place(tree, standIns, tree.first, depth);
    const body = child(standIn, "body");
    return body ? { ...statement, to: standIn.to, children: statement.children.with(-1, body) } : statement;
  }
}

/** Undefined where the stand-ins do not parse, or a fold among them turns out to be no statement of a block. */
function treeOf(code: ItemTokens, standIns: readonly StandIn[] | undefined): Syntax | undefined {
  const tree = standIns && parseTreeOf(standIns);
  if (!standIns || !tree) return undefined;
  const builder = new SyntaxBuilder(code);
  const root = builder.place(tree, standIns, 0, 0);
  return builder.unfolded === standIns.filter(isFold).length ? root : undefined;
}

/** The node whose children are what the range holds. */
export function parseFragment(code: ItemTokens, range: TokenRange, role: Role): Syntax {
  const standIns = standInsOf(code, range, role);
  const root = treeOf(code, folded(standIns)) ?? treeOf(code, standIns);
  if (!root) throw new Unparsed(range);
  return (ROLES[role].path as readonly string[]).reduce((node, field) => required(node, field), root);
}
