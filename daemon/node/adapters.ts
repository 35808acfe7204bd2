import { join } from "node:path";
import type { VaultSettings } from "../kernel/ports/settings.js";
import { deviceSettingsIn } from "./disk/device-settings.js";
import { Device } from "./disk/device.js";
import { diskFiles } from "./disk/disk-files.js";
import { DiskJournal } from "./disk/disk-journal.js";
import { diskState } from "./disk/json-file.js";
import { systemLocks } from "./disk/lock.js";
import { VaultFolder } from "./disk/vault-folder.js";
import { GitHistoryWriter } from "./git/git-history-writer.js";
import { LazyRepository } from "./git/lazy-repository.js";
import { PrivateFolders } from "./git/private-folders.js";
import { GitProjects } from "./git/projects/projects.js";

/** The kernel's storage ports on a real folder and the git program. */
export function storageAdapters(vault: VaultFolder, device: Device) {
  const repository = new LazyRepository(vault, device.env);
  const privateFolders = new PrivateFolders(vault, () => repository.tryOpen());
  const settings: VaultSettings = {
    read: () => vault.settings(),
    lastValid: () => vault.settingsFile.lastValid(),
    get privatePlaces() {
      return privateFolders.places;
    },
    followPrivate: () => privateFolders.follow(),
    policy: (current) => privateFolders.policy(current),
  };
  const deviceState = diskState(() => device.home);
  const projects = new GitProjects(deviceState, device.env, vault.root);
  return {
    repository,
    privateFolders,
    settings,
    files: { ...diskFiles(vault), projectAt: (folder: string) => projects.ifKnown(folder) },
    history: new GitHistoryWriter(repository, vault, device),
    journal: new DiskJournal(async () => join((await repository.open()).stateFolder, "waiting")),
    projects,
    locks: systemLocks(vault),
    state: diskState(() => repository.current.stateFolder),
    deviceState,
    deviceSettings: deviceSettingsIn(device.home),
  };
}

/** The real folder, device and repository, for the parts of features that need Node. */
export interface NodeHost {
  vault: VaultFolder;
  device: Device;
  repository: LazyRepository;
}
