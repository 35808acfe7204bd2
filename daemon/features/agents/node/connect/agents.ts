import { homedir } from "node:os";
import { join } from "node:path";
import type { Message } from "../../../../core/i18n.js";
import { quotedForShell } from "../../../../core/text/shell.js";
import type { Agent } from "../../agent-names.js";
import { connectMessages } from "../../messages.js";
import { claudeDesktopSettings } from "./claude-desktop.js";
import { type Format, JSON_FORMAT, TOML_FORMAT, YAML_FORMAT } from "./formats.js";

export interface SettingsFile {
  file: string;
  format: Format;
}

/** Where an agent keeps its settings, skills and transcripts. */
export interface Places {
  title: string;
  mcp: SettingsFile & { names: string[]; extra?: object };
  /** `matchers` limits an event's hook to the tools that are named. */
  hooks?: SettingsFile & { events: string[]; matchers?: Record<string, string> };
  skills?: string;
  transcripts?: string;
  advice: Message;
}

export const LOCATION_VARIABLES =
  /^(?:HOME|USERPROFILE|(?:LOCAL)?APPDATA|XDG_CONFIG_HOME|CLAUDE_CONFIG_DIR|CODEX_HOME|OPENCLAW_(?:STATE_DIR|CONFIG_PATH)|HERMES_HOME)$/;

export function placesOf(agent: Agent, env: NodeJS.ProcessEnv, platform = process.platform): Places {
  const home = (platform === "win32" ? env.USERPROFILE : env.HOME) ?? homedir();
  switch (agent) {
    case "claude-code": {
      const folder = env.CLAUDE_CONFIG_DIR || join(home, ".claude");
      return {
        title: "Claude Code",
        mcp: {
          file: join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"),
          format: JSON_FORMAT,
          names: ["mcpServers", "notewell"],
          extra: { type: "stdio" },
        },
        hooks: {
          file: join(folder, "settings.json"),
          format: JSON_FORMAT,
          events: ["SessionStart", "UserPromptSubmit", "PostToolUseFailure", "Stop", "SessionEnd"],
          matchers: { PostToolUseFailure: "Bash|PowerShell" },
        },
        skills: join(folder, "skills"),
        transcripts: join(folder, "projects"),
        advice: connectMessages.claudeCodeAdvice(),
      };
    }
    case "codex": {
      const folder = env.CODEX_HOME || join(home, ".codex");
      return {
        title: "Codex",
        mcp: { file: join(folder, "config.toml"), format: TOML_FORMAT, names: ["mcp_servers", "notewell"] },
        hooks: {
          file: join(folder, "hooks.json"),
          format: JSON_FORMAT,
          // Codex runs no hook when a tool fails, and does not tell `PostToolUse` whether it did.
          events: ["SessionStart", "UserPromptSubmit", "Stop"],
        },
        skills: join(home, ".agents", "skills"),
        transcripts: join(folder, "sessions"),
        advice: connectMessages.codexAdvice(),
      };
    }
    case "openclaw": {
      const folder = env.OPENCLAW_STATE_DIR || join(home, ".openclaw");
      return {
        title: "OpenClaw",
        mcp: {
          file: env.OPENCLAW_CONFIG_PATH || join(folder, "openclaw.json"),
          format: JSON_FORMAT,
          names: ["mcp", "servers", "notewell"],
        },
        skills: join(folder, "skills"),
        transcripts: join(folder, "agents"),
        advice: connectMessages.openClawAdvice(),
      };
    }
    case "hermes": {
      const usual = platform === "win32" && env.LOCALAPPDATA ? join(env.LOCALAPPDATA, "hermes") : join(home, ".hermes");
      const folder = env.HERMES_HOME || usual;
      return {
        title: "Hermes",
        mcp: { file: join(folder, "config.yaml"), format: YAML_FORMAT, names: ["mcp_servers", "notewell"] },
        skills: join(folder, "skills", "notewell"),
        transcripts: join(folder, "state.db"),
        advice: connectMessages.hermesAdvice({ folder: quotedForShell(folder) }),
      };
    }
    case "claude-desktop":
      return {
        title: "Claude Desktop",
        mcp: {
          file: claudeDesktopSettings(home, env, platform),
          format: JSON_FORMAT,
          names: ["mcpServers", "notewell"],
        },
        advice: connectMessages.claudeDesktopAdvice(),
      };
    case "cursor":
      return {
        title: "Cursor",
        mcp: {
          file: join(home, ".cursor", "mcp.json"),
          format: JSON_FORMAT,
          names: ["mcpServers", "notewell"],
          extra: { type: "stdio" },
        },
        advice: connectMessages.cursorAdvice(),
      };
  }
}
