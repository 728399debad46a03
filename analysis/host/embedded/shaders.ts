// Whole shaders in strings: those that a call compiles, and those that are plainly Metal wherever they go.

import { placeKey, type Span } from "../../../core/source.js";
import type { Call, Node } from "../../../grammars/host/syntax.js";
import { lastName } from "../../../grammars/host/walk.js";
import type { Evaluator } from "../evaluator.js";
import { MOST_ITEMS } from "../operators.js";
import { charactersOf } from "../text.js";
import type { Text } from "../values.js";
import { StandIns } from "./holes.js";
import { definesMacros, macrosFor, typeSwitchesFor } from "./macros.js";
import { bringsLibrary, codeOf, hasEntryPoint, isBalanced, quotesCode, startsWithDeclaration } from "./signs.js";
import { type Variant, writtenIn } from "./variant.js";

const COMPILERS =
  /^(?:_?(?:mps_)?compile_?[sS]hader|makeLibrary|newLibrary(?:WithSource\w*)?|new_library_with_source)$/;

/** The text that a call compiles as Metal, if it does so. */
export function compiledBy({ callee, arguments: given }: Call): Node | undefined {
  const [name = "", [first]] = [lastName(callee), given];
  if (!first || !COMPILERS.test(name)) return undefined;
  if (/shader$/i.test(name))
    return /mps/.test(callee.at.file.text.slice(callee.at.start, callee.at.end)) ||
      /torch\.mps import/.test(callee.at.file.text)
      ? first.value
      : undefined;
  const isOfText = name === "makeLibrary" ? first.label === "source" : name !== "newLibrary" || given.length === 3;
  return isOfText ? first.value : undefined;
}

/** A text as a shader. Undefined for a fragment, a host's source or endless copies. `isCompiled`: the compiler is seen to get it. */
export function shaderOf(evaluator: Evaluator, text: Text, at: Span, isCompiled: boolean): Variant | undefined {
  const written = writtenIn(text);
  if (written.length > MOST_ITEMS * new Set(written.map(placeKey)).size) return undefined;
  const characters = charactersOf(text);
  if (!isCompiled && quotesCode(characters)) return undefined;
  const code = codeOf(characters);
  const isKnown = !code.includes("\ufffc");
  if (!(isCompiled && isKnown) && !(isBalanced(code) && startsWithDeclaration(code))) return undefined;
  const standIns = new StandIns(evaluator);
  const { pieces } = standIns.fill(text);
  const standsAlone = isCompiled || (bringsLibrary(code) && hasEntryPoint(code));
  const isPart = standIns.hidesCode || !standsAlone;
  const extent = isPart ? "part" : isCompiled && !definesMacros(at.file) ? "whole" : "presumed";
  for (const [name, value] of extent === "whole" ? [] : macrosFor(evaluator.project, code)) standIns.guess(name, value);
  const switches = extent === "whole" ? "" : typeSwitchesFor(evaluator.project, code);
  return {
    pieces: switches ? [{ kind: "generated", text: switches }, ...pieces] : pieces,
    embedding: { ...standIns.described(), at, extent },
    conditions: evaluator.path.guesses,
    hidesCode: standIns.hidesCode,
  };
}
