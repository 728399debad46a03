// The index of each of an entry point's resources, with those that the compiler gives where none is written.

import { memoizeWeakly } from "../../../core/memo.js";
import type { Table } from "../../gpu.js";
import { type Binding, bindingsOf, programBindings, slotsTakenBy } from "../kernels/bindings.js";
import { type FunctionInstance, isIndirect, type Type } from "../sema/index.js";

export interface IndexedBinding extends Binding {
  /** False where an index is unknown, or is the compiler's and rests on more than the order of the arguments. */
  readonly isSure: boolean;
}

export interface Indices {
  readonly bindings: readonly IndexedBinding[];
  /** Whether the entry point certainly takes nothing at an index. */
  lacks(table: Table, index: number): boolean;
}

function implicitTable(type: Type): Table | undefined {
  if (isIndirect(type)) return type.space === "threadgroup" ? "threadgroup" : undefined;
  const name = type.kind === "struct" && type.scope.isLibrary ? (type.declaration.name ?? "") : "";
  return /^(?:texture|depth)/.test(name) ? "texture" : name === "sampler" ? "sampler" : undefined;
}

/** The textures, samplers and threadgroup memory that have no attribute, which `bindingsOf` leaves out. */
const unmarkedIn = ({ declaration, parameters }: FunctionInstance): Binding[] =>
  declaration.parameters.flatMap(({ name, nameAt: at, attributes }, position) => {
    const type = parameters[position]?.type;
    const table = type && implicitTable(type);
    if (!type || !table || attributes.some((it) => it.name === table)) return [];
    return { name, type, table, at, written: undefined, index: undefined, count: 1, isOptional: attributes.length > 0 };
  });

/** An argument of unknown type, or one that is made of several, may take any slot. */
const hasOpaqueArgument = ({ declaration, parameters }: FunctionInstance): boolean =>
  parameters.some(
    ({ type }, position) =>
      declaration.parameters[position]?.attributes.length === 0 &&
      /^(?:unknown|wrong|array|struct)$/.test(type.kind) &&
      !implicitTable(type),
  );

export const indicesOf = memoizeWeakly((instance: FunctionInstance): Indices => {
  const declared = [...bindingsOf(instance), ...unmarkedIn(instance)];
  const isOpaque = hasOpaqueArgument(instance);
  const taken = new Set<string>();
  const take = (binding: Binding): void => {
    for (const index of slotsTakenBy(binding)) taken.add(`${binding.table} ${index}`);
  };
  for (const binding of [...declared, ...programBindings(instance.scope.program.unit)]) take(binding);
  const firstFree = (table: Table): number => {
    let index = 0;
    while (taken.has(`${table} ${index}`)) index++;
    return index;
  };
  const inDoubt = new Set<Table>();
  const next = new Map<Table, number>();
  const bindings = declared.map((binding): IndexedBinding => {
    const { table, written, count } = binding;
    const index = written ? binding.index : firstFree(table);
    // Among written indices, an unwritten one is sure only if the first free index is also the next.
    const isPlain = written !== undefined || (index === (next.get(table) ?? 0) && !isOpaque && !inDoubt.has(table));
    const isSure = isPlain && index !== undefined && count !== undefined;
    if (isSure) next.set(table, index + count);
    else inDoubt.add(table);
    const indexed = { ...binding, index, isSure };
    take(indexed);
    return indexed;
  });
  return { bindings, lacks: (table, index) => !isOpaque && !inDoubt.has(table) && !taken.has(`${table} ${index}`) };
});
