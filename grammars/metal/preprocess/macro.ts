import { memoize } from "../../../core/memo.js";
import { type Directive, lexText } from "../lexer.js";
import { SPACING, type Token } from "../tokens.js";

export interface Macro {
  /** Undefined for an object-like macro. */
  readonly parameters?: readonly string[];
  readonly isVariadic: boolean;
  readonly body: readonly Token[];
  /** For each token of the body, the parameter that it names, or -1. */
  readonly slots: readonly number[];
  /** Defined in no file, so its tokens are placed where it is used. */
  readonly isPredefined: boolean;
}

interface Signature {
  readonly parameters?: readonly string[];
  readonly isVariadic: boolean;
  readonly bodyStart: number;
}

function signatureOf(operands: readonly Token[]): Signature | undefined {
  if (operands[1]?.text !== "(" || operands[1].spacing !== SPACING.none) return { isVariadic: false, bodyStart: 1 };
  const close = operands.findIndex((token) => token.text === ")");
  if (close === -1) return undefined;
  const list = operands.slice(2, close);
  const parameters = list.filter((token) => token.kind === "word").map((token) => token.text);
  const isVariadic = list.at(-1)?.text === "...";
  if (isVariadic && list.at(-2)?.kind !== "word") parameters.push("__VA_ARGS__");
  return { parameters, isVariadic, bodyStart: close + 1 };
}

function macroOf(operands: readonly Token[], isPredefined: boolean): Macro | undefined {
  const signature = operands[0]?.kind === "word" ? signatureOf(operands) : undefined;
  if (!signature) return undefined;
  const { parameters, isVariadic, bodyStart } = signature;
  const body = operands.slice(bodyStart);
  const slotOf = new Map(parameters?.map((name, slot) => [name, slot]));
  return { parameters, isVariadic, body, slots: body.map((token) => slotOf.get(token.text) ?? -1), isPredefined };
}

const definitions = new WeakMap<Directive, Macro | undefined>();

/** Undefined where the `#define` is malformed. */
export function definedBy(directive: Directive): Macro | undefined {
  if (!definitions.has(directive)) definitions.set(directive, macroOf(directive.operands, false));
  return definitions.get(directive);
}

/** Stands for the macros whose value depends on where they are used. */
export const COMPUTED: Macro = { parameters: undefined, isVariadic: false, body: [], slots: [], isPredefined: true };

export const NEWEST_VERSION = "4.1";

function compilerDefines(version: string): Record<string, string> {
  const number = Math.round(Number.parseFloat(version) * 100);
  return {
    __METAL_VERSION__: String(number),
    __METAL__: "1",
    __METAL_MACOS__: "1",
    __APPLE__: "1",
    __clang__: "1",
    __cplusplus: number >= 400 ? "201703L" : "201402L",
    ...(number >= 310 && { __HAVE_BFLOAT__: "1" }),
    ...(number >= 400 && { __HAVE_TENSOR__: "1" }),
    // The library's own headers define these, and shaders borrow them.
    METAL_FUNC: "inline",
    METAL_INTERNAL: "static inline",
    METAL_ALWAYS_INLINE: "",
    "assert(...)": "((void)0)",
    "METAL_CONST_ARG(name)": "",
    "METAL_ENABLE_IF(...)": "",
    "METAL_VALID_LOAD_ORDER(order)": "",
    "METAL_VALID_STORE_ORDER(order)": "",
    // These mean nothing to a linter.
    __extension__: "",
    "_Pragma(text)": "",
  };
}

/** Every unit of a project starts from the same few. */
const predefined = memoize((definition: string): readonly [name: string, macro: Macro] | undefined => {
  const operands = lexText(definition);
  const macro = macroOf(operands, true);
  return operands[0] && macro && [operands[0].text, macro];
});

/** What the compiler defines for a language version, then the user's `-D` options. */
export function predefinedMacros(
  version: string | undefined,
  defines: Readonly<Record<string, string>>,
): Map<string, Macro> {
  const macros = new Map(["__LINE__", "__FILE__", "__COUNTER__"].map((name) => [name, COMPUTED]));
  for (const [head, value] of Object.entries({ ...compilerDefines(version ?? NEWEST_VERSION), ...defines })) {
    const named = predefined(`${head} ${value}`);
    if (named) macros.set(...named);
  }
  return macros;
}
