// Binds template parameters, and picks the specialisation that a set of arguments selects.
import { memoizeWeakly } from "../../../core/memo.js";
import type { Span } from "../../../core/source.js";
import type { TemplateParameter } from "../../../grammars/metal/tree.js";
import { factsOf } from "../stdlib/index.js";
import { wrapTo } from "./arithmetic.js";
import { Deduction, uniqueArguments } from "./deduction.js";
import { isAccepted } from "./functions.js";
import { intrinsicType } from "./intrinsics.js";
import { resolveAlias, resolveArgument, resolveArguments, resolveType } from "./resolve.js";
import {
  constantEntity,
  type Entity,
  type FunctionsEntity,
  isDependent,
  isWrong,
  keyOf,
  keyOfAll,
  type Placed,
  type Scope,
  type TemplateDeclaration,
  type TemplateEntity,
  typeEntity,
  unresolved,
} from "./scope.js";
import { structType } from "./structs.js";
import { AUTO, type Type, UNKNOWN, WRONG } from "./types.js";
import { globalVariable, holdsAuto } from "./variables.js";

export interface TemplateBinding {
  /** Holds the template parameters. */
  readonly scope: Scope;
  /** One for each parameter, then the rest of a pack. */
  readonly arguments: readonly Entity[];
}

function takesFunction(type: Type, { overloads, isOpen }: FunctionsEntity): boolean {
  const arity = type.kind === "function" ? type.arity : undefined;
  return arity === undefined || isOpen || overloads.some(({ declaration }) => declaration.parameters.length === arity);
}

/** The argument as its parameter holds it; undefined if it is of the wrong sort, or an `enable_if` refuses. */
function fitted(parameter: TemplateParameter, given: Entity, scope: Scope): Entity | undefined {
  if (isWrong(given)) return undefined;
  if (!parameter.type) {
    if (given.kind === "unresolved") return typeEntity(given.type);
    return given.kind === "type" || given.kind === "template" ? given : undefined;
  }
  const type = resolveType(parameter.type, scope);
  if (type === WRONG || (given.kind === "type" && !given.type.isDependent)) return undefined;
  if (given.kind === "functions") return takesFunction(type, given) ? given : undefined;
  if (holdsAuto(type)) return given.kind === "constant" && type === AUTO ? given : constantEntity(UNKNOWN, undefined);
  if (given.kind !== "constant" || given.value === undefined || type.isDependent)
    return constantEntity(type, undefined);
  return type.kind === "scalar" ? constantEntity(type, wrapTo(type, given.value)) : given;
}

/** Takes each parameter from `given`, else from its default. A pack is not expanded: its name stays unknown. */
export function bindTemplate(
  parameters: readonly TemplateParameter[],
  outer: Scope,
  given: readonly (Entity | undefined)[],
): TemplateBinding | undefined {
  const scope = outer.tentative();
  const bound: Entity[] = [];
  for (const [index, parameter] of parameters.entries()) {
    const { name, fallback, isPack } = parameter;
    const argument = isPack ? unresolved(UNKNOWN) : (given[index] ?? (fallback && resolveArgument(fallback, scope)));
    const entity = argument && fitted(parameter, argument, scope);
    if (!entity) return undefined;
    if (name) scope.declare(name, entity);
    bound.push(...(isPack ? given.slice(index).flatMap((rest) => rest ?? []) : [entity]));
  }
  const takesAll = given.length <= parameters.length || parameters.some(({ isPack }) => isPack);
  return takesAll && !bound.some(isWrong) ? { scope, arguments: bound } : undefined;
}

/** The arguments with which a template is checked once, for all its instances. */
export const unknownArguments = (parameters: readonly TemplateParameter[]): Entity[] =>
  parameters.map(() => unresolved(UNKNOWN));

const parametersOf = ({ declaration }: Placed<TemplateDeclaration>): readonly TemplateParameter[] =>
  declaration.templateParameters ?? [];

/** The specialisation's scope, if its pattern fits the arguments; "unknown" where that cannot be told. */
function specialize(placed: Placed<TemplateDeclaration>, given: readonly Entity[]): Scope | "unknown" | undefined {
  const patterns = placed.declaration.specializes ?? [];
  const parameters = parametersOf(placed);
  if (parameters.some(({ isPack }) => isPack)) return "unknown";
  const deduction = new Deduction(parameters, placed.scope);
  if (!patterns.every((pattern, index) => given[index] && deduction.match(pattern, given[index]))) return undefined;
  const binding = bindTemplate(parameters, placed.scope, deduction.result());
  if (!binding) return undefined;
  let isCertain = true;
  for (const [index, expected] of resolveArguments(patterns, binding.scope).entries()) {
    const actual = given[index] as Entity;
    if (isWrong(expected)) return undefined;
    if (isDependent(expected) || isDependent(actual)) isCertain = false;
    else if (keyOf(expected) !== keyOf(actual)) return undefined;
  }
  return isCertain ? binding.scope : "unknown";
}

/** Whether everything that fits `narrow` fits `wide` too. */
function isAsSpecialized(narrow: Placed<TemplateDeclaration>, wide: Placed<TemplateDeclaration>): boolean {
  const scope = uniqueArguments(parametersOf(narrow), narrow.scope);
  return specialize(wide, resolveArguments(narrow.declaration.specializes ?? [], scope)) !== undefined;
}

/** The primary template's parameters, with the defaults that any of its declarations gives. */
function primaryParameters(primaries: readonly Placed<TemplateDeclaration>[]): readonly TemplateParameter[] {
  const lists = primaries.map(parametersOf);
  return lists.find((list) => list.some(({ fallback }) => fallback)) ?? lists[0] ?? [];
}

function entityFrom(template: TemplateEntity, placed: Placed<TemplateDeclaration>, given: readonly Entity[]): Entity {
  const { declaration, scope } = placed;
  if (declaration.kind === "variable") return globalVariable(declaration, scope);
  if (declaration.kind === "alias") return resolveAlias(declaration, scope);
  const isIntrinsic = scope.isLibrary && factsOf(declaration)?.isIntrinsic;
  return typeEntity(
    (isIntrinsic && intrinsicType(template.name, given)) || structType(declaration, scope, template, given),
  );
}

function choose(template: TemplateEntity, primary: Placed<TemplateDeclaration>, given: readonly Entity[]): Entity {
  const fitting: Placed<TemplateDeclaration>[] = [];
  const scopes: Scope[] = [];
  for (const placed of template.declarations) {
    const isDefined = placed.declaration.kind !== "struct" || placed.declaration.members;
    const scope = placed.declaration.specializes && isDefined ? specialize(placed, given) : undefined;
    if (scope === "unknown") return unresolved(UNKNOWN);
    if (!scope) continue;
    fitting.push(placed);
    scopes.push(scope);
  }
  const best = fitting.findIndex((placed) =>
    fitting.every((other) => other === placed || isAsSpecialized(placed, other)),
  );
  const { declaration } = fitting[Math.max(best, 0)] ?? primary;
  const scope = scopes[Math.max(best, 0)] ?? bindTemplate(parametersOf(primary), primary.scope, given)?.scope;
  return scope ? entityFrom(template, { declaration, scope }, given) : unresolved(WRONG);
}

/** Undefined where the arguments do not fit the parameters. */
function instanceOf(template: TemplateEntity, given: readonly Entity[]): Entity | undefined {
  const primaries = template.declarations.filter(({ declaration }) => !declaration.specializes);
  const primary =
    primaries.find(({ declaration }) => declaration.kind !== "struct" || declaration.members) ?? primaries[0];
  if (!primary) return unresolved(UNKNOWN);
  const { scope, declaration } = primary;
  const complete = bindTemplate(primaryParameters(primaries), scope, given)?.arguments;
  if (!complete || (scope.isLibrary && !isAccepted(primary, complete))) return undefined;
  const instances = scope.remember(declaration.nameAt, () => new Map<object | string, Entity>());
  const key = `${template.name}<${complete.map(keyOf)}>`;
  if (!instances.has(key)) {
    scope.program.countInstance(declaration.nameAt);
    // An alias or a pattern that needs the very instance that it is to give gets nothing known.
    instances.set(key, unresolved(UNKNOWN));
    instances.set(key, choose(template, primary, complete));
  }
  return instances.get(key);
}

const isOddSimdMatrix = (made: Entity | undefined): boolean =>
  made?.kind === "type" && made.type.kind === "simd-matrix" && (made.type.columns !== 8 || made.type.rows !== 8);

/** By their arguments. */
const instancesOf = memoizeWeakly((_template: TemplateEntity) => new Map<string, Entity | undefined>());

/** The struct, type or variable that a template gives for these arguments. */
export function instantiate(template: TemplateEntity, given: readonly Entity[], at: Span, scope: Scope): Entity {
  if (given.some(isWrong)) return unresolved(WRONG);
  const known = instancesOf(template);
  const key = keyOfAll(given);
  if (!known.has(key)) {
    const made = scope.program.nested(() => ({ entity: instanceOf(template, given) }));
    if (!made) return unresolved(UNKNOWN);
    known.set(key, made.entity);
  }
  if (!scope.isLibrary && isOddSimdMatrix(known.get(key)))
    return unresolved(scope.fail({ kind: "simd-matrix-shape", at }));
  // An expanded pack stands for any number of arguments.
  const mayFit = given.some(({ kind }) => kind === "unresolved");
  return (
    known.get(key) ?? unresolved(mayFit ? UNKNOWN : scope.fail({ kind: "template-arguments", at, name: template.name }))
  );
}
