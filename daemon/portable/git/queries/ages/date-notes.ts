import { ageOf, type NoteAge, type NoteHistory, plainAge } from "../../../../core/ages/note-age.js";
import type { IndexedNote } from "../../../../core/index/indexed-note.js";
import type { VaultPath } from "../../../../core/vault/paths.js";
import type { Indexer } from "../../../../kernel/indexing/indexer.js";
import { Pace } from "../../../../kernel/pace.js";
import { dayOfTime, EARLIEST_REAL_DAY, noteFileDay } from "./file-times.js";
import type { HistoryTable } from "./history-table.js";
import { followMoves, MAX_MOVED } from "./moved-notes.js";
import { type AgeSource, hasLines } from "./source.js";

/** Up to this many notes are compared with their last commit. With more, it is quicker to ask git which differ. */
const MAX_COMPARED = 200;

export interface Dating {
  source: AgeSource;
  indexer: Pick<Indexer, "read">;
  table: HistoryTable;
  /** The notes that git did not know when they were last looked at. */
  untracked: Set<VaultPath>;
  isHalted(): boolean;
  onDated(note: IndexedNote, age: NoteAge): void;
}

/** Works out the ages of some notes from their histories, which have been read up to `head`. */
export async function dateNotes(dating: Dating, head: string, notes: IndexedNote[]): Promise<void> {
  const { source, indexer, table, untracked } = dating;
  const pace = new Pace();
  /** A merge may have replaced the note's row, and an edit its text. */
  const read = ({ path, contentHash }: IndexedNote) =>
    indexer.read(async (catalog) => {
      const note = catalog.note(path);
      return note?.contentHash === contentHash ? note.readStored() : undefined;
    });

  const unknown = new Map<VaultPath, IndexedNote>();
  for (const note of notes) {
    if (!table.get(note.path)?.blob && hasLines(note.path) && !untracked.has(note.path)) unknown.set(note.path, note);
    if (pace.isDue) await pace.pause();
  }
  const differing = notes.length > MAX_COMPARED || unknown.size > 0 ? await source.uncommitted(head) : undefined;
  if (differing && unknown.size > 0 && unknown.size <= MAX_MOVED) {
    await followMoves(source, table, differing.deleted, [...unknown.keys()], async (path) =>
      ((await read(unknown.get(path)!))?.passages ?? []).flatMap(({ text }) => text.split("\n")),
    );
    for (const path of unknown.keys()) untracked.add(path);
  }

  const edited: { note: IndexedNote; history: NoteHistory; path: VaultPath; blob: string }[] = [];
  for (const note of notes) {
    if (pace.isDue) await pace.pause();
    const { path } = note;
    const history = table.get(path);
    if (!history?.blob) {
      dating.onDated(note, plainAge(0, false));
      continue;
    }
    if (!note.hasOwnDate) noteFileDay(history, note.storedDay);
    const mayDiffer = !differing || differing.changed.has(path) || untracked.has(path);
    if (hasLines(path) && (history.lines ?? mayDiffer)) edited.push({ note, history, path, blob: history.blob });
    else dating.onDated(note, plainAge(history.day, history.isSure ?? false));
  }

  const texts = source.readVersions(edited);
  for (const { note, history, path } of edited) {
    if (dating.isHalted()) return;
    const [committed, stored] = [(await texts.next()).value, await read(note)];
    if (!stored) continue;
    const fileDay = note.hasOwnDate ? dayOfTime((await source.modifiedMs(path)) ?? 0) : note.storedDay;
    const savedOn = fileDay >= EARLIEST_REAL_DAY ? fileDay : dayOfTime(Date.now());
    const whole = plainAge(history.day, history.isSure ?? false);
    dating.onDated(note, committed ? await pace.run(ageOf(stored, history, committed, savedOn)) : whole);
    if (pace.isDue) await pace.pause();
  }
}
