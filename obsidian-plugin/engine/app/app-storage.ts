import PQueue from "p-queue";
import { MEGABYTE } from "../../../daemon/core/limits.js";
import { fileNameOf, folderOf } from "../../../daemon/core/vault/paths.js";
import type { Rpc } from "../../../daemon/kernel/rpc.js";
import type { Storage } from "../../../daemon/portable/storage.js";
import { appMessages, unavailable } from "./messages.js";
import type { VaultApi } from "./vault-api.js";

/** A phone encodes what it writes on the thread that the user types on, so a large file goes in parts. */
const PART_BYTES = MEGABYTE;
/** A new file while it is written. It may be cut short. */
const NEW = "~new";
/** A file's next content. The file is removed only when this is whole, so without the file it is known to be whole. */
const NEXT = "~next";

interface Folder {
  exists: boolean;
  files: Set<string>;
  folders: Set<string>;
}

/**
 * `Storage` in a hidden folder of the vault, which nothing else writes to. So each folder is listed only once, and
 * asking for a file that is not there costs no call. A phone cannot rename a file over another.
 */
export function appStorage(vault: Rpc<VaultApi>, root: string): Storage {
  const known = new Map<string, Promise<Folder>>();
  const turns = new Map<string, PQueue>();
  const placeOf = (path: string) => (path === "" ? root : `${root}/${path}`);

  /** Also finishes or clears the writes that a kill interrupted. */
  async function look(folder: string): Promise<Folder> {
    const above = folder === "" ? undefined : await known.get(folderOf(folder));
    if (above && !above.folders.has(fileNameOf(folder))) return { exists: false, files: new Set(), folders: new Set() };
    const place = placeOf(folder);
    const listed = await vault.listFolder(place);
    // With a part of the folder missing, a repository or a journal would seem to hold less than it does.
    if (listed.files.some((name) => /^\..+\.icloud$/.test(name))) {
      throw unavailable(appMessages.notAtHand({ path: place }));
    }
    const files = new Set(listed.files);
    for (const name of listed.files.filter((each) => each.endsWith(NEW) || each.endsWith(NEXT))) {
      const target = name.slice(0, name.lastIndexOf("~"));
      files.delete(name);
      if (name.endsWith(NEW) || files.has(target)) await vault.removeFile(`${place}/${name}`);
      else {
        await vault.renameFile(`${place}/${name}`, `${place}/${target}`);
        files.add(target);
      }
    }
    return { exists: listed.files.length + listed.folders.length > 0, files, folders: new Set(listed.folders) };
  }

  /** The work in one folder takes turns. After a failure, the folder is looked at afresh. */
  function inFolder<T>(folder: string, work: (found: Folder) => Promise<T>): Promise<T> {
    if (!turns.has(folder)) turns.set(folder, new PQueue({ concurrency: 1 }));
    return turns.get(folder)!.add(async () => {
      try {
        if (!known.has(folder)) known.set(folder, look(folder));
        return await work(await known.get(folder)!);
      } catch (error) {
        known.delete(folder);
        throw error;
      }
    });
  }

  async function make(folder: string, found: Folder): Promise<void> {
    if (found.exists) return;
    await vault.makeFolder(placeOf(folder));
    found.exists = true;
    for (let each = folder; each !== ""; each = folderOf(each)) {
      (await known.get(folderOf(each)))?.folders.add(fileNameOf(each));
    }
  }

  async function writeInParts(place: string, bytes: Uint8Array): Promise<void> {
    for (let start = 0; start === 0 || start < bytes.length; start += PART_BYTES) {
      // A view would carry the whole of its buffer to the other thread.
      await vault.writeFile(
        place,
        new Uint8Array(bytes.subarray(start, start + PART_BYTES)),
        start ? "append" : "replace",
      );
    }
  }

  return {
    async read(path) {
      // The read is sent in its turn and awaited outside it, so that several can be under way.
      const { reading } = await inFolder(folderOf(path), ({ files }) =>
        Promise.resolve({ reading: files.has(fileNameOf(path)) ? vault.readFile(placeOf(path)) : undefined }),
      );
      if (!reading) return undefined;
      // A write may have been replacing the file just then.
      return (await reading) ?? inFolder(folderOf(path), () => vault.readFile(placeOf(path)));
    },

    write: (path, bytes) =>
      inFolder(folderOf(path), async (found) => {
        const [place, isThere] = [placeOf(path), found.files.has(fileNameOf(path))];
        const draft = place + (isThere ? NEXT : NEW);
        await make(folderOf(path), found);
        await writeInParts(draft, bytes);
        if (isThere) await vault.removeFile(place);
        await vault.renameFile(draft, place);
        found.files.add(fileNameOf(path));
      }),

    append: (path, bytes) =>
      inFolder(folderOf(path), async (found) => {
        await make(folderOf(path), found);
        await vault.writeFile(
          placeOf(path),
          new Uint8Array(bytes),
          found.files.has(fileNameOf(path)) ? "append" : "replace",
        );
        found.files.add(fileNameOf(path));
      }),

    remove: (path) =>
      inFolder(folderOf(path), async ({ files }) => {
        if (files.delete(fileNameOf(path))) await vault.removeFile(placeOf(path));
      }),

    list: (folder) =>
      inFolder(folder, ({ files, folders }) => Promise.resolve({ files: [...files], folders: [...folders] })),
  };
}
