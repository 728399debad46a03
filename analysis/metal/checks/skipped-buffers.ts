// The buffer indices that an entry point leaves out between two that it takes.

import { type Analysis, defineAnalysis } from "../../../core/analysis.js";
import { hostUse } from "../hosts/explained.js";
import { indicesOf } from "../hosts/indices.js";
import { type Binding, programBindings, slotsTakenBy } from "../kernels/bindings.js";
import { type EntryPoint, entryPoints } from "../kernels/entry-points.js";
import { genericInstance } from "../sema/index.js";

export interface SkippedBuffers {
  readonly entry: EntryPoint;
  readonly first: number;
  readonly last: number;
  readonly below: Binding;
  readonly above: Binding;
}

const isBuffer = ({ table }: Binding): boolean => table === "buffer";

const readsVertexBuffers = ({ stage, declaration }: EntryPoint): boolean =>
  stage !== "fragment" &&
  declaration.parameters.some(({ attributes }) => attributes.some((it) => it.name === "stage_in"));

/** The argument in each slot; nothing where an index is unknown or a vertex descriptor may use the holes. */
function slotsOf(entry: EntryPoint): (Binding | undefined)[] {
  const buffers = indicesOf(genericInstance(entry)).bindings.filter(isBuffer);
  if (buffers.some(({ written, index, count }) => written && (index === undefined || count === undefined))) return [];
  const slots: (Binding | undefined)[] = [];
  for (const binding of buffers) for (const slot of slotsTakenBy(binding)) slots[slot] = binding;
  return slots[0]?.written && readsVertexBuffers(entry) ? [] : slots;
}

function skippedBy(entry: EntryPoint): SkippedBuffers[] {
  const taken = slotsOf(entry).flatMap((binding, slot) => (binding ? { binding, slot } : []));
  return taken.flatMap(({ binding: above, slot }, position) => {
    const previous = taken[position - 1];
    if (!previous || slot === previous.slot + 1) return [];
    const shared = programBindings(entry.view.unit).filter(isBuffer).flatMap(slotsTakenBy);
    if (shared.some((index) => index > previous.slot && index < slot)) return [];
    return { entry, first: previous.slot + 1, last: slot - 1, below: previous.binding, above };
  });
}

/** Without those that the host is seen to skip too. */
export const skippedBuffers: Analysis<readonly SkippedBuffers[]> = defineAnalysis({
  name: "metal/skipped-buffers",
  language: "metal",
  compute: ({ get }) =>
    get(entryPoints)
      .flatMap(skippedBy)
      .filter(({ entry, above }) => !get(hostUse).bindsAsDeclared(entry, above.name)),
});
