import { distance } from "fastest-levenshtein";

const lastPart = (name: string): string => name.slice(name.lastIndexOf("/") + 1);

/** The valid name closest to `name`, whatever its case, and with or without a rule's namespace. */
export function nearest(name: string, valid: Iterable<string>): string | undefined {
  const given = name.toLowerCase();
  let best: { candidate: string; cost: number } | undefined;
  for (const candidate of valid) {
    const lower = candidate.toLowerCase();
    const cost = Math.min(distance(given, lower), distance(lastPart(given), lastPart(lower)) + 0.5);
    if (!best || cost < best.cost) best = { candidate, cost };
  }
  return best?.candidate;
}

/** Whether so little differs that one could be a slip for the other. */
export const isSlipFor = (name: string, other: string): boolean =>
  distance(name.toLowerCase(), other.toLowerCase()) <= Math.max(2, name.length / 3);

/** A sentence to append to an error, with its leading space; empty if there is nothing to suggest. */
export function didYouMean(name: string, valid: Iterable<string>): string {
  const candidate = nearest(name, valid);
  return candidate === undefined ? "" : ` Did you mean "${candidate}"?`;
}
