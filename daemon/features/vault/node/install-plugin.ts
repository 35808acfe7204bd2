import * as z from "zod";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { sameBytes } from "../../../core/changes/overlay.js";
import { type DisplayText, editText } from "../../../core/i18n.js";
import { causeOf } from "../../../core/system-errors.js";
import { folderOf } from "../../../core/vault/paths.js";
import { readIfThere, readJsonIfValid, sha256, writeAtomically } from "../../../node/disk/files.js";
import type { VaultFolder } from "../../../node/disk/vault-folder.js";
import { installation } from "../../../node/installation.js";
import { vaultMessages } from "../messages.js";

/** The manifest comes last, since Obsidian takes it as the sign that a plugin is there. */
const FILES = ["main.js", "styles.css", "manifest.json"];
/** This file names the build whose plugin was last installed in this copy of the vault. */
const LAST_BUILD_PATH = ".notewell/cache/plugin-build";
/** The hashes of the plugin files that Notewell wrote. */
const WRITTEN_PATH = ".notewell/cache/plugin-files.json";

export interface PluginInstall {
  /** A plugin that is `newer`, or is `yours` because you or Obsidian installed it, is left alone. */
  state: "installed" | "current" | "newer" | "yours" | "failed";
  folder: string;
  problem?: DisplayText;
}

const pluginFolder = (vault: VaultFolder) => `${folderOf(vault.appSettingsPath())}/plugins/notewell`;

/** Puts the plugin where Obsidian looks for it. Only the user can turn it on. */
export function installPlugin(vault: VaultFolder): PluginInstall {
  const folder = pluginFolder(vault);
  try {
    const manifest = readJsonIfValid(vault.fileOf(`${folder}/manifest.json`), z.object({ version: z.string() }));
    const isNewer =
      manifest !== undefined && manifest.version.localeCompare(installation.version, "en", { numeric: true }) > 0;
    const files = FILES.map((name) => {
      const file = vault.fileOf(`${folder}/${name}`);
      return { file, found: readIfThere(file), bytes: readIfThere(join(installation.plugin, name))! };
    });
    const outdated = files.filter(({ found, bytes }) => !sameBytes(found, bytes));
    const found = files.flatMap((each) => (each.found ? sha256(each.found) : []));
    // The first release kept no hashes. It always replaced the plugin, so what it left is its own.
    const written = existsSync(vault.fileOf(WRITTEN_PATH))
      ? (readJsonIfValid(vault.fileOf(WRITTEN_PATH), z.array(z.string())) ?? [])
      : existsSync(vault.fileOf(LAST_BUILD_PATH)) && !isNewer
        ? found
        : [];
    const isOurs = found.every((hash) => written.includes(hash));
    const state = outdated.length === 0 ? "current" : isNewer ? "newer" : isOurs ? "installed" : "yours";
    vault.untracked("cache");
    // The hashes are saved first, so that a crash between two files leaves both known.
    const hashes = state === "installed" ? [...found, ...files.map(({ bytes }) => sha256(bytes))] : written;
    writeAtomically(vault.fileOf(WRITTEN_PATH), JSON.stringify(hashes));
    if (state === "installed") for (const { file, bytes } of outdated) writeAtomically(file, bytes);
    writeAtomically(vault.fileOf(LAST_BUILD_PATH), installation.build);
    return { state, folder };
  } catch (error) {
    // Only the first sentence is kept, because any advice after it is about notes.
    const cause = editText(causeOf(error), (text) => text.split(/\. |。/)[0]!);
    const problem = vaultMessages.copyPluginYourself({ cause, folder: installation.plugin });
    return { state: "failed", folder, problem };
  }
}

/** Installs the plugin in a fresh clone, or updates it after a new build. A plugin that the user removed stays removed. */
export function keepPluginCurrent(vault: VaultFolder): PluginInstall | undefined {
  const lastBuild = readIfThere(join(vault.root, LAST_BUILD_PATH))?.toString();
  const isRemoved = lastBuild !== undefined && !existsSync(join(vault.root, pluginFolder(vault), "manifest.json"));
  return lastBuild === installation.build || isRemoved ? undefined : installPlugin(vault);
}
