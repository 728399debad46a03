// Directives: includes, definitions and conditionals, read as the expander asks for more tokens.
import { LimitExceeded } from "../../../core/limit.js";
import { remember } from "../../../core/memo.js";
import { type SourceFile, type Span, textOf } from "../../../core/source.js";
import { isSlipFor } from "../../../core/spelling.js";
import { wordSet } from "../../../core/words.js";
import { type Directive, type LexedFile, lex, tooManyObjects } from "../lexer.js";
import { LIMITS } from "../limits.js";
import { makeToken, SPACING, spell, type Token } from "../tokens.js";
import type { Include, SkippedBranch, SyntaxFault, UnitOptions } from "../unit.js";
import { evaluateCondition } from "./condition.js";
import { Expander, MacroTable, type PendingTokens, pendingOf } from "./expander.js";
import { definedBy, type Macro, predefinedMacros } from "./macro.js";
import { TokenStream } from "./stream.js";
import { UnitStream } from "./unit-stream.js";

export interface Preprocessed {
  readonly stream: UnitStream;
  /** With `order` counting tokens, not yet items. */
  readonly includes: readonly Include[];
  readonly skipped: readonly SkippedBranch[];
  readonly taken: ReadonlySet<Span>;
  readonly faults: readonly SyntaxFault[];
}

interface Conditional {
  readonly opener: Directive;
  /** Whether one of its branches has been live. */
  isTaken: boolean;
  hasElse: boolean;
  restsOnVersion: boolean;
  /** The undefined macros that its conditions have asked about, and the numbers in those conditions. */
  readonly unknowns: Set<string>;
  readonly numbers: Set<number>;
}

interface OpenFile {
  readonly file: SourceFile;
  readonly lexed: LexedFile;
  readonly conditionals: Conditional[];
  token: number;
  directive: number;
}

/** A project may name a header of its own `metal_...`, so the library's are listed. */
const LIBRARY_HEADERS = wordSet(`stdlib algorithm array assert atomic command_buffer common compute config
  cooperative_tensor curves extended_vector functional geometric graphics imageblocks initializer_list integer
  interpolate limits logging math matrix mesh numeric pack packed_vector pixel quadgroup raytracing relational simdgroup
  simdgroup_matrix tensor tessellation texture type_traits types uniform utility vertex_value visible_function_table`);
const OTHER_SYSTEM_HEADER =
  /^(?:simd\/\w+\.h|TargetConditionals\.h|(?:CoreImage|MetalPerformancePrimitives|RealityKit|SceneKit|SwiftUI)\/.+)$/;
const [MACOS, IOS] = ["__METAL_MACOS__", "__METAL_IOS__"];
const ARGUMENT_TOKENS_AT_ONCE = 8;
const OPENERS = new Set(["if", "ifdef", "ifndef"]);
const ALTERNATIVES = new Set(["elif", "elifdef", "elifndef", "else"]);
const IGNORED = /^(?:|\d+|line|warning|ident)$/;
const VERSION_TEST = /__METAL_VERSION__ ?[<>=!]|[<>=] ?__METAL_VERSION__|__HAVE_(?:BFLOAT|TENSOR)__/;
const FEATURE_TEST = /^__has_(?:include(?:_next)?|attribute|cpp_attribute|builtin|feature|extension)$/;

/** Any other word may be a directive of the host's own. */
const isDirectiveSlip = (name: string): boolean =>
  ["include", "define", "ifdef", "ifndef", "elif", "endif", "pragma", "unroll"].some((it) => isSlipFor(name, it));

function headerName(tokens: readonly Token[]): { name: string; isAngled: boolean } | undefined {
  const [first] = tokens;
  if (first?.kind === "string") return { name: first.text.slice(1, -1), isAngled: false };
  const close = tokens.findIndex((token) => token.text === ">");
  return first?.text === "<" && close > 1 ? { name: spell(tokens.slice(1, close)), isAngled: true } : undefined;
}

class Preprocessor implements Preprocessed {
  readonly stream = new UnitStream();
  readonly includes: Include[] = [];
  readonly skipped: SkippedBranch[] = [];
  readonly taken = new Set<Span>();
  readonly faults: SyntaxFault[] = [];
  private readonly open: OpenFile[] = [];
  private readonly entered = new Set<SourceFile>();
  private readonly onlyOnce = new Set<SourceFile>();
  private readonly undefinedOnPurpose = new Set<string>();
  private readonly pushedMacros = new Map<string, (Macro | undefined)[]>();
  private readonly table: MacroTable;
  private lexedObjects = 0;

  constructor(private readonly options: UnitOptions) {
    this.table = new MacroTable(predefinedMacros(options.version, options.defines));
    if (IOS in options.defines || options.assumed?.has(IOS)) this.table.macros.delete(MACOS);
  }

  run(main: SourceFile): void {
    const { files = [], lost = [] } = this.options.prelude ?? {};
    const joined = { at: { file: main, start: 0, end: 0 }, isAngled: false, isSystem: false, order: 0 };
    for (const name of lost) this.includes.push({ ...joined, name });
    for (const file of files) {
      this.includes.push({ ...joined, name: file.path, file });
      // A host that joins files drops the lines by which they include each other.
      this.onlyOnce.add(file);
    }
    if (files.length > 0) this.onlyOnce.add(main);
    for (const file of [main, ...files.toReversed()]) this.enter(file);
    new Expander(this.table, this.stream, (isArgument) => this.nextPending(isArgument)).expand();
  }

  private fault(at: Span, problem: string, isCertain = true): void {
    this.faults.push({ at, problem, isCertain });
  }

  private enter(file: SourceFile): void {
    const lexed = lex(file);
    if (!this.entered.has(file)) this.lexedObjects += lexed.objects;
    if (this.lexedObjects > LIMITS.lexedObjects) throw tooManyObjects({ file, start: 0, end: 0 });
    this.entered.add(file);
    this.open.push({ file, lexed, conditionals: [], token: 0, directive: 0 });
  }

  private leave({ lexed, conditionals }: OpenFile): void {
    this.open.pop();
    if (lexed.openComment) this.fault(lexed.openComment, "this comment is never closed; add `*/`");
    else for (const { opener } of conditionals) this.fault(opener.at, `this \`#${opener.name}\` has no \`#endif\``);
  }

  /** The next live tokens that need the expander. */
  private nextPending(isArgument: boolean): PendingTokens | undefined {
    for (let top = this.open.at(-1); top; top = this.open.at(-1)) {
      const { tokens, directives } = top.lexed;
      const directive = directives[top.directive];

      const end = directive?.position ?? tokens.length;
      const run = top.token < end ? this.take(top, end, isArgument) : undefined;
      if (run) return run;
      top.directive++;
      if (directive) this.obey(directive, top);
      else this.leave(top);
    }
    return undefined;
  }

  private take(top: OpenFile, end: number, isArgument: boolean): PendingTokens | undefined {
    const { tokens } = top.lexed;
    const from = top.token;
    const at = isArgument ? from : this.stream.copyPlain(tokens, from, end, this.table.macros);
    // The expander must see the token after a name, to tell whether it is a call.
    top.token = Math.min(end, at + (isArgument ? ARGUMENT_TOKENS_AT_ONCE : 1));
    while (top.token < end && tokens.lexeme(top.token).text === "(") top.token++;
    this.table.spend(top.token - from, tokens.token(from));
    return at < end ? pendingOf(new TokenStream(tokens.slice(at, top.token))) : undefined;
  }

  private obey(directive: Directive, top: OpenFile): void {
    const { name, operands, at } = directive;
    const subject = operands[0]?.text ?? "";
    this.table.spend(1 + operands.length, at);
    if (name === "define") this.define(subject, directive);
    else if (OPENERS.has(name) || ALTERNATIVES.has(name) || name === "endif") this.branch(directive, top);
    else if (name === "include" || name === "import" || name === "include_next") this.include(directive, top.file);
    else if (name === "undef") {
      this.table.macros.delete(subject);
      this.undefinedOnPurpose.add(subject);
    } else if (name === "pragma") this.pragma(operands, top.file);
    else if (name === "error") {
      const problem = `the compiler stops at \`${textOf(at).replace(/\s+/g, " ")}\``;
      this.faults.push({ at, problem, isErrorDirective: true });
    } else if (!IGNORED.test(name))
      this.fault(at, `\`#${name}\` is not a preprocessor directive`, isDirectiveSlip(name));
  }

  private pragma([verb, , argument]: readonly Token[], file: SourceFile): void {
    if (verb?.text === "once") this.onlyOnce.add(file);
    if (argument?.kind !== "string") return;
    const name = argument.text.slice(1, -1);
    const { macros } = this.table;
    const saved = remember(this.pushedMacros, name, () => []);
    if (verb?.text === "push_macro") saved.push(macros.get(name));
    if (verb?.text !== "pop_macro" || saved.length === 0) return;
    const macro = saved.pop();
    if (macro) macros.set(name, macro);
    else macros.delete(name);
  }

  private define(name: string, directive: Directive): void {
    const macro = definedBy(directive);
    if (macro) this.table.macros.set(name, macro);
    else this.fault(directive.at, "this `#define` needs a name, and a `)` after any parameters");
  }

  private expand(tokens: readonly Token[]): readonly Token[] {
    return new Expander(this.table, new TokenStream()).expand(pendingOf(new TokenStream([...tokens]))).tokens;
  }

  private find(name: string, isAngled: boolean, from: SourceFile): Pick<Include, "file" | "isSystem"> {
    const isSystemName = name.startsWith("metal_")
      ? LIBRARY_HEADERS.has(name.slice(6))
      : OTHER_SYSTEM_HEADER.test(name);
    const file = isSystemName && isAngled ? undefined : this.options.findInclude(name, isAngled, from);
    return { file, isSystem: isSystemName && !file };
  }

  private include({ name: verb, operands, at }: Directive, from: SourceFile): void {
    // As a string, the file's own path would have its quotes and backslashes escaped.
    const itself = operands[0]?.text === "__FILE__" ? { name: from.path, isAngled: false } : undefined;
    const header = itself ?? headerName(operands) ?? headerName(this.expand(operands));
    if (!header && operands[0]?.kind !== "word") {
      this.fault(at, `\`#${verb}\` needs a file name in quotes or angle brackets`);
      return;
    }
    const { name, isAngled } = header ?? { name: spell(operands), isAngled: false };
    const { file, isSystem } = this.find(name, isAngled, from);
    this.includes.push({ at, name, isAngled, file, isSystem, order: this.stream.length });
    if (!file || this.onlyOnce.has(file) || (verb === "include_next" && file === from)) return;
    if (verb === "import") this.onlyOnce.add(file);
    if (verb === "import" && this.entered.has(file)) return;
    if (this.open.length > LIMITS.includeDepth) {
      throw new LimitExceeded(
        `Includes are nested more than ${LIMITS.includeDepth} deep, as where a guard is missing.`,
        at,
      );
    }
    this.enter(file);
  }

  private branch(directive: Directive, top: OpenFile): void {
    const { name, at } = directive;
    if (OPENERS.has(name)) {
      const unknowns = new Set<string>();
      top.conditionals.push({
        opener: directive,
        isTaken: false,
        hasElse: false,
        restsOnVersion: false,
        unknowns,
        numbers: new Set(),
      });
    }
    const conditional = name === "endif" ? top.conditionals.pop() : top.conditionals.at(-1);
    if (!conditional) this.fault(at, `this \`#${name}\` has no \`#if\` before it`);
    if (!conditional || name === "endif") return;
    if (conditional.hasElse) this.fault(at, `this \`#${name}\` comes after the \`#else\``);
    conditional.hasElse ||= name === "else";
    if (!conditional.isTaken && this.holds(directive, conditional)) {
      this.notePlatform(directive, conditional);
      conditional.isTaken = true;
      this.taken.add(at);
    } else this.skip(directive, conditional, top);
  }

  /** A build is for macOS unless it is for iOS, so the branches after one for macOS alone rest on that. */
  private notePlatform({ operands }: Directive, { unknowns }: Conditional): void {
    if (!operands.some(({ text }) => text === MACOS) || !this.table.macros.has(MACOS)) return;
    if (operands.some(({ text }) => text === IOS)) unknowns.delete(IOS);
    else unknowns.add(IOS);
  }

  /** Moves on to the directive that ends this branch. */
  private skip(directive: Directive, { unknowns, numbers, restsOnVersion }: Conditional, top: OpenFile): void {
    const { directives, tokens } = top.lexed;
    const first = top.directive;
    for (let depth = 0; top.directive < directives.length; top.directive++) {
      const name = directives[top.directive]?.name ?? "";
      if (depth === 0 && (name === "endif" || ALTERNATIVES.has(name))) break;
      if (OPENERS.has(name)) depth++;
      else if (name === "endif") depth--;
    }
    this.table.spend(top.directive - first, directive.at);
    const closer = directives[top.directive];
    top.token = closer?.position ?? tokens.length;
    this.skipped.push({
      at: { file: top.file, start: directive.at.start, end: closer?.at.start ?? top.file.text.length },
      directive: directive.at,
      restsOnVersion,
      holdsCode: top.token > directive.position,
      unknowns: [...unknowns],
      numbers: [...numbers],
    });
  }

  private holds({ name, operands, at }: Directive, conditional: Conditional): boolean {
    if (name === "else") return true;
    conditional.restsOnVersion ||= VERSION_TEST.test(spell(operands));
    if (name.endsWith("def")) return this.isDefined(operands[0]?.text ?? "", conditional) !== name.endsWith("ndef");
    // A macro may itself expand to a test, so tests are answered on both sides of the expansion.
    this.table.isInCondition = true;
    const tokens = this.answerTests(this.expand(this.answerTests(operands, conditional)), conditional);
    this.table.isInCondition = false;
    for (const token of tokens) if (token.kind === "number") conditional.numbers.add(Number.parseInt(token.text, 10));
    const result = evaluateCondition(tokens, (unknown) => this.assumedValue(unknown, conditional) ?? 0);
    if (result === undefined) this.fault(at, `the condition of this \`#${name}\` is not an integer expression`, false);
    return result ?? false;
  }

  private assumedValue(name: string, conditional: Conditional): number | undefined {
    if (this.undefinedOnPurpose.has(name)) return undefined;
    const value = this.options.assumed?.get(name);
    if (value === undefined) conditional.unknowns.add(name);
    return value;
  }

  private isDefined(name: string, conditional: Conditional): boolean {
    // This header defines each of its macros, as 0 or 1; which it is depends on the build.
    if (name.startsWith("TARGET_") && this.includes.some((include) => include.name === "TargetConditionals.h"))
      return true;
    return this.table.macros.has(name) || FEATURE_TEST.test(name) || this.assumedValue(name, conditional) !== undefined;
  }

  /** Replaces `defined X`, `__has_include(X)` and their kin with 1 or 0. */
  private answerTests(tokens: readonly Token[], conditional: Conditional): Token[] {
    const answered: Token[] = [];
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at] as Token;
      if (token.text !== "defined" && !FEATURE_TEST.test(token.text)) {
        answered.push(token);
        continue;
      }
      const hasParentheses = tokens[++at]?.text === "(";
      const start = hasParentheses ? at + 1 : at;
      while (hasParentheses && at < tokens.length && tokens[at]?.text !== ")") at++;
      const answer = this.answer(token, tokens.slice(start, at + 1), conditional);
      answered.push(makeToken("number", answer ? "1" : "0", token, SPACING.space));
    }
    return answered;
  }

  private answer(test: Token, operands: readonly Token[], conditional: Conditional): boolean {
    if (test.text === "defined") return this.isDefined(operands[0]?.text ?? "", conditional);
    if (!test.text.startsWith("__has_include")) return test.text.endsWith("attribute");
    const header = headerName(operands) ?? headerName(this.expand(operands));
    const found = header && this.find(header.name, header.isAngled, this.open.at(-1)?.file ?? test.file);
    return found !== undefined && (found.isSystem || found.file !== undefined);
  }
}

export function preprocess(main: SourceFile, options: UnitOptions): Preprocessed {
  const preprocessor = new Preprocessor(options);
  preprocessor.run(main);
  return preprocessor;
}
