// From a pipeline back to the name of its function, and to the function constants that it was made with.
import { memoize, memoizeWeakly } from "../../../core/memo.js";
import { encloses, type Span, textOf } from "../../../core/source.js";
import type { Call, HostFile, Member, Node, Routine } from "../../../grammars/host/syntax.js";
import { dottedName, lastName, objectOf, walk } from "../../../grammars/host/walk.js";
import { pointee } from "../layouts/static-types.js";
import { enclosing, outlineOf } from "../outline.js";
import { IMPOSSIBLE } from "../paths.js";
import { charactersOf, placeOf } from "../text.js";
import { type Frame, type Place, stringOf, type Text, type Unknown, type Value } from "../values.js";
import { apiCall, type LookupCall } from "./api.js";
import { type Follower, givesPipeline } from "./follower.js";
import { runOf } from "./helpers.js";

export const HOLE = "\ufffc";

export interface FunctionName {
  /** With `HOLE` for each part that is not known. */
  readonly text: string;
  readonly at: Span;
  /** The call that asks a library for it. Undefined where it is only handed to something that gives a pipeline. */
  readonly lookupAt: Span | undefined;
  /** It is written whole, as one literal. */
  readonly isLiteral: boolean;
}

/** What a pipeline was made from, as far as that can be followed. */
export interface PipelineOrigin {
  readonly name?: FunctionName | undefined;
  /** The keys of the unknown values that the name rests on. */
  readonly unknowns: readonly string[];
  readonly constants?: Place | undefined;
}

const MOST_STEPS = 40;
const WRAPS =
  /^(?:get|get_mut|lock|read|borrow|as_ref|as_deref|deref|retain|autorelease|to_owned|TransferPtr|RetainPtr|new|from|from_str|unwrap_or_else|with_context|take)$/;
const GETS_FUNCTION = /^compute_?[fF]unction$/;
const MAY_BE_NAME = /"|name|kernel|function|key/i;
export const MAY_LOOK_UP = /pipeline|function|pso|kernel|shader|compile|load|make|build|state/i;

export const callsIn = memoizeWeakly((root: Node): readonly Call[] => {
  const calls: Call[] = [];
  walk(root, (node) => void (node.kind === "call" && calls.push(node)));
  return calls;
});

/** What a file puts into the fields of a name. */
const storesIn = memoizeWeakly((host: HostFile) =>
  memoize((field: string): readonly Node[] => {
    const { assignmentsTo, calls } = outlineOf(host);
    return [
      ...(assignmentsTo.get(field) ?? []).flatMap(({ target, value }) => (target.kind === "member" ? value : [])),
      ...calls.flatMap(({ form, arguments: given }) =>
        form === "braces" ? given.flatMap(({ label, value }) => (label === field ? value : [])) : [],
      ),
    ].filter(({ kind }) => kind !== "constant");
  }),
);

/** Traces one value. It keeps count, since stores and helpers may lead in a circle. */
export class PipelineTracer {
  private steps = 0;

  constructor(private readonly follower: Follower) {}

  originOf({ node, frame }: Place): PipelineOrigin {
    return this.ofValue(this.follower.valueOf(node, frame));
  }

  private ofValue(value: Value): PipelineOrigin {
    // A pipeline that is set to nothing is not the one that is dispatched.
    if (value.kind === "constant" && value.value === null) throw IMPOSSIBLE;
    if (value.kind !== "unknown" && value.kind !== "instance") return { unknowns: [] };
    const { node, frame } = value;
    const stop = { unknowns: value.kind === "unknown" ? [value.key] : [] };
    if (++this.steps > MOST_STEPS) return stop;
    if (node.kind === "call") return this.ofCall({ node, frame }) ?? stop;
    if (node.kind === "member" && value.kind === "unknown") return this.ofField(node, value) ?? stop;
    if (node.kind === "cast") return this.originOf({ node: node.value, frame });
    return (node.kind === "index" ? this.named({ node: node.index, frame }) : undefined) ?? stop;
  }

  /** A name, through the wrappers of strings. */
  private named({ node, frame }: Place, lookupAt?: Span): PipelineOrigin {
    const value = this.follower.valueOf(node, frame);
    if (value.kind === "text") return originOfText(value, node.at, lookupAt);
    if (value.kind !== "unknown" && value.kind !== "instance") return { unknowns: [] };
    const call = value.node.kind === "call" ? value.node : undefined;
    const isWrapper =
      call &&
      (value.kind === "instance" || /String|^(?:from|from_str|new|init|as_ref|get)$/.test(lastName(call.callee) ?? ""));
    const inner = isWrapper ? (call.arguments[0]?.value ?? objectOf(call)) : undefined;
    if (inner && ++this.steps < MOST_STEPS) return this.named({ node: inner, frame: value.frame }, lookupAt);
    return { unknowns: value.kind === "unknown" ? [value.key] : [] };
  }

  private ofLookup({ name, constants }: LookupCall, { node, frame }: Place<Call>): PipelineOrigin {
    return { ...this.named({ node: name, frame }, node.at), constants: constants && { node: constants, frame } };
  }

  /** Undefined for a call that does not lead to a lookup. */
  lookupIn(place: Place<Call>): PipelineOrigin | undefined {
    const api = apiCall(place.node, place.frame.host.language);
    if (api) return api.kind === "lookup" ? this.ofLookup(api, place) : undefined;
    const run = runOf(this.follower, place);
    const lookups = run ? this.lookupsOf(run, 0) : [];
    const names = new Set(lookups.map(({ node }) => textOf(node.arguments[0]?.value.at ?? node.at)));
    if (!run || names.size !== 1) return undefined;
    // Of a lookup with constants and one without, only one runs, and which is seldom plain.
    const [first] = lookups;
    const origin = first && this.lookupIn(first);
    return origin && { ...origin, constants: lookups.length === 1 ? origin.constants : undefined };
  }

  /** The calls of a run that are lookups, or else those that lead to one. */
  private lookupsOf(run: Frame, depth: number): Place<Call>[] {
    const { follower } = this;
    const calls = run.routine ? callsIn(run.routine) : [];
    const placed = (node: Call): Place<Call> => ({ node, frame: follower.frameInside(run, node) });
    const direct = calls.filter((call) => apiCall(call, run.host.language)?.kind === "lookup");
    if (direct.length > 0 || depth >= 3) return direct.map(placed);
    const isWorthTrying = (call: Call): boolean =>
      call.arguments.length > 0 && MAY_LOOK_UP.test(lastName(call.callee) ?? "") && !apiCall(call, run.host.language);
    return calls
      .filter(isWorthTrying)
      .map(placed)
      .filter((place) => {
        const inner = runOf(follower, place);
        return inner !== undefined && this.lookupsOf(inner, depth + 1).length > 0;
      });
  }

  private ofCall(place: Place<Call>): PipelineOrigin | undefined {
    const { node: call, frame } = place;
    const api = apiCall(call, frame.host.language);
    if (api?.kind === "pipeline") return this.originOf({ node: functionOf(api.from, frame), frame });
    if (api) return this.lookupIn(place);
    const [name = "", object, first] = [lastName(call.callee), objectOf(call), call.arguments[0]?.value];
    const described = object && !first && GETS_FUNCTION.test(name) ? functionOf(object, frame) : object;
    if (described && described !== object) return this.originOf({ node: described, frame });
    if (WRAPS.test(name) && (name !== "new" || /^(?:Arc|Rc|Box)$/.test(lastName(object) ?? ""))) {
      if (first && /^get/.test(name)) return this.named({ node: first, frame });
      const inner = first && first.kind !== "function" ? first : object;
      return inner && this.originOf({ node: inner, frame });
    }
    const lookup = this.lookupIn(place);
    if (lookup?.name) return lookup;
    const run = runOf(this.follower, place);
    const result =
      !lookup && run?.routine && givesPipeline(run.routine)
        ? this.ofValue(this.follower.resultOf(run.routine, run))
        : undefined;
    if (result?.name) return result;
    // Whatever gives a pipeline for one text is taken to give that function's.
    const texts = call.arguments
      .map(({ value }) =>
        MAY_BE_NAME.test(textOf(value.at)) ? this.follower.valueOf(value, frame) : this.follower.peek(value, frame),
      )
      .filter((it) => it?.kind === "text");
    const [text] = texts;
    if (text && texts.length === 1) return originOfText(text, call.at, undefined);
    return lookup ?? result;
  }

  /** A field of a value whose type is not known holds what the file puts into fields of that name. */
  private ofField(member: Member, { frame }: Unknown): PipelineOrigin | undefined {
    const { follower } = this;
    const { host } = frame;
    const stores = storesIn(host)(member.name);
    const outer = member.object && follower.valueOf(member.object, frame);
    const within = outer?.kind === "unknown" || outer?.kind === "instance" ? this.ofValue(outer) : undefined;
    const [store] = stores;
    // A value that holds one pipeline, such as a struct with its limits.
    if (within?.name || !store || stores.length > 1)
      return within?.name && !/^(?:pipeline|pso|state|obj|raw|0)\w*$/i.test(member.name) ? undefined : within;
    const stored = this.originOf({ node: store, frame: follower.frameOf(host, store) });
    return stored.name ? stored : within;
  }

  /** By index, or by name. */
  constantsOf({ node, frame }: Place): ReadonlyMap<number | string, number> {
    const { follower } = this;
    const found = new Map<number | string, number>();
    const holder = dottedName(pointee(node));
    const routine: Routine | undefined = enclosing(frame.host, node, "function");
    const { parents } = outlineOf(frame.host);
    const earlier =
      routine && holder
        ? callsIn(routine).filter((call) => call.at.end <= node.at.start && dottedName(objectOf(call)) === holder)
        : [];
    for (const call of earlier) {
      const api = apiCall(call, frame.host.language);
      if (api?.kind !== "constant") continue;
      const keyValue = follower.peek(api.key, frame);
      const key = keyValue?.kind === "number" ? keyValue.value : stringOf(keyValue);
      if (key === undefined) return new Map();
      let block = parents.get(call);
      while (block?.kind === "block" && parents.get(block)?.kind === "block") block = parents.get(block);
      const alwaysRuns = block !== undefined && encloses(block.at, node.at);
      const value = alwaysRuns ? follower.peekNumber(pointee(api.value), frame) : undefined;
      if (value === undefined) found.delete(key);
      else found.set(key, value);
    }
    return found;
  }
}

function originOfText(value: Text, near: Span, lookupAt: Span | undefined): PipelineOrigin {
  const text = charactersOf(value).replaceAll(/\ufffc+/g, HOLE);
  const unknowns = value.pieces.flatMap((piece) => (piece.kind === "unknown" ? piece.key : []));
  if (!/\w\w/.test(text)) return { unknowns };
  const isLiteral = value.pieces.length === 1 && value.pieces[0]?.kind === "copied";
  return { name: { text, at: placeOf(value.pieces) ?? near, lookupAt, isLiteral }, unknowns };
}

/** The function that a pipeline's descriptor was last given, or the argument itself if it is no descriptor. */
function functionOf(from: Node, { host, routine }: Frame): Node {
  const descriptor = dottedName(pointee(from));
  let found = from;
  if (!/[cC]ompute_?[fF]unction/.test(textOf((routine ?? host.root).at))) return from;
  walk(routine ?? host.root, (node) => {
    if (node.at.start >= from.at.start) return false;
    if (node.kind === "assignment" && dottedName(node.target) === `${descriptor}.computeFunction`) found = node.value;
    const isSetter = node.kind === "call" && /^set_?[cC]ompute_?[fF]unction$/.test(lastName(node.callee) ?? "");
    if (isSetter && dottedName(objectOf(node)) === descriptor) found = node.arguments[0]?.value ?? found;
    return true;
  });
  return found;
}
