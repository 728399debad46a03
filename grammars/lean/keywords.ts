import { wordSet } from "../../core/words.js";
import { Kind, type Tokens } from "./tokens.js";
import { WordFilter } from "./word-filter.js";

export type DeclarationKind =
  | "theorem"
  | "definition"
  | "type"
  | "instance"
  | "example"
  | "axiom"
  | "alias"
  /** `proof_wanted` and its kin, which declare nothing usable. */
  | "wanted"
  | "macro"
  /** Any other command that can hold code. */
  | "other";

/** `scope` changes what later commands see; `inert` holds nothing that a proof can rest on. */
export type CommandRole = DeclarationKind | "scope" | "inert";

const byRole = (lists: Partial<Record<CommandRole, string>>): ReadonlyMap<string, CommandRole> =>
  new Map(Object.entries(lists).flatMap(([role, list]) => list.split(" ").map((word) => [word, role as CommandRole])));

/** Reserved words, which start a command wherever they stand. */
export const COMMANDS = byRole({
  theorem: "theorem",
  definition: "def abbrev opaque",
  type: "inductive coinductive structure class",
  instance: "instance",
  example: "example",
  axiom: "axiom",
  macro: "macro macro_rules elab elab_rules notation infix infixl infixr prefix postfix",
  scope: "namespace section end mutual open export variable include omit set_option",
  inert: "import universe syntax declare_syntax_cat deriving grind_pattern add_decl_doc",
  other: "attribute initialize builtin_initialize run_cmd run_elab run_meta",
});

/** Commands from libraries, whose words are ordinary names elsewhere. */
export const LIBRARY_COMMANDS = byRole({
  theorem: "lemma",
  definition: "irreducible_def",
  alias: "alias",
  wanted: "proof_wanted theorem_wanted def_wanted instance_wanted",
  macro: "notation3",
  inert: "seal unseal recall",
});

export const MODIFIERS = wordSet("private public protected meta noncomputable unsafe partial nonrec local scoped");

/** Words after which a term or a tactic must go on. */
export const CONNECTIVES = wordSet(`by do fun then else if with from at in have let show calc match where using extends
  forall exists suffices termination_by decreasing_by partial_fixpoint inductive_fixpoint coinductive_fixpoint
  finally deriving return nomatch generalizing haveI letI`);

const MAY_BE_KEYWORD = new WordFilter([...CONNECTIVES, ...COMMANDS.keys()]);

export function isIdentifier(tokens: Tokens, index: number): boolean {
  if (tokens.kind(index) !== Kind.Name) return false;
  if (!tokens.passes(index, MAY_BE_KEYWORD)) return true;
  const word = tokens.text(index);
  return !CONNECTIVES.has(word) && !COMMANDS.has(word);
}
