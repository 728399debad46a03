// The six comparison operators.
import type { ComparisonOperator } from "../../../grammars/metal/tree.js";

export const NEGATED = { "<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==" } as const;
/** With its sides exchanged. */
export const MIRRORED = { "<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!=" } as const;

export const isComparison = (operator: string): operator is ComparisonOperator => Object.hasOwn(NEGATED, operator);

export const isOrdering = (operator: string): boolean =>
  isComparison(operator) && operator !== "==" && operator !== "!=";
