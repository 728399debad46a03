// The tree of a respelled text, copied out in one pass of a cursor. The text holds no names, so most texts recur.
import { memoize } from "../../../core/memo.js";
import { interned, wordSet } from "../../../core/words.js";
import { type CppParser, type Cursor, cppParser } from "../parser.js";
import type { StandIn } from "./spelling.js";

/** A named node, with the indices of its first and last stand-in. */
export interface ParseNode {
  readonly type: string;
  readonly field: string | undefined;
  readonly first: number;
  last: number;
  children: ParseNode[];
}

/** Nodes that stand for one stand-in, whose tokens lowering reads for itself. */
export const ATOMS = wordSet(`identifier type_identifier field_identifier namespace_identifier statement_identifier
  primitive_type number_literal string_literal`);

interface NodeKind {
  readonly type: string;
  readonly isKept: boolean;
  readonly isAtom: boolean;
}

// Asking a cursor for a number is much cheaper than asking for a string. Both bindings number alike.
const kindsById: NodeKind[] = [];
const fieldsById: (string | undefined)[] = [];

function kindAt(cursor: Cursor): NodeKind {
  const id = cursor.nodeTypeId;
  const known = kindsById[id];
  if (known) return known;
  const type = interned(cursor.nodeType);
  const isKept = cursor.nodeIsNamed && type !== "type_qualifier" && type !== "storage_class_specifier";
  kindsById[id] = { type, isKept, isAtom: ATOMS.has(type) };
  return kindsById[id];
}

function fieldAt(cursor: Cursor): string | undefined {
  const id = cursor.currentFieldId;
  if (!id) return undefined;
  fieldsById[id] ??= interned(cursor.currentFieldName ?? "");
  return fieldsById[id];
}

/** Follows offsets of the text, which only rise as a cursor enters and leaves nodes, to the indices of their stand-ins. */
function standInFinder(standIns: readonly StandIn[]): (offset: number) => number {
  let index = 0;
  let end = (standIns[0] as StandIn).text.length + 1;
  return (offset) => {
    while (offset >= end && index + 1 < standIns.length) end += (standIns[++index] as StandIn).text.length + 1;
    return index;
  };
}

const NO_CHILDREN: ParseNode[] = [];

function copyTree(cursor: Cursor, standIns: readonly StandIn[]): ParseNode {
  const standInAt = standInFinder(standIns);
  const root: ParseNode = { type: "", field: undefined, first: 0, last: 0, children: [] };
  const parents = [root];
  if (!cursor.gotoFirstChild()) return root;
  for (;;) {
    const { type, isKept, isAtom } = kindAt(cursor);
    if (isKept) {
      const first = standInAt(cursor.startIndex);
      const node = { type, field: fieldAt(cursor), first, last: first, children: isAtom ? NO_CHILDREN : [] };
      parents[parents.length - 1]?.children.push(node);
      if (!isAtom && cursor.gotoFirstChild()) {
        parents.push(node);
        continue;
      }
    }
    while (!cursor.gotoNextSibling()) {
      const parent = parents.pop();
      if (!parent || parent === root) return root;
      cursor.gotoParent();
      parent.last = standInAt(cursor.endIndex - 1);
      // A list that has grown holds room for many more.
      parent.children = parent.children.slice();
    }
  }
}

/** A stand-in can hold a space, so a line break ends each: then equal texts have equal stand-ins. */
export const textOf = (standIns: readonly StandIn[]): string => standIns.map(({ text }) => text).join("\n");

const MOST_CHARACTERS_KEPT = 500_000;

/** Trees by their texts. It starts afresh when it is full. */
export class KeptTrees {
  private readonly trees = new Map<string, ParseNode>();
  private characters = 0;

  get(text: string): ParseNode | undefined {
    return this.trees.get(text);
  }

  keep(text: string, tree: ParseNode): void {
    this.characters += text.length;
    if (this.characters <= MOST_CHARACTERS_KEPT) this.trees.set(text, tree);
    else {
      this.trees.clear();
      this.characters = 0;
    }
  }
}

const keptBy = memoize((_parser: CppParser) => new KeptTrees());

/** Undefined where the stand-ins do not parse. */
export const parseAnew = (standIns: readonly StandIn[], text = textOf(standIns)): ParseNode | undefined =>
  cppParser().parse(text, (cursor) => copyTree(cursor, standIns));

/** As `parseAnew`, for a text that may recur. */
export function parseTreeOf(standIns: readonly StandIn[]): ParseNode | undefined {
  const kept = keptBy(cppParser());
  const text = textOf(standIns);
  const known = kept.get(text);
  const tree = known ?? parseAnew(standIns, text);
  if (tree && !known) kept.keep(text, tree);
  return tree;
}
