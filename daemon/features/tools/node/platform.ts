import type { NodeHost } from "../../../node/adapters.js";
import type { ToolsPlatform } from "../platform.js";

/** All that the set-up needs, which a command's `Cli` also has. */
export type ToolsHost = Pick<NodeHost, "vault" | "device">;

export const toolsPlatform = ({ vault, device }: ToolsHost): ToolsPlatform => ({
  vaultKey: vault.root,
  connect: async (server, signal) => new (await import("./connection.js")).McpConnection(server, signal).open(device),
});
