import * as z from "zod/mini";
import type { DisplayText } from "../../core/i18n.js";
import { STATE_FOLDER } from "../../core/vault/layout.js";
import { recentNotices, savedNotice, withNotice } from "../../portable/notices.js";
import { toSavedJson } from "../../portable/saved-json.js";
import { readJsonIfValid, writeAtomically } from "./files.js";
import type { VaultFolder } from "./vault-folder.js";

const notices = z.array(savedNotice);
const PATH = `${STATE_FOLDER}/run/notices.json`;

const savedIn = (vault: VaultFolder) => readJsonIfValid(vault.fileOf(PATH), notices) ?? [];

/** The repairs that Notewell made by itself in the last few days. */
export const noticesOf = (vault: VaultFolder) => recentNotices(savedIn(vault));

export function addNotice(vault: VaultFolder, path: string, reason: DisplayText): void {
  vault.untracked("run");
  writeAtomically(vault.fileOf(PATH), toSavedJson(withNotice(savedIn(vault), path, reason)));
}
