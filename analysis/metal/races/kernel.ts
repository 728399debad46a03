// One instance of an entry point, with what its source says about how it is launched.

import type { MetalSettings } from "../../../core/analysis.js";
import type { Span } from "../../../core/source.js";
import { wordSet } from "../../../core/words.js";
import type { Item } from "../../../grammars/metal/unit.js";
import { walk } from "../../../grammars/metal/walk.js";
import { MAX_THREADS, SIMD_WIDTH } from "../../gpu.js";
import type { HostLaunch } from "../hosts/launches.js";
import { type EntryInstance, hasThreadgroups, stageOf } from "../kernels/entry-instances.js";
import { componentsUsed, parametersWith, takesInput, usesAny } from "../kernels/inputs.js";
import {
  bodyOf,
  constantValue,
  type FunctionInstance,
  isIndirect,
  lastPart,
  resolveArguments,
  type Type,
} from "../sema/index.js";
import { COLLECTIVE_NAMES } from "../stdlib/index.js";
import { mentionsOf } from "../units/mentions.js";
import { PER_THREAD_INPUTS } from "./inputs.js";
import { type Launch, newLaunch, type Shape, shapeOf, shapeWith, threadsIn } from "./launch.js";
import { sizeInComment } from "./stated-sizes.js";

export interface Kernel {
  readonly name: string;
  readonly instance: FunctionInstance;
  /** False for a helper that nothing calls, and for a graphics function: these run as one thread. */
  readonly isEntry: boolean;
  readonly hasGuessedTemplate: boolean;
  /** It reaches threadgroup memory, a barrier or a SIMD-group function. */
  readonly isCooperative: boolean;
  readonly tellsThreadsApart: boolean;
  readonly tellsSimdGroupsApart: boolean;
  /** It does more than declare their index or count. */
  readonly usesSimdGroups: boolean;
  readonly tellsGroupsApart: boolean;
  /** Its threadgroup arguments may outlive it, as in a render pass. */
  readonly sharesTileMemory: boolean;
  readonly hasUnreadableSize: boolean;
  /** How many components of a thread's position it uses. */
  readonly dimensions: number;
  /** It knows only its place in the grid, whose `y` and `z` may as well number whole threadgroups. */
  readonly mayBeFlat: boolean;
  /** The most threads that it may have. */
  readonly ceiling: number;
  readonly launch: Launch;
}

export const COOPERATIVE_WORDS: ReadonlySet<string> = new Set(["threadgroup", ...COLLECTIVE_NAMES]);

const SIMD_GROUP_INPUTS = wordSet("simdgroup_index_in_threadgroup simdgroups_per_threadgroup");
const GRID_INPUTS = wordSet("threadgroup_position_in_grid thread_position_in_grid");
const SHAPE_INPUTS = wordSet("thread_position_in_threadgroup threads_per_threadgroup");
const BEYOND_LANE_INPUTS = new Set([...PER_THREAD_INPUTS].filter((name) => name !== "thread_index_in_simdgroup"));
const LOCAL_POSITION = wordSet("thread_position_in_threadgroup");
const FLAT_INDICES = wordSet("thread_index_in_threadgroup simdgroup_index_in_threadgroup");
const POSITIONS = new Set([...SHAPE_INPUTS, "thread_position_in_grid"]);

/** Enough for SIMD-groups to differ, and few enough to run fast. */
const USUAL_THREADS = 128;

/** Where a kernel knows its place in the threadgroup, its place in the grid says nothing more of the shape. */
function dimensionsOf(instance: FunctionInstance): number {
  const vectors = (names: ReadonlySet<string>) =>
    parametersWith(instance, names).filter(({ type }) => type.kind === "vector");
  const knowsItsPlace = vectors(LOCAL_POSITION).length > 0 || parametersWith(instance, FLAT_INDICES).length > 0;
  const positions = vectors(knowsItsPlace ? SHAPE_INPUTS : POSITIONS);
  if (positions.length === 0) return 1;
  const components = componentsUsed(instance, positions);
  if (components.has(2)) return 3;
  return components.has(1) || !components.has(0) ? 2 : 1;
}

/** A kernel that is launched with one thread or one SIMD-group often declares the usual arguments all the same. */
function ignores(instance: FunctionInstance, inputs: ReadonlySet<string>): boolean {
  const declared = parametersWith(instance, inputs);
  return declared.length > 0 && !usesAny(instance, declared);
}

const isTileMemory = (type: Type): boolean =>
  isIndirect(type)
    ? type.space === "threadgroup_imageblock"
    : type.kind === "struct" && type.scope.isLibrary && type.declaration.name === "imageblock";

export function attributeSize({ attributes, instance }: EntryInstance, wanted: string): Shape | undefined {
  const sides = attributes
    .findLast(({ name }) => name === wanted)
    ?.arguments.map((side) => constantValue(side, instance.scope));
  return sides?.every((side) => side !== undefined) && isPossible(sides) ? shapeOf(sides) : undefined;
}

const EXECUTION_SCOPE = wordSet("execution_simdgroups");

/** A tensor operation for several SIMD-groups, `execution_simdgroups<4>`, needs all those of the threadgroup. */
function threadsOfOperations({ declaration, scope }: FunctionInstance, item: Item): number | undefined {
  if (!item.mentions(EXECUTION_SCOPE)) return undefined;
  let groups = 1;
  walk(declaration, (node) => {
    const part = node.kind === "named-type" || node.kind === "name" ? lastPart(node.name) : undefined;
    const [count] =
      part && EXECUTION_SCOPE.has(part.text) ? resolveArguments(part.arguments ?? [], scope.tentative()) : [];
    if (count?.kind === "constant") groups = Math.max(groups, count.value ?? 1);
  });
  return groups > 1 && isPossible([groups * SIMD_WIDTH]) ? groups * SIMD_WIDTH : undefined;
}

/** As stated in the configuration or in a comment. */
function statedSides(
  entry: EntryInstance,
  item: Item,
  { threadgroupSize }: MetalSettings,
): readonly number[] | undefined {
  const configured = [entry.hostName, entry.instance.declaration.name].find((name) =>
    Object.hasOwn(threadgroupSize, name),
  );
  if (configured !== undefined) return [threadgroupSize[configured] ?? []].flat();
  const places: Span[] = [...(entry.instantiatedAt ? [entry.instantiatedAt] : []), item.span, item.writtenAt];
  return places.map(sizeInComment).find(Boolean);
}

const isPossible = (sides: readonly number[]): boolean =>
  sides.length > 0 && threadsIn(shapeOf(sides)) >= 1 && threadsIn(shapeOf(sides)) <= MAX_THREADS;

/** Where a kernel numbers its SIMD-groups and also uses `y`, a row is usually one SIMD-group. */
export function shapeFor(
  threads: number,
  { dimensions, tellsSimdGroupsApart }: Pick<Kernel, "dimensions" | "tellsSimdGroupsApart">,
): Shape {
  const isByRows = dimensions === 2 && tellsSimdGroupsApart && threads % SIMD_WIDTH === 0;
  return isByRows ? [SIMD_WIDTH, threads / SIMD_WIDTH, 1] : shapeWith(threads, dimensions);
}

/** The size comes from, in order: the user, the host, an attribute, a guess. */
export function kernelOf(
  entry: EntryInstance,
  item: Item,
  settings: MetalSettings,
  hasGuessedTemplate: boolean,
  dispatched?: HostLaunch,
): Kernel {
  const { instance } = entry;
  const { declaration, scope } = instance;
  const mentions = mentionsOf(scope.program.unit);
  const isEntry = hasThreadgroups(stageOf(entry.attributes));
  const takes = (words: ReadonlySet<string>): boolean => takesInput(instance, item, words);
  const traits = {
    tellsThreadsApart: isEntry && takes(PER_THREAD_INPUTS) && !ignores(instance, PER_THREAD_INPUTS),
    tellsSimdGroupsApart: takes(SIMD_GROUP_INPUTS),
    usesSimdGroups: takes(SIMD_GROUP_INPUTS) && !ignores(instance, SIMD_GROUP_INPUTS),
    tellsGroupsApart: isEntry && takes(GRID_INPUTS),
    sharesTileMemory: !isEntry || instance.parameters.some(({ type }) => isTileMemory(type)),
    dimensions: dimensionsOf(instance),
    mayBeFlat: !takes(SHAPE_INPUTS),
  };
  const byUser = statedSides(entry, item, settings);
  // A size that no GPU takes has a report of its own.
  const isTaken = !byUser && dispatched?.sides !== undefined && isPossible(dispatched.sides);
  const host = dispatched && !byUser ? { ...dispatched, sides: isTaken ? dispatched.sides : undefined } : undefined;
  const sides = byUser ?? host?.sides ?? attributeSize(entry, "required_threads_per_threadgroup");
  const stated = sides && isPossible(sides) ? shapeOf(sides) : undefined;
  const isShapeOpen = sides?.length === 1 && !isTaken && traits.dimensions > 1;
  const declared = attributeSize(entry, "max_total_threads_per_threadgroup")?.[0];
  const hasArrays = bodyOf(instance)?.variables.some(({ space }) => space === "threadgroup");
  const knowsLanesOnly = !takes(BEYOND_LANE_INPUTS);
  const operating = threadsOfOperations(instance, item);
  const threads = operating ?? declared ?? (knowsLanesOnly ? SIMD_WIDTH : hasArrays ? MAX_THREADS : USUAL_THREADS);
  const launch = !isEntry
    ? newLaunch([1, 1, 1], "guess")
    : stated
      ? newLaunch(isShapeOpen ? shapeFor(stated[0], traits) : stated, "stated", isShapeOpen)
      : newLaunch(shapeFor(threads, traits), threads === declared ? "attribute" : "guess");
  const isCooperative = isEntry && mentions.holds(item, COOPERATIVE_WORDS);
  const ceiling = operating ?? declared ?? MAX_THREADS;
  return {
    name: declaration.name,
    instance,
    isEntry,
    hasGuessedTemplate,
    isCooperative,
    ...traits,
    ceiling,
    launch: isEntry ? { ...launch, host } : launch,
    hasUnreadableSize: sides !== undefined && !stated,
  };
}
