// The macros of a host file that use a variable of the place where they are expanded.
import { memoize, memoizeWeakly } from "../../../core/memo.js";
import type { SourceFile } from "../../../core/source.js";

/** A C macro ends with its last continued line, and a Rust macro at a brace that is indented as its head is. */
const DEFINITION =
  /^[ \t]*#[ \t]*define[ \t]+(\w+)(\([^)\n]*\))?((?:\\\r?\n|.)*)|^([ \t]*)macro_rules! *(\w+)(.*\}[ \t]*\r?$|[\s\S]{0,4000}?\n\4\})/gm;

export const hasWord = (text: string, word: string): boolean =>
  text.includes(word) && text.split(/[^\w$]+/).includes(word);

const usersIn = memoizeWeakly(({ text }: SourceFile) => {
  const macros = Array.from(text.matchAll(DEFINITION), ([, name, parameters = "", body, , rustName, rustBody]) => ({
    name: name ?? rustName ?? "",
    parameters,
    body: body ?? rustBody ?? "",
  }));
  return memoize((word: string): readonly string[] =>
    macros.filter(({ parameters, body }) => hasWord(body, word) && !hasWord(parameters, word)).map(({ name }) => name),
  );
});

export const macrosUsing = (file: SourceFile, variable: string): readonly string[] => usersIn(file)(variable);
