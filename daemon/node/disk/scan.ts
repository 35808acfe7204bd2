import { lstatSync, readdirSync, type Stats } from "node:fs";
import { join, sep } from "node:path";
import { NotewellError } from "../../core/errors.js";
import type { DisplayText } from "../../core/i18n.js";
import { causeOf } from "../../core/system-errors.js";
import type { VaultPath } from "../../core/vault/paths.js";
import { indexMessages } from "../../kernel/indexing/messages.js";
import type { SourceFile } from "../../kernel/ports/note-source.js";
import { identityOf, isMissing } from "./files.js";
import { Pace } from "../../kernel/pace.js";

/** Its `stamp` differs after any write, even one that restores the size and the modified time. */
export interface FoundFile extends SourceFile {
  file: string;
  identity: string;
  /** When it was last written or renamed. */
  changedMs: number;
}

const cannotRead = (error: unknown) => indexMessages.cannotRead({ cause: causeOf(error) });

interface Folder {
  root: string;
  fileOf(path: VaultPath): string;
}

/** Lists the visible files at or below a path. Whatever cannot be listed is reported, and does not stop the rest. */
export async function scan(vault: Folder, start: VaultPath = "") {
  const files = new Map<VaultPath, FoundFile>();
  return { files, problems: await walk(vault, start, (path, found) => files.set(path, found)) };
}

/** Like `scan`, but it hands over each file as it is found, and gives only the problems. */
export async function walk(
  vault: Folder,
  start: VaultPath,
  visit: (path: VaultPath, found: FoundFile) => void,
): Promise<Map<VaultPath, DisplayText>> {
  const problems = new Map<VaultPath, DisplayText>();
  /** Only a name outside ASCII can be spelled in two ways on disk. */
  const accented = new Set<VaultPath>();
  const pace = new Pace();
  const waiting: [path: VaultPath, file: string][] = [];
  try {
    waiting.push([start, start === "" ? vault.root : vault.fileOf(start)]);
  } catch (error) {
    problems.set(start, error instanceof NotewellError ? indexMessages.symbolicLink() : cannotRead(error));
  }
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [path, file] = next;
    let stats;
    try {
      stats = lstatSync(file);
      // Joining each name would cost a tenth of the scan.
      const prefix = stats.isDirectory() ? join(file, sep) : "";
      for (const name of stats.isDirectory() ? readdirSync(file).sort() : []) {
        if (!name.startsWith(".")) waiting.push([(path && `${path}/`) + name.normalize("NFC"), prefix + name]);
      }
    } catch (error) {
      if (!isMissing(error)) problems.set(path, cannotRead(error));
      else if (path.includes("\uFFFD")) problems.set(path, indexMessages.nameNotUtf8());
    }
    if (stats?.isFile()) {
      if (accented.has(path)) problems.set(path, indexMessages.duplicateName());
      else visit(path, foundFile(file, stats));
      if (/[^\0-\x7f]/.test(path)) accented.add(path);
    } else if (stats && !stats.isDirectory()) {
      problems.set(path, stats.isSymbolicLink() ? indexMessages.symbolicLink() : indexMessages.notRegularFile());
    }
    if (pace.isDue) await pace.pause();
  }
  return problems;
}

const foundFile = (file: string, stats: Stats): FoundFile => ({
  file,
  size: stats.size,
  modifiedMs: stats.mtimeMs,
  changedMs: stats.ctimeMs,
  stamp: `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`,
  identity: identityOf(stats),
});
