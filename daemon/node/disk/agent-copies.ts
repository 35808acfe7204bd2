import * as z from "zod";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Device } from "./device.js";
import { readJsonIfValid } from "./files.js";
import { JsonFile } from "./json-file.js";

const copy = z.object({
  /** The hash of each file as we wrote it. During a write, the previous hash is listed too. */
  files: z.record(z.string(), z.array(z.string())),
  /** SKILL.md as exported, which an agent's edit is measured against. */
  text: z.string(),
  /** Where the copy is, and the root of the vault that it was made from. */
  folder: z.string().optional(),
  vault: z.string().optional(),
});
const record = z.object({ copies: z.record(z.string(), copy).default({}) });

const recordsFolder = (device: Device) => join(device.home, "exports");

/** The copies of skills that one agent was given. */
export const copiesRecord = (device: Device, agent: string) =>
  new JsonFile(join(recordsFolder(device), `${agent}.json`), record);

/** The real paths of the folders that hold agents' copies of this vault's skills. */
export function copiedFolders(device: Device, vaultRoot: string): Set<string> {
  const top = recordsFolder(device);
  const files = existsSync(top) ? readdirSync(top).filter((file) => file.endsWith(".json")) : [];
  const copies = files.flatMap((file) => Object.values(readJsonIfValid(join(top, file), record)?.copies ?? {}));
  return new Set(
    copies.flatMap(({ folder, vault }) =>
      vault === vaultRoot && folder && existsSync(folder) ? realpathSync.native(folder) : [],
    ),
  );
}
