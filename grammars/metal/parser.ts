// The C++ grammar, which parses Metal once it is respelled.
import { type Cursor, nativeBinding, type ParserBinding, wantsWasm, wasmBinding } from "../tree-sitter.js";

export { allowV8Flags, type Cursor } from "../tree-sitter.js";

export interface CppParser {
  readonly name: ParserBinding["name"];
  /** Gives `read` a cursor at the root; undefined where the text has a syntax error. */
  parse<Result>(text: string, read: (cursor: Cursor) => Result): Result | undefined;
}

const parserOf = ({ name, parse }: ParserBinding): CppParser => ({
  name,
  parse: (text, read) => parse(text, (root) => (root.hasError ? undefined : read(root.walk()))),
});

const nativeParser = (): CppParser => parserOf(nativeBinding("tree-sitter-cpp"));
const wasmParser = async (): Promise<CppParser> => parserOf(await wasmBinding("tree-sitter-cpp"));

async function createParser(isWasm: boolean): Promise<CppParser> {
  try {
    return isWasm ? wasmParser() : nativeParser();
  } catch {
    return wasmParser();
  }
}

const loading = new Map<boolean, Promise<CppParser>>();

// A plugin brings its own copy of this module, which nothing tells to load, so the copies share one parser.
const SHARED: unique symbol = Symbol.for("forge-lint.cpp-parser.1");
const shared = globalThis as { [SHARED]?: CppParser };

/** Must be awaited before an item is parsed. Returns which binding is in use. */
export async function loadMetalParser(): Promise<CppParser["name"]> {
  const isWasm = wantsWasm();
  const pending = loading.get(isWasm) ?? createParser(isWasm);
  loading.set(isWasm, pending);
  const parser = await pending;
  shared[SHARED] = parser;
  return parser.name;
}

export function cppParser(): CppParser {
  shared[SHARED] ??= nativeParser();
  return shared[SHARED];
}
