// What the race analysis leaves open is noted in the function that was edited, where a hook looks for it.
import { expect, test } from "vitest";
import { lineOf } from "../../../../core/source.js";
import barrier from "../../../../rules/metal/threadgroup-barrier.js";
import { lint } from "../../../support/lint.js";

const PRELUDE = "#include <metal_stdlib>\nusing namespace metal;\n";
const HOW = "state the size with `// forge-lint threadgroup-size: N` above the kernel";

/** Threads 128 apart meet in one cell, so there is a race only in a threadgroup of more. */
const HELPER = `inline float fold(threadgroup float* cells, uint at, float value) {
  cells[at % 128] = value;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  return cells[0];
}
`;
const KERNEL = `kernel void k(device float* out, uint i [[thread_index_in_threadgroup]]) {
  threadgroup float cells[128];
  threadgroup float all[256];
  all[i] = out[i];
  out[i] = fold(cells, i, all[i]);
}
`;

async function gapsAfterEditing(word, text, options = {}) {
  const start = text.indexOf(word);
  const { diagnostics, gaps } = await lint(barrier, text, { ...options, focus: [{ start, end: start + word.length }] });
  expect(diagnostics).toEqual([]);
  return gaps.map(({ at, reason }) => [at.file.text === text && text.split("\n")[lineOf(at) - 1].trim(), reason]);
}

const DROPPED = `a race shows in some launches only; ${HOW}`;

test("a race that another size avoids is noted in the edited helper", async () => {
  const gaps = await gapsAfterEditing("cells[0]", PRELUDE + HELPER + KERNEL);
  expect(gaps).toEqual([["cells[at % 128] = value;", DROPPED]]);
});

test("it is noted at the call in an edited kernel", async () => {
  const gaps = await gapsAfterEditing("all[i] =", PRELUDE + HELPER + KERNEL);
  expect(gaps).toEqual([["out[i] = fold(cells, i, all[i]);", DROPPED]]);
});

test("it is noted in an edited header that only lends the helper", async () => {
  const files = { "main.metal": `${PRELUDE}#include "fold.h"\n${KERNEL}` };
  const gaps = await gapsAfterEditing("cells[0]", HELPER, { name: "fold.h", files });
  expect(gaps).toEqual([["cells[at % 128] = value;", DROPPED]]);
});

test.each([
  [128, []],
  [256, ["error"]],
])("a size of %i, stated as the reason says, closes it", async (size, levels) => {
  const { diagnostics, gaps } = await lint(
    barrier,
    `${PRELUDE + HELPER}// forge-lint threadgroup-size: ${size}\n${KERNEL}`,
  );
  expect([diagnostics.map(({ severity }) => severity), gaps]).toEqual([levels, []]);
});

test("a gap in all of a kernel is noted in an edited helper", async () => {
  const gaps = await gapsAfterEditing("cells[0]", `${PRELUDE + HELPER}// forge-lint threadgroup-size: many\n${KERNEL}`);
  expect(gaps).toContainEqual([
    expect.stringContaining("inline float fold"),
    expect.stringContaining("cannot be used"),
  ]);
});

test.each(["", "metal::", "::metal::", "library::", "metal :: "])(
  "a barrier that is called as `%sthreadgroup_barrier` counts as reached",
  async (qualifier) => {
    const text = `${PRELUDE}namespace library = metal;
kernel void k(device float* out, uint i [[thread_index_in_threadgroup]]) {
  threadgroup float row[64];
  row[i] = out[i];
  ${qualifier}threadgroup_barrier(mem_flags::mem_threadgroup);
  out[i] = row[63 - i];
}`;
    expect((await lint(barrier, text)).gaps).toEqual([]);
  },
);
