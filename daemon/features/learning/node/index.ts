import { existsSync, readdirSync, rmSync } from "node:fs";
import { DEVICES } from "../../../core/vault/layout.js";
import type { NodeHost } from "../../../node/adapters.js";
import { whyUnsafeToCommit } from "../../../node/disk/dropped.js";
import { readIfThere, writeAtomically } from "../../../node/disk/files.js";
import { lessonCommits } from "../../../node/git/history.js";
import type { LearningPlatform } from "../platform.js";
import { parseSharedKeys, sharedProgressPath } from "../shared-progress.js";
import { cachedRemoteAddresses } from "./git-queries.js";
import { transcriptFiles } from "./transcript-files.js";
import { turnLedger } from "./turn-ledger.js";
import { exclusions, isExcluded } from "./watched-folders.js";

export { isExcluded, real, setWatched, unwatchFor, watchedFolders } from "./watched-folders.js";

/** `agentFolders` lists the transcript folders of connected agents, which may not exist yet. */
export function learningPlatform(
  host: NodeHost,
  agentFolders: () => string[],
  reduceMemoryUse: () => void,
): LearningPlatform {
  const { vault, device, repository } = host;
  const textOf = (file: string) => readIfThere(file)?.toString();
  return {
    openRepository: async () => void (await repository.open()),
    remoteAddresses: cachedRemoteAddresses(repository),
    lessonCommits: async () => lessonCommits(await repository.open()),
    isIgnored: async (path) => (await (await repository.open()).ignored([path])).length > 0,
    editIgnoreRules: (folder, edit) => {
      const file = vault.fileOf(`${folder}/.gitignore`);
      const before = textOf(file) ?? "";
      const after = edit(before);
      if (after === before) return;
      if (after === "") rmSync(file);
      else writeAtomically(file, after);
    },
    handledByOtherDevices: () => {
      const folder = vault.fileOf(DEVICES);
      return (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [])
        .filter((entry) => entry.isDirectory() && entry.name !== device.id)
        .flatMap(({ name }) => parseSharedKeys(textOf(vault.fileOf(sharedProgressPath(name)))));
    },
    whyUnsafeToCommit: (path) => Promise.resolve().then(() => whyUnsafeToCommit(path, vault.fileOf(path))),
    isExcluded: (folder) => isExcluded(device, folder),
    exclusions: () => exclusions(device),
    turnLedger: turnLedger(() => repository.current.stateFolder),
    transcripts: transcriptFiles(host, agentFolders, reduceMemoryUse),
  };
}
