// Which kernels to run for a file. A kernel source is one kernel as written, with all that a template or macro makes of it.

import { groupBy } from "../../../core/collections.js";
import { memoize } from "../../../core/memo.js";
import { placeKey } from "../../../core/source.js";
import { wordSet } from "../../../core/words.js";
import type { FunctionDeclaration } from "../../../grammars/metal/tree.js";
import type { Item, TranslationUnit } from "../../../grammars/metal/unit.js";
import { someNode, type TreeNode } from "../../../grammars/metal/walk.js";
import { STAGE_WORDS } from "../kernels/entry-instances.js";
import { markedKernel } from "../kernels/marked-kernels.js";
import { firstInstantiationOf } from "../sema/index.js";
import { COLLECTIVE_NAMES } from "../stdlib/index.js";
import type { FileView, Units } from "../units/index.js";
import { mentionsOf } from "../units/mentions.js";
import { isMain } from "../units/whole.js";
import { COOPERATIVE_WORDS } from "./kernel.js";

export interface KernelSource {
  readonly unit: TranslationUnit;
  /** One definition, or the many that a macro makes. */
  readonly definitions: readonly Item[];
  /** The linted file holds only helpers that it calls, so only what passes through that file is reported. */
  readonly isCallerOnly: boolean;
  /** A function of that definition which no kernel reaches, and which is run as one. */
  readonly uncalled?: FunctionDeclaration;
}

/** A header's kernel may be instantiated by many shaders, in much the same way. */
const MAX_UNITS_PER_KERNEL = 2;

export const mayBeEntry = (unit: TranslationUnit, item: Item): boolean =>
  item.kind === "function" &&
  (item.mentions(STAGE_WORDS) ||
    firstInstantiationOf(item, unit)?.mentions(STAGE_WORDS) === true ||
    markedKernel(item, unit)?.definition !== undefined);

const sourcesIn = (unit: TranslationUnit, items: readonly Item[], isCallerOnly: boolean): KernelSource[] =>
  [...groupBy(items, (item) => placeKey(item.writtenAt)).values()].map((definitions) => ({
    unit,
    definitions,
    isCallerOnly,
  }));

/** In a further view, the kernels whose own code differs from the first view's: a new instantiation alone does not count. */
function changedEntries({ unit, focused }: FileView): Item[] {
  const changed = new Set(focused.filter(({ kind }) => kind !== "instantiation"));
  const [file] = focused.map(({ span }) => span.file);
  for (let added = [...changed]; added.length > 0; ) {
    const names = new Set(added.flatMap((item) => item.names));
    added = unit.items.filter(
      (item) => item.span.file === file && item.kind !== "instantiation" && !changed.has(item) && item.mentions(names),
    );
    for (const item of added) changed.add(item);
  }
  return [...changed].filter((item) => mayBeEntry(unit, item));
}

/** The helpers that no other item names. */
function unusedAmong(helpers: readonly Item[], items: readonly Item[]): Item[] {
  const pending = new Set(helpers.flatMap(({ names }) => names));
  const declaring = new Set(helpers);
  for (const item of items) {
    if (pending.size === 0) break;
    if (!item.mentions(pending)) continue;
    for (const word of item.words()) if (!declaring.has(item) || !item.names.includes(word)) pending.delete(word);
  }
  const countByName = groupBy(helpers, ({ names }) => names[0]);
  return helpers.filter(({ names }) => names.every((name) => pending.has(name) && countByName.get(name)?.length === 1));
}

/** What the view defines or instantiates, and the plain helpers that none of those uses. */
function ownSources(view: FileView): KernelSource[] {
  const { unit, focused, own } = view;
  const instantiated = new Set(focused.flatMap((item) => (item.kind === "instantiation" ? item.names : [])));
  const templates = [...instantiated].flatMap((name) => unit.named(name)).filter(({ isTemplate }) => isTemplate);
  const entries =
    view.assumed.length > 0
      ? changedEntries(view)
      : [...new Set([...focused, ...templates])].filter((item) => mayBeEntry(unit, item));
  const taken = new Set(entries);
  const plain = focused.filter((item) => item.kind === "function" && !item.isTemplate && !taken.has(item));
  const helpers = unusedAmong(plain, own);
  return sourcesIn(unit, [...entries, ...helpers], false);
}

const THREADGROUP = wordSet("threadgroup");

const picksCells = (node: TreeNode): boolean =>
  node.kind === "index" ||
  node.kind === "array-type" ||
  (node.kind === "pointer-type" && "space" in node.to && node.to.space === "threadgroup");

/** It waits, or picks cells of threadgroup memory. A trait or a number type names that memory and does neither. */
const mayShapeRace = (item: Item): boolean =>
  item.mentions(COLLECTIVE_NAMES) ||
  (item.mentions(THREADGROUP) &&
    item.definedFunctions().length > 0 &&
    item.parse().declarations.some((declaration) => someNode(declaration, picksCells)));

function* sourcesThroughIncluders({ file, views, includers }: Units): Generator<KernelSource> {
  const starts = new Set(views.flatMap(({ focused }) => focused.map((item) => item.span.start)));
  const isOurs = (item: Item): boolean => item.span.file === file && starts.has(item.span.start);
  const isSharedHelper = memoize((item: Item): boolean => isOurs(item) && mayShapeRace(item));
  const hasKernels = views.some(({ unit, focused }) =>
    focused.some((item) => item.isTemplate && mayBeEntry(unit, item)),
  );
  const hasHelpers = views.some(({ focused }) => focused.some(isSharedHelper));
  // Kernels that a header's macro defines stand in the shader that uses the macro.
  const hasMacroKernels = /#\s*define(?:.*\\\r?\n)*.*\bthreadgroup/.test(file.text);
  if (!hasKernels && !hasHelpers && !hasMacroKernels) return;
  for (const unit of includers()) {
    const entries = unit.items.filter((item) => mayBeEntry(unit, item));
    const isWritten = (item: Item): boolean =>
      isOurs(item) || (item.writtenAt.file === file && item.span.file !== file);
    const callsIntoFile = (item: Item): boolean =>
      !isWritten(item) && [...mentionsOf(unit).closure(item)].some(isSharedHelper);
    yield* sourcesIn(unit, entries.filter(isWritten), false);
    if (hasHelpers) yield* sourcesIn(unit, entries.filter(callsIntoFile), true);
  }
}

/** A view that only switches an include off holds the same kernels, with less known about them. */
function losesHeaders(view: FileView, first: FileView | undefined): boolean {
  const filesOf = ({ unit }: FileView): Set<unknown> => new Set(unit.includes.flatMap(({ file }) => file ?? []));
  const [own, usual] = [filesOf(view), filesOf(first ?? view)];
  return own.size < usual.size && [...own].every((file) => usual.has(file));
}

export function kernelSourcesOf(units: Units): readonly KernelSource[] {
  const all = [
    ...units.views.filter((view) => !losesHeaders(view, units.views[0])).flatMap(ownSources),
    ...(isMain(units.file) ? [] : sourcesThroughIncluders(units)),
  ];
  const keyOf = ({ definitions: [first] }: KernelSource): string =>
    first ? `${placeKey(first.writtenAt)} ${first.text()}` : "";
  return [...groupBy(all, keyOf).values()].flatMap((copies) => {
    const distinct = [...new Map(copies.map((source) => [source.unit, source])).values()];
    const instantiated = distinct.filter(
      ({ unit, definitions: [first] }) => first && firstInstantiationOf(first, unit),
    );
    const variants = distinct.filter(({ unit }) => unit.main === distinct[0]?.unit.main);
    return (instantiated.length > 0 ? instantiated : variants).slice(0, MAX_UNITS_PER_KERNEL);
  });
}

const MEMORY_WORDS = wordSet("device array");

const isArray = ({ kind }: TreeNode): boolean => kind === "array-type";

const holdsHazards = (item: Item): boolean =>
  item.mentions(COOPERATIVE_WORDS) ||
  item.mentions(MEMORY_WORDS) ||
  item.parse().declarations.some((declaration) => someNode(declaration, isArray));

/** False where no code that it leads to has shared or device memory, an array, or threads that meet. */
export function mayHaveHazards({ unit, definitions }: KernelSource): boolean {
  const leadsToHazard = (item: Item): boolean => mentionsOf(unit).leadsTo(item, holdsHazards);
  // A template's arguments can bring in code that its own text does not name.
  return definitions.some((item) => item.isTemplate || leadsToHazard(item));
}
