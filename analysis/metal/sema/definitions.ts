// The functions that an item defines, as they are checked on their own, and the instances that a unit asks for.

import type { Declaration, FunctionDeclaration, Instantiation } from "../../../grammars/metal/tree.js";
import type { Item, TranslationUnit } from "../../../grammars/metal/unit.js";
import { checkAssertion } from "./assertions.js";
import { operandOf } from "./body.js";
import { enumType, withDefinition } from "./declarations.js";
import type { Fault } from "./faults.js";
import { deduceInstance, type FunctionInstance, genericInstance, isRefusal } from "./functions.js";
import { lastPart } from "./lookup.js";
import { programOf } from "./program.js";
import { inOwnScope } from "./redeclarations.js";
import { resolveArguments, resolveParameter, resolveType } from "./resolve.js";
import type { Placed, Scope } from "./scope.js";
import { structType } from "./structs.js";
import { bindTemplate, unknownArguments } from "./templates.js";
import { UNKNOWN } from "./types.js";
import { define, hasInitializer, writtenType } from "./variables.js";

/** The scope in which a declaration is read when nothing is known of its template arguments. */
export function genericScope({ declaration, scope }: Placed<Declaration>): Scope {
  const parameters = "templateParameters" in declaration ? declaration.templateParameters : undefined;
  if (!parameters?.length) return scope;
  return scope.remember(
    declaration.span,
    () => bindTemplate(parameters, scope, unknownArguments(parameters))?.scope ?? scope.tentative(),
  );
}

/** The declaration and, for a struct, each of its members at any depth, with the scope that it stands in. */
export function withMembers(placed: Placed<Declaration>): Placed<Declaration>[] {
  const { declaration } = placed;
  if (declaration.kind !== "struct") return [placed];
  const given = unknownArguments(declaration.templateParameters ?? []);
  const { scope } = structType(declaration, genericScope(placed), undefined, given);
  const members = (declaration.members ?? []).flatMap(withDefinition);
  return [placed, ...members.flatMap((member) => withMembers({ declaration: member, scope }))];
}

const isDefinition = (placed: Placed<Declaration>): placed is Placed<FunctionDeclaration> =>
  placed.declaration.kind === "function" && placed.declaration.body !== undefined;

/** The functions among these declarations and in their structs, with unknown template arguments. */
export const functionsAmong = (declarations: readonly Placed<Declaration>[]): FunctionInstance[] =>
  declarations
    .flatMap(withMembers)
    .filter(isDefinition)
    .map((placed) => genericInstance(inOwnScope(placed)));

export const functionsIn = (item: Item, unit: TranslationUnit): FunctionInstance[] =>
  functionsAmong(programOf(unit).declarationsOf(item));

/** A longer table holds numbers that a program wrote, and typing each would cost more than all else. */
const LONGEST_CHECKED_LIST = 4096;

/** The faults of a declaration that is no function's definition, read in `outer`. A struct's members have their own. */
export function faultsOfDeclaration(declaration: Declaration, outer: Scope): readonly Fault[] {
  const scope = outer.tentative();
  if (declaration.kind === "function") return outer.faults;
  if (declaration.kind === "alias") resolveType(declaration.type, scope);
  else if (declaration.kind === "struct") for (const base of declaration.bases) resolveType(base, scope);
  else if (declaration.kind === "static-assert") checkAssertion(declaration, scope);
  else if (declaration.kind === "enum") enumType(declaration, scope);
  else if (declaration.kind === "variable" && !declaration.owner) {
    const { value } = declaration;
    const written = writtenType(declaration, scope);
    const isLong = value?.kind === "list" && value.elements.length > LONGEST_CHECKED_LIST;
    // Here a struct that the declaration defines is another than the one that the code around it knows.
    const definesType = withDefinition(declaration).length > 1;
    if (hasInitializer(declaration) && !isLong && !definesType) define(declaration, written, scope);
  }
  return scope.faults;
}

/** The function that an item defines outside any struct. */
export function definitionIn(item: Item, unit: TranslationUnit): Placed<FunctionDeclaration> | undefined {
  const [placed] = item.kind === "function" ? programOf(unit).declarationsOf(item) : [];
  return placed && isDefinition(placed) ? placed : undefined;
}

/** The items that may instantiate this template. They are many, so parse only those that you need. */
export const instantiationItems = ({ declaration, scope }: Placed<FunctionDeclaration>): readonly Item[] =>
  declaration.templateParameters?.length
    ? scope.program.unit.named(declaration.name).filter(({ kind }) => kind === "instantiation")
    : [];

/** The same for a template that is not yet parsed, and the first alone. */
export const firstInstantiationOf = (item: Item, unit: TranslationUnit): Item | undefined =>
  item.isTemplate ? unit.named(item.names[0] ?? "").find(({ kind }) => kind === "instantiation") : undefined;

export interface ExplicitInstance {
  readonly instance: FunctionInstance;
  readonly instantiation: Instantiation;
}

/** The instance that an explicit instantiation makes of this template; undefined if it is of another overload. */
export function explicitInstance(definition: Placed<FunctionDeclaration>, item: Item): ExplicitInstance | undefined {
  const [instantiation] = item.parse().declarations;
  if (instantiation?.kind !== "instantiation") return undefined;
  const { parameters, target } = instantiation;
  const own = definition.declaration.parameters;
  if (parameters?.length && parameters.length !== own.length) return undefined;
  const scope = definition.scope.program.scopeOf(item);
  // Where the signature is a typedef's, what is not spelled out is unknown.
  const operands = parameters
    ? parameters.map(({ type }) => operandOf(resolveParameter(type, scope).type))
    : own.map(() => operandOf(UNKNOWN));
  const instance = deduceInstance(definition, resolveArguments(lastPart(target).arguments ?? [], scope), operands);
  return isRefusal(instance) ? undefined : { instance, instantiation };
}
