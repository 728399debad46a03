// Witnesses that come only from what a run skipped or guessed, beside true ones that look like them.
import { expect, test } from "vitest";
import arrayBounds from "../../../../rules/metal/array-bounds.js";
import { threadRules } from "../../../../rules/metal/thread-rules.js";
import { lint } from "../../../support/lint.js";

const HELPERS = `#include <metal_stdlib>
using namespace metal;
struct Walk { int at = 0, way = 1; int step() const { return at == 7 ? -7 : 1; } };
struct Bits { uint at : 3; };
bool isInside(int at) { if (at >= 8) return false; return true; }
void clear(thread int* at) { *at = 0; }
void advance(thread Walk* walk) { if (++walk->at == 8) walk->at = 0; }
int slotOf(uint mode) { if (mode == 1) return 0; if (mode == 2) return 1; return -1; }
void choose(uint wanted, thread uint& at, thread float& x) { for (int k = 0; k < 8; k++) x = x * x + 1; at = wanted; }`;

async function reportsOn(statements: string, length = 8): Promise<string[]> {
  const text = `${HELPERS}
// forge-lint threadgroup-size: 64
kernel void k(device const float* in, device const uint* ops, device float* out, constant uint& mode, uint t [[thread_index_in_threadgroup]]) {
  threadgroup float shared[64];
  float cells[${length}] = {};
  int at = 0;
  Walk walk;
  Bits bits = {0};
  auto flush = [&] { at = 0; };
  ${statements}
}`;
  const { diagnostics } = await lint(threadRules, text);
  return diagnostics.map(({ severity, rule }) => `${severity} ${rule}`);
}

const OUTSIDE = ["error metal/array-bounds"];
const loop = (passes: number, body: string): string => `for (int k = 0; k < ${passes}; k++) { ${body} }`;

test.each([
  "cells[walk.at] = in[k]; walk.at += walk.step();",
  "cells[walk.at] = in[k]; walk.at += walk.way; if (walk.at == 7 || walk.at == 0) walk.way = -walk.way;",
  "cells[at] = in[k]; if (isInside(k + 1)) at++;",
  "cells[at++] = in[k]; int block = (k + 1) >> 3; if (block) at = 0;",
  "if (k > 4) { if (k == 8) break; } cells[k] = in[k];",
])("the passes that were skipped decide on `%s`", async (body) => {
  expect(await reportsOn(loop(1000, body))).toEqual([]);
  expect(await reportsOn(loop(1000, body), 7)).toEqual(OUTSIDE);
});

test.each([
  "cells[at++] = in[k]; if (at == 8) clear(&at);",
  "cells[at++] = in[k]; if (at == 8) flush();",
  "cells[bits.at] = in[k]; bits.at++;",
  "cells[at] = in[k]; at = (at + 1) % 8;",
])("`%s` wraps in a loop that is too long to run", async (body) => {
  expect(await reportsOn(loop(1_000_000, body))).toEqual([]);
  expect(await reportsOn(loop(1_000_000, body), 7)).toEqual(OUTSIDE);
});

test("a helper wraps an index behind a pointer", async () => {
  expect(await reportsOn(loop(1_000_000, "cells[walk.at] = in[k]; advance(&walk);"))).toEqual([]);
});

test("a witness stands where it is too far in to be checked", async () => {
  expect(await reportsOn(loop(1_000_001, "cells[k / 125000] = in[k];"))).toEqual(OUTSIDE);
});

test("a call that was left out may have set an index", async () => {
  const calls = "choose(ops[t], own, x); choose(ops[t + 1], own, x); own = 0; choose(t, own, x);";
  expect(await reportsOn(`float x = in[t]; uint own; ${calls} shared[own] = x;`)).toEqual([]);
});

test.each([
  "int slot = -1; switch (mode) { case 1: slot = 0; break; case 2: slot = 1; } out[t] = cells[slot];",
  "out[t] = cells[slotOf(mode)];",
  `${loop(3, "if (ops[k] == 77) cells[at++] = 1;")} out[t] = cells[at - 1];`,
  loop(8, "if (ops[k] == 77) cells[at++] = 1; else out[t] = cells[at - 1];"),
  loop(8, "if (in[t + k] > 0) out[t] = cells[at - 1]; else cells[at++] = 1;"),
])("other arguments or data keep `%s` inside", async (statements) => {
  expect(await reportsOn(statements)).toEqual([]);
});

test.each([
  `${loop(8, "cells[at++] = 1;")} if (mode > 4) cells[at++] = 1;`,
  loop(9, "if (mode > 4) cells[k] = 1;"),
  loop(4, "int last = 8; if (in[t + k] > 0) { cells[last] = 1; last--; }"),
  "walk.at = 8; if (mode == 77) walk.way = 0; cells[walk.at] = 1;",
])("no other arguments keep `%s` inside", async (statements) => {
  expect(await reportsOn(statements)).toEqual(OUTSIDE);
});

test("threads that share a cell only for some arguments get a warning", async () => {
  const choice = "if (mode == 1) at = t; else if (mode == 2) at = 63 - t;";
  expect(await reportsOn(`${choice} shared[at] = in[t];`)).toEqual(["warning metal/threadgroup-barrier"]);
  expect(await reportsOn("shared[at] = in[t];")).toEqual(["error metal/threadgroup-barrier"]);
});

test("a flag that a long loop compares with itself does not exhaust the stack", async () => {
  const flips = loop(30_000, "isOdd = isOdd != (k == 5); if (isOdd) shared[t] = 1;");
  expect(await reportsOn(`bool isOdd = false; ${flips} cells[8] = 1;`)).toEqual(OUTSIDE);
});

test("an index that only skipped passes take outside is a warning and a gap, where they are too many to run", async () => {
  const text = `${HELPERS}
kernel void k(device float* out) {
  float cells[8] = {};
  Walk walk;
  int at = 0;
  for (int k = 0; k < 100000; k++) { out[k] = cells[at]; at += walk.way; if (at == 7 || at == 0) walk.way = -walk.way; }
}`;
  const { diagnostics, gaps } = await lint(arrayBounds, text);
  expect(diagnostics.map(({ severity }) => severity)).toEqual(["warning"]);
  expect(gaps.map(({ reason }) => reason)).toEqual(["a report could not be checked by a run that skips nothing"]);
});
