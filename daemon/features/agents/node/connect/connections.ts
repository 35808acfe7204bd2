import { join } from "node:path";
import * as z from "zod";
import { readSettingsFile, writeSettingsFile } from "../../../../node/disk/device-settings.js";
import type { Device } from "../../../../node/disk/device.js";
import type { VaultFolder } from "../../../../node/disk/vault-folder.js";

/** Restores a settings file byte for byte, if it has not changed since. It holds only the part that we replaced. */
const undo = z.object({
  written: z.string(),
  start: z.number(),
  end: z.number(),
  text: z.string(),
  existed: z.boolean(),
});
export type Undo = z.infer<typeof undo>;

const connection = z.looseObject({
  vault: z.string(),
  skills: z.string().optional(),
  /** Where the server was added. Claude Desktop's file moves when it is installed in another way. */
  mcpFile: z.string().optional(),
  /** The variables that said where its files are, which may not be set at `disconnect`. */
  env: z.record(z.string(), z.string()),
  /** The transcript folders that `connect` began to watch. Those that the user already watched are not listed. */
  watched: z.array(z.string()),
  undo: z.record(z.string(), undo),
  madeFolders: z.array(z.string()),
});
export type Connection = z.infer<typeof connection>;

const settings = z.record(z.string(), connection);
const fileOf = (device: Device) => join(device.home, "agents.json");

export const connections = (device: Device) => readSettingsFile(fileOf(device), settings) ?? {};

export function connectionsTo(device: Device, vault: VaultFolder): [agent: string, Connection][] {
  return Object.entries(connections(device)).filter(([, each]) => each.vault === vault.root);
}

export function saveConnection(device: Device, agent: string, saved: Connection | undefined): void {
  writeSettingsFile(fileOf(device), { ...connections(device), [agent]: saved });
}
