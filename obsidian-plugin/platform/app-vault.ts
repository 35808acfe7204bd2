import { type App, moment, type TFile } from "obsidian";
import { DAILY_NOTE_LOCALES, dailyNoteDate } from "../../daemon/core/notes/daily-notes.js";
import type { VaultApi } from "../engine/app/vault-api.js";
import { idle } from "./timing.js";
import type { VaultRules } from "./vault-rules.js";

/** Files are listed a page at a time, because copying a large vault's whole list to the worker would block typing. */
const PAGE_FILES = 1000;

/** Serves the vault's files to an engine that has no Node. */
export function appVault({ vault }: App, rules: VaultRules): VaultApi {
  let listed: TFile[] = [];
  return {
    list(start) {
      if (start === 0) listed = vault.getFiles();
      return listed.slice(start, start + PAGE_FILES).map(({ path, stat }) => ({
        path,
        size: stat.size,
        modifiedMs: stat.mtime,
        isExcluded: rules.exclusions.excludes(path),
      }));
    },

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
  };
}
