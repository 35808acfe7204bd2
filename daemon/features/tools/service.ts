import type { DisplayText } from "../../core/i18n.js";
import type { Skill } from "../../core/skills/skill-store.js";
import type { VaultPath } from "../../core/vault/paths.js";
import type { OutwardWrite } from "./api.js";

export type Arguments = Record<string, unknown>;

/** A tool of an MCP server that the owner has turned on. */
export interface OutsideTool {
  /** The server's name on this device and the tool's own, as in `github/list_issues`. */
  id: string;
  server: string;
  name: string;
  description: string;
  /** A JSON Schema, as it was when the owner turned the tool on. */
  inputSchema: Record<string, unknown>;
  access: "read" | "write";
}

/** One run's connections. A server is started when it is first needed. */
export interface ToolSession {
  /**
   * Calls a tool that the owner marked as read, and gives its text, which is a stranger's. It throws a `NotewellError`
   * if the tool is off or has changed, reports an error, or if its server hangs, dies or floods.
   */
  read(tool: string, input: Arguments): Promise<string>;
  /** Ends the servers' processes. */
  close(): Promise<void>;
}

/** A call of a write tool that a run wants made. Only `tool` and `arguments` may come from a model. */
export interface WriteRequest {
  tool: string;
  arguments: Arguments;
  /** One line that says what it does, shown above the exact arguments. */
  about?: DisplayText;
  /** Names the deed. A request is dropped if one with the same key is waiting, or was made or declined. */
  key?: string;
  /** A waiting request with the same subject is withdrawn, because this one is newer. */
  subject?: string;
  /** Items of list arguments that were read from the server and are only sent back. A permission need not name them. */
  kept?: Record<string, string[]>;
  /** A registered check, which runs just before the call. */
  check?: { name: string; data: Arguments };
  /** It waits for a yes even if a standing permission covers it. */
  needsYes?: boolean;
}

/** The run that asks for writes. */
export interface WriteOrigin {
  skill: string;
  note: VaultPath;
  /** The skill as the run read it, which is what a permission must fit. By default it is read again. */
  asRun?: Skill;
}

/** Gives the reason not to make a write after all, since the outside world may have changed while it waited. */
export type WriteCheck = (session: ToolSession, request: WriteRequest) => Promise<DisplayText | undefined>;

/** A standing permission. It covers no write that has an argument which it does not name, or lacks one which it limits. */
export interface Permission {
  tool: string;
  /** The one skill whose runs it covers. */
  skill: string;
  /** Each argument's allowed values, or `"any"`. Every item of a list must be allowed. */
  arguments: Record<string, string[] | "any">;
  /** How many writes it covers in a day. The rest wait for a yes. The default is 50. */
  dailyLimit?: number;
}

/** What later features may ask of outside tools. A tool is named by its id, or by its own name if only one server has it. */
export interface ToolsService {
  /** The tools that are on. It reads this device's settings, and contacts no server. */
  list(): OutsideTool[];
  /** The tool, or else what is missing and the command that would mend it. */
  find(name: string): { tool: OutsideTool } | { problem: DisplayText };
  open(signal: AbortSignal): ToolSession;
  /**
   * Saves a run's writes, makes those that a standing permission covers, and leaves the rest waiting. Each is recorded
   * in `note`, which exists by now, and again when its state changes. Requests that were dropped are not returned.
   */
  submit(requests: WriteRequest[], origin: WriteOrigin): Promise<OutwardWrite[]>;
  /** The writes of the last weeks, in any state, oldest first. */
  writes(): OutwardWrite[];
  /** The marks of a skill or a note that the owner has trusted on this device. */
  trusted(subject: string): string[];
  addCheck(name: string, check: WriteCheck): void;
}
