// Code that names what is outside the body that is looked at: a captured variable, or an arm that is discarded.
import { expect, test } from "vitest";
import fastTanh from "../../../../rules/metal/fast-tanh.js";
import maxIdentity from "../../../../rules/metal/max-identity.js";
import partialReduction from "../../../../rules/metal/partial-reduction.js";
import { lint } from "../../../support/lint.js";

async function countOf(rule, statements: string): Promise<number> {
  const text = `#include <metal_stdlib>
using namespace metal;
template <typename F> float apply(F f) { return f(); }
kernel void k(device const float* in, device float* out, uint tid [[thread_index_in_threadgroup]],
              uint group [[threadgroup_position_in_grid]]) { ${statements} }`;
  return (await lint(rule, text)).diagnostics.length;
}

test.each([
  [1, "constexpr int n = 2; if constexpr (n > 4) out[tid] = 0; else out[tid] = tanh(in[tid] * n);"],
  [1, "const float k = 2; struct S { static float f(float x) { return k * x; } }; out[0] = tanh(S::f(1) * in[tid]);"],
  [0, "const float k = 2; struct S { static float f() { return k; } }; out[0] = tanh(S::f());"],
  [0, "float x = in[tid]; thread float& r = x; r = clamp(r, -5.0f, 5.0f); out[tid] = tanh(x);"],
  [0, "float x; thread float* p = &x; x = in[tid]; *p = clamp(*p, -5.0f, 5.0f); out[tid] = tanh(x);"],
  [0, "float x[2] = {in[tid], in[1]}; for (thread float& r : x) r = clamp(r, -5.0f, 5.0f); out[tid] = tanh(x[0]);"],
  [0, "float x = in[tid]; auto limit = [&]() { x = clamp(x, -5.0f, 5.0f); }; limit(); out[tid] = tanh(x);"],
  [1, "float x = in[tid]; thread const float& r = x; out[tid] = tanh(x) + r;"],
])("%i unbounded `tanh` in `%s`", async (count, statements) => {
  expect(await countOf(fastTanh, statements)).toBe(count);
});

test("a variable may be set in the arm that `if constexpr` keeps", async () => {
  const statements = "float best = FLT_MIN; if constexpr (sizeof(float) == 2) best = 0; else best = in[tid];";
  expect(await countOf(maxIdentity, `${statements} out[tid] = best;`)).toBe(0);
});

test.each([
  [1, "uint i = group * 256 + tid; auto get = [&]() { return in[i]; }; float term = get();"],
  [1, "float term = apply([&]() { return in[tid]; });"],
  [0, "uint i = group; auto get = [&](uint) { return in[i]; }; float term = get(tid);"],
])("%i partial reduction after `%s`", async (count, statements) => {
  const reduce = "float sum = simd_sum(term); if (tid == 0) out[group] = sum;";
  expect(await countOf(partialReduction, `${statements} ${reduce}`)).toBe(count);
});
