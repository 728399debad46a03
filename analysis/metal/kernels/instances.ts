// The instances of an entry point that differ in what a rule asks about.

import { type Analysis, type AnalysisContext, defineAnalysis } from "../../../core/analysis.js";
import { addTo } from "../../../core/collections.js";
import type { Label } from "../../../core/diagnostic.js";
import { lazy } from "../../../core/memo.js";
import type { Span } from "../../../core/source.js";
import type { FunctionDeclaration } from "../../../grammars/metal/tree.js";
import type { Item, TranslationUnit } from "../../../grammars/metal/unit.js";
import { type TreeNode, walk } from "../../../grammars/metal/walk.js";
import { definitionIn, genericInstance, instantiationItems, type Placed } from "../sema/index.js";
import { units } from "../units/index.js";
import { type EntryInstance, entryInstance, instanceFrom } from "./entry-instances.js";
import type { EntryPoint } from "./entry-points.js";

/** Distinct instances of one template that are looked at, for one question. */
const MOST_INSTANCES = 256;

export interface Instances {
  /**
   * The definition with unknown template arguments, then one instance for each set of the arguments that `asked`
   * depends on, within each use of a macro. Lazy, so that a rule that has its answer reads no more, nor any
   * instantiation at a place that `isSettled`.
   */
  of(entry: EntryPoint, asked: readonly TreeNode[], isSettled?: (at: Span) => boolean): Iterable<EntryInstance>;
}

/** The names that some nodes of a function use, directly or through its own declarations, and all those nodes. */
export function dependenciesOf(
  asked: readonly TreeNode[],
  declaration: FunctionDeclaration,
): { readonly names: ReadonlySet<string | undefined>; readonly nodes: ReadonlySet<TreeNode> } {
  const { templateParameters = [] } = declaration;
  // Going by name alone can only add more than is needed.
  const locals = new Map<string | undefined, TreeNode[]>();
  walk(declaration, (node) => {
    if (node.kind === "enum") for (const { name } of node.enumerators) addTo(locals, name, node);
    if ("nameAt" in node && node !== declaration) addTo(locals, node.name, node);
    return node.kind !== "expression";
  });
  const names = new Set<string | undefined>();
  const pending = new Set(asked);
  const note = (name: string | undefined): void => {
    if (names.has(name)) return;
    names.add(name);
    const fallback = templateParameters.find((parameter) => parameter.name === name)?.fallback;
    if (fallback) pending.add(fallback);
    for (const local of locals.get(name) ?? []) pending.add(local);
  };
  for (const root of pending) {
    walk(root, (node) => {
      if (node.kind === "name" || node.kind === "named-type") note(node.name.parts[0]?.text);
    });
  }
  return { names, nodes: pending };
}

/** The positions of the template parameters that these nodes use. */
function parametersUsedBy(asked: readonly TreeNode[], { declaration }: EntryPoint): number[] {
  const { templateParameters = [] } = declaration;
  if (templateParameters.length === 0 || asked.length === 0) return [];
  const { names } = dependenciesOf(asked, declaration);
  return templateParameters.flatMap(({ name }, index) => (names.has(name) ? [index] : []));
}

/** Equal for two instantiations that spell the arguments at these positions alike, so that only one is parsed. */
function signatureOf(item: Item, positions: readonly number[]): string {
  const { templateArguments, parameters } = item.instantiationParts();
  // Arguments that are left out may be deduced from the parameters.
  const isDeduced = positions.some((at) => at >= templateArguments.length);
  return [...positions.map((at) => templateArguments[at]), isDeduced ? parameters : ""].join();
}

function definitionWithin(unit: TranslationUnit, entry: EntryPoint): Placed<FunctionDeclaration> | undefined {
  const { span } = entry.item;
  const same = unit
    .named(entry.declaration.name)
    .find((it) => it.span.file === span.file && it.span.start === span.start);
  return same && definitionIn(same, unit);
}

function computeInstances(context: AnalysisContext): Instances {
  const { file, includers } = context.get(units);
  const others = lazy(() => [...includers()]);

  function* definitionsOf(entry: EntryPoint): Iterable<Placed<FunctionDeclaration>> {
    yield entry;
    // Preprocessing every includer is too slow for a hook, which has seen the first.
    if (entry.view.unit.main === file || context.focus) return;
    for (const unit of others()) {
      const definition = unit === entry.view.unit ? undefined : definitionWithin(unit, entry);
      if (definition) yield definition;
    }
  }

  function* of(
    entry: EntryPoint,
    asked: readonly TreeNode[],
    isSettled?: (at: Span) => boolean,
  ): Iterable<EntryInstance> {
    const { name, nameAt } = entry.declaration;
    yield entryInstance(genericInstance(entry));
    const positions = parametersUsedBy(asked, entry);
    const seen = new Set<string>();
    for (const definition of positions.length > 0 ? definitionsOf(entry) : []) {
      for (const item of instantiationItems(definition)) {
        if (isSettled?.(item.span)) continue;
        const signature = `${item.writtenAt.start === item.span.start ? "" : item.span.start} ${signatureOf(item, positions)}`;
        if (seen.has(signature)) continue;
        if (seen.add(signature).size > MOST_INSTANCES) {
          context.noteGap({ at: nameAt, declaration: name, reason: "too many template instances" });
          return;
        }
        const made = instanceFrom(definition, item);
        if (made) yield made;
      }
    }
  }
  return { of };
}

export const instances: Analysis<Instances> = defineAnalysis({
  name: "metal/instances",
  language: "metal",
  compute: computeInstances,
});

export const instantiationLabels = ({ instantiatedAt }: EntryInstance): Label[] =>
  instantiatedAt ? [{ at: instantiatedAt, label: "instantiated here" }] : [];
