// The threadgroup and the grid of a dispatch.
import { memoizeWeakly } from "../../../core/memo.js";
import { type Span, textOf } from "../../../core/source.js";
import type { Call, Node } from "../../../grammars/host/syntax.js";
import { lastName, objectOf, walk } from "../../../grammars/host/walk.js";
import { type Frame, keyOf, numberOf, type Place, type Value } from "../values.js";
import type { DispatchCall } from "./api.js";
import { type Follower, PIPELINE_LIMIT } from "./follower.js";

export interface Sizes {
  /** The sides that the host asks for. */
  readonly group: readonly (number | undefined)[];
  /** Where the threadgroup's size is written. */
  readonly groupAt: Span;
  /** The host lowers the size to the pipeline's limit, or tests it against that. */
  readonly isCapped: boolean;
  readonly unit: DispatchCall["unit"];
  readonly grid: readonly (number | undefined)[];
  /** For each side of the grid that is a count of threads rounded up to whole threadgroups, the division. */
  readonly roundedUp: readonly (Span | undefined)[];
}

/** The host says that the count divides, or that it makes room for the threads past the end. */
const HANDLES_REST = /%[^;\n]*[=!]=\s*0|is_?[mM]ultiple|pad|align|round_?up|next_multiple/i;

const termsOf = (node: Node): Node[] =>
  node.kind === "binary" && /^[+-]$/.test(node.operator) ? [...termsOf(node.left), node.right] : [node];

/** Whether a number of threadgroups is `(n + side - 1) / side`, or its like. */
function isRoundedUp(follower: Follower, groups: Value | undefined, side: Value | undefined): boolean {
  if (groups?.kind !== "unknown" || !side || numberOf(side) === 1) return false;
  const { node, frame } = groups;
  const isSide = (it: Node | undefined): boolean => {
    const value = follower.peek(it, frame);
    return value !== undefined && keyOf(value) === keyOf(side);
  };
  if (node.kind === "call") {
    const isDivision = /^(?:div_?ceil|ceil_?div|div_?up|cdiv)$/i.test(lastName(node.callee) ?? "");
    return (
      isDivision &&
      (node.arguments.length === 2 || objectOf(node) !== undefined) &&
      isSide(node.arguments.at(-1)?.value)
    );
  }
  if (node.kind !== "binary" || node.operator !== "/" || !isSide(node.right)) return false;
  const [, added, less] = termsOf(node.left);
  const number = (it: Node | undefined): number | undefined => follower.peekNumber(it, frame);
  return less
    ? isSide(added) && number(less) === 1
    : added !== undefined && number(added) === (numberOf(side) ?? 0) - 1;
}

/** Each side of a comparison that decides whether some code runs. */
const testedIn = memoizeWeakly((root: Node): readonly Node[] => {
  const sides: Node[] = [];
  walk(root, (node) => {
    const condition = node.kind === "if" || node.kind === "loop" ? node.condition : undefined;
    if (condition)
      walk(
        condition,
        (it) => void (it.kind === "binary" && /^[<>]=?$/.test(it.operator) && sides.push(it.left, it.right)),
      );
  });
  return sides;
});

/** Whether a function compares something with the most threads that a threadgroup can have, as one that tries sizes does. */
function testsLimit(follower: Follower, frame: Frame): boolean {
  return testedIn(frame.routine ?? frame.host.root).some((side) => {
    let found = false;
    walk(follower.initialValueOf({ node: side, frame })?.node ?? side, (it) => {
      found ||= PIPELINE_LIMIT.test(lastName(it) ?? "");
    });
    return found;
  });
}

export function sizesOf(
  follower: Follower,
  { unit, grid, group }: DispatchCall,
  { node, frame }: Place<Call>,
  site: Call,
): Sizes {
  follower.isCapped = false;
  const sides = follower.sidesOf({ node: group, frame });
  const { isCapped } = follower;
  const extents = (grid && follower.path.withoutChoosing(() => follower.sidesOf({ node: grid, frame }), true)) ?? [];
  const runs: Frame[] = [];
  for (let run: Frame | undefined = frame; run; run = run.site?.frame ?? (run.routine?.name ? undefined : run.outer))
    runs.push(run);
  const handlesRest = (): boolean =>
    runs.some(({ routine, host }) => HANDLES_REST.test(textOf((routine ?? host.root).at)));
  const made = follower.valueOf(group, frame);
  const isWrittenHere = site === node && "node" in made && made.node.kind === "call";
  return {
    group: [0, 1, 2].map((axis) => numberOf(sides[axis])),
    groupAt: isWrittenHere ? made.node.at : site === node ? group.at : site.at,
    isCapped: isCapped || runs.some((run) => testsLimit(follower, run)),
    unit,
    grid: [0, 1, 2].map((axis) => numberOf(extents[axis])),
    roundedUp: extents.map((extent, axis) =>
      unit === "groups" && extent?.kind === "unknown" && isRoundedUp(follower, extent, sides[axis]) && !handlesRest()
        ? extent.node.at
        : undefined,
    ),
  };
}
