import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Layout } from "../../core/vault/layout.js";
import { isNeverEmpty } from "../../core/vault/own-files.js";
import { folderOf, isRuleFile } from "../../core/vault/paths.js";
import { SETTINGS_PATH } from "../../core/vault/settings.js";
import { isBlank } from "../../portable/blank.js";
import { readIfThere, statOf } from "../disk/files.js";
import { addNotice } from "../disk/notices.js";
import { swapFile } from "../disk/safe-write.js";
import type { VaultFolder } from "../disk/vault-folder.js";
import { committedFile } from "./blobs.js";
import { listChanges } from "./history.js";
import { gitMessages } from "../../portable/git/messages.js";
import type { Repository } from "./repository.js";

/** We wait this long for a save to finish, because an editor empties a file just before it writes to it. */
const SAVING_MS = 300;

/** The files that are read without a scan of the vault, to plan a change or to hand to an agent. */
export function vitalFiles(vault: VaultFolder, layout: Layout): string[] {
  const memory = join(vault.root, layout.memory);
  const notes = statOf(memory)?.isDirectory() ? readdirSync(memory).map((name) => `${layout.memory}/${name}`) : [];
  return [".gitignore", ".gitattributes", `${layout.inbox}/.gitignore`, ...notes];
}

/** Returns the paths that are Notewell's own files and have been emptied. */
export function emptiedAmong(vault: VaultFolder, layout: Layout, paths: string[]): string[] {
  return paths.filter((path) => {
    const file = join(vault.root, path);
    return isNeverEmpty(layout, path) && statOf(file)?.isFile() && isBlank(readIfThere(file));
  });
}

/** Restores emptied files from the last commit, before they can be committed empty. Returns true if it restored any. */
export async function restoreEmptied(
  vault: VaultFolder,
  repository: Repository,
  layout: Layout,
  paths: string[],
): Promise<boolean> {
  const suspects = emptiedAmong(vault, layout, paths);
  if (suspects.some((path) => Math.abs(Date.now() - (statOf(join(vault.root, path))?.mtimeMs ?? 0)) < SAVING_MS)) {
    await setTimeout(SAVING_MS);
  }
  let hasRestored = false;
  for (const path of emptiedAmong(vault, layout, suspects)) {
    const after = await committedFile(repository, path);
    if (!after || isBlank(after)) continue;
    if (swapFile(vault, { path, before: readIfThere(vault.fileOf(path)), after }) === "changed") continue;
    addNotice(vault, path, gitMessages.emptyFileRestored());
    hasRestored = true;
  }
  return hasRestored;
}

/**
 * Restores deleted rule files, because without them git would publish what they hide. A rule file can be deleted only
 * with its folder, or by `git rm`.
 */
export async function restoreRules(vault: VaultFolder, repository: Repository, deleted: string[]): Promise<boolean> {
  let hasRestored = false;
  for (const path of deleted.filter(isRuleFile)) {
    const folder = join(vault.root, folderOf(path));
    const isInUse = statOf(folder)?.isDirectory() && readdirSync(folder).length > 0;
    const after = isInUse ? await committedFile(repository, path) : undefined;
    if (!after || swapFile(vault, { path, before: undefined, after }) === "changed") continue;
    addNotice(vault, path, gitMessages.ruleFileRestored());
    hasRestored = true;
  }
  return hasRestored;
}

/** Recovers the settings from history, if they went missing before this device had a copy. */
export async function recoverSettings(vault: VaultFolder, repository: Repository): Promise<void> {
  if (!vault.settingsFile.isLost) return;
  // Try several versions, because the loss itself may have been committed.
  for (const { hash } of await listChanges(repository, 5, SETTINGS_PATH)) {
    const bytes = await committedFile(repository, SETTINGS_PATH, hash);
    if (bytes && !isBlank(bytes)) return vault.settingsFile.recover(bytes);
  }
}

/** Writes what this device knows to be private into the settings, so that the other devices learn of it. */
export async function restoreSettings(vault: VaultFolder, repository: Repository): Promise<void> {
  await recoverSettings(vault, repository);
  const before = readIfThere(vault.fileOf(SETTINGS_PATH));
  let text: string | undefined;
  try {
    text = vault.settingsFile.repairedText();
  } catch {
    // `status` reports the fault in the settings, and only the user can fix it.
  }
  if (text === undefined) return;
  if (swapFile(vault, { path: SETTINGS_PATH, before, after: Buffer.from(text) }) === "changed") return;
  addNotice(
    vault,
    SETTINGS_PATH,
    before && !isBlank(before) ? gitMessages.privateFoldersAdded() : gitMessages.settingsRestored(),
  );
}
