// A witness is a hazard as one run shows it, with what another run needs to refute it.
import { placeKey } from "../../../core/source.js";
import type { BarrierPlace, Hazard } from "./hazards.js";

/** Places for a barrier by a key that is the same in every run, the best one first. */
export type BarrierPlaces = ReadonlyMap<string, BarrierPlace>;

export interface Witness {
  readonly hazard: Hazard;
  /** Equal for one defect, whichever run shows it. */
  readonly key: string;
  readonly isGuessed: boolean;
  /** What another run must have exercised for its silence to refute this; undefined if nothing can. */
  readonly needs?: Prerequisite | undefined;
  /** A guessed argument shaped an address or chose the threads, so other guesses are worth trying. */
  readonly restsOnArguments?: boolean;
  /** For a race: where a barrier would mend it. */
  readonly places?: BarrierPlaces | undefined;
}

/** One place that was run, or two that were run in this order between the same two barriers. */
export type Prerequisite = readonly [string] | readonly [string, string];

/** All barriers under one divergent condition are one defect. */
export const hazardKey = (hazard: Hazard): string =>
  `${hazard.kind} ${placeKey(hazard.kind === "divergent-barrier" || hazard.kind === "inactive-lanes" ? hazard.partsAt : hazard.at)}`;

/** The same race, with its barrier where it also mends the other, if there is such a place. */
export function narrowed<Kept extends Pick<Witness, "hazard" | "places">>(
  kept: Kept,
  other: Pick<Witness, "places">,
): Kept {
  const places = new Map([...(kept.places ?? [])].filter(([place]) => other.places?.has(place)));
  const [remedy] = places.values();
  return remedy && kept.hazard.kind === "race" ? { ...kept, places, hazard: { ...kept.hazard, remedy } } : kept;
}

export class Witnesses {
  readonly byKey = new Map<string, Witness>();

  add(hazard: Hazard, more: Omit<Witness, "hazard" | "key">): void {
    const key = hazardKey(hazard);
    const known = this.byKey.get(key);
    const fresh = { hazard, key, ...more };
    this.byKey.set(
      key,
      !known ? fresh : known.isGuessed && !more.isGuessed ? narrowed(fresh, known) : narrowed(known, fresh),
    );
  }
}
