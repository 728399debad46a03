// What an instance gives a meaning to. Instance search needs types, so this goes by the words that a statement holds.
import type { Project } from "../../../core/project.js";
import { wordSet } from "../../../core/words.js";
import type { Declaration } from "../../../grammars/lean/declaration.js";
import { lastPart, partsOf } from "../../../grammars/lean/name.js";
import { Kind, type Range, type Tokens } from "../../../grammars/lean/tokens.js";
import { NUMBER_TYPES } from "../names/mentions.js";
import { variablesIn } from "../syntax/variables.js";
import { headOf, resultOf, sortOf, syntaxOf } from "./meaning.js";
import { memberSignatures } from "./normal-form.js";
import { symbolAt } from "./operators.js";

export interface Instance {
  /** The operators and names that its class interprets. */
  readonly operations: ReadonlySet<string>;
  /** The constants in the class's arguments. None for an instance that is about every type. */
  readonly types: readonly string[];
  /** Equal for instances that compete. */
  readonly key: string;
  /** Whether Lean or Mathlib already has one for these types. */
  readonly overridesLibrary: boolean;
}

const NUMERAL = "0";
const ORDER = "< > ≤ ≥";
const ARITHMETIC = `+ - * / ^ ⁻¹ ${NUMERAL}`;

/** Classes, and what they interpret. */
const OF_BOTH: Readonly<Record<string, string>> = {
  LT: "< >",
  LE: "≤ ≥",
  BEq: "== !=",
  Inhabited: "default ! get! head! back! getLast! headI",
};
const OF_NUMBERS: Readonly<Record<string, string>> = {
  ...OF_BOTH,
  "Add HAdd": "+ ∑",
  "Sub HSub Neg": "-",
  "Mul HMul": "* ∏",
  "Div HDiv": "/",
  "Mod HMod": "%",
  "Pow HPow NatPow HomogeneousPow": "^",
  "SMul HSMul": "•",
  Inv: "⁻¹",
  Dvd: "∣",
  Min: "min ⊓",
  Max: "max ⊔",
  "OfNat OfScientific Zero One NatCast": NUMERAL,
  "Preorder PartialOrder LinearOrder Lattice": ORDER,
  "Monoid CommMonoid AddMonoid AddCommMonoid Group CommGroup AddGroup AddCommGroup Semiring CommSemiring Ring CommRing Field":
    ARITHMETIC,
  Norm: "‖",
  "Dist MetricSpace PseudoMetricSpace TopologicalSpace":
    "dist Continuous ContinuousAt ContinuousOn IsOpen IsClosed 𝓝 nhds",
};
const OF_COLLECTIONS: Readonly<Record<string, string>> = {
  ...OF_BOTH,
  Membership: "∈ ∉",
  HasSubset: "⊆",
  Union: "∪",
  Inter: "∩",
  "Append HAppend": "++",
  EmptyCollection: "∅",
};
const NUMBERS = new Set([...NUMBER_TYPES.values(), "Fin", "ZMod", "NNReal", "ENNReal"]);
const COLLECTIONS = wordSet("Bool Char Option List Array String Set Finset Multiset");

const operationsOf = (table: Readonly<Record<string, string>>, name: string): string | undefined =>
  Object.entries(table).find(([classes]) => wordSet(classes).has(name))?.[1];

/** The words of some ranges: each part of a name, one spelling for each symbol, and one for all numerals. */
export function wordsIn(tokens: Tokens, ranges: readonly Range[]): Set<string> {
  const found = new Set<string>();
  for (const { first, end } of ranges) {
    for (let index = first; index < end; index++) {
      const kind = tokens.kind(index);
      if (kind === Kind.Literal) found.add(NUMERAL);
      else if (kind === Kind.Symbol)
        found.add(symbolAt(tokens, index)).add(tokens.text(index) + tokens.text(index + 1));
      else for (const part of partsOf(tokens.name(index))) found.add(NUMBER_TYPES.get(part) ?? part);
    }
  }
  return found;
}

/** The members of one of the project's own classes that are no proofs. */
function dataMembersOf(project: Project, owner: Declaration | undefined): string {
  const syntax = owner?.kind === "type" ? syntaxOf(owner) : undefined;
  if (!syntax || syntax.tokens.is(syntax.declaration.statement.end - 1, "Prop")) return "";
  const data = memberSignatures(syntax).filter((member) => sortOf(project, syntax.declaration, member) !== "proof");
  return data.map(({ first }) => syntax.tokens.name(first - 1)).join(" ");
}

const COERCION = /^Coe(?:Out|Tail|Head|TC|Dep|Fun|Sort)?$/;
const MAX_UNFOLDINGS = 4;

/** An instance that `attribute [default_instance]` makes of a library's. */
export const ANY_NUMERAL: Instance = { operations: wordSet(NUMERAL), types: [], key: "OfNat", overridesLibrary: true };

interface ClassTerm {
  /** The library's classes, and the project's that have data. */
  readonly classes: (string | Declaration)[];
  /** Each constant, and `_` for a bound name. */
  readonly shape: string[];
}

/** Reads a class with its arguments, through the project's abbreviations and the classes that its own extend. */
function unfold(project: Project, owner: Declaration, { first, end }: Range, term: ClassTerm, depth: number): void {
  const { tokens, locals } = syntaxOf(owner);
  const { byName } = variablesIn(tokens, owner.scope);
  for (let index = first; index < end; index++) {
    if (tokens.kind(index) !== Kind.Name) continue;
    const word = NUMBER_TYPES.get(tokens.text(index)) ?? lastPart(tokens.name(index));
    const isBound = locals.has(index) || byName.has(tokens.head(index)) || /^[α-ω_]$/.test(word);
    const own = isBound || depth > MAX_UNFOLDINGS ? undefined : headOf(project, owner, { first: index, end });
    const syntax = own && syntaxOf(own);
    const isClass =
      term.classes.length === 0
        ? index === first
        : depth > 0 && (index === first || tokens.is(index - 1, ",")) && owner.kind === "type";
    if (own && syntax?.tokens.is(own.keyword, "abbrev"))
      unfold(project, own, { first: own.statement.end + 1, end: own.end }, term, depth + 1);
    else if (!isClass) term.shape.push(...(isBound && depth > 0 ? [] : [isBound ? "_" : word]));
    else {
      term.classes.push(own ?? word);
      const parents = own && syntax && syntax.tokens.find(own.statement, "extends") + 1;
      if (own && parents) unfold(project, own, { first: parents, end: own.statement.end }, term, depth + 1);
    }
  }
}

/** It only names the instance that would be found without it. */
const isShortcut = (tokens: Tokens, { statement, end }: Declaration): boolean =>
  end - statement.end <= 3 &&
  /^:= (?:inferInstance|by infer_instance)$/.test(tokens.show({ first: statement.end, end }));

/** Undefined for a shortcut, and where the class holds only proofs or is one of which nothing is known. */
export function readInstance(project: Project, declaration: Declaration): Instance | undefined {
  const { tokens } = syntaxOf(declaration);
  if (isShortcut(tokens, declaration)) return undefined;
  const result = resultOf(tokens, declaration.statement);
  const term: ClassTerm = { classes: [], shape: [] };
  unfold(project, declaration, result, term, 0);
  const types = term.shape.filter((word) => word !== "_");
  const known = term.classes.filter((found) => typeof found === "string");
  const onCollections = known.flatMap((name) => operationsOf(OF_COLLECTIONS, name) ?? []);
  // A coercion is never written, so any mention of its source may use it.
  const coerced = known.some((name) => COERCION.test(name)) ? types.slice(0, 1) : [];
  const ofLibrary = [...known.flatMap((name) => operationsOf(OF_NUMBERS, name) ?? []), ...onCollections];
  const ofProject = term.classes.map((found) => (typeof found === "string" ? "" : dataMembersOf(project, found)));
  const operations = [...ofLibrary, ...coerced, ...ofProject].join(" ").trim();
  if (!operations) return undefined;

  const isKnown = (type: string): boolean => NUMBERS.has(type) || (onCollections.length > 0 && COLLECTIONS.has(type));
  const isConditional = tokens.find(declaration.statement, "[") < result.first || declaration.scope.variables;
  const [head = ""] = term.classes;
  return {
    operations: wordSet(operations),
    types: coerced.length > 0 ? coerced : types,
    key: [typeof head === "string" ? head.replace(/^H(?=[A-Z])/, "") : head.label, ...new Set(term.shape)].join(" "),
    overridesLibrary: ofLibrary.length > 0 && (types.length > 0 ? types.every(isKnown) : !isConditional),
  };
}

/** Whether a type's `deriving` clause gives an instance that competes with this one. */
export function derivesRival(type: Declaration, { key }: Instance): boolean {
  const [name = "", owner] = key.split(" ");
  if (type.kind !== "type" || owner !== lastPart(type.label)) return false;
  const { tokens } = syntaxOf(type);
  const derived = tokens.textsIn({ first: tokens.find(type, "deriving"), end: type.end });
  return derived.includes(name) || (name === "BEq" && derived.includes("DecidableEq"));
}

/** Whether a statement with these words may use the instance. A natural number seldom has its type written. */
export const mayUse = (written: ReadonlySet<string>, { operations, types }: Instance): boolean =>
  [...operations].some((operation) => written.has(operation)) &&
  types.every((type) => type === "Nat" || written.has(type));
