import { wordSet } from "../../core/words.js";
import { COMMANDS, CONNECTIVES, type CommandRole, isIdentifier, LIBRARY_COMMANDS, MODIFIERS } from "./keywords.js";
import { Kind, type Range, type Tokens } from "./tokens.js";
import { WordFilter } from "./word-filter.js";

/** `first` is its first modifier or attribute. */
export interface Command extends Range {
  readonly keyword: number;
  readonly role: CommandRole;
}

/** `#s` is also Mathlib's notation for a cardinality, so other words count only in a command's column. */
const HASH_COMMANDS = wordSet(
  "check check_failure eval eval! print reduce synth guard guard_msgs guard_expr exit where",
);
const SECOND_KEYWORD_AFTER = wordSet("class deriving");
/** These stand in the first column in any style. */
const CLAUSES = wordSet("by where with deriving termination_by decreasing_by partial_fixpoint");
const TELLING_WORDS = new WordFilter([...COMMANDS.keys(), ...LIBRARY_COMMANDS.keys(), "#", "by"]);
const MAY_BE_MODIFIER = new WordFilter(MODIFIERS);
const HOLE_WORDS = wordSet("sorry admit stop");
/** A longer run of `open … in` prefixes than this is taken for commands. */
const MAX_PREFIXES = 50;

/** The index after the names and parentheses that follow `open`. */
export function endOfOpen(tokens: Tokens, open: number): number {
  let index = open + 1;
  while (!(tokens.startsLine(index) && tokens.column(index) <= tokens.column(open))) {
    if (!isIdentifier(tokens, index) && !["(", "→", "->", ","].includes(tokens.text(index))) break;
    index = tokens.skip(index);
  }
  return index;
}

const endOfPrefix = (tokens: Tokens, index: number): number =>
  tokens.text(index) === "open" ? endOfOpen(tokens, index) : index + 3;

class Splitter {
  private readonly commands: Command[] = [];
  private first = 0;
  private keyword = -1;
  private role: CommandRole = "inert";
  /** The current command's indentation. A word that starts a line at or left of it is likely the next command. */
  private margin = 0;
  /** The current command goes on at its margin, which then says nothing. */
  private isFlushLeft = false;
  private hasTactics = false;

  constructor(private readonly tokens: Tokens) {}

  run(): Command[] {
    const { tokens } = this;
    for (let index = 0; index < tokens.count; index = this.after(index)) {
      if (!this.mayMatter(index)) continue;
      const role = this.roleAt(index);
      if (role) this.begin(index, role);
      else this.noteContinuation(index);
    }
    this.finish(tokens.count);
    return this.commands;
  }

  /** Passes over a bracket's contents. A keyword in the first column ends a bracket that was left open. */
  private after(index: number): number {
    const { tokens } = this;
    const end = tokens.skip(index);
    let next = index + 1;
    while (next < end) {
      next = tokens.nextUnindented(next, end);
      if (next < end && this.breaksGroup(next)) return next;
      next++;
    }
    return end;
  }

  private mayMatter(index: number): boolean {
    return this.tokens.passes(index, TELLING_WORDS) || this.isAtMargin(index) || this.followsModifier(index);
  }

  private followsModifier(index: number): boolean {
    const { tokens } = this;
    return this.isAtMargin(tokens.kind(index - 1) === Kind.Close ? tokens.partner(index - 1) : index - 1);
  }

  private breaksGroup(index: number): boolean {
    const word = this.tokens.text(index);
    return !this.tokens.isQuoted(index) && (word === "lemma" || (COMMANDS.has(word) && !this.isPrefixWord(index)));
  }

  private isPrefixWord(index: number): boolean {
    return this.tokens.is(index, "open") || this.tokens.is(index, "set_option");
  }

  private noteContinuation(index: number): void {
    const { tokens } = this;
    if (tokens.is(index, "by")) this.hasTactics = true;
    if (!this.isAtMargin(index)) return;
    const text = tokens.text(index);
    if (MODIFIERS.has(text) || CLAUSES.has(text)) return;
    if (tokens.kind(index) === Kind.Name || text === "·") this.isFlushLeft = true;
  }

  private isAtMargin(index: number): boolean {
    return this.tokens.startsLine(index) && this.tokens.column(index) <= this.margin;
  }

  private indentationOf(first: number): number {
    const { tokens } = this;
    const column = tokens.column(first);
    const start = tokens.start(first);
    const isAlone =
      column > 0 && tokens.startsLine(first) && tokens.file.text.slice(start - column, start).trim() === "";
    return isAlone ? column : Math.min(column, this.margin);
  }

  private finish(end: number): void {
    if (this.keyword >= 0) this.commands.push({ first: this.first, keyword: this.keyword, end, role: this.role });
  }

  private begin(keyword: number, role: CommandRole): void {
    const first = this.startOfModifiers(keyword);
    this.finish(first);
    this.first = first;
    this.margin = this.indentationOf(first);
    this.keyword = keyword;
    this.role = role;
    this.isFlushLeft = false;
    this.hasTactics = false;
  }

  private startOfModifiers(keyword: number): number {
    const { tokens } = this;
    let first = keyword;
    while (first - 1 > this.keyword) {
      const opener = tokens.is(first - 1, "]") ? tokens.partner(first - 1) : -1;
      if (tokens.passes(first - 1, MAY_BE_MODIFIER) && MODIFIERS.has(tokens.text(first - 1))) first--;
      else if (opener > this.keyword && tokens.is(opener, "@[")) first = opener;
      else if (opener > this.keyword + 1 && tokens.text(opener - 1) === "scoped") first = opener - 1;
      else break;
    }
    return first;
  }

  private roleAt(index: number): CommandRole | undefined {
    const { tokens } = this;
    if (tokens.kind(index) !== Kind.Name)
      return tokens.is(index, "#") && this.isHashCommand(index) ? "inert" : undefined;
    const word = tokens.passes(index, TELLING_WORDS) ? tokens.text(index) : "";
    const reserved = COMMANDS.get(word);
    if (reserved) return this.isKeyword(index) ? reserved : undefined;
    const library = LIBRARY_COMMANDS.get(word);
    if (library) return this.isLibraryCommand(index) ? library : undefined;
    const mayStart = this.isAtMargin(index) || this.followsModifier(index);
    return mayStart && this.isUnknownCommand(index) ? "other" : undefined;
  }

  private isKeyword(index: number): boolean {
    const { tokens } = this;
    if (index - 1 === this.keyword && SECOND_KEYWORD_AFTER.has(tokens.text(index - 1))) return false;
    // A constructor may have any name, and `#print axioms`-like commands any argument.
    if (this.role === "type" && tokens.is(index - 1, "|") && !tokens.startsLine(index)) return false;
    if (!tokens.isSpaced(index) && tokens.is(index - 1, "#")) return false;
    if (tokens.is(index, "deriving")) return tokens.is(index + 1, "instance");
    return !this.isPrefixWord(index) || this.prefixesCommand(index);
  }

  /** `open … in` and `set_option … in` also occur inside terms and proofs. */
  private prefixesCommand(prefix: number): boolean {
    const { tokens } = this;
    if (this.role === "scope" || this.role === "inert") return true;
    let index = prefix;
    for (let count = 0; this.isPrefixWord(index); count++) {
      index = endOfPrefix(tokens, index);
      if (tokens.text(index) !== "in" || count === MAX_PREFIXES) return true;
      index++;
    }
    const word = tokens.text(index);
    if (COMMANDS.has(word) || word === "@[" || word === "lemma") return true;
    if (MODIFIERS.has(word) && word !== "unsafe") return true;
    return this.isAtMargin(prefix) && !this.isFlushLeft && this.canEndBefore(prefix);
  }

  private canEndBefore(index: number): boolean {
    const { tokens } = this;
    const previous = tokens.text(index - 1);
    if (previous === "in") return this.role === "scope" || this.role === "inert" || this.role === "other";
    if (tokens.kind(index - 1) === Kind.Symbol) return !tokens.isSpaced(index - 1) && !",;:=>".includes(previous);
    return !CONNECTIVES.has(previous);
  }

  private isHashCommand(index: number): boolean {
    const { tokens } = this;
    if (tokens.kind(index + 1) !== Kind.Name || tokens.isSpaced(index + 1)) return false;
    const word = tokens.text(index + 1);
    const isOutdented = this.isAtMargin(index);
    // Mathlib has `#check` as a tactic too.
    if (word === "check" && this.hasTactics && tokens.startsLine(index)) return isOutdented;
    return HASH_COMMANDS.has(word) || (isOutdented && this.canEndBefore(index));
  }

  private isLibraryCommand(index: number): boolean {
    const { tokens } = this;
    const first = this.startOfModifiers(index);
    if (index === this.keyword + 1 && this.role !== "scope" && !tokens.startsLine(index)) return false;
    if ([":", ":="].includes(tokens.text(index + 1))) return this.isAtMargin(first) && !this.isFlushLeft;
    if (this.isAtMargin(first)) return true;
    if (!isIdentifier(tokens, index + 1) || !this.canEndBefore(first)) return false;
    let next = index + 2;
    while (tokens.kind(next) === Kind.Open || tokens.text(next) === ".") next = tokens.skip(next);
    return tokens.text(next) === (tokens.text(index) === "alias" ? ":=" : ":");
  }

  /** A command that some macro defines: a word at the margin, where the command before it can end. */
  private isUnknownCommand(index: number): boolean {
    const { tokens } = this;
    if (this.isFlushLeft || (index === this.keyword + 1 && this.role !== "scope" && this.role !== "other"))
      return false;
    const first = this.startOfModifiers(index);
    if (!this.isAtMargin(first)) return false;
    const word = tokens.text(index);
    return !MODIFIERS.has(word) && !CONNECTIVES.has(word) && !HOLE_WORDS.has(word) && this.canEndBefore(first);
  }
}

export const splitCommands = (tokens: Tokens): Command[] => new Splitter(tokens).run();
