// Struct types: member lookup and layout, each worked out when it is first asked for.
import { addTo, memoizeWeakly } from "../../../core/memo.js";
import type { Attribute, Declaration, StructDeclaration, VariableDeclaration } from "../../../grammars/metal/tree.js";
import { entityOf, namesDeclaredBy, withDefinition } from "./declarations.js";
import { constantValue, lastPart, resolveType } from "./resolve.js";
import { type Entity, keyOf, type Placed, type Scope, typeEntity } from "./scope.js";
import { type Field, type Layout, layoutOf, type StructType, type Type, UNKNOWN_TYPE } from "./types.js";

const alignUp = (offset: number, alignment: number): number => Math.ceil(offset / alignment) * alignment;

/** The alignment that `alignas` or `aligned` asks for: 1 with neither, undefined where it is no known constant. */
function requestedAlignment(attributes: readonly Attribute[], scope: Scope): number | undefined {
  const request = attributes.find(({ name }) => name === "alignas" || name === "aligned")?.arguments[0];
  return request ? constantValue(request, scope) || undefined : 1;
}

const isField = (member: Declaration): member is VariableDeclaration =>
  member.kind === "variable" && !member.specifiers.includes("static") && !member.specifiers.includes("constexpr");

/** Shared by all instances of a template. Every name in a method is looked for here first. */
const membersByName = memoizeWeakly((struct: StructDeclaration): ReadonlyMap<string, readonly Declaration[]> => {
  const byName = new Map<string, Declaration[]>();
  for (const member of (struct.members ?? []).flatMap(withDefinition)) {
    if (member.kind !== "using") for (const name of new Set(namesDeclaredBy(member))) addTo(byName, name, member);
  }
  return byName;
});

class Struct implements StructType {
  readonly kind = "struct";
  readonly key: string;
  readonly arguments: readonly Entity[];
  readonly scope: Scope;
  private readonly found = new Map<string, Entity | undefined>();
  private knownBases: readonly StructType[] | undefined;
  private knownFields: readonly Field[] | undefined;
  private knownLayout: Layout | undefined;
  private hasUnknownBase = false;
  private isLayingOut = false;

  constructor(
    readonly declaration: StructDeclaration,
    private readonly outer: Scope,
    given: readonly Entity[],
  ) {
    const name = declaration.name || `struct@${declaration.span.start}`;
    const owner = outer.struct ? `${outer.struct.key}::` : "";
    this.key = owner + (given.length > 0 ? `${name}<${given.map(keyOf)}>` : name);
    this.arguments = given;
    this.scope = outer.child({ members: (member) => this.member(member) });
    this.scope.struct = this;
  }

  member(name: string): Entity | undefined {
    const known = this.found.get(name);
    if (known || this.found.has(name)) return known;
    // A member's own declaration may mention an outer name of the same spelling.
    this.found.set(name, undefined);
    const entity = this.findMember(name);
    this.found.set(name, entity);
    return entity;
  }

  private findMember(name: string): Entity | undefined {
    if (name === this.declaration.name) return typeEntity(this);
    const own = membersByName(this.declaration).get(name) ?? [];
    if (own.some(isField)) return this.fieldEntity(name);
    if (own.length > 0) {
      const placed = own.map((declaration) => ({ declaration, scope: this.scope }));
      const lacksBody = own.some((member) => member.kind === "function" && !member.body);
      return entityOf(name, lacksBody ? [...placed, ...this.definedOutside(name)] : placed);
    }
    for (const base of this.bases()) {
      const inherited = base.member(name);
      if (inherited) return inherited;
    }
    return membersByName(this.declaration).get("")?.some(isField) ? this.fieldEntity(name) : undefined;
  }

  private fieldEntity(name: string): Entity | undefined {
    const field = this.fields().findLast((candidate) => candidate.name === name);
    return field && { kind: "field", field };
  }

  private definedOutside(name: string): Placed<Declaration>[] {
    return this.outer.program.unit
      .named(name)
      .flatMap((item) => (item.kind === "function" ? item.parse().declarations : []))
      .filter(
        (found) => found.kind === "function" && found.owner && lastPart(found.owner).text === this.declaration.name,
      )
      .map((declaration) => ({ declaration, scope: this.scope }));
  }

  bases(): readonly StructType[] {
    if (this.knownBases) return this.knownBases;
    this.knownBases = [];
    const types = this.declaration.bases.map((base) => resolveType(base, this.outer));
    const descends = (type: StructType): boolean => type === this || type.bases().some(descends);
    const usable = (type: StructType): boolean => this.outer.program.nested(() => !descends(type)) ?? false;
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
  private fieldType(declaration: VariableDeclaration): Type {
    const type = resolveType(declaration.type, this.scope);
    let held = type;
    while (held.kind === "array") held = held.of;
    if (!(held instanceof Struct)) return type;
    held.fields();
    return held.isLayingOut ? UNKNOWN_TYPE : type;
  }

  layout(): Layout | undefined {
    this.fields();
    return this.knownLayout;
  }

  private layOut(): Field[] {
    const fields: Field[] = [];
    const inherited = this.bases().flatMap((base) => base.fields());
    const own = (this.declaration.members ?? []).filter(isField).map((declaration) => ({
      declaration,
      scope: this.scope,
      type: this.fieldType(declaration),
    }));
    let end = this.hasUnknownBase ? Number.NaN : 0;
    let alignment = requestedAlignment(this.declaration.attributes, this.scope) ?? Number.NaN;
    for (const { declaration, scope, type } of [...inherited, ...own]) {
      const layout = declaration.bitWidth ? undefined : layoutOf(type);
      const asked = requestedAlignment(declaration.attributes, scope);
      const needed = Math.max(layout?.alignment ?? Number.NaN, asked ?? Number.NaN);
      const start = this.declaration.isUnion || end === 0 ? 0 : alignUp(end, needed);
      const isAnonymous = !declaration.name && type.kind === "struct";
      for (const field of isAnonymous
        ? type.fields()
        : [{ name: declaration.name, type, declaration, scope, offset: 0 }]) {
        const offset = start + (field.offset ?? Number.NaN);
        fields.push({ ...field, index: fields.length, offset: Number.isNaN(offset) ? undefined : offset });
      }
      end = Math.max(end, start + (layout?.size ?? Number.NaN));
      alignment = Math.max(alignment, needed);
    }
    const size = alignUp(Math.max(end, 1), alignment);
    if (this.declaration.members && !Number.isNaN(size)) this.knownLayout = { size, alignment };
    return fields;
  }
}

export function structType(declaration: StructDeclaration, scope: Scope, given: readonly Entity[]): StructType {
  return scope.once(declaration, () => new Struct(declaration, scope, given));
}
