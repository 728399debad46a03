// An entry point's stage, and one instance of it as the host knows it.
import type { Span } from "../../../core/source.js";
import type { Attribute, FunctionDeclaration } from "../../../grammars/metal/tree.js";
import type { Item } from "../../../grammars/metal/unit.js";
import { explicitInstance, type FunctionInstance, type Placed } from "../sema/index.js";

/** The stages that a pipeline starts. A visible or intersection function is called from one. */
export const STAGES = ["kernel", "vertex", "fragment", "mesh", "object"] as const;
export const STAGE_WORDS: ReadonlySet<string> = new Set(STAGES);

export type PipelineStage = (typeof STAGES)[number];

export const stageOf = (attributes: readonly Attribute[]): PipelineStage | undefined =>
  STAGES.find((stage) => attributes.some(({ name }) => name === stage));

/** Whether its threads run in threadgroups, as those of a vertex or fragment function do not. */
export const hasThreadgroups = (stage: PipelineStage | undefined): boolean =>
  stage !== undefined && stage !== "vertex" && stage !== "fragment";

export interface EntryInstance {
  readonly instance: FunctionInstance;
  /** The definition's and the instantiation's. */
  readonly attributes: readonly Attribute[];
  readonly hostName: string;
  /** The explicit instantiation, if there is one. */
  readonly instantiatedAt?: Span;
}

function hostNameIn(attributes: readonly Attribute[]): string | undefined {
  const [given] = attributes.findLast(({ name }) => name === "host_name")?.arguments ?? [];
  return given?.kind === "string" ? given.value : undefined;
}

export function entryInstance(instance: FunctionInstance, more: readonly Attribute[] = []): EntryInstance {
  const attributes = [...instance.declaration.attributes, ...more];
  return { instance, attributes, hostName: hostNameIn(attributes) ?? instance.declaration.name };
}

/** The instance that an explicit instantiation makes; undefined if it is of another overload. */
export function instanceFrom(definition: Placed<FunctionDeclaration>, item: Item): EntryInstance | undefined {
  const made = explicitInstance(definition, item);
  return made && { ...entryInstance(made.instance, made.instantiation.attributes), instantiatedAt: item.span };
}
