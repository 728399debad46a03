import stringWidth from "string-width";
import { expect, test } from "vitest";
import { formatReport } from "../../reporters/index.js";
import { optionsForStream } from "../../reporters/options.js";
import { createProgress } from "../../reporters/progress.js";
import { formatStats } from "../../reporters/stats.js";
import { diagnostic, ROOT, race, report, shader, source, spanOf } from "./sample.js";

const shown = (given, options = {}) =>
  formatReport("terminal", report([given]), { interactive: true, columns: 80, ...options });

/** The text that stands above each underline, by screen cells. */
function underlined(output) {
  let code = "";
  return output.split("\n").flatMap((line) => {
    if (/^ +\d+ \|/.test(line)) code = line;
    const [, lead, stroke] = /^( +\| +)([-^]+)/.exec(line) ?? [];
    if (!stroke) return [];
    const cells = [...code].flatMap((character) => [character, ...Array(stringWidth(character) - 1).fill("")]);
    return cells.slice(lead.length, lead.length + stroke.length).join("");
  });
}

test("an excerpt labels every place and leads to the finding", async () => {
  expect(await shown(race)).toBe(`error[metal/race]
  Thread 0 overwrites tile[0]. Add a barrier.
  --> src/sum.metal:4:3
 2 |   float total = tile[0];
   |                 ------- thread 32 reads
 3 |   use(total);
 4 |   tile[tid] = 1;
   |   ^^^^^^^^^ thread 0 writes
   = fix (--fix): Insert a barrier
   = finding needs-barrier: Only a barrier orders threads. (verified;
     https://example.com/spec)

1 error in 1 file.
Fixable: 1 report with --fix.
For a rule's reasons and findings: forge-lint explain RULE
`);
});

test("a finding is spelled out once, and named after that", async () => {
  const output = await formatReport("terminal", report([race, race]), { interactive: true });
  expect(output.match(/= finding.*?barrier/g)).toEqual(["= finding needs-barrier", "= findings: needs-barrier"]);
});

test.each(["\t\tx\t= ", "/* 日本語 😀 */ ", "/* \x1b[31m */ ", "𝓝 ∀ "])("underlines line up after %j", async (lead) => {
  const file = source("a.metal", `${lead}tile[二];\r\n`);
  expect(underlined(await shown(diagnostic({ at: spanOf(file, "tile[二]") })))).toEqual(["tile[二]"]);
});

test("a very long line is cut around each of its places", async () => {
  const file = source("a.metal", `${"a + ".repeat(50_000)}first${" + 語".repeat(50_000)} second;`);
  const related = [{ at: spanOf(file, "second"), label: "a label with many words ".repeat(5) }];
  const output = await shown(diagnostic({ at: spanOf(file, "first"), related }));
  expect(underlined(output)).toEqual(["first", "second"]);
  expect(Math.max(...output.split("\n").map((line) => stringWidth(line)))).toBeLessThanOrEqual(80);
});

test("a place in a macro shows the use in the other file", async () => {
  const header = source("src/put.h", "#define PUT(x) \\\n  cell = x\n");
  const output = await shown(
    diagnostic({ at: { ...spanOf(header, "cell"), expandedAt: spanOf(shader, "use(total)") } }),
  );
  expect(underlined(output)).toEqual(["cell", "use(total)"]);
  expect(output).toContain("--> src/sum.metal:3:3");
  expect(output).toContain("the macro is used here");
});

test("a place in an empty file gets one mark", async () => {
  expect(await shown(diagnostic({ at: { file: source("a.lean", ""), start: 0, end: 0 } }))).toContain(" 1 |\n   | ^\n");
});

test("piped, a report is one line", async () => {
  const output = await formatReport("terminal", report([{ ...race, message: "Was: a\n  Now: b" }]));
  expect(output.split("\n")[0]).toBe("src/sum.metal:4:3: error: Was: a Now: b (line 2: thread 32 reads) [metal/race]");
});

test("colour needs a terminal and yields to NO_COLOR", async () => {
  expect(await shown(race, optionsForStream({ isTTY: true }, {}))).toContain("\x1b[31m");
  expect(await shown(race, optionsForStream({ isTTY: true }, { NO_COLOR: "1" }))).not.toContain("\x1b");
  expect(await shown(race, optionsForStream({}, { CI: "true" }))).not.toContain("\x1b");
});

const gap = { at: race.at, declaration: "sum", reason: "step limit", detail: "in a loop" };
const incomplete = report(
  [diagnostic({ rule: "metal/syntax", severity: "warning" }), diagnostic({ rule: "forge/not-checked" })],
  { stats: { files: 1200, declarations: 7, suppressed: 2, pinned: 3, gaps: [gap, gap], timings: { parse: 12.4 } } },
);

test("the summary counts what was not checked, also when quiet", async () => {
  const output = await formatReport("terminal", incomplete, { quiet: true });
  expect(output).not.toContain("[metal/syntax]");
  expect(output).toContain("1 error, 1 warning in 1,200 files (2 suppressed, 3 pinned by the baseline).");
  expect(output).toContain("Incomplete: 1 file not checked, 1 place not parsed, 1 function not fully analysed");
});

test("an include that was not found is not counted as a function, nor is other code outside one", async () => {
  const summaryOf = (...gaps) => formatReport("terminal", report([], { stats: { ...incomplete.stats, gaps } }), {});
  const [include, skipped] = ["include not found", "code for another Metal version"].map((reason) => ({
    at: race.at,
    reason,
  }));
  expect(await summaryOf(include)).toContain("Incomplete: 1 include not found (see --stats).");
  expect(await summaryOf(include, gap)).toContain("1 include not found, 1 function not fully analysed (see --stats).");
  expect(await summaryOf(skipped, gap)).toContain("Incomplete: 2 places not fully analysed");
});

test("the statistics give gaps by cause and time by stage", () => {
  expect(formatStats(incomplete, {})).toMatch(
    /1 {2}step limit\n +src\/sum.metal:4:3 sum \(in a loop\).*12 ms {2}parse/s,
  );
});

test.each([
  [true, 100, []],
  [false, 5000, []],
  [true, 5000, ["\r\x1b[KChecking 2/9 src/sum.metal", "\r\x1b[K"]],
])("progress with interactive=%s after %d ms", (interactive, elapsed, expected) => {
  const written = [];
  let time = 0;
  const progress = createProgress({ interactive, cwd: ROOT, write: (text) => written.push(text), now: () => time });
  time = elapsed;
  progress.update(1, 9, shader.path);
  progress.update(2, 9, shader.path);
  progress.finish();
  expect(written).toEqual(expected);
});

test("many reports with one cause in one file are folded, and all are counted", async () => {
  const [long, short] = [source("long.metal", "a\nb\nc\nd\ne\nf"), source("short.metal", "a\nb\nc")];
  const at = (file, letters, fields = {}) =>
    [...letters].map((letter) => diagnostic({ at: spanOf(file, letter), message: "Slow.", cause: "one", ...fields }));
  const all = report([
    ...at(long, "abde"),
    ...at(long, "c", { cause: "other" }),
    ...at(long, "f", { severity: "note" }),
    ...at(short, "abc"),
  ]);
  expect((await formatReport("terminal", all)).split("\n").slice(0, 7)).toEqual([
    "long.metal:1:1: error: Slow. 3 more reports have the same cause, on lines 2, 4, 5. [metal/race]",
    "long.metal:3:1: error: Slow. [metal/race]",
    "long.metal:6:1: note: Slow. [metal/race]",
    "short.metal:1:1: error: Slow. [metal/race]",
    "short.metal:2:1: error: Slow. [metal/race]",
    "short.metal:3:1: error: Slow. [metal/race]",
    expect.stringMatching(/^8 errors.*1 note/),
  ]);
  expect(JSON.parse(await formatReport("json", all)).diagnostics).toHaveLength(9);
});

test("a forbidden jump is in code that was parsed", async () => {
  const jump = diagnostic({ rule: "metal/syntax", messageId: "stray-jump" });
  expect(await formatReport("terminal", report([jump]), {})).not.toContain("not parsed");
});
