/** The agents that `connect` can set up. Any other agent can run `notewell mcp` by itself. */
export const AGENTS = ["claude-code", "codex", "openclaw", "hermes", "claude-desktop", "cursor"] as const;
export type Agent = (typeof AGENTS)[number];

/** These get the MCP server alone: no hooks, no copies of skills, and their conversations are not read. */
export const MCP_ONLY: Agent[] = ["claude-desktop", "cursor"];
