import { existsSync } from "node:fs";
import { join } from "node:path";
import { NotewellError } from "../../../daemon/core/errors.js";
import { Engine } from "../../../daemon/engine/engine.js";
import { Parser } from "../../../daemon/features/feeds/parser.js";
import { setWatched } from "../../../daemon/features/learning/node/index.js";
import { Device } from "../../../daemon/node/disk/device.js";
import { lastStarted } from "../../../daemon/node/disk/find-vault.js";
import { isLockHeld, tryLock } from "../../../daemon/node/disk/lock.js";
import { VaultFolder } from "../../../daemon/node/disk/vault-folder.js";
import { isSemanticOff } from "../../../daemon/node/embed/model-source.js";
import { Repository } from "../../../daemon/node/git/repository.js";
import { isMarkedSetUp } from "../../../daemon/node/git/set-up-mark.js";
import { adoptVault, needsInit } from "../../../daemon/serve/adopt.js";
import { diskParts, type Programs } from "../../../daemon/serve/disk-parts.js";
import { computerEmbedder } from "./embedder.js";
import { policyFor } from "../embed/policy.js";
import { workerMessages } from "../messages.js";
import type { Choices } from "../protocol.js";
import type { Runtime, RuntimeDeps } from "../runtime.js";
import { readTemplate } from "../template.js";
import { openWithBuiltInGit } from "./built-in.js";
import { conversationFolders } from "./conversation-folders.js";
import { computerKeys } from "./keys.js";
import { AppPdfReader } from "./pdf-reader.js";
import { hasSystemGit, withUsualPath } from "./system-git.js";

const DAEMON_PROOF_MS = 250;

/** The daemon's own adapters, in the worker. The plugin and a daemon share their locks, journal, index and identity. */
export async function computerRuntime(deps: RuntimeDeps, root: string): Promise<Runtime> {
  const { threads, options } = deps;
  const proxy = options.choices?.proxy;
  const device = new Device({ ...withUsualPath(process.env), ...(proxy && { HTTP_PROXY: proxy, HTTPS_PROXY: proxy }) });
  const vault = new VaultFolder(root);
  const keys = await computerKeys(deps, device);

  const programsFor = (choices: Choices): Programs => ({
    now: () => new Date(),
    readTemplate,
    chat: {
      vaultKey: vault.root,
      servesBots: false,
      openAdapter: () => Promise.reject(new NotewellError("unavailable", workerMessages.chatNeedsDaemon())),
    },
    models: keys.models,
    embedder: computerEmbedder(deps, device, choices),
    embedding: policyFor(choices),
    openParser: (stopping) => new Parser(() => threads.start("feeds"), stopping),
    pdfs: new AppPdfReader(vault, deps.host),
    // The daemon's way is a flag for the whole process, which here is Obsidian's.
    reduceMemoryUse: () => undefined,
  });

  return {
    isComputer: true,
    device: {
      ...keys.api,
      conversationFolders: () => Promise.resolve().then(() => conversationFolders(device, vault)),
      watchConversations: (folder, isWatched) =>
        Promise.resolve().then(() => setWatched(device, vault, folder, isWatched)),
    },

    async impliedChoices() {
      if (!existsSync(join(vault.root, ".notewell")) || !(await hasSystemGit(vault.root, device.env))) return undefined;
      const repository = await Repository.find(vault, device.env).catch(() => undefined);
      const hasRunHere = repository && (isMarkedSetUp(repository) || existsSync(repository.stateFolder));
      if (!hasRunHere) return undefined;
      const embedder = computerEmbedder(deps, device, { history: true, meaning: true });
      return { history: true, meaning: !isSemanticOff(device) && embedder.downloadedModel() !== undefined };
    },

    async hasDaemon() {
      // On macOS a lock is a file in the vault, and nothing may be written there before the set-up.
      if (!existsSync(join(vault.root, ".notewell", "run")) && process.platform === "darwin") return false;
      return isLockHeld(vault, "daemon", DAEMON_PROOF_MS);
    },

    claim: () => tryLock(vault, "engine"),

    async open(choices) {
      // A command that is run in a project's folder can then find the vault, although no daemon ever started it.
      if (!lastStarted(device)) device.setLastVault(vault.root);
      const parts = diskParts(vault, device, programsFor(choices));
      if (!choices.history || !(await hasSystemGit(vault.root, device.env))) {
        return openWithBuiltInGit(deps, { vault, device, keys, parts }, choices);
      }
      const engine = new Engine(parts);
      const setUp = async () => {
        if (await needsInit(vault, device)) await adoptVault(engine, vault, device);
      };
      return { engine, git: "system", setUp };
    },
  };
}
