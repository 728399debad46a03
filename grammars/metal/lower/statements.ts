import type { Span } from "../../../core/source.js";
import { child, required, type Syntax, Unparsed } from "../parse/fragment.js";
import type { Block, Expression, Statement, SwitchCase, VariableDeclaration } from "../tree.js";
import type { Lowering } from "./context.js";
import { lowerDeclaration, lowerVariable } from "./declarations.js";
import { lowerExpression } from "./expressions.js";
import { withBlanks } from "./types.js";

export function lowerBlock(lowering: Lowering, node: Syntax): Block {
  const statements = node.children.map((statement) => lowerStatement(lowering, statement));
  return { kind: "block", span: lowering.code.span(node), statements };
}

const declaring = (variable: VariableDeclaration): Statement => ({
  kind: "declarations",
  span: variable.span,
  declarations: [variable],
});

/** Builds a statement on its condition, inside a block with whatever the condition declares. */
function withCondition(lowering: Lowering, node: Syntax, build: (condition: Expression) => Statement): Statement {
  const clause = required(node, "condition");
  const initializer = child(clause, "initializer");
  const before = initializer ? [lowerStatement(lowering, required(initializer))] : [];
  const value = required(clause, "value");
  let statement: Statement;
  if (value.type === "declaration") {
    const variable = lowerVariable(lowering, value, child(value, "value"));
    const span = variable.nameAt;
    before.push(declaring(variable));
    statement = build({ kind: "name", span, name: { span, parts: [{ text: variable.name }], global: false } });
  } else statement = build(lowerExpression(lowering, value));
  return before.length === 0 ? statement : { kind: "block", span: statement.span, statements: [...before, statement] };
}

function lowerIf(lowering: Lowering, node: Syntax, span: Span): Statement {
  const otherwise = child(node, "alternative");
  return withCondition(lowering, node, (condition) => ({
    kind: "if",
    span,
    isConstexpr: lowering.code.text(node.from + 1) === "constexpr" || undefined,
    condition,
    whenTrue: lowerStatement(lowering, required(node, "consequence")),
    whenFalse: otherwise && lowerStatement(lowering, required(otherwise)),
  }));
}

function lowerWhile(lowering: Lowering, node: Syntax, span: Span): Statement {
  const loop = { kind: "loop", span, form: "while" } as const;
  const body = lowerStatement(lowering, required(node, "body"));
  if (required(required(node, "condition"), "value").type !== "declaration")
    return withCondition(lowering, node, (condition) => ({ ...loop, condition, body }));
  // The variable is made anew on each pass, so it is declared and tested inside the loop.
  const pass = withCondition(lowering, node, (condition) => ({
    kind: "if",
    span,
    condition,
    whenTrue: body,
    whenFalse: { kind: "break", span: condition.span },
  }));
  return { ...loop, body: pass };
}

function asStatement(lowering: Lowering, node: Syntax): Statement {
  if (node.type === "declaration") return lowerStatement(lowering, node);
  return { kind: "expression", span: lowering.code.span(node), expression: lowerExpression(lowering, node) };
}

function lowerFor(lowering: Lowering, node: Syntax, span: Span): Statement {
  const [init, condition, step] = ["initializer", "condition", "update"].map((field) => child(node, field));
  return {
    kind: "loop",
    span,
    form: "for",
    init: init && asStatement(lowering, init),
    condition: condition && lowerExpression(lowering, condition),
    step: step && lowerExpression(lowering, step),
    body: lowerStatement(lowering, required(node, "body")),
  };
}

function lowerCases(lowering: Lowering, body: Syntax): SwitchCase[] {
  const cases: (SwitchCase & { statements: Statement[] })[] = [];
  // What stands before the first label never runs, but every case sees the names that it declares.
  const leading: Statement[] = [];
  for (const node of body.children) {
    if (node.type !== "case_statement") {
      const statement = lowerStatement(lowering, node);
      if (cases.length > 0 || statement.kind === "declarations") (cases.at(-1)?.statements ?? leading).push(statement);
      continue;
    }
    const value = child(node, "value");
    const statements = node.children.filter((part) => part !== value).map((part) => lowerStatement(lowering, part));
    cases.push({ span: lowering.code.span(node), value: value && lowerExpression(lowering, value), statements });
  }
  cases[0]?.statements.unshift(...leading);
  return cases;
}

function lowerOther(lowering: Lowering, node: Syntax, span: Span, what: string): Statement {
  const inner = node.children.flatMap((part) => {
    if (part.type === "catch_clause") return [required(part, "body")];
    return part.field === "label" || part.field === "value" ? [] : [part];
  });
  return { kind: "other-statement", span, what, statements: inner.map((part) => lowerStatement(lowering, part)) };
}

function lowerStatement(lowering: Lowering, node: Syntax): Statement {
  if (node.type === "compound_statement") return lowerBlock(lowering, node);
  const span = lowering.code.span(node);
  const [first] = node.children;
  const body = (): Statement => lowerStatement(lowering, required(node, "body"));
  switch (node.type) {
    case "expression_statement":
      if (!first) return { kind: "block", span, statements: [] };
      return { kind: "expression", span, expression: lowerExpression(lowering, first) };
    case "if_statement":
      return lowerIf(lowering, node, span);
    case "for_statement":
      return lowerFor(lowering, node, span);
    case "while_statement":
      return lowerWhile(lowering, node, span);
    case "do_statement":
      return {
        kind: "loop",
        span,
        form: "do",
        body: body(),
        condition: lowerExpression(lowering, required(node, "condition")),
      };
    case "for_range_loop": {
      const declarator = required(node, "declarator");
      const variable = lowerVariable(lowering, { ...node, from: node.from + 2, to: declarator.to }, undefined);
      return {
        kind: "range-loop",
        span,
        variable,
        range: lowerExpression(lowering, required(node, "right")),
        body: body(),
      };
    }
    case "switch_statement": {
      const cases = lowerCases(lowering, required(node, "body"));
      return withCondition(lowering, node, (subject) => ({ kind: "switch", span, subject, cases }));
    }
    case "return_statement":
      return { kind: "return", span, value: first && lowerExpression(lowering, first) };
    case "break_statement":
      return { kind: "break", span };
    case "continue_statement":
      return { kind: "continue", span };
    case "throw_statement": {
      const operands = first ? [lowerExpression(lowering, first)] : [];
      return { kind: "expression", span, expression: { kind: "other-expression", span, what: "throw", operands } };
    }
    case "goto_statement":
    case "try_statement":
    case "case_statement":
      return lowerOther(lowering, node, span, node.type.replace("_statement", ""));
    case "labeled_statement":
      return lowerOther(lowering, node, span, "label");
    case "function_definition":
      throw new Unparsed(
        required(node, "declarator"),
        "a function cannot be defined inside another, so a `}` may be missing above",
      );
    default: {
      const declarations = lowerDeclaration(lowering, node, { place: "block" });
      return { kind: "declarations", span: lowering.code.span(withBlanks(lowering.code, node)), declarations };
    }
  }
}
