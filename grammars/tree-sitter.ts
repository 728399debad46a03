// tree-sitter behind one interface: the native addon, or WebAssembly where that cannot load.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** The part of a tree cursor that both bindings share. */
export interface Cursor {
  readonly nodeTypeId: number;
  readonly nodeType: string;
  readonly nodeIsNamed: boolean;
  readonly currentFieldId: number | undefined;
  readonly currentFieldName: string | null | undefined;
  readonly startIndex: number;
  readonly endIndex: number;
  gotoFirstChild(): boolean;
  gotoNextSibling(): boolean;
  gotoParent(): boolean;
}

export interface Root {
  readonly hasError: boolean;
  /** The cursor lives until the tree has been read. */
  walk(): Cursor;
}

export interface ParserBinding {
  readonly name: "native" | "wasm";
  parse<Result>(text: string, read: (root: Root) => Result): Result;
}

export type Grammar = "tree-sitter-cpp" | "tree-sitter-python" | "tree-sitter-rust";

export const wantsWasm = (): boolean => process.env.FORGE_LINT_PARSER === "wasm";

/** Throws where the addon, which is optional, is missing or has no binary for the platform. */
export function nativeBinding(grammar: Grammar): ParserBinding {
  const require = createRequire(import.meta.url);
  const Parser = require("tree-sitter") as typeof import("tree-sitter");
  // The grammar's own entry point also reads a large table of node types, from which tree-sitter then builds a
  // class for each. A cursor needs neither.
  const manifest = require.resolve(`${grammar}/package.json`);
  const loadAddon = createRequire(manifest)("node-gyp-build") as (folder: string) => object;
  const parser = new Parser();
  const nodeSubclasses = new Proxy({}, { get: () => Reflect.get(Parser, "SyntaxNode") });
  parser.setLanguage({ ...loadAddon(dirname(manifest)), nodeSubclasses });
  return {
    name: "native",
    parse: (text, read) =>
      read(parser.parse(text, undefined, { bufferSize: text.length + 1 }).rootNode as unknown as Root),
  };
}

let maySetFlags = false;

/** For a command that has the process to itself. A library must leave V8's flags to its host. */
export function allowV8Flags(): void {
  maySetFlags = true;
}

let runtime: Promise<void> | undefined;

export async function wasmBinding(grammar: Grammar): Promise<ParserBinding> {
  const require = createRequire(import.meta.url);
  // Optimising the grammar's huge lexer takes longer than most runs, and the process cannot end before it is done.
  if (maySetFlags) (require("node:v8") as typeof import("node:v8")).setFlagsFromString("--liftoff-only");
  const { Parser, Language } = require("web-tree-sitter") as typeof import("web-tree-sitter");
  runtime ??= Parser.init();
  await runtime;
  const language = await Language.load(join(dirname(require.resolve(`${grammar}/package.json`)), `${grammar}.wasm`));
  const parser = new Parser().setLanguage(language);
  return {
    name: "wasm",
    parse(text, read) {
      const tree = parser.parse(text);
      if (!tree) throw new Error(`${grammar} gave no tree`);
      const cursor = tree.walk();
      try {
        return read({ hasError: tree.rootNode.hasError, walk: () => cursor });
      } finally {
        cursor.delete();
        tree.delete();
      }
    },
  };
}
