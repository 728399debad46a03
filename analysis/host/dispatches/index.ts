// The compute dispatches of a host file, each with what it runs on every path that leads to it.
import { defineQuery, type Project } from "../../../core/project.js";
import { placeKey, type SourceFile, type Span } from "../../../core/source.js";
import { parseHost } from "../../../grammars/host/index.js";
import type { Call, HostFile, Node, Routine } from "../../../grammars/host/syntax.js";
import { lastName } from "../../../grammars/host/walk.js";
import { dispatcherFiles } from "../drivers.js";
import { enclosing, outlineOf, ownerOf } from "../outline.js";
import { IMPOSSIBLE } from "../paths.js";
import type { Frame, Place } from "../values.js";
import { apiCall, type DispatchCall } from "./api.js";
import { type Slots, slotsFrom } from "./bindings.js";
import { EncoderHistory } from "./encoder.js";
import { type Follower, followEach } from "./follower.js";
import { helperFor } from "./helpers.js";
import { callsIn, type FunctionName, HOLE, type PipelineOrigin, PipelineTracer } from "./pipelines.js";
import { type Sizes, sizesOf } from "./sizes.js";

/** The state of the encoder at a dispatch, on one path. */
export interface Encoding extends Sizes, Slots {
  readonly name: FunctionName | undefined;
  readonly selectedAt: Span | undefined;
  /** The function constants, by index or by name. */
  readonly constants: ReadonlyMap<number | string, number>;
  /** The conditions that were guessed to get here. */
  readonly guesses: number;
  /** The pipeline is one of several that are put into one field or global. */
  readonly isStored: boolean;
}

/** One place that starts a kernel: Metal's own call, or the call of a helper that is told what to start. */
export interface Dispatch {
  readonly at: Span;
  /** The calls inside helpers, down to Metal's. */
  readonly through: readonly Span[];
  /** Its function is such a helper, so its callers are the dispatches. It has no encodings. */
  readonly isInHelper: boolean;
  /** It stands under a condition, which may rule out some of the pipelines that reach it. */
  readonly isConditional: boolean;
  readonly encodings: readonly Encoding[];
}

interface Link {
  readonly host: HostFile;
  readonly call: Call;
}

/** Calls from the outermost to Metal's. Each after the first stands in the function that the one before it calls. */
type Chain = readonly [Link, ...Link[]];

const MOST_HELPERS_DEEP = 4;
const MOST_PATHS_TO_A_CALLER = 4;

function namedRoutine(host: HostFile, node: Node): Routine | undefined {
  const routine = enclosing(host, node, "function");
  return routine && !routine.name ? namedRoutine(host, routine) : routine;
}

/** The place of each call of a chain. */
function enter(follower: Follower, chain: Chain): Place<Call>[] {
  const places: Place<Call>[] = [];
  for (const { host, call } of chain) {
    const [caller, routine] = [places.at(-1), namedRoutine(host, call)];
    if (!caller || !routine) {
      places.push({ node: call, frame: follower.frameOf(host, call) });
      continue;
    }
    const callee =
      enclosing(host, routine, "type")?.form === "namespace" || !ownerOf(host, routine)
        ? undefined
        : follower.peek(caller.node.callee, caller.frame);
    const receiver = callee?.kind === "function" ? callee.receiver : undefined;
    const run = follower.enter(
      { node: routine, frame: follower.frameOf(host, routine) },
      { call: caller.node, frame: caller.frame, receiver },
    );
    places.push({ node: call, frame: follower.frameInside(run, call) });
  }
  return places;
}

interface Selection extends PipelineOrigin {
  readonly at?: Span;
  /** No pipeline was selected since a caller gave the encoder. */
  readonly isLeftToCaller?: boolean;
}

function selectionAt(follower: Follower, dispatch: Place<Call>): Selection {
  for (const step of new EncoderHistory(follower, true).before(dispatch)) {
    if (step.kind === "start") return { unknowns: [], isLeftToCaller: step.how === "given" };
    if (step.kind === "call" && step.api.kind === "select")
      return {
        ...new PipelineTracer(follower).originOf({ node: step.api.pipeline, frame: step.frame }),
        at: step.node.at,
      };
  }
  return { unknowns: [] };
}

/** Whether it takes a caller to say which kernel runs. */
function isOpen(project: Project, chain: Chain): boolean {
  const [{ host, call }] = chain;
  const routine = namedRoutine(host, call);
  if (!routine) return false;
  return followEach(
    project,
    (follower) => {
      const top: Frame = follower.frameOf(host, routine.body);
      follower.alone = top;
      const { name, unknowns, isLeftToCaller } = selectionAt(follower, enter(follower, chain).at(-1) as Place<Call>);
      const given = unknowns.flatMap((key) => (key.startsWith(`${top.id} `) ? key.slice(top.id.length + 1) : []));
      return isLeftToCaller === true || given.some((part) => !name || /^\w+$/.test(part));
    },
    MOST_PATHS_TO_A_CALLER,
  ).includes(true);
}

function chainsFrom(project: Project, host: HostFile, call: Call, depth: number): Chain[] {
  const api = apiCall(call, host.language);
  if (api) return api.kind === "dispatch" ? [[{ host, call }]] : [];
  const name = lastName(call.callee) ?? "";
  const isKnown = project.get(dispatcherFiles).has(name) || outlineOf(host).routinesNamed.has(name);
  const mayBeTold = isKnown && call.arguments.length > 0 && depth < MOST_HELPERS_DEEP;
  const helper = mayBeTold ? helperFor(project, host, call, dispatcherFiles) : undefined;
  if (!helper) return [];
  const key = { path: helper.host.file.path, start: helper.routine.at.start, name, depth: depth + 1 };
  return project.get(openChains, key).map((chain) => [{ host, call }, ...chain]);
}

const knownOpen = defineQuery<Chain, boolean>({
  name: "host/is-open",
  keyOf: (chain) => chain.map(({ call }) => placeKey(call.at)).join(),
  compute(project, chain) {
    // The answer is of these very texts.
    for (const { host } of chain) project.read(host.file.path);
    return isOpen(project, chain);
  },
});

/** The chains that start in a helper, and wait for its caller. */
const openChains = defineQuery<
  { readonly path: string; readonly start: number; readonly name: string; readonly depth: number },
  readonly Chain[]
>({
  name: "host/open-chains",
  keyOf: ({ path, start, depth }) => `${path} ${start} ${depth}`,
  compute(project, { path, start, name, depth }): readonly Chain[] {
    const file = project.read(path);
    const host = file && parseHost(file);
    const routine =
      host &&
      outlineOf(host)
        .routinesNamed.get(name)
        ?.find(({ at }) => at.start === start);
    if (!host || !routine) return [];
    return callsIn(routine)
      .filter((call) => namedRoutine(host, call) === routine)
      .flatMap((call) => chainsFrom(project, host, call, depth))
      .filter((chain) => project.get(knownOpen, chain));
  },
});

/** Both sides of an `#if` are read as if they ran in turn. */
const hasDirectiveBetween = (from: Span | undefined, to: Span): boolean =>
  from?.file === to.file && /^[ \t]*#[ \t]*(?:el|endif)/m.test(to.file.text.slice(from.start, to.end));

/** `unsized` holds the selections for which a path has shown that the size is not known. No more of theirs are followed. */
function encodingOf(follower: Follower, chain: Chain, unsized: Set<string>): Encoding {
  const places = enter(follower, chain);
  const last = places.at(-1) as Place<Call>;
  const { name, constants, at: selectedAt } = selectionAt(follower, last);
  const isStored = follower.path.choices.some(({ key }) => key.startsWith("store "));
  const key = `${name?.text} ${selectedAt?.start}`;
  if (unsized.has(key)) throw IMPOSSIBLE;
  for (const { node, frame } of places) follower.reach(frame.host, node, frame);
  const sizes = sizesOf(follower, apiCall(last.node, last.frame.host.language) as DispatchCall, last, chain[0].call);
  if (sizes.group.includes(undefined)) unsized.add(key);
  const slots = slotsFrom(follower, new EncoderHistory(follower, false).before(last));
  const isMixed = hasDirectiveBetween(selectedAt, last.node.at);
  return {
    name,
    selectedAt,
    constants: constants ? new PipelineTracer(follower).constantsOf(constants) : new Map(),
    guesses: follower.path.guesses,
    isStored,
    ...sizes,
    ...(isMixed ? { bindings: [], whole: [], wholeSinceLast: [] } : slots),
  };
}

function isConditional({ host, call }: Link): boolean {
  const { parents } = outlineOf(host);
  for (let at = parents.get(call); at && at.kind !== "function"; at = parents.get(at))
    if (at.kind === "if" || at.kind === "match") return true;
  return false;
}

const identityOf = ({ name, group, grid, bindings, constants }: Encoding): string =>
  JSON.stringify([
    name?.text,
    group,
    grid,
    [...constants],
    bindings.map((it) => [it.at.start, it.index, it.isCertain, it.length, [...(it.integers ?? [])]]),
  ]);

function dispatchOf(project: Project, chain: Chain): Dispatch {
  const isInHelper = project.get(knownOpen, chain);
  const unsized = new Set<string>();
  const all = isInHelper ? [] : followEach(project, (follower) => encodingOf(follower, chain, unsized));
  return {
    at: chain[0].call.at,
    through: chain.slice(1).map(({ call }) => call.at),
    isInHelper,
    isConditional: chain.some(isConditional),
    encodings: [...new Map(all.toReversed().map((it) => [identityOf(it), it])).values()].reverse(),
  };
}

export const dispatchesIn = defineQuery<SourceFile, readonly Dispatch[]>({
  name: "host/dispatches",
  compute(project, file) {
    const host = parseHost(file);
    return outlineOf(host)
      .calls.flatMap((call) => chainsFrom(project, host, call, 0))
      .map((chain) => dispatchOf(project, chain));
  },
});

export const isPattern = ({ text }: Pick<FunctionName, "text">): boolean => text.includes(HOLE);
