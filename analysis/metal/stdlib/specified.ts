// The description errs towards having a name, so that no use is refused wrongly. These names are certain.
import { wordSet } from "../../../core/words.js";

/** Everyday words that the specification gives namespace `metal` in every version. A shader may well choose them too. */
const SPECIFIED =
  wordSet(`abs ceil floor fract round trunc sign saturate sqrt rsqrt exp exp2 log log2 log10 pow fmod fma
  sin cos tan asin acos atan atan2 sinh cosh tanh min max clamp mix step smoothstep select any all isnan isinf isfinite
  length length_squared distance distance_squared normalize dot cross reflect refract faceforward transpose determinant
  rotate popcount access address array bias component coord filter level matrix sampler`);

/** Whether a declaration of the project under this name certainly meets one of the library's. */
export const isSurelyInLibrary = (name: string): boolean => SPECIFIED.has(name);
