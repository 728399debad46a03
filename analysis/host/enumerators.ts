// The values that the cases of an enum stand for.
import { remember } from "../../core/memo.js";
import { textOf } from "../../core/source.js";
import type { HostFile, Node, TypeDeclaration } from "../../grammars/host/syntax.js";
import { enclosing, outlineOf } from "./outline.js";
import { textFrom } from "./text.js";
import { integer, numberOf, type Place, type Value } from "./values.js";

/** A directive, an attribute or a macro may add cases or take some away. */
const STEERS = { c: /^[ \t]*#|^[ \t]*\w+\(.*\)[ \t,]*$/m, swift: /^[ \t]*#if/m, rust: /#\[cfg/, python: /^/ } as const;

const isCase = (node: Node): boolean => node.kind === "variable" && node.modifiers.includes("case");

function enumOf({ node, frame }: Place): TypeDeclaration | undefined {
  const type = isCase(node) ? enclosing(frame.host, node, "type") : undefined;
  return type?.form === "enum" && outlineOf(frame.host).parents.get(node) === type.body ? type : undefined;
}

export const isEnumerator = (place: Place): boolean => enumOf(place) !== undefined;

/** How far a case stands from the last value that is written. */
interface Count {
  readonly from: Node | undefined;
  readonly steps: number;
}

const counts = new WeakMap<TypeDeclaration, ReadonlyMap<Node, Count>>();

/** Up to the first place where cases may be added or taken away. */
function countCases({ body }: TypeDeclaration, { language }: HostFile): Map<Node, Count> {
  const steeredAt = textOf(body.at).search(STEERS[language]);
  const end = steeredAt < 0 ? body.at.end : body.at.start + steeredAt;
  const found = new Map<Node, Count>();
  let count: Count = { from: undefined, steps: 0 };
  for (const node of body.statements) {
    if (node.kind !== "variable" || !isCase(node) || node.at.end > end) continue;
    count = node.value ? { from: node.value, steps: 0 } : { from: count.from, steps: count.steps + 1 };
    found.set(node, count);
  }
  return found;
}

/** The one that is written, or one more than the case before. In a Swift enum of strings it is the case's own name. */
export function valueOfEnumerator({ node, frame }: Place, evaluate: (node: Node) => Value): Value | undefined {
  const [{ host }, type] = [frame, enumOf({ node, frame })];
  if (node.kind !== "variable" || !type) return undefined;
  if (node.value) return evaluate(node.value);
  const base = type.bases[0]?.name ?? "";
  if (host.language === "swift" && base === "String") return textFrom([{ kind: "copied", at: node.target.at }]);
  const isCounted = host.language !== "swift" || /^U?Int\d*$/.test(base);
  const count = isCounted ? remember(counts, type, () => countCases(type, host)).get(node) : undefined;
  const start = count && (count.from ? numberOf(evaluate(count.from)) : -1);
  return count && start !== undefined ? integer(start + count.steps, node.at) : undefined;
}
