import { closeSync, lstatSync, openSync, readSync } from "node:fs";
import type { VaultPath } from "../../core/vault/paths.js";
import { type InboxRisk, inboxRiskOf } from "../../portable/git/inbox-risks.js";

/** As `inboxRiskOf`, for a file on disk. */
export function whyUnsafeToCommit(path: VaultPath, file: string | Buffer): InboxRisk | undefined {
  try {
    const stats = lstatSync(file);
    return stats.isFile() ? inboxRiskOf(path, (length) => startOf(file, Math.min(stats.size, length))) : undefined;
  } catch {
    // The file was deleted, and a deletion is safe to commit.
    return undefined;
  }
}

function startOf(file: string | Buffer, length: number): Buffer {
  const [descriptor, bytes] = [openSync(file, "r"), Buffer.alloc(length)];
  try {
    return bytes.subarray(0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}
