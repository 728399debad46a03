// What an edit to a Metal file can affect: in that file, and in the shaders that include it.

import type { AnalysisContext, DeclarationSpan } from "../../../core/analysis.js";
import { groupBy } from "../../../core/collections.js";
import type { ContextOf, Exposure, FocusedFile } from "../../../core/language-support.js";
import { type Hunk, type OffsetRange, type Revision, type Side, textIn, touches } from "../../../core/revision.js";
import type { SourceFile, Span } from "../../../core/source.js";
import { lex } from "../../../grammars/metal/lexer.js";
import type { Item, TranslationUnit } from "../../../grammars/metal/unit.js";
import {
  affectedIn,
  exposedBy,
  hasDirective,
  MOST_RANGES,
  mentionTest,
  steersAny,
  withMacrosUsing,
  withUsers,
} from "./focus.js";
import { filesIncludedBy, isShader } from "./includes.js";
import { units } from "./index.js";
import { unitOf } from "./unit-cache.js";

const COMMENT_OR_STRING = /\/\/[^\n]*|\/\*[\s\S]*?\*\/|"(?:[^"\\\n]|\\.)*"/g;
const OUR_COMMENT = "forge-lint";
const FILE_WIDE_COMMENT = "forge-lint-disable-file";

/** The functions of the new text, in order. */
type Functions = () => readonly DeclarationSpan[];

const codeIn = (file: SourceFile, range: OffsetRange): string =>
  textIn(file, range).replace(COMMENT_OR_STRING, (found) => (found[0] === '"' ? found : " "));

const depthOf = (code: string): number => code.split("{").length - code.split("}").length;

const wordsOf = (code: string): string[] => code.match(/[A-Za-z_]\w*/g) ?? [];

/** Without the blank lines around it, which would reach into the next declaration. */
function trimmed(file: SourceFile, range: OffsetRange): Span {
  const text = textIn(file, range);
  const start = range.start + Math.max(text.search(/\S/), 0);
  return { file, start, end: start + text.trim().length };
}

/** Whether the text around a hunk is read as before: the hunk opens or closes no comment or block. */
function keepsNesting({ before, after }: Revision, hunk: Hunk): boolean {
  const [removed, added] = [codeIn(before, hunk.before), codeIn(after, hunk.after)];
  return !/\/\*|\*\//.test(`${removed} ${added}`) && depthOf(removed) === depthOf(added);
}

/** Whether the new text alone shows all that a hunk can affect. It does not show who used what was removed. */
function isLocal({ before, after }: Revision, hunk: Hunk, functions: Functions): boolean {
  const removed = codeIn(before, hunk.before);
  const kept = new Set(wordsOf(codeIn(after, hunk.after)));
  if (wordsOf(removed).every((word) => kept.has(word))) return true;
  if (hasDirective(removed)) return false;
  return functions().some(({ at }) => at.file === after && at.start < hunk.after.start && hunk.after.end < at.end);
}

/** A comment to the linter, such as a stated threadgroup size, bears on the function below it. */
function rangeOf({ before, after }: Revision, hunk: Hunk, functions: Functions): Span {
  const span = trimmed(after, hunk.after);
  const isToUs = textIn(before, hunk.before).includes(OUR_COMMENT) || textIn(after, span).includes(OUR_COMMENT);
  const below = isToUs ? functions().find(({ at }) => at.file === after && at.end >= span.end) : undefined;
  return { ...span, end: Math.max(span.end, below?.at.start ?? 0) };
}

/** Undefined where the edit may affect any part of the file. */
export function focusOf(revision: Revision, functions: Functions): Span[] | undefined {
  const isContained = (hunk: Hunk): boolean =>
    keepsNesting(revision, hunk) &&
    isLocal(revision, hunk, functions) &&
    !textIn(revision.before, hunk.before).includes(FILE_WIDE_COMMENT);
  return revision.hunks.every(isContained) ? revision.hunks.map((it) => rangeOf(revision, it, functions)) : undefined;
}

/** `isFocused` says that the new text shows all that was removed, which spares preprocessing the earlier one. */
export function exposureOf(revision: Revision, isFocused: boolean, contextOf: ContextOf): Exposure {
  if (!revision.hunks.every((hunk) => keepsNesting(revision, hunk))) return "anything";
  const exposedOn = (side: Side): Exposure => {
    const file = revision[side];
    const focus = revision.hunks.map((hunk) => trimmed(file, hunk[side]));
    const { views } = contextOf(side, focus).get(units);
    return exposedBy(
      file,
      views.map(({ unit }) => affectedIn(unit, file, focus)),
    );
  };
  const after = exposedOn("after");
  if (isFocused || after === "anything") return after;
  const before = exposedOn("before");
  return before === "anything" ? before : new Set([...after, ...before]);
}

/** Where a unit uses some names, directly or not. Undefined where that can be anywhere. */
function usesIn(unit: TranslationUnit, names: ReadonlySet<string>, edited: string): Span[] | undefined {
  const all = new Set([unit.main, ...unit.includes.flatMap(({ file }) => file ?? [])]);
  const files = [...all].filter(({ path }) => path !== edited);
  const directives = files.flatMap((file) => lex(file).directives);
  const words = withMacrosUsing(names, directives);
  if (!words || steersAny(words, directives)) return undefined;

  // A macro leaves no word in the items, so its uses are found in the text.
  const written = new Map(files.map((file) => [file, lex(file).tokens.matching(words)]));
  const isAtUse = ({ span }: Item): boolean => {
    const tokens = written.get(span.file) ?? [];
    return tokens.length > MOST_RANGES || tokens.some((token) => touches(token, span));
  };
  const users = unit.items.filter((item) => item.mentions(names) || isAtUse(item));
  const affected = withUsers(users, unit.items);
  if (!affected) return undefined;

  const reached = new Set([...words, ...[...affected].flatMap((item) => item.names)]);
  const skipped = unit.skipped.filter(({ at, holdsCode }) => holdsCode && at.file.path !== edited);
  const inSkipped = [...groupBy(skipped, ({ at }) => at.file)].flatMap(([file, branches]) =>
    lex(file)
      .tokens.matching(reached)
      .filter((token) => branches.some(({ at }) => touches(at, token))),
  );
  return [...[...affected].map((item) => item.span), ...inSkipped];
}

/** A header may use what a shader included before it, so a shader's other headers count too. */
export function affectedThrough(context: AnalysisContext, edited: string, exposure: Exposure): FocusedFile[] {
  const { file, project } = context;
  const settings = context.settings.metal;
  if (!isShader(file.path)) return exposure === "anything" ? [{ path: file.path, focus: undefined }] : [];
  const others = filesIncludedBy(file, project, settings).filter(({ path }) => path !== edited);
  const whole = others.map(({ path }) => ({ path, focus: undefined }));
  if (exposure === "anything") return whole;
  if (!others.some(mentionTest(exposure))) return [];

  const uses = usesIn(unitOf(file, { file, project, settings }), exposure, edited);
  if (!uses) return whole;
  return [...groupBy(uses, (at) => at.file)].map(([user, spans]) => {
    // One use of a macro can give thousands of items.
    const focus = [...new Map(spans.map(({ start, end }) => [start, { file: user, start, end }])).values()];
    return { path: user.path, focus: focus.length > MOST_RANGES ? undefined : focus };
  });
}
