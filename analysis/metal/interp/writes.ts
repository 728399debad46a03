// The variables that a piece of code can write, told without running it.
import { memoizeWeakly } from "../../../core/memo.js";
import {
  type Field,
  isWritableReference,
  lambdaBodyOf,
  type Type,
  type TypedExpression,
  type TypedNode,
  walkTyped,
  withoutImplicit,
} from "../sema/index.js";
import { type Frame, placeOf } from "./machine.js";
import type { LocalPlace } from "./values.js";

export interface Written {
  /** A variable or `this`. */
  readonly root: TypedExpression;
  readonly field: Field | undefined;
  /** The root is a pointer, and what it points to is written. */
  readonly isIndirect: boolean;
}

const isWritablePointer = (type: Type | undefined): boolean =>
  type?.kind === "pointer" && type.space === "thread" && !type.isConst;

function writtenBehind(pointer: TypedExpression, field?: Field): Written[] {
  const root = withoutImplicit(pointer);
  if (root.kind === "unary" && root.operator === "&") return writtenThrough(root.operand, field);
  if (root.type.kind === "array") return writtenThrough(root);
  return root.kind === "local" && isWritablePointer(root.type) ? [{ root, field, isIndirect: true }] : [];
}

function writtenThrough(part: TypedExpression, field?: Field): Written[] {
  if (part.kind === "local" || part.kind === "self") return [{ root: part, field, isIndirect: false }];
  if (part.kind === "field") return writtenThrough(part.object, part.field);
  if (part.kind === "unary" && part.operator === "*") return writtenBehind(part.operand, field);
  if (part.kind === "element" && part.object.type.kind === "pointer") return writtenBehind(part.object, field);
  return part.kind === "swizzle" || part.kind === "element" ? writtenThrough(part.object) : [];
}

const writtenAs = (target: TypedExpression): Written[] =>
  target.type.kind === "scalar" && target.type.isFloat ? [] : writtenThrough(target);

function writtenBy(node: TypedNode): readonly Written[] {
  if (node.kind === "assign") return writtenAs(node.target);
  if (node.kind === "update") return writtenAs(node.operand);
  if (node.kind !== "call") return [];
  const { callee, object } = node;
  const lent = node.arguments.flatMap((argument, at) => {
    const type = callee.parameters[at]?.type;
    return isWritableReference(type) ? writtenAs(argument) : isWritablePointer(type) ? writtenBehind(argument) : [];
  });
  const lambda = object && lambdaBodyOf(object.type);
  if (lambda) return [...lent, ...writtenIn(lambda.block)];
  return object && !callee.declaration.isConst ? [...lent, ...writtenAs(object)] : lent;
}

/** Each once. Floats are left out, since they are no indices. */
export const writtenIn: (code: TypedNode) => readonly Written[] = memoizeWeakly((code: TypedNode) => {
  const byVariable = new Map<object | undefined, Written[]>();
  walkTyped(code, (node) => {
    for (const written of writtenBy(node)) {
      const variable = written.root.kind === "local" ? written.root.variable : undefined;
      const known = byVariable.get(variable) ?? [];
      if (!known.some(({ field, isIndirect }) => field === written.field && isIndirect === written.isIndirect))
        byVariable.set(variable, [...known, written]);
    }
  });
  return [...byVariable.values()].flat();
});

/** Undefined for memory, and for a variable that does not exist yet. */
export function placeWritten(frame: Frame, { root, isIndirect }: Written): LocalPlace | undefined {
  const place = root.kind === "local" ? placeOf(frame, root.variable) : frame.self;
  if (place?.kind !== "local") return undefined;
  if (!isIndirect) return place;
  const pointer = place.slot.value;
  return pointer?.kind === "pointer" && pointer.place.kind === "local" ? pointer.place : undefined;
}
