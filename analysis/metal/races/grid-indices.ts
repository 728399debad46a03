// A position in the grid that picks a cell of a threadgroup array. Only the first threadgroup stays inside.
import { wordSet } from "../../../core/words.js";
import { type Num, Taint } from "../interp/values.js";
import { parametersWith, usesAny } from "../kernels/inputs.js";
import { Operator } from "../sema/index.js";
import type { Kernel } from "./kernel.js";

const SCALING: readonly Operator[] = [Operator.Add, Operator.Multiply, Operator.ShiftLeft, Operator.Convert];

function growsWithGroup({ term, taint }: Num): boolean {
  if (!term || !(taint & Taint.Group)) return false;
  if (term.guess) return true;
  const { operator, left, right } = term;
  if (right.taint & Taint.Group)
    return SCALING.includes(operator) && !(left.taint & Taint.Group) && growsWithGroup(right);
  return (SCALING.includes(operator) || operator === Operator.Subtract) && growsWithGroup(left);
}

/** It differs by thread and grows with the threadgroup's position, which nothing takes away again. */
export const isGridIndex = (index: Num): boolean =>
  index.lanes !== undefined && !index.fuzz && !(index.taint & (Taint.Argument | Taint.Opaque)) && growsWithGroup(index);

const WITHIN_GROUP = wordSet("thread_position_in_threadgroup thread_index_in_threadgroup threadgroup_position_in_grid");

/** A kernel for one threadgroup has no use for a second way to number its threads. */
export const isForSeveralGroups = ({ instance }: Kernel): boolean =>
  usesAny(instance, parametersWith(instance, WITHIN_GROUP));
