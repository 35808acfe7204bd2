import { closeSync, openSync, readSync } from "node:fs";
import type { Files } from "../../kernel/ports/files.js";
import { statOf } from "./files.js";
import { settleSwaps, swapFile } from "./safe-write.js";
import { scan } from "./scan.js";
import { VaultFolder } from "./vault-folder.js";

/** The `Files` port on a real folder. */
export function diskFiles(vault: VaultFolder): Files {
  // The calls inside are synchronous on purpose: no other task may run between the steps of a swap.
  const soon = <T>(call: () => T) => Promise.resolve().then(call);
  return {
    read: (path) => vault.read(path),
    readStart: (path, length) => soon(() => startOf(vault.fileOf(path), length)),
    filesIn: (folder) => vault.filesIn(folder),
    isExecutable: (path) => vault.isExecutable(path),
    storedName: (path) => vault.nameOnDisk(path),
    scan: async (folder) => (await scan(vault, folder)).files,
    stat: (path) =>
      soon(() => {
        const stats = statOf(vault.fileOf(path));
        if (!stats) return undefined;
        const { size, mtimeMs, ctimeMs } = stats;
        return { size, modifiedMs: mtimeMs, stamp: `${size} ${mtimeMs} ${ctimeMs}`, isFolder: stats.isDirectory() };
      }),
    replace: (edit) => soon(() => swapFile(vault, edit)),
    recover: () => soon(() => settleSwaps(vault)),
  };
}

function startOf(file: string, length: number): Uint8Array | undefined {
  if (!statOf(file)?.isFile()) return undefined;
  const [descriptor, bytes] = [openSync(file, "r"), new Uint8Array(length)];
  try {
    return bytes.subarray(0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}
