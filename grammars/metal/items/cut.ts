// Where one declaration ends and the next begins, told from braces and semicolons.
import { LimitExceeded } from "../../../core/limit.js";
import type { Span } from "../../../core/source.js";
import { wordSet } from "../../../core/words.js";
import { LIMITS } from "../limits.js";
import type { TokenSource } from "../preprocess/stream.js";
import type { SyntaxFault } from "../unit.js";
import { ANNOTATIONS, CLASS_KEYS, ENTRY_KEYWORDS, isBuiltInType, isReserved, QUALIFIERS } from "../words.js";
import { afterAnnotation, afterGroup, columnOf, isWord, LOOKAHEAD, startsLine, type TokenRange } from "./scan.js";

export interface Cut extends TokenRange {
  readonly namespace: readonly string[];
  readonly isExternC: boolean;
}

interface Enclosure extends Pick<Cut, "namespace" | "isExternC"> {
  readonly opener?: Span;
  /** Its own name, where it is an inline namespace. */
  readonly inlineName?: string | undefined;
}

const STARTERS = new Set([
  ...ENTRY_KEYWORDS,
  ...wordSet("template using namespace typedef struct constant static inline"),
]);
const NEVER_CONTINUES = wordSet("[ } :: ~");
const AFTER_DECLARATOR = wordSet("; , = [");
const ACCESS = wordSet("public private protected");

function braceSurplus(stream: TokenSource, { from, to }: TokenRange): number {
  let surplus = 0;
  for (let at = stream.nextBrace(from, to); at < to; at = stream.nextBrace(at + 1, to)) {
    surplus += stream.text(at) === "{" ? 1 : -1;
  }
  return surplus;
}

class Cutter {
  /** Opening braces less closing ones. Where it is not zero, indentation decides where a declaration ends. */
  private readonly surplus: number;

  constructor(
    private readonly stream: TokenSource,
    private readonly range: TokenRange,
  ) {
    this.surplus = braceSurplus(stream, range);
  }

  /** The index after the declaration that starts at `from`. */
  endOf(from: number): number {
    const { stream } = this;
    const { to } = this.range;
    const early = this.strayMacroEnd(from);
    if (early) return early;
    let depth = 0;
    for (let at = from; at < to; at = depth > 0 && this.surplus <= 0 ? stream.nextBrace(at + 1, to) : at + 1) {
      const text = stream.text(at);
      if (text === "{") depth++;
      else if (text === "}") {
        if (depth === 0) return at;
        if (depth === 1 && this.surplus < 0 && this.closesTooSoon(from, at)) continue;
        if (--depth === 0 && !this.continuesAfterBrace(from, at + 1)) return at + 1;
      } else if (depth === 0) {
        if (text === ";") return at + 1;
        if (at > from && (STARTERS.has(text) || text === "[") && this.lacksSemicolon(from, at)) return at;
        if (this.surplus < 0 && this.lacksOpeningBrace(from, at)) depth++;
      } else if (this.surplus > 0 && this.startsNextDeclaration(from, at)) return at;
    }
    return to;
  }

  private horizon(from: number): number {
    return Math.min(this.range.to, from + LOOKAHEAD);
  }

  /** A macro that failed to expand, or that nothing defines, must not take the next declaration with it. */
  private strayMacroEnd(from: number): number | undefined {
    const { stream } = this;
    if (stream.kind(from) === "fault") return from + 1;
    const name = stream.text(from);
    if (stream.text(from + 1) !== "(" || !isWord(stream, from) || ANNOTATIONS.has(name)) return undefined;
    if (name === "decltype" || name === "operator") return undefined;
    const after = afterGroup(stream, from + 1, this.horizon(from));
    const isQualifier = isReserved(stream.text(after)) && !isWord(stream, after + 1);
    return isWord(stream, after) && startsLine(stream, after) && !isQualifier ? after : undefined;
  }

  private continuesAfterBrace(from: number, next: number): boolean {
    const { stream } = this;
    if (next >= this.range.to) return false;
    const text = stream.text(next);
    if (stream.kind(next) === "punctuator") return !NEVER_CONTINUES.has(text);
    if (stream.text(from) === "typedef" && !isReserved(text)) return true;
    const isDeclarator = AFTER_DECLARATOR.has(stream.text(next + 1)) && !isReserved(text) && !isBuiltInType(text);
    const isQualifier = QUALIFIERS.has(text) && !startsLine(stream, next);
    if (!isDeclarator && !isQualifier && !ANNOTATIONS.has(text)) return false;
    for (let at = from; at < next && stream.text(at) !== "{"; at++) {
      if (stream.text(at) === "enum" || CLASS_KEYS.has(stream.text(at))) return true;
    }
    return false;
  }

  private lacksSemicolon(from: number, at: number): boolean {
    const { stream } = this;
    const isStarter = stream.text(at) !== "[" || stream.text(at + 1) === "[";
    if (!isStarter || stream.origin(at) || at - from > LOOKAHEAD) return false;
    const first = stream.text(from);
    if (first === "template" || !startsLine(stream, at) || columnOf(stream, at) > columnOf(stream, from)) return false;
    if (first === "using" || first === "typedef") return isWord(stream, at - 1) && at > from + 1;
    const last = stream.token(at - 1);
    if (last.text === "]") return first === "constant";
    const endsValue = last.kind !== "punctuator" || last.text === ")";
    return endsValue && stream.texts(from, at).includes("=");
  }

  private startsNextDeclaration(from: number, at: number): boolean {
    const { stream } = this;
    const previous = stream.text(at - 1);
    if ((previous !== "}" && previous !== ";" && previous !== "{") || !startsLine(stream, at)) return false;
    if (columnOf(stream, at) > columnOf(stream, from)) return false;
    const text = stream.text(at);
    if (ENTRY_KEYWORDS.has(text) || text === "template" || text === "[") return true;
    const last = previous === ";" && stream.text(at - 2) === "}" ? at - 2 : at - 1;
    const followsBody = stream.text(last) === "}" && startsLine(stream, last);
    return isWord(stream, at) && stream.text(at + 1) !== ":" && (followsBody || this.startsFunction(at));
  }

  private startsFunction(from: number): boolean {
    let at = from;
    while (isWord(this.stream, at)) at++;
    if (at < from + 2 || this.stream.text(at) !== "(") return false;
    return this.stream.text(afterGroup(this.stream, at, this.horizon(at))) === "{";
  }

  private lacksOpeningBrace(from: number, at: number): boolean {
    const { stream } = this;
    const followsParameters = at > from && stream.text(at - 1) === ")" && isWord(stream, at) && startsLine(stream, at);
    return followsParameters && columnOf(stream, at) > columnOf(stream, from);
  }

  private closesTooSoon(from: number, at: number): boolean {
    const { stream } = this;
    const column = columnOf(stream, from);
    if (at + 1 >= this.range.to || stream.origin(at) || columnOf(stream, at) <= column) return false;
    const next = stream.text(at + 1);
    return next === "}" || (next !== ";" && startsLine(stream, at + 1) && columnOf(stream, at + 1) > column);
  }
}

/** The scope that a `namespace` or `extern "C"` at `from` opens, and the index of its brace. */
function scopeAt(stream: TokenSource, from: number, outer: Enclosure): { scope: Enclosure; brace: number } | undefined {
  if (stream.text(from) === "extern" && stream.kind(from + 1) === "string" && stream.text(from + 2) === "{") {
    return { scope: { ...outer, isExternC: true, opener: stream.written(from, from + 2) }, brace: from + 2 };
  }
  const isInline = stream.text(from) === "inline";
  let at = isInline ? from + 1 : from;
  if (stream.text(at++) !== "namespace") return undefined;
  const namespace = [...outer.namespace];
  let inlineName: string | undefined;
  for (at = afterAnnotation(stream, at, stream.length); isWord(stream, at) || stream.text(at) === "::"; at++) {
    if (isInline) inlineName = stream.text(at);
    else if (isWord(stream, at)) namespace.push(stream.text(at));
  }
  if (stream.text(at) !== "{") return undefined;
  return { scope: { ...outer, namespace, inlineName, opener: stream.written(from, at) }, brace: at };
}

/** The top-level declarations of a unit. Namespaces and `extern "C"` blocks are looked through. */
export function cutUnit(stream: TokenSource): { cuts: Cut[]; inlineNamespaces: Set<string>; faults: SyntaxFault[] } {
  const cutter = new Cutter(stream, { from: 0, to: stream.length });
  const global: Enclosure = { namespace: [], isExternC: false };
  const scopes: Enclosure[] = [];
  const cuts: Cut[] = [];
  const inlineNamespaces = new Set<string>();
  const faults: SyntaxFault[] = [];
  for (let at = 0; at < stream.length; at++) {
    const text = stream.text(at);
    if (text === "}" && !scopes.pop())
      faults.push({ at: stream.written(at, at), problem: "this `}` closes nothing", isCertain: true });
    if (text === "}" || text === ";") continue;
    const outer = scopes.at(-1) ?? global;
    const opened = scopeAt(stream, at, outer);
    if (opened) {
      if (scopes.push(opened.scope) > LIMITS.nesting) {
        throw new LimitExceeded(`Namespaces are nested more than ${LIMITS.nesting} deep.`, opened.scope.opener);
      }
      const { namespace, inlineName } = opened.scope;
      if (inlineName) inlineNamespaces.add([...namespace, inlineName].join("::"));
      at = opened.brace;
      continue;
    }
    const hasLinkage = text === "extern" && stream.kind(at + 1) === "string";
    const to = cutter.endOf(at);
    cuts.push({ from: at, to, namespace: outer.namespace, isExternC: outer.isExternC || hasLinkage });
    if (cuts.length > LIMITS.items)
      throw new LimitExceeded(`It has more than ${LIMITS.items} declarations.`, stream.standing(at));
    at = to - 1;
  }
  for (const { opener } of scopes)
    if (opener) faults.push({ at: opener, problem: "this `{` is never closed", isCertain: true });
  return { cuts, inlineNamespaces, faults };
}

/** The members between the braces of a struct. */
export function cutMembers(stream: TokenSource, body: TokenRange): TokenRange[] {
  const cutter = new Cutter(stream, body);
  const members: TokenRange[] = [];
  for (let from = body.from; from < body.to; ) {
    if (stream.text(from) === ";") from++;
    else if (ACCESS.has(stream.text(from)) && stream.text(from + 1) === ":") from += 2;
    else {
      const to = Math.max(cutter.endOf(from), from + 1);
      members.push({ from, to });
      from = to;
    }
  }
  return members;
}
