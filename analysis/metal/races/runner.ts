// Starts the runs of one kernel, and repeats one whose launch or whose shortcuts turn out to be wrong.
import { RunCache } from "../interp/machine.js";
import { Coverage } from "./coverage.js";
import type { Kernel } from "./kernel.js";
import { type Launch, threadsIn } from "./launch.js";
import { barrierKey, type KernelResults, MAX_STEPS } from "./results.js";
import { Run } from "./run.js";
import type { Witness } from "./witnesses.js";

const MAX_REFITS = 12;
/** A guess that was chosen to reach a branch can make a loop far longer than any real launch does. */
const STEERED_STEPS = { least: 30_000, timesFirstRun: 8 } as const;

export class Runner {
  /** The keys of the witnesses that a thorough run did not show. */
  readonly disproved = new Set<string>();
  private readonly caches = new Map<string, RunCache>();
  private longestPlainRun = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly results: KernelResults,
  ) {}

  private cacheFor({ shape, ignoresEarlyReturns, group }: Launch): RunCache {
    const fresh = (): RunCache => new RunCache(threadsIn(shape), this.results.needed);
    // A run that is compared with another must take no shortcut that the other one earned.
    if (ignoresEarlyReturns || group > 0) return fresh();
    const cache = this.caches.get(shape.join()) ?? fresh();
    this.caches.set(shape.join(), cache);
    return cache;
  }

  private stepsFor({ isSteered }: Launch): number {
    if (!this.kernel.isCooperative) return MAX_STEPS.loneRun;
    const steered = STEERED_STEPS.least + STEERED_STEPS.timesFirstRun * this.longestPlainRun;
    return isSteered ? Math.min(steered, MAX_STEPS.run) : MAX_STEPS.run;
  }

  /** Each repeat bars a shortcut for good, so the repeats come to an end. */
  run(launch: Launch, mayRefit = false): Run {
    const cache = this.cacheFor(launch);
    for (;;) {
      const run = new Run(this.kernel, launch, cache, this.results.coverage, mayRefit);
      run.execute(this.stepsFor(launch));
      this.results.steps += run.steps;
      for (const at of run.barriersRun) this.results.barriersRun.add(barrierKey(at));
      if (!launch.isSteered) this.longestPlainRun = Math.max(this.longestPlainRun, run.steps);
      if (run.better !== launch) return run;
    }
  }

  /** Repeats a run with as little left out as can be, to look for these witnesses. Undefined if that proves nothing. */
  thoroughly(first: Run, witnesses: readonly Witness[]): Run | undefined {
    const { launch } = first;
    const keys = witnesses.map(({ key }) => key);
    const { kernel, results } = this;
    if (results.thoroughSteps >= MAX_STEPS.thorough) return undefined;
    // What it reaches does not count as covered, since it reports nothing of its own.
    const coverage = new Coverage(kernel.isCooperative);
    const run = new Run(kernel, launch, new RunCache(threadsIn(launch.shape)), coverage, false, keys);
    run.execute(MAX_STEPS.thorough - results.thoroughSteps);
    results.thoroughSteps = run.ranOutOfSteps ? MAX_STEPS.thorough : results.thoroughSteps + run.steps;
    return run.ranOutOfSteps || run.isUnfit || run.better || !run.isSteeredLike(first) ? undefined : run;
  }

  /** Runs the launch, or the nearest one that the kernel's arrays allow. */
  fitted(start: Launch): Run {
    let run = this.run(start, true);
    for (let refits = 1; run.better; refits++) run = this.run(run.better, refits < MAX_REFITS);
    return run;
  }
}
