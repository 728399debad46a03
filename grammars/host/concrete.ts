// The trees of the Python and Rust grammars, copied out of tree-sitter in one pass of a cursor.
import type { SourceFile, Span } from "../../core/source.js";
import { type Cursor, nativeBinding, type ParserBinding, wantsWasm, wasmBinding } from "../tree-sitter.js";

const GRAMMARS = ["tree-sitter-python", "tree-sitter-rust"] as const;
type HostGrammar = (typeof GRAMMARS)[number];

/** A named node, or a token that has a field. */
export interface Concrete extends Span {
  readonly type: string;
  readonly field: string | undefined;
  readonly children: Concrete[];
}

export interface ConcreteTree {
  readonly root: Concrete;
  readonly comments: readonly Span[];
  readonly faults: readonly Span[];
}

// A plugin brings its own copy of this module, which nothing tells to load, so the copies share the bindings.
const SHARED: unique symbol = Symbol.for("forge-lint.host-parsers.1");
const shared = globalThis as { [SHARED]?: Partial<Record<HostGrammar, ParserBinding>> };

function bindings(): Partial<Record<HostGrammar, ParserBinding>> {
  shared[SHARED] ??= {};
  return shared[SHARED];
}

function bindingOf(grammar: HostGrammar): ParserBinding {
  const loaded = bindings();
  loaded[grammar] ??= nativeBinding(grammar);
  return loaded[grammar];
}

function hasNative(grammar: HostGrammar): boolean {
  try {
    return !wantsWasm() && bindingOf(grammar) !== undefined;
  } catch {
    return false;
  }
}

/** Must be awaited before Python or Rust is parsed, because WebAssembly cannot be loaded on demand. */
export async function loadHostParsers(): Promise<void> {
  for (const grammar of GRAMMARS) {
    if (bindings()[grammar]?.name !== "wasm" && !hasNative(grammar)) bindings()[grammar] = await wasmBinding(grammar);
  }
}

/** Their insides are read from the text, if at all. */
const LEAVES = /^(?:string_content|(?:raw_)?string_literal|token_tree|macro_definition|attribute_item|.*comment)$/;

function copyTree(cursor: Cursor, file: SourceFile, shift: number): ConcreteTree {
  // Asking a cursor for a number is much cheaper than asking for a string.
  const kinds: { type: string; isNamed: boolean; isLeaf: boolean }[] = [];
  const fields: (string | undefined)[] = [];
  const [comments, faults]: [Span[], Span[]] = [[], []];
  const root: Concrete = { file, start: 0, end: file.text.length, type: "", field: undefined, children: [] };
  const parents = [root];
  if (cursor.nodeType === "ERROR") faults.push(root);
  if (!cursor.gotoFirstChild()) return { root, comments, faults };
  for (;;) {
    const [id, fieldId] = [cursor.nodeTypeId, cursor.currentFieldId];
    kinds[id] ??= { type: cursor.nodeType, isNamed: cursor.nodeIsNamed, isLeaf: LEAVES.test(cursor.nodeType) };
    const { type, isNamed, isLeaf } = kinds[id];
    if (fieldId) fields[fieldId] ??= cursor.currentFieldName ?? undefined;
    // A wildcard keeps the place of the parts after it.
    if (isNamed || fieldId || (type === "_" && parents.at(-1)?.type === "tuple_pattern")) {
      const [start, end] = [cursor.startIndex + shift, cursor.endIndex + shift];
      const node = { file, start, end, type, field: fieldId ? fields[fieldId] : undefined, children: [] };
      if (type === "ERROR") faults.push({ file, start, end });
      if (type.endsWith("comment")) comments.push({ file, start, end });
      else if (type !== "line_continuation") parents.at(-1)?.children.push(node);
      if (isNamed && !isLeaf && cursor.gotoFirstChild()) {
        parents.push(node);
        continue;
      }
    }
    while (!cursor.gotoNextSibling()) {
      if (parents.pop() === root) return { root, comments, faults };
      cursor.gotoParent();
    }
  }
}

/** `text` is the file's, or one whose offsets are the file's once `shift` is added. */
export const concreteTree = (grammar: HostGrammar, file: SourceFile, text = file.text, shift = 0): ConcreteTree =>
  bindingOf(grammar).parse(text, (root) => copyTree(root.walk(), file, shift));

export const spanOf = ({ file, start, end }: Span): Span => ({ file, start, end });

export const child = (node: Concrete | undefined, field: string): Concrete | undefined =>
  node?.children.find((it) => it.field === field);

export const wordOf = (node: Concrete | undefined): string => node?.file.text.slice(node.start, node.end) ?? "";
