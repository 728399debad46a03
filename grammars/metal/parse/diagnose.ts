// Why a declaration does not parse. tree-sitter's error nodes differ between its versions and say little, so the
// faulty statement is found by parsing statements one by one, and its cause by trying repairs.
import type { Fix } from "../../../core/diagnostic.js";
import type { Span } from "../../../core/source.js";
import { wordSet } from "../../../core/words.js";
import { headOf } from "../items/head.js";
import { startsLine, type TokenRange } from "../items/scan.js";
import type { SyntaxFault } from "../unit.js";
import {
  ENTRY_KEYWORDS,
  isAddressSpace,
  isBuiltInType,
  isReserved,
  STRUCTURE_KEYWORDS,
  TYPE_KEYWORDS,
} from "../words.js";
import { bracketFault } from "./brackets.js";
import { parses, type Role, type Unparsed } from "./fragment.js";
import type { ItemTokens } from "./item-tokens.js";

interface Suspect extends TokenRange {
  readonly role: Role;
}

const BEFORE_BLOCK = wordSet(") else do ; { } : const try");
const CONTINUES_STATEMENT = wordSet("else catch ; , ) (");
const ENDS_OPERAND = wordSet(") ] } > ++ -- break continue return");
const AFTER_VALUE = wordSet("= . + - / < == ; += -= *= /= ++ --");
const AFTER_NAME = wordSet("= ; , ) [");
const NEEDS_OPERAND = wordSet(", = + - / % | ^ || == != <= += -= *= /= ! . ->");
const STARTS_NO_OPERAND = wordSet(", ; ) ] = / % | || == != <= >= ?");
const CONTROL = wordSet("if for while switch");
const MACRO_LIKE = /^(?:_|[A-Z][A-Z\d_]{2,}$)/;
/** Each descent parses the same statements again. */
const MOST_DESCENTS = 16;
/** Each repair parses the suspect again, so fewer are tried on a long one. */
const MOST_REPAIRS = 24;
const MOST_REPAIR_TOKENS = 6000;

function isBlock(code: ItemTokens, open: number): boolean {
  if (code.text(open) !== "{") return false;
  const inside = code.inside(open);
  return BEFORE_BLOCK.has(code.text(open - 1)) || code.find(";", inside) < inside.to;
}

/** The outermost blocks of statements in a range. A struct's members are diagnosed apart. */
function* blocksIn(code: ItemTokens, range: TokenRange): Iterable<number> {
  if (headOf(code.stream, range).members) return;
  for (let at = range.from; at < range.to; at++) {
    if (!isBlock(code, at)) continue;
    yield at;
    at = code.next(at) - 1;
  }
}

function* statementsIn(code: ItemTokens, block: TokenRange): Iterable<TokenRange> {
  let { from } = block;
  for (let at = from; at < block.to; at = code.next(at)) {
    const to = code.next(at);
    const isEnd = code.text(at) === ";" || isBlock(code, at);
    const endsDo = code.text(to) === "while" && code.text(from) === "do";
    const continues = code.text(at) === ";" ? code.text(to) === "else" : CONTINUES_STATEMENT.has(code.text(to));
    if (to < block.to && (!isEnd || continues || endsDo)) continue;
    yield { from, to };
    from = to;
  }
}

function innermostFailure(code: ItemTokens, suspect: Suspect, depth = 0): Suspect {
  for (const block of depth < MOST_DESCENTS ? blocksIn(code, suspect) : []) {
    for (const statement of statementsIn(code, code.inside(block))) {
      if (!parses(code, statement, "statement"))
        return innermostFailure(code, { ...statement, role: "statement" }, depth + 1);
    }
  }
  return suspect;
}

/** The tokens of a range that stand outside its blocks and attributes. */
function ownTokens(code: ItemTokens, range: TokenRange): number[] {
  const tokens: number[] = [];
  for (let at = range.from; at < range.to; ) {
    tokens.push(at);
    at = isBlock(code, at) ? code.next(at) : Math.max(at + 1, code.afterAnnotation(at));
  }
  return tokens;
}

function isReservedName(code: ItemTokens, at: number): boolean {
  const text = code.text(at);
  const isAnnotated = code.afterAnnotation(at + 1) > at + 1;
  const isUsed = AFTER_VALUE.has(code.text(at + 1)) || (code.text(at + 1) === "[" && !isAnnotated);
  if (isAddressSpace(text)) return isUsed && code.text(at - 1) !== ")";
  if (!ENTRY_KEYWORDS.has(text)) return false;
  const next = isAnnotated ? code.afterAnnotation(at + 1) : at + 1;
  return code.stream.kind(next) === "punctuator";
}

/** `uint new = 1;`: a keyword where only a name can follow a type. */
function isKeywordAsName(code: ItemTokens, at: number): boolean {
  const [type, text, next] = [code.text(at - 1), code.text(at), code.text(at + 1)];
  if (!isBuiltInType(type)) return false;
  return STRUCTURE_KEYWORDS.has(text)
    ? AFTER_NAME.has(next)
    : next === "=" && (isReserved(text) || TYPE_KEYWORDS.has(text));
}

function reservedName(code: ItemTokens, tokens: readonly number[]): SyntaxFault | undefined {
  const at = tokens.find((index) => isKeywordAsName(code, index) || isReservedName(code, index));
  if (at === undefined) return undefined;
  const problem = `\`${code.text(at)}\` is a reserved word in Metal; choose another name`;
  return { at: code.spanAt(at), problem, isCertain: true };
}

/** A fix is never made inside a macro. */
const fixAt = (at: Span, text: string, title: string, safe: boolean): Fix | undefined =>
  at.expandedAt ? undefined : { title, safe, edits: [{ at, text }] };

function restrictOfC(code: ItemTokens, tokens: readonly number[]): SyntaxFault | undefined {
  const index = tokens.find(
    (it) => code.text(it) === "restrict" && (code.stream.kind(it + 1) === "word" || code.text(it + 1) === "*"),
  );
  if (index === undefined) return undefined;
  const at = code.spanAt(index);
  const followsPointer = ["*", "&", "const"].includes(code.text(index - 1));
  return {
    at,
    problem: `\`restrict\` is a keyword of C, and not of Metal; write \`__restrict\`${followsPointer ? "" : " after the `*`"}`,
    unknownMacro: "restrict",
    isCertain: true,
    fix: followsPointer ? fixAt(at, "__restrict", "Use `__restrict`", true) : undefined,
  };
}

/** Two tokens between which every form of the language has an operand or a declaration. */
function missingOperand(code: ItemTokens, tokens: readonly number[]): SyntaxFault | undefined {
  const lacksOperand = (at: number): boolean => {
    const [text, next] = [code.text(at), code.text(at + 1)];
    if (code.text(at - 1) === "operator" || code.text(at - 1) === "[" || code.text(at + 2) === "...") return false;
    if (text === "(") return next === ",";
    return NEEDS_OPERAND.has(text) && STARTS_NO_OPERAND.has(next) && code.text(at - 1) !== "...";
  };
  const at = tokens.find(lacksOperand);
  if (at === undefined) return undefined;
  const problem = `something is missing between \`${code.text(at)}\` and \`${code.text(at + 1)}\``;
  return { at: code.spanAt(at + 1), problem, isCertain: true };
}

function endsOperand(code: ItemTokens, at: number): boolean {
  const token = code.stream.tokens[at];
  const keyword = code.partner(at) - 1;
  const endsCondition = token?.text === ")" && CONTROL.has(code.text(keyword));
  if (!token || (endsCondition && !(code.text(keyword) === "while" && code.text(keyword - 1) === "}"))) return false;
  return ENDS_OPERAND.has(token.text) || (token.kind === "word" ? code.isIdentifier(at) : token.kind !== "punctuator");
}

/** The places before which a separator could be missing, line breaks first. */
function seams(code: ItemTokens, suspect: Suspect, tokens: readonly number[]): number[] {
  const all = [...tokens.slice(1), suspect.to].filter((at) => endsOperand(code, at - 1));
  const isBreak = (at: number): boolean => at === suspect.to || startsLine(code.stream, at);
  const inLine = all.filter((at) => !isBreak(at) && code.stream.kind(at) !== "punctuator");
  return [...all.filter(isBreak), ...inLine].slice(
    0,
    Math.min(MOST_REPAIRS, Math.ceil(MOST_REPAIR_TOKENS / (suspect.to - suspect.from))),
  );
}

/** A lone name before a statement or declaration is more likely an undefined macro than a statement of its own. */
function strayName(code: ItemTokens, { from, to }: Suspect): SyntaxFault | undefined {
  const name = code.text(from);
  const isFollowed = from + 1 < to && code.stream.kind(from + 1) === "word";
  if (!isFollowed || !code.isIdentifier(from) || code.kindOf(name) !== 0) return undefined;
  if (code.isIdentifier(from + 1) && code.stream.kind(from + 2) !== "word") return undefined;
  return {
    at: code.spanAt(from),
    problem: `\`${name}\` is not a Metal keyword, and no macro defines it`,
    unknownMacro: name,
    isCertain: code.stream.kind(from + 1) === "word" && isReserved(code.text(from + 1)),
  };
}

/** Outside a function, `NAME(...)` on its own can only be a macro. */
function strayCall(code: ItemTokens, { from, to }: TokenRange): SyntaxFault | undefined {
  const name = code.text(from);
  const end = code.next(from + 1);
  const isCall =
    code.isIdentifier(from) && code.text(from + 1) === "(" && end === (code.text(to - 1) === ";" ? to - 1 : to);
  if (!isCall || code.kindOf(name) !== 0) return undefined;
  return {
    at: code.spanAt(from),
    problem: `\`${name}\` is used like a macro, but no macro defines it`,
    unknownMacro: name,
  };
}

function missingSeparator(code: ItemTokens, suspect: Suspect, tokens: readonly number[]): SyntaxFault | undefined {
  const { from, role } = suspect;
  const candidates = seams(code, suspect, tokens);
  const after = (at: number, what: "semicolon" | "comma"): SyntaxFault => {
    const last = code.spanAt(at - 1);
    const callee = code.text(at - 1) === ")" ? code.partner(at - 1) - 1 : at - 1;
    return {
      at: last,
      problem: `a ${what} is missing after \`${code.text(at - 1)}\``,
      // Only a macro beside the seam can close it.
      unknownMacro: unknownMacroIn(code, [callee, at], from),
      // Within a line, a repair that works may only hide a form that the parser lacks.
      isCertain: at === suspect.to || startsLine(code.stream, at),
      fix: fixAt({ ...last, start: last.end }, what === "comma" ? "," : ";", `Add the ${what}`, false),
    };
  };
  for (const at of candidates) {
    if (parses(code, suspect, role, { text: ";", at })) return after(at, "semicolon");
    if (parses(code, suspect, role, { text: ",", at })) return after(at, "comma");
  }
  // With a second fault further on, it is enough that the line up to here is a whole statement.
  const endsStatement = (at: number): boolean =>
    at > from + 1 &&
    at < suspect.to &&
    startsLine(code.stream, at) &&
    code.isIdentifier(at) &&
    parses(code, { from, to: at }, role, { text: ";", at });
  const at = candidates.find(endsStatement);
  return at === undefined ? undefined : after(at, "semicolon");
}

function unknownMacroIn(code: ItemTokens, tokens: readonly number[], first = tokens[0]): string | undefined {
  const isUnknown = (at: number): boolean =>
    code.isIdentifier(at) && code.kindOf(code.text(at)) === 0 && ![".", "->", "::"].includes(code.text(at - 1));
  const leads = (at: number): boolean => at === first && code.text(at + 1) === "(";
  const at = tokens.find((index) => isUnknown(index) && (leads(index) || MACRO_LIKE.test(code.text(index))));
  return at === undefined ? undefined : code.text(at);
}

function explain(code: ItemTokens, whole: TokenRange, role: Role, error: Unparsed): SyntaxFault {
  const broken = code.stream.tokens.slice(whole.from, whole.to).findIndex((token) => token.kind === "fault");
  if (broken !== -1)
    return { at: code.spanAt(whole.from + broken), problem: code.text(whole.from + broken), isCertain: true };
  const plain = bracketFault(code, whole) ?? strayCall(code, whole);
  if (plain) return { ...plain, isCertain: true };
  const isWhole = error.problem === undefined && error.range.to === whole.to;
  const suspect = isWhole ? innermostFailure(code, { ...error.range, role }) : { ...error.range, role };
  const tokens = ownTokens(code, suspect);
  // The grammar may take a keyword where it is declared, and fail only at its use.
  const earlier = Array.from({ length: isWhole ? suspect.from - whole.from : 0 }, (_, at) => whole.from + at);
  const declared = reservedName(
    code,
    earlier.filter((at) => isKeywordAsName(code, at)),
  );
  if (declared) return declared;
  const at = code.span({ from: suspect.from, to: (tokens.at(-1) ?? suspect.from) + 1 });
  const cause =
    error.problem === undefined
      ? (restrictOfC(code, tokens) ?? reservedName(code, tokens) ?? missingOperand(code, tokens))
      : { at, problem: error.problem, isCertain: true };
  const repaired = cause ?? strayName(code, suspect) ?? (isWhole ? missingSeparator(code, suspect, tokens) : undefined);
  const what = suspect.role === "statement" ? "statement" : isWhole ? "declaration" : "code";
  const fault = repaired ?? { at, problem: `this ${what} does not parse as Metal` };
  return { unknownMacro: unknownMacroIn(code, tokens), ...fault };
}

/** The first fault of an item or member that does not parse. */
export function diagnose(
  code: ItemTokens,
  whole: TokenRange,
  role: Role,
  error: Unparsed,
  owner?: string,
): SyntaxFault {
  const declaration = [owner, headOf(code.stream, whole).names[0]].filter(Boolean).join("::") || undefined;
  return { ...explain(code, whole, role, error), declaration };
}
