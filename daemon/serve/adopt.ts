import { existsSync } from "node:fs";
import { join } from "node:path";
import { SETTINGS_PATH } from "../core/vault/settings.js";
import type { Engine } from "../engine/engine.js";
import type { Device } from "../node/disk/device.js";
import { waitForLock } from "../node/disk/lock.js";
import type { VaultFolder } from "../node/disk/vault-folder.js";
import { rememberFileTimes } from "../node/git/ages/file-times.js";
import { adoptCurrentBranch } from "../node/git/readiness.js";
import { Repository } from "../node/git/repository.js";
import { isMarkedSetUp, markSetUp } from "../node/git/set-up-mark.js";
import { checkOutOnlyBranch } from "../node/git/sync/upstream.js";
import type { DiskParts } from "./disk-parts.js";

export interface AdoptOptions {
  samples?: boolean;
  thisBranch?: boolean;
  starterSkills?: boolean;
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

/** Creates the repository if there is none, commits the vault as it is, then adds Notewell's own files. */
export async function adoptVault(
  engine: Engine<DiskParts>,
  vault: VaultFolder,
  device: Device,
  options: AdoptOptions = {},
) {
  const { writes } = engine.kernel;
  const release = await waitForLock(vault, "write", 120_000);
  let found: Repository | undefined;
  try {
    found = await Repository.find(vault, device.env);
    await (found ? checkOutOnlyBranch(found) : Repository.create(vault, device.env));
  } finally {
    await release?.();
  }
  const repository = await engine.parts.repository.open();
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
  markSetUp(repository, isNew);
  return { repository, paused };
}
