// Types that rest on themselves do not compile, but the kernels beside them are still checked.
import { expect, test } from "vitest";
import { lintText } from "../../index.js";

const KERNEL = `kernel void k(device float* out, device S* given, uint i [[thread_index_in_threadgroup]]) {
  threadgroup S shared[2];
  threadgroup float row[64];
  S own = {}, other;
  other = own;
  shared[0] = i == 0 ? given[sizeof(S)] : other;
  row[i] = out[i];
  out[i] = row[63 - i];
}`;

test.each([
  "struct S { S next; };",
  "struct S { float value; S children[2][2]; };",
  "struct S { S children[UNKNOWN]; };",
  "union S { S again; int value; };",
  "struct S { struct { S inner; }; };",
  "struct S { array<S, 2> children; };",
  "struct B; struct S { B b; }; struct B { S s; };",
  "struct B; struct S { B b : 3; }; struct B { S s; };",
  "struct S; struct B { S s; }; struct S : B {};",
  "struct D; struct S { D d; }; struct D : S {};",
  "template <typename T> struct Box { T held; }; struct S { Box<S> box; };",
  "template <int N> struct Chain { Chain<N + 1> next; }; using S = Chain<0>;",
  "struct S { decltype(S::x) x; };",
  "typedef S S[2];",
  "struct S {}; struct float { float gains[4]; };",
])("%s", async (types) => {
  const { diagnostics } = await lintText(`#include <metal_stdlib>\nusing namespace metal;\n${types}\n${KERNEL}`, {
    filePath: "a.metal",
  });
  expect(diagnostics.filter(({ rule }) => rule === "forge/not-checked")).toEqual([]);
  expect(diagnostics).toContainEqual(expect.objectContaining({ line: 11 }));
});
