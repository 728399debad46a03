// A guessed value that a loop steps by is often the number of threads that share the loop, under another name.

import type { Expression } from "../../../grammars/metal/tree.js";
import { SIMD_WIDTH } from "../../gpu.js";
import type { Access } from "../interp/events.js";
import { bufferKey, functionConstantKey } from "../kernels/value-keys.js";
import { lastPart } from "../sema/index.js";
import { trailOf } from "./accesses.js";
import { type Launch, type Shape, type Team, threadsIn } from "./launch.js";

export const TEAM_SIZES: Readonly<Record<Team, (shape: Shape) => number>> = {
  "simd-groups": (shape) => Math.ceil(threadsIn(shape) / SIMD_WIDTH),
  row: ([x]) => x,
  threads: threadsIn,
};

const TEAMS: readonly Team[] = ["simd-groups", "row", "threads"];

/** The `n` of each `i += n` in a loop's step. */
function addendsIn(step: Expression): string[] {
  if (step.kind === "binary" && step.operator === ",") return [step.left, step.right].flatMap(addendsIn);
  const addend = step.kind === "assign" && step.operator === "+" ? step.value : undefined;
  return addend?.kind === "name" ? [lastPart(addend.name).text] : [];
}

/** The keys of the function constants and arguments that the loops around an access may step by, innermost first. */
function stridesAround({ trail }: Access): readonly string[] {
  return trailOf(trail)
    .flatMap(({ node }) => (node.kind === "loop" && node.step ? addendsIn(node.step) : []))
    .reverse()
    .flatMap((name) => [functionConstantKey(name), bufferKey(name, 0)]);
}

/** For a store that met itself in another pass: the launch in which its guessed stride is the next larger team's size. */
export function withLongerStride(
  launch: Launch,
  store: Access,
  guesses: ReadonlyMap<string, number>,
): Launch | undefined {
  const key = stridesAround(store).find((candidate) => guesses.has(candidate));
  if (key === undefined) return undefined;
  const team = TEAMS.find((candidate) => TEAM_SIZES[candidate](launch.shape) > (guesses.get(key) ?? 0));
  return (
    team && {
      ...launch,
      teamSizes: new Map(launch.teamSizes).set(
        key,
        team === "row" && launch.shape[0] === threadsIn(launch.shape) ? "threads" : team,
      ),
    }
  );
}
