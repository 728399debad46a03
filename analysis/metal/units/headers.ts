// Tells a header that holds Metal from an ordinary C++ one.
import type { MetalSettings } from "../../../core/analysis.js";
import { isLimitExceeded } from "../../../core/limit.js";
import { memoizeWeakly } from "../../../core/memo.js";
import type { Project } from "../../../core/project.js";
import type { SourceFile } from "../../../core/source.js";
import { lex } from "../../../grammars/metal/lexer.js";
import { LIMITS } from "../../../grammars/metal/limits.js";
import { spell, type Token } from "../../../grammars/metal/tokens.js";
import { HOST_INCLUDE, isShader } from "./includes.js";
import { isReachedByShader } from "./reach.js";
import { holdsEntryPoint } from "./whole.js";

/** Text that only Metal has. Strings and comments may hold it too, so a match must be confirmed on tokens. */
const SIGN =
  /<metal_[a-z]+>|\bmetal::(?:vec|simd|precise|fast|enable_if)|\[\[\s*(?:kernel|stage_in|buffer\s*\(|texture\s*\(|thread(?:group)?_(?:position|index)_in)|\bkernel\s+void\s+\w+\s*\(|\b(?:threadgroup|simdgroup)_barrier\s*\(|\b(?:device|threadgroup)\s+(?:const\s+)?\w+\s*[*&]|\bMETAL_FUNC\b/;

/** Host code has namespaces of that name too, so this counts only beside no header that surely is the host's. */
const DIRECTIVE = /\bnamespace\s+metal\s*;/;

/** OpenCL also writes `kernel void`, and host code has namespaces called `metal`. */
const HOST_SIGN = /\bstd::|\bget_(?:global|local)_id\b|@(?:interface|protocol)\b|\b__(?:global|device)__\b/;

const joined = (tokens: readonly Token[]): string => spell(tokens.filter(({ kind }) => kind !== "string"));

function codeOf(file: SourceFile): string {
  const { tokens, directives } = lex(file);
  return [joined(tokens.slice()), ...directives.map(({ operands }) => joined(operands))].join("\n");
}

function showsMetal(code: string): boolean {
  const isShared = code.includes("__METAL");
  if (!isShared && HOST_SIGN.test(code)) return false;
  return SIGN.test(code) || (DIRECTIVE.test(code) && (isShared || !HOST_INCLUDE.test(code)));
}

/** Whether it includes a header of the host's in every build, so that no shader can include it. */
export function needsHostHeader(file: SourceFile): boolean {
  const { directives } = lex(file);
  const [first, second] = directives;
  let depth = first?.name === "ifndef" && second?.name === "define" ? -1 : 0;
  return directives.some(({ name, operands }) => {
    if (name.startsWith("if")) depth++;
    else if (name === "endif") depth--;
    return depth <= 0 && (name === "include" || name === "import") && HOST_INCLUDE.test(spell(operands));
  });
}

/** A file that is too large to tell is taken for Metal, so that it is refused aloud. */
const isConfirmed = memoizeWeakly((file: SourceFile): boolean => {
  try {
    if (lex(file).tokens.length > LIMITS.parsedInUnit) return true;
    const code = codeOf(file);
    return showsMetal(code) && !(code.includes("__METAL") && !holdsEntryPoint(code) && needsHostHeader(file));
  } catch (error) {
    if (isLimitExceeded(error)) return true;
    throw error;
  }
});

/** Whether a file is Metal: a shader, a header that a shader includes, or one whose own code shows it. */
export function holdsMetal(file: SourceFile, project: Project, settings: MetalSettings): boolean {
  if (isShader(file.path) || settings.prelude?.includes(file.path)) return true;
  if ((SIGN.test(file.text) || DIRECTIVE.test(file.text)) && isConfirmed(file)) return true;
  return isReachedByShader(file.path, project, settings);
}
