// A loop's counter: the variable that its condition compares with a limit, and how each pass moves it.

import type { ArithmeticOperator, ComparisonOperator } from "../../../grammars/metal/tree.js";
import { constantOf, type LocalVariable, type TypedBinary } from "../sema/index.js";
import { is, type Located, type LocatedExpression, variableAt } from "./body-index.js";
import { isComparison, MIRRORED } from "./comparisons.js";
import { isRepeatedBy, type Loop, operandsOf } from "./control.js";
import { castOperandOf } from "./expressions.js";
import { reachingWrites } from "./reaching-writes.js";
import { mayChange, type VariableUse, variableUses } from "./variable-uses.js";

/** `counter = counter operator by`. */
export interface Step {
  readonly at: Located;
  readonly operator: ArithmeticOperator;
  /** Undefined for `++` and `--`. */
  readonly by: LocatedExpression | undefined;
  /** The value of `by`, where it is a constant. */
  readonly amount: number | undefined;
}

/** The loop runs while `variable operator limit`. */
export interface Counter {
  readonly variable: LocalVariable;
  readonly mention: LocatedExpression;
  readonly test: Located<TypedBinary>;
  readonly operator: ComparisonOperator;
  readonly limit: LocatedExpression;
  /** Its value before the first pass, where one expression gives it. */
  readonly start: LocatedExpression | undefined;
  /** The uses in the loop that may change it. */
  readonly changes: readonly VariableUse[];
  /** The only one of those, if it is plain arithmetic. */
  readonly step: Step | undefined;
}

function stepAt({ at, mention, part }: VariableUse): Step | undefined {
  const { node, index } = at;
  if (part !== mention) return undefined;
  if (node.kind === "update") return { at, operator: node.operator === "++" ? "+" : "-", by: undefined, amount: 1 };
  if (node.kind !== "assign") return undefined;
  const stepBy = (operator: ArithmeticOperator, by: LocatedExpression): Step => ({
    at,
    operator,
    by,
    amount: constantOf(by.node),
  });
  const value = index.at(node.value);
  if (node.operator) return stepBy(node.operator, value);
  if (!is(value, "binary") || variableAt(index.at(value.node.left)) !== variableAt(mention)) return undefined;
  const { operator, right } = value.node;
  const isArithmetic = !isComparison(operator) && operator !== "&&" && operator !== "||" && operator !== ",";
  return isArithmetic ? stepBy(operator, index.at(right)) : undefined;
}

function startOf(variable: LocalVariable, mention: LocatedExpression, loop: Loop): LocatedExpression | undefined {
  const { index } = loop;
  const { writes, isInitial } = reachingWrites(mention, variable);
  const [earlier, other] = writes.filter(({ at }) => !isRepeatedBy(loop, at));
  if (isInitial) return earlier ? undefined : index.initializerOf(variable);
  const at = other ? undefined : earlier?.at;
  return is(at, "assign") && !at.node.operator ? index.at(at.node.value) : undefined;
}

function counterIn(test: LocatedExpression, loop: Loop): Counter[] {
  if (!is(test, "binary") || !isComparison(test.node.operator)) return [];
  const { index } = test;
  const [left, right] = [index.at(test.node.left), index.at(test.node.right)];
  const readings = [
    { side: left, operator: test.node.operator, limit: right },
    { side: right, operator: MIRRORED[test.node.operator], limit: left },
  ];
  return readings.flatMap(({ side, operator, limit }): Counter[] => {
    const mention = is(side, "update") ? index.at(side.node.operand) : (castOperandOf(side) ?? side);
    const variable = variableAt(mention);
    const uses = variable ? variableUses(variable, index) : [];
    const changes = uses.filter((use) => mayChange(use) && (use.kind === "alias" || isRepeatedBy(loop, use.at)));
    const [only, other] = changes;
    if (!variable || !only) return [];
    const step = other ? undefined : stepAt(only);
    return [{ variable, mention, test, operator, limit, start: startOf(variable, mention, loop), changes, step }];
  });
}

/** One for each comparison, of a variable that the loop changes, that has to hold for the loop to go on. */
export function countersOf(loop: Loop): Counter[] {
  const { condition } = loop.node;
  return condition ? operandsOf(loop.index.at(condition), "&&").flatMap((test) => counterIn(test, loop)) : [];
}
