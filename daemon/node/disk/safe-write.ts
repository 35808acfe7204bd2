import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, extname, join } from "node:path";
import * as z from "zod";
import { type Edit, sameBytes } from "../../core/changes/overlay.js";
import { conflictCopyOf } from "../../core/vault/conflict-copy.js";
import { codeOf } from "../../core/system-errors.js";
import {
  isMissing,
  readIfThere,
  readJsonIfValid,
  sha256,
  uniqueName,
  writeAtomically,
  writeNewFile,
  renameWhenFree,
} from "./files.js";
import type { VaultFolder } from "./vault-folder.js";

/** How long an editor may go on writing to a file that it had open when we moved it aside. */
const LATE_WRITE_MS = 60_000;

const CLOCK_GRAIN_MS = 2000;

const record = z.object({ path: z.string(), hash: z.string(), at: z.number() });
type Swap = z.infer<typeof record>;

function swapFolder(vault: VaultFolder): string {
  vault.untracked("run");
  const folder = vault.fileOf(".notewell/run/swap");
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Links or copies the file to `target`. It returns false if that name is taken, so it can never overwrite. */
function place(source: string, target: string, copyingMark?: string): boolean {
  mkdirSync(dirname(target), { recursive: true });
  try {
    linkSync(source, target);
  } catch {
    try {
      // Some file systems have no hard links.
      if (copyingMark) writeNewFile(copyingMark, "");
      copyFileSync(source, target, constants.COPYFILE_EXCL);
    } catch (error) {
      if (codeOf(error) === "EEXIST") return false;
      throw error;
    } finally {
      if (copyingMark) rmSync(copyingMark, { force: true });
    }
  }
  return true;
}

/**
 * Replaces, creates or removes a file that an editor may be saving at the same moment. The old file is moved aside,
 * not overwritten, and only then compared, so no save can fall between the check and the write.
 */
export function swapFile(vault: VaultFolder, { path, before, after, isExecutable }: Edit): "written" | "changed" {
  const file = vault.fileOf(path);
  if (!sameBytes(readIfThere(file), before)) return "changed";
  const base = join(swapFolder(vault), uniqueName());
  let isPlaced = false;
  try {
    if (after) writeNewFile(`${base}.new`, after, isExecutable ? 0o777 : undefined);
    if (before) {
      if (after) chmodSync(`${base}.new`, statSync(file).mode);
      writeNewFile(`${base}.json`, JSON.stringify({ path, hash: sha256(before), at: Date.now() }));
      renameWhenFree(file, `${base}.moving`);
      if (!sameBytes(readIfThere(`${base}.moving`), before)) return "changed";
    }
    if (after && !place(`${base}.new`, file, `${base}.copying`)) return "changed";
    if (after) isPlaced = true;
    if (before) renameWhenFree(`${base}.moving`, `${base}.kept`);
    if (!after) removeEmptyFolders(vault, dirname(file));
    return "written";
  } catch (error) {
    // The note holds its new text, so a failure to tidy up must not make the change run again.
    if (isPlaced) return "written";
    if (isMissing(error) && before) return "changed";
    throw error;
  } finally {
    settleIfAble(vault, base, 0);
  }
}

/** Restores files that a crash left moved aside. If an editor wrote to a replaced file, that text becomes a copy. */
export function settleSwaps(vault: VaultFolder, now = Date.now()): void {
  const folder = swapFolder(vault);
  const bases = new Set(readdirSync(folder).map((name) => join(folder, name.slice(0, -extname(name).length))));
  for (const base of bases) settleIfAble(vault, base, now);
}

function settleIfAble(vault: VaultFolder, base: string, now: number): void {
  try {
    settle(vault, base, now);
  } catch {
    // A file cannot be written or moved now. The swap is retried next time, and must not block other writes.
  }
}

function settle(vault: VaultFolder, base: string, now: number): void {
  const swap = readJsonIfValid(`${base}.json`, record);
  if (swap && existsSync(`${base}.moving`)) settleUnfinished(vault, base, swap);
  for (const ending of ["new", "copying"]) rmSync(`${base}.${ending}`, { force: true });
  if (swap && existsSync(`${base}.kept`)) {
    settleFinished(vault, base, readJsonIfValid(`${base}.json`, record) ?? swap, now);
  }
  // An old file that has lost its record is kept too. We cannot tell where it belongs, and it may hold someone's words.
  if (!existsSync(`${base}.kept`)) rmSync(`${base}.json`, { force: true });
}

function settleUnfinished(vault: VaultFolder, base: string, swap: Swap): void {
  const { path, hash } = swap;
  const [file, aside] = [vault.fileOf(path), `${base}.moving`];
  const old = readFileSync(aside);
  if (existsSync(`${base}.copying`)) removeIfCutShort(file, `${base}.new`);
  if (!place(aside, file)) {
    const found = readFileSync(file);
    const next = statSync(`${base}.new`, { throwIfNoEntry: false });
    const isPlaced = !next || next.nlink > 1 || found.equals(readFileSync(`${base}.new`));
    // Another program may have created a new note under this name while the old one was moved aside.
    if (sha256(old) !== hash || (!isPlaced && !found.includes(old))) keepAsCopy(vault, path, old);
  }
  if (statSync(aside).nlink > 1) return rmSync(aside);
  // This file was not linked back, and an editor may still have it open. So it is watched for a late write too.
  if (sha256(old) !== hash) writeAtomically(`${base}.json`, JSON.stringify({ ...swap, hash: sha256(old) }));
  renameWhenFree(aside, `${base}.kept`);
}

function settleFinished(vault: VaultFolder, base: string, swap: Swap, now: number): void {
  const aside = `${base}.kept`;
  const isOver = now - swap.at >= LATE_WRITE_MS;
  if (!isOver && statSync(aside).mtimeMs < swap.at - CLOCK_GRAIN_MS) return;
  const old = readFileSync(aside);
  if (sha256(old) !== swap.hash) {
    keepAsCopy(vault, swap.path, old);
    writeAtomically(`${base}.json`, JSON.stringify({ ...swap, hash: sha256(old) }));
  }
  if (isOver) rmSync(aside);
}

/** Saves a displaced text as a conflict copy, beside the file that it came from. */
export function keepAsCopy(vault: VaultFolder, path: string, content: Uint8Array): void {
  const copy = conflictCopyOf(path, sha256(content));
  if (sameBytes(readIfThere(vault.fileOf(copy)), content)) return;
  // An earlier copy of the same text has been edited.
  if (swapFile(vault, { path: copy, before: undefined, after: content }) === "changed") {
    keepAsCopy(vault, copy, content);
  }
}

/** Without hard links the new file is copied into place, so a crash can leave a truncated file. */
function removeIfCutShort(file: string, source: string): void {
  const [found, whole] = [readIfThere(file), readIfThere(source)];
  if (found && whole && found.length < whole.length && found.equals(whole.subarray(0, found.length))) rmSync(file);
}

function removeEmptyFolders(vault: VaultFolder, start: string): void {
  try {
    for (let folder = start; folder !== vault.root; folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // Removal stops at the first folder that is not empty.
  }
}
