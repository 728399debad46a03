// Barriers and SIMD-group operations that only some of the threads which they need arrive at.

import { placeKey, type Span } from "../../../core/source.js";
import { SIMD_WIDTH } from "../../gpu.js";
import type { Barrier, Collective, Doubt, ThreadState } from "../interp/events.js";
import { agree, EVERY_THREAD, type Inputs, simdGroupOf } from "../interp/lanes.js";
import type { Mask } from "../interp/mask.js";
import { GUESSED, Taint, UNCERTAIN } from "../interp/values.js";
import { callsOf, findDoubt, isUnexplained, trailOf } from "./accesses.js";
import type { Witnesses } from "./witnesses.js";

function differsWithin(scope: Barrier["scope"], mask: Mask, inputs: Inputs): boolean {
  if (scope === "threadgroup") return !mask.agreesOn(inputs);
  if (!inputs || (inputs !== EVERY_THREAD && inputs.simdForm.isUniform)) return false;
  return mask.bySimdGroup().some((group) => group.some((thread) => !agree(inputs, group[0] ?? 0, thread)));
}

/** A condition on data that can differ between the active threads of the threadgroup, or of one SIMD-group. */
function splittingDoubt(
  { doubt, mask }: ThreadState,
  scope: Barrier["scope"],
  counts: (doubt: Doubt) => boolean,
): Doubt | undefined {
  return findDoubt(doubt, (candidate) => {
    const { taint, inputs } = candidate.condition;
    return counts(candidate) && !(taint & (Taint.Opaque | Taint.Exchanged)) && differsWithin(scope, mask, inputs);
  });
}

/** A loop such as `for (i = tid; i < 256; i += size)` parts the threads at one size and not at another. */
const partsAtLoop = ({ trail }: ThreadState, at: Span): boolean =>
  trailOf(trail).some(({ node }) => node.kind === "loop" && node.condition?.span === at);

export class DivergenceTracker {
  /** Barriers that threads missed by returning from a helper. That is legal only if they then finish. */
  private missed: { readonly thread: number; readonly report: () => void }[] = [];

  constructor(
    private readonly size: number,
    private readonly isSteered: boolean,
    private readonly witnesses: Witnesses,
  ) {}

  /** The threads go on working, so they had not finished. */
  activity({ mask }: ThreadState): void {
    if (this.missed.length === 0) return;
    for (const { thread, report } of this.missed) if (mask.has(thread)) report();
    this.missed = this.missed.filter(({ thread }) => !mask.has(thread));
  }

  barrier(barrier: Barrier): void {
    this.activity(barrier);
    const { mask, returned, at, trail } = barrier;
    if ((mask.isWhole && !barrier.doubt) || isUnexplained(barrier)) return;
    const scope = barrier.scope === "threadgroup" ? "threadgroup" : "SIMD-group";
    const report = (partsAt: Span, threads: readonly [number, number] | undefined, taint: number): void =>
      this.witnesses.add(
        { kind: "divergent-barrier", at, calls: callsOf(trail), scope, partsAt, threads },
        {
          isGuessed: (taint & GUESSED) !== 0,
          needs: !threads || (partsAtLoop(barrier, partsAt) && !(taint & GUESSED)) ? [placeKey(at)] : undefined,
        },
      );
    const doubt = splittingDoubt(barrier, barrier.scope, ({ kind }) => kind !== "return");
    if (doubt) report(doubt.at, undefined, Taint.Data);
    const { parting } = mask;
    if (doubt || !parting || parting.taint & Taint.Opaque) return;

    const firstLanes = new Map(mask.bySimdGroup().map(([first = 0]) => [simdGroupOf(first), first]));
    for (let thread = 0; thread < this.size; thread++) {
      const waiter = scope === "threadgroup" ? mask.threads[0] : firstLanes.get(simdGroupOf(thread));
      if (waiter === undefined || mask.has(thread)) continue;
      const departure = returned.find((it) => it.mask.has(thread));
      if (departure?.endsThread) continue;
      if (departure) this.missed.push({ thread, report: () => report(departure.at, [waiter, thread], parting.taint) });
      else report(parting.at, [waiter, thread], parting.taint);
      return;
    }
  }

  /** An active thread, and an inactive one whose value it needs. */
  private lacking({ kind, name, source, mask }: Collective): readonly [number, number] | undefined {
    const groups = mask.bySimdGroup();
    const isMissing = (thread: number | undefined): thread is number =>
      thread !== undefined && thread < this.size && !mask.has(thread);
    const isAlwaysSo = !((mask.parting?.taint ?? 0) & UNCERTAIN);
    if (kind === "reduction" && !(isAlwaysSo && groups.every((group) => group.length === 1))) return undefined;
    for (const group of groups) {
      if (group.length === SIMD_WIDTH) continue;
      const [first = 0] = group;
      // A tree that shuffles down collects in the first lane, and what the others read is not used.
      const readers = name.endsWith("_down") ? [first] : name.endsWith("_up") ? group.slice(-1) : group;
      const reader = source ? readers.find((thread) => isMissing(source(thread, group))) : first;
      const lanes = Array.from({ length: SIMD_WIDTH }, (_, lane) => simdGroupOf(first) * SIMD_WIDTH + lane);
      const absent = reader === undefined ? undefined : source ? source(reader, group) : lanes.find(isMissing);
      if (reader !== undefined && absent !== undefined) return [reader % SIMD_WIDTH, absent % SIMD_WIDTH];
    }
    return undefined;
  }

  collective(collective: Collective): void {
    const { kind, mask, at, name, trail } = collective;
    if (kind === "other" || (mask.isWhole && !collective.doubt) || isUnexplained(collective)) return;
    const needsOthers = kind !== "reduction" && name !== "simd_broadcast_first";
    const doubt = needsOthers ? splittingDoubt(collective, "simd-group", () => true) : undefined;
    const lanes = mask.isWhole || (mask.parting?.taint ?? 0) & Taint.Opaque ? undefined : this.lacking(collective);
    const partsAt = lanes ? mask.parting?.at : doubt?.at;
    if (!partsAt) return;
    const isGuessed = !lanes || ((mask.parting?.taint ?? 0) & Taint.Argument) !== 0;
    // A test such as `i > 0 && i < n` also rests on an argument, but leaves out the first lane whatever that is.
    const isPartedByGuess = lanes !== undefined && isGuessed && (this.isSteered || mask.first === 0);
    this.witnesses.add(
      {
        kind: "inactive-lanes",
        at,
        calls: callsOf(trail),
        operation: name,
        sort: kind,
        partsAt,
        lanes,
        isPartedByGuess,
      },
      { isGuessed },
    );
  }
}
