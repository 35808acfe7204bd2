import type { Message } from "../../../core/i18n.js";
import { isNeverEmpty } from "../../../core/vault/own-files.js";
import { folderOf, isRuleFile } from "../../../core/vault/paths.js";
import { SETTINGS_PATH } from "../../../core/vault/settings.js";
import { sleep } from "../../../kernel/sleep.js";
import { isBlank } from "../../blank.js";
import { gitMessages } from "../messages.js";
import { builtInMessages } from "./messages.js";
import { bytesOf } from "../objects/ids.js";
import type { Tracked, Workspace } from "./workspace.js";

/** We wait this long for a save to finish, because an editor empties a file just before it writes to it. */
const SAVING_MS = 300;

async function putBack({ host }: Workspace, path: string, edit: [Uint8Array | undefined, Uint8Array], notice: Message) {
  const isWritten = (await host.workTree.replace({ path, before: edit[0], after: edit[1] })) === "written";
  if (isWritten) host.addNotice?.(path, notice);
  return isWritten;
}

/** Restores the files that are read without a scan of the vault, to plan a change or to hand to an agent. */
export async function restoreVitalFiles(workspace: Workspace): Promise<void> {
  const tracked = await workspace.tracked();
  await recoverSettings(workspace, tracked);
  const { inbox, memory } = workspace.layout;
  const notes = [...tracked.keys()].filter((path) => folderOf(path) === memory);
  const vital = [".gitignore", ".gitattributes", `${inbox}/.gitignore`, ...notes].filter(workspace.scope());
  await restoreEmptied(workspace, tracked, vital);
}

/** Restores emptied files from the last commit, before they can be committed empty. Returns true if it restored any. */
export async function restoreEmptied(workspace: Workspace, tracked: Tracked, paths: string[]): Promise<boolean> {
  const { workTree } = workspace.host;
  const [{ layout }, stats] = [workspace, await workspace.stats()];
  let hasRestored = false;
  for (const path of paths.filter((each) => tracked.has(each) && isNeverEmpty(layout, each))) {
    const { id } = tracked.get(path)!;
    const file = await workTree.stat(path).catch(() => undefined);
    if (!file || stats.idOf(path, file) === id) continue;
    const before = await workTree.read(path).catch(() => undefined);
    if (!isBlank(before)) continue;
    if (Math.abs(Date.now() - file.modifiedMs) < SAVING_MS) await sleep(SAVING_MS);
    const after = await workspace.blob(id);
    // What git holds of a filtered file is not its text.
    if (isBlank(after) || (await (await workspace.rules(tracked)).attributesOf(path)).filter) continue;
    if (await putBack(workspace, path, [before, after], gitMessages.emptyFileRestored())) hasRestored = true;
  }
  return hasRestored;
}

/**
 * Restores deleted settings and rule files, because without them other devices would publish what they hide. A rule
 * file can be deleted only with its folder.
 */
export async function restoreRules(workspace: Workspace, tracked: Tracked, gone: string[]): Promise<boolean> {
  let hasRestored = false;
  for (const path of gone.filter((each) => isRuleFile(each) || each === SETTINGS_PATH)) {
    const { files, folders } = await workspace.host.workTree.list(folderOf(path));
    if (isRuleFile(path) && files.length + folders.length === 0) continue;
    const notice = isRuleFile(path) ? builtInMessages.ruleFileRestored() : gitMessages.settingsRestored();
    if (await putBack(workspace, path, [undefined, await workspace.blob(tracked.get(path)!.id)], notice)) {
      hasRestored = true;
    }
  }
  return hasRestored;
}

/** Recovers the settings from history, if they went missing before this device had a copy. */
async function recoverSettings(workspace: Workspace, tracked: Tracked): Promise<void> {
  const [{ settingsFile }, entry] = [workspace.host, tracked.get(SETTINGS_PATH)];
  const bytes = entry && settingsFile?.isLost ? await workspace.blob(entry.id) : undefined;
  if (bytes && !isBlank(bytes)) settingsFile!.recover(bytes);
}

/** Writes what this device knows to be private into the settings, so that the other devices learn of it. */
export async function restoreSettings(workspace: Workspace, tracked: Tracked): Promise<void> {
  const { settingsFile, workTree } = workspace.host;
  if (!settingsFile) return;
  await recoverSettings(workspace, tracked);
  let before: Uint8Array | undefined, text: string | undefined;
  try {
    before = await workTree.read(SETTINGS_PATH);
    text = settingsFile.repairedText();
  } catch {
    // `status` reports the fault in the settings, and only the user can fix it.
  }
  const notice = before && !isBlank(before) ? gitMessages.privateFoldersAdded() : gitMessages.settingsRestored();
  if (text !== undefined) await putBack(workspace, SETTINGS_PATH, [before, bytesOf(text)], notice);
}
