// The entry points that the linted file defines.
import { type Analysis, defineAnalysis } from "../../../core/analysis.js";
import type { FunctionDeclaration } from "../../../grammars/metal/tree.js";
import type { Item } from "../../../grammars/metal/unit.js";
import { definitionIn, firstInstantiationOf, type Scope } from "../sema/index.js";
import { type CheckedItem, checkedItems } from "../units/checked-items.js";
import type { FileView } from "../units/index.js";
import { type PipelineStage, STAGE_WORDS, stageOf } from "./entry-instances.js";

export interface EntryPoint extends CheckedItem {
  readonly declaration: FunctionDeclaration;
  readonly stage: PipelineStage;
  /** The scope that the definition stands in. */
  readonly scope: Scope;
}

/** A template may leave its qualifier to its instantiations. */
function instantiatedStage(item: Item, { unit }: FileView): PipelineStage | undefined {
  const [made] = firstInstantiationOf(item, unit)?.parse().declarations ?? [];
  return made?.kind === "instantiation" ? stageOf(made.attributes) : undefined;
}

function entryIn(item: Item, view: FileView): EntryPoint[] {
  if (item.kind !== "function") return [];
  const isQualified = item.mentions(STAGE_WORDS);
  const definition = isQualified || instantiatedStage(item, view) ? definitionIn(item, view.unit) : undefined;
  const stage = definition && (stageOf(definition.declaration.attributes) ?? instantiatedStage(item, view));
  return definition && stage ? [{ ...definition, stage, item, view }] : [];
}

/** In source order; in a hook, only those that the edit can affect. */
export const entryPoints: Analysis<readonly EntryPoint[]> = defineAnalysis({
  name: "metal/entry-points",
  language: "metal",
  compute: (context) => context.get(checkedItems).flatMap(({ item, view }) => entryIn(item, view)),
});
