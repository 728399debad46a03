// The witness analysis: runs each kernel's threads for concrete ids, and reports only what two of them can show.

import { type Analysis, type AnalysisContext, defineAnalysis } from "../../../core/analysis.js";
import type { Gap } from "../../../core/gap.js";
import { LimitExceeded } from "../../../core/limit.js";
import { lineOf, placeKey, type SourceFile, type Span } from "../../../core/source.js";
import type { Node } from "../../../grammars/metal/tree.js";
import type { Item, TranslationUnit } from "../../../grammars/metal/unit.js";
import { hostLaunches, keyOfLaunch } from "../hosts/launches.js";
import { markedKernel } from "../kernels/marked-kernels.js";
import { BARRIER_NAMES } from "../stdlib/index.js";
import { hasHoles, runnableUnits } from "../units/holes.js";
import type { Units } from "../units/index.js";
import { mentionsOf } from "../units/mentions.js";
import { type Defect, Defects, isDueTo } from "./defects.js";
import { Exploration } from "./exploration.js";
import { type Hazard, placesOf, type Threads, type Witnessed } from "./hazards.js";
import { allLaunchesOf, kernelsOf, type Launched, type Launching } from "./instances.js";
import { type KernelSource, kernelSourcesOf, mayHaveHazards } from "./kernel-sources.js";
import { barrierKey, type KernelGap, KernelResults, MAX_STEPS } from "./results.js";
import { uncalledSources } from "./uncalled.js";

/** Further instances run while they are cheap, and a few more while they reach code that no run has. */
const INSTANCES = { cheapSteps: 5000, whileCheap: 8, whileUnreached: 4, guesses: 5 } as const;

/** The host's own arguments may leave code unreached, which other callers may run: that is tried with guessed ones. */
function exploreLaunches(launched: Launched, results: KernelResults): boolean {
  const fits = launched.map(
    (kernel, index) => (index === 0 || !results.isSpent) && new Exploration(kernel, results).explore(),
  );
  const [kernel] = launched;
  const { host } = kernel.launch;
  if (host && host.values.size > 0 && !results.isSpent && results.coverage.unreached().length > 0) {
    const launch = { ...kernel.launch, host: { ...host, values: new Map(), isDoubtful: true } };
    new Exploration({ ...kernel, launch }, results).explore();
  }
  return fits.includes(true);
}

function explore(source: KernelSource, launching: Launching): KernelResults | undefined {
  let results: KernelResults | undefined;
  let count = 0;
  let open: ReadonlySet<Node> | undefined;
  for (const { subject: launched, hasOwnSize, isGuess } of kernelsOf(source, launching)) {
    const [kernel] = launched;
    results ??= new KernelResults(kernel);
    if (results.isSpent) {
      results.noteGap("the step limit was reached");
      results.close(true);
      return results;
    }
    const fits = exploreLaunches(launched, results);
    if (hasOwnSize && !isGuess) continue;
    count++;
    const stillOpen = new Set(
      results.coverage.unreached().flatMap(({ node, cause }) => (cause === "instance" ? [node] : [])),
    );
    const madeHeadway = !open || [...open].some((node) => !stillOpen.has(node));
    open = stillOpen;
    const isCheap = kernel.isCooperative && results.steps < INSTANCES.cheapSteps && count < INSTANCES.whileCheap;
    const isOpen = (madeHeadway && stillOpen.size > 0) || (count === 1 && results.coverage.waitsByData);
    const mayReachMore = count < INSTANCES.whileUnreached && fits && isOpen && !results.isSpent;
    // A further guess is a further chance of a false report, so it must have something to gain.
    const mayGuessBetter = kernel.isCooperative && count < INSTANCES.guesses && (!fits || stillOpen.size > 0);
    if (isGuess ? !mayGuessBetter : !isCheap && !mayReachMore) {
      results.close(true);
      return results;
    }
  }
  results?.close(false);
  return results;
}

/** A header's kernels are reached from the header, from its helpers' headers and from its shaders, and run once. */
const exploredByUnit = new WeakMap<TranslationUnit, Map<Item | undefined, Map<string, KernelResults | undefined>>>();

function explored(source: KernelSource, launching: Launching): KernelResults | undefined {
  const { unit, definitions } = source;
  const launches = definitions
    .flatMap((item) => allLaunchesOf(item, unit, launching.launchesOf))
    .map((launch) => `${keyOfLaunch(launch)} ${placeKey(launch.at)} ${lineOf(launch.at)}`);
  const byItem = exploredByUnit.get(source.unit) ?? new Map();
  const bySizes = byItem.get(source.definitions[0]) ?? new Map();
  const key = `${definitions.length} ${source.uncalled?.span.start} ${JSON.stringify(launching.settings.threadgroupSize)} ${launches}`;
  if (!bySizes.has(key)) bySizes.set(key, explore(source, launching));
  exploredByUnit.set(source.unit, byItem.set(source.definitions[0], bySizes));
  return bySizes.get(key);
}

const passesThrough = ({ hazard }: Defect, file: SourceFile): boolean =>
  placesOf(hazard).some((at) => at.file === file);

const isWithin = (outer: Span, place: Span): boolean =>
  [place, place.expandedAt].some((at) => at?.file === outer.file && outer.start <= at.start && at.start < outer.end);

/** A gap at that of its places which the reader is nearest to: in a function that was edited, or else in the linted file. */
function placeGap({ alsoAt = [], ...gap }: KernelGap, source: KernelSource, { file, focus }: AnalysisContext): Gap {
  const { unit, definitions } = source;
  const isEdited = ({ span }: Item): boolean =>
    span.file === file && (focus ?? []).some(({ start, end }) => start <= span.end && span.start <= end);
  const edited = focus && definitions[0] ? [...mentionsOf(unit).closure(definitions[0])].filter(isEdited) : [];
  const others = alsoAt === "anywhere" ? edited.flatMap((item) => item.definedFunctions().map(({ at }) => at)) : alsoAt;
  const places = [gap.at, ...others];
  const at =
    places.find((place) => edited.some(({ span }) => isWithin(span, place))) ??
    places.find((place) => place.file === file);
  return at ? { ...gap, at } : gap;
}

function isNotRun(item: Item, unit: TranslationUnit): boolean {
  const marked = markedKernel(item, unit);
  return marked !== undefined && !marked.definition;
}

function noteKernelsNotRun(context: AnalysisContext, { views }: Units): void {
  for (const { span, names } of views.flatMap(({ focused, unit }) => focused.filter((it) => isNotRun(it, unit))))
    context.noteGap({
      at: span,
      declaration: names[0],
      reason: "a generated kernel whose threads' inputs are not known",
    });
}

/** Barriers of the linted file that no run has reached: the code around them was not checked. */
function noteBarriersNotRun(context: AnalysisContext, { views }: Units, isReached: (barrier: Span) => boolean): void {
  for (const item of views.flatMap(({ focused, unit }) => focused.filter((it) => !isNotRun(it, unit)))) {
    const at = item.mentions(BARRIER_NAMES)
      ? item.placesOf("threadgroup_barrier").find((place) => !isReached(place))
      : undefined;
    if (at) context.noteGap({ at, declaration: item.names[0] ?? "", reason: "no run reaches a barrier" });
  }
}

/** What no kernel reaches is known only once they have all run. */
function* sourcesOf(units: Units, isReached: (barrier: Span) => boolean): Generator<KernelSource> {
  yield* kernelSourcesOf(units).filter(mayHaveHazards);
  yield* uncalledSources(units, isReached);
}

function computeThreads(context: AnalysisContext): Threads {
  const defects = new Defects();
  const reached = new Set<string>();
  const unfinished: Span[] = [];
  const isReached = (barrier: Span): boolean => reached.has(barrierKey(barrier));
  for (const source of sourcesOf(context.get(runnableUnits), isReached)) {
    context.throwIfCancelled();
    const results = explored(source, { settings: context.settings.metal, launchesOf: context.get(hostLaunches) });
    if (!results) continue;
    const { all } = results.found;
    const divergent = all.filter(({ hazard }) => hazard.kind === "divergent-barrier");
    for (const found of all.filter((one) => !divergent.some((other) => isDueTo(one, other)))) {
      const key = `${found.hazard.kind} ${placeKey(found.hazard.at)}`;
      if (!source.isCallerOnly || passesThrough(found, context.file)) defects.add({ ...found, key });
    }
    // Where values were guessed, so may have been the length of the work.
    const isOwnFault =
      !source.isCallerOnly && !source.uncalled && !hasHoles(context.file) && !context.file.embedding?.guessesNumbers;
    if (results.unfinishedAt && isOwnFault) unfinished.push(results.unfinishedAt);
    for (const place of results.barriersRun) reached.add(place);
    for (const gap of results.gaps.map((one) => placeGap(one, source, context)))
      if (!source.isCallerOnly || gap.at.file === context.file) context.noteGap(gap);
  }
  noteKernelsNotRun(context, context.get(runnableUnits));
  noteBarriersNotRun(context, context.get(runnableUnits), isReached);
  const hazards = defects.all.map(({ hazard }) => hazard);
  return {
    unfinished,
    hazards: <Kind extends Hazard["kind"]>(kind: Kind) =>
      hazards.filter((hazard): hazard is Witnessed<Kind> => hazard.kind === kind),
  };
}

/** Called after what was found has been reported, so that the limit costs the file nothing else. */
export function requireFinished({ unfinished: [at] }: Threads): void {
  if (at) throw new LimitExceeded(`a kernel's threads did not finish within ${MAX_STEPS.run} analysis steps`, at);
}

export const threads: Analysis<Threads> = defineAnalysis({
  name: "metal/threads",
  language: "metal",
  compute: computeThreads,
});
