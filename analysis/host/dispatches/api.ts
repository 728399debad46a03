// Metal's calls, as Swift, Objective-C, metal-cpp, metal-rs and objc2-metal spell them.

import type { HostLanguage } from "../../../core/language.js";
import type { Call, Node } from "../../../grammars/host/syntax.js";
import { lastName } from "../../../grammars/host/walk.js";
import type { Table } from "../../gpu.js";

export interface BindCall {
  readonly kind: "bind";
  readonly stage: "kernel" | "vertex" | "fragment";
  readonly table: Table;
  /** `bytes` are copied into the command. An `offset` moves what is bound already. */
  readonly form: "bytes" | "resource" | "offset" | "length";
  /** Undefined for a call that binds a range. */
  readonly index: Node | undefined;
  readonly value?: Node | undefined;
  readonly length?: Node | undefined;
  readonly offset?: Node | undefined;
}

export interface DispatchCall {
  readonly kind: "dispatch";
  /** Whether the grid counts threads or threadgroups. */
  readonly unit: "threads" | "groups";
  /** Undefined where a buffer holds it. */
  readonly grid: Node | undefined;
  readonly group: Node;
}

export interface LookupCall {
  readonly kind: "lookup";
  readonly name: Node;
  readonly constants: Node | undefined;
}

export type ApiCall =
  | BindCall
  | DispatchCall
  | LookupCall
  | { readonly kind: "select"; readonly pipeline: Node }
  | { readonly kind: "pipeline"; readonly from: Node }
  | { readonly kind: "constant"; readonly value: Node; readonly key: Node }
  | { readonly kind: "encoder" };

const BINDS =
  /^set(vertex|fragment)?(bufferoffset|buffer|bytes|texture|samplerstate|threadgroupmemorylength|accelerationstructure|(?:visible|intersection)functiontable)(s?)$/;

function bindCall(word: string, values: readonly Node[], isIndexFirst: boolean): BindCall | undefined {
  const [, stage = "kernel", what, many] = BINDS.exec(word) ?? [];
  if (!what) return undefined;
  const table = what === "texture" ? what : what === "samplerstate" ? "sampler" : "buffer";
  const common = { kind: "bind", stage: stage as BindCall["stage"], table, form: "resource" } as const;
  if (many) return { ...common, index: undefined };
  const index = isIndexFirst ? values[0] : values.at(-1);
  const [first, second] = isIndexFirst ? values.slice(1) : values.slice(0, -1);
  // A wrapper that borrows the name takes fewer arguments.
  if (!first || (!second && (what === "buffer" || what === "bytes"))) return undefined;
  switch (what) {
    case "bytes":
      return {
        ...common,
        form: "bytes",
        index,
        value: isIndexFirst ? second : first,
        length: isIndexFirst ? first : second,
      };
    case "threadgroupmemorylength":
      return { ...common, table: "threadgroup", form: "length", index, length: first };
    case "bufferoffset":
      return { ...common, form: "offset", index };
    default:
      return { ...common, index, value: first, offset: second };
  }
}

const CANDIDATE = /^(?:set|dispatch|make|new|get_function|compute_?[cC]ommand)/;

const known = new WeakMap<Call, ApiCall | undefined>();

export function apiCall(call: Call, language: HostLanguage): ApiCall | undefined {
  const name = lastName(call.callee) ?? "";
  if (!CANDIDATE.test(name) || call.form === "macro" || call.form === "braces") return undefined;
  if (!known.has(call)) known.set(call, read(call, name, language));
  return known.get(call);
}

function read(call: Call, name: string, language: HostLanguage): ApiCall | undefined {
  // objc2-metal joins a selector's parts, and metal-rs puts the index first.
  const isMetalRs = name.includes("_") && name === name.toLowerCase();
  if (name.includes("_") && language !== "rust") return undefined;
  const word = (isMetalRs ? name.replaceAll("_", "") : name.replace(/_.*/, "")).toLowerCase();
  const values = call.arguments.map(({ value }) => value);
  const [first, second] = values;
  if (/^(?:make|new)?computecommandencoder/.test(word)) return { kind: "encoder" };
  if (!first) return undefined;
  if (word === "setcomputepipelinestate") return { kind: "select", pipeline: first };
  if (/^dispatchthread(?:s|groups)(?:with)?(?:indirect\w*)?$/.test(word) && second) {
    const unit = word === "dispatchthreads" ? "threads" : "groups";
    const isDirect = values.length === 2;
    const isApi = isDirect || (values.length === 3 && /indirect/.test(word + call.arguments[0]?.label));
    return isApi
      ? { kind: "dispatch", unit, grid: isDirect ? first : undefined, group: values.at(-1) ?? second }
      : undefined;
  }
  const isLookup =
    word === "newfunctionwithname" ||
    (word === "makefunction" && call.arguments[0]?.label === "name") ||
    (name === "newFunction" && call.callee.kind === "member") ||
    (name === "get_function" && values.length === 2);
  if (isLookup) return { kind: "lookup", name: first, constants: second };
  if (/^(?:make|new)computepipelinestate/.test(word)) {
    // A Swift extension that borrows the name has labels of its own, such as `functionName:`.
    const isBorrowed = language === "swift" && !/^(?:function|descriptor)$/.test(call.arguments[0]?.label ?? "");
    return isBorrowed ? undefined : { kind: "pipeline", from: first };
  }
  const key = values[2];
  if (/^setconstantvalue(?:atindex|withname)?$/.test(word) && key) return { kind: "constant", value: first, key };
  return bindCall(word, values, isMetalRs);
}
