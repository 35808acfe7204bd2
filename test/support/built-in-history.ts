import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { english } from "../../daemon/core/i18n.js";
import { diskFiles } from "../../daemon/node/disk/disk-files.js";
import { diskStorage } from "../../daemon/node/disk/disk-storage.js";
import { diskWorkTree } from "../../daemon/node/disk/disk-work-tree.js";
import { VaultFolder } from "../../daemon/node/disk/vault-folder.js";
import { builtInHistory } from "../../daemon/portable/git/history/index.js";
import { createRepository } from "../../daemon/portable/git/open.js";
import { folderWith } from "./vault.js";

const WRITES = ["write", "remove", "append", "create", "replace"];

/**
 * The built-in git's history on a real folder: in the vault's `.git`, or with `isShared: false` in a folder beside it.
 * After `dieAfter` writes no call returns, as in a process that was killed, and `died` resolves.
 */
export async function openHistory(
  folder,
  { isShared = true, dieAfter = Infinity, wrap = (tree) => tree, ...rest } = {},
) {
  const gitFolder = isShared ? folder.file(".git") : join(folder.base, "history.git");
  mkdirSync(gitFolder, { recursive: true });
  const vault = new VaultFolder(folder.root);
  const reads = [];
  let [writes, die] = [0, undefined];
  const died = new Promise((resolve) => (die = () => resolve("died")));
  const mortal = (port) =>
    Object.fromEntries(
      Object.entries(port).map(([name, call]) => [
        name,
        async (...args) => {
          const result = writes >= dieAfter ? undefined : await call(...args);
          if (WRITES.includes(name)) writes++;
          if (writes < dieAfter) return result;
          die();
          return new Promise(() => undefined);
        },
      ]),
    );
  const tree = wrap(diskWorkTree(vault));
  const now = () => folder.clock.now;
  const repository = await createRepository(mortal(diskStorage(gitFolder)), { now });
  const settings = { read: () => vault.settings(), lastValid: () => vault.settingsFile.lastValid() };
  const workTree = mortal({ ...tree, read: (name) => (reads.push(name), tree.read(name)) });
  const history = builtInHistory({
    ...{ repository, workTree, settings, now, isShared },
    ...{ scope: "vault", deviceId: () => "d1", ...rest },
  });
  const tip = async () => {
    const ready = await history.ready();
    if (!ready.ok) throw new Error(english(ready.reason));
    return ready.value;
  };
  const files = { ...diskFiles(vault), replace: workTree.replace };
  const reasons = (list) => Object.fromEntries(list.map(({ path, reason }) => [path, english(reason)]));
  return {
    history,
    repository,
    files,
    settings,
    reads,
    died,
    tip,
    commitEdits: async () => (await history.commitUserEdits(await tip(), false)).summary,
    checkOut: async (to, options = {}) =>
      history.checkOut(await tip(), { to, isCautious: false, allowHidden: false, ...options }),
    inHistory: async () => [...(await repository.graph.entriesIn(await repository.head())).keys()].sort(),
    leftOut: async () => reasons(await history.leftOut()),
    withheld: async () => reasons(await history.withheld()),
    /** What the write queue does before any work. */
    async recover() {
      await history.recover();
      await files.recover();
      if (await history.isCheckingOut()) await history.finishCheckOut(await tip());
    },
    /** A commit on the present one, as another device would have made it. A file is its text, or `{ text, mode }`. */
    async elsewhere(changes) {
      const edits = new Map();
      for (const [path, file] of Object.entries(changes)) {
        const { text, mode = "100644" } = typeof file === "string" ? { text: file } : (file ?? {});
        const [id] = text === undefined ? [] : await repository.objects.writeBlobs([Buffer.from(text)]);
        edits.set(path, id && { mode, id });
      }
      const message = "Edit elsewhere\n\nNotewell-Change: g0\n";
      return repository.graph.writeCommits(await repository.head(), [{ message, edits }], new Map());
    },
  };
}

/** A folder whose files the built-in git has committed. */
export async function historyWith(files = {}, options = {}) {
  const folder = folderWith(files);
  const opened = await openHistory(folder, options);
  await opened.commitEdits();
  return { ...folder, ...opened, folder };
}
