// Which parts of a declaration decide what it means: its statement, and the data but not the proofs of its value.
import type { Project } from "../../../core/project.js";
import { wordSet } from "../../../core/words.js";
import type { Declaration } from "../../../grammars/lean/declaration.js";
import { isIdentifier } from "../../../grammars/lean/keywords.js";
import { lastPart } from "../../../grammars/lean/name.js";
import { readBinders } from "../../../grammars/lean/signature.js";
import type { Range, Tokens } from "../../../grammars/lean/tokens.js";
import { Mentions, NUMBER_TYPES } from "../names/mentions.js";
import { modulesOf } from "../names/modules.js";
import { Resolver } from "../names/resolver.js";
import { DeclarationSyntax } from "../syntax/declaration.js";
import { tokensOf } from "../syntax/files.js";
import { joinedVariables } from "../syntax/variables.js";
import { memberSignatures, type ValuePiece, valueOfDefinition, valuePieces, withoutTactics } from "./normal-form.js";
import { symbolAt, topConnective } from "./operators.js";
import { withoutParentheses } from "./term.js";

const RELATIONS = wordSet("= ≠ < ≤ > ≥ ∈ ∉ ⊆ ⊂ ∣ ↔ ∧ ∨ ¬ ∃ ≡ True False");
/** How Lean's and Mathlib's predicates are named. */
const PREDICATE =
  /^(?:(?:Is|Has)[A-Z]\w*|Prime|Coprime|Even|Odd|Nonempty|Finite|Infinite|Nodup|Sorted|Pairwise|Monotone|Continuous|Measurable|(?:In|Sur|Bi)jective)$/;
const DATA_TYPES = new Set([
  ...[...NUMBER_TYPES].flat(),
  ...wordSet("Bool Prop Type String List Array Option Fin Set Finset"),
]);

export const syntaxOf = (declaration: Declaration): DeclarationSyntax =>
  new DeclarationSyntax(tokensOf(declaration.at.file), declaration);

export function resolverAt(project: Project, { at }: Declaration): Resolver {
  const modules = modulesOf(project);
  return new Resolver(modules, modules.of(at.file));
}

/** What a signature gives, after its binders, quantifiers and arrows. Empty where no type is written. */
export function resultOf(tokens: Tokens, signature: Range): Range {
  let range = { first: Math.min(tokens.find(signature, ":") + 1, signature.end), end: signature.end };
  for (;;) {
    range = withoutParentheses(tokens, range);
    const split = topConnective(tokens, range);
    const isQuantified = symbolAt(tokens, range.first) === "∀";
    const separator = split?.symbol === "→" ? split.places.at(-1) : isQuantified ? tokens.find(range, ",") : undefined;
    if (separator === undefined || separator >= range.end) return range;
    range = { first: separator + 1, end: range.end };
  }
}

/** The project's declaration that a type of `owner` applies. */
export function headOf(project: Project, owner: Declaration, { first, end }: Range): Declaration | undefined {
  const name = first < end ? tokensOf(owner.at.file).name(first) : "";
  const resolution = name ? resolverAt(project, owner).resolve(name, owner.scope, owner.first) : undefined;
  return resolution?.fields.length === 0 ? resolution.target?.declared?.declaration : undefined;
}

/** Whether a signature of `owner` is that of a proof or of data, as far as its text tells. */
export function sortOf(project: Project, owner: Declaration, signature: Range): "proof" | "data" | undefined {
  const tokens = tokensOf(owner.at.file);
  const result = resultOf(tokens, signature);
  if (DATA_TYPES.has(tokens.text(result.first))) return "data";
  for (let index = result.first; index < result.end; index = tokens.skip(index)) {
    if (RELATIONS.has(symbolAt(tokens, index))) return "proof";
  }
  const head = headOf(project, owner, result);
  if (head) return tokensOf(head.at.file).is(head.statement.end - 1, "Prop") ? "proof" : undefined;
  return PREDICATE.test(lastPart(tokens.name(result.first))) ? "proof" : undefined;
}

/** The fields that a value gives: by name after `where` or in braces, or by position in `⟨…⟩`. */
function fieldsOf(syntax: DeclarationSyntax): { readonly fields: Range[]; readonly areNamed: boolean } | undefined {
  const { tokens, declaration } = syntax;
  const value = valueOfDefinition(syntax);
  const isWhere = tokens.is(declaration.statement.end, "where");
  const bracket = tokens.partner(value.first) === value.end - 1 ? tokens.text(value.first) : "";
  if (!isWhere && bracket === "⟨") return { fields: tokens.split(tokens.inside(value.first), ","), areNamed: false };
  if (!isWhere && bracket !== "{") return undefined;
  const { first, end } = isWhere ? value : tokens.inside(value.first);
  const starts = [first];
  let column = tokens.column(first);
  for (let index = tokens.skip(first); index < end; index = tokens.skip(index)) {
    const followsSource =
      starts.length === 1 && tokens.is(index - 1, "with") && tokens.find({ first, end }, ":=") > index;
    const isPlaced = tokens.is(index - 1, ",") || (tokens.startsLine(index) && tokens.column(index) <= column);
    if (!(isPlaced || followsSource) || !isIdentifier(tokens, index)) continue;
    const next = tokens.text(readBinders(tokens, { first: index, end }).at(-1)?.end ?? index);
    if (next !== ":=" && !tokens.startsLine(index)) continue;
    if (followsSource) column = tokens.column(index);
    starts.push(index);
  }
  const fields = starts.map((start, position) => {
    const next = starts[position + 1] ?? end;
    return { first: start, end: tokens.is(next - 1, ",") ? next - 1 : next };
  });
  return { fields, areNamed: true };
}

/** The pieces of a definition's value, without the fields that are proofs: any proof does as well as another. */
export function dataOf(project: Project, syntax: DeclarationSyntax): ValuePiece[] {
  const { tokens, declaration } = syntax;
  const given = declaration.kind === "definition" || declaration.kind === "instance" ? fieldsOf(syntax) : undefined;
  if (!given) return valuePieces(syntax);
  const result = resultOf(tokens, declaration.statement);
  const head = headOf(project, declaration, result);
  const structure = head?.kind === "type" ? syntaxOf(head) : undefined;
  const members = structure ? memberSignatures(structure) : [];
  const isSubtype = tokens.is(result.first, "Fin") || tokens.find(tokens.inside(result.first), "//") < result.end - 1;
  const sortAt = (field: Range, position: number): "proof" | "data" | undefined => {
    const name = given.areNamed ? tokens.name(field.first) : undefined;
    const member =
      name === undefined
        ? members.length === given.fields.length && members[position]
        : members.find(({ first }) => structure?.tokens.name(first - 1) === name);
    const declared = head && member ? sortOf(project, head, member) : undefined;
    if (declared || name === undefined) return declared ?? (isSubtype && position === 1 ? "proof" : undefined);
    // By the naming convention, proofs are in snake_case and data is not.
    return /[^_]_[^_]/.test(name) ? "proof" : undefined;
  };
  return given.fields.flatMap((field, position) => {
    const sort = sortAt(field, position);
    const value = given.areNamed ? { ...field, first: field.first + 1 } : field;
    const pieces = sort === "proof" ? [] : sort === "data" ? [value] : withoutTactics(syntax, value);
    return given.areNamed ? pieces.map((piece) => ({ ...piece, field: tokens.name(field.first) })) : pieces;
  });
}

/** A theorem's statement, or a definition's signature and data, with the types of the section variables that join. */
export function meaningOf(project: Project, syntax: DeclarationSyntax): Range[] {
  const { kind, statement, scope } = syntax.declaration;
  const own = kind === "theorem" || kind === "axiom" ? [statement] : [statement, ...dataOf(project, syntax)];
  const variables = scope.variables ? own.flatMap((range) => joinedVariables(syntax, range)) : [];
  return [...own, ...new Set(variables.map(({ group }) => group.type))];
}

/** The project's declarations that decide what this one means. */
export function constantsUnder(project: Project, declaration: Declaration): Declaration[] {
  const syntax = syntaxOf(declaration);
  const mentions = new Mentions(syntax, resolverAt(project, declaration), { has: () => true });
  const found = meaningOf(project, syntax).flatMap((range) => mentions.within(range, true));
  return [...new Set(found.flatMap(({ target }) => target?.declared?.declaration ?? []))].filter(
    (used) => used !== declaration,
  );
}
