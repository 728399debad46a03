// A SIMD-group's reduction that stands for the threadgroup's, judged by what is known of the kernel's launch.

import { type Analysis, type AnalysisContext, defineAnalysis } from "../../../core/analysis.js";
import { wordSet } from "../../../core/words.js";
import { SIMD_WIDTH } from "../../gpu.js";
import { bodyOfEntry } from "../flow/body-index.js";
import { type LaneReduction, laneReductionsIn, REDUCTION_WORDS } from "../flow/lane-reductions.js";
import { hostLaunches } from "../hosts/launches.js";
import { hasThreadgroups } from "../kernels/entry-instances.js";
import { type EntryPoint, entryPoints } from "../kernels/entry-points.js";
import { parametersWith, takesInput } from "../kernels/inputs.js";
import { instances } from "../kernels/instances.js";
import { genericInstance } from "../sema/index.js";
import { mentionsOf } from "../units/mentions.js";
import { allLaunchesOf } from "./instances.js";
import { type Kernel, kernelOf } from "./kernel.js";
import { shapeOf, threadsIn } from "./launch.js";

export interface PartialReduction extends LaneReduction {
  readonly kernel: string;
  /** The threadgroup's size, where something states it. */
  readonly threads: number | undefined;
}

const THREAD_INDICES = wordSet("thread_index_in_threadgroup thread_position_in_threadgroup thread_position_in_grid");
const SIMD_GROUP_INDEX = wordSet("simdgroup_index_in_threadgroup");
const POSITIONS = wordSet("thread_position_in_threadgroup thread_position_in_grid");

/** A kernel that goes by its place along `x` reduces each row of the threadgroup apart. */
function statedThreads({ instance, launch }: Kernel): number | undefined {
  if (launch.sizeBasis === "guess") return undefined;
  const isByRows = parametersWith(instance, POSITIONS).some(({ type }) => type.kind === "vector");
  return isByRows ? launch.shape[0] : threadsIn(launch.shape);
}

/** One that knows only its SIMD-group and lane mostly gives each SIMD-group a row, so its helpers are not worth typing. */
function mayReduceAcrossGroups(entry: EntryPoint): boolean {
  const { item, view } = entry;
  if (!mentionsOf(view.unit).holds(item, REDUCTION_WORDS)) return false;
  const takes = (names: ReadonlySet<string>): boolean => takesInput(genericInstance(entry), item, names);
  return takes(THREAD_INDICES) || (item.mentions(REDUCTION_WORDS) && takes(SIMD_GROUP_INDEX));
}

function partialIn(entry: EntryPoint, context: AnalysisContext): PartialReduction[] {
  const { item, view, declaration } = entry;
  const body = mayReduceAcrossGroups(entry) ? bodyOfEntry(entry) : undefined;
  const found = body ? laneReductionsIn(body) : [];
  if (found.length === 0) return [];
  const launches = allLaunchesOf(item, view.unit, context.get(hostLaunches));
  // A size that the host works out as it runs may be larger than any that it writes.
  const dispatched = launches.every(({ sides }) => sides)
    ? launches
    : launches.filter(({ sides }) => sides && threadsIn(shapeOf(sides)) > SIMD_WIDTH);
  const sizes = Array.from(
    context.get(instances).of(
      entry,
      declaration.attributes.flatMap((it) => it.arguments),
    ),
    (made) =>
      (dispatched.length > 0 ? dispatched : [undefined]).map((host) =>
        statedThreads(kernelOf(made, item, context.settings.metal, false, host)),
      ),
  )
    .flat()
    .filter((size) => size !== undefined);
  const threads = sizes.length > 0 ? Math.max(...sizes) : undefined;
  return (threads ?? Infinity) > SIMD_WIDTH ? found.map((it) => ({ ...it, kernel: declaration.name, threads })) : [];
}

export const partialReductions: Analysis<readonly PartialReduction[]> = defineAnalysis({
  name: "metal/partial-reductions",
  language: "metal",
  compute: (context) =>
    context
      .get(entryPoints)
      .filter(({ stage }) => hasThreadgroups(stage))
      .flatMap((entry) => partialIn(entry, context)),
});
