import { chmodSync, lstatSync, readFileSync, readlinkSync, rmdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { sameBytes } from "../../../core/changes/overlay.js";
import { NotewellError } from "../../../core/errors.js";
import type { Message } from "../../../core/i18n.js";
import { mergeFile } from "../../../core/merge/merge-file.js";
import { type Entry, EXECUTABLE_MODE, isPlainFile } from "../../../core/merge/tree.js";
import type { Layout } from "../../../core/vault/layout.js";
import { foldersAbove, isWindowLayout } from "../../../core/vault/paths.js";
import { readIfThere, statOf } from "../../disk/files.js";
import { keepAsCopy, swapFile } from "../../disk/safe-write.js";
import type { VaultFolder } from "../../disk/vault-folder.js";
import { reasonToKeepOut } from "../keep-out.js";
import type { Repository } from "../repository.js";
import { gitSyncMessages } from "../../../portable/git/checkout/messages.js";
import { blobIdOf } from "./objects.js";
import { onceIgnored } from "./once-ignored.js";

/** One path that a sync changes on this disk. */
export interface Arrival {
  path: string;
  /** The version that the disk should hold before the sync. */
  base: Entry | undefined;
  after: Entry | undefined;
}

export interface CheckoutTarget {
  repository: Repository;
  vault: VaultFolder;
  layout: Layout;
}

const MAX_RACES = 5;
const SAVING_MS = 200;
const FOLDER_IN_THE_WAY = gitSyncMessages.folderInTheWay();

/** Why the path cannot hold a regular file, if it cannot. The check follows no symbolic link. */
export function obstacleAt({ vault }: CheckoutTarget, path: string): Message | undefined {
  const blocked = foldersAbove(path).find((folder) => statOf(join(vault.root, folder))?.isDirectory() === false);
  if (blocked) return gitSyncMessages.parentNotFolder({ blocked });
  const stats = statOf(join(vault.root, path));
  if (stats && !stats.isFile()) return stats.isDirectory() ? FOLDER_IN_THE_WAY : gitSyncMessages.linkInTheWay();
  return vault.nameOnDisk(path) === path ? undefined : gitSyncMessages.unicodeVariant();
}

/** Whether the disk holds what the last commit says, so that nothing was saved since. */
export async function isAsCommitted(target: CheckoutTarget, { path, base }: Arrival): Promise<boolean> {
  if (!base || !isPlainFile(base) || isWindowLayout(path) || obstacleAt(target, path)) return true;
  const current = readIfThere(target.vault.fileOf(path));
  return current !== undefined && sameBytes(current, await contentOf(target, path, base, current));
}

/**
 * Returns an entry's content as it would be on the disk, which differs from the blob where filters or line-end rules
 * apply.
 */
async function contentOf({ repository }: CheckoutTarget, path: string, entry: Entry, likely: Buffer): Promise<Buffer> {
  if (blobIdOf(likely, entry.id) === entry.id) return likely;
  if ((await repository.git.text(["hash-object", `--path=${path}`, "--stdin"], { input: likely })) === entry.id) {
    return likely;
  }
  return repository.git.bytes(["cat-file", "--filters", `--path=${path}`, entry.id]);
}

/** Deletes the file, unless it was saved since its last commit: an edit wins over a deletion. */
export async function removeArrival(target: CheckoutTarget, { path, base }: Arrival): Promise<void> {
  const { vault } = target;
  const file = join(vault.root, path);
  if (!base || foldersAbove(path).some((folder) => !statOf(join(vault.root, folder))?.isDirectory())) return;
  if (statOf(file)?.isSymbolicLink()) {
    if (blobIdOf(readlinkSync(file, "buffer"), base.id) === base.id) unlinkSync(file);
    return;
  }
  const current = obstacleAt(target, path) ? undefined : readIfThere(file);
  if (!current || !sameBytes(current, await contentOf(target, path, base, current))) return;
  swapFile(vault, { path, before: current, after: undefined });
}

/**
 * Writes the new version, and merges in whatever was saved since the last commit. It is safe to repeat after a crash.
 * Returns the reason if the file must be withheld.
 */
export async function writeArrival(
  target: CheckoutTarget,
  { path, base, after }: Arrival,
  source: string,
): Promise<Message | undefined> {
  const { vault, layout } = target;
  if (obstacleAt(target, path) === FOLDER_IN_THE_WAY) removeIfEmpty(join(vault.root, path));
  const obstacle = obstacleAt(target, path);
  if (obstacle) return obstacle;
  const [file, theirs] = [vault.fileOf(path), readFileSync(source)];
  if (isWindowLayout(path) && statOf(file)) return undefined;
  for (let race = 0; race < MAX_RACES; race++) {
    const ours = await readSettled(file);
    const old = ours && base && isPlainFile(base) ? await contentOf(target, path, base, ours) : undefined;
    const isOurs = (known: Buffer | undefined) => sameBytes(ours, known);
    // A file that holds only the start of the new version is not an edit: a crash leaves that on a disk with no hard
    // links.
    const isEdited = ours !== undefined && !isOurs(old ?? theirs.subarray(0, ours.length)) && !isOurs(theirs);
    // Merging would bring the words of a file that is kept out of git into git.
    if (ours && !old && !isOurs(theirs) && (await isKeptOut(target, path))) {
      return gitSyncMessages.untrackedInTheWay();
    }
    const { content, copy } = isEdited
      ? mergeFile(path, { base: old ?? new Uint8Array(), theirs, ours }, layout)
      : { content: theirs };
    if (copy) keepAsCopy(vault, path, copy);
    if (sameBytes(ours, content) || swapFile(vault, { path, before: ours, after: content }) === "written") {
      if ((after!.mode === EXECUTABLE_MODE) !== (base?.mode === EXECUTABLE_MODE)) {
        setExecutable(file, after!.mode === EXECUTABLE_MODE);
      }
      return undefined;
    }
  }
  throw new NotewellError("unavailable", gitSyncMessages.keptChanging());
}

/** Waits briefly if the file was just emptied, because an editor does that before it writes. */
async function readSettled(file: string): Promise<Buffer | undefined> {
  const stats = statOf(file);
  if (stats?.size === 0 && Math.abs(Date.now() - stats.mtimeMs) < SAVING_MS) await setTimeout(SAVING_MS);
  return readIfThere(file);
}

async function isKeptOut({ repository, vault, layout }: CheckoutTarget, path: string): Promise<boolean> {
  const candidate = { path, file: Buffer.from(vault.fileOf(path)), isTracked: false };
  if (reasonToKeepOut(candidate, new Set(), layout.inbox) || onceIgnored(repository).has(path)) return true;
  return (await repository.ignored([path], "tracked too")).length > 0;
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // The folder is not empty, so it stays in the way.
  }
}

function setExecutable(file: string, isExecutable: boolean): void {
  const { mode } = lstatSync(file);
  try {
    chmodSync(file, isExecutable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111);
  } catch {
    // The file system has no such flag, and git knows that.
  }
}
