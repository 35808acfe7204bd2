import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { sameBytes } from "../../../core/changes/overlay.js";
import { NotewellError } from "../../../core/errors.js";
import type { Message } from "../../../core/i18n.js";
import { mergeFile } from "../../../core/merge/merge-file.js";
import { type Entry, EXECUTABLE_MODE, isPlainFile } from "../../../core/merge/tree.js";
import { conflictCopyOf } from "../../../core/vault/conflict-copy.js";
import { isHidden, isWindowLayout, isWithin } from "../../../core/vault/paths.js";
import { sleep } from "../../../kernel/sleep.js";
import type { View } from "../history/ignored.js";
import { builtInMessages } from "../history/messages.js";
import { heldAbove } from "../history/ruled-places.js";
import { storedForm } from "../history/stored-form.js";
import { inboxRiskOf } from "../inbox-risks.js";
import { reasonInName } from "../keep-out.js";
import type { WorkTree } from "../work-tree.js";
import { gitSyncMessages } from "./messages.js";

/** One path that a sync changes on this device. */
export interface Arrival {
  path: string;
  /** The version that the vault should hold before the sync. */
  base: Entry | undefined;
  after: Entry | undefined;
}

const MAX_RACES = 5;
const SAVING_MS = 200;

const holds = async ({ workspace, rules }: View, path: string, bytes: Uint8Array, committed: Entry) =>
  (await storedForm(workspace, rules, { path, bytes, committed })).id === committed.id;

/** Whether the vault holds what the last commit says, so that nothing was saved since. */
export async function isAsCommitted(view: View, { path, base }: Arrival): Promise<boolean> {
  const { workTree } = view.workspace.host;
  if (!base || !isPlainFile(base) || isWindowLayout(path)) return true;
  const file = await workTree.stat(path);
  if (file && (await view.workspace.stats()).idOf(path, file) === base.id) return true;
  const current = file && (await workTree.read(path));
  return current !== undefined && holds(view, path, current, base);
}

/** Deletes the file, unless it was saved since its last commit: an edit wins over a deletion. */
export async function removeArrival(view: View, { path, base }: Arrival): Promise<void> {
  const { workTree } = view.workspace.host;
  const current = await workTree.read(path);
  if (!current || !(await holds(view, path, current, base!))) return;
  await workTree.replace({ path, before: current, after: undefined });
  (await view.workspace.stats()).forget(path);
}

/**
 * Writes the new version, and merges in whatever was saved since the last commit. It is safe to repeat after a crash.
 * Returns the reason if the file must be withheld.
 */
export async function writeArrival(
  view: View,
  arrival: Arrival,
  theirs: Uint8Array,
): Promise<Message | "new" | undefined> {
  const { workspace } = view;
  const { workTree, isShared } = workspace.host;
  const { path, after } = arrival;
  const base = arrival.base && isPlainFile(arrival.base) ? arrival.base : undefined;
  const isExecutable = after!.mode === EXECUTABLE_MODE;
  for (let race = 0; race < MAX_RACES; race++) {
    let ours = await readSettled(workTree, path);
    if (ours && isWindowLayout(path)) return undefined;
    let content = theirs;
    // A file that holds only the start of the new version is not an edit: a crash leaves that on some disks.
    const isUnedited = async (bytes: Uint8Array) =>
      base ? holds(view, path, bytes, base) : sameBytes(bytes, theirs.subarray(0, bytes.length));
    if (ours && !sameBytes(ours, theirs)) {
      // Merging would bring the words of a file that is kept out of git into git.
      if (!base && (await isKeptOut(view, path, ours))) return builtInMessages.untrackedInTheWay();
      if (!(await isUnedited(ours))) {
        const old = base ? await workspace.blob(base.id) : new Uint8Array();
        const merged = mergeFile(path, { base: old, theirs, ours }, workspace.layout);
        if (merged.copy) await keepAsCopy(workTree, path, merged.copy);
        content = merged.content;
      }
    }
    // Only a new file can be given a mode. Nothing of the user's is lost if we stop between the two steps.
    if (ours && base && isShared && content === theirs && isExecutable !== (base.mode === EXECUTABLE_MODE)) {
      if ((await workTree.replace({ path, before: ours, after: undefined })) === "changed") continue;
      ours = undefined;
    }
    if (sameBytes(ours, content)) return undefined;
    if ((await workTree.replace({ path, before: ours, after: content, isExecutable })) === "written") {
      return ours ? undefined : "new";
    }
  }
  throw new NotewellError("unavailable", gitSyncMessages.keptChanging());
}

/** Waits briefly if the file is empty, because an editor empties it before it writes. */
async function readSettled(workTree: WorkTree, path: string): Promise<Uint8Array | undefined> {
  const bytes = await workTree.read(path);
  if (bytes?.length !== 0) return bytes;
  const file = await workTree.stat(path);
  if (file && Math.abs(Date.now() - file.modifiedMs) < SAVING_MS) await sleep(SAVING_MS);
  return workTree.read(path);
}

async function isKeptOut({ workspace, rules }: View, path: string, bytes: Uint8Array): Promise<boolean> {
  const { records, layout } = workspace;
  const isInInbox = isWithin(path, layout.inbox) && !isHidden(path);
  return Boolean(
    reasonInName({ path, isTracked: false }, new Set()) ??
    (await rules.ignoreRule(path)) ??
    heldAbove((await records.places.read()).held, path) ??
    ((await records.onceIgnored.read()).includes(path) ||
      bytes.length > workspace.maxFileBytes ||
      (isInInbox && inboxRiskOf(path, (length) => bytes.subarray(0, length)))),
  );
}

/** Saves a displaced text as a conflict copy, beside the file that it came from. */
async function keepAsCopy(workTree: WorkTree, path: string, content: Uint8Array): Promise<void> {
  const copy = conflictCopyOf(path, bytesToHex(sha256(content)));
  if (sameBytes(await workTree.read(copy), content)) return;
  // An earlier copy of the same text has been edited.
  if ((await workTree.replace({ path: copy, before: undefined, after: content })) === "changed") {
    await keepAsCopy(workTree, copy, content);
  }
}
