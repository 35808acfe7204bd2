import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { NotewellError } from "../core/errors.js";
import type { DisplayText } from "../core/i18n.js";
import type { FileAndReason } from "../core/schemas.js";
import { causeOf } from "../core/system-errors.js";
import { SETTINGS_PATH } from "../core/vault/settings.js";
import { installPlugin, type PluginInstall } from "../features/vault/node/install-plugin.js";
import type { Device } from "../node/disk/device.js";
import { isNotewellVault, nearestVault } from "../node/disk/find-vault.js";
import { waitForLock } from "../node/disk/lock.js";
import { VaultFolder } from "../node/disk/vault-folder.js";
import { rememberFileTimes } from "../node/git/ages/file-times.js";
import { leftOut } from "../node/git/left-out.js";
import { adoptCurrentBranch } from "../node/git/readiness.js";
import { Repository } from "../node/git/repository.js";
import { isMarkedSetUp, markSetUp } from "../node/git/set-up-mark.js";
import { checkOutOnlyBranch } from "../node/git/sync/upstream.js";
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

async function isSetUp(repository: Repository): Promise<boolean> {
  const { git, top, prefix } = repository;
  if (isMarkedSetUp(repository) && existsSync(join(top, prefix, SETTINGS_PATH))) return true;
  return (await git.textIfAny(["cat-file", "-t", `HEAD:${prefix}${SETTINGS_PATH}`])) !== undefined;
}

export async function needsInit(vault: VaultFolder, device: Device): Promise<boolean> {
  const repository = await Repository.find(vault, device.env);
  return !repository || !(await isSetUp(repository));
}

/** Commits the vault as it is, then adds Notewell's own files. Running it again changes nothing. */
export async function initVault(
  vault: VaultFolder,
  device: Device,
  options: { samples?: boolean; thisBranch?: boolean; starterSkills?: boolean; starter?: string } = {},
): Promise<InitResult> {
  const commits: string[] = [];
  const engine = new VaultEngine(vault, device);
  const { writes, events } = engine.kernel;
  events.on("commit", (summary) => commits.push(summary));
  const release = await waitForLock(vault, "write", 120_000);
  let found: Repository | undefined;
  try {
    found = await Repository.find(vault, device.env);
    await (found ? checkOutOnlyBranch(found) : Repository.create(vault, device.env));
  } finally {
    await release?.();
  }
  const repository = await engine.repository.open();
  if (options.thisBranch) await adoptCurrentBranch(repository);
  const isNew =
    !(await isSetUp(repository)) && !(await writes.pending.all()).some(({ request }) => request.action === "setup");
  const paused = await writes.flush(isNew ? "adopt" : "commit");
  if (isNew) {
    await rememberFileTimes(vault, repository);
    const tracksObsidian = await repository.tracks(".obsidian");
    await engine.features.vault.setUp({
      samples: options.samples ?? false,
      starterSkills: options.starterSkills ?? true,
      isNewRepository: !found,
      tracksObsidian,
    });
  }
  const plugin = installPlugin(vault);
  markSetUp(repository, isNew);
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
