// Settings that are valid and have no effect. With a slip in one, a check would run on less than the user thinks.
import { relative } from "node:path";
import type { MetalSettings, Settings } from "../../core/analysis.js";
import { languageOf } from "../../core/language.js";
import { addTo } from "../../core/memo.js";
import type { Environment } from "../../engine/environment.js";
import type { FileResult } from "../../engine/lint-file.js";
import { NEWEST_VERSION } from "../../grammars/metal/preprocess/macro.js";
import { statOf } from "../files.js";
import { namedByEnvironment } from "../knowledge.js";
import type { Workspace } from "../workspace.js";
import type { DatabasePaths } from "./databases.js";
import { unmatchedSizes } from "./unmatched-sizes.js";

function idleForMetal({ includeDirs, version }: MetalSettings, cwd: string): string[] {
  const notices = includeDirs
    .filter((folder) => !statOf(folder)?.isDirectory())
    .map((folder) => `The include folder "${relative(cwd, folder)}" does not exist.`);
  if (Number(version) > Number(NEWEST_VERSION))
    notices.push(`metal.version "${version}" is later than any that is known, and is checked as ${NEWEST_VERSION}.`);
  return notices;
}

const missingDatabases = ({ math, tracking }: DatabasePaths, cwd: string): string[] =>
  [namedByEnvironment("math", process.env) ?? math, tracking].flatMap((path) =>
    path && !statOf(path) ? `The database "${relative(cwd, path)}" does not exist, so it gives no false lemmas.` : [],
  );

/** Notes each in the workspace, for the configurations of the files that were linted. */
export async function noteIdleSettings(
  results: readonly FileResult[],
  workspace: Workspace,
  environment: Environment,
): Promise<void> {
  const { configs, cwd, stopwatch } = workspace;
  const shaders = new Map<Settings, string[]>();
  const databases = new Set<DatabasePaths>();
  for (const { path, ran } of results.filter((result) => result.ran.length > 0)) {
    const { settings, source } = await configs.forFile(path);
    if (languageOf(path) === "metal") addTo(shaders, settings, path);
    else if (ran.includes("lean/false-lemma")) databases.add(source.knowledge);
  }
  const notices = [...databases].flatMap((paths) => missingDatabases(paths, cwd));
  for (const [{ metal }, paths] of shaders) {
    const around = await environment.surroundingsOf(paths[0] ?? "");
    notices.push(...idleForMetal(metal, cwd), ...unmatchedSizes(paths, around, stopwatch));
  }
  for (const notice of notices) workspace.notices.add(notice);
}
