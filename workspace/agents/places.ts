// All the files from which each agent takes hooks.

import { lazy } from "../../core/memo.js";
import { AGENT_NAMES, type AgentName } from "./names.js";

const ANY_PATH = "**/*";

interface Places {
  /** The variable that moves the user's own folder, and that folder's usual name. */
  readonly home: readonly [variable: string | undefined, name: string];
  /** Paths, in that folder and in a project, whose only wildcard is `ANY_PATH`. A later file wins. */
  readonly personal: readonly string[];
  readonly shared: readonly string[];
}

export const PLACES: Readonly<Record<AgentName, Places>> = {
  claude: {
    home: ["CLAUDE_CONFIG_DIR", ".claude"],
    personal: ["settings.json"],
    shared: [".claude/settings.json", ".claude/settings.local.json"],
  },
  codex: {
    home: ["CODEX_HOME", ".codex"],
    personal: ["config.toml", "hooks.json"],
    shared: [".codex/config.toml", ".codex/hooks.json"],
  },
  gemini: { home: [undefined, ".gemini"], personal: ["settings.json"], shared: [".gemini/settings.json"] },
  copilot: {
    home: ["COPILOT_HOME", ".copilot"],
    personal: ["settings.json", "hooks/**/*.json"],
    shared: [".github/hooks/**/*.json", ".github/copilot/settings.json", ".github/copilot/settings.local.json"],
  },
  cursor: { home: [undefined, ".cursor"], personal: ["hooks.json"], shared: [".cursor/hooks.json"] },
};

/** Each of a project's files, as a folder that its path passes through and the text in which it ends. */
const sharedFiles = lazy(() =>
  AGENT_NAMES.flatMap((agent) =>
    PLACES[agent].shared.map((pattern) => {
      const [start = "", ending] = `/${pattern}`.split(ANY_PATH);
      return ending === undefined ? { agent, folder: "", ending: start } : { agent, folder: start, ending };
    }),
  ),
);

/** The agent for which a project's file adds hooks, or switches them off. */
export function agentConfiguredBy(path: string): AgentName | undefined {
  const rooted = `/${path.replaceAll("\\", "/")}`;
  return sharedFiles().find(({ folder, ending }) => rooted.endsWith(ending) && rooted.includes(folder))?.agent;
}
