// Entry points that declare more threadgroup memory than a GPU has.

import { type Analysis, defineAnalysis } from "../../../core/analysis.js";
import { placeKey } from "../../../core/source.js";
import { MAX_THREADGROUP_BYTES } from "../../gpu.js";
import type { EntryInstance } from "../kernels/entry-instances.js";
import { type EntryPoint, entryPoints } from "../kernels/entry-points.js";
import { type Instances, instances } from "../kernels/instances.js";
import { type Allocation, allocationsOf, mostBytesOf, storageSyntaxOf } from "../kernels/storage.js";
import { isCompiled } from "../units/checked-items.js";

export interface MemoryUsage {
  readonly instance: EntryInstance;
  /** The largest first. */
  readonly allocations: readonly Allocation[];
  readonly bytes: number;
}

function usageOf(instance: EntryInstance): MemoryUsage {
  const mayPass = mostBytesOf(instance.instance) > MAX_THREADGROUP_BYTES;
  const allocations = mayPass
    ? allocationsOf(instance.instance).sort((first, second) => second.bytes - first.bytes)
    : [];
  return { instance, allocations, bytes: allocations.reduce((sum, { bytes }) => sum + bytes, 0) };
}

/** One use of a macro may make every combination of types and shapes, from which the host picks those that fit. */
function firstOverLimit(entry: EntryPoint, { of }: Instances): MemoryUsage | undefined {
  const asked = storageSyntaxOf(entry.declaration);
  const fitting = new Set<string | undefined>();
  const excessive = new Map<string | undefined, MemoryUsage>();
  for (const instance of asked.length > 0 ? of(entry, asked, (at) => fitting.has(placeKey(at))) : []) {
    const place = instance.instantiatedAt && placeKey(instance.instantiatedAt);
    const usage = usageOf(instance);
    if (usage.bytes <= MAX_THREADGROUP_BYTES) fitting.add(place);
    else if (!excessive.has(place)) excessive.set(place, usage);
  }
  return [...excessive].find(([place]) => !fitting.has(place))?.[1];
}

/** One instance of each. */
export const excessMemory: Analysis<readonly MemoryUsage[]> = defineAnalysis({
  name: "metal/excess-memory",
  language: "metal",
  compute: ({ get }) =>
    get(entryPoints)
      .filter(isCompiled)
      .flatMap((entry) => firstOverLimit(entry, get(instances)) ?? []),
});
