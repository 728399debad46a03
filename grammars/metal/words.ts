// The words that the language gives a meaning.
import { wordSet } from "../../core/words.js";
import type { AddressSpace } from "./tree.js";

const ADDRESS_SPACES = wordSet("device constant thread threadgroup threadgroup_imageblock ray_data object_data");

export const isAddressSpace = (word: string): word is AddressSpace => ADDRESS_SPACES.has(word);

export const ENTRY_KEYWORDS = wordSet("kernel vertex fragment");

export const QUALIFIERS = new Set([...ADDRESS_SPACES, ...wordSet("const volatile __restrict __restrict__")]);

export const SPECIFIERS = wordSet(
  "static inline constexpr extern explicit friend virtual mutable register thread_local __inline __inline__",
);

export const CLASS_KEYS = wordSet("struct class union");

/** Those that combine into one type, as in `unsigned long int`. */
export const TYPE_KEYWORDS = wordSet("void bool char short int long signed unsigned float double auto");

/** Each takes parentheses, and the whole is an annotation that the grammar need not see. */
export const ANNOTATIONS = wordSet("__attribute__ __attribute alignas __declspec coherent __asm __asm__ asm");

export const TYPE_OPERATORS = wordSet("decltype __typeof__ __typeof typeof");

export const SIZE_OPERATORS = wordSet("sizeof alignof __alignof__");

/** The compiler's own functions that take a type among their arguments, with the position of the value, if any. */
export const TYPE_BUILT_INS: ReadonlyMap<string, number | undefined> = new Map([
  ["__builtin_astype", 0],
  ["__builtin_convertvector", 0],
  ["__builtin_bit_cast", 1],
  ...[...wordSet("__builtin_offsetof __is_same __is_base_of __is_enum __is_class __is_convertible")].map(
    (name) => [name, undefined] as const,
  ),
]);

export const CASTS = wordSet("static_cast reinterpret_cast const_cast dynamic_cast");

const WORD_OPERATORS = new Map([
  ...Object.entries({ and: "&&", or: "||", not: "!", xor: "^", bitand: "&", bitor: "|", compl: "~" }),
  ...Object.entries({ not_eq: "!=", and_eq: "&=", or_eq: "|=", xor_eq: "^=" }),
]);

/** `&&` for `and`; any other text as it is. */
export const asSymbol = (operator: string): string => WORD_OPERATORS.get(operator) ?? operator;

/** The keywords that give statements and declarations their shape. */
export const STRUCTURE_KEYWORDS = wordSet(`if else for while do switch case default return break continue goto
  struct class union enum typedef using namespace template static_assert public private protected
  new delete throw try catch noexcept ${[...WORD_OPERATORS.keys()].join(" ")}`);

const RESERVED = new Set([...STRUCTURE_KEYWORDS, ...QUALIFIERS, ...SPECIFIERS, ...ENTRY_KEYWORDS]);

export const isReserved = (word: string): boolean => RESERVED.has(word);

const BUILT_IN_TYPE =
  /^(?:(?:packed_|simdgroup_|vector_|matrix_|simd_|atomic_)?(?:bool|u?char|u?short|u?int|u?long|half|bfloat|float|double)(?:\d+(?:x\d)?)?|u?int(?:\d+|ptr)_t|size_t|ptrdiff_t|sampler)$/;

export const isBuiltInType = (word: string): boolean => TYPE_KEYWORDS.has(word) || BUILT_IN_TYPE.test(word);

/** Library templates whose arguments can hold `&&`, `||` or `?`, and so look like a comparison. */
export const LIBRARY_TEMPLATES = new Set([
  ...CASTS,
  ...wordSet(`enable_if enable_if_t conditional conditional_t bool_constant integral_constant
    vec packed_vec matrix array simdgroup_matrix as_type`),
]);
