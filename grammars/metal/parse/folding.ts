// Few functions recur whole, but most of their simple statements do. So each of those is folded into a bare semicolon,
// and tree-sitter reads only the ones that it has not met before.
import { addTo } from "../../../core/collections.js";
import { memoize } from "../../../core/memo.js";
import { wordSet } from "../../../core/words.js";
import { type CppParser, cppParser } from "../parser.js";
import { KeptTrees, type ParseNode, parseAnew, textOf } from "./parse-tree.js";
import type { StandIn } from "./spelling.js";

/** The semicolon that stands for a statement, or the empty head that stands for a `for` loop's. */
export interface Fold extends StandIn {
  readonly standIns: readonly StandIn[];
  /** Its indices count from `tree.first`. */
  tree: ParseNode | undefined;
}

export const isFold = (standIn: StandIn): standIn is Fold => "standIns" in standIn;

/** A statement that starts so is part of a larger one, or takes in those after it. */
const NOT_WHOLE = wordSet("else while do case default");
const FEWEST_STAND_INS = 4;

const BODY_START: StandIn = { text: "void x() {", from: 0, to: 0 };
const BODY_END: StandIn = { text: "}", from: 0, to: 0 };

const keptBy = memoize((_parser: CppParser) => new KeptTrees());

/** `for (...)` in front of the brace that ends the outline. It is parsed with an empty statement for its body. */
function foldHead(outline: StandIn[], start: number): void {
  const { text, from } = outline[start] as StandIn;
  const { text: last, to } = outline.at(-2) as StandIn;
  if (text !== "for" || last !== ")" || !closesLast(outline, start + 1)) return;
  const standIns = [...outline.splice(start, outline.length - 1 - start), { text: ";", from: to, to }];
  const fold: Fold = { text: "for(;;)", from, to, standIns, tree: undefined };
  outline.splice(start, 0, fold);
}

/** Whether the parenthesis at `open` stays open up to the one before the brace. */
function closesLast(outline: readonly StandIn[], open: number): boolean {
  let depth = 0;
  for (let at = open; at < outline.length - 2; at++) {
    const { text } = outline[at] as StandIn;
    depth += text === "(" ? 1 : text === ")" ? -1 : 0;
    if (depth === 0) return false;
  }
  return true;
}

/** Folds each run that ends in a semicolon, holds no brace, and stands where a statement can. */
function foldRuns(standIns: readonly StandIn[]): StandIn[] {
  const outline: StandIn[] = [];
  let start = -1;
  let parentheses = 0;
  for (let at = 0; at < standIns.length; at++) {
    const standIn = standIns[at] as StandIn;
    const { text } = standIn;
    outline.push(standIn);
    if (text === "(") parentheses++;
    else if (text === ")") parentheses--;
    else if (text === "{" || text === "}") {
      if (text === "{" && parentheses === 0 && start !== -1) foldHead(outline, start);
      start = parentheses === 0 ? outline.length : -1;
    } else if (text === ";" && parentheses === 0 && start !== -1) {
      const { text: head, from } = outline[start] as StandIn;
      if (outline.length - start >= FEWEST_STAND_INS && !NOT_WHOLE.has(head) && standIns[at + 1]?.text !== "else") {
        const fold: Fold = { text, from, to: standIn.to, standIns: outline.splice(start), tree: undefined };
        outline.push(fold);
      }
      start = outline.length;
    }
  }
  return outline;
}

/** Parses the runs as one block. False unless each is exactly one statement of it. */
function parseTogether(foldsByText: ReadonlyMap<string, readonly Fold[]>, kept: KeptTrees): boolean {
  const block = [BODY_START];
  for (const folds of foldsByText.values()) for (const standIn of folds[0]?.standIns ?? []) block.push(standIn);
  block.push(BODY_END);
  const statements = parseAnew(block)?.children[0]?.children.at(-1)?.children;
  if (statements?.length !== foldsByText.size) return false;
  let first = 1;
  let index = 0;
  for (const [text, folds] of foldsByText) {
    const tree = statements[index++] as ParseNode;
    if (tree.first !== first || tree.last !== first + (folds[0] as Fold).standIns.length - 1) return false;
    first = tree.last + 1;
    kept.keep(text, tree);
    for (const fold of folds) fold.tree = tree;
  }
  return true;
}

/** The stand-ins with their statements folded and parsed. Undefined where there is none, or one does not parse alone. */
export function folded(standIns: readonly StandIn[]): readonly StandIn[] | undefined {
  const outline = foldRuns(standIns);
  if (outline.length === standIns.length) return undefined;
  const kept = keptBy(cppParser());
  const unparsed = new Map<string, Fold[]>();
  for (const fold of outline.filter(isFold)) {
    const text = textOf(fold.standIns);
    fold.tree = kept.get(text);
    if (!fold.tree) addTo(unparsed, text, fold);
  }
  return unparsed.size === 0 || parseTogether(unparsed, kept) ? outline : undefined;
}
