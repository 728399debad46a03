import { wordSet } from "../../core/words.js";
import { LOCAL_DEFINITIONS, startsEquation } from "./signature.js";
import { Kind, type Range, type Tokens } from "./tokens.js";

/** A bracket's contents, a tactic sequence or a `match` arm: what ends the scope of the names bound in it. */
export interface Block {
  readonly kind: "bracket" | "tactics" | "arm";
  readonly column: number;
  end: number;
  /** The first word of the current tactic. */
  head: string;
  /** How many `fun`s in the current tactic still wait for their arrow. */
  lambdas: number;
  /** How many term-level `let`s in the current tactic may still own a semicolon. */
  definitions: number;
  /** The current tactic holds a term with arms, so that an arrow leads to a term. */
  hasTermArms: boolean;
}

/** Where tactics start and where blocks end, going by Lean's rules of indentation. */
export interface Layout {
  startsTactic(index: number): boolean;
  blockAt(index: number): Block;
}

const STARTS_TACTICS = wordSet("by decreasing_by finally");
const COMBINATORS = wordSet(`· . try repeat repeat' repeat1' all_goals any_goals focus classical stop unhygienic iterate
  with_reducible with_reducible_and_instances with_unfolding_all with_unfolding_none fail_if_success show_term checkpoint`);
/** Those that bind nothing of their own, so that what they introduce stays in scope. */
const TRANSPARENT = wordSet("try repeat classical with_reducible with_unfolding_all unhygienic iterate");
const TAKES_ALTERNATIVES = wordSet("first solve first_par");
const TAKES_DEFAULT_TACTIC = wordSet("induction cases fun_induction fun_cases");
export const TACTIC_CATEGORIES = wordSet("tactic tacticSeq conv grind");
const DISCHARGERS = wordSet("disch discharger");

const newBlock = (kind: Block["kind"], column: number, end: number): Block => ({
  kind,
  column,
  end,
  head: "",
  lambdas: 0,
  definitions: 0,
  hasTermArms: false,
});

class Walker implements Layout {
  private readonly tactics = new Set<number>();
  private readonly blocks: Block[] = [];
  private readonly outer: Block[] = [];
  private readonly root: Block;
  private block: Block;
  /** What the next token starts. */
  private pending: "sequence" | "tactic" | undefined;

  constructor(
    private readonly tokens: Tokens,
    private readonly range: Range,
  ) {
    this.root = newBlock("bracket", -1, range.end);
    this.block = this.root;
    for (let index = range.first; index < range.end; index++) this.read(index);
  }

  startsTactic(index: number): boolean {
    return this.tactics.has(index);
  }

  blockAt(index: number): Block {
    return this.blocks[index - this.range.first] ?? this.root;
  }

  private push(kind: Block["kind"], column: number, end: number = this.block.end): void {
    this.outer.push(this.block);
    this.block = newBlock(kind, column, Math.min(end, this.block.end));
  }

  private pop(index: number): void {
    this.block.end = index;
    this.block = this.outer.pop() ?? this.root;
  }

  private read(index: number): void {
    const { tokens } = this;
    const text = tokens.text(index);
    while (this.block.end <= index) this.pop(index);
    const isBar = text === "|" && this.startsArm(index);
    const isTactic = isBar ? false : this.place(index);
    if (isBar) this.readBar(index);
    this.blocks.push(this.block);
    if (isTactic) this.readTacticHead(index, text);
    else this.readInner(index, text);
    if (tokens.partner(index) > index) this.openBracket(index, isTactic);
  }

  /** Neither an absolute value's bar nor the one after a quotation's category. */
  private startsArm(bar: number): boolean {
    const { tokens } = this;
    if (tokens.text(bar - 2).endsWith("`(")) return false;
    if (tokens.text(bar - 1) === "first" || tokens.text(bar - 1) === "with") return true;
    return tokens.isSpaced(bar) && (tokens.isSpaced(bar + 1) || startsEquation(tokens, bar, this.block.end));
  }

  private outdent(index: number): void {
    while (this.block.kind !== "bracket" && this.block.column > this.tokens.column(index)) this.pop(index);
  }

  /** Enters or leaves the blocks that this token starts or ends, and says whether it starts a tactic. */
  private place(index: number): boolean {
    const { tokens, pending } = this;
    this.pending = undefined;
    if (pending === "sequence") {
      this.push("tactics", tokens.column(index));
      return true;
    }
    if (!tokens.startsLine(index)) return pending === "tactic";
    const inner = this.block;
    this.outdent(index);
    if (pending === "tactic" && (this.block === inner || tokens.text(index - 1) !== ";")) return true;
    const isAligned = this.block.kind === "tactics" && this.block.column === tokens.column(index);
    return isAligned && tokens.text(index - 1) !== "," && !["<;>", "then", "else"].includes(tokens.text(index));
  }

  private readBar(index: number): void {
    const { tokens } = this;
    this.pending = undefined;
    if (tokens.startsLine(index)) {
      const column = tokens.column(index);
      while (this.block.kind !== "bracket" && this.block.column > column && !this.takesArmsAt(column)) this.pop(index);
      if (this.block.kind === "arm" && this.block.column === column) this.pop(index);
    } else if (!["with", "first", "fun"].includes(tokens.text(index - 1))) {
      if (this.block.kind === "tactics" && this.outer.at(-1)?.kind === "arm" && !this.takesArmsAt(0)) this.pop(index);
      if (this.block.kind === "arm") this.pop(index);
    }
    const owner = this.block;
    const hasArms = tokens.startsLine(index) || owner.kind !== "tactics" || owner.hasTermArms || this.takesArmsAt(0);
    if (!hasArms && owner.head !== "match") return;
    this.push("arm", tokens.startsLine(index) ? tokens.column(index) : owner.column + 1);
    this.block.hasTermArms = owner.kind !== "tactics" || owner.hasTermArms || LOCAL_DEFINITIONS.has(owner.head);
    if (TAKES_ALTERNATIVES.has(owner.head)) this.pending = "sequence";
  }

  /** Alternatives may stand left of a tactic that starts in the middle of a line. */
  private takesArmsAt(column: number): boolean {
    const { head } = this.block;
    const takesArms = TAKES_ALTERNATIVES.has(head) || TAKES_DEFAULT_TACTIC.has(head);
    return takesArms && (column === 0 || (this.outer.at(-1)?.column ?? -1) < column);
  }

  private readTacticHead(index: number, text: string): void {
    const { block, tokens } = this;
    this.tactics.add(index);
    block.head = text;
    block.lambdas = 0;
    block.definitions = 0;
    block.hasTermArms = false;
    const isCounted = text === "iterate" && tokens.kind(index + 1) === Kind.Literal;
    if (!COMBINATORS.has(text) || isCounted) return;
    this.pending = TRANSPARENT.has(text) && !tokens.startsLine(index + 1) ? "tactic" : "sequence";
  }

  private readInner(index: number, text: string): void {
    const { block, tokens } = this;
    if (STARTS_TACTICS.has(text)) this.pending = "sequence";
    else if (text === "fun" || text === "λ") {
      if (tokens.text(index + 1) === "|") block.hasTermArms = true;
      else block.lambdas++;
    } else if (text === "=>" || text === "↦") {
      if (block.lambdas > 0) block.lambdas--;
      else if (block.kind !== "bracket" && !block.hasTermArms) this.pending = "sequence";
    } else if (text === ":=" && DISCHARGERS.has(tokens.text(index - 1))) this.pending = "sequence";
    else if (text === "|" && this.followsTacticCategory(index)) this.pending = "sequence";
    else if (block.kind === "tactics") this.readInTactic(index, text);
  }

  private followsTacticCategory(bar: number): boolean {
    return this.tokens.text(bar - 2).endsWith("`(") && TACTIC_CATEGORIES.has(this.tokens.text(bar - 1));
  }

  private readInTactic(index: number, text: string): void {
    const { block } = this;
    const { head } = block;
    if (text === "match" || text === "do") block.hasTermArms = true;
    else if (LOCAL_DEFINITIONS.has(text)) block.definitions++;
    else if (text === ";" && block.definitions > 0) block.definitions--;
    else if (text === ";" || text === "<;>") this.pending = "tactic";
    else if (text === "with" && TAKES_DEFAULT_TACTIC.has(head)) this.pending = "sequence";
    else if (text === "in" && (head === "open" || head === "set_option")) this.pending = "sequence";
    else if (text === "then" && head === "if") this.pending = "sequence";
    else if (text === "else" && (head === "if" || this.outer.at(-1)?.head === "if")) this.pending = "sequence";
    else if (head === "iterate" && this.startsTactic(index - 1)) this.pending = "sequence";
  }

  private openBracket(index: number, isTactic: boolean): void {
    const { tokens } = this;
    this.push("bracket", -1, tokens.partner(index));
    if (isTactic || tokens.text(index - 1) === "map_tacs") this.pending = "sequence";
  }
}

export const layOut = (tokens: Tokens, range: Range): Layout => new Walker(tokens, range);
