// A threadgroup size that is stated for a name which no kernel has. Its kernel would be checked at a guessed size.
import { isShader } from "../../analysis/metal/includes.js";
import { functionNames } from "../../analysis/metal/threads/named-kernels.js";
import { didYouMean } from "../../core/spelling.js";
import { createContext } from "../../engine/context.js";
import type { Surroundings } from "../../engine/environment.js";
import { Problems } from "../../engine/problems.js";
import type { Stopwatch } from "../../engine/stopwatch.js";

const DECLARED_OR_QUOTED = /\b(\w+)\s*\(|"([^"\n]*)"/g;

/** Most names stand in the text as they are. Only one that a macro puts together needs the preprocessor. */
function strikeWritten(pending: Set<string>, paths: Iterable<string>, { project }: Surroundings): void {
  for (const path of paths) {
    for (const [, name, quoted] of project.read(path)?.text.matchAll(DECLARED_OR_QUOTED) ?? [])
      pending.delete(name ?? quoted ?? "");
    if (pending.size === 0) return;
  }
}

/** A sentence for each such name. `linted` are the files that share these settings; the whole project is searched. */
export function unmatchedSizes(linted: readonly string[], around: Surroundings, stopwatch: Stopwatch): string[] {
  const { project, config } = around;
  const pending = new Set(Object.keys(config.settings.metal.threadgroupSize));
  if (pending.size > 0) strikeWritten(pending, linted, around);
  if (pending.size === 0) return [];
  const paths = [...new Set([...linted, ...project.list("metal")])];
  strikeWritten(pending, paths.slice(linted.length), around);
  const known = new Set<string>();
  for (const path of paths.filter(isShader)) {
    const file = pending.size > 0 && project.read(path);
    if (!file) continue;
    const context = createContext({ file }, around, stopwatch);
    for (const name of new Problems().attempt(functionNames.name, () => context.get(functionNames)) ?? []) {
      known.add(name);
      pending.delete(name);
    }
  }
  return [...pending].map(
    (name) => `metal.threadgroupSize has no effect for "${name}": no kernel has that name.${didYouMean(name, known)}`,
  );
}
