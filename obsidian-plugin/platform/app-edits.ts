import type { Vault } from "obsidian";
import { type Edit, exactText, sameBytes } from "../../daemon/core/changes/overlay.js";
import { folderOf, isHidden } from "../../daemon/core/vault/paths.js";

const withoutMark = (text: string) => text.replace(/^\uFEFF/, "");

export const bufferOf = (bytes: Uint8Array) =>
  (bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes)).buffer as ArrayBuffer;

export async function makeFolder(vault: Vault, folder: string): Promise<void> {
  if (folder === "" || vault.getFolderByPath(folder) || (await vault.adapter.exists(folder))) return;
  await (isHidden(folder) ? vault.adapter.mkdir(folder) : vault.createFolder(folder));
}

/** Writes go through the Vault API where it can see the file, so that Obsidian's list is current when this returns. */
export async function editFile(vault: Vault, { path, before, after }: Edit): Promise<boolean> {
  if (!before) return !after || create(vault, path, after);
  if (!after) return remove(vault, path, before);
  const [{ adapter }, file] = [vault, vault.getFileByPath(path)];
  const [oldText, newText] = [exactText(before), exactText(after)];
  if (oldText === undefined || newText === undefined || withoutMark(oldText) === withoutMark(newText)) {
    if (!sameBytes(await bytesAt(vault, path), before)) return false;
    await (file ? vault.modifyBinary(file, bufferOf(after)) : adapter.writeBinary(path, bufferOf(after)));
    return true;
  }
  let isSame = true;
  const swap = (current: string) => {
    // Obsidian may drop a byte order mark as it reads.
    isSame = withoutMark(current) === withoutMark(oldText);
    // Whatever this returns is written, so only an error leaves the file alone.
    if (!isSame) throw new Error("changed");
    return newText;
  };
  await (file ? vault.process(file, swap) : adapter.process(path, swap)).catch((error: unknown) => {
    if (isSame) throw error;
  });
  return isSame;
}

const bytesAt = async ({ adapter }: Vault, path: string) => new Uint8Array(await adapter.readBinary(path));

async function create(vault: Vault, path: string, bytes: Uint8Array): Promise<boolean> {
  await makeFolder(vault, folderOf(path));
  if (await vault.adapter.exists(path)) return false;
  await (isHidden(path) ? vault.adapter.writeBinary(path, bufferOf(bytes)) : vault.createBinary(path, bufferOf(bytes)));
  return true;
}

async function remove(vault: Vault, path: string, before: Uint8Array): Promise<boolean> {
  // The adapter takes its calls in order, so no save can come between these two. One that came before is put back.
  const [last] = await Promise.all([bytesAt(vault, path).catch(() => before), vault.adapter.remove(path)]);
  if (!sameBytes(last, before)) {
    await create(vault, path, last);
    return false;
  }
  for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder)) {
    if (!(await removeIfEmpty(vault, folder).catch(() => false))) break;
  }
  return true;
}

async function removeIfEmpty(vault: Vault, folder: string): Promise<boolean> {
  // Listing a large folder is slow, and Obsidian already knows that it is not empty.
  if (vault.getFolderByPath(folder)?.children?.length) return false;
  const { files, folders } = await vault.adapter.list(folder);
  if (files.length + folders.length > 0) return false;
  await vault.adapter.rmdir(folder, false);
  return true;
}
