// What a set of declarations makes of a name, in a namespace, a struct or a block.
import { memoizeWeakly } from "../../../core/memo.js";
import type { Declaration, EnumDeclaration, FunctionDeclaration } from "../../../grammars/metal/tree.js";
import { factsOf } from "../stdlib/index.js";
import { wrapTo } from "./arithmetic.js";
import { constantValue } from "./constants.js";
import { resolveName } from "./lookup.js";
import { resolveAlias, resolveType } from "./resolve.js";
import {
  type ConstantEntity,
  constantEntity,
  type Entity,
  type FunctionsEntity,
  type Placed,
  type Scope,
  type TemplateDeclaration,
  typeEntity,
  unresolved,
} from "./scope.js";
import { structType } from "./structs.js";
import { SCALARS, type ScalarType, scalarType, UNKNOWN } from "./types.js";
import { globalVariable, hasInitializer } from "./variables.js";

function defineEnum(declaration: EnumDeclaration, scope: Scope): ScalarType {
  const written = declaration.underlying && resolveType(declaration.underlying, scope);
  const fixed = written?.kind === "scalar" ? written : undefined;
  const inside = scope.child();
  const values = new Map<string, number | undefined>();
  let next: number | undefined = 0;
  for (const { name, value: given } of declaration.enumerators) {
    const value: number | undefined = given ? constantValue(given, inside) : next;
    const type = fixed ?? ((value ?? 0) >= 2 ** 31 ? SCALARS.uint : SCALARS.int);
    values.set(name, value === undefined ? undefined : wrapTo(type, value));
    inside.declare(name, constantEntity(type, values.get(name)));
    next = value === undefined ? undefined : value + 1;
  }
  const underlying = fixed ?? ([...values.values()].some((value = 0) => value >= 2 ** 31) ? SCALARS.uint : SCALARS.int);
  const enumerators = new Map<string, ConstantEntity>();
  const form = underlying.isSigned ? "signed" : "unsigned";
  const enumeration = { declaration, scope, underlying, enumerators };
  const type = scalarType(declaration.name || "enum", underlying.size, form, enumeration);
  for (const [name, value] of values) enumerators.set(name, constantEntity(type, value));
  return type;
}

export const enumType = (declaration: EnumDeclaration, scope: Scope): ScalarType =>
  scope.remember(declaration, () => scope.program.nested(() => defineEnum(declaration, scope)) ?? SCALARS.int);

/** The declaration, and the struct or enum that its type defines on the way. */
export function withDefinition(declaration: Declaration): readonly Declaration[] {
  let type = declaration.kind === "alias" || declaration.kind === "variable" ? declaration.type : undefined;
  while (type?.kind === "array-type" || type?.kind === "pointer-type") type = "of" in type ? type.of : type.to;
  return type?.kind === "defined-type" ? [declaration, type.definition] : [declaration];
}

export function namesDeclaredBy(declaration: Declaration): readonly string[] {
  if (declaration.kind === "using") {
    if (declaration.form === "directive") return [];
    return [declaration.alias ?? declaration.target.parts.at(-1)?.text ?? ""];
  }
  if (declaration.kind === "instantiation" || declaration.kind === "static-assert") return [];
  const leaks = declaration.kind === "enum" && !declaration.isScoped;
  return leaks ? [declaration.name, ...declaration.enumerators.map(({ name }) => name)] : [declaration.name];
}

const joined = memoizeWeakly((first: FunctionsEntity) =>
  memoizeWeakly((second: FunctionsEntity): FunctionsEntity => {
    const overloads = [...new Set([...first.overloads, ...second.overloads])];
    const isOpen = first.isOpen || second.isOpen;
    const addsNothing = overloads.length === first.overloads.length && isOpen === first.isOpen;
    return addsNothing ? first : { ...first, overloads, isOpen };
  }),
);

/** The same set each time, so that what was resolved with it is remembered. */
export const joinOverloads = (first: FunctionsEntity, second: FunctionsEntity): FunctionsEntity =>
  joined(first)(second);

const isFunction = (placed: Placed<Declaration>): placed is Placed<FunctionDeclaration> =>
  placed.declaration.kind === "function";

const isTemplate = (placed: Placed<Declaration>): placed is Placed<TemplateDeclaration> =>
  "templateParameters" in placed.declaration && placed.declaration.templateParameters !== undefined;

/** A name that several declarations give means the definition, and a variable hides a struct. */
function precedence({ declaration }: Placed<Declaration>): number {
  switch (declaration.kind) {
    case "variable":
      return hasInitializer(declaration) ? 5 : 4;
    case "enum":
      return declaration.enumerators.length > 0 ? 3 : 1;
    case "struct":
      return declaration.members ? 3 : 1;
    // In `typedef struct S S`, the alias must not answer for the name that it is defined by.
    case "alias":
      return 2;
    default:
      return 0;
  }
}

function entityDeclaredBy(name: string, { declaration, scope }: Placed<Declaration>): Entity | undefined {
  const { program } = scope;
  switch (declaration.kind) {
    case "struct":
      return typeEntity(structType(declaration, scope));
    case "alias":
      return program.nested(() => resolveAlias(declaration, scope)) ?? unresolved(UNKNOWN);
    case "variable":
      return globalVariable(declaration, scope);
    case "enum": {
      const type = enumType(declaration, scope);
      return declaration.name === name ? typeEntity(type) : type.enumeration?.enumerators.get(name);
    }
    case "using":
      return program.nested(() => resolveName(declaration.target, scope)) ?? unresolved(UNKNOWN);
    default:
      return undefined;
  }
}

/** `candidates` all declare `name`. */
export function entityOf(name: string, candidates: readonly Placed<Declaration>[]): Entity | undefined {
  const overloads = candidates.filter(isFunction);
  const brought = candidates.flatMap((placed) =>
    placed.declaration.kind === "using" ? (entityDeclaredBy(name, placed) ?? []) : [],
  );
  if (overloads.length > 0 || brought[0]?.kind === "functions") {
    const sets = brought.filter((entity) => entity.kind === "functions");
    const isOpen = sets.length < brought.length || overloads.some(({ declaration }) => factsOf(declaration)?.isOpen);
    return sets.reduce(joinOverloads, { kind: "functions", name, overloads, isOpen });
  }
  const templates = candidates.filter(isTemplate);
  if (templates.length > 0) return { kind: "template", name, declarations: templates };
  const chosen = candidates.reduce<Placed<Declaration> | undefined>(
    (best, placed) => (best && precedence(best) >= precedence(placed) ? best : placed),
    undefined,
  );
  return chosen?.declaration.kind === "using" ? brought[0] : chosen && entityDeclaredBy(name, chosen);
}
