// Fields, swizzles and subscripts.
import { memoize } from "../../../core/memo.js";
import type { Span } from "../../../core/source.js";
import type { IndexExpression, MemberExpression } from "../../../grammars/metal/tree.js";
import { operandOf, type TypedExpression, unresolvedExpression } from "./body.js";
import { callFunctions } from "./calls.js";
import { checkExpression, expressionFor } from "./expressions.js";
import { applyArguments, memberOfType, missingMember } from "./lookup.js";
import { asBuiltIn, dereference } from "./operators.js";
import type { Entity, Scope } from "./scope.js";
import {
  type Field,
  isInteger,
  isUnresolved,
  qualifiers,
  SCALARS,
  type Type,
  unresolvedAmong,
  type VectorType,
  vectorType,
} from "./types.js";

/** The components that a name such as `xy` or `bgra` selects. */
const swizzleOf = memoize((name: string): readonly number[] | undefined =>
  /^(?:[xyzw]{1,4}|[rgba]{1,4})$/.test(name) ? [...name].map((letter) => "xyzwrgba".indexOf(letter) % 4) : undefined,
);

/** The halves and the alternate components of a vector, which Apple's compiler has from OpenCL. */
function halfOf(name: string, length: number): readonly number[] | undefined {
  if (name !== "lo" && name !== "hi" && name !== "even" && name !== "odd") return undefined;
  const count = Math.ceil(length / 2);
  const [start, step] = ({ lo: [0, 1], hi: [count, 1], even: [0, 2], odd: [1, 2] } as const)[name];
  return Array.from({ length: count }, (_, index) => Math.min(start + index * step, length - 1));
}

function swizzle(object: TypedExpression, type: VectorType, name: string, span: Span): TypedExpression | undefined {
  const components = swizzleOf(name) ?? halfOf(name, type.length);
  if (!components || components.some((component) => component >= type.length)) return undefined;
  const result = components.length === 1 ? type.of : vectorType(type.of, components.length);
  const repeats = components.length > 1 && new Set(components).size < components.length;
  return { kind: "swizzle", type: result, lvalue: repeats ? undefined : object.lvalue, span, object, components };
}

export function fieldExpression(object: TypedExpression, field: Field, span: Span): TypedExpression {
  const { lvalue: outer } = object;
  if (field.type.kind === "reference") return { kind: "field", ...operandOf(field.type), span, object, field };
  const isConst = field.isConst || (outer?.isConst === true && !field.declaration.specifiers.includes("mutable"));
  // An array in a temporary is still an object, which a pointer can point into.
  const lvalue = outer || field.type.kind === "array" ? qualifiers(outer?.space ?? "thread", isConst) : undefined;
  return { kind: "field", type: field.type, lvalue, span, object, field };
}

export function memberExpression(
  object: TypedExpression,
  member: Entity,
  name: string,
  span: Span,
  scope: Scope,
): TypedExpression {
  return member.kind === "field"
    ? fieldExpression(object, member.field, span)
    : expressionFor(member, name, span, scope);
}

/** What stands before the dot or the arrow. */
export function objectOf({ object: syntax, arrow, span }: MemberExpression, scope: Scope): TypedExpression {
  const object = checkExpression(syntax, scope);
  if (!arrow) return object;
  const operator = object.type.kind === "struct" ? object.type.member("operator->") : undefined;
  if (object.type.kind === "vector" || (object.type.kind === "struct" && !operator && !object.type.isOpen())) {
    scope.fail({ kind: "operands", at: span, operator: "->", operands: [object] });
    return object;
  }
  return dereference(
    operator?.kind === "functions" ? callFunctions(operator, object, [], span, scope) : object,
    span,
    scope,
  );
}

export function checkMember(syntax: MemberExpression, scope: Scope): TypedExpression {
  const object = objectOf(syntax, scope);
  const { member: part, span } = syntax;
  const { type } = object;
  const picked = type.kind === "vector" ? swizzle(object, type, part.text, span) : undefined;
  if (picked) return picked;
  // A matrix's `columns` are its elements.
  if (type.kind === "matrix" && part.text === "columns") return { ...object, span };
  const member = type.kind === "scalar" ? undefined : memberOfType(type, part.text, scope);
  if (member) return memberExpression(object, applyArguments(member, part, span, scope), part.text, span, scope);
  const missing = unresolvedExpression("member", part.text, missingMember(type, part.text, span, scope), span, [
    object,
  ]);
  return { ...missing, lvalue: object.lvalue };
}

const hasElements = ({ kind }: Type): boolean =>
  kind === "array" || kind === "vector" || kind === "matrix" || kind === "pointer";

export function elementExpression(
  object: TypedExpression,
  index: TypedExpression,
  span: Span,
  scope: Scope,
): TypedExpression {
  const { type } = object;
  // These two are classes, whose `operator[]` converts any number.
  const converts = type.kind === "matrix" || (type.kind === "array" && type.isClass);
  const isIndex = index.type.kind === "scalar" ? converts || !index.type.isFloat : index.type.isDependent;
  const fail = (): Type => scope.fail({ kind: "operands", at: span, operator: "[]", operands: [object, index] });
  if (!isIndex && hasElements(type)) fail();
  if (type.kind === "pointer") return { kind: "element", type: type.to, lvalue: type, span, object, index };
  const isOpen = isUnresolved(type) || (type.kind === "struct" && type.isOpen());
  const element = hasElements(type) && "of" in type ? type.of : isOpen ? unresolvedAmong([type]) : fail();
  return { kind: "element", type: element, lvalue: object.lvalue, span, object, index };
}

export function checkIndex(syntax: IndexExpression, scope: Scope): TypedExpression {
  const object = checkExpression(syntax.object, scope);
  const index = checkExpression(syntax.index, scope);
  const operator = object.type.kind === "struct" ? object.type.member("operator[]") : undefined;
  if (operator?.kind === "functions") return callFunctions(operator, object, [index], syntax.span, scope);
  const [base, offset] = [asBuiltIn(object, undefined, scope), asBuiltIn(index, SCALARS.long, scope)];
  // C lets the index come first.
  const isSwapped = isInteger(base.type) && (offset.type.kind === "pointer" || offset.type.kind === "array");
  return elementExpression(isSwapped ? offset : base, isSwapped ? base : offset, syntax.span, scope);
}
