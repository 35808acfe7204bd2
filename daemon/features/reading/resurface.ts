import { sentenceKey, sentencesOfLine } from "../../core/ages/new-sentences.js";
import { proseMeasure } from "../../core/index/substance.js";
import { daysBefore } from "../../core/notes/dates.js";
import type { Note, Passage } from "../../core/notes/note.js";
import { proseOf } from "../../core/notes/plain-text.js";
import type { VaultPath } from "../../core/vault/paths.js";
import { requireRunning } from "../../kernel/stopping.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { ForgottenNote } from "./api.js";
import type { ReadingDeps } from "./deps.js";
import { holdsWriting, newTextOf, recentWriting, type Writing } from "./recent-writing.js";
import { restingNotes } from "./shown-notes.js";

export const DEFAULT_LIMIT = 3;
/** Writing is recent for `week` days. A note is forgotten if all its text is `old`, and it has been left `untouched`. */
const DAYS = { week: 7, old: 60, untouched: 30 };
/** At this fit, a text is on a note's subject. */
const MIN_FIT = 1;
/** Characters of prose. A shorter text, such as a task or a list of links, says too little to match or to show. */
const MIN_PROSE = { recent: 60, old: 100 };
const MAX_SEARCHES = 16;

const FORMULA = /\$\$[^$]*\$\$|\$(?!\s)[^$\n]*[^$\s]\$(?!\d)/g;

/** Formulas are left out, because unrelated notes share their commands and letters. */
const withoutFormulas = (text: string) => text.replace(FORMULA, " ");
const proseIn = (passage: Passage) => proseMeasure()({ ...passage, text: withoutFormulas(passage.text) });

interface Match {
  note: ForgottenNote;
  fit: number;
}

/** The forgotten notes that bear on the week's writing, best first. `isOpen` tells which notes may be used at all. */
export async function forgottenNotes(
  deps: Omit<ReadingDeps, "openView">,
  { layout }: VaultView,
  { limit, isOpen }: { limit: number; isOpen: (path: VaultPath) => boolean },
): Promise<ForgottenNote[]> {
  const { index, now, platform, stopping } = deps;
  const written = (await recentWriting(deps, layout, DAYS.week)).filter(({ isKept }) => !isKept);
  const pieces = piecesOf(written.filter(({ note }) => isOpen(note.path)));
  if (pieces.length === 0) return [];

  const { edited } = await platform.changesSince(daysBefore(now(), DAYS.untouched), (path) =>
    holdsWriting(layout, path),
  );
  const inMind = new Set([...edited.keys(), ...restingNotes(deps)]);
  for (const { note } of written) {
    const { links, backlinks } = await index.links(note.path);
    for (const path of [note.path, ...links, ...backlinks]) inMind.add(path);
  }
  const cutOff = daysBefore(now(), DAYS.old);
  const isOld = ({ passages }: Note) => passages.every(({ date = cutOff }) => date <= cutOff);

  await index.warmUpModel(pieces[0]!.text);
  const matches: Match[] = [];
  for (const because of pieces) {
    requireRunning(stopping);
    // The first line is taken for a title, and a passage has none.
    const nearest = await index.nearestNotes(
      `\n${proseOf(withoutFormulas(because.text))}`,
      () =>
        ({ path, date, isHelp, isInboxRequest }) =>
          date <= cutOff &&
          !isHelp &&
          !isInboxRequest &&
          !inMind.has(path) &&
          holdsWriting(layout, path) &&
          isOpen(path),
    );
    for (const { note, passage: text, fit } of nearest) {
      const passage = note.passages.find((each) => each.text === text);
      if (fit < MIN_FIT || !passage || !isOld(note) || !addsTo(because.text, passage)) continue;
      const { headings, startLine, endLine, date = note.date } = passage;
      const heading = headings.at(-1) ?? "";
      matches.push({ note: { path: note.path, heading, startLine, endLine, text, date, because }, fit });
    }
  }
  return bestOf(matches, limit);
}

/** The texts to search with. Every note gives its longest before any gives a second. */
function piecesOf(written: Writing[]): ForgottenNote["because"][] {
  return written
    .flatMap((writing) =>
      writing.passages
        .map((passage) => ({ ...passage, text: newTextOf(writing, passage) }))
        .map((passage) => ({ text: passage.text, prose: proseIn(passage) }))
        .filter(({ prose }) => prose >= MIN_PROSE.recent)
        .sort((a, b) => b.prose - a.prose)
        .map(({ text }, rank) => ({ path: writing.note.path, text, rank })),
    )
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_SEARCHES)
    .map(({ path, text }) => ({ path, text }));
}

/** Whether an old passage says something, and is not where the recent text was copied from. */
function addsTo(recent: string, old: Passage): boolean {
  if (old.values !== undefined || proseIn(old) < MIN_PROSE.old) return false;
  const keysOf = (text: string) =>
    text.split("\n").flatMap((line) => sentencesOfLine(line).flatMap((each) => sentenceKey(each) ?? []));
  const [ofRecent, ofOld] = [new Set(keysOf(recent)), new Set(keysOf(old.text))];
  return 2 * [...ofRecent].filter((key) => ofOld.has(key)).length < Math.min(ofRecent.size, ofOld.size);
}

/** Each recent note gets its best match before any gets a second, so that one subject does not fill the list. */
function bestOf(matches: Match[], limit: number): ForgottenNote[] {
  const chosen: { note: ForgottenNote; turn: number }[] = [];
  for (const { note } of matches.sort((a, b) => b.fit - a.fit)) {
    if (chosen.some((each) => each.note.path === note.path || each.note.text === note.text)) continue;
    chosen.push({ note, turn: chosen.filter((each) => each.note.because.path === note.because.path).length });
  }
  return chosen
    .sort((a, b) => a.turn - b.turn)
    .slice(0, limit)
    .map(({ note }) => note);
}
