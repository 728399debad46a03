// Tells Metal in a string from prose and from the other shading languages.

const LIBRARY = /^[ \t]*#[ \t]*(?:include|import)[ \t]*<metal_\w+>|^[ \t]*using namespace metal;/m;
/** A whole head, since a string may be a message that starts with "kernel". A string may also be one long line. */
const ENTRY_POINT =
  /(?:^[ \t]*|[;}\]] *)(?:kernel|vertex|fragment)\s+[\w:<>\ufffc]+\s+[\w\ufffc]+\s*\(|\[\[\s*(?:kernel|vertex|fragment|mesh|object)\s*[\],]/m;
const OWN_WORD =
  /\[\[\s*(?:buffer\s*\(|texture\s*\(|stage_in|position)|\b\w+_(?:position|index)_in_(?:grid|threadgroup|simdgroup)\b|\b(?:threadgroup|simdgroup)_barrier\s*\(|\bmetal::\w+[(<]|\bMETAL_FUNC\b|\b(?:device|threadgroup|constant) +(?:const +)?\w+ *[*&]|\bsimd(?:group)?_(?:sum|max|shuffle\w*|load|store)\(/;
const OTHER_LANGUAGE =
  /__(?:kernel|global|device|shared)(?:__)?\b|\bget_(?:global|local)_id\b|^[ \t]*#version\b|\bgl_[A-Z]/m;
/** Fenced code is a document's, and a line of words with a full stop is a sentence. */
const PROSE = /^[ \t]*(?:```|>>> |[A-Z][a-z]* (?:[\w'`()-]+[,:]? ){3,}[\w`)]+[.:]$)/m;

/** With spaces for its comments and the insides of its strings, so that offsets stay. */
export const codeOf = (text: string): string =>
  text.replace(/\/\/[^\n]*|\/\*.*?(?:\*\/|$)|"[^"\n]*"/gs, (found) => found.replace(/[^\n]/g, " "));

/** Its group has what opens a literal of many lines. The rest skips comments and plain strings. */
const LONG_LITERAL = /(R"\w*\(|\br#+"|"""|'''|[=(] *"\\?\r?\n)|\/\/[^\n]*|\/\*.*?(?:\*\/|$)|"[^"\n]*"/gs;

/** Metal has no such literals. So the text is a host's source, as a generator writes it, and its Metal is only quoted. */
export const quotesCode = (text: string): boolean => [...text.matchAll(LONG_LITERAL)].some(([, opener]) => opener);

/** A text that only adds one header, such as `<metal_tensor>`, gets the rest from another. */
export const bringsLibrary = (code: string): boolean =>
  LIBRARY.test(code) && /<metal_stdlib>|using namespace metal;|\bmetal::/.test(code);

export const hasEntryPoint = (code: string): boolean => ENTRY_POINT.test(code);

/** Whether some code, which may be a fragment, is plainly Metal. */
export function isMetal(code: string): boolean {
  if (PROSE.test(code) || !/[;{]/.test(code)) return false;
  return LIBRARY.test(code) || (!OTHER_LANGUAGE.test(code) && (OWN_WORD.test(code) || hasEntryPoint(code)));
}

/** The branches of an `#if` may each open a brace, so a text that has some counts as balanced. */
export function isBalanced(code: string): boolean {
  if (/^[ \t]*#[ \t]*el(?:se|if)\b/m.test(code) && /\}[\s\ufffc]*(?:#\s*endif\s*)*$/.test(code)) return true;
  let depth = 0;
  for (const [bracket] of code.matchAll(/[{}]/g)) {
    depth += bracket === "{" ? 1 : -1;
    if (depth < 0) return false;
  }
  return depth === 0;
}

/** Whether it starts as a file does, and not with a statement or in the middle of a list. */
export const startsWithDeclaration = (code: string): boolean =>
  /^[\s\ufffc]*(?:#|\[\[|(?:using|template|typedef|struct|enum|namespace|inline|static|constant|kernel|vertex|fragment|METAL_FUNC)\b|\w+\s+\w+\s*\([^;{]*\)\s*\{)/.test(
    code,
  );

/** MLX names each of a kernel's arguments after its attribute. */
export const THREAD_ARGUMENT = /(?<!\[\[ ?)\b\w+_(?:position|index)_in_\w+/;

/** Whether some Metal is a shader or a header, or the start of one. */
export const opensShader = (code: string): boolean =>
  hasEntryPoint(code) || LIBRARY.test(code) || /^\s*(?:template|inline|static|METAL_FUNC)\b/.test(code);
