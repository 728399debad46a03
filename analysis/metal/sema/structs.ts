// Struct types: member lookup and layout, each worked out when it is first asked for.

import { addTo } from "../../../core/collections.js";
import { lazy, memoizeWeakly } from "../../../core/memo.js";
import type { SourceFile } from "../../../core/source.js";
import type {
  Attribute,
  Declaration,
  FunctionDeclaration,
  StructDeclaration,
  TypeSyntax,
  VariableDeclaration,
} from "../../../grammars/metal/tree.js";
import { factsOf } from "../stdlib/index.js";
import { constantValue } from "./constants.js";
import { entityOf, namesDeclaredBy, withDefinition } from "./declarations.js";
import { lastPart } from "./lookup.js";
import type { Program } from "./program.js";
import { resolveArgument, resolveQualified, resolveType } from "./resolve.js";
import { type Entity, isDependent, type Placed, type Scope, type TemplateEntity, typeEntity } from "./scope.js";
import { traitMember } from "./traits.js";
import {
  distanceToBase,
  type Field,
  type Layout,
  layoutOf,
  newTypeId,
  type StructType,
  THREAD,
  type Type,
  UNKNOWN,
} from "./types.js";

const MOST_BASES = 1000;

const alignUp = (offset: number, alignment: number): number => Math.ceil(offset / alignment) * alignment;

const asksAlignment = ({ name }: Attribute): boolean => /^(?:alignas|aligned|__aligned__)$/.test(name);

/** The alignment that `alignas` or `aligned` asks for: 1 with neither, undefined where it is not known. */
function requestedAlignment(attributes: readonly Attribute[], scope: Scope): number | undefined {
  const requests = attributes.filter(asksAlignment).map(({ arguments: [request] }) => {
    const given = request?.kind === "name" ? resolveArgument(request, scope) : undefined;
    const asked = given?.kind === "type" ? layoutOf(given.type)?.alignment : request && constantValue(request, scope);
    return asked ?? Number.NaN;
  });
  return Math.max(1, ...requests) || undefined;
}

/** An alias may have another alignment than its type, and that is not kept. */
function hasAlignedAlias(type: TypeSyntax, program: Program): boolean {
  if (type.kind === "array-type") return hasAlignedAlias(type.of, program);
  return (type.kind === "named-type" ? program.unit.named(lastPart(type.name).text) : [])
    .flatMap(program.declarationsOf)
    .some(
      ({ declaration }) =>
        declaration.kind === "alias" &&
        declaration.attributes.some(asksAlignment) &&
        declaration.type.kind !== "defined-type",
    );
}

const isPacked = ({ attributes }: StructDeclaration | VariableDeclaration): boolean =>
  attributes.some(({ name }) => name === "packed" || name === "__packed__");

/** Pragmas are not followed, so the sizes in such a file are not known. */
const hasPackPragma = memoizeWeakly(({ text }: SourceFile): boolean => /#\s*pragma\s+pack\b/.test(text));

const isField = (member: Declaration): member is VariableDeclaration =>
  member.kind === "variable" && !member.specifiers.includes("static") && !member.specifiers.includes("constexpr");

/** A bit-field's width; undefined for any other field, and where it is not known. */
export const bitsOf = ({ declaration: { bitWidth }, scope }: Field): number | undefined =>
  bitWidth && constantValue(bitWidth, scope);

const FRIENDS = "friend ";

/** The name under which a member is filed. Constructors, conversions and friends are not found by member lookup. */
function filedUnder(member: Declaration): readonly string[] {
  if (member.kind === "using" && member.target.parts.at(-2)?.text === lastPart(member.target).text)
    return ["inherited constructor"];
  if (member.kind !== "function") return namesDeclaredBy(member);
  if (member.role !== "function") return [`special ${member.role}`];
  return [member.specifiers.includes("friend") ? FRIENDS + member.name : member.name];
}

/** Shared by all instances of a template. Every name in a method is looked for here first. */
const membersByName = memoizeWeakly((struct: StructDeclaration): ReadonlyMap<string, readonly Declaration[]> => {
  const byName = new Map<string, Declaration[]>();
  for (const member of (struct.members ?? []).flatMap(withDefinition)) {
    for (const name of new Set(filedUnder(member))) addTo(byName, name, member);
  }
  return byName;
});

/** Told from the syntax, since laying out a struct looks up the names of its fields' types here. */
const holdsAnonymously = (struct: StructDeclaration, name: string): boolean =>
  (membersByName(struct).get("") ?? []).filter(isField).some(({ type }) => {
    const inner = type.kind === "defined-type" ? type.definition : undefined;
    return inner?.kind === "struct" && (membersByName(inner).has(name) || holdsAnonymously(inner, name));
  });

class Struct implements StructType {
  readonly kind = "struct";
  readonly id = newTypeId();
  readonly isDependent: boolean;
  readonly arguments: readonly Entity[];
  readonly scope: Scope;
  private readonly found = new Map<string, Entity | undefined>();
  private knownBases: readonly StructType[] | undefined;
  private knownFields: readonly Field[] | undefined;
  private knownLayout: Layout | undefined;
  private knownDestructorCode: boolean | undefined;
  private hasUnknownBase = false;
  private isLayingOut = false;

  constructor(
    readonly declaration: StructDeclaration,
    private readonly outer: Scope,
    readonly template: TemplateEntity | undefined,
    given: readonly Entity[],
  ) {
    this.isDependent = given.some(isDependent) || outer.struct?.isDependent === true;
    this.arguments = given;
    this.scope = outer.child();
    this.scope.members = this.scope.struct = this;
    this.scope.function = undefined;
    this.scope.self = THREAD;
  }

  isOpen(): boolean {
    const { declaration, scope } = this;
    const isPartial = scope.isLibrary ? factsOf(declaration)?.isOpen : scope.position.item?.parse().faults.length;
    const hasOpenBase = this.bases().some((base) => base.isOpen()) || this.hasUnknownBase;
    // An instance that is not known may be a specialisation with other members.
    return Boolean(isPartial) || hasOpenBase || !declaration.members || this.isDependent;
  }

  member(name: string): Entity | undefined {
    const known = this.found.get(name);
    if (known || this.found.has(name)) return known;
    // A member's own declaration may mention an outer name of the same spelling.
    this.found.set(name, undefined);
    const entity = this.findMember(name);
    if (entity || !this.isLayingOut) this.found.set(name, entity);
    else this.found.delete(name);
    return entity;
  }

  private declared(name: string): Placed<Declaration>[] {
    return (membersByName(this.declaration).get(name) ?? []).map((declaration) => ({ declaration, scope: this.scope }));
  }

  private findMember(name: string): Entity | undefined {
    const own = this.declared(name);
    if (own.some(({ declaration }) => isField(declaration))) return this.fieldEntity(name);
    if (own.length > 0) return entityOf(name, own);
    if (name === this.declaration.name) return typeEntity(this);
    if (name.startsWith(FRIENDS)) return undefined;
    if (this.scope.isLibrary && factsOf(this.declaration)?.isIntrinsic) return traitMember(this, name);
    for (const base of this.bases()) {
      const inherited = base.member(name);
      if (inherited) return inherited.kind === "field" ? this.fieldEntity(name) : inherited;
    }
    return holdsAnonymously(this.declaration, name) ? this.fieldEntity(name) : undefined;
  }

  private fieldEntity(name: string): Entity | undefined {
    const field = this.fields().findLast((candidate) => candidate.name === name);
    return field && { kind: "field", field };
  }

  private special(role: FunctionDeclaration["role"]): Placed<FunctionDeclaration>[] {
    return this.declared(`special ${role}`) as Placed<FunctionDeclaration>[];
  }

  readonly constructors = lazy((): readonly Placed<FunctionDeclaration>[] => {
    const inherits = membersByName(this.declaration).has("inherited constructor");
    return [...this.special("constructor"), ...(inherits ? this.bases().flatMap((base) => base.constructors()) : [])];
  });

  readonly conversions = lazy((): readonly Placed<FunctionDeclaration>[] => [
    ...this.special("conversion"),
    ...this.bases().flatMap((base) => base.conversions()),
  ]);

  hasDestructorCode(): boolean {
    if (this.knownDestructorCode !== undefined) return this.knownDestructorCode;
    // Its parts may lead back here, in code that does not compile.
    this.knownDestructorCode = false;
    const parts = [...this.bases(), ...this.fields().map(({ type }) => type)];
    this.knownDestructorCode =
      this.special("destructor").some(({ declaration }) => declaration.body?.statements.length) ||
      parts.some((part) => part.kind === "struct" && part.hasDestructorCode());
    return this.knownDestructorCode;
  }

  bases(): readonly StructType[] {
    if (this.knownBases) return this.knownBases;
    this.knownBases = [];
    const types = this.declaration.bases.map((base) => resolveType(base, this.outer));
    // Every walk of the bases must end soon: one that leads back here, or to too many others, is unknown.
    let walked = 0;
    const ends = (type: StructType): boolean => type !== this && ++walked <= MOST_BASES && type.bases().every(ends);
    const usable = (type: StructType): boolean => this.outer.program.nested(() => ends(type)) ?? false;
    this.knownBases = types.filter((type) => type.kind === "struct").filter(usable);
    this.hasUnknownBase = this.knownBases.length < types.length;
    return this.knownBases;
  }

  fields(): readonly Field[] {
    return this.knownFields ?? this.findFields();
  }

  private findFields(): readonly Field[] {
    this.knownFields = [];
    this.isLayingOut = true;
    try {
      this.knownFields = this.outer.program.nested(() => this.layOut()) ?? [];
    } finally {
      this.isLayingOut = false;
    }
    return this.knownFields;
  }

  /** A struct that holds itself does not compile, and no walk of its fields would end. */
  private usable(type: Type): Type {
    let held = type;
    while (held.kind === "array") held = held.of;
    if (!(held instanceof Struct)) return type;
    held.fields();
    return held.isLayingOut ? UNKNOWN : type;
  }

  layout(): Layout | undefined {
    this.fields();
    return this.knownLayout;
  }

  private layOut(): Field[] {
    const { scope: inside } = this;
    const fields: Field[] = [];
    const inherited = this.bases().flatMap((base) => base.fields());
    const own = (this.declaration.members ?? []).filter(isField).map((declaration): Field => {
      const { type, isConst } = resolveQualified(declaration.type, inside);
      return {
        name: declaration.name,
        type: this.usable(type),
        isConst,
        declaration,
        scope: inside,
        index: 0,
        offset: 0,
        isOverlaid: false,
      };
    });
    let end = this.hasUnknownBase ? Number.NaN : 0;
    let alignment = requestedAlignment(this.declaration.attributes, inside) ?? Number.NaN;
    if (hasPackPragma(this.declaration.nameAt.file)) alignment = Number.NaN;
    for (const member of [...inherited, ...own]) {
      // Nothing goes into the padding at the end of a base, unless that has a constructor.
      if (member === own[0] && end > 0 && !this.bases().some((base) => base.member("special constructor")))
        end = alignUp(end, Math.max(...this.bases().map((base) => base.layout()?.alignment ?? Number.NaN)));
      const { declaration, scope, type } = member;
      // Two objects of one type may not share an address, so a member moves out of the way of an empty base of its type.
      const isDisplaced = end === 0 && this.bases().some((base) => distanceToBase(type, base) !== undefined);
      const layout =
        isDisplaced || declaration.bitWidth || hasAlignedAlias(declaration.type, scope.program)
          ? undefined
          : layoutOf(type);
      const asked = requestedAlignment(declaration.attributes, scope);
      const natural = isPacked(this.declaration) || isPacked(declaration) ? 1 : layout?.alignment;
      const needed = Math.max(natural ?? Number.NaN, asked ?? Number.NaN);
      const start = this.declaration.isUnion || end === 0 ? 0 : alignUp(end, needed);
      const isAnonymous = !declaration.name && type.kind === "struct";
      for (const field of isAnonymous ? type.fields() : [{ ...member, offset: 0 }]) {
        const offset = start + (field.offset ?? Number.NaN);
        const isOverlaid = field.isOverlaid || this.declaration.isUnion;
        fields.push({ ...field, index: fields.length, offset: Number.isNaN(offset) ? undefined : offset, isOverlaid });
      }
      end = Math.max(end, start + (layout?.size ?? Number.NaN));
      alignment = Math.max(alignment, needed);
    }
    const size = alignUp(Math.max(end, 1), alignment);
    // The library's classes are described by what they do, not by what they hold.
    const isDescribed = this.declaration.members && !inside.isLibrary;
    if (isDescribed && !Number.isNaN(size)) this.knownLayout = { size, alignment };
    return fields;
  }
}

export function structType(
  declaration: StructDeclaration,
  scope: Scope,
  template?: TemplateEntity,
  given: readonly Entity[] = [],
): StructType {
  return scope.remember(declaration, () => new Struct(declaration, scope, template, given));
}

/** The functions of this name that a struct defines as its friends. */
export const friendsOf = (type: StructType, name: string): Entity | undefined => type.member(FRIENDS + name);
