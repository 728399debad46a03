// The evaluator, with what it needs to know of Metal's API and of the sizes of types.

import { memoizeWeakly } from "../../../core/memo.js";
import type { Project } from "../../../core/project.js";
import { textOf } from "../../../core/source.js";
import { wordSet } from "../../../core/words.js";
import type { Call, HostType, Index, Member, Node, Routine } from "../../../grammars/host/syntax.js";
import { dottedName, lastName, walk } from "../../../grammars/host/walk.js";
import { SIMD_WIDTH } from "../../gpu.js";
import { Evaluator } from "../evaluator.js";
import { type HostLayout, type KnownLayouts, Layouts, storedFields } from "../layouts/layout.js";
import { declarationOf, pointee, staticTypeOf } from "../layouts/static-types.js";
import { KEEPS } from "../library.js";
import { enclosing, outlineOf } from "../outline.js";
import { onEachPath, type Path } from "../paths.js";
import { type CallSite, type Frame, integer, numberOf, type Place, unknownAt, type Value } from "../values.js";
import { apiCall } from "./api.js";

/** In characters. A longer function works a number out in more ways than are worth following. */
const LONGEST_FOLLOWED = 2500;
const PLAIN_METHOD =
  /^(?:m(?:in|ax)|len|size|enumerated?|join(?:ed)?|map|get|appending|(?:to_)?lower\w*|initWith\w+|stringBy\w+|to_string|replac\w+|string)$/;
const SIDES = ["width", "height", "depth"];
const MAKES_SIZE = /(?:^|\.)(?:MTLSize(?:Make|\.new|\.init)?|MTL\.Size(?:\.Make)?)$|^init$/;
const MEASURES = wordSet("sizeof size_of size_of_val");
const ROUNDS = wordSet("min MIN div_ceil next_multiple_of next_power_of_two");
const EXECUTION_WIDTH = /^thread_?[eE]xecution_?[wW]idth$/;
export const PIPELINE_LIMIT = /^max_?[tT]otal_?[tT]hreads_?[pP]er_?[tT]hreadgroup$/;
const PIPELINE_TYPE = /ComputePipeline|pipeline|MTL\.?Function$|^Function$/;

const mentions = (type: HostType, name: RegExp): boolean =>
  name.test(type.name) ||
  (!/^(?:\(\)|\[\]|Vec|\w*Map|Dictionary)$/.test(type.name) && type.arguments.some((it) => mentions(it, name)));

export const givesPipeline = ({ result }: Routine): boolean => result !== undefined && mentions(result, PIPELINE_TYPE);

/** `a.b` for each `a.b = …` and `a[…] = …` of a function. The evaluator follows only whole variables. */
const partsSetIn = memoizeWeakly((routine: Node): ReadonlySet<string> => {
  const parts = new Set<string>();
  walk(routine, (node) => {
    if (node.kind === "assignment" && node.target.kind === "member") parts.add(dottedName(node.target) ?? "");
  });
  return parts;
});

export class Follower extends Evaluator {
  readonly layouts: Layouts;
  protected override mostWays = 32;
  /** Whether a number rests on the pipeline's own limit being no lower. */
  isCapped = false;
  /** The run whose callers are left out, to see what it takes from them. */
  alone: Frame | undefined;

  constructor(project: Project, path: Path, known: KnownLayouts) {
    super(project, path);
    this.layouts = new Layouts(this, known);
  }

  /** A value that needs no further choice on this path. */
  peek(node: Node | undefined, frame: Frame): Value | undefined {
    return node && this.path.withoutChoosing(() => this.valueOf(node, frame), true);
  }

  peekNumber(node: Node | undefined, frame: Frame): number | undefined {
    const value = this.peek(node, frame);
    return value?.kind === "constant" && value.value !== null ? Number(value.value) : numberOf(value);
  }

  /** The conditions around a dispatch are many, and matter only where they bear on a choice that was made. */
  protected override assume(work: () => void): void {
    this.path.withoutChoosing(work);
  }

  override siteOf(frame: Frame): CallSite | undefined {
    return frame.id === this.alone?.id ? undefined : super.siteOf(frame);
  }

  /** The run in which a node stands, inside one of the function around it and its closures. */
  frameInside(outer: Frame, node: Node): Frame {
    const routine = enclosing(outer.host, node, "function");
    if (!routine || routine === outer.routine) return outer;
    return this.enter({ node: routine, frame: this.frameInside(outer, routine) }, undefined);
  }

  /** The expression that a variable is declared with, unless the variable is set again. */
  initialValueOf({ node, frame }: Place): Place | undefined {
    const name = node.kind === "name" ? node.name : "";
    const declared = declarationOf(frame.host, name, node);
    const isFixed =
      declared &&
      "kind" in declared &&
      declared.target.kind === "name" &&
      !outlineOf(frame.host).assignmentsTo.has(name);
    return isFixed && declared.value ? { node: declared.value, frame } : undefined;
  }

  /** Whether the code sets one field of the variable that an expression names. */
  isSetApart({ node, frame }: Place, field: string): boolean {
    const parts = partsSetIn(frame.routine ?? frame.host.root);
    return parts.size > 0 && parts.has(`${dottedName(node)}.${field}`);
  }

  /** The width, height and depth of an `MTLSize`. */
  sidesOf(place: Place): readonly (Value | undefined)[] {
    const value = this.valueOf(place.node, place.frame);
    const call =
      (value.kind === "unknown" || value.kind === "instance") && value.node.kind === "call" ? value.node : undefined;
    const isMade =
      call && "frame" in value && MAKES_SIZE.test(dottedName(call.callee) ?? "") && call.arguments.length === 3;
    return SIDES.map((side, axis) => {
      if (this.isSetApart(place, side)) return undefined;
      if (value.kind === "list") return value.items.length === 3 ? value.items[axis]?.() : undefined;
      return isMade ? this.argument({ node: call, frame: value.frame }, side, axis) : undefined;
    });
  }

  /** The type that `sizeof` or one of its like measures. */
  measuredBy({
    node,
    frame,
  }: Place): { readonly layout: HostLayout | undefined; readonly isStride: boolean } | undefined {
    const named = node.kind === "call" ? node.callee : node;
    if (named.kind !== "name" && named.kind !== "member") return undefined;
    const object = named.kind === "member" && named.object?.kind === "name" ? named.object : undefined;
    const isSwift = object?.name === "MemoryLayout" && (named.name === "size" || named.name === "stride");
    if (!isSwift && !(node.kind === "call" && MEASURES.has(named.name))) return undefined;
    const [type] = (isSwift ? object.typeArguments : named.typeArguments) ?? [];
    const isVariable = type && named.name === "sizeof" && declarationOf(frame.host, type.name, node);
    const operand: Node | undefined = node.kind === "call" ? node.arguments[0]?.value : undefined;
    const declared = isVariable ? isVariable.type : undefined;
    const found = operand ? staticTypeOf({ node: pointee(operand), frame }, this.layouts) : undefined;
    // `size_of_val` takes a reference, which may be a variable's own type.
    const isReference = named.name === "size_of_val" && operand?.kind === "name" && found?.type.name === "*";
    const measured = isReference ? found.type.arguments[0] : (found?.type ?? (isVariable ? declared : type));
    return { layout: measured && this.layouts.of(measured, found ?? { node, frame }), isStride: named.name !== "size" };
  }

  protected override compute(node: Node, frame: Frame): Value | undefined {
    if (node.kind === "index" && this.isCacheEntry(node, frame)) return undefined;
    if (node.kind !== "call" && node.kind !== "member") return super.compute(node, frame);
    const measured = this.measuredBy({ node, frame });
    if (measured) return measured.layout && integer(measured.layout[measured.isStride ? "stride" : "size"], node.at);
    if (EXECUTION_WIDTH.test(lastName(node.kind === "call" ? node.callee : node) ?? ""))
      return integer(SIMD_WIDTH, node.at);
    if (node.kind === "call")
      return this.isLeftAsItIs(node, frame) ? undefined : (this.arithmetic(node, frame) ?? super.compute(node, frame));
    return this.partOf(node, frame) ?? super.compute(node, frame);
  }

  /** A function that gives a pipeline mostly gives one from its cache, so what it is asked for says more than its result. */
  private isLeftAsItIs(call: Call, frame: Frame): boolean {
    if (apiCall(call, frame.host.language)) return true;
    const name = lastName(call.callee) ?? "";
    const own = outlineOf(frame.host).routinesNamed.get(name);
    if (own?.some((it) => givesPipeline(it) || it.at.end - it.at.start > LONGEST_FOLLOWED)) return true;
    // To find another file's method would take its object, and that object's makers.
    const object = call.callee.kind === "member" ? (lastName(call.callee.object) ?? "") : undefined;
    if (!own && object !== undefined && !/^[A-Z]/.test(object) && !KEEPS.test(name) && !PLAIN_METHOD.test(name))
      return true;
    const callee = call.form === "macro" ? undefined : this.valueOf(call.callee, frame);
    return callee?.kind === "function" && givesPipeline(callee.node);
  }

  /** What another key put into a cache is another pipeline. */
  private isCacheEntry({ object }: Index, frame: Frame): boolean {
    const container = this.valueOf(object, frame);
    return container.kind === "dictionary" && container.entries.length === 0;
  }

  private arithmetic(call: Call, frame: Frame): Value | undefined {
    const name = lastName(call.callee) ?? "";
    if (!ROUNDS.has(name)) return undefined;
    const object = call.callee.kind === "member" && call.arguments.length < 2 ? call.callee.object : undefined;
    const operands = [...(object ? [object] : []), ...call.arguments.map(({ value }) => value)].map((it) =>
      this.valueOf(it, frame),
    );
    const [a, b] = operands.map(numberOf);
    if (/min/i.test(name)) {
      const isLimit = (value: Value): boolean =>
        value.kind === "unknown" &&
        PIPELINE_LIMIT.test(lastName(value.node.kind === "call" ? value.node.callee : value.node) ?? "");
      const wanted =
        operands.length === 2 && operands.some(isLimit) ? operands.find(({ kind }) => kind === "number") : undefined;
      this.isCapped ||= wanted !== undefined;
      return wanted;
    }
    if (a === undefined) return undefined;
    if (name === "next_power_of_two") return integer(2 ** Math.ceil(Math.log2(Math.max(1, a))), call.at);
    return b ? integer(Math.ceil(a / b) * (name === "div_ceil" ? 1 : b), call.at) : undefined;
  }

  /** A side of a size, an enumerator's number, or a named part of a tuple or of a C struct. */
  private partOf(node: Member, frame: Frame): Value | undefined {
    const { object, name } = node;
    if (!object) return undefined;
    if (!/^(?:self|this)$/.test(lastName(object) ?? "") && this.isSetApart({ node: object, frame }, name))
      return unknownAt(node, frame);
    const value = this.valueOf(object, frame);
    if (value.kind === "instance" && /^\d$/.test(name)) return this.argument(value, "", Number(name));
    const side = SIDES.includes(name) ? this.sidesOf({ node: object, frame })[SIDES.indexOf(name)] : undefined;
    if (side || value.kind !== "list" || object.kind !== "name") return side;
    return value.items[this.namesOfItems(object.name, { node, frame }).indexOf(name)]?.();
  }

  /** The names that a variable's declaration gives to the items of its list. */
  namesOfItems(variable: string, place: Place): readonly (string | undefined)[] {
    const { type, value } = declarationOf(place.frame.host, variable, place.node) ?? {};
    const labels = value?.kind === "list" ? value.items.map(({ label }) => label) : [];
    if (labels.some(Boolean) || !type) return labels;
    if (type.name === "()") return Array.from(textOf(type.at).matchAll(/[(,]\s*(\w+)\s*:/g), ([, label]) => label);
    const struct = this.layouts.declarationOf(type.name, place);
    const fields = struct ? storedFields(struct.node) : [];
    // An array takes as many items as it is long.
    const flat = fields.findIndex((field) => field.type?.name === "[]");
    return (flat < 0 ? fields : fields.slice(0, flat)).map(({ target }) => lastName(target));
  }
}

const MOST_PATHS = 48;

/** The results of `work` on each path through the host code that it follows. */
export function followEach<Result>(
  project: Project,
  work: (follower: Follower) => Result,
  most = MOST_PATHS,
): Result[] {
  const known: KnownLayouts = new Map();
  return onEachPath(most, (path) => work(new Follower(project, path, known)));
}
