// Keeps those witnesses of a run that no other plausible launch explains away.

import { memoizeWeakly } from "../../../core/memo.js";
import { MAX_THREADS, SIMD_WIDTH } from "../../gpu.js";
import { isForSeveralGroups } from "./grid-indices.js";
import { shapeFor } from "./kernel.js";
import { type Launch, type Shape, threadsIn } from "./launch.js";
import type { KernelResults } from "./results.js";
import type { Run } from "./run.js";
import type { Runner } from "./runner.js";
import { hazardKey, type Witness } from "./witnesses.js";

const USUAL_SIZES = [64, 128, 256, 512, 1024];
const OTHER_SCALES = [32, 4];
const LEAST_SCALE = 1;
const FLAT_SHAPES: readonly Shape[] = [
  [8, 8, 1],
  [16, 16, 1],
  [32, 2, 1],
  [32, 4, 1],
  [32, 8, 1],
  [32, 32, 1],
];

/** The leaders of its SIMD-groups leave results for all to read, in a kernel that numbers or counts those groups. */
function isForSeveralSimdGroups(run: Run): boolean {
  const { overlaps, leaderOverlaps } = run.races;
  if (leaderOverlaps.size < overlaps.size || !run.barrierScopes.has("threadgroup")) return false;
  return run.kernel.tellsSimdGroupsApart || [...leaderOverlaps.values()].some((region) => run.readsBySize(region));
}

/** Its SIMD-groups write the same cells, or its lanes wait for each other and for nobody else. */
function mayBeOneSimdGroup(run: Run): boolean {
  const { kernel, launch, barrierScopes, races, hasFilledArray } = run;
  if (races.overlaps.size > 0) return !isForSeveralSimdGroups(run);
  if (!kernel.usesSimdGroups && (races.overlappingPasses || races.hasRepeatedWork)) return true;
  if (kernel.tellsSimdGroupsApart) return false;
  const isByArrays = launch.sizeBasis === "arrays" || hasFilledArray;
  const waitsByLanes = barrierScopes.has("simd-group") && !barrierScopes.has("threadgroup");
  return waitsByLanes && !isByArrays;
}

function otherShapes(run: Run): readonly Shape[] {
  const { kernel, launch } = run;
  if (launch.sizeBasis === "stated" || launch.sizeBasis === "attribute") {
    const threads = threadsIn(launch.shape);
    return kernel.dimensions === 1 || (launch.sizeBasis === "stated" && !launch.isShapeOpen)
      ? []
      : [[threads, 1, 1], ...FLAT_SHAPES.filter((shape) => threadsIn(shape) === threads)];
  }
  const sizes = mayBeOneSimdGroup(run) ? [SIMD_WIDTH, ...USUAL_SIZES] : USUAL_SIZES;
  const shapes = [...sizes.map((threads) => shapeFor(threads, kernel)), ...(kernel.dimensions > 1 ? FLAT_SHAPES : [])];
  if (kernel.mayBeFlat && run.races.overlaps.size > 0)
    shapes.unshift(...[threadsIn(launch.shape), ...sizes].map((threads): Shape => [threads, 1, 1]));
  // Far more threads are worth trying only where these left cells unwritten.
  const leavesCells = run.initialization.unwrittenReads.size > 0;
  // An array that a guessed argument overran too may have been no limit on the size.
  const isLimited = launch.sizeBasis === "arrays" && !(leavesCells && launch.assignments.size > 0);
  const growth = isLimited ? 1 : leavesCells ? MAX_THREADS : 2;
  const most = Math.min(kernel.ceiling, threadsIn(launch.shape) * growth);
  return shapes.filter((shape) => threadsIn(shape) <= most);
}

/** Other launches that the kernel may have been written for. Almost every correct kernel assumes something of its own. */
function alternativesTo(run: Run, open: readonly Witness[]): readonly Launch[] {
  const { launch } = run;
  const shapes = new Map(otherShapes(run).map((shape) => [shape.join(), shape]));
  shapes.delete(launch.shape.join());
  const restsOnArguments = open.some((witness) => witness.restsOnArguments);
  const scales = run.isUnfit ? [...OTHER_SCALES, LEAST_SCALE] : restsOnArguments ? OTHER_SCALES : [];
  const isBeyondArrays = (shape: Shape): boolean =>
    launch.sizeBasis === "arrays" && threadsIn(shape) > threadsIn(launch.shape);
  return [
    ...[...shapes.values()].map(
      (shape): Launch => ({ ...launch, shape, sizeBasis: isBeyondArrays(shape) ? "guess" : launch.sizeBasis }),
    ),
    ...scales.filter((scale) => scale < launch.scale).map((scale) => ({ ...launch, scale })),
  ];
}

/** How many signs a run shows that the kernel was not written for its launch. */
const misfitSignsOf = (run: Run): number =>
  (run.isUnfit ? 1000 : 0) +
  10 * (run.races.overlaps.size + Number(run.races.overlappingPasses !== undefined)) +
  run.initialization.unwrittenReads.size;

/** A launch that leaves an array part empty, where its unwritten cells would not have been noticed. */
const mayHideMisfit = (run: Run, best: Run): boolean =>
  run.initialization.isPartial && best.hasFilledArray && !run.hasFilledArray;

/** Each access in the witnesses of a run, with the kind of its hazard. */
const accessesInWitnesses = memoizeWeakly(
  (run: Run): ReadonlySet<string> =>
    new Set(
      [...run.witnesses.byKey.values()].flatMap(({ hazard, needs = [] }) =>
        needs.map((accessId) => `${hazard.kind} ${accessId}`),
      ),
    ),
);

function refutes(run: Run, { key, needs, hazard }: Witness): boolean {
  if (!needs || run.witnesses.byKey.has(key) || !run.hasExercised(needs)) return false;
  return !needs.some((accessId) => accessesInWitnesses(run).has(`${hazard.kind} ${accessId}`));
}

/** A return is to blame for a cell that is left unwritten, or unread, if it is not left so when nobody returns. */
function checkEarlyReturns(run: Run, runner: Runner, results: KernelResults): void {
  const suspects = run.initialization.suspects().filter(({ hazard }) => !results.found.has(hazardKey(hazard)));
  if (suspects.length === 0) return;
  const without = runner.run({ ...run.launch, ignoresEarlyReturns: true });
  for (const { accessId, hazard } of suspects) {
    const { initialization } = without;
    const isMended =
      hazard.skipped === "write" ? initialization.wasWritten(accessId) : initialization.wasCollected(accessId);
    if (without.hasExercised([accessId]) && isMended) results.record(run, { hazard, isGuessed: false });
  }
}

/** Arguments that are large enough for a second threadgroup to pass its bounds guard. */
const SECOND_GROUP_SCALE = 4 * MAX_THREADS;

function checkGridIndices(run: Run, runner: Runner, results: KernelResults): void {
  if (!run.gridIndices.isUsed || run.launch.isSteered || run.kernel.hasGuessedTemplate) return;
  if (!isForSeveralGroups(run.kernel)) return;
  const { outside } = runner.run({ ...run.launch, group: 1, scale: SECOND_GROUP_SCALE }).gridIndices;
  if (outside) results.record(run, { hazard: outside, isGuessed: false });
}

/** An update that one thread makes is a race if the next threadgroup makes it too, at the same address. */
function checkOtherGroups(run: Run, runner: Runner, results: KernelResults): void {
  const updates = run.device.groupUpdates.filter(({ hazard }) => !results.found.has(hazardKey(hazard)));
  if (updates.length === 0 || !run.kernel.tellsGroupsApart || run.launch.isSteered) return;
  const { groupUpdates } = runner.run({ ...run.launch, group: 1 }).device;
  for (const { accessId, offset, hazard } of updates) {
    if (groupUpdates.some((other) => other.accessId === accessId && other.offset === offset))
      results.record(run, { hazard, isGuessed: false });
  }
}

function stands(witness: Witness, best: Run, rivals: readonly Run[]): boolean {
  const { kind } = witness.hazard;
  if (best.kernel.hasGuessedTemplate && (kind === "out-of-bounds" || kind === "uninitialized")) return false;
  if (kind === "uninitialized" && best.launch.isSteered) return false;
  // Writes that land on one cell leave others unwritten, which is the same defect.
  if (kind === "uninitialized" && best.races.leaderOverlaps.size > 0) return false;
  return !witness.needs || !(best.isUnfit || rivals.some((other) => refutes(other, witness)));
}

/** The index alone is the fault, where no barrier would mend it. */
const blamesIndex = ({ hazard }: Witness): boolean =>
  hazard.kind === "out-of-bounds" || (hazard.kind === "race" && hazard.remedy.kind === "separate");

function isShownBy(run: Run, witness: Witness): boolean {
  const { needs, key, hazard } = witness;
  if (!needs) return run.witnesses.byKey.has(key);
  // Only the first such read of a variable becomes a witness, and that may now be another.
  return (hazard.kind === "uninitialized" && run.initialization.unwrittenReads.has(needs[0])) || !refutes(run, witness);
}

function asFoundBy({ unsettledAccesses }: Run, witness: Witness): Witness {
  const { hazard } = witness;
  const accesses = hazard.kind === "race" && blamesIndex(witness) ? [hazard.first, hazard.second] : [];
  return accesses.some(({ at }) => unsettledAccesses.has(at)) ? { ...witness, isGuessed: true } : witness;
}

function asUnchecked(witness: Witness): Witness {
  const { hazard } = witness;
  if (hazard.kind === "out-of-bounds" && hazard.loopAt) return { ...witness, hazard: { ...hazard, isInferred: true } };
  return witness;
}

/** A witness may come from what a run inferred of skipped code, or from an arm that its guesses avoided. Gives those that hold. */
function checkThoroughly(
  run: Run,
  all: readonly Witness[],
  runner: Runner,
  results: KernelResults,
): readonly Witness[] {
  const { disproved } = runner;
  const isDoubted = (witness: Witness): boolean =>
    (run.hasSkipped || blamesIndex(witness)) && !results.found.has(witness.key) && !disproved.has(witness.key);
  const doubted = all.filter(isDoubted);
  const thorough = doubted.length > 0 ? runner.thoroughly(run, doubted) : undefined;
  for (const witness of doubted) if (thorough && !isShownBy(thorough, witness)) disproved.add(witness.key);
  const standing = all.filter(({ key }) => !disproved.has(key));
  if (thorough) return standing.map((witness) => asFoundBy(thorough, witness));
  if (doubted.length === 0 || !run.hasSkipped) return standing;
  results.noteGap("a report could not be checked by a run that skips nothing");
  return standing.map((witness) => (run.hasInferred && doubted.includes(witness) ? asUnchecked(witness) : witness));
}

/** Records the witnesses that stand. Gives the run under the launch that fits the kernel best. */
export function confirm(run: Run, parent: Run | undefined, runner: Runner, results: KernelResults): Run {
  const isOpen = ({ key, needs }: Witness): boolean =>
    needs !== undefined && !results.found.has(key) && !results.dismissed.has(key);
  const open = parent && run.isUnfit ? [] : [...run.witnesses.byKey.values()].filter(isOpen);
  const runs = [run];
  for (const launch of open.length > 0 || (run.isUnfit && !parent) ? alternativesTo(run, open) : []) {
    if (results.isSpent) break;
    runs.push(runner.run(launch));
  }
  const exercisesAll = (other: Run): boolean => open.every(({ needs }) => !needs || other.hasExercised([needs[0]]));
  const best = runs.filter(exercisesAll).reduce((a, b) => (misfitSignsOf(b) < misfitSignsOf(a) ? b : a), run);
  const rivals = [...runs, ...(parent ? [parent] : [])].filter(
    (other) => other !== best && misfitSignsOf(other) <= misfitSignsOf(best) && !mayHideMisfit(other, best),
  );

  const standing = [...best.witnesses.byKey.values()].filter(
    (witness) => !results.dismissed.has(witness.key) && stands(witness, best, rivals),
  );
  for (const witness of checkThoroughly(best, standing, runner, results)) results.record(best, witness);
  // A loop that steps by 256 says that there are no more threads, so what more would do is no gap.
  const isPastStride = run.races.overlappingPasses && misfitSignsOf(best) === 0;
  for (const witness of open) {
    const { key } = witness;
    if (results.found.has(key) || results.dismissed.has(key) || runner.disproved.has(key)) continue;
    if (best.isUnfit) continue;
    // Another steered run may yet show it with nothing against it.
    if (!parent) results.dismissed.add(key);
    if (!isPastStride) results.noteDoubted(run, witness);
  }
  if (!best.isUnfit) checkEarlyReturns(best, runner, results);
  if (!best.isUnfit) checkGridIndices(best, runner, results);
  checkOtherGroups(best, runner, results);
  return best;
}
