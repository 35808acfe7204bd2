import { STATE_FOLDER } from "../../core/vault/layout.js";
import { SETTINGS_PATH } from "../../core/vault/settings.js";
import { keptSettings, SettingsKeeper } from "../../portable/settings-keeper.js";
import { readIfThere, readJsonIfValid, writeAtomically } from "./files.js";

export { decodeSettings } from "../../portable/settings-keeper.js";

const KEPT_PATH = `${STATE_FOLDER}/run/settings.json`;

/** The vault's settings on disk. */
export class SettingsFile extends SettingsKeeper {
  constructor(vault: { fileOf(path: string): string; untracked(name: "run"): string }) {
    super({
      written: () => readIfThere(vault.fileOf(SETTINGS_PATH)),
      kept: () => readJsonIfValid(vault.fileOf(KEPT_PATH), keptSettings),
      keep: (copy) => {
        vault.untracked("run");
        writeAtomically(vault.fileOf(KEPT_PATH), JSON.stringify(copy));
      },
    });
  }
}
