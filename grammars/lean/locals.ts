import { addTo } from "../../core/collections.js";
import { wordSet } from "../../core/words.js";
import type { Declaration } from "./declaration.js";
import { isIdentifier } from "./keywords.js";
import type { Block, Layout } from "./layout.js";
import { membersIn } from "./members.js";
import { partsOf } from "./name.js";
import { LOCAL_DEFINITIONS } from "./signature.js";
import { Kind, type Range, type Tokens } from "./tokens.js";

/** A name that a declaration binds for itself, with the tokens that can see it. */
export interface Local extends Range {
  readonly name: string;
  /** The token that binds it. */
  readonly at: number;
  readonly type: Range | undefined;
}

/** For each token that binds a local or starts with a local's name: that local. */
export type Locals = ReadonlyMap<number, Local>;

const QUANTIFIERS = wordSet("∀ ∃ forall exists Σ Π ∑ ∏ ⋃ ⋂ ⨆ ⨅ ⨁ ∫ ⨍ ∮");
const LAMBDAS = wordSet("fun λ");
const DEFINES = new Set([...LOCAL_DEFINITIONS, "suffices"]);
const DEFINING_TACTICS = wordSet("obtain replace set have' let' by_cases by_cases! wlog generalize lift");
const INTRODUCING_TACTICS = wordSet(`intro intros rintro introv ext ext1 funext rename_i next by_contra by_contra!
  choose choose! rcongr`);
const CASE_TACTICS = wordSet("case case'");
const ARROWS = wordSet("→ -> ×");
const ASSIGNS = wordSet(":= ← <-");
const LABELS_EQUATION = wordSet("if match cases rcases induction split");
const PATTERN_SYMBOLS = wordSet("| - @ , ?");

class LocalBinder {
  readonly locals: Local[] = [];

  constructor(
    private readonly tokens: Tokens,
    private readonly layout: Layout,
  ) {}

  /** Binds the patterns that start at `first`, and returns the index after them. With no `from`, each is seen at once. */
  bindPatterns(first: number, limit: number, end: number, from?: number): number {
    const { tokens } = this;
    const bare: number[] = [];
    let index = first;
    for (; index < limit && (index === first || !this.layout.startsTactic(index)); index = tokens.skip(index)) {
      if (isIdentifier(tokens, index)) bare.push(index);
      else if (tokens.partner(index) > index) this.bindGroup(index, from ?? tokens.skip(index), end);
      else break;
    }
    const type = tokens.text(index) === ":" ? { first: index + 1, end: limit } : undefined;
    for (const at of bare) this.bind(at, from ?? at + 1, end, type);
    return index;
  }

  bind(at: number, first: number, end: number, type?: Range): void {
    const name = this.tokens.name(at);
    if (name !== "_" && name !== "rfl" && partsOf(name).length === 1) this.locals.push({ name, at, first, end, type });
  }

  private bindGroup(opener: number, from: number, end: number): void {
    const { tokens } = this;
    const groups = [opener];
    for (const group of groups) {
      const inside = tokens.inside(group);
      const colon = tokens.find(inside, ":", ":=");
      if (tokens.text(group) === "[" && colon === inside.end && this.isInstanceBinder(group)) continue;
      const type = tokens.text(colon) === ":" ? { first: colon + 1, end: inside.end } : undefined;
      for (let index = inside.first; index < colon; index = tokens.skip(index)) {
        if (isIdentifier(tokens, index)) this.bind(index, from, end, type);
        else if (tokens.partner(index) > index) groups.push(index);
      }
    }
  }

  /** `[Ring R]` binds nothing, and the list pattern `[a, b]` does. */
  private isInstanceBinder(opener: number): boolean {
    return /^[^a-z]/.test(this.tokens.text(opener + 1)) || ![",", "]"].includes(this.tokens.text(opener + 2));
  }

  /** Where the tactic or `let` that starts at `start` ends. */
  private endOfStep(start: number, block: Block): number {
    const { tokens, layout } = this;
    const column = block.kind === "tactics" && layout.startsTactic(start) ? block.column : tokens.column(start);
    for (let index = tokens.skip(start); index < block.end; index = tokens.skip(index)) {
      if (tokens.startsLine(index) && tokens.column(index) <= column && tokens.text(index) !== "|") return index;
      if (layout.blockAt(index) === block && [";", "<;>"].includes(tokens.text(index))) return index;
    }
    return block.end;
  }

  /** `have k (n) : T := …`, where `k` is seen after the step and `n` within it. */
  private bindDefinition(keyword: number, block: Block): void {
    const { tokens } = this;
    const step = this.endOfStep(keyword, block);
    const isRecursive = tokens.text(keyword + 1) === "rec";
    const name = isRecursive || tokens.text(keyword + 1) === "mut" ? keyword + 2 : keyword + 1;
    const separator = tokens.find({ first: name, end: step }, ":", ...ASSIGNS, "|");
    if (separator === step) return;
    const type = tokens.text(separator) === ":" ? { first: separator + 1, end: step } : undefined;
    if (tokens.text(keyword) === "obtain") this.bindAll({ first: name, end: step }, step, block.end);
    else if (tokens.text(keyword) === "suffices") {
      if (type && separator === name + 1) this.bind(name, separator, step, type);
    } else if (tokens.partner(name) > name) this.bindGroup(name, step, block.end);
    else if (isIdentifier(tokens, name)) {
      this.bind(name, isRecursive ? name : step, block.end, type);
      if (LOCAL_DEFINITIONS.has(tokens.text(keyword))) this.bindPatterns(name + 1, separator, step);
    }
  }

  /** Patterns with alternatives, such as `⟨x, hx⟩ | rfl | h`. */
  private bindAll({ first, end: limit }: Range, from: number, end: number): void {
    let index = this.bindPatterns(first, limit, end, from);
    while (index < limit && PATTERN_SYMBOLS.has(this.tokens.text(index))) {
      index = this.bindPatterns(index + 1, limit, end, from);
    }
  }

  private bindArm(bar: number, arm: Block): void {
    const { tokens } = this;
    let index = bar + 1;
    while (index < arm.end && !this.layout.startsTactic(index) && !["=>", "↦", "|"].includes(tokens.text(index))) {
      index = tokens.skip(index);
    }
    if (!["=>", "↦"].includes(tokens.text(index))) return;
    for (let at = bar + 1; at < index; at = tokens.skip(at)) {
      if (isIdentifier(tokens, at)) this.bind(at, index, arm.end);
      else if (tokens.partner(at) > at) this.bindGroup(at, index, arm.end);
    }
  }

  private bindTactic(index: number, word: string, block: Block): void {
    const { tokens } = this;
    if (DEFINING_TACTICS.has(word)) this.bindDefinition(index, block);
    if (!tokens.kind(index + 1) || this.layout.startsTactic(index + 1)) return;
    const step = this.endOfStep(index, block);
    if (word === "next" || CASE_TACTICS.has(word)) this.bindPatterns(index + 1, step, step);
    else if (INTRODUCING_TACTICS.has(word)) this.bindAll({ first: index + 1, end: step }, step, block.end);
    else {
      const names = tokens.find({ first: index + 1, end: step }, "with", "by", "=>", "·");
      if (tokens.text(names) !== "with" || tokens.text(names + 1) === "|") return;
      if (!this.layout.startsTactic(names + 1)) this.bindAll({ first: names + 1, end: step }, step, block.end);
    }
  }

  /** `{x | …}`, `{x : T // …}` and `(x : T) → …`. */
  private bindBracket(opener: number, block: Block): void {
    const { tokens } = this;
    const inside = tokens.inside(opener);
    if (tokens.text(opener) === "{" && tokens.find(inside, "|", "//") < inside.end) {
      const after = tokens.text(tokens.skip(inside.first));
      if (["|", "//", ":", "∈"].includes(after)) this.bindPatterns(inside.first, inside.end, inside.end);
    } else if (ARROWS.has(tokens.text(inside.end + 1))) {
      let colon = inside.first;
      while (isIdentifier(tokens, colon)) colon++;
      if (tokens.text(colon) === ":") this.bindGroup(opener, inside.end, block.end);
    }
  }

  read(index: number): void {
    const { tokens, layout } = this;
    const word = tokens.text(index);
    const block = layout.blockAt(index);
    const isTactic = layout.startsTactic(index);
    if (DEFINES.has(word)) this.bindDefinition(index, block);
    else if (LAMBDAS.has(word) || word === "for") this.bindPatterns(index + 1, block.end, block.end);
    else if (QUANTIFIERS.has(word) && !isTactic)
      this.bindPatterns(afterQuantifier(tokens, index), block.end, block.end);
    else if (word === "|" && block.kind === "arm" && layout.blockAt(index - 1) !== block) this.bindArm(index, block);
    else if (LABELS_EQUATION.has(word) && tokens.text(index + 2) === ":") this.bind(index + 1, index + 2, block.end);
    else if (tokens.partner(index) > index) this.bindBracket(index, block);
    if (isTactic && tokens.kind(index) === Kind.Name && !DEFINES.has(word)) this.bindTactic(index, word, block);
  }

  bindMembers(members: readonly number[], end: number): void {
    members.forEach((name, position) => {
      const next = members[position + 1] ?? end;
      this.bind(name, name, end);
      this.bindPatterns(name + 1, next, next);
    });
  }

  /** The helpers or fields after `where`, which start in one column. Helpers see each other and the body sees them. */
  bindHelpers(where: number, { statement, end }: Declaration): void {
    const { tokens } = this;
    const starts: number[] = [];
    for (let index = where + 1; index < end; index = tokens.skip(index)) {
      const isAligned = tokens.startsLine(index) && tokens.column(index) <= tokens.column(starts[0] ?? index);
      if (isIdentifier(tokens, index) && (starts.length === 0 || isAligned)) starts.push(index);
    }
    starts.forEach((name, position) => {
      const next = starts[position + 1] ?? end;
      if (where === statement.end) this.bind(name, name, name + 1);
      else this.bind(name, statement.end, end);
      this.bindPatterns(name + 1, next, next);
    });
  }
}

/** Skips the marks of `∃!`, `∀ᶠ`, `∑'` and `∫⁻`. */
const afterQuantifier = (tokens: Tokens, quantifier: number): number =>
  tokens.kind(quantifier + 1) === Kind.Symbol && !tokens.isSpaced(quantifier + 1) ? quantifier + 2 : quantifier + 1;

function matchUses(tokens: Tokens, { first, end }: Range, locals: Local[]): Locals {
  const uses = new Map(locals.map((local) => [local.at, local]));
  const waiting = locals.toSorted((left, right) => right.first - left.first || right.at - left.at);
  const visible = new Map<string, Local[]>();
  for (let index = first; index < end; index++) {
    for (let next = waiting.at(-1); next && next.first <= index; next = waiting.at(-1)) {
      waiting.pop();
      addTo(visible, next.name, next);
    }
    if (tokens.kind(index) !== Kind.Name || uses.has(index)) continue;
    const shadows = visible.get(tokens.head(index));
    if (!shadows) continue;
    while ((shadows.at(-1)?.end ?? end) <= index) shadows.pop();
    const local = shadows.at(-1);
    if (local) uses.set(index, local);
  }
  return uses;
}

function readLocals(tokens: Tokens, layout: Layout, range: Range, bindOuter: (binder: LocalBinder) => void): Locals {
  const binder = new LocalBinder(tokens, layout);
  bindOuter(binder);
  for (let index = range.first; index < range.end; index++) binder.read(index);
  return matchUses(tokens, range, binder.locals);
}

export const localsOfTerm = (tokens: Tokens, layout: Layout, range: Range): Locals =>
  readLocals(tokens, layout, range, () => {});

/** The tokens that name the operands in the heading of a `notation`. */
export function notationParameters(tokens: Tokens, { keyword, statement }: Declaration): number[] {
  const parameters: number[] = [];
  const arrow = tokens.text(keyword).startsWith("notation") ? tokens.find(statement, "=>") : statement.first;
  for (let index = statement.first; index < arrow; index = tokens.skip(index)) {
    // After a colon stands a precedence, as in `x:max`.
    if (isIdentifier(tokens, index) && !tokens.is(index - 1, ":")) parameters.push(index);
  }
  return parameters;
}

/** `layout` must cover the declaration. */
export function localsOf(tokens: Tokens, layout: Layout, declaration: Declaration): Locals {
  const { statement, kind, end } = declaration;
  return readLocals(tokens, layout, { first: statement.first, end }, (binder) => {
    const hasBinders =
      kind === "other"
        ? declaration.name || tokens.text(declaration.keyword) === "variable"
        : kind !== "macro" && kind !== "alias";
    for (const name of notationParameters(tokens, declaration)) binder.bind(name, name, end);
    if (!hasBinders) return;
    const colon = tokens.find(statement, ":");
    binder.bindPatterns(statement.first, colon, end);
    const body = { first: statement.end, end };
    const where = tokens.find(body, "where");
    if (kind === "type") binder.bindMembers(membersIn(tokens, body), end);
    else if (where < end) binder.bindHelpers(where, declaration);
  });
}
