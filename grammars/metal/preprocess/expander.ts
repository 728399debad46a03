// Macro expansion and rescanning, on an explicit stack.
import { LimitExceeded } from "../../../core/limit.js";
import { lineOf, type Span } from "../../../core/source.js";
import { LIMITS } from "../limits.js";
import { makeToken, SPACING, type Token } from "../tokens.js";
import { COMPUTED, type Macro } from "./macro.js";
import {
  cover,
  type MacroUse,
  type Origin,
  type Placed,
  type TokenSink,
  type TokenSource,
  TokenStream,
  useOf,
} from "./stream.js";
import { substitute } from "./substitute.js";

/** Tokens that wait to be scanned. */
export interface PendingTokens {
  readonly tokens: readonly Token[];
  /** Shorter than `tokens`, or empty, for ordinary code. */
  readonly origins: readonly Origin[];
  at: number;
  readonly end: number;
  /** The macro whose expansion this is. */
  readonly macro?: Macro;
}

/** The macros of one translation unit, and the work done on them so far. */
export class MacroTable {
  /** Those being expanded, which do not expand again. */
  readonly active = new Set<Macro>();
  /** Names that were met inside their own expansion, and so never expand. */
  readonly inert = new Set<Token>();
  /** In a condition, the operand of `defined` does not expand. */
  isInCondition = false;
  uses = 0;
  counter = 0;
  private spent = 0;

  constructor(readonly macros: Map<string, Macro>) {}

  spend(tokens: number, at: Span): void {
    this.spent += tokens;
    if (this.spent <= LIMITS.preprocessedTokens) return;
    throw new LimitExceeded(`Includes and macros expand to more than ${LIMITS.preprocessedTokens} tokens.`, at);
  }
}

export const pendingOf = ({ tokens, origins }: TokenStream, macro?: Macro): PendingTokens => ({
  tokens,
  origins,
  at: 0,
  end: tokens.length,
  macro,
});

function outermostOf(opener: Placed, closer: Placed): Span {
  const around = useOf(opener.origin)?.outermost;
  if (around && closer.origin) return around;
  return cover(around ?? opener.token, useOf(closer.origin)?.outermost ?? closer.token);
}

function countProblem(name: string, macro: Macro, given: readonly TokenStream[]): string | undefined {
  const wanted = (macro.parameters?.length ?? 0) - (macro.isVariadic ? 1 : 0);
  const count = wanted === 0 && given.length === 1 && given[0]?.length === 0 ? 0 : given.length;
  if (macro.isVariadic ? count >= wanted : count === wanted) return undefined;
  const takes = `${macro.isVariadic ? "at least " : ""}${wanted} argument${wanted === 1 ? "" : "s"}`;
  return `the macro \`${name}\` takes ${takes} but is given ${count}`;
}

export class Expander<Sink extends TokenSink & TokenSource> {
  private readonly runs: PendingTokens[] = [];

  constructor(
    private readonly table: MacroTable,
    private readonly out: Sink,
    /** Gives more input when all is used up. Unless that `isArgument`, it may write plain tokens to `out` itself. */
    private readonly refill: (isArgument: boolean) => PendingTokens | undefined = () => undefined,
    private readonly depth = 0,
  ) {}

  expand(first?: PendingTokens): Sink {
    const { out } = this;
    const { macros } = this.table;
    if (first) this.runs.push(first);
    for (let run = this.next(false); run; run = this.next(false)) {
      const { tokens, origins, end } = run;
      while (run.at < end) {
        const token = tokens[run.at] as Token;
        const origin = origins[run.at];
        run.at++;
        const macro = token.kind === "word" ? macros.get(token.text) : undefined;
        if (macro) {
          this.invoke(macro, { token, origin });
          break;
        }
        out.push(token, origin);
      }
    }
    return out;
  }

  private computed(token: Token, origin: Origin): Token {
    const at = useOf(origin)?.outermost ?? token;
    if (token.text === "__LINE__") return makeToken("number", String(lineOf(at)), token, token.spacing);
    if (token.text === "__COUNTER__") return makeToken("number", String(this.table.counter++), token, token.spacing);
    return makeToken("string", JSON.stringify(at.file.path), token, token.spacing);
  }

  /** The run that holds the next token, short of asking for more input. */
  private current(): PendingTokens | undefined {
    for (let run = this.runs.at(-1); run; run = this.runs.at(-1)) {
      if (run.at < run.end) return run;
      if (run.macro) this.table.active.delete(run.macro);
      this.runs.pop();
    }
    return undefined;
  }

  private next(isArgument: boolean): PendingTokens | undefined {
    const waiting = this.current();
    if (waiting) return waiting;
    const more = this.refill(isArgument);
    if (more) this.runs.push(more);
    return more;
  }

  private invoke(macro: Macro, opener: Placed): void {
    const { token, origin } = opener;
    if (this.table.isInCondition && this.followsDefined()) this.out.push(token, origin);
    else if (macro === COMPUTED) this.out.push(this.computed(token, origin), origin);
    else if (this.table.inert.has(token)) this.out.push(token, origin);
    else if (this.table.active.has(macro)) this.out.push(this.inertCopy(token), origin);
    else if (!macro.parameters) this.replace(macro, opener, opener, []);
    else {
      const next = this.current();
      if (next?.tokens[next.at]?.text === "(") this.call(macro, opener);
      else this.out.push(token, origin);
    }
  }

  private followsDefined(): boolean {
    const last = this.out.length - 1;
    return this.out.text(this.out.text(last) === "(" ? last - 1 : last) === "defined";
  }

  private inertCopy(token: Token): Token {
    const copy = makeToken(token.kind, token.text, token, token.spacing);
    this.table.inert.add(copy);
    return copy;
  }

  private call(macro: Macro, opener: Placed): void {
    const read = new TokenStream();
    const separators = this.collect(macro, read);
    const name = opener.token.text;
    if (!separators) {
      this.fail(opener, `the \`(\` after the macro \`${name}\` is never closed`);
      // What follows its line is read again as code, or the rest of the file would go unchecked.
      const resume = read.tokens.findIndex(
        ({ spacing, text }) => spacing === SPACING.line || text === "{" || text === "}",
      );
      if (resume > 0) this.runs.push({ ...pendingOf(read), at: resume });
      return;
    }
    const given = separators.slice(1).map((end, index) => read.slice((separators[index] ?? 0) + 1, end));
    const problem = countProblem(name, macro, given);
    if (problem) this.fail(opener, problem);
    else this.replace(macro, opener, { token: read.token(read.length - 1), origin: read.origins.at(-1) }, given);
  }

  private fail({ token, origin }: Placed, problem: string): void {
    this.out.push(makeToken("fault", problem, token, token.spacing), origin);
  }

  /** Reads a parenthesised list. Returns where its parentheses and its commas are, if it closes. */
  private collect(macro: Macro, read: TokenStream): number[] | undefined {
    const most = macro.isVariadic ? (macro.parameters?.length ?? 0) : Number.POSITIVE_INFINITY;
    const separators = [0];
    let depth = 0;
    for (let run = this.next(true); run; run = this.next(true)) {
      while (run.at < run.end) {
        const token = run.tokens[run.at] as Token;
        read.push(this.namesActiveMacro(token) ? this.inertCopy(token) : token, run.origins[run.at]);
        run.at++;
        this.table.spend(1, token);
        if (token.text === "(") depth++;
        else if (token.text === ")" && --depth === 0) return [...separators, read.length - 1];
        else if (token.text === "," && depth === 1 && separators.length < most) separators.push(read.length - 1);
      }
    }
    return undefined;
  }

  private namesActiveMacro(token: Token): boolean {
    const macro = token.kind === "word" ? this.table.macros.get(token.text) : undefined;
    return macro !== undefined && this.table.active.has(macro);
  }

  private replace(macro: Macro, opener: Placed, closer: Placed, written: readonly TokenStream[]): void {
    const { table } = this;
    const use: MacroUse = { serial: ++table.uses, opener, closer, outermost: outermostOf(opener, closer) };
    const expanded: TokenStream[] = [];
    const result = substitute(macro, use, {
      written,
      expanded: (slot) => (expanded[slot] ??= this.expandArgument(written[slot] ?? new TokenStream(), use)),
      spend: (tokens) => table.spend(tokens, use.outermost),
    });
    if (macro.isPredefined) placeAtUse(result, use);
    table.active.add(macro);
    this.runs.push(pendingOf(result, macro));
  }

  private expandArgument(argument: TokenStream, use: MacroUse): TokenStream {
    if (!argument.tokens.some(({ kind, text }) => kind === "word" && this.table.macros.has(text))) return argument;
    if (this.depth >= LIMITS.macroNesting) {
      throw new LimitExceeded(`Macro uses are nested more than ${LIMITS.macroNesting} deep.`, use.outermost);
    }
    return new Expander(this.table, new TokenStream(), undefined, this.depth + 1).expand(pendingOf(argument));
  }
}

/** Moves an expansion to the place of its use, for a macro that is written in no file. */
function placeAtUse(expansion: TokenStream, use: MacroUse): void {
  const name = use.opener.token;
  expansion.tokens.forEach((token, index) => {
    expansion.tokens[index] = makeToken(token.kind, token.text, name, token.spacing);
    expansion.origins[index] = use;
  });
}
