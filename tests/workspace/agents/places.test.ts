import { expect, it } from "vitest";
import { SETTINGS_FORMATS } from "../../../workspace/agents/formats.js";
import { AGENT_NAMES } from "../../../workspace/agents/names.js";
import { agentConfiguredBy } from "../../../workspace/agents/places.js";

it.each(AGENT_NAMES)("knows the file that init writes for %s", (agent) => {
  expect(agentConfiguredBy(SETTINGS_FORMATS[agent].path)).toBe(agent);
});

it.each([
  ["/project/.claude/settings.local.json", "claude"],
  ["C:\\project\\.codex\\config.toml", "codex"],
  ["app/.github/hooks/team/lint.json", "copilot"],
  [".github/hooks/lint.sh", undefined],
  ["my.claude/settings.json", undefined],
  [".cursor/hooks.json.bak", undefined],
])("tells whose settings %s holds", (path, agent) => expect(agentConfiguredBy(path)).toBe(agent));
