// The slots that a kernel's arguments are sure to take, and which of them a host must bind.

import { memoize, memoizeWeakly } from "../../../core/memo.js";
import type { Span } from "../../../core/source.js";
import type { Table } from "../../gpu.js";
import { FUNCTION_CONSTANT } from "../kernels/function-constants.js";
import { bodyOf, type FunctionInstance, type Type } from "../sema/index.js";
import { mentionsOf } from "../units/mentions.js";
import { type Indices, indicesOf } from "./indices.js";
import { testsForNull, unusedIn } from "./usage.js";

export interface Slot {
  readonly name: string;
  readonly type: Type;
  readonly table: Table;
  readonly index: number;
  readonly at: Span;
  /** The kernel uses it, whatever its function constants are. */
  readonly isNeeded: boolean;
  /** It does with some of their values. */
  readonly mayBeNeeded: boolean;
}

export interface Signature extends Pick<Indices, "lacks"> {
  readonly slots: readonly Slot[];
}

export const signatureOf = memoizeWeakly((instance: FunctionInstance): Signature => {
  const { declaration, scope } = instance;
  const { unit } = scope.program;
  const { bindings, lacks } = indicesOf(instance);
  const mayBeCut = unit
    .named(declaration.name)
    .some((item) => item.kind === "function" && mentionsOf(unit).holds(item, FUNCTION_CONSTANT));
  const used = memoize((isCut: boolean) => {
    const unused = unusedIn(instance, isCut);
    return new Set(bodyOf(instance)?.parameters.flatMap((it) => (unused.has(it) ? [] : it.name)));
  });
  const slots = bindings.flatMap(({ name, type, table, index, count, at, isOptional, isSure }): Slot[] => {
    if (!isSure || index === undefined) return [];
    const isUsed = memoize(
      (isCut: boolean) => !isOptional && count === 1 && used(isCut).has(name) && !testsForNull(instance, name),
    );
    return [
      {
        name,
        type,
        table,
        index,
        at,
        get isNeeded() {
          return isUsed(mayBeCut);
        },
        get mayBeNeeded() {
          return isUsed(false);
        },
      },
    ];
  });
  return { slots, lacks };
});
