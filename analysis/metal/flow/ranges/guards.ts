// The comparisons of a variable that hold at one of its uses.

import type { ComparisonOperator } from "../../../../grammars/metal/tree.js";
import type { LocalVariable, TypedStatement } from "../../sema/index.js";
import { contains, is, type Located, type LocatedExpression } from "../body-index.js";
import { isComparison, MIRRORED, NEGATED } from "../comparisons.js";
import { isIn } from "../control.js";
import { libraryFunctionAt } from "../expressions.js";

/** `subject operator limit` is true, where the subject is the variable or its absolute value. */
export interface Guard {
  readonly at: Located;
  readonly operator: ComparisonOperator;
  readonly limit: LocatedExpression;
  readonly isOfMagnitude: boolean;
}

/** Whether the value that a variable had before this statement is gone after it. */
function discards(statement: TypedStatement, variable: LocalVariable): boolean {
  const { kind } = statement;
  if (kind === "block") return statement.statements.some((inner) => discards(inner, variable));
  if (kind !== "expression") return kind === "return" || kind === "break" || kind === "continue";
  const { expression } = statement;
  return expression.kind === "assign" && expression.target.kind === "local" && expression.target.variable === variable;
}

/** What a whole condition is known to have been when `use` runs. */
function outcomeAt(condition: Located, use: Located, variable: LocalVariable): boolean | undefined {
  const { parent: owner, index } = condition;
  if (!is(owner, "loop") && !is(owner, "if") && !is(owner, "conditional")) return undefined;
  if (!owner.node.condition || index.at(owner.node.condition) !== condition) return undefined;

  if (is(owner, "loop")) return isIn(owner.node.body, use) || undefined;
  if (contains(owner, use))
    return isIn(owner.node.whenTrue, use) || (isIn(owner.node.whenFalse, use) ? false : undefined);
  let chain: Located = owner;
  while (is(chain.parent, "if") && discards(chain.parent.node.whenTrue, variable)) chain = chain.parent;
  const isAbove = is(chain.parent, "block") && contains(chain.parent, use);
  return isAbove && is(owner, "if") && discards(owner.node.whenTrue, variable) ? false : undefined;
}

/** What a part of a condition is known to have been: both sides of a true `&&`, neither of a false `||`. */
function truthAt(part: Located, use: Located, variable: LocalVariable): boolean | undefined {
  const { parent } = part;
  if (is(parent, "unary") && parent.node.operator === "!") {
    const whole = truthAt(parent, use, variable);
    return whole === undefined ? undefined : !whole;
  }
  if (!is(parent, "binary")) return outcomeAt(part, use, variable);
  const decided = parent.node.operator === "&&" ? true : parent.node.operator === "||" ? false : undefined;
  return decided !== undefined && truthAt(parent, use, variable) === decided ? decided : undefined;
}

function guardFrom(mention: LocatedExpression, use: Located, variable: LocalVariable): Guard[] {
  const { parent: around, index } = mention;
  const { name } = libraryFunctionAt(around) ?? {};
  const isOfMagnitude = name === "abs" || name === "fabs";
  const subject = around && isOfMagnitude ? around : mention;
  const at = subject.parent;
  if (!is(at, "binary") || !isComparison(at.node.operator) || at.last >= use.order) return [];
  const truth = mention.node.type.kind === "vector" ? undefined : truthAt(at, use, variable);
  if (truth === undefined) return [];
  const [left, right] = [index.at(at.node.left), index.at(at.node.right)];
  const written = left === subject ? at.node.operator : MIRRORED[at.node.operator];
  return [{ at, operator: truth ? written : NEGATED[written], limit: left === subject ? right : left, isOfMagnitude }];
}

export const guardsAt = (use: Located, variable: LocalVariable): Guard[] =>
  use.index.usesOf(variable).flatMap((mention) => guardFrom(mention, use, variable));
