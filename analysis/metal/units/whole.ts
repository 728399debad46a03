// Whether a unit holds all the text that the compiler is given.
import type { SourceFile } from "../../../core/source.js";
import type { Item, TranslationUnit } from "../../../grammars/metal/unit.js";
import { isShader } from "./includes.js";

/** For a file that is known to be Metal, comments and all. What follows the qualifier may be a macro's. */
const ENTRY_POINT = /^[ \t]*(?:kernel|vertex|fragment)\s+[\w:]|\[\[\s*(?:kernel|vertex|fragment|mesh|object)\s*[\],]/m;
const STATEMENT = /^(?:(?:if|for|while|switch) \(|do \{|return |\w+ (?:\[ (?!\[)|[-+*]?= ))/;
/** A library that writes the signature names each argument after its attribute. */
const THREAD_ARGUMENT = /(?<!\[ \[ )\b(?:thread|threadgroup|simdgroup)_(?:position|index)_in_\w+/;

export const holdsEntryPoint = (text: string): boolean => ENTRY_POINT.test(text);

export const missingIncludes = (unit: TranslationUnit): TranslationUnit["includes"] =>
  unit.includes.filter((include) => !include.file && !include.isSystem);

/** Whether the compiler is given this text, as against a header. One that a host puts together always is. */
export const isMain = (file: SourceFile): boolean => file.map !== undefined || isShader(file.path);

/**
 * Only in a whole unit is a name that is not found evidence of a mistake. A header alone is not whole, nor a shader
 * that lost an include, nor one without the library, which a host must be adding along with who knows what.
 */
export const isWhole = (unit: TranslationUnit): boolean =>
  isMain(unit.main) &&
  unit.main.embedding?.extent !== "part" &&
  (unit.main.embedding?.extent === "whole" || unit.includes.some(({ isSystem }) => isSystem)) &&
  missingIncludes(unit).length === 0;

/** Told from the text alone, before any parse. */
export const mayBeBareBody = (text: string): boolean =>
  !holdsEntryPoint(text) && !text.includes("<metal_") && THREAD_ARGUMENT.test(text);

/** Whether the main file is the inside of a kernel, for a library such as MLX to wrap: statements, and no function. */
export function isBareBody({ main, items, includes, prelude }: TranslationUnit): boolean {
  if (includes.some(({ at, isSystem }) => isSystem && (!prelude || at.file === main)) || holdsEntryPoint(main.text))
    return false;
  const isStatement = (item: Item): boolean => STATEMENT.test(item.text());
  const isFunction = (item: Item): boolean => !isStatement(item) && item.definedFunctions().length > 0;
  const showsBody = (item: Item): boolean => isStatement(item) || THREAD_ARGUMENT.test(item.text());
  const first = items.find((item) => item.span.file === main && (isFunction(item) || showsBody(item)));
  return first !== undefined && !isFunction(first);
}

/** Apple's other frameworks bring directives and names of their own, which are not known here. */
export const includesFramework = (unit: TranslationUnit): boolean =>
  unit.includes.some(({ isSystem, name }) => isSystem && /^[A-Z]\w+\//.test(name));

export const includesSimd = (unit: TranslationUnit): boolean =>
  unit.includes.some(({ isSystem, name }) => isSystem && name.startsWith("simd/"));
