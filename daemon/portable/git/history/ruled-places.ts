import { LIMITS } from "../../../core/limits.js";
import { DAY_MS } from "../../../core/notes/dates.js";
import { findMoves, isDuplicateName, type OpenFile, placesAfter } from "../../../core/privacy/moves.js";
import { comparableText } from "../../../core/text/encodings.js";
import { lineFingerprints, sketchOf } from "../../../core/text/sketch.js";
import { STATE_FOLDER } from "../../../core/vault/layout.js";
import { fileNameOf, foldersAbove, isHidden, isNotePath, isWithin } from "../../../core/vault/paths.js";
import { covers } from "../../../core/vault/private-folders.js";
import { Pace } from "../../../kernel/pace.js";
import { frozenAmong, type View } from "./ignored.js";
import { type Listing, quickView } from "./listing.js";
import { mayEncrypt } from "./path-rules.js";
import { followedFiles, parsed } from "./saved.js";
import type { FoundFile } from "./stored-form.js";
import type { Workspace } from "./workspace.js";

const PROBE = "any note.md";
/** We search this long for a missing file, because a cloud client or the trash can return it later under another name. */
const SEARCH_PERIOD_MS = 30 * DAY_MS;
/** We wait this long before a note counts as taken out of its folder, because the folder may be moving one file at a time. */
const MOVING_MS = 10 * 60_000;
/** What the git program's side last saw in the same places. */
const DAEMONS_RECORD = `${STATE_FOLDER}/run/local-files.json`;

/** The places that are held back, each with its former name. */
export type HeldPlaces = Record<string, string>;

export const heldAbove = (held: HeldPlaces, path: string) =>
  Object.entries(held).find(([place]) => covers(place, path));

/** A rename keeps a file's size and time, and a phone shows nothing better. */
const identityOf = ({ path, size, modifiedMs }: FoundFile) => (size > 0 ? `${modifiedMs} ${size}` : path);

export async function noteText({ host }: Workspace, { name, size }: FoundFile): Promise<string> {
  if (!isNotePath(name) || size > LIMITS.noteBytes) return "";
  const bytes = await host.workTree.read(name).catch(() => undefined);
  return bytes ? comparableText(bytes) : "";
}

/**
 * Holds back ignored or encrypted folders and notes that were renamed. A rule names them by path, so renaming one would
 * otherwise publish it.
 */
export async function followRuledPlaces(listing: Listing): Promise<HeldPlaces> {
  const { workspace, tracked, files } = listing;
  const { records, host } = workspace;
  if (host.scope === "own-files") return {};
  const [saved, followed, now] = [await records.places.read(), await records.followed.read(), Date.now()];
  let known = followed.files;
  if (Object.keys(known).length === 0 && saved.ruled.length > 0) {
    known = parsed(await host.workTree.read(DAEMONS_RECORD).catch(() => undefined), followedFiles)?.files ?? {};
  }
  const ruled = await ruledPlaces(listing, Object.keys(known));
  const tracks = (place: string) => [...tracked.keys()].some((path) => isWithin(path.normalize("NFC"), place));
  const held = Object.fromEntries(
    Object.entries(saved.held).filter(([place]) => !ruled.some((each) => covers(each, place)) && !tracks(place)),
  );
  const places = [...ruled, ...Object.keys(held)];
  const visible = [...files.values()].filter(({ path }) => !isHidden(path) && !path.includes("node_modules/"));
  // These are followed one by one, because their folders are no longer under a rule.
  const onceIgnored = new Set(await records.onceIgnored.read());
  const names = new Set([...places, ...[...onceIgnored].filter((path) => !tracked.has(path))]);
  const isCovered = (path: string) => [...foldersAbove(path), path].some((each) => names.has(each.normalize("NFC")));
  known = Object.fromEntries(
    Object.entries(known).filter(([path, { until = Infinity }]) => isCovered(path) && until > now),
  );
  const pace = new Pace();
  const record = async () => {
    for (const file of names.size > 0 ? visible.filter(({ path }) => isCovered(path)) : []) {
      const { path, stamp, size } = file;
      if (known[path]?.stamp === stamp && !known[path].until) continue;
      known[path] = { stamp, size, identity: identityOf(file), sketch: sketchOf(await noteText(workspace, file)) };
      if (pace.isDue) await pace.pause();
    }
  };
  const before = Object.entries(known).map(([path, file]) => ({ ...file, path, isGone: !files.has(path) }));
  for (const { path, isGone } of before) if (isGone) known[path]!.until ??= now + SEARCH_PERIOD_MS;

  const [fileNames, isAnyGone] = [
    new Set(before.map(({ path }) => fileNameOf(path))),
    before.some((each) => each.isGone),
  ];
  const singles = places.filter(isNotePath);
  const open: OpenFile[] = [];
  for (const file of before.length > 0 ? visible.filter(({ path }) => !tracked.has(path) && !isCovered(path)) : []) {
    const { path, size } = file;
    if (isAnyGone || fileNames.has(fileNameOf(path)) || singles.some((single) => isDuplicateName(single, path))) {
      open.push({ path, size, identity: identityOf(file), lines: lineFingerprints(await noteText(workspace, file)) });
    }
  }
  const moves = findMoves(before, open);
  const filesIn = (folder: string) => visible.filter(({ path }) => isWithin(path, folder));
  // Only giving such a file another name commits it. Moving it, or renaming its folder, does not.
  const stillOut = moves.flatMap(({ from, to }) =>
    onceIgnored.has(from.path) && fileNameOf(from.path) === fileNameOf(to) ? to : [],
  );
  for (const path of stillOut) names.add(path.normalize("NFC"));
  if (stillOut.length > 0) await records.onceIgnored.save([...new Set([...onceIgnored, ...stillOut])]);
  const ruledMoves = moves.filter(({ from }) => places.some((place) => covers(place, from.path)));
  const added = await placesAfter(ruledMoves, {
    places,
    known: before,
    exists: (folder) => filesIn(folder).length > 0,
    // With no identity to compare, a new folder counts as the one that has gone if any file went from one to the other.
    isSameFolder: (was, folder) => filesIn(was).length === 0 && !tracks(folder),
    filesIn: (folder) => Promise.resolve(filesIn(folder).map(({ path }) => ({ path, isOlder: tracked.has(path) }))),
  });
  for (const [place, was] of added) {
    // If the new place already has tracked notes, the user means to keep it in git.
    if (tracks(place)) continue;
    held[place] = was;
    names.add(place.normalize("NFC"));
  }
  for (const { from, to } of moves.filter((move) => move.from.isGone)) {
    if (isCovered(to)) delete known[from.path];
    else if (!from.isOpened) Object.assign(known[from.path]!, { isOpened: true, until: now + MOVING_MS });
  }
  await record();
  await records.places.save({ ruled, held });
  await records.followed.save({ files: known });
  return held;
}

/** For each note under a rule, the outermost folder in which the rule covers every note, or else the note itself. */
async function ruledPlaces(listing: Listing, earlier: string[]): Promise<string[]> {
  const { workspace, tracked, files, ignored } = listing;
  const { layout } = workspace;
  // Skip conversations, whose ignore rule moves with their folder, and packages, which are not notes.
  const matters = (path: string) =>
    !isHidden(path) && !path.includes("node_modules/") && !isWithin(path, layout.conversations);
  const view = await quickView(listing);
  const present = [...files.keys()].filter(matters);
  const notes = present.filter((path) => tracked.has(path) && isNotePath(path));
  const frozen = await frozenAmong(view, notes, workspace.host.settings.lastValid());
  const isAllEncrypted = mayEncrypt((await view.rules.attributesOf(PROBE)).filter);
  // If every note is encrypted, no move can expose one.
  const isEncrypted = async ({ rules }: View, path: string) =>
    !isAllEncrypted && mayEncrypt((await rules.attributesOf(path)).filter);
  const isRuled = async (path: string) => Boolean(await listing.rules.ignoreRule(path)) || isEncrypted(listing, path);

  const [places, folders, pace] = [new Set<string>(), new Map<string, boolean>(), new Pace()];
  for (const path of [...present, ...earlier.filter((each) => !files.has(each))]) {
    if (pace.isDue) await pace.pause();
    const isHere = files.has(path);
    if (!(isHere ? ignored.has(path) || frozen.has(path) || (await isEncrypted(view, path)) : await isRuled(path))) {
      continue;
    }
    let place: string | undefined;
    for (const folder of foldersAbove(path)) {
      if (!place && !folders.has(folder)) folders.set(folder, await isRuled(`${folder}/${PROBE}`));
      if (folders.get(folder)) place ??= folder;
    }
    if (place ?? isNotePath(path)) places.add((place ?? path).normalize("NFC"));
  }
  return [...places].sort();
}
