import { type App, moment, type TAbstractFile, type TFile } from "obsidian";
import { DAILY_NOTE_LOCALES, dailyNoteDate } from "../../daemon/core/notes/daily-notes.js";
import { fileNameOf, isWithin } from "../../daemon/core/vault/paths.js";
import type { FilePage, VaultApi } from "../engine/app/vault-api.js";
import { bufferOf, editFile, makeFolder } from "./app-edits.js";
import { idle } from "./timing.js";

/** Files are listed a page at a time, because copying a large vault's whole list to the worker would block typing. */
const PAGE_FILES = 2500;

/** Serves the vault's files to an engine that has no Node. */
export function appVault(app: App): VaultApi {
  const { vault } = app;
  const { adapter } = vault;
  const [ids, unsent] = [new WeakMap<TAbstractFile, number>(), new Map<number, TFile[]>()];
  let lastId = 0;

  /** Obsidian keeps one object for a file through all of its renames. */
  const idOf = (file: TAbstractFile) => ids.get(file) ?? (ids.set(file, ++lastId), lastId);

  function pageOf(files: TFile[]): FilePage {
    const page: FilePage = {
      files: files.slice(0, PAGE_FILES).map((file) => [file.path, file.stat.size, file.stat.mtime, idOf(file)]),
    };
    if (files.length > PAGE_FILES) unsent.set((page.rest = ++lastId), files.slice(PAGE_FILES));
    return page;
  }

  /** A phone's errors have no code, so only a second question tells a missing file from an unreadable one. */
  const unlessMissing = <T>(path: string, work: Promise<T>, type: "file" | "folder") =>
    work.catch(async (error: unknown) => {
      if ((await adapter.stat(path))?.type === type) throw error;
      return undefined;
    });

  return {
    list(scope) {
      const file = scope === "" ? null : vault.getFileByPath(scope);
      return pageOf(file ? [file] : vault.getFiles().filter(({ path }) => isWithin(path, scope)));
    },

    listMore(rest) {
      const files = unsent.get(rest)!;
      unsent.delete(rest);
      return pageOf(files);
    },

    isListed: (path) => vault.getFileByPath(path) !== null,
    folders: () => vault.getAllFolders().map((folder) => [folder.path, idOf(folder)]),

    async read(paths) {
      await idle();
      return Promise.all(
        paths.map(async (path) => {
          const file = vault.getFileByPath(path);
          return file ? await vault.read(file).catch(() => undefined) : undefined;
        }),
      );
    },

    dailyDates(paths, formats) {
      const locales = [...new Set([moment.locale(), ...DAILY_NOTE_LOCALES])];
      return paths.map((path) => dailyNoteDate(path, formats, moment.utc, locales));
    },

    async stat(path) {
      const stats = await adapter.stat(path);
      if (!stats) return undefined;
      const isListed = Boolean(vault.getFileByPath(path) ?? vault.getFolderByPath(path));
      return { isFolder: stats.type === "folder", size: stats.size, modifiedMs: stats.mtime, isListed };
    },

    async readFile(path) {
      const buffer = await unlessMissing(path, adapter.readBinary(path), "file");
      return buffer && new Uint8Array(buffer);
    },

    async listFolder(folder) {
      const { files = [], folders = [] } =
        (await unlessMissing(folder || "/", adapter.list(folder || "/"), "folder")) ?? {};
      return { files: files.map(fileNameOf), folders: folders.map(fileNameOf) };
    },

    makeFolder: (folder) => makeFolder(vault, folder),
    writeFile: (path, bytes, mode) =>
      adapter[mode === "append" ? "appendBinary" : "writeBinary"](path, bufferOf(bytes)),
    renameFile: (from, to) => adapter.rename(from, to),
    removeFile: async (path) => void (await unlessMissing(path, adapter.remove(path), "file")),
    editFile: (edit) => editFile(vault, edit),
    loadLocal: (key) => (app.loadLocalStorage(key) as unknown) ?? undefined,
    saveLocal: (key, value) => app.saveLocalStorage(key, value ?? null),
    surroundings: () => surroundingsOf(app),
  };
}

/** Parts of Obsidian that its typings leave out, and that a later release may drop. */
interface Unlisted {
  internalPlugins?: { plugins?: { sync?: { enabled?: boolean; instance?: { vaultId?: unknown } } } };
  vault: { adapter: Partial<Record<"getFullPath" | "getResourcePath", (path: string) => string>> };
}

function surroundingsOf({ internalPlugins, vault: { adapter } }: Unlisted) {
  const sync = internalPlugins?.plugins?.sync;
  // The Sync plugin can be on although no remote vault was ever chosen.
  const isKnown = sync?.instance !== undefined && "vaultId" in sync.instance;
  return {
    location: [adapter.getFullPath?.(""), adapter.getResourcePath?.(".notewell")].join("\n"),
    usesObsidianSync: isKnown ? Boolean(sync.enabled && sync.instance!.vaultId) : undefined,
  };
}
