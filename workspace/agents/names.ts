export const AGENT_NAMES = ["claude", "codex", "gemini", "copilot", "cursor"] as const;

export type AgentName = (typeof AGENT_NAMES)[number];

/** The points of an agent's work at which a hook can run. */
export type Moment = "before-edit" | "after-edit" | "stop" | "start" | "subagent-stop";

export const isAboutEdit = (moment: Moment): moment is "before-edit" | "after-edit" =>
  moment === "before-edit" || moment === "after-edit";
