import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { detailOf } from "../../../daemon/core/errors.js";
import type { DisplayText } from "../../../daemon/core/i18n.js";
import { builtInParts } from "../../../daemon/engine/built-in.js";
import { Engine } from "../../../daemon/engine/engine.js";
import { turnLedger } from "../../../daemon/features/learning/node/turn-ledger.js";
import type { Device } from "../../../daemon/node/disk/device.js";
import { DiskJournal } from "../../../daemon/node/disk/disk-journal.js";
import { diskStorage } from "../../../daemon/node/disk/disk-storage.js";
import { diskWorkTree } from "../../../daemon/node/disk/disk-work-tree.js";
import { readIfThere, statOf } from "../../../daemon/node/disk/files.js";
import { diskState } from "../../../daemon/node/disk/json-file.js";
import { addNotice } from "../../../daemon/node/disk/notices.js";
import type { VaultFolder } from "../../../daemon/node/disk/vault-folder.js";
import { rememberFileTimes } from "../../../daemon/node/git/ages/file-times.js";
import { isMarkedSetUp, markSetUp } from "../../../daemon/node/git/set-up-mark.js";
import type { BuiltInHost } from "../../../daemon/portable/git/host.js";
import { createRepository, openRepository } from "../../../daemon/portable/git/open.js";
import type { DiskParts } from "../../../daemon/serve/disk-parts.js";
import { appMessages } from "../app/messages.js";
import type { PluginKeys } from "../keys/index.js";
import { workerMessages } from "../messages.js";
import type { Choices } from "../protocol.js";
import type { OpenVault, RuntimeDeps } from "../runtime.js";

interface Computer {
  vault: VaultFolder;
  device: Device;
  keys: PluginKeys;
  parts: DiskParts;
}

const isInRepository = (folder: string): boolean =>
  existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInRepository(dirname(folder)));

/** Why the built-in git must leave the vault's own `.git` alone, if it must. */
async function whyNotShared({ root }: VaultFolder, choices: Choices): Promise<DisplayText | undefined> {
  if (!choices.history) return appMessages.needsHistory();
  const gitFolder = join(root, ".git");
  if (!statOf(gitFolder)?.isDirectory()) return isInRepository(root) ? workerMessages.needsGitProgram() : undefined;
  return openRepository(diskStorage(gitFolder), { now: () => new Date() }).then(() => undefined, detailOf);
}

/**
 * The daemon's files, index and locks, with the built-in git in place of the program. It works on the vault's `.git`,
 * and keeps its journal where a daemon would. With history off, it uses a repository of its own.
 */
export async function openWithBuiltInGit(
  { host }: RuntimeDeps,
  { vault, device, keys, parts }: Computer,
  choices: Choices,
): Promise<OpenVault> {
  const { now, settings, deviceId } = parts.adapters;
  const offReason = await whyNotShared(vault, choices);
  const isShared = offReason === undefined;
  const gitFolder = isShared ? join(vault.root, ".git") : join(vault.untracked("local"), device.id, "git");
  const place = { gitFolder, stateFolder: join(gitFolder, "notewell", "vault") };
  const state = diskState(() => place.stateFolder);
  const configHome = device.env.XDG_CONFIG_HOME || join(device.env.HOME ?? homedir(), ".config");
  const gitHost: BuiltInHost = {
    ...{ state, settings, deviceId, now, isShared },
    repository: await createRepository(diskStorage(gitFolder), { now }),
    workTree: diskWorkTree(vault),
    scope: isShared ? "vault" : "own-files",
    globalExcludes: () => Promise.resolve(readIfThere(join(configHome, "git", "ignore"))?.toString()),
    isUnsaved: (path) => engine.kernel.unsaved.has(path),
    settingsFile: vault.settingsFile,
    addNotice: (path, reason) => addNotice(vault, path, reason),
  };
  const git = builtInParts(gitHost, {
    indexer: parts.indexer,
    send: (request) => host.send(request),
    tokenFor: keys.tokenFor,
    offReason,
  });
  const { platform } = parts;
  const engine: Engine = new Engine({
    ...parts,
    adapters: {
      ...parts.adapters,
      history: git.history,
      journal: new DiskJournal(() => Promise.resolve(join(place.stateFolder, "waiting"))),
      state,
    },
    platform: {
      ...platform,
      sync: git.sync,
      learning: { ...platform.learning, ...git.learning, turnLedger: turnLedger(() => place.stateFolder) },
      reading: git.reading,
      skills: { ...platform.skills, ...git.skills },
      // Agents are connected from the command line, and their skills come from the repository that it uses.
      agents: { ...platform.agents, ...git.agents, skillCopies: () => Promise.resolve([]) },
      tidy: git.tidy,
    },
    ages: git.ages,
    openRepository: () => Promise.resolve(),
  });

  async function setUp(): Promise<void> {
    const isNew = (await git.history.head()) === undefined;
    // A daemon that opens this repository later reads both records.
    if (isShared && isNew) await rememberFileTimes(vault, place);
    await git.setUp(engine);
    if (isShared && !isMarkedSetUp(place)) markSetUp(place, isNew);
  }
  return { engine, git: "built-in", setUp };
}
