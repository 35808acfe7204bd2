import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import * as z from "zod";
import type { Plan, Planning } from "../../../core/changes/plan.js";
import { isBasedOn } from "../../../core/merge/is-based-on.js";
import { mergeFile } from "../../../core/merge/merge-file.js";
import { type Entry, isPlainFile } from "../../../core/merge/tree.js";
import { comparableText } from "../../../core/text/encodings.js";
import { excerpt, wordsAndGapsOf } from "../../../core/text/script.js";
import { lineFingerprints } from "../../../core/text/sketch.js";
import { conflictCopyOf } from "../../../core/vault/conflict-copy.js";
import { isNotePath, noteNameOf } from "../../../core/vault/paths.js";
import { gitSyncMessages } from "../checkout/messages.js";

/** A save that comes later than this after a sync is never treated as stale. */
const STALE_SAVE_MS = 10 * 60_000;
/** A person needs longer than this to read a new paragraph and delete it. */
const UNREAD_MS = 5000;

export const recordedArrival = z.object({
  path: z.string(),
  before: z.string(),
  after: z.string(),
  at: z.number(),
  stamp: z.string(),
  /** The incoming words were already restored once. */
  isRestored: z.boolean().optional(),
});
type Recorded = z.infer<typeof recordedArrival>;

export const staleSave = recordedArrival.pick({ path: true, before: true, after: true });
export type StaleSave = z.infer<typeof staleSave>;

/** What the watch for stale saves needs from a repository and its files. */
export interface ArrivalSource {
  recorded(): Recorded[];
  record(arrivals: Recorded[]): void;
  /** `stamp` changes with every save. */
  stat(path: string): Promise<{ stamp: string; size?: number | undefined; savedAt?: number | undefined }>;
  read(path: string): Promise<Uint8Array>;
  /** A blob's content as a check-out would write it at this path. */
  contentOf(path: string, id: string): Promise<Uint8Array>;
  /** The file's blob before and after the last commit. */
  lastChangeOf(path: string): Promise<(string | undefined)[]>;
}

/**
 * Tracks the notes that a sync has just changed. An editor that still holds the old text will save it over the new,
 * which we call a stale save. So the first save after a sync is checked for the words that arrived.
 */
export class RecentArrivals {
  constructor(readonly source: ArrivalSource) {}

  async add(arrivals: { path: string; base: Entry | undefined; after: Entry | undefined }[]): Promise<void> {
    const edits: Recorded[] = [];
    for (const { path, base, after } of arrivals) {
      if (!base || !after || base.id === after.id || ![base, after].every(isPlainFile) || !isNotePath(path)) continue;
      edits.push({
        path,
        before: base.id,
        after: after.id,
        at: Date.now(),
        stamp: (await this.source.stat(path)).stamp,
      });
    }
    const latest = new Map(edits.map(({ path, after, stamp }) => [path, { after, stamp }]));
    // The editor's text may be from before an earlier sync.
    if (edits.length > 0) {
      this.source.record([...this.source.recorded().map((each) => ({ ...each, ...latest.get(each.path) })), ...edits]);
    }
  }

  /** Call this after committing a restore, because an editor that missed the sync can miss the restore too. */
  async watchAgain(path: string): Promise<void> {
    const [before, after] = await this.source.lastChangeOf(path);
    if (!before || !after || before === after) return;
    const { stamp } = await this.source.stat(path);
    this.source.record([...this.source.recorded(), { path, before, after, at: Date.now(), stamp, isRestored: true }]);
  }

  /** Stops watching notes that Notewell has changed itself, as an undo does. */
  forget(paths: string[]): void {
    const all = this.source.recorded();
    const left = all.filter(({ path }) => !paths.includes(path.normalize("NFC")));
    if (left.length < all.length) this.source.record(left);
  }

  /**
   * Checks each note that has been saved since, once. `found` is called before the record is dropped, so a crash skips
   * none.
   */
  async check(found: (save: StaleSave) => Promise<void>): Promise<void> {
    const all = this.source.recorded();
    const [left, stale] = [[] as Recorded[], new Set<string>()];
    for (const each of all) {
      const { path, before, after, at, stamp } = each;
      const now = await this.source.stat(path);
      if (now.stamp === stamp) {
        if (Math.abs(Date.now() - at) < STALE_SAVE_MS) left.push(each);
      } else if (now.size === 0) {
        // The editor is in the middle of its save.
        left.push(each);
      } else if (!stale.has(path) && (await this.isStale(each, now.savedAt).catch(() => false))) {
        stale.add(path);
        await found({ path, before, after });
      }
    }
    if (left.length < all.length) this.source.record(left);
  }

  private async isStale({ path, before, after, at, isRestored }: Recorded, savedAt = Infinity): Promise<boolean> {
    const { source } = this;
    const savedAfterMs = savedAt - at;
    if (savedAfterMs > STALE_SAVE_MS) return false;
    const versions = [await source.contentOf(path, before), await source.contentOf(path, after)];
    const [old = "", arrived = "", now = ""] = [...versions, await source.read(path)].map(comparableText);
    // An editor saves because something was typed, so a save that only removes the new words is probably deliberate.
    if (now === old) return !isRestored && savedAfterMs < UNREAD_MS;
    return isBasedOn(now, old, arrived) && !hasRewritten(now, old, arrived);
  }
}

/** A stale save would bring back the lines that the sync replaced. If none is back, the user has reworded the new lines. */
function hasRewritten(now: string, old: string, arrived: string): boolean {
  const [has, got] = [lineFingerprints(now), lineFingerprints(arrived)];
  const replaced = [...lineFingerprints(old)].filter((line) => !got.has(line));
  const restored = wordsAndGapsOf(old).filter((word) => /[\p{L}\p{N}]/u.test(word) && !arrived.includes(word));
  return (
    replaced.length > 0 &&
    restored.length > 0 &&
    !replaced.some((line) => has.has(line)) &&
    !restored.some((word) => now.includes(word))
  );
}

/** Merges what arrived back into the note. The save itself is committed first, so that `undo` can take this back. */
export async function planRestore(
  { overlay, layout }: Planning,
  source: ArrivalSource,
  { path, before, after }: StaleSave,
): Promise<Plan> {
  const name = path.normalize("NFC");
  const ours = await overlay.bytes(name);
  if (ours) {
    const [base, theirs] = [await source.contentOf(path, before), await source.contentOf(path, after)];
    // The note keeps what was typed here if the two clash, since the editor still shows that.
    const { content, copy } = mergeFile(name, { base, theirs: ours, ours: theirs }, layout);
    await overlay.write(name, content);
    if (copy) await overlay.write(conflictCopyOf(name, bytesToHex(sha256(copy))), copy);
  }
  return {
    summary: `Restore what a stale save dropped from ${excerpt(noteNameOf(name), 40)}`,
    message: gitSyncMessages.staleSaveRestored(),
  };
}
