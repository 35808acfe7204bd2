import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname } from "node:path";
import { NotewellError } from "../core/errors.js";
import type { DisplayText } from "../core/i18n.js";
import type { FileAndReason } from "../core/schemas.js";
import { causeOf } from "../core/system-errors.js";
import { installPlugin, type PluginInstall } from "../features/vault/node/install-plugin.js";
import type { Device } from "../node/disk/device.js";
import { isNotewellVault, nearestVault } from "../node/disk/find-vault.js";
import { VaultFolder } from "../node/disk/vault-folder.js";
import { leftOut } from "../node/git/left-out.js";
import { type AdoptOptions, adoptVault } from "./adopt.js";
import { VaultEngine } from "./engine.js";
import { initMessages } from "./messages.js";

export interface InitResult {
  vault: string;
  repository: string;
  /** The subjects of the new commits. There are none if the vault was already set up. */
  commits: string[];
  paused?: DisplayText;
  leftOut: FileAndReason[];
  plugin: PluginInstall;
}

/** Creates the folder if it is missing. A home folder or a whole disk is refused, since all of it would be committed. */
export function folderForVault(folder: string): VaultFolder {
  if (existsSync(folder) && !statSync(folder).isDirectory()) {
    throw new NotewellError("invalid", initMessages.isFile({ folder }));
  }
  const outer = isNotewellVault(folder) ? undefined : nearestVault(folder);
  if (outer) {
    throw new NotewellError("conflict", initMessages.insideVault({ folder, outer }));
  }
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new NotewellError("invalid", initMessages.unusable({ folder, cause: causeOf(error) }));
  }
  const vault = new VaultFolder(folder);
  if (vault.root === dirname(vault.root) || vault.root === realHome()) {
    throw new NotewellError("invalid", initMessages.tooBroad({ folder: vault.root }));
  }
  return vault;
}

function realHome(): string | undefined {
  try {
    return realpathSync.native(homedir());
  } catch {
    return undefined;
  }
}

/** Commits the vault as it is, then adds Notewell's own files. Running it again changes nothing. */
export async function initVault(
  vault: VaultFolder,
  device: Device,
  options: AdoptOptions & { starter?: string } = {},
): Promise<InitResult> {
  const commits: string[] = [];
  const engine = new VaultEngine(vault, device);
  engine.kernel.events.on("commit", (summary) => commits.push(summary));
  const { repository, paused } = await adoptVault(engine, vault, device, options);
  const plugin = installPlugin(vault);
  try {
    if (options.starter !== undefined) await engine.features.vault.addStarter(options.starter);
  } finally {
    await engine.close();
  }
  return {
    vault: vault.root,
    repository: repository.top,
    commits,
    ...(paused && { paused }),
    leftOut: leftOut(repository),
    plugin,
  };
}
