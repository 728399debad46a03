// Which writes can have given a variable its value at one of its uses.
import { memoize, memoizeWeakly } from "../../../core/memo.js";
import { isIndirect, isReadOnly, type LocalVariable, type Type } from "../sema/index.js";
import { type BodyIndex, contains, is, type Located, type LocatedExpression } from "./body-index.js";
import { parameterTypesFor, partTakenOf } from "./expressions.js";

export interface Write {
  /** An assignment, an increment, or a place where other code is handed the variable. */
  readonly at: Located;
  /** False where it sets only an element or a member. */
  readonly isWhole: boolean;
  /** A pointer or reference to it is kept here, through which any later code may set it. */
  readonly isAlias: boolean;
}

const mayWriteThrough = (type: Type): boolean => isIndirect(type) && !isReadOnly(type);

function isAliased({ parent }: LocatedExpression): boolean {
  if (is(parent, "unary")) return parent.node.operator === "&" && parameterTypesFor(parent).length === 0;
  const type = is(parent, "variable") || is(parent, "range-loop") ? parent.node.variable.type : undefined;
  return type?.kind === "reference" && mayWriteThrough(type);
}

function isHandedOver(object: LocatedExpression): boolean {
  const { parent } = object;
  return is(parent, "unary") ? parent.node.operator === "&" : parameterTypesFor(object).some(mayWriteThrough);
}

function writeAt(use: LocatedExpression): Write[] {
  let object = use;
  for (let part = partTakenOf(use); part; part = partTakenOf(part)) object = part;
  const { parent, index } = object;
  const isWritten = is(parent, "update") || (is(parent, "assign") && index.at(parent.node.target) === object);
  if (parent && isWritten) return [{ at: parent, isWhole: object === use, isAlias: false }];
  // A reference to what a pointer leads to cannot change the pointer.
  const isAlias = (object === use || use.node.type.kind !== "pointer") && isAliased(object);
  return parent && (isAlias || isHandedOver(object)) ? [{ at: parent, isWhole: false, isAlias }] : [];
}

const writesIn = memoizeWeakly((index: BodyIndex) =>
  memoize((variable: LocalVariable): readonly Write[] => index.usesOf(variable).flatMap(writeAt)),
);

export const writesOf = (variable: LocalVariable, index: BodyIndex): readonly Write[] => writesIn(index)(variable);

/** The outermost loop around a node that can run it again while the variable lives. */
export function repeatingLoop({ parent, index }: Located, variable: LocalVariable): Located | undefined {
  const declared = index.declarationOf(variable)?.order ?? -1;
  let found: Located | undefined;
  for (let around = parent; around; around = around.parent) {
    const { node } = around;
    if ((node.kind === "loop" || node.kind === "range-loop") && declared < index.at(node.body).order) found = around;
  }
  return found;
}

function alwaysPrecedes({ at, isWhole }: Write, use: Located): boolean {
  const block = is(at.parent, "expression") ? at.parent.parent : undefined;
  const isSequence = is(block, "block") || (is(block, "loop") && block.node.init === at.parent?.node);
  return isWhole && block !== undefined && isSequence && at.last < use.order && contains(block, use);
}

/** The writes that can be the last before a use, and whether the variable can still have its first value. */
export function reachingWrites(use: Located, variable: LocalVariable): { writes: Write[]; isInitial: boolean } {
  const all = writesOf(variable, use.index);
  const last = all.findLast((write) => alwaysPrecedes(write, use));
  const loop = repeatingLoop(use, variable);
  const comesRound = loop !== undefined && !(last && contains(loop, last.at));
  const writes = all.filter(({ at, isAlias }) =>
    at.last < use.order ? isAlias || at.order >= (last?.at.order ?? 0) : comesRound && contains(loop, at),
  );
  return { writes, isInitial: !last };
}
