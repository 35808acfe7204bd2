import { NotewellError } from "../../../daemon/core/errors.js";
import { STATE_FOLDER } from "../../../daemon/core/vault/layout.js";
import {
  asObsidianSpells,
  fileNameOf,
  foldedPath,
  folderOf,
  isHidden,
  isWithin,
} from "../../../daemon/core/vault/paths.js";
import type { FileInfo } from "../../../daemon/kernel/ports/files.js";
import type { Rpc } from "../../../daemon/kernel/rpc.js";
import { stampOf } from "./file-list.js";
import { appMessages, unavailable } from "./messages.js";
import type { VaultApi } from "./vault-api.js";

/** Each device keeps its git folder, journal and state in a folder of its own in here. */
export const LOCAL_FOLDER = `${STATE_FOLDER}/local`;

/** iCloud leaves this in place of a file or folder that it has offloaded. */
const placeholderOf = (path: string) => path.replace(/[^/]+$/, (name) => `.${name}.icloud`);

/** Throws for a path that leads out of the vault, into a git folder, or into a device's own files. */
export function checkPath(path: string): string {
  const isOutside = path.split("/").some((part) => /^(?:\.{0,2}|\.git[. ]*)$|[\\\0]/i.test(part));
  if (!isOutside && !isWithin(foldedPath(path), LOCAL_FOLDER)) return path;
  throw new NotewellError("forbidden", appMessages.outsideVault({ path }));
}

/** Reads the vault's files, hidden ones included. A file that is offloaded to a cloud is an error, and never missing. */
export class VaultReads {
  constructor(private readonly vault: Rpc<VaultApi>) {}

  /** The name under which the file is, or would be made. Git may spell it in a way that Obsidian does not keep. */
  async nameOf(path: string): Promise<string> {
    const name = path.startsWith(".") ? path : asObsidianSpells(path);
    return name === path || (await this.vault.stat(checkPath(path))) ? path : name;
  }

  async read(path: string): Promise<Uint8Array | undefined> {
    return (await this.vault.readFile(checkPath(path))) ?? this.confirmMissing(path);
  }

  async stat(path: string): Promise<(FileInfo & { isFolder: boolean; isListed: boolean }) | undefined> {
    const stats = await this.vault.stat(checkPath(path));
    return stats ? { ...stats, stamp: stampOf(stats.size, stats.modifiedMs) } : this.confirmMissing(path);
  }

  /** As `stat`, but a folder, or a file whose name is now in another letter case, is not this file. */
  async statExactly(path: string): Promise<FileInfo | undefined> {
    const stats = await this.stat(path);
    if (!stats || stats.isFolder) return undefined;
    for (let each = path; each !== "" && !stats.isListed && !isHidden(path); each = folderOf(each)) {
      const { files, folders } = await this.vault.listFolder(folderOf(each));
      const names = [...files, ...folders].map((name) => name.normalize("NFC"));
      const name = fileNameOf(each).normalize("NFC");
      if (!names.includes(name) && names.some((other) => foldedPath(other) === foldedPath(name))) return undefined;
    }
    return { size: stats.size, modifiedMs: stats.modifiedMs, stamp: stats.stamp };
  }

  /** As `statExactly`. A file that Obsidian lists costs one call. */
  async readExactly(path: string): Promise<Uint8Array | undefined> {
    const [bytes, isListed] = await Promise.all([this.read(path), this.vault.isListed(path)]);
    return !bytes || isListed || isHidden(path) || (await this.statExactly(path)) ? bytes : undefined;
  }

  private async confirmMissing(path: string): Promise<undefined> {
    const folder = folderOf(path);
    const [placeholder, hasFolder] = await Promise.all([
      this.vault.stat(placeholderOf(path)),
      folder === "" || this.vault.stat(folder),
    ]);
    if (placeholder) throw unavailable(appMessages.notAtHand({ path }));
    return hasFolder ? undefined : this.confirmMissing(folder);
  }
}
