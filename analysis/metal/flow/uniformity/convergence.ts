// Whether a statement is reached by all threads of a threadgroup or by none, at every launch.

import { placeKey, type Span } from "../../../../core/source.js";
import type { Body, TypedExpression } from "../../sema/index.js";
import { contains, indexOf, is, type Located } from "../body-index.js";
import { isLoop, jumpsIn, nodesAround, targetOf } from "../control.js";
import { isWider } from "./levels.js";
import { valuesIn } from "./pass.js";

/** The code that a jump can keep a thread from: what follows it, or all of a loop or switch around it. */
function skippedBy(jump: Located): (statement: Located) => boolean {
  const target = targetOf(jump);
  const isReturn = is(jump, "return");
  // That of a lambda leaves none of the kernel's own code out.
  if (isReturn && target) return () => false;
  const left = isReturn ? nodesAround(jump).findLast(isLoop) : target;
  return (statement) => (isReturn && jump.order < statement.order) || (left !== undefined && contains(left, statement));
}

/** Tests a statement of the kernel's own body. An early return counts as not reaching it. */
export function convergenceIn(kernel: Body): (statement: Span) => boolean {
  const index = indexOf(kernel);
  const values = valuesIn(kernel);
  if (!values) return () => false;

  const differs = (condition: TypedExpression | undefined): boolean =>
    condition !== undefined &&
    condition.kind !== "constant" &&
    isWider("threadgroup", values.get(condition.span)?.level ?? "unknown");
  const divides = ({ node }: Located): boolean => {
    if (node.kind === "if" || node.kind === "loop") return differs(node.condition);
    return node.kind === "switch" ? differs(node.subject) : node.kind === "function" || node.kind === "other-statement";
  };
  const isDivergent = (located: Located): boolean => nodesAround(located).some(divides);
  const skips = jumpsIn(index).filter(isDivergent).map(skippedBy);
  const statements = new Map(
    index.all("block").flatMap(({ node }) => node.statements.map((it) => [placeKey(it.syntax.span), index.at(it)])),
  );
  return (statement) => {
    const found = statements.get(placeKey(statement));
    return found !== undefined && !isDivergent(found) && !skips.some((skipsIt) => skipsIt(found));
  };
}
