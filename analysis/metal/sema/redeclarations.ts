// One function that is declared several times: a prototype, a definition outside its struct, a specialisation.

import type { FunctionDeclaration } from "../../../grammars/metal/tree.js";
import { operandOf } from "./body.js";
import {
  deduceInstance,
  type FunctionInstance,
  hasSameParameters,
  instantiateFunction,
  isRefusal,
  isSpecialization,
  isTemplate,
  plainInstance,
} from "./functions.js";
import { lastPart, resolveName } from "./lookup.js";
import { END_OF_UNIT } from "./program.js";
import { resolveArguments } from "./resolve.js";
import { keyOf, type Placed } from "./scope.js";
import { bindTemplate, unknownArguments } from "./templates.js";
import type { StructType, Type } from "./types.js";

/** A definition outside its struct, as the member that it is there. */
function asMember(placed: Placed<FunctionDeclaration>, struct: StructType): Placed<FunctionDeclaration> {
  return struct.scope.remember(placed.declaration.nameAt, () => {
    const { declaration } = placed;
    const spelled = declaration.owner && lastPart(declaration.owner).arguments;
    const outer = placed.scope.tentative();
    const names = (spelled ?? []).map((argument) => ("name" in argument ? lastPart(argument.name).text : ""));
    for (const { name = "" } of declaration.templateParameters ?? []) {
      const given = struct.arguments[names.indexOf(name)];
      if (given) outer.declare(name, given);
    }
    const scope = outer.child();
    scope.members = scope.struct = struct;
    // With one header only, it is the struct's.
    const isStructs = spelled && declaration.templateParameters?.every(({ name = "" }) => names.includes(name));
    const prototype = struct.declaration.members?.find(
      (member) => member.kind === "function" && member.name === declaration.name,
    );
    const isStatic = prototype?.kind === "function" && prototype.specifiers.includes("static");
    const specifiers = isStatic ? [...declaration.specifiers, "static"] : declaration.specifiers;
    return { declaration: { ...declaration, specifiers, ...(isStructs && { templateParameters: undefined }) }, scope };
  });
}

/** A definition as it is checked on its own: one outside its struct stands in that struct. */
export function inOwnScope(placed: Placed<FunctionDeclaration>): Placed<FunctionDeclaration> {
  const { owner, templateParameters = [] } = placed.declaration;
  if (!owner) return placed;
  const scope = bindTemplate(templateParameters, placed.scope, unknownArguments(templateParameters))?.scope;
  const entity = resolveName(owner, scope ?? placed.scope.tentative());
  if (entity.kind === "type" && entity.type.kind === "struct") return asMember(placed, entity.type);
  return { declaration: placed.declaration, scope: placed.scope.program.scopeWithin(placed.scope, entity) };
}

function ownerOf({ declaration: { owner }, scope }: Placed<FunctionDeclaration>): Type | undefined {
  const entity = owner && resolveName(owner, scope);
  return entity?.kind === "type" ? entity.type : undefined;
}

/** Every declaration in the unit that may be of the same function. */
function redeclarationsOf({
  declaration: { name },
  scope,
}: Placed<FunctionDeclaration>): Placed<FunctionDeclaration>[] {
  const { program, members: struct, position } = scope;
  const near = struct ? struct.member(name) : program.findAmong([position.namespace], name, END_OF_UNIT);
  const ownerName = struct
    ? struct.declaration.name
    : position.namespace.slice(position.namespace.lastIndexOf(":") + 1);
  const outside = program
    .definedOutside(name)
    .filter(({ declaration: { owner } }) => owner && lastPart(owner).text === ownerName)
    .filter((placed) => !struct || !isSpecialization(placed) || ownerOf(placed) === struct)
    .map((placed) => (struct ? asMember(placed, struct) : inOwnScope(placed)));
  return [...outside, ...(near?.kind === "functions" ? near.overloads : [])];
}

/** Whether `template <> ... f<...>(...)` is written for this instance. */
function specializes(placed: Placed<FunctionDeclaration>, instance: FunctionInstance): boolean {
  const own = plainInstance(placed);
  const spelled = resolveArguments(placed.declaration.specializes ?? [], own.scope);
  const deduced = deduceInstance(
    instance.origin,
    spelled,
    own.parameters.map(({ type }) => operandOf(type)),
  );
  const agrees = spelled.every((given, index) => keyOf(given) === keyOf(instance.arguments[index] ?? given));
  return (
    hasSameParameters(own, instance) &&
    (deduced === instance || (isRefusal(deduced) && agrees && own.returns === instance.returns))
  );
}

function findDefinition(instance: FunctionInstance): FunctionInstance {
  const others = redeclarationsOf(instance.origin).filter(({ declaration }) => declaration.body);
  if (
    instance.declaration.body &&
    others.every(({ declaration }) => !declaration.owner && !isSpecialization({ declaration }))
  )
    return instance;
  const special =
    isTemplate(instance) && others.find((other) => isSpecialization(other) && specializes(other, instance));
  if (special) return plainInstance(special);
  if (instance.declaration.body && isTemplate(instance)) return instance;
  const defined = others
    .filter((other) => isTemplate(other) === isTemplate(instance))
    .map((other) => instantiateFunction(other, instance.arguments))
    .find((other): other is FunctionInstance => !isRefusal(other) && hasSameParameters(other, instance));
  return defined ?? instance;
}

/** What a call of this instance runs: the definition that goes with a prototype, or an explicit specialisation. */
export function definitionOf(instance: FunctionInstance): FunctionInstance {
  const mayBeSpecialized = isTemplate(instance) || instance.origin.scope.members?.template !== undefined;
  const isSettled = instance.scope.isLibrary || (instance.declaration.body && !mayBeSpecialized);
  return isSettled ? instance : instance.scope.remember(findDefinition, () => findDefinition(instance));
}
