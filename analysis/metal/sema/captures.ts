// The variables of which a lambda keeps a copy of its own.
import { memoizeWeakly } from "../../../core/memo.js";
import { walkTyped } from "./body.js";
import { lambdaBodyOf } from "./check.js";
import type { LocalVariable } from "./scope.js";
import type { Type } from "./types.js";

/** The variables from outside that a lambda names, or a lambda in it. */
function capturedBy(type: Type): LocalVariable[] {
  const body = lambdaBodyOf(type);
  const named: LocalVariable[] = [];
  walkTyped(body?.block, (node) => {
    if (node.kind === "local") named.push(node.variable);
    else if (node.kind === "function") named.push(...capturedBy(node.type));
  });
  return named.filter(({ owner }) => owner !== body?.instance);
}

export const copiedBy: (type: Type) => readonly LocalVariable[] = memoizeWeakly((type: Type) => {
  const captures = type.kind === "function" ? type.captures : undefined;
  if (!captures || (!captures.copiesByDefault && captures.exceptions.length === 0)) return [];
  const { copiesByDefault, exceptions } = captures;
  return [...new Set(capturedBy(type))].filter(({ name }) => copiesByDefault !== exceptions.includes(name));
});
