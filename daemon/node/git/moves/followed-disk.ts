import { join } from "node:path";
import { STATE_FOLDER } from "../../../core/vault/layout.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import type { FollowedVault } from "../../../portable/moves/record.js";
import { identityOf, statOf, writeAtomically } from "../../disk/files.js";
import { type FoundFile, scan } from "../../disk/scan.js";
import type { VaultFolder } from "../../disk/vault-folder.js";
import type { Repository } from "../repository.js";
import { filesAt, filesInHistory, readRecord, textOf } from "./record.js";

export const recordFile = (vault: VaultFolder, name: string) => vault.fileOf(`${STATE_FOLDER}/run/${name}.json`);

/** `name` is that of the record in the vault's untracked state. `repository` gives undefined if there is no history. */
export function followedDisk(
  vault: VaultFolder,
  repository: () => Promise<Repository | undefined>,
  name: string,
): FollowedVault<FoundFile> {
  return {
    readRecord: () => readRecord(recordFile(vault, name)),
    saveRecord(record) {
      vault.untracked("run");
      writeAtomically(recordFile(vault, name), JSON.stringify(record));
    },
    filesAt: (places) => filesAt(vault, places),
    scan: async (folder) => (await scan(vault, folder)).files,
    textOf,
    folderIdentity(folder) {
      const stats = statOf(join(vault.root, folder));
      return stats?.isDirectory() ? identityOf(stats) : "";
    },
    head: async () => (await repository())?.head(),
    pathsIn: async (commit) => pathsIn(await repository(), commit),
    async filesInHistory(place) {
      const opened = await repository();
      return opened && filesInHistory(opened, place);
    },
  };
}

async function pathsIn(repository: Repository | undefined, commit: string | undefined): Promise<Set<VaultPath>> {
  const listed =
    commit && (await repository?.git.textIfAny(["ls-tree", "-r", "-z", "--name-only", commit, ...repository.scope]));
  return new Set((listed || "").split("\0").map((path) => path.slice(repository?.prefix.length).normalize("NFC")));
}
