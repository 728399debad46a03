// What the analyses of flow ask of one typed expression.
import { memoize } from "../../../core/memo.js";
import type { FunctionDeclaration } from "../../../grammars/metal/tree.js";
import { genericInstance, type Placed, type Type, type TypedExpression, withoutImplicit } from "../sema/index.js";
import { libraryDeclarations } from "../stdlib/index.js";
import { type BodyIndex, is, type Located, type LocatedExpression } from "./body-index.js";

/** What an element, a member or what a pointer points to belongs to: `a[i]` for `a[i].x`. */
export function ownerOf(node: TypedExpression): TypedExpression | undefined {
  if (node.kind === "field" || node.kind === "swizzle" || node.kind === "element") return node.object;
  if (node.kind === "unary") return node.operator === "*" ? node.operand : undefined;
  return node.kind === "unresolved" && node.form === "member" ? node.operands[0] : undefined;
}

/** `a` in `a[i].x`. */
export function rootOf(located: LocatedExpression): LocatedExpression {
  const owner = ownerOf(located.node);
  return owner ? rootOf(located.index.at(owner)) : located;
}

/** The element or member that is taken of this expression: `a[i]` for the `a` of `a[i].x`. */
export function partTakenOf(located: LocatedExpression): LocatedExpression | undefined {
  const { parent, index } = located;
  const owner = parent && "lvalue" in parent.node ? ownerOf(parent.node) : undefined;
  return owner && index.at(owner) === located ? (parent as LocatedExpression) : undefined;
}

/** What `T(x)`, `(T)x` or `static_cast<T>(x)` converts. */
export const castOperandOf = (located: Located | undefined): LocatedExpression | undefined =>
  is(located, "convert") ? located.index.at(located.node.operand) : undefined;

/** The nodes that are calls, or may be. */
export const callsIn = (index: BodyIndex): LocatedExpression[] => [
  ...index.all("call"),
  ...index.all("library-call"),
  ...index.all("unresolved"),
];

/** Those of any call, less a method's object. */
export function argumentsOf({ node, index }: Located): LocatedExpression[] {
  if (node.kind === "call" || node.kind === "library-call") return node.arguments.map((given) => index.at(given));
  const isCall = node.kind === "unresolved" && (node.form === "call" || node.form === "method");
  return isCall ? node.operands.slice(node.form === "method" ? 1 : 0).map((given) => index.at(given)) : [];
}

/** The functions that a call may run. */
export function calleesOf({ node }: Located): readonly Placed<FunctionDeclaration>[] {
  if (node.kind === "call") return [node.callee.origin];
  return node.kind === "unresolved" ? (node.candidates ?? []) : [];
}

/** The types of the parameters that may take this expression as an argument. */
export function parameterTypesFor(argument: LocatedExpression): Type[] {
  const { parent } = argument;
  const position = parent ? argumentsOf(parent).indexOf(argument) : -1;
  if (!parent || position === -1) return [];
  const chosen = is(parent, "call") || is(parent, "library-call") ? parent.node.callee : undefined;
  const callees = chosen ? [chosen] : calleesOf(parent).map(genericInstance);
  return callees.flatMap(({ parameters }) => parameters[position]?.type ?? []);
}

export interface LibraryFunction {
  readonly namespace: string;
  readonly name: string;
}

/** The free function of the library that a node calls. A project may add overloads to one, in namespace `metal`. */
export function libraryFunctionAt(located: Located | undefined): LibraryFunction | undefined {
  if (!located) return undefined;
  if (is(located, "library-call")) return located.node.object ? undefined : located.node;
  const [callee] = calleesOf(located);
  const { namespace = "" } = callee?.scope.position ?? {};
  const isAdded = callee && !callee.scope.members && namespace.split("::")[0] === "metal";
  return isAdded ? { namespace, name: callee.declaration.name } : undefined;
}

/** Whether some overload of a library function gives a result through an argument, as `sincos` does. */
export const hasOutParameter = memoize((name: string): boolean =>
  libraryDeclarations("metal", name).some(
    (declared) =>
      declared.kind === "function" &&
      declared.parameters.some(
        ({ type }) => type.kind === "reference-type" && !("isConst" in type.to && type.to.isConst),
      ),
  ),
);

export const isTextureSize = (node: TypedExpression): boolean =>
  node.kind === "library-call" && node.object !== undefined && /^get_(?:width|height|depth)$/.test(node.name);

/** What an array holds, at any depth; any other type itself. */
export const elementOf = (type: Type): Type => (type.kind === "array" ? elementOf(type.of) : type);

/** The operands of an expression that writes nothing itself and makes no choice. */
export const partsOf = (node: TypedExpression): readonly (TypedExpression | undefined)[] | undefined => {
  switch (node.kind) {
    case "constant":
    case "local":
    case "global":
    case "self":
      return [];
    case "field":
    case "swizzle":
      return [node.object];
    case "element":
      return [node.object, node.index];
    case "unary":
    case "convert":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    case "call":
    case "library-call":
      return [node.object, ...node.arguments];
    case "unresolved":
      return node.operands;
    default:
      return undefined;
  }
};

/** What tells a node from others of its kind that have the same parts. */
function identityOf(node: TypedExpression): unknown {
  if ("variable" in node) return node.variable;
  if ("operator" in node) return node.operator;
  if (node.kind === "constant") return node.name || node.value;
  if (node.kind === "field") return node.field;
  if (node.kind === "swizzle") return node.components.join();
  return node.kind === "call" ? node.callee : "name" in node ? node.name : node.type;
}

/** Whether two expressions compute the same from the same variables. */
export function isSameExpression(one: TypedExpression | undefined, other: TypedExpression | undefined): boolean {
  if (!one || !other) return one === other;
  const [a, b] = [withoutImplicit(one), withoutImplicit(other)];
  const [first, second] = [partsOf(a), partsOf(b)];
  if (a.kind !== b.kind || identityOf(a) !== identityOf(b) || !first || first.length !== second?.length) return false;
  return first.every((part, at) => isSameExpression(part, second[at]));
}
