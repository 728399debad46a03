import type { SourceFile } from "../../core/source.js";
import { Char } from "./characters.js";
import { segmentsOf } from "./name.js";
import { endOfBlockComment, endOfLine, endOfName, startsPart, UNCLOSED } from "./scanning.js";

export interface Import {
  /** The module's name as path segments. */
  readonly path: readonly string[];
  /** `import all` also gives access to private declarations. */
  readonly all: boolean;
}

const HEADER_WORDS = ["module", "prelude", "public", "meta", "import", "all"];

/** The first offset from `start` on that is neither white space nor in a comment. */
function startOfCode(text: string, start: number): number {
  let at = start;
  while (at !== UNCLOSED && at < text.length) {
    const code = text.charCodeAt(at);
    if (code <= Char.Space || code === Char.NoBreakSpace) at++;
    else if (text.startsWith("--", at)) at = endOfLine(text, at);
    else if (text.startsWith("/-", at)) at = endOfBlockComment(text, at);
    else return at;
  }
  return text.length;
}

/** Reads no further than the header, so a file that is only imported need not be lexed. */
export function importsOf({ text }: SourceFile): Import[] {
  const imports: Import[] = [];
  let previous = "";
  for (let at = startOfCode(text, 0); startsPart(text, at); at = startOfCode(text, at + previous.length)) {
    const end = endOfName(text, at);
    if (end === UNCLOSED) break;
    const word = text.slice(at, end);
    if (word !== "all" && (previous === "import" || previous === "all")) {
      imports.push({ path: segmentsOf(word), all: previous === "all" });
    } else if (!HEADER_WORDS.includes(word)) break;
    previous = word;
  }
  return imports;
}
