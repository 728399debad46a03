// What the runs of all instances of one kernel add up to.
import { type Gap, STATE_SIZE } from "../../../core/gap.js";
import { type Span, textOf } from "../../../core/source.js";
import { Coverage } from "./coverage.js";
import { Defects } from "./defects.js";
import { callsTo, type Hazard, placesOf } from "./hazards.js";
import type { Kernel } from "./kernel.js";
import { type Launch, threadsIn } from "./launch.js";
import type { Run } from "./run.js";
import { hazardKey, type Witness } from "./witnesses.js";

/** Work is bounded in steps, not time, so that every machine gives the same result. */
export const MAX_STEPS = { run: 400_000, loneRun: 20_000, kernel: 600_000, thorough: 300_000 } as const;

const DEFECT_NAMES: Partial<Record<Hazard["kind"], string>> = {
  race: "a race",
  unfenced: "a missing fence",
  "divergent-barrier": "a divergent barrier",
};

/** The same for a barrier's call, however that is qualified, and for the name in it. */
export const barrierKey = (at: Span): string =>
  `${at.file.path} ${at.start + Math.max(0, textOf(at).indexOf("threadgroup_barrier"))}`;

export interface KernelGap extends Gap {
  /** For one that concerns more than its own place: the others, such as a race's accesses, or all that the kernel runs. */
  readonly alsoAt?: readonly Span[] | "anywhere";
}

export class KernelResults {
  readonly coverage: Coverage;
  readonly found = new Defects();
  readonly gaps: KernelGap[] = [];
  /** The keys of witnesses that were refuted, and need not be tried again. */
  readonly dismissed = new Set<string>();
  /** The defects that one launch showed and another explained away, by key. */
  private readonly doubted = new Map<string, KernelGap>();
  /** The loops and functions that no shortcut may leave out. */
  readonly needed = new Set<object>();
  /** The barriers that some run has reached, by `barrierKey`. */
  readonly barriersRun = new Set<string>();
  /** Set once a plain run of a kernel whose threads meet has reached the step limit. */
  unfinishedAt: Span | undefined;
  steps = 0;
  /** Counted apart, so that checking one witness costs no other its run. */
  thoroughSteps = 0;
  private misfit: Launch | undefined;
  private hasFittingGuess = false;

  constructor(private readonly first: Kernel) {
    this.coverage = new Coverage(first.isCooperative);
  }

  get isSpent(): boolean {
    return this.steps >= MAX_STEPS.kernel;
  }

  record({ kernel, launch, isSizedByArray }: Run, witness: Pick<Witness, "hazard" | "isGuessed" | "places">): void {
    const key = hazardKey(witness.hazard);
    const isGuessed =
      witness.isGuessed || launch.isSteered || kernel.hasGuessedTemplate || launch.host?.isDoubtful === true;
    const dispatchedAt = launch.host?.sides && !launch.host.isGuessed ? launch.host.at : undefined;
    const basis = launch.host?.isGuessed ? "guess" : launch.sizeBasis;
    const sizeBasis = launch.sizeBasis === "guess" && isSizedByArray ? "arrays" : basis;
    const hazard = { ...witness.hazard, kernel: kernel.name, shape: launch.shape, sizeBasis, dispatchedAt, isGuessed };
    this.found.add({ key, hazard, places: witness.places });
    if (!this.found.has(key)) this.dismissed.add(key);
  }

  /** A gap in all of the kernel. */
  noteGap(reason: string): void {
    const { instance, name } = this.first;
    this.gaps.push({ at: instance.declaration.nameAt, alsoAt: "anywhere", declaration: name, reason });
  }

  /** Takes the best first run of an instance. Of guessed instances, one that fits is enough. */
  noteFit({ isUnfit, launch, kernel }: Run): void {
    if (isUnfit) this.misfit ??= launch;
    else this.hasFittingGuess ||= kernel.hasGuessedTemplate;
  }

  noteDoubted({ kernel, launch }: Run, { key, hazard }: Witness): void {
    const defect = DEFECT_NAMES[hazard.kind];
    if (!defect || this.doubted.has(key)) return;
    const isSizeOpen = launch.sizeBasis !== "stated" || launch.isShapeOpen;
    const where = "cell" in hazard ? `on \`${hazard.cell}\` ` : "";
    this.doubted.set(key, {
      at: hazard.at,
      alsoAt: [...placesOf(hazard), ...callsTo(hazard), kernel.instance.declaration.nameAt],
      declaration: kernel.name,
      reason: `${defect} shows in some launches only${isSizeOpen ? `; ${STATE_SIZE}` : ", by its arguments"}`,
      detail: `${where}with ${threadsIn(launch.shape)} threads`,
    });
  }

  /** Called after the last run. */
  close(hasMoreInstances: boolean): void {
    if (this.misfit && !this.hasFittingGuess) {
      const advice = this.misfit.sizeBasis === "stated" ? "" : `; ${STATE_SIZE}`;
      this.noteGap(`no launch that was tried fits the kernel${advice}`);
    }
    for (const [key, gap] of this.doubted) if (!this.found.has(key)) this.gaps.push(gap);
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
