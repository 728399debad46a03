// Names, template arguments and attributes, which tree-sitter sees as one word or not at all.
import { operatorName, type TokenRange } from "../items/scan.js";
import { parseFragment, required, Unparsed } from "../parse/fragment.js";
import type { ItemTokens } from "../parse/item-tokens.js";
import type { Attribute, Expression, Name, NamePart, TemplateArgument, TypeSyntax } from "../tree.js";
import {
  CLASS_KEYS,
  ENTRY_KEYWORDS,
  isReserved,
  QUALIFIERS,
  SIZE_OPERATORS,
  TYPE_BUILT_INS,
  TYPE_KEYWORDS,
  TYPE_OPERATORS,
} from "../words.js";
import type { Lowering } from "./context.js";
import { lowerAtom, lowerExpression } from "./expressions.js";
import { lowerTypeDescriptor, namedType } from "./types.js";

export function lowerNamePart(lowering: Lowering, { from, to }: TokenRange): NamePart {
  const { code } = lowering;
  let at = code.text(from) === "template" ? from + 1 : from;
  let text = code.text(at++);
  if (text === "~") text += code.text(at++);
  else if (text === "operator") {
    ({ text, end: at } = operatorName(code.stream, at - 1));
  } else if (TYPE_OPERATORS.has(text))
    return { text: "decltype", arguments: lowerArguments(lowering, code.inside(at)) };
  if (at >= to || code.text(at) !== "<") return { text };
  return { text, arguments: code.split(code.inside(at)).map((range) => lowerTemplateArgument(lowering, range)) };
}

export function lowerName(lowering: Lowering, range: TokenRange): Name {
  const { code } = lowering;
  const span = code.span(range);
  const first = code.text(range.from);
  if (range.to === range.from + 1) {
    // tree-sitter takes a keyword for a name wherever the keyword cannot stand.
    if (!code.isIdentifier(range.from)) throw new Unparsed(range, misplaced(first));
    return { span, parts: lowering.plainParts(first), global: false };
  }
  if (TYPE_KEYWORDS.has(first)) {
    const words = code.stream.texts(range.from, range.to).filter((word) => !QUALIFIERS.has(word));
    return { span, parts: [{ text: words.join(" ") }], global: false };
  }
  let from = first === "typename" ? range.from + 1 : range.from;
  const global = code.text(from) === "::";
  const parts: NamePart[] = [];
  for (from += global ? 1 : 0; from < range.to; ) {
    const to = Math.max(code.partEnd(from, true), from + 1);
    parts.push(lowerNamePart(lowering, { from, to }));
    from = to + 1;
  }
  return { span, parts, global };
}

function misplaced(word: string): string | undefined {
  if (word === "else") return "this `else` has no `if` before it";
  return isReserved(word) ? `\`${word}\` is a reserved word and cannot stand here` : undefined;
}

const isOneName = (code: ItemTokens, { from, to }: TokenRange): boolean => to > from && code.nameEnd(from) === to;

const isAtom = (code: ItemTokens, range: TokenRange): boolean =>
  code.stream.kind(range.from) === "number" ? range.to === range.from + 1 : isOneName(code, range);

const isStrings = (code: ItemTokens, { from, to }: TokenRange): boolean =>
  to > from && code.stream.tokens.slice(from, to).every((token) => token.kind === "string");

/** Expressions between commas. Most are one name or literal, and need no parser. */
export function lowerArguments(lowering: Lowering, range: TokenRange): Expression[] {
  const { code } = lowering;
  return lowering.nested(range, () => {
    const parts = code.split(range);
    if (parts.every((part) => isAtom(code, part) || isStrings(code, part))) {
      return parts.map((part) => lowerAtom(lowering, part));
    }
    return parseFragment(code, range, "arguments").children.map((node) => lowerExpression(lowering, node));
  });
}

function looksLikeType(code: ItemTokens, { from, to }: TokenRange): boolean {
  const first = code.text(from);
  const last = code.text(to - 1);
  if (QUALIFIERS.has(first) || CLASS_KEYS.has(first) || first === "enum" || first === "coherent") return true;
  if (last === "*" || last === "&" || last === "&&" || QUALIFIERS.has(last)) return true;
  const end = code.nameEnd(from);
  const next = code.text(end);
  if (end === from || (next !== "[" && next !== "(") || !code.namesType({ from, to: end })) return false;
  if (next === "[" || first === "void") return true;
  // `float(int)` is a function type, and `float(n)` a value.
  const parameter = { from: end + 1, to: code.nameEnd(end + 1) };
  if (parameter.to === parameter.from) return QUALIFIERS.has(code.text(parameter.from));
  return code.namesType(parameter) === true && !["(", "{"].includes(code.text(parameter.to));
}

export function lowerType(lowering: Lowering, range: TokenRange): TypeSyntax {
  const { code } = lowering;
  if (isOneName(code, range)) return namedType(lowering, range, range);
  return lowerTypeDescriptor(lowering, required(parseFragment(code, range, "type"), "type"));
}

export function lowerTemplateArgument(lowering: Lowering, range: TokenRange): TemplateArgument {
  const { code } = lowering;
  const first = code.text(range.from);
  const isLiteral = first === "true" || first === "false" || first === "nullptr" || SIZE_OPERATORS.has(first);
  const isName = !isLiteral && !TYPE_BUILT_INS.has(first) && isOneName(code, range);
  if (isName || looksLikeType(code, range)) return lowering.nested(range, () => lowerType(lowering, range));
  const isPack = code.text(range.to - 1) === "...";
  if (isPack) {
    const pattern = lowering.nested(range, () => lowerTemplateArgument(lowering, { ...range, to: range.to - 1 }));
    const name = pattern.kind === "named-type" ? pattern.name : undefined;
    const operands: Expression[] = name ? [{ kind: "name", span: name.span, name }] : [];
    return { kind: "other-expression", span: code.span(range), what: "pack expansion", operands };
  }
  const [value] = lowerArguments(lowering, range);
  if (!value) throw new Unparsed(range, "a template argument is missing here");
  return value;
}

function lowerAttribute(lowering: Lowering, range: TokenRange, list: Attribute["list"], prefix: string): Attribute {
  const { code } = lowering;
  const open = code.find("(", range);
  const words = code.stream.tokens.slice(range.from, open);
  if (words.length === 0 || words.some((token, at) => (at % 2 === 0 ? token.kind !== "word" : token.text !== "::"))) {
    throw new Unparsed(range, "an attribute is a name with any arguments in parentheses, as in `[[buffer(0)]]`");
  }
  const name = prefix + words.map((token) => token.text).join("");
  return { span: code.span(range), name, arguments: open < range.to ? attributeArguments(lowering, open) : [], list };
}

function attributeArguments(lowering: Lowering, open: number): Expression[] {
  const { code } = lowering;
  return code.split(code.inside(open)).flatMap((range): Expression[] => {
    if (range.to !== range.from + 1 || !isReserved(code.text(range.from))) return lowerArguments(lowering, range);
    const span = code.span(range);
    return [{ kind: "name", span, name: { span, parts: [{ text: code.text(range.from) }], global: false } }];
  });
}

/** `clang::` for `[[using clang: ...]]`. */
const prefixOf = (code: ItemTokens, at: number): string =>
  code.text(at + 2) === "using" && code.text(at + 4) === ":" ? `${code.text(at + 3)}::` : "";

/** The ranges of the attributes that an annotation lists. */
function listedIn(code: ItemTokens, at: number): TokenRange[] {
  const text = code.text(at);
  if (text === "[") {
    const { from, to } = code.inside(at + 1);
    return code.split({ from: prefixOf(code, at) ? from + 3 : from, to }).filter((range) => range.from < range.to);
  }
  if (text.startsWith("__attribute")) return code.split(code.inside(at + 2));
  return text === "alignas" ? [{ from: at, to: code.next(at + 1) }] : [];
}

/** The attributes and entry keywords of a range, outside its brackets. */
export function attributesIn(lowering: Lowering, { from, to }: TokenRange): Attribute[] {
  const { code } = lowering;
  const attributes: Attribute[] = [];
  let follows = "";
  for (let at = from; at < to; ) {
    const end = code.afterAnnotation(at);
    const list = end > at && code.text(at) === "[" ? { span: code.span({ from: at, to: end }), follows } : undefined;
    if (end === at) follows = code.text(at);
    if (end > at)
      for (const range of listedIn(code, at))
        attributes.push(lowerAttribute(lowering, range, list, prefixOf(code, at)));
    else if (ENTRY_KEYWORDS.has(code.text(at)) && code.text(at - 1) !== "::") {
      attributes.push({ span: code.spanAt(at), name: code.text(at), arguments: [] });
    }
    at = end > at ? end : code.next(at);
  }
  return attributes;
}
