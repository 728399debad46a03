// Instances of functions: a declaration with its template arguments bound and its signature resolved.
import type { FunctionDeclaration, TemplateParameter, TypeSyntax } from "../../../grammars/metal/tree.js";
import { factsOf } from "../stdlib/index.js";
import type { Operand } from "./body.js";
import { Deduction } from "./deduction.js";
import type { Refusal } from "./faults.js";
import { resolveParameter, resolveType } from "./resolve.js";
import {
  type Entity,
  isDependent,
  keyOfAll,
  type Placed,
  type Scope,
  type TemplateDeclaration,
  type TypeEntity,
} from "./scope.js";
import { spell } from "./spelling.js";
import { bindTemplate, unknownArguments } from "./templates.js";
import { type Qualifiers, qualifiers, type StructType, type Type, VOID, WRONG } from "./types.js";
import { localVariable } from "./variables.js";

/** One object for each function and set of template arguments. Its scope holds the template parameters. */
export interface FunctionInstance extends Placed<FunctionDeclaration> {
  /** The declaration in the scope that it stands in. */
  readonly origin: Placed<FunctionDeclaration>;
  readonly arguments: readonly Entity[];
  readonly parameters: readonly TypeEntity[];
  /** As declared, so it may hold `auto`. A constructor's is its struct. */
  readonly returns: Type;
  /** For a method or constructor that has a `this`: its struct. */
  readonly memberOf: StructType | undefined;
  /** Its template arguments or its signature rest on something unknown. */
  readonly isDependent: boolean;
}

export const isRefusal = (outcome: FunctionInstance | Refusal): outcome is Refusal => "reason" in outcome;

export const isTemplate = ({ declaration }: Placed<FunctionDeclaration>): boolean =>
  (declaration.templateParameters?.length ?? 0) > 0;

/** `template <> void f<int>(...)`. It is no overload, but takes the place of an instance of one. */
export const isSpecialization = ({ declaration }: Pick<Placed<FunctionDeclaration>, "declaration">): boolean =>
  declaration.templateParameters?.length === 0;

export const isVariadic = ({ declaration }: Placed<FunctionDeclaration>): boolean =>
  declaration.parameters.some(({ isPack }) => isPack);

/** The qualifiers of `*this`. */
export const selfOf = ({ isConst, space }: FunctionDeclaration): Qualifiers => qualifiers(space ?? "thread", isConst);

/** A type that is spelled without any expression cannot mention a parameter. */
function isPlainType(syntax: TypeSyntax): boolean {
  if (syntax.kind === "pointer-type" || syntax.kind === "reference-type") return isPlainType(syntax.to);
  return syntax.kind === "named-type" && syntax.name.parts.every((part) => !part.arguments);
}

function makeInstance(origin: Placed<FunctionDeclaration>, scope: Scope, given: readonly Entity[]): FunctionInstance {
  const { declaration } = origin;
  const { returns: written, specifiers } = declaration;
  const mayMention = written !== undefined && !scope.isLibrary && !isPlainType(written);
  const inside = mayMention ? scope.child() : scope;
  const parameters = declaration.parameters.map((parameter) => {
    const entity = resolveParameter(parameter.type, inside);
    if (mayMention && parameter.name) inside.declare(parameter.name, localVariable(parameter, entity, undefined, -1));
    return entity;
  });
  const hasSelf = !specifiers.includes("static") && !specifiers.includes("friend");
  const memberOf = hasSelf ? origin.scope.members : undefined;
  const constructed = declaration.role === "constructor" ? memberOf : undefined;
  const returns = written ? resolveType(written, inside) : (constructed ?? VOID);
  const restsOnUnknown =
    given.some(isDependent) ||
    origin.scope.struct?.isDependent === true ||
    returns.isDependent ||
    parameters.some(isDependent);
  return { declaration, scope, origin, arguments: given, parameters, returns, memberOf, isDependent: restsOnUnknown };
}

/** Whether a library template takes these types. */
export function isAccepted(
  { declaration }: Placed<FunctionDeclaration | TemplateDeclaration>,
  given: readonly Entity[],
): boolean {
  const accepts = factsOf(declaration)?.accepts;
  return (declaration.templateParameters ?? []).every(({ name = "" }, index) => {
    const entity = given[index];
    const allowed = accepts?.get(name);
    return !allowed || entity?.kind !== "type" || entity.type.isDependent || allowed.has(spell(entity.type));
  });
}

function substitute(
  placed: Placed<FunctionDeclaration>,
  parameters: readonly TemplateParameter[],
  given: readonly (Entity | undefined)[],
): FunctionInstance | Refusal {
  if (parameters.some(({ fallback, isPack }, index) => !given[index] && !fallback && !isPack))
    return { reason: "deduction" };
  const binding = bindTemplate(parameters, placed.scope, given);
  if (!binding || !isAccepted(placed, binding.arguments)) return { reason: "substitution" };
  const instances = instancesOf(placed);
  // Arguments that are spelled out and those that are left to their defaults give one instance.
  const key = `=${keyOfAll(binding.arguments)}`;
  const known = instances.get(key);
  if (known) return known;
  const instance = makeInstance(placed, binding.scope, binding.arguments);
  const isRefused = instance.returns === WRONG || instance.parameters.some(({ type }) => type === WRONG);
  const outcome = isRefused ? ({ reason: "substitution" } as const) : instance;
  instances.set(key, outcome);
  return outcome;
}

const instancesOf = ({ declaration, scope }: Placed<FunctionDeclaration>): Map<string, FunctionInstance | Refusal> =>
  scope.remember(declaration.parameters, () => new Map());

/** The one instance of a function that is no template. */
export const plainInstance = (placed: Placed<FunctionDeclaration>): FunctionInstance =>
  placed.scope.remember(placed.declaration, () => makeInstance(placed, placed.scope.tentative(), []));

/** The instance for these template arguments; one that is left out takes its default. */
export function instantiateFunction(
  placed: Placed<FunctionDeclaration>,
  given: readonly (Entity | undefined)[],
): FunctionInstance | Refusal {
  const { declaration, scope } = placed;
  const { templateParameters = [] } = declaration;
  if (templateParameters.length === 0) return plainInstance(placed);
  const instances = instancesOf(placed);
  const key = keyOfAll(given);
  let outcome = instances.get(key);
  if (!outcome) {
    scope.program.countInstance(declaration.nameAt);
    // A signature that needs its own instance is refused, as by a compiler.
    instances.set(key, { reason: "substitution" });
    outcome = scope.program.nested(() => substitute(placed, templateParameters, given)) ?? { reason: "substitution" };
    instances.set(key, outcome);
  }
  return outcome;
}

/** The instance whose template arguments follow from those that are spelled out and from a call's operands. */
export function deduceInstance(
  placed: Placed<FunctionDeclaration>,
  explicit: readonly Entity[] | undefined,
  operands: readonly Operand[],
): FunctionInstance | Refusal {
  const { declaration, scope } = placed;
  if (!isTemplate(placed)) return explicit ? { reason: "deduction" } : plainInstance(placed);
  const deduction = new Deduction(declaration.templateParameters ?? [], scope, explicit);
  for (const [index, operand] of operands.entries()) {
    const parameter = declaration.parameters[index];
    if (parameter && !parameter.isPack && !deduction.matchOperand(parameter.type, operand))
      return { reason: "deduction" };
  }
  return instantiateFunction(placed, deduction.result());
}

/** The instance with nothing known of its template arguments, in which what does not depend on them is checked. */
export function genericInstance(placed: Placed<FunctionDeclaration>): FunctionInstance {
  const { declaration, scope } = placed;
  const { templateParameters = [] } = declaration;
  if (templateParameters.length === 0) return plainInstance(placed);
  return scope.remember(templateParameters, () => {
    const given = unknownArguments(templateParameters);
    return makeInstance(placed, bindTemplate(templateParameters, scope, given)?.scope ?? scope.tentative(), given);
  });
}

export const hasSameParameters = (first: FunctionInstance, second: FunctionInstance): boolean =>
  first.parameters.length === second.parameters.length &&
  first.parameters.every(({ type }, index) => type === second.parameters[index]?.type) &&
  selfOf(first.declaration) === selfOf(second.declaration);
