// A constant is either right or not known: a wrong one would fail a true `static_assert`.
import { expect, test } from "vitest";
import { constantOf } from "../../../../analysis/metal/sema/index.js";
import { checkExpressions } from "./checking.js";

const DECLARATIONS = `
constant char NAME[] = {"abc"};
struct Tag {};
struct Tagged : Tag { Tag tag; };
struct Link { thread int& to; };
struct Cursor { thread int* at; };
struct Count { int n; constexpr void add() { n++; } };
template <typename T> constexpr thread T& same(thread T& it) { return it; }`;

const constantIn = (expression: string, more = "") =>
  constantOf(checkExpressions(DECLARATIONS + more, "", [expression])[0].expression, "exact");
const resultOf = (statements: string) => constantIn("f()", `constexpr int f() { ${statements} }`);

test.each([
  ["popcount(ulong(5) << 40)", 2],
  ["popcount(short(-1))", 16],
  ["clz(ulong(1) << 40)", 23],
  ["clz(short(-1))", 0],
  ["clz(uchar(0))", 8],
  ["ctz(ulong(1) << 40)", 40],
  ["ctz(0u)", 32],
  ["reverse_bits(ushort(1))", 32768],
  ["sizeof(NAME)", undefined],
  ["sizeof(Tagged)", undefined],
])("`%s` is %s", (expression, value) => {
  expect(constantIn(expression)).toBe(value);
});

test.each([
  ["int x = -4; x /= 2u; return x;", 2147483646],
  ["uchar x = 200; x /= -2; return x;", 156],
  ["int x = -8; x >>= 1u; return x;", -4],
  ["int a = 1; thread int& r = a; r = 3; return a;", 3],
  ["Count c{1}; c.add(); return c.n;", 2],
  ["int a = 1; thread int& r = same(a); r = 3; return a;", undefined],
  ["int a = 1, b = 2; thread int& r = a > 0 ? a : b; r = 3; return a;", undefined],
  ["Count c{1}; same(c).add(); return c.n;", undefined],
  ["int a = 1; Link link{a}; link.to = 2; return a;", undefined],
  ["int a = 1; Cursor cursor{&a}; cursor.at[0] = 2; return a;", undefined],
])("`%s` gives %s", (statements, value) => {
  expect(resultOf(statements)).toBe(value);
});
