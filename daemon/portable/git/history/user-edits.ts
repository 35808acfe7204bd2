import { MEGABYTE } from "../../../core/limits.js";
import { type Entry, EXECUTABLE_MODE, PLAIN_MODE, type TreeEdits } from "../../../core/merge/tree.js";
import { causeOf } from "../../../core/system-errors.js";
import { isConflictCopy, originalOf } from "../../../core/vault/conflict-copy.js";
import { foldersAbove, isHidden, isNotePath, isWithin } from "../../../core/vault/paths.js";
import { Pace } from "../../../kernel/pace.js";
import { isBlank } from "../../blank.js";
import { leavesTheVault } from "../checkout/names.js";
import { inboxRiskOf } from "../inbox-risks.js";
import { reasonInName } from "../keep-out.js";
import { leftOutMessages } from "../messages.js";
import type { LeftOut } from "../records.js";
import { indexModeOf } from "./git-index.js";
import { frozenAmong } from "./ignored.js";
import type { Listing } from "./listing.js";
import { builtInMessages } from "./messages.js";
import { mayHoldAMovedFile, notDeleted } from "./not-deleted.js";
import { followRuledPlaces, heldAbove } from "./ruled-places.js";
import { type BlobWriter, type FoundFile, readStored } from "./stored-form.js";
import { isPluginFolder } from "./workspace.js";

export interface UserEdits {
  edits: TreeEdits;
  leftOut: LeftOut[];
  /** The untracked files that stay out. */
  outside: FoundFile[];
}

type Reason = LeftOut | "quietly" | undefined;

/** The files that may differ from the last commit. Only one whose stamp is new is read. */
export async function changedPaths(listing: Listing): Promise<string[]> {
  const { workspace, tracked, files, ignored, skipped, rules } = listing;
  const [stats, modeOf, pace] = [await workspace.stats(), await modeRule(listing), new Pace()];
  const changed = [...listing.gone];
  for (const [path, file] of files) {
    const entry = tracked.get(path);
    // A withheld file is already listed as such, and an edit to it is merged when it arrives.
    if (ignored.has(path) || skipped.has(path)) continue;
    let id = entry && stats.idOf(path, file);
    if (entry && !id && file.size <= workspace.maxFileBytes) {
      id = (await readStored(workspace, rules, file, entry).catch(() => undefined))?.id;
      if (pace.isDue) await pace.pause();
    }
    if (!entry || id !== entry.id || modeOf(file, entry) !== entry.mode) changed.push(path);
  }
  return changed;
}

/** A phone cannot see or set the flag of a script, so there a file keeps its mode. */
async function modeRule({ workspace }: Listing): Promise<(file: FoundFile, entry: Entry | undefined) => string> {
  const trustsDisk = workspace.host.isShared && (await workspace.isSet("core.filemode", true));
  return ({ isExecutable }, entry) => {
    const kept = entry?.mode.startsWith("100") ? entry.mode : PLAIN_MODE;
    const mode = !trustsDisk || isExecutable === undefined ? kept : isExecutable ? EXECUTABLE_MODE : PLAIN_MODE;
    return indexModeOf(kept) === mode ? kept : mode;
  };
}

/**
 * Splits the changed files into those that may be committed and those that are left out. With no `blobs` to store them
 * in, new files are not read, and their entries have no id.
 */
export async function sortEdits(listing: Listing, changed: string[], blobs?: BlobWriter): Promise<UserEdits> {
  const { workspace, tracked, files, rules } = listing;
  const [reasonFor, modeOf, pace] = [await ruleOfPaths(listing, changed), await modeRule(listing), new Pace()];
  const { inbox } = workspace.layout;
  const edits: TreeEdits = new Map();
  const leftOut = new Map(listing.problems.map((problem) => [problem.path, problem]));

  const take = async (file: FoundFile): Promise<Reason> => {
    const { path } = file;
    const [entry, isInInbox] = [tracked.get(path), isWithin(path.normalize("NFC"), inbox) && !isHidden(path)];
    const tooLarge = { path, reason: leftOutMessages.tooLarge({ megabytes: workspace.maxFileBytes / MEGABYTE }) };
    if (file.size > workspace.maxFileBytes) return tooLarge;
    if (!blobs && !entry && !isInInbox) return void edits.set(path, { mode: PLAIN_MODE, id: "" });
    let stored;
    try {
      stored = await readStored(workspace, rules, file, entry);
    } catch (error) {
      return { path, reason: leftOutMessages.unreadable({ cause: causeOf(error) }) };
    }
    if (!stored) {
      // The list was out of date, and the storage has now said that the file is gone.
      if (entry) edits.set(path, undefined);
      return undefined;
    }
    const [{ id, bytes }, mode] = [stored, modeOf(file, entry)];
    if (id === entry?.id && mode === entry.mode) return undefined;
    if (bytes.length > workspace.maxFileBytes) return tooLarge;
    const risk = isInInbox && inboxRiskOf(path, (length) => bytes.subarray(0, length));
    if (risk) return { path, reason: leftOutMessages[risk]() };
    if (entry && isNotePath(path) && bytes.length > 0 && isBlank(bytes)) {
      return { path, reason: builtInMessages.onlyZeros() };
    }
    await blobs?.add(bytes);
    return void edits.set(path, { mode, id });
  };
  for (const path of changed) {
    const file = files.get(path);
    const reason = (await reasonFor(path)) ?? (file ? await take(file) : void edits.set(path, undefined));
    if (typeof reason === "object") leftOut.set(reason.path, reason);
    if (pace.isDue) await pace.pause();
  }
  await blobs?.flush();

  const outside = [...files.values()].filter(
    (file) => !tracked.has(file.path) && !edits.has(file.path) && mayHoldAMovedFile(file),
  );
  const missing = [...edits].flatMap(([path, entry]) => (entry ? [] : path));
  const hold = (held: LeftOut) => edits.delete(held.path) && leftOut.set(held.path, held);
  (await notDeleted(listing, missing, outside)).forEach(hold);
  for (const path of namesTaken(listing, edits)) hold({ path, reason: leftOutMessages.nameTaken() });
  for (const path of await editedWhileLarge(listing)) {
    leftOut.set(path, { path, reason: builtInMessages.waitsForLarge() });
  }
  return { edits, leftOut: [...leftOut.values()], outside };
}

/** A file that is withheld for its size raises no warning, so nothing else would say that this device's version waits. */
async function editedWhileLarge({ workspace, tracked, files, rules }: Listing): Promise<string[]> {
  const [stats, edited] = [await workspace.stats(), [] as string[]];
  for (const { path, base, isLarge } of await workspace.records.withheld.read()) {
    const file = files.get(path);
    if (!isLarge || !file || file.size > workspace.maxFileBytes) continue;
    const id = stats.idOf(path, file) ?? (await readStored(workspace, rules, file, base).catch(() => undefined))?.id;
    if (id && id !== base?.id && id !== tracked.get(path)?.id) edited.push(path);
  }
  return edited;
}

/** Returns a function that says why a changed file stays out of git whatever it holds, if it does. */
async function ruleOfPaths(listing: Listing, changed: string[]): Promise<(path: string) => Promise<Reason>> {
  const { workspace, tracked, files, rules, trackedAreas } = listing;
  const held = await followRuledPlaces(listing);
  const onceIgnored = new Set(await workspace.records.onceIgnored.read());
  const ruled = [...changed.filter((path) => tracked.has(path)), ...changed.filter(isConflictCopy).map(originalOf)];
  const frozen = await frozenAmong(listing, ruled, workspace.host.settings.lastValid());
  return async (path) => {
    const isTracked = tracked.has(path);
    if (!isTracked && isPluginFolder(path)) return "quietly";
    if (!isTracked && onceIgnored.has(path)) return { path, reason: builtInMessages.onceIgnored() };
    const inName = reasonInName({ path, isTracked }, trackedAreas);
    if (inName) return inName;
    if (leavesTheVault(path)) return { path, reason: leftOutMessages.nameNotAllowed() };
    if (frozen.has(path)) return { path, reason: leftOutMessages.ignored() };
    // Even a deletion waits, since it may be half of a rename whose other half cannot be committed.
    const { filter } = await rules.attributesOf(path);
    if (filter) return { path, reason: builtInMessages.filter({ name: filter }) };
    if (!files.has(path)) return undefined;
    if (isConflictCopy(path) && (frozen.has(originalOf(path)) || (await rules.attributesOf(originalOf(path))).filter)) {
      return { path, reason: leftOutMessages.copyOfHidden() };
    }
    const [place, was] = heldAbove(held, path) ?? [];
    if (!place) return undefined;
    return { path: isNotePath(place) ? place : `${place}/`, reason: builtInMessages.movedFromRule({ was: was! }) };
  };
}

/** The new files that would push a file or folder which stays in git out of the tree, and so off every device. */
function namesTaken({ tracked }: Listing, edits: TreeEdits): string[] {
  const added = [...edits.keys()].filter((path) => !tracked.has(path));
  if (added.length === 0) return [];
  const stays = (path: string) => tracked.has(path) && (!edits.has(path) || edits.get(path) !== undefined);
  const folders = new Set([...tracked.keys()].filter(stays).flatMap(foldersAbove));
  return added.filter((path) => folders.has(path) || foldersAbove(path).some(stays));
}
