import { relative, sep } from "node:path";
import { watch } from "chokidar";
import { isHidden, type VaultPath } from "../core/vault/paths.js";
import { SETTINGS_PATH } from "../core/vault/settings.js";
import { causeOf, codeOf } from "./files.js";
import type { VaultFolder } from "./vault-folder.js";

export interface WatchEvents {
  /** Something at or below the path may have changed. Events are hints: the disk has the last word. */
  changed(path: VaultPath): void;
  ready(): void;
  failed(problem: string): void;
}

export function watchVault(vault: VaultFolder, events: WatchEvents): { close(): Promise<void> } {
  const pathOf = (file: string) => relative(vault.root, file).split(sep).join("/").normalize("NFC");
  const settingsFiles = [SETTINGS_PATH, vault.appSettingsPath()];
  const isWatched = (path: VaultPath) =>
    !isHidden(path) || settingsFiles.some((file) => `${file}/`.startsWith(`${path}/`));
  return watch(vault.root, {
    ignored: (file) => !isWatched(pathOf(file)),
    ignoreInitial: true,
    ignorePermissionErrors: true,
    followSymlinks: false,
    atomic: false,
  })
    .on("all", (_, file) => events.changed(pathOf(file)))
    .on("ready", () => events.ready())
    .on("error", (error) =>
      events.failed(
        codeOf(error) === "ENOSPC"
          ? "the system's limit on watched folders is reached; raise fs.inotify.max_user_watches"
          : causeOf(error),
      ),
    );
}
