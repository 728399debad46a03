// A typed body seen from below: each node's parent and place in source order, and each variable's uses.

import { addTo } from "../../../core/collections.js";
import { memoizeWeakly } from "../../../core/memo.js";
import type { Span } from "../../../core/source.js";
import type { Item, TranslationUnit } from "../../../grammars/metal/unit.js";
import type { EntryPoint } from "../kernels/entry-points.js";
import {
  type Body,
  bodyOf,
  type FunctionInstance,
  functionsIn,
  type LocalVariable,
  lambdaBodyOf,
  type TypedExpression,
  type TypedLocal,
  type TypedNode,
  walkTyped,
  withoutImplicit,
} from "../sema/index.js";

/** Stands between a declaration statement and an initialiser. */
export interface VariableNode {
  readonly kind: "variable";
  readonly variable: LocalVariable;
  readonly span: Span;
}

type IndexedNode = TypedNode | VariableNode;
type Kind = IndexedNode["kind"];
type NodeOf<Wanted extends Kind> = IndexedNode & { readonly kind: Wanted };

/** A node in its surroundings. Implicit conversions are looked through, and a lambda's body is below the lambda. */
export interface Located<Node extends IndexedNode = IndexedNode> {
  readonly node: Node;
  readonly parent: Located | undefined;
  readonly index: BodyIndex;
  /** Its place in source order, and that of the last node below it. */
  readonly order: number;
  last: number;
}

export type LocatedExpression = Located<TypedExpression>;

export const is = <Wanted extends Kind>(
  located: Located | undefined,
  kind: Wanted,
): located is Located<NodeOf<Wanted>> => located?.node.kind === kind;

export const contains = (outer: Located, inner: Located): boolean =>
  outer.order <= inner.order && inner.order <= outer.last;

export function enclosing<Wanted extends Kind>(located: Located, kind: Wanted): Located<NodeOf<Wanted>> | undefined {
  let around = located.parent;
  while (around && !is(around, kind)) around = around.parent;
  return around as Located<NodeOf<Wanted>> | undefined;
}

export const spanOf = ({ node }: Located): Span => ("span" in node ? node.span : node.syntax.span);

export const variableAt = ({ node }: Located): LocalVariable | undefined =>
  node.kind === "local" ? node.variable : undefined;

/** As `walkTyped`, over a constructor's initialisers and the bodies of lambdas too. */
export function walkBody(body: Body, visit: (node: TypedNode, parent: TypedNode | undefined) => void): void {
  const enter = (node: TypedNode, parent: TypedNode | undefined): void => {
    visit(node, parent);
    const lambda = node.kind === "function" ? lambdaBodyOf(node.type) : undefined;
    if (lambda) walkBody(lambda, visit);
  };
  for (const { value } of body.initializers) walkTyped(value, enter);
  walkTyped(body.block, enter);
}

/** The bodies that an item defines, with unknown template arguments. */
export const bodiesIn = (item: Item, unit: TranslationUnit): Body[] =>
  functionsIn(item, unit).flatMap((instance) => bodyOf(instance) ?? []);

export const bodyOfEntry = ({ item, view }: EntryPoint): Body | undefined => bodiesIn(item, view.unit)[0];

export class BodyIndex {
  /** Undefined for an initialiser outside any function. */
  readonly body: Body | undefined;
  private readonly nodes: Located[] = [];
  private readonly located = new Map<IndexedNode, Located>();
  private readonly byKind = new Map<Kind, Located[]>();
  private readonly uses = new Map<LocalVariable, Located<TypedLocal>[]>();
  private readonly declarations = new Map<LocalVariable, Located>();

  constructor(root: Body | TypedExpression) {
    this.body = "block" in root ? root : undefined;
    const tops = "block" in root ? [...root.initializers.map(({ value }) => value), root.block] : [root];
    for (const top of tops) this.enter(top, undefined);
    for (const { parent, last } of this.nodes.toReversed()) if (parent && parent.last < last) parent.last = last;
  }

  all<Wanted extends Kind>(kind: Wanted): readonly Located<NodeOf<Wanted>>[] {
    return (this.byKind.get(kind) ?? []) as Located<NodeOf<Wanted>>[];
  }

  /** Only for a node that is here. The arm that `if constexpr` discards is not, nor is the code around a lambda's own body. */
  at(node: TypedExpression): LocatedExpression;
  at(node: TypedNode): Located;
  at(node: TypedNode): Located {
    return this.located.get(node.kind === "convert" ? withoutImplicit(node) : node) as Located;
  }

  usesOf(variable: LocalVariable): readonly Located<TypedLocal>[] {
    return this.uses.get(variable) ?? [];
  }

  /** The declaration, loop or lambda that brings a variable in; undefined for the function's own parameter. */
  declarationOf(variable: LocalVariable): Located | undefined {
    return this.declarations.get(variable);
  }

  /** False for a variable of the function around a lambda or a local struct. */
  owns(variable: LocalVariable): boolean {
    return this.declarations.has(variable) || variable.owner === this.body?.instance;
  }

  /** Undefined also for a variable that it does not own. */
  initializerOf(variable: LocalVariable): LocatedExpression | undefined {
    return variable.initializer && this.declarations.has(variable) ? this.at(variable.initializer) : undefined;
  }

  private add(node: IndexedNode, parent: Located | undefined): Located {
    const order = this.nodes.length;
    const located = { node, parent, index: this, order, last: order };
    this.nodes.push(located);
    this.located.set(node, located);
    addTo(this.byKind, node.kind, located);
    return located;
  }

  private enter(root: TypedNode, above: Located | undefined): void {
    walkTyped(root, (node, typedParent) => {
      const parent = typedParent ? this.located.get(typedParent) : above;
      if (node.kind === "convert" && node.isImplicit) {
        this.enter(node.operand, parent);
        return false;
      }
      const located = this.add(node, parent);
      if (node.kind === "local") addTo(this.uses, node.variable, located as Located<TypedLocal>);
      else if (node.kind === "range-loop") this.declarations.set(node.variable, located);
      else if (node.kind === "function") this.enterLambda(lambdaBodyOf(node.type), located);
      else if (node.kind === "declarations") for (const variable of node.variables) this.declare(variable, located);
      return node.kind !== "declarations";
    });
  }

  private enterLambda(body: Body | undefined, lambda: Located): void {
    for (const parameter of body?.parameters ?? []) this.declarations.set(parameter, lambda);
    if (body) this.enter(body.block, lambda);
  }

  private declare(variable: LocalVariable, statement: Located): void {
    const located = this.add({ kind: "variable", variable, span: variable.declaration.span }, statement);
    this.declarations.set(variable, located);
    if (variable.initializer) this.enter(variable.initializer, located);
  }
}

export const indexOf: (root: Body | TypedExpression) => BodyIndex = memoizeWeakly((root) => new BodyIndex(root));

export function indexOfFunction(instance: FunctionInstance): BodyIndex | undefined {
  const body = bodyOf(instance);
  return body && indexOf(body);
}
