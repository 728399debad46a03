// Whether two threads' accesses to one threadgroup cell are ordered, harmless, or a defect.
import type { Access, Barrier, Handoff } from "../interp/events.js";
import { agree, simdGroupOf } from "../interp/lanes.js";
import type { Mask } from "../interp/mask.js";
import { Num, type Provenance, Taint } from "../interp/values.js";
import { isConditional, isWrite, mayBeAlone, trailOf } from "./accesses.js";

/** How often the lanes of each SIMD-group have met. */
export interface SimdClock {
  readonly ofAll: number;
  readonly byGroup: readonly number[];
}

export const CLOCK_AT_START: SimdClock = { ofAll: 0, byGroup: [] };

export function advanced({ ofAll, byGroup }: SimdClock, mask: Mask): SimdClock {
  if (mask.isWhole) return { ofAll: ofAll + 1, byGroup };
  const counts = [...byGroup];
  for (const thread of mask.threads) counts[simdGroupOf(thread)] = (byGroup[simdGroupOf(thread)] ?? 0) + 1;
  return { ofAll, byGroup: counts };
}

const metBetween = (first: SimdClock, second: SimdClock, group: number): boolean =>
  first.ofAll !== second.ofAll || first.byGroup[group] !== second.byGroup[group];

/** An access, and the synchronisation that had happened before it. */
export interface TimedAccess {
  readonly access: Access;
  /** The threadgroup barriers so far that did not fence threadgroup memory. */
  readonly phase: number;
  /** Meetings of SIMD-groups without a fence, and with one. */
  readonly meetings: SimdClock;
  readonly fences: SimdClock;
  readonly lastSimdBarrier: Barrier | undefined;
  /** The branches so far that a guess took past or into a barrier. */
  readonly guessedBranches: number;
  /** All releases and acquires between the same two barriers, and how many of them came before it. */
  readonly handoffs: readonly Handoff[];
  readonly handoffsBefore: number;
  /** An atomic load that starts an update, as before a compare-exchange. */
  isPartOfUpdate: boolean;
}

const isAtomic = ({ kind }: Access): boolean => kind !== "read" && kind !== "write";

function atomicsCommute(first: TimedAccess, second: TimedAccess): boolean {
  const [a, b] = [first, second].map(({ access, isPartOfUpdate }) => (isPartOfUpdate ? "atomic-update" : access.kind));
  const isPolling = ({ access }: TimedAccess): boolean =>
    access.kind === "atomic-load" && access.trail?.node.kind === "loop";
  return a === b || isPolling(first) || isPolling(second);
}

function sameValue(first: Provenance | undefined, second: Provenance | undefined, one: number, other: number): boolean {
  if (!first || !second) return false;
  if (first instanceof Num && second instanceof Num && !first.fuzz && !second.fuzz)
    return first.at(one) === second.at(other);
  if (first.id !== second.id) return false;
  const mayAgree = first.taint & Taint.Exchanged && simdGroupOf(one) === simdGroupOf(other);
  return Boolean(mayAgree) || (agree(first.inputs, one, other) && agree(second.inputs, one, other));
}

/** `bins[key] += 1`. Any other index from data that is used twice may be one that no other thread has. */
export const isTally = ({ offset, operand }: Access): boolean =>
  operand !== undefined &&
  offset.fuzz !== undefined &&
  offset.fuzz.count > 1 &&
  (Number.isFinite(offset.fuzz.count) || (operand.taint === 0 && !operand.inputs));

function isHarmless(first: TimedAccess, one: number, second: TimedAccess, other: number): boolean {
  const [a, b] = [first.access, second.access];
  if (isAtomic(a) && isAtomic(b) && atomicsCommute(first, second)) return true;
  if (mayBeAlone(a) && mayBeAlone(b)) return true;
  if (a.offset.fuzz && b.offset.fuzz && a.offset.id === b.offset.id && !isTally(b) && !isAtomic(b)) return true;
  if (isWrite(a) && isWrite(b)) {
    // A scatter relies on its data to keep threads apart, and the analysis cannot see that data.
    const isScatter =
      (a.offset.fuzz && b.offset.fuzz) || (a === b && (a.doubt || (a.written?.taint ?? 0) & Taint.Opaque));
    return Boolean(isScatter) || sameValue(a.written, b.written, one, other);
  }
  // The reader wrote the same value there itself.
  const wroteItToo = a.mask.has(other) && !a.offset.fuzz && a.offset.at(other) === a.offset.at(one);
  return isWrite(a) && wroteItToo && !isConditional(a) && a.kind !== "atomic-update";
}

/** An acquire orders nothing unless its thread waits for the value, or goes on only if it is right. */
const isAwaited = (acquire: Handoff, { control }: Access): boolean =>
  (control & Taint.Data) !== 0 || trailOf(acquire.trail).some(({ node }) => node.kind === "loop");

/** The giver releases a flag after its access, and the taker has acquired that flag before its own. */
function isHandedOver(given: TimedAccess, giver: number, taken: TimedAccess, taker: number): boolean {
  const acquires = taken.handoffs
    .slice(0, taken.handoffsBefore)
    .filter(
      (it) => it.kind === "acquire" && it.mask.has(taker) && (isAwaited(it, taken.access) || isAtomic(taken.access)),
    );
  return given.handoffs
    .slice(given.handoffsBefore)
    .some(({ kind, mask, flag }) => kind === "release" && mask.has(giver) && acquires.some((it) => it.flag === flag));
}

/** `first` was made by thread `one` and comes earlier in the program; at least one of the two writes. */
export function judge(
  first: TimedAccess,
  one: number,
  second: TimedAccess,
  other: number,
): "race" | "unfenced" | undefined {
  if (one === other) return undefined;
  const group = simdGroupOf(one);
  const isSameGroup = group === simdGroupOf(other);
  if (isSameGroup && metBetween(first.fences, second.fences, group)) return undefined;
  const haveMet = first.phase !== second.phase || (isSameGroup && metBetween(first.meetings, second.meetings, group));
  const needsFence = isWrite(first.access) && !isWrite(second.access) && !isAtomic(second.access);
  if ((haveMet && !needsFence) || isHarmless(first, one, second, other)) return undefined;
  // The taker's branch may stand first in the text.
  const mayHandOver = first.handoffs.length > 0;
  if (mayHandOver && (isHandedOver(first, one, second, other) || isHandedOver(second, other, first, one)))
    return undefined;
  return haveMet ? "unfenced" : "race";
}
