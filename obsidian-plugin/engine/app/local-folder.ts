import { sameBytes } from "../../../daemon/core/changes/overlay.js";
import { foldedPath } from "../../../daemon/core/vault/paths.js";
import type { Files } from "../../../daemon/kernel/ports/files.js";
import type { Rpc } from "../../../daemon/kernel/rpc.js";
import type { WorkTree } from "../../../daemon/portable/git/work-tree.js";
import { memoryLocks } from "../../../daemon/portable/storage/memory-locks.js";
import { afterRecords, RecordState } from "../../../daemon/portable/storage/record-state.js";
import { storedJournal } from "../../../daemon/portable/storage/stored-journal.js";
import { appStorage } from "./app-storage.js";
import { filesBelow } from "./file-list.js";
import type { VaultApi } from "./vault-api.js";
import { checkPath, LOCAL_FOLDER, VaultReads } from "./vault-reads.js";
import { VaultWrites } from "./vault-writes.js";

const IGNORE_ALL = new TextEncoder().encode("*\n");

/** Another program's git must never commit the folder, so the rule is in place before anything else is. */
async function makeLocalFolder(vault: Rpc<VaultApi>, folder: string): Promise<void> {
  const rules = `${LOCAL_FOLDER}/.gitignore`;
  const [found, isThere] = await Promise.all([vault.readFile(rules), vault.stat(folder)]);
  if (!sameBytes(found, IGNORE_ALL)) {
    await vault.makeFolder(LOCAL_FOLDER);
    await vault.writeFile(rules, IGNORE_ALL, "replace");
  }
  if (!isThere) await vault.makeFolder(folder);
}

/**
 * The storage ports on Obsidian's API. What is this device's own lies in a folder named after it, so that a cloud
 * which copies the vault gives no two devices one journal or git folder. `onWritten` is told of each vault file.
 */
export async function openLocalFolder(vault: Rpc<VaultApi>, deviceId: string, onWritten: (path: string) => unknown) {
  const folder = `${LOCAL_FOLDER}/${deviceId}`;
  const [state] = await Promise.all([
    RecordState.in(appStorage(vault, `${folder}/state`)),
    makeLocalFolder(vault, folder),
  ]);
  const storageAt = (name: string) => afterRecords(state, appStorage(vault, `${folder}/${name}`));
  const reads = new VaultReads(vault);
  const writes = new VaultWrites(vault, reads, `${folder}/writing`);
  const recovered = <T>(read: () => Promise<T>) => writes.recover().then(read);
  const named =
    <T>(read: (name: string) => Promise<T>) =>
    (path: string) =>
      recovered(() => reads.nameOf(path).then(read));

  const replace: Files["replace"] = async (edit) => {
    await state.save();
    const path = await reads.nameOf(edit.path);
    const outcome = await writes.replace({ ...edit, path });
    await onWritten(path);
    return outcome;
  };
  const files: Files = {
    read: named((name) => reads.read(name)),
    stat: named((name) => reads.stat(name)),
    scan: (below) => filesBelow(vault, below),
    filesIn: async (below) => [...(await filesBelow(vault, below)).keys()],
    isExecutable: () => false,
    storedName: checkPath,
    replace,
    recover: () => writes.recover(),
  };
  const workTree: WorkTree = {
    // Obsidian does not list an offloaded file, so only `stat` can tell it from a deleted one.
    scan: () => recovered(async () => ({ files: await filesBelow(vault, ""), unknown: [] })),
    async list(below) {
      const listed = await vault.listFolder(below && checkPath(await reads.nameOf(below)));
      return { ...listed, folders: listed.folders.filter((name) => foldedPath(`${below}/${name}`) !== LOCAL_FOLDER) };
    },
    stat: named((name) => reads.statExactly(name)),
    read: named((name) => reads.readExactly(name)),
    replace,
  };
  return {
    files,
    workTree,
    state,
    journal: storedJournal(storageAt("waiting")),
    locks: memoryLocks(),
    git: storageAt("git"),
  };
}

export type LocalFolder = Awaited<ReturnType<typeof openLocalFolder>>;
