import { SETTINGS_PATH } from "../../core/vault/settings.js";
import { FolderWatcher, type WatchEvents } from "./folder-watcher.js";
import type { VaultFolder } from "./vault-folder.js";

export function watchVault(vault: VaultFolder, events: WatchEvents): FolderWatcher {
  return new FolderWatcher({ root: vault.root, settingsFiles: [SETTINGS_PATH, vault.appSettingsPath()] }, events);
}
