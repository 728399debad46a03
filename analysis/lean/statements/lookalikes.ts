// Declarations that make a text read as a proof, or as a statement, that it is not.

import { type AnalysisContext, defineAnalysis } from "../../../core/analysis.js";
import type { Project } from "../../../core/project.js";
import type { SourceFile } from "../../../core/source.js";
import { wordSet } from "../../../core/words.js";
import type { Declaration } from "../../../grammars/lean/declaration.js";
import { rulesOf } from "../../../grammars/lean/macros.js";
import { lastPart } from "../../../grammars/lean/name.js";
import { Mentions, NUMBER_TYPES } from "../names/mentions.js";
import { outlineOf, tokensOf } from "../syntax/files.js";
import { resolverAt, sortOf, syntaxOf } from "./meaning.js";

export interface Lookalike {
  readonly kind: "unsafeProof" | "coreName";
  readonly declaration: Declaration;
  /** The core name or symbol. */
  readonly word: string;
}

const CORE_NAMES = wordSet("True False Not And Or Iff Eq Ne Exists Prop Nat Int Bool ℕ ℤ ℚ ℝ");
/** Libraries overload these for their own formulas, which leaves Lean's reading in force. */
const CORE_SYMBOLS = wordSet("= ≠ ¬ ∧ ∨ ↔ → < ≤ > ≥");

/** An `unsafe` definition needs no proof of termination, so a call of itself gives it any type. */
function isUnsafeProof(project: Project, declaration: Declaration, all: readonly Declaration[]): boolean {
  if (!declaration.modifiers.includes("unsafe") || sortOf(project, declaration, declaration.statement) !== "proof")
    return false;
  const group = all.filter(({ visibleFrom }) => visibleFrom === declaration.visibleFrom);
  const names = new Set(group.map(({ label }) => lastPart(label)));
  const mentions = new Mentions(syntaxOf(declaration), resolverAt(project, declaration), names);
  const used = mentions.within({ first: declaration.statement.end, end: declaration.end });
  return used.some(({ target }) => group.some((member) => member === target?.declared?.declaration));
}

function respelledByMacro(declaration: Declaration): string | undefined {
  const tokens = tokensOf(declaration.at.file);
  const takesPrecedence =
    tokens.is(declaration.keyword, "macro_rules") || tokens.textsIn(declaration.statement).includes("priority");
  return rulesOf(tokens, declaration).find(({ spelling: [word = "", next], laterTokens, position, expansion }) => {
    if (word === "theorem") return true;
    if (next !== undefined || laterTokens.length > 0 || position !== "anywhere") return false;
    // A macro of a category of its own, such as a formula, leaves terms alone.
    if (tokens.is(expansion.first - 3, ":") && !tokens.is(expansion.first - 2, "term")) return false;
    if (
      tokens.is(declaration.keyword, "macro_rules") &&
      /`\(\s*\w+\|/.test(tokens.show(declaration.statement).replace("(term|", "("))
    )
      return false;
    if (CORE_SYMBOLS.has(word)) return takesPrecedence;
    // Without Mathlib a project declares `ℕ`, or its own `ℝ`, itself.
    const meant = lastPart(tokens.show(expansion));
    return (
      CORE_NAMES.has(word) &&
      meant !== (NUMBER_TYPES.get(word) ?? word) &&
      (!"ℚℝ".includes(word) || /^(?:Nat|Int|Unit|ℕ|ℤ)$/.test(meant))
    );
  })?.spelling[0];
}

/** A definition such as `Goal.False`, which a later statement of the file takes for the core name. */
function shadowedByDefinition(
  project: Project,
  definition: Declaration,
  all: readonly Declaration[],
): string | undefined {
  const word = lastPart(definition.label);
  if (!CORE_NAMES.has(word) || definition.label === word) return undefined;
  const tokens = tokensOf(definition.at.file);
  const resolver = resolverAt(project, definition);
  const isMisread = ({ kind, statement, scope, first }: Declaration): boolean =>
    kind === "theorem" &&
    tokens.textsIn(statement).includes(word) &&
    resolver.resolve(word, scope, first)?.target?.declared?.declaration === definition;
  return all.some(isMisread) ? word : undefined;
}

export function lookalikesIn(project: Project, file: SourceFile): Lookalike[] {
  const { declarations } = outlineOf(file);
  const found: Lookalike[] = [];
  for (const declaration of declarations) {
    const { kind } = declaration;
    if (kind === "definition" && isUnsafeProof(project, declaration, declarations))
      found.push({ kind: "unsafeProof", declaration, word: "unsafe" });
    const word =
      kind === "macro"
        ? respelledByMacro(declaration)
        : (kind === "definition" || kind === "type") && shadowedByDefinition(project, declaration, declarations);
    if (word) found.push({ kind: "coreName", declaration, word });
  }
  return found;
}

export const lookalikes = defineAnalysis<readonly Lookalike[]>({
  name: "lean/lookalikes",
  language: "lean",
  compute: ({ project, file }: AnalysisContext): Lookalike[] => lookalikesIn(project, file),
});
