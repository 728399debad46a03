// What the runs of all instances of one kernel add up to.
import type { Gap } from "../../../core/diagnostic.js";
import type { Span } from "../../../core/source.js";
import { Coverage } from "./coverage.js";
import { Defects } from "./defects.js";
import { type Evidence, keyOf } from "./evidence.js";
import type { Kernel } from "./kernel.js";
import type { Run } from "./run.js";

/** Work is bounded in steps, not time, so that every machine gives the same result. */
export const MAX_STEPS = { run: 400_000, loneRun: 20_000, kernel: 600_000 } as const;

export class Ledger {
  readonly coverage: Coverage;
  readonly found = new Defects();
  readonly gaps: Gap[] = [];
  /** The keys of evidence that did not stand, and need not be weighed again. */
  readonly dismissed = new Set<string>();
  /** The keys of races that one launch showed and another explained away. */
  readonly doubted = new Set<string>();
  /** The loops and functions that no shortcut may leave out. */
  readonly needed = new Set<object>();
  /** The barriers that some run has reached, by place. */
  readonly barriersRun = new Set<string>();
  /** Set once a plain run of a kernel whose threads meet has reached the step limit. */
  unfinishedAt: Span | undefined;
  steps = 0;

  constructor(private readonly first: Kernel) {
    this.coverage = new Coverage(first.isCooperative);
  }

  get isSpent(): boolean {
    return this.steps >= MAX_STEPS.kernel;
  }

  record({ kernel, launch, hasFilledArray }: Run, evidence: Pick<Evidence, "hazard" | "isGuessed" | "window">): void {
    const key = keyOf(evidence.hazard);
    const isGuessed = evidence.isGuessed || launch.isSteered || kernel.hasGuessedTemplate;
    const sizeBasis = launch.sizeBasis === "guess" && hasFilledArray ? "arrays" : launch.sizeBasis;
    const hazard = { ...evidence.hazard, kernel: kernel.name, shape: launch.shape, sizeBasis, isGuessed };
    this.found.add({ key, hazard, window: evidence.window });
    if (!this.found.has(key)) this.dismissed.add(key);
  }

  noteGap(reason: string): void {
    const { instance, name } = this.first;
    this.gaps.push({ at: instance.declaration.nameAt, declaration: name, reason });
  }

  /** Called after the last run. */
  close(hasMoreInstances: boolean): void {
    if ([...this.doubted].some((key) => !this.found.has(key)))
      this.noteGap("a race shows in some launches only; state the threadgroup size");
    this.noteUnreached(hasMoreInstances);
  }

  /** A branch that no instance compiles in is dead code, but one that an instance which was not run may take is a gap. */
  private noteUnreached(hasMoreInstances: boolean): void {
    const { name, instance } = this.first;
    for (const { node, cause } of this.coverage.unreached()) {
      if (cause === "indices" || (cause === "instance" && !(hasMoreInstances && instance.arguments.length > 0)))
        continue;
      const reason = `no ${cause === "instance" ? "instance" : "launch"} that was tried reaches a branch`;
      this.gaps.push({ at: node.span, declaration: name, reason });
    }
  }
}
