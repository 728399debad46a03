// The launches that the host is seen to make of a kernel.

import { type Analysis, defineAnalysis } from "../../../core/analysis.js";
import { groupBy, uniqueBy } from "../../../core/collections.js";
import { memoizeWeakly } from "../../../core/memo.js";
import type { Span } from "../../../core/source.js";
import type { Item, TranslationUnit } from "../../../grammars/metal/unit.js";
import type { Encoding } from "../../host/dispatches/index.js";
import { functionConstantsIn } from "../kernels/function-constants.js";
import { bufferKey, functionConstantKey } from "../kernels/value-keys.js";
import { isIndirect, sizeOf } from "../sema/index.js";
import { bindingsAt } from "./binding-faults.js";
import { exportedNameOf, instanceOf } from "./library.js";
import { type Link, links } from "./links.js";
import { signatureOf } from "./slots.js";

export interface MemoryLength {
  readonly length: number;
  readonly at: Span;
}

export interface HostLaunch {
  /** Undefined where the host works the size out as it runs. */
  readonly sides: readonly number[] | undefined;
  /** Where the host gives the size. */
  readonly at: Span;
  /** It joins a size to a kernel that the host may never run with it. */
  readonly isDoubtful: boolean;
  /** A side is a guess that agrees with a guessed hole of the kernel's text. */
  readonly isGuessed?: boolean | undefined;
  /** Function constants as `const NAME`, and integers in buffers as `ARGUMENT+OFFSET`. */
  readonly values: ReadonlyMap<string, number>;
  /** The lengths of threadgroup arguments, by name. */
  readonly memory: ReadonlyMap<string, MemoryLength>;
}

/** The launches of an entry point or an instantiation, each once. Empty where the host shows none. */
export type LaunchesOf = (item: Item, unit: TranslationUnit) => readonly HostLaunch[];

/** A larger argument is a length of data, which makes a run longer and shows no more. */
const LARGEST_ARGUMENT = 4096;

/** Each function constant's name, under its index and under itself. */
const functionConstantsOf = memoizeWeakly((unit: TranslationUnit): ReadonlyMap<number | string, string> => {
  const constants = unit.items.flatMap((item) => functionConstantsIn(item, unit));
  return new Map(constants.flatMap(({ name, index }) => [index, name].map((key) => [key, name] as const)));
});

/** A threadgroup is cut down to a grid that is counted in threads and is smaller. */
function sidesOf({ group, grid, unit }: Encoding): number[] | undefined {
  const sides = group.map((side, axis) => side && Math.min(side, (unit === "threads" && grid[axis]) || side));
  return sides.every((side): side is number => side !== undefined && side > 0 && Number.isInteger(side))
    ? sides
    : undefined;
}

export function launchOf({ encoding, kernel, isOneOfSeveral, dispatch }: Link): HostLaunch {
  const values = new Map<string, number>();
  const memory = new Map<string, MemoryLength>();
  for (const [key, value] of encoding.constants) {
    const name = functionConstantsOf(kernel.unit).get(key);
    if (name) values.set(functionConstantKey(name), value);
  }
  const entry = instanceOf(kernel);
  for (const slot of entry ? signatureOf(entry.instance).slots : []) {
    const [binding] = bindingsAt(encoding, slot);
    if (slot.table === "threadgroup" && binding?.length !== undefined)
      memory.set(slot.name, { length: binding.length, at: binding.at });
    // Bytes of another size are not read as they were written.
    const fits = isIndirect(slot.type) && binding?.length === sizeOf(slot.type.to);
    for (const [offset, value] of (fits && binding?.integers) || [])
      if (value >= 0 && value <= LARGEST_ARGUMENT) values.set(bufferKey(slot.name, offset), value);
  }
  const isChosen =
    (encoding.isStored || (dispatch.isConditional && encoding.guesses > 0)) &&
    new Set(dispatch.encodings.map(({ name }) => name?.text)).size > 1;
  return { sides: sidesOf(encoding), at: encoding.groupAt, isDoubtful: isOneOfSeveral || isChosen, values, memory };
}

/** Where a dispatch chooses both its kernel and its size, and nothing ties the two choices, either may go with either. */
function launchesAt(own: readonly Link[]): HostLaunch[] {
  const launches = own.map(launchOf);
  const isChoice = own.some(
    ({ dispatch, encoding }) =>
      encoding.guesses > 0 && dispatch.encodings.some(({ name }) => name?.text !== encoding.name?.text),
  );
  if (!isChoice || new Set(launches.map(keyOfLaunch)).size === 1) return launches;
  const isOneSize = new Set(launches.map(({ sides }) => sides?.join())).size === 1;
  return launches.map((it) => ({
    ...it,
    sides: isOneSize ? it.sides : undefined,
    values: new Map(),
    memory: new Map(),
  }));
}

export const keyOfLaunch = ({ sides, values, memory, isDoubtful }: HostLaunch): string =>
  JSON.stringify([sides, [...values], [...memory].map(([name, { length }]) => [name, length]), isDoubtful]);

export const hostLaunches: Analysis<LaunchesOf> = defineAnalysis({
  name: "metal/host-launches",
  language: "metal",
  compute(context) {
    const { to } = context.get(links);
    const known = new Map<Item, readonly HostLaunch[]>();
    function launchesOf(item: Item, { main }: TranslationUnit): readonly HostLaunch[] {
      const wrapped = main.embedding?.launch;
      if (wrapped)
        return [
          {
            sides: wrapped.sides,
            at: wrapped.at,
            isDoubtful: wrapped.isGuessed === true,
            isGuessed: wrapped.isGuessed,
            values: new Map(),
            memory: new Map(),
          },
        ];
      const name = exportedNameOf(item);
      const own = name === undefined ? [] : to({ name, item });
      if (own.length === 0) return [];
      const all = [...groupBy(own, ({ dispatch }) => dispatch).values()].flatMap(launchesAt);
      return uniqueBy(all, keyOfLaunch);
    }
    return (item, unit) => {
      const launches = known.get(item) ?? launchesOf(item, unit);
      known.set(item, launches);
      return launches;
    };
  },
});
