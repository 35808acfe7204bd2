import { existsSync } from "node:fs";
import { join } from "node:path";
import { SETTINGS_PATH } from "../../core/vault/settings.js";
import { PrivatePlaces } from "../../portable/moves/private-places.js";
import { statOf } from "../disk/files.js";
import { addNotice } from "../disk/notices.js";
import type { FoundFile } from "../disk/scan.js";
import type { VaultFolder } from "../disk/vault-folder.js";
import { committedFile } from "./blobs.js";
import { changesIn } from "./history.js";
import { followedDisk, recordFile } from "./moves/followed-disk.js";
import type { Repository } from "./repository.js";
import { recoverSettings } from "./restore-own-files.js";

const RECORD = "private-files";

/** The private places of a vault on disk. */
export class PrivateFolders extends PrivatePlaces<FoundFile> {
  constructor(vault: VaultFolder, repository: () => Promise<Repository | undefined>) {
    let hasAskedForSettings = false;
    super({
      vault: followedDisk(vault, repository, RECORD),
      settingsFile: vault.settingsFile,
      hasRecord: () => existsSync(recordFile(vault, RECORD)),
      exists: (path) => Boolean(statOf(join(vault.root, path))?.isFile()),
      addNotice: (path, reason) => addNotice(vault, path, reason),

      async prepare() {
        if (hasAskedForSettings || !vault.settingsFile.isLost) return;
        hasAskedForSettings = true;
        const opened = await repository();
        if (opened) await recoverSettings(vault, opened);
      },

      async settingsSince(commit) {
        const [opened, versions] = [await repository(), [] as (Uint8Array | undefined)[]];
        if (!opened) return versions;
        for (const { hash } of await changesIn(opened, ["--ignore-missing", "HEAD", `^${commit}`], [SETTINGS_PATH])) {
          versions.push(await committedFile(opened, SETTINGS_PATH, hash));
        }
        return versions;
      },
    });
  }
}
