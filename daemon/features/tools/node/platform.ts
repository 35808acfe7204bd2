import { statSync } from "node:fs";
import { join } from "node:path";
import type { NodeHost } from "../../../node/adapters.js";
import type { ToolsPlatform } from "../platform.js";
import { filesOf } from "../settings.js";

function stampOf(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
  } catch {
    return "unreadable";
  }
}

/** All that the set-up needs, which a command's `Cli` also has. */
export type ToolsHost = Pick<NodeHost, "vault" | "device">;

export const toolsPlatform = ({ vault, device }: ToolsHost): ToolsPlatform => ({
  vaultKey: vault.root,
  stamp: () =>
    Object.values(filesOf(vault.root))
      .map((name) => stampOf(join(device.home, `${name}.json`)))
      .join(),
  connect: async (server, signal) => new (await import("./connection.js")).McpConnection(server, signal).open(device),
});
