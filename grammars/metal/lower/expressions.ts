import type { Span } from "../../../core/source.js";
import type { TokenRange } from "../items/scan.js";
import { characterValue, numberValue, quotedValue } from "../literals.js";
import { child, childOfType, required, type Syntax, Unparsed } from "../parse/fragment.js";
import { ATOMS } from "../parse/parse-tree.js";
import type {
  ArithmeticOperator,
  BinaryOperator,
  Captures,
  CastExpression,
  Expression,
  TypeSyntax,
  UnaryExpression,
} from "../tree.js";
import { asSymbol, CASTS, SIZE_OPERATORS, TYPE_BUILT_INS } from "../words.js";
import type { Lowering } from "./context.js";
import { lowerArguments, lowerName, lowerNamePart, lowerTemplateArgument, lowerType } from "./names.js";
import { withPrecedence } from "./precedence.js";
import { lowerBlock } from "./statements.js";
import { lowerParameters, lowerTypeDescriptor, namedType } from "./types.js";

function operatorAt({ code }: Lowering, at: number): string {
  return code.isShift(at) ? ">>" : asSymbol(code.text(at));
}

function lowerSize(lowering: Lowering, range: TokenRange, span: Span): Expression {
  const { code } = lowering;
  if (code.text(range.from + 1) === "...") return { kind: "other-expression", span, what: "sizeof...", operands: [] };
  const operator = code.text(range.from) === "sizeof" ? "sizeof" : "alignof";
  return { kind: "sizeof", span, operator, of: lowerTemplateArgument(lowering, code.inside(range.from + 1)) };
}

function lowerBuiltIn(lowering: Lowering, range: TokenRange, what: string): Expression {
  const { code } = lowering;
  const value = code.split(code.inside(range.from + 1))[TYPE_BUILT_INS.get(what) ?? -1];
  const operands = value ? lowerArguments(lowering, value) : [];
  return { kind: "other-expression", span: code.span(range), what, operands };
}

/** A name or literal, which tree-sitter saw as one stand-in. */
export function lowerAtom(lowering: Lowering, range: TokenRange): Expression {
  const { code } = lowering;
  const { kind, text } = code.stream.token(range.from);
  if (kind === "number") {
    const number = numberValue(text);
    if (!number) {
      const advice = /^\d+f$/i.test(text) ? `; write \`${text.slice(0, -1)}.0f\`` : "";
      throw new Unparsed(range, `\`${text}\` is not a number that Metal can read${advice}`);
    }
    return { kind: "number", span: code.span(range), value: number.value, type: number.type };
  }
  if (kind === "character")
    return { kind: "number", span: code.span(range), value: characterValue(text), type: "char" };
  if (kind === "string") {
    const parts = code.stream.tokens.slice(range.from, range.to).map((token) => quotedValue(token.text));
    return { kind: "string", span: code.span(range), value: parts.join("") };
  }
  if (text === "true" || text === "false") {
    return { kind: "number", span: code.span(range), value: text === "true" ? 1 : 0, type: "bool" };
  }
  if (SIZE_OPERATORS.has(text)) return lowerSize(lowering, range, code.span(range));
  if (TYPE_BUILT_INS.has(text)) return lowerBuiltIn(lowering, range, text);
  const name = lowerName(lowering, range);
  return { kind: "name", span: name.span, name };
}

function lowerCall(lowering: Lowering, node: Syntax, span: Span): Expression {
  const { code } = lowering;
  const callee = required(node, "function");
  const given = required(node, "arguments").children.map((argument) => lowerExpression(lowering, argument));
  // A callee of no tokens stands before a list of comma operands.
  if (callee.from === callee.to)
    return given.reduceRight((right, left) => ({ kind: "binary", span, operator: ",", left, right }));
  const style = code.text(callee.from);
  if (!ATOMS.has(callee.type) || !CASTS.has(style)) {
    return { kind: "call", span, callee: lowerExpression(lowering, callee), arguments: given };
  }
  const [operand] = given;
  if (!operand || given.length > 1 || callee.to === callee.from + 1) {
    throw new Unparsed(node, `\`${style}\` takes a type and one value, as in \`${style}<T>(value)\``);
  }
  const type = lowerType(lowering, code.inside(callee.from + 1));
  return { kind: "cast", span, style: style as CastExpression["style"], type, operand };
}

function designatorOf({ code }: Lowering, element: Syntax): string | undefined {
  if (element.type !== "initializer_pair") return undefined;
  return code.text(code.text(element.from) === "." ? element.from + 1 : element.from);
}

/** The elements of a list that the parser was spared, each read by itself. */
function lowerTable(lowering: Lowering, open: number): Expression[] {
  const { code } = lowering;
  return code.split(code.inside(open)).flatMap((part): Expression[] => {
    if (part.from === part.to) throw new Unparsed({ from: part.from, to: part.from + 1 });
    if (code.text(part.from) !== "{" || code.next(part.from) !== part.to) return lowerArguments(lowering, part);
    return [{ kind: "list", span: code.span(part), type: undefined, elements: lowerTable(lowering, part.from) }];
  });
}

function lowerList(lowering: Lowering, list: Syntax, span: Span, type?: TypeSyntax): Expression {
  if (list.children.length === 0) return { kind: "list", span, type, elements: lowerTable(lowering, list.from) };
  const isPair = (element: Syntax): boolean => element.type === "initializer_pair";
  const elements = list.children.map((node) =>
    lowerExpression(lowering, isPair(node) ? required(node, "value") : node),
  );
  if (!list.children.some(isPair)) return { kind: "list", span, type, elements };
  if (list.children.some((node) => isPair(node) && lowering.code.text(node.from) === "[")) {
    return { kind: "other-expression", span, what: "list with index designators", operands: elements };
  }
  return { kind: "list", span, type, elements, designators: list.children.map((node) => designatorOf(lowering, node)) };
}

function lowerTypedList(lowering: Lowering, node: Syntax, span: Span): Expression {
  const type = required(node, "type");
  const list = required(node, "value");
  if (type.from === list.from) return lowerList(lowering, list, span);
  const lowered = ATOMS.has(type.type) ? namedType(lowering, type, type) : lowerTypeDescriptor(lowering, type);
  return lowerList(lowering, list, span, lowered);
}

function lowerUpdate(lowering: Lowering, node: Syntax, span: Span): Expression {
  const argument = required(node, "argument");
  const prefix = argument.from > node.from;
  const operator = lowering.code.text(prefix ? node.from : node.to - 1) === "++" ? "++" : "--";
  return { kind: "update", span, operator, prefix, operand: lowerExpression(lowering, argument) };
}

function lowerIndex(lowering: Lowering, node: Syntax, span: Span): Expression {
  const list = required(node, "indices");
  const [first, ...others] = list.children.map((index) => lowerExpression(lowering, index));
  if (!first) throw new Unparsed(list, "an index is missing between these brackets");
  const whole = lowering.code.span({ from: list.from + 1, to: list.to - 1 });
  const index = others.reduce((left, right) => ({ kind: "binary", span: whole, operator: ",", left, right }), first);
  return { kind: "index", span, object: lowerExpression(lowering, required(node, "argument")), index };
}

function namesCaptured({ code }: Lowering, lambda: Syntax): string[] {
  return code.split(code.inside(lambda.from)).flatMap(({ from, to }) => {
    const name = code.text(from) === "&" ? from + 1 : from;
    return code.isIdentifier(name) && name + 1 < to && code.text(name + 1) !== "..." ? code.text(name) : [];
  });
}

function lowerCaptures({ code }: Lowering, lambda: Syntax): Captures {
  const list = code.split(code.inside(lambda.from));
  const copiesByDefault = code.text(lambda.from + 1) === "=";
  const exceptions = list.flatMap(({ from, to }) => {
    const name = copiesByDefault ? from + 1 : from;
    return name === to - 1 && code.isIdentifier(name) ? code.text(name) : [];
  });
  return { copiesByDefault, exceptions };
}

function lowerLambda(lowering: Lowering, node: Syntax, span: Span): Expression {
  const declarator = child(node, "declarator");
  const parameters = declarator ? lowerParameters(lowering, required(declarator, "parameters")) : [];
  const trailing = declarator && childOfType(declarator, "trailing_return_type");
  const returns = trailing && lowerTypeDescriptor(lowering, required(trailing));
  const body = lowerBlock(lowering, required(node, "body"));
  const captures = lowerCaptures(lowering, node);
  return { kind: "lambda", span, captures, parameters, returns, ownNames: namesCaptured(lowering, node), body };
}

const OTHER_EXPRESSIONS = new Map(
  Object.entries({
    new_expression: "new",
    delete_expression: "delete",
    parameter_pack_expansion: "pack expansion",
    fold_expression: "fold",
    compound_statement: "statement expression",
  }),
);

function lowerOther(lowering: Lowering, node: Syntax, span: Span): Expression {
  const what = OTHER_EXPRESSIONS.get(node.type);
  if (!what) throw new Unparsed(node);
  if (node.type === "compound_statement") {
    const lambda: Expression = { kind: "lambda", span, parameters: [], body: lowerBlock(lowering, node) };
    return { kind: "other-expression", span, what, operands: [lambda] };
  }
  const operands = node.children
    .filter(({ field }) => field !== "type" && field !== "declarator")
    .flatMap((operand) => (operand.type === "argument_list" ? operand.children : [operand]));
  const isPlaced = child(node, "placement") !== undefined;
  const lowered = operands.map((operand) => lowerExpression(lowering, operand));
  return { kind: "other-expression", span, what: isPlaced ? "placement new" : what, operands: lowered };
}

const lowerField = (lowering: Lowering, node: Syntax, field: string): Expression =>
  lowerExpression(lowering, required(node, field));

export function lowerExpression(lowering: Lowering, parsed: Syntax): Expression {
  if (ATOMS.has(parsed.type)) return lowerAtom(lowering, parsed);
  if (parsed.type === "parenthesized_expression") return lowerExpression(lowering, required(parsed));
  const node = withPrecedence(parsed);
  const { code } = lowering;
  const span = code.span(node);

  switch (node.type) {
    case "binary_expression":
    case "comma_expression": {
      const operator = operatorAt(lowering, required(node, "left").to) as BinaryOperator;
      return {
        kind: "binary",
        span,
        operator,
        left: lowerField(lowering, node, "left"),
        right: lowerField(lowering, node, "right"),
      };
    }
    case "assignment_expression": {
      const operator = operatorAt(lowering, required(node, "left").to).slice(0, -1) as ArithmeticOperator | "";
      return {
        kind: "assign",
        span,
        operator: operator || undefined,
        target: lowerField(lowering, node, "left"),
        value: lowerField(lowering, node, "right"),
      };
    }
    case "unary_expression":
    case "pointer_expression": {
      const operator = operatorAt(lowering, node.from) as UnaryExpression["operator"];
      return { kind: "unary", span, operator, operand: lowerField(lowering, node, "argument") };
    }
    case "conditional_expression": {
      const condition = lowerField(lowering, node, "condition");
      const whenTrue = child(node, "consequence") ? lowerField(lowering, node, "consequence") : condition;
      return { kind: "conditional", span, condition, whenTrue, whenFalse: lowerField(lowering, node, "alternative") };
    }
    case "field_expression": {
      const field = required(node, "field");
      const member = lowerNamePart(lowering, lastPart(lowering, field));
      return {
        kind: "member",
        span,
        object: lowerField(lowering, node, "argument"),
        member,
        arrow: code.text(field.from - 1) === "->",
      };
    }
    case "cast_expression": {
      const type = lowerTypeDescriptor(lowering, required(node, "type"));
      return { kind: "cast", span, style: "c", type, operand: lowerField(lowering, node, "value") };
    }
    case "sizeof_expression":
      return { kind: "sizeof", span, operator: "sizeof", of: lowerField(lowering, node, "value") };
    case "call_expression":
      return lowerCall(lowering, node, span);
    case "subscript_expression":
      return lowerIndex(lowering, node, span);
    case "update_expression":
      return lowerUpdate(lowering, node, span);
    case "initializer_list":
      return lowerList(lowering, node, span);
    case "compound_literal_expression":
      return lowerTypedList(lowering, node, span);
    case "lambda_expression":
      return lowerLambda(lowering, node, span);
    default:
      return lowerOther(lowering, node, span);
  }
}

/** `get` in `object.Base::get`. */
function lastPart({ code }: Lowering, { from, to }: TokenRange): TokenRange {
  let start = from;
  while (code.partEnd(start, true) < to && code.text(code.partEnd(start, true)) === "::")
    start = code.partEnd(start, true) + 1;
  return { from: start, to };
}
