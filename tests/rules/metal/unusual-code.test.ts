import { expect, it } from "vitest";
import { metalRules } from "../../../rules/metal/index.js";
import { lint } from "../../support/lint.js";

const shader = (declarations, body) => `#include <metal_stdlib>
using namespace metal;
${declarations}
kernel void k(device float* out, constant uint& n) {
${body}
}`;
const reportsOn = async (declarations, body) =>
  (await lint(metalRules, shader(declarations, body))).diagnostics
    .filter(({ severity }) => severity !== "note")
    .map(({ message }) => message);

it.each([
  ["a declarator in parentheses", "", "int(y); y = 1; float (z) = 2; void(n); out[y] = z;"],
  [
    "a call of a function that shares its name with a type",
    "namespace ops { struct zero {}; } void zero(thread float& x) { x = 0; }",
    "float sum; zero(sum); out[0] = sum;",
  ],
  [
    "a function as a condition",
    "template <class T> bool fits() { return true; }",
    "bool has = fits<int>; out[has && fits<half>] = 0;",
  ],
  [
    "an elaborated type",
    "struct Pair { float a; }; enum Side { Left }; float first(struct Pair p, enum Side s) { return p.a + s; }",
    "struct Pair p = {1}; out[0] = first(p, Left);",
  ],
  [
    "declarations before the first case",
    "",
    "switch (n) { using Real = float; Real x; case 0: x = 1; out[0] = x; break; default: x = Real(2); out[1] = x; }",
  ],
  ["assignments spelled as words", "", "uint x = n; x and_eq 3; x or_eq 4; x xor_eq 1; out[x] = 0;"],
  [
    "the keywords of a type in any order",
    "",
    `int long a = n; char signed b = 1; int short c = 2; unsigned const int d = 3; out[a + b + c + d] = 0;
     static_assert(sizeof(a) == 8 && sizeof(b) == 1 && sizeof(c) == 2 && sizeof(short const int) == 2, "");`,
  ],
  ["padding among bit-fields", "struct Flags { uint low : 3, : 2, high : 3; };", "Flags f = {}; out[f.high] = 0;"],
  ["an attribute's namespace", "[[using clang: always_inline]] float one() { return 1; }", "out[0] = one();"],
  [
    "a bit-field with no name",
    "struct Flags { uint low : 3; uint : 5; int : 0; };",
    "Flags f; f.low = 1; out[f.low] = 0;",
  ],
  [
    "an inline namespace",
    "namespace noise { inline namespace v2 { float at(float x) { return x; } } } using namespace noise::v2;",
    "out[0] = noise::at(1) + noise::v2::at(2) + at(3);",
  ],
  [
    "a capture that declares a variable",
    "",
    "float sum = 0; auto add = [&total = sum, k = 2.0f](float v) { total += v * k; }; add(1); out[0] = sum;",
  ],
  [
    "a choice between functions",
    "float up(float x) { return x; } float down(float x) { return -x; }",
    "auto f = n ? up : down; out[0] = f(1);",
  ],
  [
    "decltype(auto)",
    "decltype(auto) first(device float* p) { return p[0]; }",
    "first(out) = 1; decltype(auto) second = out[1]; device float* p = &second; *p = 2;",
  ],
  [
    "a built-in that takes a type",
    "struct Pair { float a, b; };",
    "out[__builtin_offsetof(Pair, b)] = __builtin_astype(n, float) + __builtin_bit_cast(float, n) + __is_same(int, uint);",
  ],
  [
    "a vector made by an attribute",
    `typedef float Three __attribute__((ext_vector_type(3)));
     typedef __attribute__((__ext_vector_type__(8))) float Eight;
     template <int N> using Some = float __attribute__((ext_vector_type(N)));`,
    "Three a = float3(1); Eight b = 0; Some<2> c = a.xy; out[0] = length(a) + b.s7 + c.y;",
  ],
  [
    "assertions that hold",
    `struct __attribute__((packed)) Block { half scale; uint bits; };
     struct Wide { float4 a; float b; }; struct Wider : Wide { float c; };
     static_assert(sizeof(Block) == 6 && sizeof(Wider) == 48, "layout");`,
    "static_assert(sizeof(float3) == 16);",
  ],
  [
    "assertions whose value is not worked out",
    `typedef float4 __attribute__((aligned(4))) Loose; struct Row { float a; Loose b; };
     constant constexpr ulong ALL = 0xFFFFFFFFFFFFFFFFul;`,
    `static_assert(sizeof(Row) == 20); static_assert(sizeof("abc") == 4);
     static_assert(ALL != ALL - 1); static_assert((1ul << 63) > 0); static_assert(16777217.0f == 16777216.0f);`,
  ],
  ["a lambda with any number of arguments", "", "auto sum = [](auto... x) { return (x + ...); }; out[0] = sum(1, 2);"],
  [
    "a deduction guide",
    "template <class T> struct Box { T v; }; template <class T> Box(T) -> Box<T>;",
    "Box b{1.0f}; out[0] = b.v;",
  ],
  [
    "the library's macros on an argument",
    "void put(memory_order order) METAL_CONST_ARG(order) METAL_VALID_STORE_ORDER(order) {}",
    "",
  ],
  [
    "an assertion under a packing pragma",
    '#pragma pack(push, 1)\nstruct Block { half scale; uint bits; };\n#pragma pack(pop)\nstatic_assert(sizeof(Block) == 6, "");',
    "",
  ],
  [
    "a false assertion in what is never instantiated",
    `template <typename T> T unused(T x) { static_assert(false, ""); return x; }
     template <int N> int pick() { if constexpr (N > 0) return N; else static_assert(N > 0, ""); }`,
    "out[pick<1>()] = 0;",
  ],
  [
    "a name of the library's that an inner scope hides",
    "constant float bias = 1; namespace own { constant int level = 1; int get() { return level; } }",
    "float filter = ::bias; out[own::get()] = filter;",
  ],
  ["a name that the library may lack", "constant bool forward = true;", "out[forward] = 0;"],
  [
    "another overload of a function of the library",
    "int saturate(int x) { return x; } float3 reflect(float3 v) { return -v; }",
    "out[saturate(1)] = saturate(reflect(float3(1)).x);",
  ],
])("accepts %s", async (_, declarations, body) => {
  expect(await reportsOn(declarations, body)).toEqual([]);
});

it.each([
  ["", "static_assert(sizeof(float3) == 12);", "Here `sizeof(float3)` is 16."],
  [
    'template <int N> int half_of() { static_assert(N % 2 == 0, ""); return N / 2; }',
    "out[half_of<3>()] = 0;",
    "is false",
  ],
  ["constant float bias = 1;", "out[0] = bias; out[1] = bias;", "`metal::bias`"],
  ["struct filter { float gain; };", "filter f = {1}; out[0] = f.gain;", "`metal::filter`"],
  [
    "float sign(float x) { return x < 0 ? -1 : 1; }",
    "out[0] = sign(out[1]) + sign(out[2]);",
    "so does Metal's library",
  ],
  ["", "constant float weights[2] = {1, 2}; out[0] = weights[n];", "Write `const` or `constexpr`"],
  ["", "out[0] = dot(int3(n), int3(1));", "`float3(...)`"],
  ["", "static_cast<device float4*>(out)[0] = 0;", "Use `reinterpret_cast`"],
  ["", "simdgroup_matrix<float, 16, 16> tile; simdgroup_store(tile, out, 16);", "8 columns and 8 rows"],
  ["", "int short = 1;", "`short` is a reserved word"],
  ["", "unsigned const int d = 3; d = n;", "const"],
  ["", "float8 wide = 0;", "2, 3 or 4 components"],
  ["struct Pair { float a, b; };", "out[0] = Pair(1, 2).a;", "in braces"],
  ["kernel void other(uint lane [[simd_lane_id]]) {}", "", "Did you mean `[[thread_index_in_simdgroup]]`?"],
])("refuses, once: %s %s", async (declarations, body, says) => {
  expect(await reportsOn(declarations, body)).toEqual([expect.stringContaining(says)]);
});
