import { expect, test } from "vitest";
import arrayBounds from "../../../../rules/metal/array-bounds.js";
import barrier from "../../../../rules/metal/threadgroup-barrier.js";
import { lint } from "../../../support/lint.js";

const HEAD = "#include <metal_stdlib>\nusing namespace metal;\n";

/** An array of one element shows any other index in its report. */
async function computed(declarations, expression) {
  const text = `${HEAD}${declarations}\nkernel void k() { float probe[1]; probe[${expression}] = 0; }`;
  const { diagnostics } = await lint(arrayBounds, text);
  return Number(/uses index (-?\d+)/.exec(diagnostics[0]?.message)?.[1]);
}

test.each([
  ["overloads by type", "int f(float) { return 2; } int f(uint) { return 3; }", "f(1u) * 10 + f(1.0f)", 32],
  [
    "a default template argument",
    "template <int A, int B = A * 2> struct S { static constant constexpr int v = B; };",
    "S<4>::v",
    8,
  ],
  [
    "a partial specialisation",
    "template <typename T, int N> struct S { enum { v = 1 }; }; template <typename T> struct S<T, 8> { enum { v = 5 }; };",
    "S<half, 8>::v",
    5,
  ],
  [
    "enable_if",
    "template <int N, typename = void> struct S { enum { v = 2 }; }; template <int N> struct S<N, enable_if_t<(N > 3)>> { enum { v = 7 }; };",
    "S<4>::v * 10 + S<3>::v",
    72,
  ],
  [
    "deduction through an alias",
    "template <int N> using V = vec<float, N>; template <int N> int width(V<N>) { return N; }",
    "width(float4(0))",
    4,
  ],
  ["padding", "struct P { char a; float3 b; short c; };", "sizeof(P)", 48],
  [
    "an inherited field",
    "struct A { int x = 6; }; struct B : A { int y = 3; int sum() { return x + y; } };",
    "B().sum()",
    9,
  ],
  [
    "a constructor and a conversion",
    "struct W { int v; W(int n) : v(n + 1) {} operator int() const { return v; } };",
    "W(4) * 2",
    10,
  ],
  [
    "the library's integral_constant",
    "template <typename N> int twice(N n) { return n.value * 2; }",
    "twice(integral_constant<int, 6>{})",
    12,
  ],
  ["namespaces", "namespace a { constant int n = 3; namespace b { constant int n = 4; } }", "a::n * 10 + a::b::n", 34],
  ["wrapping", "", "int(uchar(300)) + int(ushort(-1) >> 12)", 59],
  [
    "a generic lambda",
    "template <typename F> int apply(F f) { return f(5); }",
    "apply([](auto n) { return n * n; })",
    25,
  ],
  [
    "a capture by value",
    "int f() { int a = 3, b = 4; auto g = [=, &b] { return a * 10 + b; }; a = 5; b = 6; return g(); }",
    "f()",
    36,
  ],
  [
    "a named capture",
    "int f() { int a = 3, b = 4; auto g = [&, a]() mutable { b += ++a; }; g(); g(); return a * 100 + b; }",
    "f()",
    313,
  ],
  [
    "a capture through two lambdas",
    "int f() { int a = 3; auto g = [a] { return [&] { return a; }(); }; a = 5; return g(); }",
    "f()",
    3,
  ],
  [
    "bit-fields",
    "struct B { uint u : 4; int s : 4; }; int f() { B b = {18, 0}; b.s = 9; b.u += 1; return b.u * 100 + b.s; }",
    "f()",
    293,
  ],
  [
    "writes through `?:`",
    "void bump(thread int& n) { n++; } int f(int c) { int a = 1, b = 2; c++; (c ? a : b) = 5; thread int& r = c ? b : a; r = 7; bump(c ? a : b); return a * 10 + b; }",
    "f(1)",
    67,
  ],
  [
    "the value of a write to a bit-field",
    "struct B { uint u : 3; }; int f() { B b = {7}; int a = ++b.u; return a * 10 + (b.u = 13); }",
    "f()",
    5,
  ],
  ["assignments as objects", "int f() { int a = 1; (a += 2) += 3; thread int& r = ++a; r *= 2; return a; }", "f()", 14],
  [
    "a pointer that runs on into the next row",
    "int f() { int a[2][2][3] = {}; thread int* p = a[0][1]; p[7] = 9; return a[1][1][1]; }",
    "f()",
    9,
  ],
  [
    "a counter through a long loop",
    "int f() { int s = 0; for (int k = 0; k < 1000; k = k + 1) s += 3; return s; }",
    "f()",
    3000,
  ],
  ["rounding", "int f(float x) { return int(x * 100) * 10 + int(round(x - x - 2.5f)); }", "f(0.29f)", 287],
  ["a list after `+=`", "int f() { int2 v = 1; v += {2, 3}; return v.x * 10 + v.y; }", "f()", 34],
  [
    "a member beside a union",
    "struct P { union { struct { int x, y; }; int first; }; }; int f() { P p; p.y = 4; p.first = 9; return p.y; }",
    "f()",
    4,
  ],
])("follows %s", async (_, declarations, expression, value) => {
  expect(await computed(declarations, expression)).toBe(value);
});

test.each([
  ["at = (at + 1) % 8;"],
  ["at = (at + 1) & 7;"],
  ["at %= 7; at++;"],
  ["if (++at == 8) at = 0;"],
  ["at = at == 7 ? 0 : at + 1;"],
  ["at = min(at + 1, 7u);"],
  ["if (k < 7) at++;"],
  ["at++; if (k % 8 == 7) at -= 8;"],
  ["switch (++at) { case 8: at = 0; }"],
  ["at = (k + 1) % 8;"],
  ["at += k < 7;"],
  ["at += way; if (at == 7 || at == 0) way = -way;"],
  ["if (k >= 7) continue; at++;"],
  ["at++; while (at >= 8) at -= 8;"],
  ["if (k - base == 7) base = k; at = 0; out[0] = cells[k - base];"],
  ["if (k == 7) count = 8; out[0] = cells[k];"],
  ["advanceEarly(at, k);"],
  ["if (++at & 8) break;"],
  ["if (0x7fu >> min(k, 31u) & 1) at++;"],
  ["advance(at);"],
  ["ring.advance(); out[0] = cells[ring.at];"],
])("an index that a long loop moves by `%s` stays in its ring", async (step) => {
  const kernel = (moves) => `${HEAD}void advance(thread uint& at) { if (++at == 8) at = 0; }
void advanceEarly(thread uint& at, uint k) { if (k >= 7) return; at++; }
struct Ring { uint at = 0; void advance() { at = (at + 1) % 8; } };
kernel void k(device float* out) {
  float cells[8] = {};
  Ring ring;
  uint at = 0, base = 0, count = 1000;
  int way = 1;
  for (uint k = 0; k < count; k++) { out[k] = cells[at]; ${moves} }
}`;
  expect((await lint(arrayBounds, kernel(step))).diagnostics).toEqual([]);
  const { diagnostics } = await lint(arrayBounds, kernel("at++;"));
  expect(diagnostics.map(({ line }) => line)).toEqual([11]);
});

test("a pointer into an array of arrays is held against all of it", async () => {
  const text = `${HEAD}kernel void k() { float rows[4][4]; thread float* all = rows[0]; all[15] = 0; all[16] = 0; }`;
  const { diagnostics } = await lint(arrayBounds, text);
  expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringContaining("index 16 of an array with 16")]);
});

test.each([["0"], ["-3"], ["2.5"], ["999"], ["WIDTH"]])(
  "a bit-field of width %s holds nothing known",
  async (width) => {
    expect(
      await computed(`struct B { int low : ${width}; }; int f() { B b = {7}; b.low++; return b.low; }`, "f()"),
    ).toBeNaN();
  },
);

const OWN_CELL = "threadgroup float cells[1024];";

test.each([
  [
    "a write to a union",
    "union U { uint a, b; };",
    "U u; u.b = 0; u.a = t; cells[u.b] = 1;",
    "an address could not be followed",
  ],
  [
    "a union's initialiser",
    "union U { uint a, b; };",
    "U u = {t}; cells[u.b] = 1;",
    "an address could not be followed",
  ],
  [
    "a write to one of two variables",
    "",
    "uint a = 0, b = 0; (t & 1 ? a : b) = t; cells[a + b] = 1;",
    "an address could not be followed",
  ],
  [
    "a 64-bit key",
    "",
    "ulong key = ulong(0xffffffffu) << 32 | t; cells[uint(key)] = 1;",
    "an address could not be followed",
  ],
  [
    "a variadic function",
    "template <typename... T> void set(uint t, thread T&... all) { ((all = t), ...); }",
    "uint a = 0, b = 0; set(t, a, b); cells[b] = 1;",
    "an address could not be followed",
  ],
  [
    "a destructor",
    "struct Guard { ~Guard() { threadgroup_barrier(mem_flags::mem_threadgroup); } };",
    "{ Guard guard; if (t == 0) cells[0] = 1; } out[t] = cells[0];",
    "a destructor is not run",
  ],
])("what rests on %s is a gap, and no race", async (_, declarations, statements, reason) => {
  const text = `${HEAD}${declarations}\nkernel void k(device float* out, uint t [[thread_index_in_threadgroup]]) { ${OWN_CELL} ${statements} }`;
  const { diagnostics, gaps } = await lint(barrier, text);
  expect(diagnostics).toEqual([]);
  expect(gaps.map((gap) => gap.reason)).toContain(reason);
});

test("a write through `?:` to threadgroup memory can race", async () => {
  const text = `${HEAD}kernel void k(uint t [[thread_index_in_threadgroup]]) { ${OWN_CELL} (t < 8 ? cells[0] : cells[t]) = t; }`;
  const { diagnostics } = await lint(barrier, text);
  expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringContaining("can write `cells[0]`")]);
});

test("a kernel past the step limit fails its file, and the other kernels are still reported", async () => {
  const { diagnostics } = await lint(
    barrier,
    `${HEAD}int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
kernel void slow(device int* out) { out[0] = fib(32); threadgroup_barrier(mem_flags::mem_device); }
kernel void racy(device float* data, uint tid [[thread_index_in_threadgroup]]) {
  threadgroup float row[64];
  row[tid] = data[tid];
  data[tid] = row[63 - tid];
}`,
  );
  expect(diagnostics.map(({ rule, line }) => [rule, line])).toEqual([
    ["forge/not-checked", 4],
    ["metal/threadgroup-barrier", 8],
  ]);
});

test("a barrier that no kernel reaches is counted as not analysed", async () => {
  const text = `${HEAD}template <int N> void meet(threadgroup float* cells) { threadgroup_barrier(mem_flags::mem_threadgroup); }`;
  const { gaps } = await lint(barrier, text);
  expect(gaps.map(({ reason }) => reason)).toEqual(["no run reaches a barrier"]);
});

test.each([
  ["a helper's own", "float pick() { float pair[2] = {1, 2}; return pair[2]; }", "pick()"],
  ["a table", "constant float TABLE[2] = {1, 2};", "TABLE[2]"],
  ["a member", "struct Lights { float power[2]; };", "Lights().power[2]"],
  ["an alias", "typedef float Pair[2]; struct Lights { Pair power; };", "Lights().power[2]"],
  ["the library's", "struct Lights { array<float, 2> power; };", "Lights().power[2]"],
])("a fragment function runs for an array that it only leads to: %s", async (_, declarations, value) => {
  const { diagnostics } = await lint(
    arrayBounds,
    `${HEAD}${declarations}\nfragment float shade() { return ${value}; }`,
  );
  expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringContaining("uses index 2")]);
});
