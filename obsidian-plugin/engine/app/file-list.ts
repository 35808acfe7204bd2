import type { VaultPath } from "../../../daemon/core/vault/paths.js";
import type { FileInfo } from "../../../daemon/kernel/ports/files.js";
import type { Rpc } from "../../../daemon/kernel/rpc.js";
import type { VaultApi } from "./vault-api.js";

export interface VaultFile extends FileInfo {
  path: VaultPath;
  /** See `ListedFile`. */
  id: number;
}

export const stampOf = (size: number, modifiedMs: number) => `${modifiedMs} ${size}`;

/** Visits the visible files at or below a path, as Obsidian has them in memory. */
export async function visitFiles(vault: Rpc<VaultApi>, scope: VaultPath, visit: (file: VaultFile) => void) {
  for (let page = await vault.list(scope); ;) {
    // The main thread makes the next page while this one is visited.
    const next = page.rest === undefined ? undefined : vault.listMore(page.rest);
    for (const [path, size, modifiedMs, id] of page.files) {
      visit({ path, size, modifiedMs, id, stamp: stampOf(size, modifiedMs) });
    }
    if (!next) return;
    page = await next;
  }
}

export async function filesBelow(vault: Rpc<VaultApi>, scope: VaultPath): Promise<Map<VaultPath, VaultFile>> {
  const files = new Map<VaultPath, VaultFile>();
  await visitFiles(vault, scope, (file) => files.set(file.path, file));
  return files;
}
