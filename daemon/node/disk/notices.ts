import * as z from "zod/mini";
import { type DisplayText, english } from "../../core/i18n.js";
import { type FileAndReason, savedText } from "../../core/schemas.js";
import { STATE_FOLDER } from "../../core/vault/layout.js";
import { readJsonIfValid, writeAtomically } from "./files.js";
import { toSavedJson } from "../../portable/saved-json.js";
import type { VaultFolder } from "./vault-folder.js";

const notices = z.array(z.object({ path: z.string(), reason: savedText, at: z.number() }));
const PATH = `${STATE_FOLDER}/run/notices.json`;
const SHOWN_MS = 3 * 24 * 60 * 60_000;

const recent = (vault: VaultFolder) =>
  (readJsonIfValid(vault.fileOf(PATH), notices) ?? []).filter(({ at }) => Math.abs(Date.now() - at) < SHOWN_MS);

/** The repairs that Notewell made by itself in the last few days. */
export const noticesOf = (vault: VaultFolder): FileAndReason[] =>
  recent(vault).map(({ path, reason }) => ({ path, reason }));

export function addNotice(vault: VaultFolder, path: string, reason: DisplayText): void {
  const others = recent(vault).filter((each) => each.path !== path || english(each.reason) !== english(reason));
  vault.untracked("run");
  writeAtomically(vault.fileOf(PATH), toSavedJson([...others, { path, reason, at: Date.now() }]));
}
