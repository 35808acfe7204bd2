import type { Progress } from "../core/schemas.js";
import type { Operations } from "../features/api.js";
import { Layout } from "../core/vault/layout.js";
import { SHORT_MERGE_BYTES } from "../kernel/indexing/stored-index.js";
import type { Device } from "../node/disk/device.js";
import type { VaultFolder } from "../node/disk/vault-folder.js";
import { lockHolder } from "../node/git/index-lock.js";
import { emptiedAmong, vitalFiles } from "../node/git/restore-own-files.js";
import { isCheckingOut } from "../node/git/sync/checkout-journal.js";
import { VaultEngine } from "./engine.js";

const PROGRESS_MS = 200;
/** A merge of this size takes a fraction of a second. */
const HURRIED_MERGE_BYTES = 512 * 1024;

/**
 * Opens the vault for one command, when no daemon has it open. After `indexingMs`, indexing stops and what it has done is
 * saved, so that a caller with a time limit gets further with each call.
 */
export async function withoutDaemon<T>(
  vault: VaultFolder,
  device: Device,
  onProgress: (progress?: Progress) => void,
  use: (operations: Operations) => Promise<T>,
  indexingMs?: number,
): Promise<T> {
  const engine = new VaultEngine(vault, device);
  engine.indexer.maxMergeSize = indexingMs ? HURRIED_MERGE_BYTES : SHORT_MERGE_BYTES;
  engine.ages.isHurried = indexingMs !== undefined;
  const report = setInterval(() => onProgress(engine.progress()), PROGRESS_MS);
  const startedAt = performance.now();
  let halt: NodeJS.Timeout | undefined;
  try {
    await recover(engine);
    // Recovery may write links, which needs the whole index, so indexing is never stopped before it ends.
    if (indexingMs) {
      halt = setTimeout(() => engine.indexer.halt(), Math.max(0, startedAt + indexingMs - performance.now()));
    }
    return await use(engine.operations);
  } finally {
    clearInterval(report);
    clearTimeout(halt);
    onProgress();
    await engine.close();
  }
}

/** Recovers from a crash and writes the changes that are waiting, since there is no daemon to do so. */
async function recover(engine: VaultEngine): Promise<void> {
  const [{ vault }, { writes }] = [engine, engine.kernel];
  const repository = await engine.repository.tryOpen();
  if (!repository) return;
  const wasInterrupted = lockHolder(repository) === "us" || isCheckingOut(repository);
  const layout = new Layout(engine.indexer.settings.folder);
  const isDamaged = emptiedAmong(vault, layout, vitalFiles(vault, layout)).length > 0;
  // Failures are ignored, because on a full disk the command must still be able to say so.
  if (isDamaged) await writes.atTip((tip) => Promise.resolve(tip)).catch(() => undefined);
  if (wasInterrupted || (await writes.pending.all()).length > 0) await writes.flush("leave").catch(() => undefined);
}
