// The scope at a cursor, rebuilt by following the syntax down to it.

import type { Span } from "../../../core/source.js";
import type { Declaration, FunctionDeclaration, TemplateParameter } from "../../../grammars/metal/tree.js";
import { eachChild, type TreeNode } from "../../../grammars/metal/walk.js";
import { entityOf, namesDeclaredBy, withDefinition } from "../sema/declarations.js";
import { selfOf } from "../sema/functions.js";
import {
  type Body,
  bodyOf,
  checkExpression,
  type Entity,
  type FunctionInstance,
  genericInstance,
  instantiateFunction,
  isRefusal,
  lambdaBodyOf,
  type Placed,
  resolveName,
  type Scope,
  typeEntity,
  UNKNOWN,
  unknownType,
  unresolved,
} from "../sema/index.js";
import { inOwnScope } from "../sema/redeclarations.js";
import { structType } from "../sema/structs.js";
import { bindTemplate } from "../sema/templates.js";

export interface CursorScope {
  readonly scope: Scope;
  /** What the blocks, functions and templates around the cursor declare, innermost last, and where. */
  readonly inner: ReadonlyMap<string, Span>;
}

/** A template's arguments stay unknown, but each type keeps its parameter's name, so that it is shown as written. */
const namedArguments = (parameters: readonly TemplateParameter[] = []): Entity[] =>
  parameters.map(({ name, type }) => (name && !type ? typeEntity(unknownType(name)) : unresolved(UNKNOWN)));

export function instanceAsWritten(placed: Placed<FunctionDeclaration>): FunctionInstance {
  const instance = instantiateFunction(placed, namedArguments(placed.declaration.templateParameters));
  return isRefusal(instance) ? genericInstance(placed) : instance;
}

function templateScopeOf({ declaration, scope }: Placed<Declaration>): Scope {
  const parameters = "templateParameters" in declaration ? declaration.templateParameters : undefined;
  return (parameters && bindTemplate(parameters, scope, namedArguments(parameters))?.scope) ?? scope;
}

export function structAsWritten(
  placed: Placed<Extract<Declaration, { kind: "struct" }>>,
): ReturnType<typeof structType> {
  const { declaration } = placed;
  return structType(declaration, templateScopeOf(placed), undefined, namedArguments(declaration.templateParameters));
}

const declaredBy = (node: TreeNode): readonly Declaration[] => (node.kind === "declarations" ? node.declarations : []);

class Descent implements CursorScope {
  readonly inner = new Map<string, Span>();
  private body: Body | undefined;

  constructor(public scope: Scope) {}

  private note(name: string | undefined, at: Span): void {
    if (!name) return;
    this.inner.delete(name);
    this.inner.set(name, at);
  }

  private enterBody(instance: FunctionInstance, body: Body | undefined): void {
    this.body = body;
    this.scope = instance.scope.tentative();
    this.scope.function = instance;
    if (instance.memberOf) this.scope.self = selfOf(instance.declaration);
    for (const parameter of body?.parameters ?? []) {
      this.scope.declare(parameter.name, parameter);
      this.note(parameter.name, parameter.at);
    }
  }

  /** The typed body has each variable, with any `auto` deduced. */
  private declare(declaration: Declaration): void {
    const { scope } = this;
    if (declaration.kind === "using" && declaration.form === "directive") {
      const target = resolveName(declaration.target, scope);
      if (target.kind === "namespace") scope.directives = [...scope.directives, target.path];
    }
    for (const inner of withDefinition(declaration).filter(({ kind }) => kind !== "variable")) {
      for (const name of namesDeclaredBy(inner)) {
        scope.declare(name, entityOf(name, [{ declaration: inner, scope }]) ?? unresolved(UNKNOWN));
        this.note(name, "nameAt" in inner ? inner.nameAt : inner.span);
      }
    }
    if (declaration.kind !== "variable") return;
    for (const variable of this.body?.variables.filter(({ at }) => at === declaration.nameAt) ?? []) {
      scope.declare(variable.name, variable);
      this.note(variable.name, variable.at);
    }
  }

  /** What a statement declares on the way to its child `next`. */
  private declareUpTo(node: TreeNode, next: TreeNode | undefined): void {
    let isPast = next === undefined;
    this.scope = this.scope.child();
    eachChild(node, (child) => {
      if (isPast) return;
      isPast = child === next;
      const isOwn = node.kind === "declarations" || (node.kind === "range-loop" && child === node.variable);
      for (const declaration of isOwn ? [child as Declaration] : isPast ? [] : declaredBy(child))
        this.declare(declaration);
    });
  }

  enter(node: TreeNode, next: TreeNode | undefined): void {
    const { scope } = this;
    for (const { name, span } of ("templateParameters" in node && node.templateParameters) || []) this.note(name, span);
    switch (node.kind) {
      case "struct":
        this.scope = structAsWritten({ declaration: node, scope }).scope;
        break;
      case "function": {
        const instance = instanceAsWritten(inOwnScope({ declaration: node, scope }));
        this.enterBody(instance, bodyOf(instance));
        break;
      }
      case "lambda": {
        const body = lambdaBodyOf(checkExpression(node, scope).type);
        if (body) this.enterBody(body.instance, body);
        break;
      }
      case "alias":
      case "variable":
        this.scope = templateScopeOf({ declaration: node, scope });
        break;
      case "block":
      case "declarations":
      case "loop":
      case "range-loop":
      case "switch":
        this.declareUpTo(node, next);
    }
  }
}

export function surroundingsOf(path: readonly TreeNode[], outermost: Scope): CursorScope {
  const descent = new Descent(outermost);
  for (const [index, node] of path.entries()) descent.enter(node, path[index + 1]);
  return { scope: descent.scope.tentative(), inner: descent.inner };
}
