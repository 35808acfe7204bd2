import * as z from "zod";
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve, sep } from "node:path";
import { NotewellError } from "../../../core/errors.js";
import { foldedPath, isWithin } from "../../../core/vault/paths.js";
import { readSettingsFile, writeSettingsFile } from "../../../node/disk/device-settings.js";
import type { Device } from "../../../node/disk/device.js";
import type { VaultFolder } from "../../../node/disk/vault-folder.js";
import { checkoutAt } from "../../../node/git/projects/checkout.js";
import { archiveMessages } from "../archive/messages.js";

/** `transcripts.json` in the device's home. A folder with no `vault` is read by whichever vault is running. */
const settings = z.looseObject({
  watch: z.array(z.looseObject({ folder: z.string().min(1), vault: z.string().optional() })).default([]),
  /** Folders, or projects by name, whose conversations are not imported. */
  exclude: z.array(z.string().min(1)).default([]),
});
type Watch = z.infer<typeof settings>["watch"][number];

const fileOf = (device: Device) => join(device.home, "transcripts.json");

export function real(given: string): string {
  const path = resolve(given.replace(/^~(?=$|[\\/])/, () => homedir()));
  return existsSync(path) ? realpathSync.native(path) : path;
}

const appliesTo = (watch: Watch, vault: VaultFolder) => watch.vault === undefined || real(watch.vault) === vault.root;

export function watchedFolders(device: Device, vault: VaultFolder): string[] {
  const watches = readSettingsFile(fileOf(device), settings)?.watch ?? [];
  return [...new Set(watches.filter((watch) => appliesTo(watch, vault)).map(({ folder }) => real(folder)))];
}

export function setWatched(
  device: Device,
  vault: VaultFolder,
  given: string,
  isWatched: boolean,
  mayBeMissing = false,
): void {
  const folder = real(given);
  const saved = readSettingsFile(fileOf(device), settings) ?? settings.parse({});
  const others = saved.watch.filter((watch) => !(appliesTo(watch, vault) && real(watch.folder) === folder));
  if (isWatched && !mayBeMissing && !existsSync(folder)) {
    throw new NotewellError("not-found", archiveMessages.noFolder({ folder }));
  }
  if (isWatched && `${folder}${sep}`.startsWith(`${vault.root}${sep}`)) {
    throw new NotewellError("invalid", archiveMessages.insideVault({ folder }));
  }
  if (!isWatched && others.length === saved.watch.length) {
    throw new NotewellError("not-found", archiveMessages.notWatched({ folder }));
  }
  writeSettingsFile(fileOf(device), {
    ...saved,
    watch: isWatched ? [...others, { folder, vault: vault.root }] : others,
  });
}

export const exclusions = (device: Device) => readSettingsFile(fileOf(device), settings)?.exclude ?? [];

const isName = (given: string) => !/[\\/]|^[.~]/.test(given);
const comparable = (folder: string) => foldedPath(folder).replaceAll("\\", "/").replace(/\/+$/, "");

/** The same place in the repository's first worktree, since another worktree may lie anywhere. */
function inMainWorktree(folder: string, root = folder): string {
  const checkout = checkoutAt(root);
  if (checkout) return join(checkout.mainRoot, relative(root, folder));
  return dirname(root) === root ? folder : inMainWorktree(folder, dirname(root));
}

/** Whether work in this folder is kept out of the vault: it is in an excluded folder, or in one of an excluded name. */
export function isExcluded(device: Device, folder: string | undefined): boolean {
  const excluded = folder ? exclusions(device) : [];
  const forms = excluded.length > 0 ? [folder!, real(folder!), inMainWorktree(real(folder!))].map(comparable) : [];
  return excluded.some((each) =>
    forms.some((form) =>
      isName(each) ? form.split("/").includes(comparable(each)) : isWithin(form, comparable(real(each))),
    ),
  );
}

export function setExcluded(device: Device, given: string, shouldExclude: boolean): void {
  const saved = readSettingsFile(fileOf(device), settings) ?? settings.parse({});
  const place = isName(given) ? given : real(given);
  const others = saved.exclude.filter((each) => each !== place && each !== given);
  if (!shouldExclude && others.length === saved.exclude.length) {
    throw new NotewellError("not-found", archiveMessages.notExcluded({ given }));
  }
  writeSettingsFile(fileOf(device), { ...saved, exclude: shouldExclude ? [...others, place] : others });
}

/** It takes the vault's path as a string, because the vault may no longer exist. */
export function unwatchFor(device: Device, vault: string, folder: string): void {
  const saved = readSettingsFile(fileOf(device), settings) ?? settings.parse({});
  const watch = saved.watch.filter((each) => each.vault !== vault || real(each.folder) !== real(folder));
  writeSettingsFile(fileOf(device), { ...saved, watch });
}
