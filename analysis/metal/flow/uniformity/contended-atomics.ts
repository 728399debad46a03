// Device atomics that every thread updates on each pass of a loop.

import { type Analysis, type AnalysisContext, defineAnalysis } from "../../../../core/analysis.js";
import { lazy, remember } from "../../../../core/memo.js";
import type { Span } from "../../../../core/source.js";
import { type EntryPoint, entryPoints } from "../../kernels/entry-points.js";
import type { TypedLibraryCall } from "../../sema/index.js";
import { effectOf, libraryNames } from "../../stdlib/index.js";
import { units } from "../../units/index.js";
import { mentionsOf } from "../../units/mentions.js";
import { bodyOfEntry } from "../body-index.js";
import { noteTooLarge } from "./index.js";
import type { Value } from "./levels.js";
import { trace } from "./pass.js";
import type { LibraryCallSeen, Region } from "./state.js";

export interface ContendedAtomic {
  readonly entry: EntryPoint;
  readonly call: Span;
  /** The call's first argument. */
  readonly target: Span;
  readonly loop: Span;
}

/** The updates that can be gathered in a local variable, which an exchange cannot. */
const accumulations = lazy((): ReadonlySet<string> => {
  const accumulates = (name: string): boolean => {
    const effect = effectOf(name);
    return effect?.kind === "atomic" && effect.operation === "update" && !name.includes("exchange");
  };
  return new Set(libraryNames("metal").filter(accumulates));
});

/** The innermost loop, if all threads get here on each of its passes with one address. */
function contendedLoop(address: Value | undefined, regions: readonly Region[]): Region | undefined {
  const depth = regions.findLastIndex(({ kind }) => kind === "loop");
  const isOneCell = address?.level === "grid" && address.loop <= depth;
  const isDevice = address?.targets.length && address.targets.every(({ space }) => space === "device");
  return isOneCell && isDevice && !regions.some(({ isSelective }) => isSelective) ? regions[depth] : undefined;
}

function contendedIn(entry: EntryPoint, context: AnalysisContext): ContendedAtomic[] {
  // A loop's last pass knows most, so it replaces the verdict of earlier ones. A helper has one for each call.
  const verdicts = new Map<TypedLibraryCall, Map<string, ContendedAtomic | undefined>>();
  const libraryCall = ({ node, operands, isDiscarded, regions }: LibraryCallSeen): void => {
    if (!isDiscarded || !accumulations().has(node.name)) return;
    const path = regions.flatMap(({ kind, at }) => (kind === "call" ? at.start : [])).join();
    const loop = contendedLoop(operands[0], regions);
    const [target = node] = node.arguments;
    remember(verdicts, node, () => new Map()).set(
      path,
      loop && { entry, call: node.span, target: target.span, loop: loop.at },
    );
  };
  const body = bodyOfEntry(entry);
  if (body && trace(body, { libraryCall }))
    return [...verdicts.values()].flatMap((byPath) => [...byPath.values()].flatMap((found) => found ?? []));
  noteTooLarge(context, entry);
  return [];
}

export const contendedAtomics: Analysis<readonly ContendedAtomic[]> = defineAnalysis({
  name: "metal/contended-atomics",
  language: "metal",
  compute(context) {
    const names = accumulations();
    const views = context
      .get(units)
      .views.filter(({ unit }) => unit.items.some((it) => it.kind !== "instantiation" && it.mentions(names)));
    return (views.length > 0 ? context.get(entryPoints) : [])
      .filter(({ item, view }) => views.includes(view) && mentionsOf(view.unit).holds(item, names))
      .flatMap((entry) => contendedIn(entry, context));
  },
});
