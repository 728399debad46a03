// The edit that puts a missing barrier in, where that can be done without disturbing the text around it.

import type { Fix } from "../../../core/diagnostic.js";
import { memoizeWeakly } from "../../../core/memo.js";
import type { SourceFile } from "../../../core/source.js";
import type { Witnessed } from "./hazards.js";
import { isCertain } from "./wording.js";

export const BARRIER = "threadgroup_barrier(mem_flags::mem_threadgroup)";
const QUALIFIED_BARRIER = "metal::threadgroup_barrier(metal::mem_flags::mem_threadgroup)";

const NEXT_LINE = "forge-lint-disable-next-line";
const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;

/** The text with its comments blanked, and the offset of its using-directive. */
const codeOf = memoizeWeakly(({ text }: SourceFile): { readonly code: string; readonly directiveAt: number } => {
  const code = text.replace(COMMENT, (comment) => " ".repeat(comment.length));
  return { code, directiveAt: code.search(/^using namespace metal;/m) };
});

const lineStartOf = (text: string, offset: number): number => (offset > 0 ? text.lastIndexOf("\n", offset - 1) + 1 : 0);

/** A suppression of the next line must stay with its statement. */
function insertionBefore(file: SourceFile, start: number): { offset: number; separator: string } {
  const { text } = file;
  const lineStart = lineStartOf(text, start);
  const lead = text.slice(lineStart, start);
  if (lead.trim() !== "") return { offset: start, separator: " " };
  const aboveStart = lineStartOf(text, lineStart - 1);
  const above = text.slice(aboveStart, lineStart);
  const commentStart = above.trimEnd().endsWith("*/") ? text.lastIndexOf("/*", lineStart) : aboveStart;
  if (!text.slice(commentStart, lineStart).includes(NEXT_LINE)) return { offset: start, separator: `\n${lead}` };
  const indent = /^[ \t]*(?=\/[/*])/.exec(above)?.[0];
  const hasCode = codeOf(file).code.slice(aboveStart, lineStart).trim() !== "";
  return indent === undefined || hasCode || commentStart < aboveStart
    ? { offset: start, separator: " " }
    : { offset: aboveStart + indent.length, separator: `\n${indent}` };
}

export function barrierFix(race: Witnessed<"race">): Fix | undefined {
  const { remedy } = race;
  if (remedy.kind !== "before" || !remedy.isInBlock) return undefined;
  const { statement, isInEntry } = remedy;
  const isInMacro = [statement, race.first.at, race.second.at].some(
    ({ expandedAt }) =>
      expandedAt?.file === statement.file && expandedAt.start <= statement.start && statement.start < expandedAt.end,
  );
  const { file, start } = statement;
  const { code, directiveAt } = codeOf(file);
  // Anything else in front, such as an unrolling pragma, belongs to the statement.
  if (isInMacro || !";{}".includes(code.slice(0, start).trimEnd().at(-1) ?? "?")) return undefined;
  const call = directiveAt !== -1 && directiveAt < start ? BARRIER : QUALIFIED_BARRIER;
  const { offset, separator } = insertionBefore(file, start);
  const edit = { at: { ...statement, start: offset, end: offset }, text: `${call};${separator}` };
  return { title: "Insert the barrier", safe: isInEntry && isCertain(race), edits: [edit] };
}
