import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import {
  DAILY_NOTE_LOCALES,
  DAILY_NOTE_SETTINGS,
  dailyNoteDate,
  readDailyFormats,
} from "../../core/notes/daily-notes.js";
import { decode } from "../../core/text/encodings.js";
import { folderOf } from "../../core/vault/paths.js";
import type { DailyNotes } from "../../kernel/ports/daily-notes.js";
import { readIfThere } from "./files.js";
import type { VaultFolder } from "./vault-folder.js";

export function dailyNoteSettingsPaths(vault: VaultFolder): string[] {
  const folder = folderOf(vault.appSettingsPath());
  return DAILY_NOTE_SETTINGS.map((name) => `${folder}/${name}`);
}

/** This follows a symbolic link, because many people share one Obsidian folder among vaults. */
function textOf(file: string): string | undefined {
  try {
    const bytes = readIfThere(file);
    return bytes && decode(bytes).text;
  } catch {
    return undefined;
  }
}

export function dailyNotesOf(vault: VaultFolder): DailyNotes {
  return {
    formats() {
      try {
        return readDailyFormats(dailyNoteSettingsPaths(vault).map((path) => textOf(join(vault.root, path))));
      } catch {
        // The vault cannot be listed, which the scan reports.
        return [];
      }
    },

    async datesOf(paths, formats) {
      // Most commands read no name, so the library is loaded only here. The pause lets queries be answered meanwhile.
      const [{ moment }] = await Promise.all([import("./moment.js"), setImmediate()]);
      return paths.map((path) => dailyNoteDate(path, formats, moment, DAILY_NOTE_LOCALES));
    },
  };
}
