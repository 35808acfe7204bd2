import { existsSync, lstatSync, readdirSync, type Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import { NotewellError } from "../../core/errors.js";
import { Pace } from "../../kernel/pace.js";
import type { WorkFile, WorkTree } from "../../portable/git/work-tree.js";
import { listFolder } from "./disk-storage.js";
import { isMissing, readIfThere } from "./files.js";
import { diskMessages } from "./messages.js";
import { swapFile } from "./safe-write.js";
import type { VaultFolder } from "./vault-folder.js";

/** iCloud leaves this in place of a file that it has offloaded. */
const PLACEHOLDER = /^\.(.+)\.icloud$/s;

/** The built-in git's `WorkTree` on a real folder. */
export function diskWorkTree(vault: VaultFolder): WorkTree {
  const soon = <T>(call: () => T) => Promise.resolve().then(call);
  const stat = (name: string) => statFile(vault, name);
  return {
    scan: () => scan(vault.root),
    list: (folder) => soon(() => listFolder(folder === "" ? vault.root : vault.fileOf(folder))),
    stat: (name) => soon(() => stat(name)),
    read: (name) => soon(() => stat(name) && readIfThere(vault.fileOf(name))),
    replace: (edit) => soon(() => swapFile(vault, edit)),
  };
}

const workFile = ({ size, mtimeMs, ctimeMs, mode }: Stats): WorkFile => ({
  size,
  modifiedMs: mtimeMs,
  stamp: `${size} ${mtimeMs} ${ctimeMs}`,
  ...(process.platform !== "win32" && { isExecutable: Boolean(mode & 0o100) }),
});

function statFile(vault: VaultFolder, name: string): WorkFile | undefined {
  const file = vault.fileOf(name);
  try {
    const stats = lstatSync(file);
    if (stats.isDirectory()) return undefined;
    if (stats.isFile()) return workFile(stats);
  } catch (error) {
    if (!isMissing(error)) throw error;
    if (!existsSync(vault.root)) throw new NotewellError("unavailable", diskMessages.vaultGone({ root: vault.root }));
    if (!existsSync(join(dirname(file), `.${basename(file)}.icloud`))) return undefined;
  }
  throw new NotewellError("unavailable", diskMessages.notAtHand({ path: name }));
}

async function scan(root: string): ReturnType<WorkTree["scan"]> {
  const [files, unknown, pace] = [new Map<string, WorkFile>(), [] as string[], new Pace()];
  const waiting = [""];
  for (let path = waiting.pop(); path !== undefined; path = waiting.pop()) {
    try {
      const stats = lstatSync(`${root}/${path}`);
      const names = stats.isDirectory() ? readdirSync(`${root}/${path}`) : undefined;
      const prefix = path && `${path}/`;
      if (stats.isFile()) files.set(path, workFile(stats));
      else if (!names || (path !== "" && names.includes(".git"))) unknown.push(path);
      else {
        for (const name of names) {
          if (!name.startsWith(".")) waiting.push(prefix + name);
          else if (PLACEHOLDER.test(name)) unknown.push(prefix + name.replace(PLACEHOLDER, "$1"));
        }
      }
    } catch (error) {
      if (path === "") throw error;
      // A name that is not UTF-8 cannot be opened by the text that it was listed as.
      if (!isMissing(error) || path.includes("\uFFFD")) unknown.push(path);
    }
    if (pace.isDue) await pace.pause();
  }
  return { files, unknown };
}
