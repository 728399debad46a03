// The files that say what is checked, by their names.
import { basename } from "node:path";
import type { Tree } from "../../engine/tree.js";
import { agentConfiguredBy } from "../agents/places.js";
import { realPath, statOf } from "./paths.js";
import { readOptional } from "./read.js";

/** The first of these in a folder is its configuration. */
export const SEARCH_PLACES: readonly string[] = [
  ...["", ".json", ".yaml", ".yml", ".js", ".mjs", ".cjs"].map((extension) => `.forgerc${extension}`),
  "package.json",
];

export const BASELINE_NAME = ".forge-baseline.json";

export function settingsKindOf(path: string): "configuration" | "baseline" | "agent" | undefined {
  const name = basename(path);
  if (SEARCH_PLACES.includes(name)) return "configuration";
  if (name === BASELINE_NAME) return "baseline";
  return agentConfiguredBy(path) && "agent";
}

/** A file of settings is read though git does not track it, unless a link leads to it, for that could be any file. */
export const currentText = (path: string, disk: Tree): string | undefined =>
  settingsKindOf(path) && statOf(path)?.isFile() && realPath(path) === path
    ? readOptional(path)
    : disk.read(path)?.text;
