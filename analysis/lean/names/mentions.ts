import { remember } from "../../../core/memo.js";
import { wordSet } from "../../../core/words.js";
import { isIdentifier } from "../../../grammars/lean/keywords.js";
import { lastPart, partsOf } from "../../../grammars/lean/name.js";
import { extend, readOpen } from "../../../grammars/lean/scope.js";
import { Kind, type Range } from "../../../grammars/lean/tokens.js";
import type { WordFilter } from "../../../grammars/lean/word-filter.js";
import type { DeclarationSyntax } from "../syntax/declaration.js";
import { variablesIn } from "../syntax/variables.js";
import { type Constant, type NameScope, type Resolver, selectedNames } from "./resolver.js";

/** A use of a constant. */
export interface Mention {
  readonly token: number;
  /** Undefined where the name is no local and no known constant, or a field of a value of unknown type. */
  readonly target: Constant | undefined;
}

/** The parts of names that are worth looking up. */
export interface WatchedParts {
  has(part: string): boolean;
  /** Passes them all, to spare asking `has` about most names. */
  readonly filter?: WordFilter;
}

export const NUMBER_TYPES: ReadonlyMap<string, string> = new Map([
  ["ℕ", "Nat"],
  ["ℤ", "Int"],
  ["ℚ", "Rat"],
  ["ℝ", "Real"],
  ["ℂ", "Complex"],
]);
export const NUMBER_TYPE_NAMES: ReadonlySet<string> = new Set(NUMBER_TYPES.values());

/** So many types have these that a mention of one such type says nothing about whose is meant. */
const COMMON_FIELDS =
  wordSet(`symm trans refl rfl mp mpr le lt ne eq elim left right mk val fst snd mono comp map add sub
  mul neg pos inj ext intro congr subst cast length size`);
/** These take a constant's name or type, and nothing of its proof. */
const NAME_ONLY = wordSet("decl_name type_of");
const ENDS_TYPE = wordSet(":= , => ↦ | //");
const PREFIX_SYMBOLS = wordSet("@ ↑ ⇑ ↥ .");
const MAX_TYPE_TOKENS = 100;
const MAX_RECEIVER_TYPES = 32;

/** Finds which constants a declaration uses. Only names with a watched part are looked up. */
export class Mentions {
  private readonly guesses = new Map<string, Constant | null>();
  private readonly innerOpens: { readonly end: number; readonly nameScope: NameScope }[] = [];
  private knownTypes: string[] | undefined;

  constructor(
    private readonly syntax: DeclarationSyntax,
    private readonly resolver: Resolver,
    private readonly watched: WatchedParts,
  ) {}

  /** With `inQuotations`, quoted syntax counts as code, as it does once a macro is used. */
  within({ first, end }: Range, inQuotations = false): Mention[] {
    const { tokens, declaration } = this.syntax;
    const found: Mention[] = [];
    const renamed = [...selectedNames(declaration.scope.opens)];
    const isWanted = (part: string): boolean => this.watched.has(part) || renamed.includes(part);
    const { filter } = this.watched;
    for (let index = first; index < end; index++) {
      const kind = tokens.kind(index);
      if ((kind !== Kind.Name && kind !== Kind.Field) || (!inQuotations && tokens.isQuoted(index))) continue;
      if (tokens.is(index, "open")) {
        index = this.enterOpen(index, renamed);
        continue;
      }
      const isFiltered = filter !== undefined && renamed.length === 0;
      if (isFiltered && !filter.passesPart(tokens.file.text, tokens.start(index), tokens.end(index))) continue;
      const name = tokens.name(index);
      if (name.includes(".") ? !partsOf(name).some(isWanted) : !isWanted(name)) continue;
      if (kind === Kind.Field) this.addFields(found, index, partsOf(name.slice(1)));
      else if (!this.isLabel(index)) this.addName(found, index, name);
    }
    return found;
  }

  /** Applies an `open … in` inside the declaration, and returns the index of its `in`. */
  private enterOpen(keyword: number, renamed: string[]): number {
    const { tokens, layout } = this.syntax;
    const { namespace, opens } = this.nameScopeAt(keyword);
    const { end } = layout.blockAt(keyword);
    const added = readOpen(tokens, keyword, namespace, end);
    this.innerOpens.push({ end, nameScope: { namespace, opens: extend(opens, added) } });
    renamed.push(...added.flatMap(({ only }) => [...(only?.keys() ?? [])]));
    return tokens.find({ first: keyword, end }, "in");
  }

  private nameScopeAt(index: number): NameScope {
    while ((this.innerOpens.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= index) this.innerOpens.pop();
    return this.innerOpens.at(-1)?.nameScope ?? this.syntax.declaration.scope;
  }

  /** A named argument, a field being given, a tactic's own name, or a lemma taken out of a simp set. */
  private isLabel(index: number): boolean {
    const { tokens, layout } = this.syntax;
    const previous = tokens.text(index - 1);
    if (previous === "-" && !tokens.isSpaced(index) && ["[", ","].includes(tokens.text(index - 2))) {
      return layout.blockAt(index - 1).kind === "bracket" && tokens.text(index).includes("_");
    }
    if (previous === "?" && !tokens.isSpaced(index)) return true;
    if (previous === "%" && NAME_ONLY.has(tokens.text(index - 2))) return true;
    if (layout.startsTactic(index)) return true;
    if (tokens.text(index + 1) !== ":=") return false;
    const isInBraces = tokens.text(layout.blockAt(index).end) === "}";
    return previous === "(" || (isInBraces && (["{", ",", "with"].includes(previous) || tokens.startsLine(index)));
  }

  private addName(found: Mention[], token: number, name: string): void {
    const { tokens, declaration, locals } = this.syntax;
    const [head = "", ...fields] = partsOf(name);
    const local = locals.get(token);
    const variable = local ? undefined : variablesIn(tokens, declaration.scope).byName.get(head);
    if (local || variable) {
      this.addFieldsOf(found, token, local?.type ?? variable?.group.type, fields);
      return;
    }
    const resolution = this.resolver.resolve(name, this.nameScopeAt(token), token);
    if (!resolution) found.push({ token, target: undefined });
    if (resolution?.target) found.push({ token, target: resolution.target });
    if (resolution) this.addFields(found, token, resolution.fields);
  }

  private addFieldsOf(found: Mention[], token: number, type: Range | undefined, fields: readonly string[]): void {
    const [field, ...rest] = fields;
    if (field === undefined || !type || type.first === type.end) {
      this.addFields(found, token, fields);
      return;
    }
    const head = this.headOfType(type);
    const target = head === undefined ? undefined : this.memberOf(head, field, token);
    if (target || this.watched.has(field)) found.push({ token, target });
    this.addFields(found, token, rest);
  }

  /** Fields of a value whose type is not written. One is taken for a lemma about a type that the statement mentions, if it has no namesake. */
  private addFields(found: Mention[], token: number, fields: readonly string[]): void {
    for (const field of fields) {
      if (!this.watched.has(field)) continue;
      const guess = remember(this.guesses, field, () => {
        if (COMMON_FIELDS.has(field)) return null;
        const [member] = this.mentionedTypes().flatMap((type) => this.memberOf(type, field, token) ?? []);
        const { modules, module } = this.resolver;
        return member && !modules.hasNamesake(module, member.name, token) ? member : null;
      });
      found.push({ token, target: guess ?? undefined });
    }
  }

  private memberOf(type: string, field: string, token: number): Constant | undefined {
    const resolution = this.resolver.resolve(
      `${NUMBER_TYPES.get(type) ?? type}.${field}`,
      this.nameScopeAt(token),
      token,
    );
    return resolution?.fields.length === 0 ? resolution.target : undefined;
  }

  /** The constant that a type applies; undefined if an operator heads it. */
  private headOfType({ first, end }: Range): string | undefined {
    const { tokens } = this.syntax;
    const limit = Math.min(end, first + MAX_TYPE_TOKENS);
    for (let index = first; index < limit && !ENDS_TYPE.has(tokens.text(index)); index = tokens.skip(index)) {
      if (tokens.kind(index) === Kind.Symbol && !PREFIX_SYMBOLS.has(tokens.text(index))) return undefined;
    }
    const head = tokens.text(first) === "@" ? first + 1 : first;
    if (!isIdentifier(tokens, head)) return undefined;
    return this.syntax.locals.has(head) ? lastPart(tokens.name(head)) : tokens.name(head);
  }

  private mentionedTypes(): string[] {
    if (this.knownTypes) return this.knownTypes;
    const { tokens, declaration } = this.syntax;
    const { byName } = variablesIn(tokens, declaration.scope);
    const types = new Set<string>();
    for (let index = declaration.statement.first; index < declaration.statement.end; index++) {
      if (tokens.kind(index) !== Kind.Name || this.syntax.locals.has(index)) continue;
      const variable = byName.get(tokens.head(index));
      const name = variable ? this.headOfType(variable.group.type) : tokens.name(index);
      if (name && /^\p{Lu}/u.test(lastPart(name))) types.add(name);
    }
    this.knownTypes = [...types].slice(0, MAX_RECEIVER_TYPES);
    return this.knownTypes;
  }
}
