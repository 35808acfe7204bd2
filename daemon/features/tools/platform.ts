import type { Arguments } from "./service.js";
import type { Server } from "./settings.js";

export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  /** What the server says about the tool, such as `readOnlyHint`. It is shown, and decides nothing. */
  annotations: Record<string, unknown>;
}

/** An open line to one server. Nothing that it returns or throws holds one of the server's tokens. */
export interface Connection {
  /** The tools as they are now. It throws if the connection has failed, so call it before anything that matters. */
  tools(): Promise<ToolDefinition[]>;
  /** Sends one call, once. It throws only if no answer came, and the connection has then ended. */
  call(tool: string, input: Arguments): Promise<{ text: string; isError: boolean }>;
  close(): Promise<void>;
}

/** The parts of this feature that need a real computer. `node/index.ts` implements them for the daemon. */
export interface ToolsPlatform {
  /** Identifies this vault in the device's settings, which cover all of its vaults. */
  vaultKey: string;
  /** A text that changes whenever this vault's settings, catalogue or ledger is saved. It reads none of them. */
  stamp(): string;
  /** The connection ends when `signal` is aborted. */
  connect(server: Server, signal: AbortSignal): Promise<Connection>;
}
