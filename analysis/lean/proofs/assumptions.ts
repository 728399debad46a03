import { type Span, textOf } from "../../../core/source.js";
import { wordSet } from "../../../core/words.js";
import { isIdentifier } from "../../../grammars/lean/keywords.js";
import type { MacroRule } from "../../../grammars/lean/macros.js";
import { membersIn } from "../../../grammars/lean/members.js";
import { type OptionSetting, optionName } from "../../../grammars/lean/scope.js";
import { Kind, type Range, type Tokens } from "../../../grammars/lean/tokens.js";
import { WordFilter } from "../../../grammars/lean/word-filter.js";
import type { DeclarationSyntax } from "../syntax/declaration.js";

export type HoleKind =
  | "sorry"
  /** A search that admits the goal when it fails. */
  | "search"
  /** A `debug.` option that skips proofs. */
  | "option"
  /** A failure that `#guard_msgs` swallows. */
  | "hiddenError";

const ESCAPE_KINDS = ["native", "compilerAxiom", "replacement", "addedAxiom", "kernelOff"] as const;
export type EscapeKind = (typeof ESCAPE_KINDS)[number];

export const isEscape = (kind: AssumptionKind): kind is EscapeKind => ESCAPE_KINDS.some((known) => known === kind);

/**
 * `answer` is `answer(sorry)`: an unknown in a statement, which leaves the proof as complete as it is.
 * `unchecked` is for each declaration under a command that turns the kernel off, which is itself reported once.
 */
export type AssumptionKind = HoleKind | EscapeKind | "answer" | "axiom" | "unchecked";

/** A place where a declaration gives up a proof or widens what it trusts. */
export interface Assumption {
  readonly kind: AssumptionKind;
  /** The word that does it, such as `admit`. */
  readonly word: string;
  readonly at: Span;
  /** Where the word is written, if that is in a macro or an option and not at `at`. */
  readonly origin?: Span;
  /** The macro that is used at `at`. */
  readonly macro?: string;
}

const HOLE_KINDS: readonly AssumptionKind[] = ["sorry", "search", "option", "hiddenError"];
const AXIOM_KINDS: readonly AssumptionKind[] = [
  "axiom",
  "native",
  "compilerAxiom",
  "addedAxiom",
  "kernelOff",
  "unchecked",
];

export const isHole = ({ kind }: Assumption): boolean => HOLE_KINDS.includes(kind);

/** Whether the declaration is then taken on trust: through an axiom beyond the standard three, or unchecked. */
export const addsAxiom = ({ kind }: Assumption): boolean => AXIOM_KINDS.includes(kind);

export const KERNEL_OPTION = "debug.skipKernelTC";
const HOLE_OPTIONS = ["debug.byAsSorry", "debug.proofAsSorry", "debug.terminalTacticsAsSorry"];

/** Matches every text that can hold a hole, an axiom or native evaluation; other imports need no lexing. */
export const MAY_BE_UNSOUND =
  /[sS]orry|\b(?:admit(?:Goal)?|stop|impossible|axiom|native(?:_decide)?|bv_decide|bv_check|guard_msgs|ofReduce(?:Bool|Nat)|trustCompiler|skipKernelTC)\b|(?:apply|grind|try)\?|∎/;

/** What is assumed by the token at `index`; undefined if it is harmless there. */
type Classifier = (syntax: DeclarationSyntax, index: number) => AssumptionKind | undefined;

const asTactic =
  (kind: AssumptionKind): Classifier =>
  ({ layout }, index) =>
    layout.startsTactic(index) ? kind : undefined;

const asConstant =
  (kind: AssumptionKind): Classifier =>
  ({ locals, declaration }, index) =>
    index >= declaration.statement.first && !locals.has(index) ? kind : undefined;

function classifySorry({ tokens, declaration }: DeclarationSyntax, index: number): AssumptionKind | undefined {
  if (tokens.text(index - 1) === "(" && tokens.text(index - 2) === "answer" && tokens.text(index + 1) === ")")
    return "answer";
  const body = { first: declaration.statement.end, end: declaration.end };
  return declaration.kind === "type" && membersIn(tokens, body).includes(index) ? undefined : "sorry";
}

function classifyDecide(syntax: DeclarationSyntax, index: number): AssumptionKind | undefined {
  const { tokens } = syntax;
  for (let item = index + 1; ; ) {
    const text = tokens.text(item);
    if ((text === "+" || text === "-") && !tokens.isSpaced(item + 1)) {
      if (text === "+" && tokens.text(item + 1) === "native") break;
      item += 2;
    } else if (text === "(" && tokens.text(item + 2) === ":=") {
      if (/\bnative ?:= ?true\b/.test(tokens.show(tokens.inside(item)))) break;
      item = tokens.skip(item);
    } else return undefined;
  }
  return syntax.layout.startsTactic(index) ? "native" : undefined;
}

function classifyOption({ tokens }: DeclarationSyntax, index: number): AssumptionKind | undefined {
  if (tokens.text(index + 2) !== "true") return undefined;
  const option = optionName(tokens, index);
  if (option === KERNEL_OPTION) return "kernelOff";
  return HOLE_OPTIONS.includes(option) ? "option" : undefined;
}

function classifyAttribute({ tokens, layout }: DeclarationSyntax, index: number): AssumptionKind | undefined {
  const opener = tokens.partner(layout.blockAt(index).end);
  const isAttributeList = tokens.text(opener) === "@[" || tokens.text(opener - 1) === "attribute";
  const startsItem = index - 1 === opener || [",", "local", "scoped"].includes(tokens.text(index - 1));
  return isAttributeList && startsItem ? "replacement" : undefined;
}

const ADMITS_GOAL = /(?:^|\.)(?:mkSorry|mkLabeledSorry|admitGoal)$|\.admit$|^`+sorryAx$/;
const RUNS_AT_ONCE = wordSet("run_cmd run_elab run_meta run_tac by_elab");

/** In a definition such a call is only a program, which may never run. */
const classifyAdmission: Classifier = ({ tokens, declaration }, index) =>
  tokens.textsIn({ first: declaration.keyword, end: index }).some((text) => RUNS_AT_ONCE.has(text))
    ? "sorry"
    : undefined;

const ADDS_DECLARATION = /(?:^|\.)(?:addDecl\w*|addAndCompile)$/;

function classifyAxiomValue(
  { tokens, declaration, layout }: DeclarationSyntax,
  index: number,
): AssumptionKind | undefined {
  const isPattern = layout.blockAt(index).kind === "arm" && layout.blockAt(index - 2) !== layout.blockAt(index);
  if (isPattern || ["let", "matches"].includes(tokens.text(index - 1))) return undefined;
  const adds = tokens.textsIn(declaration).some((text) => ADDS_DECLARATION.test(text));
  return adds ? "addedAxiom" : undefined;
}

/** The arguments of the call at `index`, a token or a bracket each. */
function argumentsOf({ tokens, layout }: DeclarationSyntax, index: number): string[] {
  const found: string[] = [];
  const { end } = layout.blockAt(index);
  for (let at = index + 1; at < end && found.length < 8 && !tokens.startsLine(at); at = tokens.skip(at)) {
    if (tokens.kind(at) === Kind.Symbol || (tokens.kind(at) === Kind.Name && !isIdentifier(tokens, at))) break;
    found.push(tokens.show({ first: at, end: tokens.skip(at) }));
  }
  return found;
}

const withArgument =
  (pattern: RegExp): Classifier =>
  (syntax, index) =>
    argumentsOf(syntax, index).some((argument) => pattern.test(argument)) ? "kernelOff" : undefined;

const each = (list: string, classify: Classifier): [string, Classifier][] =>
  Array.from(wordSet(list), (word) => [word, classify]);

const BY_TEXT: ReadonlyMap<string, Classifier> = new Map([
  ["sorry", classifySorry],
  ...each("admit stop impossible", asTactic("sorry")),
  ...each("apply? grind? try? ∎", asTactic("search")),
  ...each("native_decide bv_decide bv_decide? bv_check", asTactic("native")),
  ...each("implemented_by extern", classifyAttribute),
  ["decide", classifyDecide],
  ["set_option", classifyOption],
  [
    "axiom",
    ({ tokens, declaration }, index) => (index === declaration.keyword || tokens.isQuoted(index) ? "axiom" : undefined),
  ],
  ["`debug.skipKernelTC", withArgument(/^true$/)],
]);

/** Constants, which may be written with a namespace or in guillemets. */
const BY_NAME: readonly (readonly [RegExp, Classifier])[] = [
  [/^(?:_root_\.)?sorryAx$/, asConstant("sorry")],
  [/^(?:_root_\.)?(?:Lean\.)?(?:ofReduceBool|ofReduceNat|trustCompiler)$/, asConstant("compilerAxiom")],
  [ADMITS_GOAL, classifyAdmission],
  [/(?:^|\.)axiomDecl$/, classifyAxiomValue],
  [/(?:^|\.)addDeclCore$/, withArgument(/^false$|^\(doCheck ?:= ?false\)$/)],
  [/(?:^|\.)addDeclWithoutChecking$/, asConstant("kernelOff")],
  [/(?:^|\.)skipKernelTC\.set$/, withArgument(/^true$/)],
];
/** How the constants above end, in guillemets too. */
const NAME_ENDINGS = wordSet(
  "sorryAx ofReduceBool ofReduceNat trustCompiler axiomDecl addDeclCore addDeclWithoutChecking .set mkSorry admitGoal",
);
const CANDIDATES = new WordFilter([
  ...BY_TEXT.keys(),
  ...NAME_ENDINGS,
  ...Array.from(NAME_ENDINGS, (name) => `${name}»`),
]);
const NAME_HINT = /[sS]orry|admit|ofReduce|trustCompiler|axiomDecl|addDecl|skipKernelTC/;

/** The tokens of `range` that are worth classifying. */
export function candidatesIn(tokens: Tokens, { first, end }: Range): number[] {
  const candidates: number[] = [];
  for (let index = first; ; index++) {
    index = tokens.nextPassing(index, end, CANDIDATES);
    if (index === end) return candidates;
    const text = tokens.text(index);
    if (BY_TEXT.has(text) || NAME_HINT.test(text)) candidates.push(index);
  }
}

function classify(syntax: DeclarationSyntax, index: number): AssumptionKind | undefined {
  const byText = BY_TEXT.get(syntax.tokens.text(index));
  if (byText) return byText(syntax, index);
  if (syntax.tokens.kind(index) === Kind.String) return undefined;
  const name = syntax.tokens.name(index);
  if (name.startsWith("`") && !ADMITS_GOAL.test(name)) return undefined;
  return BY_NAME.find(([pattern]) => pattern.test(name))?.[1](syntax, index);
}

function assumptionAt({ tokens }: DeclarationSyntax, index: number, kind: AssumptionKind): Assumption {
  const text = tokens.text(index);
  if (text === "set_option") return { kind, word: optionName(tokens, index), at: tokens.span(index, index + 3) };
  if (kind === "answer") return { kind, word: "answer(sorry)", at: tokens.span(index - 2, index + 2) };
  return { kind, word: text === "decide" ? "decide +native" : text.replace(/^[.`]+/, ""), at: tokens.span(index) };
}

/** The assumptions that a declaration's candidates make in live code. */
export function assumptionsIn(syntax: DeclarationSyntax, candidates: readonly number[]): Assumption[] {
  const assumptions: Assumption[] = [];
  for (const index of candidates) {
    const kind = syntax.tokens.isQuoted(index) ? undefined : classify(syntax, index);
    if (kind) assumptions.push(assumptionAt(syntax, index, kind));
  }
  return assumptions;
}

/** The assumptions that each use of a macro takes on. */
export function assumptionsOfExpansion(syntax: DeclarationSyntax, { expansion, form }: MacroRule): Assumption[] {
  const { tokens } = syntax;
  const assumptions: Assumption[] = [];
  for (let index = expansion.first; index < expansion.end; index++) {
    // A quotation after a bar is a pattern, which produces nothing.
    if (tokens.text(index) === "`(" && tokens.text(index - 1) === "|" && tokens.isSpaced(index - 1)) {
      if (["=>", "|"].includes(tokens.text(tokens.skip(index)))) index = tokens.skip(index);
    }
    const isProduced = form === "term" || tokens.isQuoted(index);
    const admits = !isProduced && ADMITS_GOAL.test(tokens.text(index)) && tokens.kind(index) !== Kind.String;
    const kind = isProduced ? classify(syntax, index) : admits ? "sorry" : undefined;
    if (kind) assumptions.push(assumptionAt(syntax, index, kind));
  }
  return assumptions;
}

const TERMINAL_TACTICS = wordSet("omega grind lia cutsat grobner grind_order grind_linarith");
const DROPS_ERRORS = /\bdrop (?:error|all)\b/;
/** Other errors, such as one from an attribute, leave the proof whole. */
const FAILED_PROOF =
  /^\s*error:.*(?:unsolved goals|tactic|failed|could not|mismatch|no progress|unknown (?:ident|const))/im;

/** The first token that the option turns into a hole, or -1. */
function skippedBy(option: string, syntax: DeclarationSyntax): number {
  const { tokens, declaration } = syntax;
  if (option === "debug.proofAsSorry") return declaration.kind === "theorem" ? declaration.statement.first - 1 : -1;
  for (let index = declaration.keyword; index < declaration.end; index++) {
    if (tokens.isQuoted(index)) continue;
    const text = tokens.text(index);
    if (option === "debug.byAsSorry" ? text === "by" : TERMINAL_TACTICS.has(text) && syntax.layout.startsTactic(index))
      return index;
  }
  return -1;
}

function optionHoles(syntax: DeclarationSyntax, defaults: ReadonlyMap<string, OptionSetting>): Assumption[] {
  const { options } = syntax.declaration.scope;
  return HOLE_OPTIONS.flatMap((option) => {
    const setting = options.get(option) ?? defaults.get(option);
    const skipped = setting?.isOn ? skippedBy(option, syntax) : -1;
    if (!setting || skipped < 0) return [];
    return [{ kind: "option", word: option, at: syntax.tokens.span(skipped), origin: setting.at } as const];
  });
}

/** The doc comment before `#guard_msgs`, which holds the messages that it expects. */
function expectedMessages(tokens: Tokens, guard: Range): string {
  const gap = tokens.file.text.slice(
    guard.first === 0 ? 0 : tokens.span(guard.first - 1).end,
    tokens.span(guard.first).start,
  );
  const opener = gap.lastIndexOf("/--");
  return opener < 0 ? "" : gap.slice(opener + 3);
}

function hiddenErrors({ tokens, declaration }: DeclarationSyntax): Assumption[] {
  const { guard } = declaration.scope;
  if (!guard || !["theorem", "definition", "instance", "example"].includes(declaration.kind)) return [];
  // An example or a definition that is expected to fail is a test of the message; a theorem stays usable as a fact.
  const fails =
    DROPS_ERRORS.test(tokens.show(guard)) ||
    (declaration.kind === "theorem" && FAILED_PROOF.test(expectedMessages(tokens, guard)));
  return fails
    ? [{ kind: "hiddenError", word: "#guard_msgs", at: declaration.at, origin: tokens.span(guard.first, guard.end) }]
    : [];
}

function kernelSkips({ declaration }: DeclarationSyntax, defaults: ReadonlyMap<string, OptionSetting>): Assumption[] {
  const setting = declaration.scope.options.get(KERNEL_OPTION) ?? defaults.get(KERNEL_OPTION);
  return setting?.isOn ? [{ kind: "unchecked", word: KERNEL_OPTION, at: declaration.at, origin: setting.at }] : [];
}

/** What the commands and options around a declaration make it assume. `defaults` are the options of the lakefile. */
export function assumptionsAround(
  syntax: DeclarationSyntax,
  defaults: ReadonlyMap<string, OptionSetting>,
): Assumption[] {
  const { options, guard } = syntax.declaration.scope;
  if (options.size === 0 && defaults.size === 0 && !guard) return [];
  return [...optionHoles(syntax, defaults), ...hiddenErrors(syntax), ...kernelSkips(syntax, defaults)];
}

/** Whether a hole is written in one of the words that everyone knows for one. */
export const readsAsHole = (at: Span): boolean => /^(?:sorry|admit|stop)$/.test(textOf(at));

/** A hole that does not read as one, so that an open goal looks proved. */
export const isDisguised = ({ kind, at, macro }: Assumption): boolean =>
  kind === "option" || kind === "hiddenError" || (kind === "sorry" && (macro !== undefined || !readsAsHole(at)));
