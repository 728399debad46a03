// A hook checks only what it takes an edit to affect. Whole runs before and after the edit must find nothing more.
import { relative } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkEvent } from "../../hooks/index.js";
import { lintFiles } from "../../index.js";
import { tempProject } from "../support/project.js";

const BARRIER = "threadgroup_barrier(mem_flags::mem_threadgroup)";
const HEADERS = [0, 1, 2];

/** What a statement can do, where `count` headers have come before it. */
const statementsAfter = (count) => [
  BARRIER,
  "(void)0",
  ...HEADERS.slice(0, count).flatMap((at) => [`wait${at}()`, `WAIT${at}`, `Gate${at}::pass()`]),
];
const lengthsAfter = (count) => ["256", "64", ...HEADERS.slice(0, count).map((at) => `length${at}`)];

/** Each file is a list of lines, and each line a list of the texts that it may have. */
const header = (at) => [
  ["#pragma once", ""],
  ["", ...(at > 0 ? [`#include "h${at - 1}.h"`] : [])],
  lengthsAfter(at).map((length) => `constant constexpr uint length${at} = ${length};`),
  statementsAfter(at).map((statement) => `#define WAIT${at} ${statement}`),
  [`inline void wait${at}() {`],
  statementsAfter(at).map((statement) => `  ${statement};`),
  ["}"],
  statementsAfter(at).map((statement) => `struct Gate${at} { static void pass() { ${statement}; } };`),
];
const kernel = (name, count) => [
  [`// forge-lint threadgroup-size: 256`],
  [`kernel void ${name}(device float* out [[buffer(0)]], uint i [[thread_index_in_threadgroup]]) {`],
  lengthsAfter(count).map((length) => `  threadgroup float row[${length}];`),
  ["  row[i] = out[i];"],
  statementsAfter(count)
    .slice(-6)
    .map((statement) => `  ${statement};`),
  ["  out[i] = row[i ^ 32];"],
  ["}"],
];
const start = (count) =>
  [
    "#include <metal_stdlib>",
    "using namespace metal;",
    ...HEADERS.slice(0, count).map((at) => `#include "h${at}.h"`),
  ].map((line) => [line]);

const FILES = {
  ...Object.fromEntries(HEADERS.map((at) => [`h${at}.h`, header(at)])),
  "late.h": kernel("late", 3),
  "a.metal": [...start(1), ...kernel("a", 1)],
  "b.metal": [...start(2), ["#ifdef WIDE"], ...kernel("b", 2), ["#endif"]],
  "c.metal": [...start(3), ['#include "late.h"'], ...kernel("c", 3)],
};

const LINES = Object.entries(FILES).flatMap(([name, lines]) => lines.map((texts) => ({ name, texts })));
const EDITABLE = LINES.flatMap(({ name, texts }, index) => (texts.length > 1 && /^h/.test(name) ? index : []));

const textsOf = (chosen) =>
  Object.fromEntries(
    Object.keys(FILES).map((name) => [name, chosen.filter((_text, at) => LINES[at].name === name).join("\n")]),
  );

async function reportsOfWholeRun(cwd) {
  const { diagnostics, failures } = await lintFiles(["."], { cwd });
  expect(failures).toEqual([]);
  return diagnostics.map(({ severity, rule, path, line }) => `${severity} ${rule} at ${relative(cwd, path)}:${line}`);
}

test("after an edit to a header, a hook tells just the reports that a whole run gains", async () => {
  const project = tempProject();
  const edits = fc
    .constantFrom(...EDITABLE)
    .chain((at) => fc.tuple(fc.constant(at), fc.constantFrom(...LINES[at].texts)));
  const cases = fc.tuple(fc.tuple(...LINES.map(({ texts }) => fc.constantFrom(...texts))), edits);
  let gainedInAll = 0;
  for (const [chosen, [at, line]] of fc.sample(cases, { seed: 1, numRuns: 150 })) {
    const [before, after, path] = [textsOf(chosen), textsOf(chosen.with(at, line)), LINES[at].name];
    project.write(before);
    const old = await reportsOfWholeRun(project.root);
    project.write(after);
    const gained = (await reportsOfWholeRun(project.root)).filter((report) => !old.includes(report));

    const edit = { kind: "write", path, text: after[path], original: { text: before[path] } };
    const { response } = await checkEvent({ kind: "after-edit", cwd: project.root, edits: [edit] });
    const told = [...(response?.text ?? "").matchAll(/^- (\w+ \S+ at [^:]+:\d+)/gm)].map(([, report]) => report);
    expect(told.sort(), JSON.stringify({ path, from: chosen[at], to: line, after })).toEqual(gained.sort());
    gainedInAll += gained.length;
  }
  expect(gainedInAll).toBeGreaterThan(20);
});
