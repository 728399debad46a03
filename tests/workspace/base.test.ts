import { existsSync, renameSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { lintText } from "../../index.js";
import { tempProject, tempRepository } from "../support/project.js";
import { briefly, HOLED, lintProject, PROVED } from "../support/samples.js";

const OPTIONS = { base: "HEAD", rules: { "lean/sorry": "off" } } as const;
const REST = "def a := 1\ndef b := 2\ndef c := 3\ndef d := 4\ndef e := 5\n";
const since = async (project, patterns = ["."], base = "HEAD") =>
  (await lintProject(project, patterns, { ...OPTIONS, base })).reports;

test("the base is where the branches part, not the other branch's tip", async () => {
  const project = tempRepository({ "A.lean": PROVED, "B.lean": HOLED.replace("two", "other") });
  project.git("branch", "work");
  project.commit({ "B.lean": PROVED.replace("two", "other") });
  project.git("checkout", "-q", "work");
  project.commit({ "A.lean": HOLED });
  expect(await since(project, ["."], "main")).toEqual(["A.lean:1 error lean/sorry-replacement"]);
  expect(await since(project)).toEqual([]);
});

test.each(["git mv", "mv"])("a file is followed through %s, with its suppressions", async (how) => {
  const excused = "-- forge-lint-disable-next-line lean/sorry-replacement\ntheorem t : True := trivial\n";
  const project = tempRepository({ "Old name.lean": PROVED + excused + REST });
  if (how === "mv") renameSync(project.path("Old name.lean"), project.path("Größe.lean"));
  else project.git("mv", "Old name.lean", "Größe.lean");
  project.write({ "Größe.lean": HOLED + excused.replace("trivial", "sorry") + REST });
  expect(await since(project)).toEqual(["Größe.lean:1 error lean/sorry-replacement"]);
});

test("a deleted file's theorems are lost, for each pattern that would have taken it in", async () => {
  const project = tempRepository({ "src/A.lean": PROVED, "other/B.lean": REST });
  project.remove("src");
  for (const pattern of [".", "src", "src/A.lean", "**/*.lean"]) {
    expect(await lintProject(project, [pattern], OPTIONS)).toMatchObject({
      reports: ["src/A.lean:1 warning lean/theorem-removed"],
      errors: [],
    });
  }
  expect(await since(project, ["other"])).toEqual([]);
});

test("a theorem that moved to an untracked file is not lost, nor is a file that only left the index", async () => {
  const project = tempRepository({ "A.lean": PROVED + REST, "C.lean": "theorem c : 2 = 2 := rfl\n" });
  project.write({ "A.lean": REST, "B.lean": PROVED });
  project.git("rm", "-q", "--cached", "C.lean");
  expect(await since(project)).toEqual([]);
});

test("it works from a folder below the top, and for a text that is not on disk", async () => {
  const project = tempRepository({ "sub/A.lean": PROVED });
  const result = await lintText(HOLED, { ...OPTIONS, cwd: project.path("sub"), filePath: "A.lean" });
  expect(briefly(result, project.root)).toEqual(["sub/A.lean:1 error lean/sorry-replacement"]);
});

test("a base that cannot be had is refused with the cause", async () => {
  const project = tempRepository({ "A.lean": PROVED });
  await expect(since(project, ["."], "nowhere")).rejects.toThrow('The base "nowhere" is no commit of this repository.');
  await expect(since(project, ["."], "--output=written")).rejects.toThrow("is not a revision");
  expect(existsSync(project.path("written"))).toBe(false);

  const bare = tempProject({ "A.lean": PROVED });
  await expect(since(bare)).rejects.toThrow("is not in a git repository");
  bare.git("init", "-q");
  await expect(since(bare)).rejects.toThrow("has no commit yet");
});

test("a shallow clone is told how to fetch the base", async () => {
  const origin = tempRepository({ "A.lean": PROVED });
  origin.commit({ "A.lean": HOLED });
  const clone = tempProject();
  clone.git("clone", "-q", "--depth", "1", pathToFileURL(origin.root).href, ".");
  await expect(since(clone, ["."], "HEAD~1")).rejects.toThrow(/git fetch --unshallow.*fetch-depth: 0/);
});

test.each([
  ["skipped", "build/A.lean", {}],
  ["ignored", "Old/A.lean", { ".forgerc.json": '{"ignore": ["Old"]}' }],
])("a file that moves into a %s folder has lost its theorems", async (_kind, place, more) => {
  const project = tempRepository({ "A.lean": PROVED + REST, "B.lean": "", ...more });
  project.remove("A.lean");
  project.write({ [place]: HOLED + REST });
  project.git("add", "-A");
  expect(await since(project)).toEqual(["A.lean:1 warning lean/theorem-removed"]);
});

test("unless that folder is named, and so linted", async () => {
  const project = tempRepository({ "A.lean": PROVED + REST, "B.lean": "", "build/keep": "" });
  project.git("mv", "A.lean", "build");
  expect(await since(project, [".", "build"])).toEqual([]);
});
