// Which instances of a kernel source to run, in which order: each as unlike the earlier ones as can be.

import type { MetalSettings } from "../../../core/analysis.js";
import { groupBy } from "../../../core/collections.js";
import type { Item, TranslationUnit } from "../../../grammars/metal/unit.js";
import { type HostLaunch, keyOfLaunch, type LaunchesOf } from "../hosts/launches.js";
import { type EntryInstance, entryInstance, instanceFrom } from "../kernels/entry-instances.js";
import { markedKernel } from "../kernels/marked-kernels.js";
import { definitionIn, instantiateFunction, instantiationItems, isRefusal } from "../sema/index.js";
import { guessedArguments } from "./guessed-arguments.js";
import { type Kernel, kernelOf } from "./kernel.js";
import type { KernelSource } from "./kernel-sources.js";
import { withOwnSizes } from "./stated-sizes.js";
import { instancesOfUncalled } from "./uncalled.js";

/** Of thousands of instantiations, this many are compared. */
const MAX_COMPARED = 200;

/** An item's tokens, less its strings, which name the instance and say nothing of its code. */
const tokensOf = (item: Item): readonly string[] =>
  item
    .text()
    .replace(/"[^"]*" /g, "")
    .split(" ");

/** Numbers and truth values decide what code runs, and types mostly do not. */
const weightOf = (token: string): number => (token === "true" || token === "false" ? 16 : /^\d/.test(token) ? 4 : 1);

function* mostDifferentFirst(items: readonly Item[]): Generator<Item> {
  const [first] = items;
  if (!first) return;
  yield first;
  const stride = Math.ceil(items.length / MAX_COMPARED) | 1;
  const waiting = items
    .filter((_, index) => index % stride === 0 && index > 0)
    .map((item) => ({ item, tokens: tokensOf(item) }));
  /** For each position, the tokens that have stood there. */
  const seen = waiting.length > 0 ? tokensOf(first).map((token) => [token]) : [];
  const noveltyOf = (tokens: readonly string[]): number =>
    tokens.reduce((sum, token, at) => (seen[at]?.includes(token) ? sum : sum + weightOf(token)), 0);
  while (waiting.length > 0) {
    const novelties = waiting.map(({ tokens }) => noveltyOf(tokens));
    for (const { item, tokens } of waiting.splice(novelties.indexOf(Math.max(...novelties)), 1)) {
      tokens.forEach((token, at) => {
        if (!seen[at]?.push(token)) seen[at] = [token];
      });
      yield item;
    }
  }
}

/** Something to run. One that has a size of its own, from the user or the host, comes first and is not to be passed over. */
export interface Scheduled<Subject> {
  readonly subject: Subject;
  readonly hasOwnSize: boolean;
  /** Its template arguments are made up, as nothing instantiates it. */
  readonly isGuess?: boolean;
}

/** What is known of a source's launches from outside its code. */
export interface Launching {
  readonly settings: MetalSettings;
  readonly launchesOf: LaunchesOf;
}

/** The host's launches of a function and, for a template, of its instantiations. */
export const allLaunchesOf = (item: Item, unit: TranslationUnit, launchesOf: LaunchesOf): HostLaunch[] =>
  [item, ...(item.isTemplate ? unit.named(item.names[0] ?? "") : [])].flatMap((it) => launchesOf(it, unit));

/** Of many instantiations that the host launches in ways of their own, this many are run. */
const MAX_DISPATCHED = 4;
const MAX_HOST_LAUNCHES = 4;

function* scheduleOf(
  items: readonly Item[],
  { unit }: KernelSource,
  { settings, launchesOf }: Launching,
): Generator<Scheduled<Item>> {
  const keyOf = (item: Item): string =>
    launchesOf(item, unit)
      .filter(({ sides }) => sides)
      .map(keyOfLaunch)
      .join();
  const dispatched =
    items.length > 1 ? [...groupBy(items, keyOf)].flatMap(([key, alike]) => (key ? alike.slice(0, 1) : [])) : [];
  const first = new Set([...withOwnSizes(items, settings), ...dispatched.slice(0, MAX_DISPATCHED)]);
  for (const subject of first) yield { subject, hasOwnSize: true };
  for (const subject of mostDifferentFirst(items.filter((item) => !first.has(item))))
    yield { subject, hasOwnSize: false };
}

/** One instance, once for each launch that the host shows. Those with a size come first. */
export type Launched = readonly [Kernel, ...Kernel[]];

function* kernelsFrom(
  scheduled: Scheduled<Item>,
  source: KernelSource,
  launching: Launching,
): Generator<Scheduled<Launched>> {
  const { subject: item } = scheduled;
  const launched = (entry: EntryInstance, named: Item, isGuessed: boolean): Launched => {
    const all = launching.launchesOf(named, source.unit);
    const sized = all.filter(({ sides }) => sides);
    // Another size is tried before other arguments at the same size.
    const bySize = [...groupBy(sized, ({ sides }) => sides?.join()).values()];
    const known = [...bySize.flatMap((alike) => alike.slice(0, 1)), ...bySize.flatMap((alike) => alike.slice(1))];
    const open = all.filter(({ sides }) => !sides);
    const [first, ...rest] = [...known.slice(0, MAX_HOST_LAUNCHES), ...(open.length > 1 ? [undefined] : open)];
    const kernel = (host: typeof first): Kernel => kernelOf(entry, item, launching.settings, isGuessed, host);
    const main = kernel(first);
    return [main, ...(main.launch.host ? rest.map(kernel) : [])];
  };
  if (source.uncalled) {
    for (const entry of instancesOfUncalled(source.uncalled, item, source.unit))
      yield { subject: [kernelOf(entry, item, launching.settings, true)], hasOwnSize: false, isGuess: true };
    return;
  }
  const definition = markedKernel(item, source.unit)?.definition ?? definitionIn(item, source.unit);
  if (!definition || definition.declaration.owner) return;
  const isGuessed = source.unit.main.embedding?.guessesNumbers === true;
  let isInstantiated = false;
  for (const { subject: instantiation, hasOwnSize } of scheduleOf(instantiationItems(definition), source, launching)) {
    const entry = instanceFrom(definition, instantiation);
    if (entry) yield { subject: launched(entry, instantiation, isGuessed), hasOwnSize };
    isInstantiated ||= entry !== undefined;
  }
  if (isInstantiated) return;
  const parameters = definition.declaration.templateParameters ?? [];
  for (const given of guessedArguments(parameters, definition.scope)) {
    const instance = instantiateFunction(definition, given);
    if (isRefusal(instance)) continue;
    const subject = launched(entryInstance(instance), item, isGuessed || given.length > 0);
    yield { ...scheduled, subject, isGuess: given.length > 0 };
  }
}

export function* kernelsOf(source: KernelSource, launching: Launching): Generator<Scheduled<Launched>> {
  for (const scheduled of scheduleOf(source.definitions, source, launching))
    yield* kernelsFrom(scheduled, source, launching);
}
