import { SETTINGS_PATH } from "../../core/vault/settings.js";
import type { WatchEvents } from "../../kernel/ports/watcher.js";
import { dailyNoteSettingsPaths } from "./daily-notes.js";
import { FolderWatcher } from "./folder-watcher.js";
import type { VaultFolder } from "./vault-folder.js";

export function watchVault(vault: VaultFolder, events: WatchEvents): FolderWatcher {
  const settingsFiles = [SETTINGS_PATH, vault.appSettingsPath(), ...dailyNoteSettingsPaths(vault)];
  return new FolderWatcher({ root: vault.root, settingsFiles }, events);
}
