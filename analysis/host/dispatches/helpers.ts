// Which of the project's functions a call is of, in whatever driver.
import { hostLanguageOf } from "../../../core/language.js";
import { memoizeWeakly, remember } from "../../../core/memo.js";
import type { Project } from "../../../core/project.js";
import { encloses, type SourceFile } from "../../../core/source.js";
import { parseHost } from "../../../grammars/host/index.js";
import type { Call, HostFile, Routine } from "../../../grammars/host/syntax.js";
import { lastName, objectOf } from "../../../grammars/host/walk.js";
import { fits } from "../callers.js";
import { helperFiles } from "../drivers.js";
import { declarationOf } from "../layouts/static-types.js";
import { nearestPath } from "../modules.js";
import { enclosing, outlineOf, ownerOf } from "../outline.js";
import type { Frame, Place } from "../values.js";
import type { Follower } from "./follower.js";

export interface Helper {
  readonly host: HostFile;
  readonly routine: Routine;
}

/** A name that more files define is not worth parsing them all for. */
const MOST_FILES = 6;
const SELF = /^(?:self|Self|this)$/;

function ownerOfRoutine({ host, routine }: Helper): string | undefined {
  const { parents } = outlineOf(host);
  const holder = parents.get(parents.get(routine) ?? routine);
  return routine.owner ?? (holder?.kind === "type" && holder.form !== "namespace" ? holder.name : undefined);
}

function fitting(host: HostFile, call: Call): Helper[] {
  const routines = outlineOf(host).routinesNamed.get(lastName(call.callee) ?? "") ?? [];
  return routines
    .filter((routine) => routine.body.statements.length > 0 && fits(routine, call, host))
    .map((routine) => ({ host, routine }));
}

const only = <Item>(items: readonly Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);

/** The search for one call's function. Every path through the call asks again. */
interface Search {
  /** Undefined where the call's own file does not settle it. */
  readonly inOwnFile: { readonly helper: Helper | undefined } | undefined;
  among(files: readonly SourceFile[]): { readonly helper: Helper | undefined };
}

function searchFor(from: HostFile, call: Call): Search {
  const object = objectOf(call);
  const isPath = object !== undefined && from.file.text.startsWith("::", object.at.end);
  const isOwn = !object || SELF.test(lastName(object) ?? "");
  const type = isOwn ? ownerOf(from, call) : /^[A-Z]/.test(lastName(object) ?? "") ? lastName(object) : undefined;
  const canBe = (helper: Helper): boolean => {
    const owner = ownerOfRoutine(helper);
    if (helper.routine === enclosing(from, call, "function")) return false;
    if (owner === undefined) return !object || (isPath && type === undefined);
    return isOwn || isPath ? owner === type && (object !== undefined || from.language !== "rust") : true;
  };
  const own = fitting(from, call).filter(canBe);
  const among = (files: readonly SourceFile[]): Helper | undefined => {
    const others = files.filter((file) => file !== from.file && hostLanguageOf(file.path) === from.language);
    if (others.length > MOST_FILES && !isPath) return undefined;
    const all = [
      ...own,
      ...(others.length > MOST_FILES ? [] : others).flatMap((file) => fitting(parseHost(file), call).filter(canBe)),
    ];
    const path = nearestPath([...new Set(all.map(({ host }) => host.file.path))], from.file.path);
    const isOneType = new Set(all.map(ownerOfRoutine)).size === 1;
    return (
      only(all.filter((it) => type !== undefined && ownerOfRoutine(it) === type)) ??
      (isOneType ? only(all.filter(({ host }) => host.file.path === path)) : undefined)
    );
  };
  const inSight = (): Helper[] => own.filter(({ routine }) => isInSight(from, routine, call));
  return {
    inOwnFile: isOwn && own.length > 0 ? { helper: only(own) ?? only(inSight()) } : undefined,
    among: memoizeWeakly((files) => ({ helper: among(files) })),
  };
}

const searches = new WeakMap<Call, Search>();
const NO_FILES: readonly SourceFile[] = [];

/** By its name and its parameters. Undefined where several may be meant. `files` narrows the search. */
export function helperFor(
  project: Project,
  from: HostFile,
  call: Call,
  files: typeof helperFiles = helperFiles,
): Helper | undefined {
  if (call.form === "macro" || call.form === "braces") return undefined;
  const { inOwnFile, among } = remember(searches, call, () => searchFor(from, call));
  return (inOwnFile ?? among(project.get(files).get(lastName(call.callee) ?? "") ?? NO_FILES)).helper;
}

function isInSight(host: HostFile, routine: Routine, { at }: Call): boolean {
  const block = outlineOf(host).parents.get(routine);
  return block !== undefined && block !== host.root && encloses(block.at, at);
}

const MOST_DEEP = 8;

/** The run of the function or closure that a call is of. */
export function runOf(follower: Follower, { node: call, frame }: Place<Call>): Frame | undefined {
  if (frame.depth >= MOST_DEEP || call.form === "macro") return undefined;
  const helper = helperFor(follower.project, frame.host, call);
  if (helper)
    return follower.enter(
      { node: helper.routine, frame: follower.frameOf(helper.host, helper.routine) },
      { call, frame },
    );
  // A closure, or a method that several types have.
  const name = lastName(call.callee) ?? "";
  const isKnown =
    call.callee.kind === "name" ? declarationOf(frame.host, name, call) : follower.project.get(helperFiles).has(name);
  const value = isKnown ? follower.peek(call.callee, frame) : undefined;
  const isCalled = value?.kind === "function" && (!value.node.name || fits(value.node, call, value.frame.host));
  return isCalled && value.node.body.statements.length > 0
    ? follower.enter(value, { call, frame, receiver: value.receiver })
    : undefined;
}
