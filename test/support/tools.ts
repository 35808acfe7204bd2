import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { addServer, allowTools, grantPermission } from "../../daemon/features/tools/node/index.js";
import { Device } from "../../daemon/node/disk/device.js";
import { VaultFolder } from "../../daemon/node/disk/vault-folder.js";

export const FILESYSTEM_SERVER = resolve("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

export const hostOf = (vault) => ({ vault: new VaultFolder(vault.root), device: new Device(vault.env) });

/**
 * Does what `tool add` and `tool allow` do. `server` has a `command` (with `env` or `secrets`) or a `url` (with
 * `bearer`), and the names of the tools to turn on in `read` and `write`.
 */
export async function connectTools(vault, name, { read = [], write = [], ...server }) {
  await addServer(hostOf(vault), { name, ...server });
  allowTools(hostOf(vault), name, read, "read");
  allowTools(hostOf(vault), name, write, "write");
}

/** Connects the real filesystem server as `files`, on a new folder beside the vault, which it returns. */
export async function connectFiles(vault, files = {}, { read = ["read_text_file"], write = ["write_file"] } = {}) {
  const folder = join(vault.base, "outside");
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  await connectTools(vault, "files", { command: [process.execPath, FILESYSTEM_SERVER, folder], read, write });
  return folder;
}

/** Does what `tool permit` does. */
export const permit = (vault, permission) => grantPermission(hostOf(vault), permission);
