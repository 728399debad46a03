// The namespaces of one translation unit, with the library's. An item is parsed only when its name is looked up.
import { LimitExceeded } from "../../../core/limit.js";
import { lazy, memoize, memoizeWeakly, remember } from "../../../core/memo.js";
import type { Span } from "../../../core/source.js";
import type { Declaration, FunctionDeclaration, Name } from "../../../grammars/metal/tree.js";
import type { Item, TranslationUnit } from "../../../grammars/metal/unit.js";
import { isLibraryNamespace, isOpenNamespace, isSurelyInLibrary, libraryDeclarations } from "../stdlib/index.js";
import { isWhole } from "../units/whole.js";
import { entityOf, joinOverloads, namesDeclaredBy, withDefinition } from "./declarations.js";
import { type Entity, type Placed, Scope, type ScopePosition, unresolved } from "./scope.js";
import { UNKNOWN } from "./types.js";

/** Only runaway recursion of templates gets this deep. */
const MAX_TEMPLATE_DEPTH = 120;
const MAX_TEMPLATE_INSTANCES = 200_000;

export const END_OF_UNIT = Number.POSITIVE_INFINITY;

/** `using namespace target`, standing in `within`. */
interface Directive {
  readonly within: string;
  readonly target: string;
  readonly order: number;
}

/** What one namespace declares under one name. */
interface Member {
  readonly items: readonly Item[];
  readonly library: readonly Declaration[];
  /** By how many of the items are visible; null while it is being worked out, or where there is none. */
  readonly entities: (Entity | null | undefined)[];
}

const pathOf = memoizeWeakly((namespace: readonly string[]): string => namespace.join("::"));

const inside = (path: string, name: string): string => (path ? `${path}::${name}` : name);

/** The namespace, then each one around it. */
const enclosing = memoize((path: string): readonly string[] =>
  path ? [path, ...enclosing(path.slice(0, Math.max(0, path.lastIndexOf("::"))))] : [""],
);

/** The namespaces that unqualified lookup searches, innermost first. Those in one group are searched together. */
type SearchPath = readonly (readonly string[])[];

const outwardsFrom = memoize((namespace: string): SearchPath => enclosing(namespace).map((path) => [path]));

const isOutOfLine = (declaration: Declaration): boolean => "owner" in declaration && declaration.owner !== undefined;

export const orderOf = ({ item }: ScopePosition): number => item?.order ?? -1;

export class Program {
  /** Nothing suggests text that is not in sight, so a name that is not found is not declared. */
  readonly isWhole: boolean;
  private readonly members = new Map<string, Map<string, Member | undefined>>();
  private readonly searchPaths = new Map<string, SearchPath>();
  /** With no directive in a block. */
  private readonly usualPaths = new Map<ScopePosition, SearchPath>();
  private readonly found = new Map<ScopePosition, Map<string, Entity | undefined>>();
  private depth = 0;
  private instances = 0;

  constructor(readonly unit: TranslationUnit) {
    this.isWhole = isWhole(unit);
  }

  /** The scope that an item's declarations stand in. */
  readonly scopeOf = memoize((item: Item): Scope => new Scope(this, { namespace: pathOf(item.namespace), item }));

  /** The scope of a definition such as `void ns::f() {}`, whose names are looked up from the namespace that it names. */
  scopeWithin(scope: Scope, owner: Entity): Scope {
    if (owner.kind !== "namespace") return scope;
    return scope.remember(this, () => new Scope(this, { ...scope.position, namespace: owner.path }));
  }

  private readonly libraryScope = memoize(
    (namespace: string): Scope => new Scope(this, { namespace, item: undefined }),
  );

  private readonly namespaces = lazy((): ReadonlySet<string> => {
    const distinct = new Set(this.unit.items.map(({ namespace }) => namespace));
    return new Set([...distinct].flatMap((namespace) => enclosing(pathOf(namespace))));
  });

  private readonly directives = lazy((): readonly Directive[] => {
    // Text that does not bring in the library is joined to some that does, and that nearly always opens it.
    const directives: Directive[] = this.isWhole ? [] : [{ within: "", target: "metal", order: -1 }];
    for (const item of this.unit.items) {
      const [declaration] = item.kind === "using" && item.names.length === 0 ? item.parse().declarations : [];
      if (declaration?.kind !== "using" || declaration.form !== "directive") continue;
      const within = pathOf(item.namespace);
      const starts = [...enclosing(within), ...directives.map(({ target }) => target)];
      const target = this.namespaceNamed(declaration.target, starts);
      if (target) directives.push({ within, target, order: item.order });
    }
    return directives;
  });

  private namespaceNamed({ parts }: Name, starts: readonly string[]): string | undefined {
    const from = (start: string): string => parts.reduce((path, { text }) => this.pathInside(path, text), start);
    return starts.map(from).find((path) => this.isNamespace(path));
  }

  /** An inline namespace is one with that around it. */
  private pathInside(path: string, name: string): string {
    const inner = inside(path, name);
    return this.unit.inlineNamespaces.has(inner) ? path : inner;
  }

  private isNamespace(path: string): boolean {
    return this.namespaces().has(path) || isLibraryNamespace(path);
  }

  /** Runs one level of template work. Past a fixed depth it gives undefined. */
  nested<Result>(work: () => Result): Result | undefined {
    if (this.depth >= MAX_TEMPLATE_DEPTH) return undefined;
    this.depth++;
    try {
      return work();
    } finally {
      this.depth--;
    }
  }

  countInstance(at: Span): void {
    if (++this.instances > MAX_TEMPLATE_INSTANCES)
      throw new LimitExceeded(`Its templates have more than ${MAX_TEMPLATE_INSTANCES} instances.`, at);
  }

  /** The namespaces that the directives visible at `order` add to one, directly or through each other. */
  private nominatedBy(path: string, order: number, more: readonly string[] = []): string[] {
    const reached = new Set([path, ...more]);
    for (const from of reached) {
      for (const { within, target, order: at } of this.directives()) {
        if (within === from && at <= order) reached.add(target);
      }
    }
    return [...reached].slice(1);
  }

  searchPath(position: ScopePosition, local: readonly string[]): SearchPath {
    const { namespace, item } = position;
    if (!item) return outwardsFrom(namespace);
    const usual = local.length === 0 ? this.usualPaths.get(position) : undefined;
    if (usual) return usual;
    const key = `${namespace} ${this.directives().findLastIndex(({ order }) => order <= item.order)} ${local}`;
    const groups = remember(this.searchPaths, key, () => this.groupsFrom(namespace, item.order, local));
    if (local.length === 0) this.usualPaths.set(position, groups);
    return groups;
  }

  private groupsFrom(namespace: string, order: number, local: readonly string[]): SearchPath {
    const groups = enclosing(namespace).map((path) => [path]);
    for (const [level, path] of enclosing(namespace).entries()) {
      for (const target of this.nominatedBy(path, order, level === 0 ? local : [])) {
        // Its names appear in the nearest namespace that holds both it and the directive.
        const group = groups.slice(level).find(([outer = ""]) => enclosing(target).includes(outer));
        if (group && !group.includes(target)) group.push(target);
      }
    }
    return groups;
  }

  isOpen(position: ScopePosition, local: readonly string[]): boolean {
    return !this.isWhole || this.searchPath(position, local).some((group) => group.some(isOpenNamespace));
  }

  /** Unqualified lookup, from a declaration's namespace outwards. */
  find(
    name: string,
    position: ScopePosition,
    local: readonly string[],
    wanted?: (entity: Entity) => boolean,
  ): Entity | undefined {
    const isPlain = !wanted && local.length === 0;
    let known = this.found.get(position);
    const remembered = isPlain ? known?.get(name) : undefined;
    if (remembered) return remembered;
    for (const group of this.searchPath(position, local)) {
      const entity = this.findAmong(group, name, orderOf(position));
      if (!entity || (wanted && !wanted(entity))) continue;
      if (!isPlain) return entity;
      known = this.found.get(position) ?? new Map();
      this.found.set(position, known.set(name, entity));
      return entity;
    }
    return undefined;
  }

  /**
   * The project's declaration at program scope that the bare name would mean, if a using-directive did not bring one of
   * the library's beside it.
   */
  clashingWithLibrary(name: string, position: ScopePosition, local: readonly string[]): Declaration | undefined {
    const own = position.item && this.isWhole && isSurelyInLibrary(name) ? this.memberOf("", name) : undefined;
    const library = own?.library.length === 0 ? this.memberOf("metal", name) : undefined;
    if (!own || !library || library.items.length > 0) return undefined;
    const isMet = this.searchPath(position, local).at(-1)?.includes("metal");
    if (!isMet || this.find(name, position, local) !== this.declaredIn("", name, orderOf(position))) return undefined;
    const [rival] = library.library;
    const [first] = own.items.filter(({ order }) => order <= orderOf(position)).flatMap(this.declarationsOf);
    const kind = first?.declaration.kind;
    // Functions overload, and an alias may name the library's own type.
    const isApart = kind === "function" ? rival?.kind !== "function" : kind !== "alias" && kind !== "using";
    return rival && isApart ? first?.declaration : undefined;
  }

  /** What `path::name` means to the item at `order`. */
  findIn(path: string, name: string, order: number): Entity | undefined {
    return this.declaredIn(path, name, order) ?? this.findAmong(this.nominatedBy(path, order), name, order);
  }

  /** The name wherever it is declared, later or in another namespace: what code that cannot see it must mean. */
  findAnywhere(name: string): Entity | undefined {
    const paths = new Set([...this.unit.named(name).map(({ namespace }) => pathOf(namespace)), "metal"]);
    return this.findAmong([...paths], name, END_OF_UNIT);
  }

  findAmong(paths: readonly string[], name: string, order: number): Entity | undefined {
    let found: Entity | undefined;
    for (const path of paths) {
      const entity = this.declaredIn(path, name, order);
      found =
        found?.kind === "functions" && entity?.kind === "functions" ? joinOverloads(found, entity) : (found ?? entity);
    }
    return found;
  }

  private memberOf(path: string, name: string): Member | undefined {
    let members = this.members.get(path);
    if (!members) {
      members = new Map();
      this.members.set(path, members);
    }
    if (members.has(name)) return members.get(name);
    const items = this.unit
      .named(name)
      .filter((item) => item.kind !== "instantiation" && pathOf(item.namespace) === path);
    const library = libraryDeclarations(path, name);
    const member = items.length + library.length > 0 ? { items, library, entities: [] } : undefined;
    members.set(name, member);
    return member;
  }

  private declaredIn(path: string, name: string, order: number): Entity | undefined {
    const member = this.memberOf(path, name);
    if (!member) {
      const inner = this.pathInside(path, name);
      return inner === path || this.isNamespace(inner) ? { kind: "namespace", path: inner } : undefined;
    }
    const { items, library, entities } = member;
    let count = items.length;
    while (count > 0 && (items[count - 1] as Item).order > order) count--;
    // A struct's definition and a template's specialisations count, wherever they stand. A later function does not hide it.
    while (count > 0 && items[0]?.kind === "other" && items[count]?.kind === "other") count++;
    if (entities[count] === undefined) {
      // A declaration may use an outer name of its own spelling.
      entities[count] = null;
      entities[count] = this.entityAmong(path, name, items.slice(0, count), library) ?? null;
    }
    return entities[count] ?? undefined;
  }

  /** The declarations of an item, each with its scope. */
  readonly declarationsOf = memoize((item: Item): readonly Placed<Declaration>[] =>
    item
      .parse()
      .declarations.flatMap(withDefinition)
      .map((declaration) => ({ declaration, scope: this.scopeOf(item) })),
  );

  /** The functions of a name that are defined outside their struct or namespace. */
  readonly definedOutside = memoize((name: string): readonly Placed<FunctionDeclaration>[] =>
    this.unit
      .named(name)
      .flatMap((item) => (item.kind === "function" ? this.declarationsOf(item) : []))
      .filter(
        (placed): placed is Placed<FunctionDeclaration> =>
          placed.declaration.kind === "function" && isOutOfLine(placed.declaration),
      ),
  );

  private entityAmong(
    path: string,
    name: string,
    items: readonly Item[],
    library: readonly Declaration[],
  ): Entity | undefined {
    const own = items
      .flatMap(this.declarationsOf)
      .filter(({ declaration }) => namesDeclaredBy(declaration).includes(name) && !isOutOfLine(declaration));
    const scope = this.libraryScope(path);
    const described = scope.remember(library, () => library.map((declaration) => ({ declaration, scope })));
    // The project's own type or constant stands in for the library's, which its version may lack.
    const extendsLibrary = own.every(
      ({ declaration }) => declaration.kind === "function" || ("specializes" in declaration && declaration.specializes),
    );
    const entity = entityOf(name, extendsLibrary ? [...own, ...described] : own);
    const unparsed = items.find((item) => item.parse().declarations.length === 0);
    if (!unparsed || (entity && entity.kind !== "functions")) return entity;
    if (!entity && unparsed.kind !== "function") return unresolved(UNKNOWN);
    return { kind: "functions", name, overloads: entity?.overloads ?? [], isOpen: true };
  }
}

/** The way into a unit's names, types and typed bodies. */
export const programOf: (unit: TranslationUnit) => Program = memoizeWeakly((unit) => new Program(unit));
