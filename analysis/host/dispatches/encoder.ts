// What was done with an encoder before a dispatch, latest first, through helpers and up through callers.
import { memoize, memoizeWeakly } from "../../../core/memo.js";
import { encloses, textOf } from "../../../core/source.js";
import type { Block, Call, If, Match, Node } from "../../../grammars/host/syntax.js";
import { childrenOf, dottedName, lastName, namesIn, objectOf, walk } from "../../../grammars/host/walk.js";
import { argumentFor } from "../callers.js";
import { declarationOf, pointee } from "../layouts/static-types.js";
import { allBefore, alwaysJumps, declaredBy, mayJump, outlineOf } from "../outline.js";
import type { Frame, Place } from "../values.js";
import { type ApiCall, apiCall } from "./api.js";
import type { Follower } from "./follower.js";
import { runOf } from "./helpers.js";
import { hasWord, macrosUsing } from "./macros.js";
import { callsIn } from "./pipelines.js";

export type Step =
  | ({ readonly kind: "call"; readonly api: ApiCall; readonly isCertain: boolean } & Place<Call>)
  /** Code that is out of sight had the encoder here. A closure that holds it may run anywhere later. */
  | { readonly kind: "lost"; readonly isAnywhere: boolean }
  /** The last step: the encoder was `made`, or is `given` by a caller that is not known, or comes from `elsewhere`. */
  | { readonly kind: "start"; readonly how: "made" | "given" | "elsewhere" };

/** A run, and what the encoder is called in it. */
interface Scope {
  readonly frame: Frame;
  readonly encoder: string;
  readonly isCertain: boolean;
}

const SELF = "self";
const BINDS_NOTHING =
  /^use_?(?:resource|heap)|^end_?encoding$|^(?:retain|release|as_ref|clone|unwrap|expect|ok_or\w*|get|Some|Ok|drop)$|sample_?counters|image_?block|stage_?in/i;
const TELLS_OR_WAITS = /debug|label|log(?:ger|ging)?\b|print|assert|barrier|fence/;
const BINDS = /\b(?:bind|encode|dispatch|buffers?|bytes|textures?|args|arguments|params)\b/;

/** By its words, so that `pushDebugGroup` binds nothing, and `bindLogits` and `setDebugBuffer` may. */
function bindsNothing(name: string): boolean {
  if (BINDS_NOTHING.test(name)) return true;
  const words = name.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return TELLS_OR_WAITS.test(words) && !BINDS.test(words);
}

function spelt(node: Node | undefined): string | undefined {
  const path = node && dottedName(pointee(node));
  return path?.startsWith("this") ? path.replace(/^this\b/, SELF) : path;
}

const rootOf = (path: string): string => (path.includes(".") ? path.slice(0, path.indexOf(".")) : path);
const holds = (outer: string | undefined, path: string): outer is string =>
  outer !== undefined && path.startsWith(outer) && (path.length === outer.length || path[outer.length] === ".");

function mayUse({ at }: Node, root: string): boolean {
  if (root === SELF) return true;
  const text = textOf(at);
  return text.includes(root) || macrosUsing(at.file, root).some((name) => text.includes(name));
}

/** A macro is not expanded. It has the encoder if its definition names it, or arguments that are no expressions do. */
function isMacroWith(node: Node, root: string): boolean {
  const name = lastName(node.kind === "call" ? node.callee : node) ?? "";
  if (macrosUsing(node.at.file, root).includes(name)) return true;
  return node.kind === "call" && node.form === "macro" && !bindsNothing(name) && hasWord(textOf(node.at), root);
}

const users = memoizeWeakly((nodes: readonly Node[]) =>
  memoize((root: string): readonly Node[] => nodes.filter((node) => mayUse(node, root))),
);

/** Of a block's statements, those that name a variable. Every path to every dispatch goes back over them. */
const usersIn = ({ statements }: Block, { encoder }: Scope): readonly Node[] => users(statements)(rootOf(encoder));

/** A `break` ends a case, and the code after the switch still runs. */
const leaves = (branch: Node, of: If | Match): boolean =>
  alwaysJumps(branch) && (of.kind === "if" || !mayJump(branch, "break"));

export class EncoderHistory {
  constructor(
    private readonly follower: Follower,
    /** Whether it takes one branch on each path, where branches select pipelines. Else it leaves open what is open. */
    private readonly isAfterPipeline: boolean,
  ) {}

  /** The steps before a call on the encoder. It is for the reader to stop at a `start`. */
  before({ node, frame }: Place<Call>): Iterable<Step> {
    const object = objectOf(node);
    return this.outwards(node, { frame, encoder: object ? (spelt(object) ?? SELF) : SELF, isCertain: true });
  }

  private *outwards(from: Node, start: Scope): Generator<Step> {
    const { parents } = outlineOf(start.frame.host);
    let scope = start;
    for (let at = from, parent = parents.get(at); parent; at = parent, parent = parents.get(at)) {
      if (parent.kind === "block") yield* this.inTurn(allBefore(usersIn(parent, scope), at, parent), scope);
      else if (parent.kind === "if" && at !== parent.condition) yield* this.within(parent.condition, scope);
      else if (parent.kind === "loop" && !this.isAfterPipeline)
        yield* this.within(parent.body, { ...scope, isCertain: false });
      else if (parent.kind === "function") {
        const root = rootOf(scope.encoder);
        const parameter = parent.parameters.find(({ name }) => name === root);
        const { site, outer } = scope.frame;
        if (!parent.name && !parameter && !root.startsWith("$") && outer) {
          scope = { ...scope, frame: outer };
          continue;
        }
        const given =
          site &&
          (parameter
            ? argumentFor(parent, parameter, site.call, site.frame.host)
            : root === SELF
              ? objectOf(site.call)
              : undefined);
        const outerName =
          given === "unknown" ? undefined : (spelt(given) ?? (root === SELF && site && !given ? SELF : undefined));
        if (site && outerName)
          yield* this.outwards(site.call, {
            ...scope,
            frame: site.frame,
            encoder: outerName + scope.encoder.slice(root.length),
          });
        yield { kind: "start", how: !site && parent.name && (parameter || root === SELF) ? "given" : "elsewhere" };
        return;
      }
    }
    yield { kind: "start", how: "elsewhere" };
  }

  private *inTurn(nodes: readonly Node[], scope: Scope): Generator<Step> {
    const root = rootOf(scope.encoder);
    for (let at = nodes.length - 1; at >= 0; at--)
      if (mayUse(nodes[at] as Node, root)) yield* this.within(nodes[at] as Node, scope);
  }

  private *within(node: Node, scope: Scope): Generator<Step> {
    const root = rootOf(scope.encoder);
    if (!mayUse(node, root)) return;
    if ((node.kind === "call" || node.kind === "name") && !this.isAfterPipeline && isMacroWith(node, root))
      yield { kind: "lost", isAnywhere: false };
    switch (node.kind) {
      case "block":
        if (!usersIn(node, scope).some((it) => declaredBy(it).includes(root)))
          yield* this.inTurn(usersIn(node, scope), scope);
        return;
      case "if":
      case "match":
        yield* this.inBranches(node, scope);
        return;
      case "loop": {
        const passes = this.isAfterPipeline
          ? undefined
          : this.follower.path.withoutChoosing(() => this.follower.passesOf(node, scope.frame), true);
        const isCertain = scope.isCertain && !mayJump(node.body, "break", "continue");
        for (const frame of passes?.toReversed() ?? []) yield* this.within(node.body, { ...scope, frame, isCertain });
        if (!passes) yield* this.within(node.body, { ...scope, isCertain: false });
        return;
      }
      case "variable":
      case "assignment": {
        const isSet =
          node.kind === "variable" ? namesIn(node.target).includes(root) : holds(spelt(node.target), scope.encoder);
        if (isSet) yield* this.fromValue(node, node.value, scope);
        else if (holds(spelt(node.value), scope.encoder)) yield { kind: "lost", isAnywhere: true };
        else if (node.target.kind === "index" && holds(spelt(node.target.object), scope.encoder))
          yield { kind: "lost", isAnywhere: false };
        else if (node.value) yield* this.within(node.value, scope);
        return;
      }
      case "function":
        if (!node.parameters.some(({ name }) => name === root)) yield { kind: "lost", isAnywhere: true };
        return;
      case "call":
        yield* this.inCall(node, scope);
        return;
      case "list":
        if (node.items.some(({ value }) => holds(spelt(value), scope.encoder)))
          yield { kind: "lost", isAnywhere: true };
        yield* this.inTurn(childrenOf(node), scope);
        return;
      case "other":
        // Swift's `defer` runs later, and its `catch` seldom.
        yield* this.inTurn(node.children, { ...scope, isCertain: false });
        return;
      default:
        if (node.kind !== "type") yield* this.inTurn(childrenOf(node), scope);
    }
  }

  private *inBranches(node: If | Match, scope: Scope): Generator<Step> {
    const { follower } = this;
    const head = node.kind === "if" ? node.condition : node.subject;
    const all = node.kind === "if" ? [node.whenTrue, node.whenFalse ?? []].flat() : node.arms.map(({ body }) => body);
    // `if let encoder = …` has an encoder of its own, unless it is a guard.
    const isShadowed = declaredBy(head).includes(rootOf(scope.encoder)) && declaredBy(node).length === 0;
    if (isShadowed) return;
    const steps = all.flatMap((branch) =>
      leaves(branch, node) ? [] : [...this.within(branch, { ...scope, isCertain: false })],
    );
    const selects = steps.some((step) => step.kind === "call" && step.api.kind === "select");
    if (this.isAfterPipeline ? selects : steps.length > 0) {
      const take = (): { branch: Node | undefined } => ({ branch: follower.branchOf(node, scope.frame, true) });
      const taken = this.isAfterPipeline ? take() : follower.path.withoutChoosing(take, true);
      if (taken?.branch) yield* this.within(taken.branch, scope);
      else if (!taken)
        yield* steps.map((step): Step => (step.kind === "start" ? { kind: "lost", isAnywhere: false } : step));
    }
    yield* this.within(head, scope);
  }

  private *inCall(call: Call, scope: Scope): Generator<Step> {
    const { frame, encoder, isCertain } = scope;
    const object = objectOf(call);
    const isImplicit = !object && call.callee.kind === "name" && frame.host.language !== "rust";
    const receiver = isImplicit ? SELF : spelt(object);
    const api = receiver === encoder ? apiCall(call, frame.host.language) : undefined;
    if (api) yield { kind: "call", api, node: call, frame, isCertain };
    const passed = call.arguments.find(({ value }) => holds(spelt(value), encoder))?.value;
    const isHanded = passed !== undefined || holds(receiver, encoder);
    if (!api && isHanded && !bindsNothing(lastName(call.callee) ?? "")) {
      const run = runOf(this.follower, { node: call, frame });
      const routine = run?.routine;
      const parameter = routine?.parameters.find(
        (it) => passed && argumentFor(routine, it, call, frame.host) === passed,
      );
      const [outer = "", inner] = passed ? [spelt(passed), parameter?.name] : [receiver, SELF];
      if (run && routine && inner) {
        const within = {
          frame: run,
          encoder: inner + encoder.slice(outer.length),
          isCertain: isCertain && !mayJump(routine.body, "return"),
        };
        yield* this.inTurn(usersIn(routine.body, within), within);
      } else if (passed || !isImplicit)
        yield { kind: "lost", isAnywhere: call.form === "braces" || /^[A-Z]/.test(lastName(call.callee) ?? "") };
    }
    for (const { value } of call.arguments.toReversed()) {
      if (value.kind === "name" || value.kind === "number") continue;
      if (value.kind !== "function") yield* this.within(value, scope);
      else if (!value.parameters.some(({ name }) => name === rootOf(encoder))) {
        const runsOnce = /^with/.test(lastName(call.callee) ?? "");
        yield* this.within(value.body, {
          encoder,
          frame: this.follower.enter({ node: value, frame }, undefined),
          isCertain: isCertain && runsOnce,
        });
      }
    }
    if (object) yield* this.within(object, scope);
  }

  /** Where the encoder's variable gets its value. */
  private *fromValue(statement: Node, value: Node | undefined, scope: Scope): Generator<Step> {
    const { frame, encoder } = scope;
    if (spelt(value) === encoder) return;
    const calls = value ? callsIn(value) : [];
    const makes = (host: Frame["host"]) => (call: Call) => apiCall(call, host.language)?.kind === "encoder";
    const declared = statement.kind === "variable" ? statement : declarationOf(frame.host, encoder, statement);
    const { routine: own } = frame;
    const isLocal =
      !encoder.includes(".") && declared !== undefined && (!own || encloses(own.at, declared.at) || !own.name);
    if (calls.some(makes(frame.host))) yield { kind: "start", how: isLocal ? "made" : "elsewhere" };
    const source = value && pointee(value);
    const run = source?.kind === "call" && isLocal ? runOf(this.follower, { node: source, frame }) : undefined;
    const routine = run?.routine;
    if (run && routine && callsIn(routine).some(makes(run.host))) {
      // A helper that makes an encoder on some path, and hands on a shared one on another, still makes one.
      const result = resultsOf(routine.body).at(-1);
      const name = spelt(result);
      if (name) yield* this.inTurn(routine.body.statements, { ...scope, frame: run, encoder: name });
      else if (result && callsIn(result).some(makes(run.host))) yield { kind: "start", how: "made" };
    }
    yield { kind: "start", how: "elsewhere" };
  }
}

function resultsOf(body: Extract<Node, { kind: "block" }>): Node[] {
  const results: Node[] = [];
  walk(body, (node) => {
    if (node.kind === "jump" && node.form === "return" && node.value) results.push(node.value);
    return node.kind !== "function";
  });
  const last = body.statements.at(-1);
  const value =
    last?.kind === "call" && /^(?:Ok|Some)$/.test(lastName(last.callee) ?? "") ? last.arguments[0]?.value : last;
  return value && value.kind !== "jump" ? [...results, value] : results;
}
