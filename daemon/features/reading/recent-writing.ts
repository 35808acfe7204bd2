import { wordsOf } from "../../core/ages/line-days.js";
import { formerTextFinder, newSentences, sentenceKey, sentencesOfLine } from "../../core/ages/new-sentences.js";
import { MAX_NOTES_WRITTEN_AT_ONCE } from "../../core/ages/note-age.js";
import { clippedIn } from "../../core/index/substance.js";
import { daysBefore, localDate } from "../../core/notes/dates.js";
import type { Note, Passage } from "../../core/notes/note.js";
import type { Kind, Layout } from "../../core/vault/layout.js";
import { isHidden, isNotePath, isWithin, type VaultPath } from "../../core/vault/paths.js";
import { Pace } from "../../kernel/pace.js";
import type { ReadingDeps } from "./deps.js";
import type { RecentChanges } from "./platform.js";

/** What was lately written in one note. Private notes are included, so each caller applies the privacy policy. */
export interface Writing {
  note: Note;
  /** The last day on which it was written in. */
  date: string;
  isNew: boolean;
  /** The note is someone else's text, which the user kept. */
  isKept: boolean;
  /** The passages that hold any of the new sentences. */
  passages: Passage[];
  sentences: Set<string>;
}

const KINDS: Kind[] = ["note", "canvas", "thought", "book", "article"];
/** A note about a day may be written this many days later. A new file with an earlier date was brought from elsewhere. */
const WRITTEN_UP_WITHIN_DAYS = 14;
/** A sentence that turns up in this many notes comes from a template or a plugin. */
const TEMPLATE_NOTES = 3;
/** Fewer new words than this in an old note are a correction. */
const MIN_NEW_WORDS = 3;

/** Whether the user writes or keeps notes at this path. */
export const holdsWriting = (layout: Layout, path: VaultPath) =>
  isNotePath(path) && !isHidden(path) && KINDS.includes(layout.kindOf(path)) && !isWithin(path, layout.output);

const linesOf = (passages: Passage[]) => passages.flatMap(({ text }) => text.split("\n"));
const keysOf = (sentences: Iterable<string>) => new Set([...sentences].flatMap((each) => sentenceKey(each) ?? []));

/** The sentences that were written in the last `days` days, by note, newest first. */
export async function recentWriting(
  deps: Pick<ReadingDeps, "index" | "now" | "platform">,
  layout: Layout,
  days: number,
): Promise<Writing[]> {
  const { now, platform } = deps;
  const [since, today] = [daysBefore(now(), days), localDate(now())];
  const changes = await platform.changesSince(since, (path) => holdsWriting(layout, path));
  const candidates = await notesToCompare(deps, layout, since, changes);
  const versions = [...candidates.flatMap(({ before }) => before ?? []), ...changes.deleted];
  const texts = await platform.linesOf(versions);
  const textOf = new Map(versions.map((version, at) => [version, texts[at]]));
  const pace = new Pace();
  // What stood in any of these notes before has only been moved.
  const oldKeys = new Set<string>();
  for (const lines of texts) {
    for (const key of keysOf((lines ?? []).flatMap(sentencesOfLine))) oldKeys.add(key);
    if (pace.isDue) await pace.pause();
  }

  const formerTextOf = await pace.run(formerTextFinder(changes.deleted.map((each) => textOf.get(each) ?? [])));

  const found: Writing[] = [];
  const noteCounts = new Map<string, number>();
  for (const { note, before, date } of candidates) {
    const kind = layout.kindOf(note.path);
    const body = note.passages.filter(({ values }) => values === undefined);
    const old = before ? textOf.get(before) : formerTextOf(linesOf(body));
    const isNew = !before && !old;
    const isClipped = clippedIn(note, kind);
    const isKept = kind !== "book" && note.passages.some(isClipped);
    // With no earlier text to compare with, the dates of the paragraphs decide.
    const earliest = note.hasOwnDate && isNew ? daysBefore(now(), days + WRITTEN_UP_WITHIN_DAYS) : since;
    const mayBeNew = (passage: Passage) =>
      isKept ? true : !isClipped(passage) && (old !== undefined || (passage.date ?? note.date) >= earliest);
    const sentences = await pace.run(newSentences(old ?? [], linesOf(body)));
    for (const key of keysOf(sentences)) noteCounts.set(key, (noteCounts.get(key) ?? 0) + 1);
    if (isKept && !isNew) continue;
    found.push({ note, date: date > today ? today : date, isNew, isKept, passages: body.filter(mayBeNew), sentences });
  }

  const isOwn = (key: string | undefined) => key && !oldKeys.has(key) && noteCounts.get(key)! < TEMPLATE_NOTES;
  return found
    .flatMap((writing) => {
      const sentences = new Set([...writing.sentences].filter((each) => writing.isKept || isOwn(sentenceKey(each))));
      const newWordsIn = (passage: Passage) =>
        linesOf([passage])
          .flatMap(sentencesOfLine)
          .flatMap((each) => (sentences.has(each) ? wordsOf(each) : [])).length;
      const passages = writing.passages.filter((each) => newWordsIn(each) >= (writing.isNew ? 1 : MIN_NEW_WORDS));
      return passages.length > 0 ? { ...writing, sentences, passages } : [];
    })
    .sort((a, b) => b.date.localeCompare(a.date));
}

/** The notes that git shows to be edited, and those whose own date says that they are new. */
async function notesToCompare(
  { index, now }: Pick<ReadingDeps, "index" | "now">,
  layout: Layout,
  since: string,
  { edited, imported }: RecentChanges,
) {
  const today = localDate(now());
  const summaries = (await index.notesSince(since, new Set(edited.keys()))).filter(
    ({ path, isHelp, isInboxRequest }) => holdsWriting(layout, path) && !isHelp && !isInboxRequest,
  );
  // An importer may stamp every note with the day on which it ran.
  const undiffed = summaries.filter(({ path }) => !layout.owns(path) && (imported.has(path) || !edited.has(path)));
  const countByDate = new Map<string, number>();
  for (const { date } of undiffed) countByDate.set(date, (countByDate.get(date) ?? 0) + 1);

  const candidates = [];
  for (const { path, date } of summaries) {
    const isStamped = !layout.owns(path) && (countByDate.get(date) ?? 0) > MAX_NOTES_WRITTEN_AT_ONCE;
    const isDatedLately = date >= since && date <= today && !isStamped;
    const edit = edited.get(path);
    const note = edit || isDatedLately ? await index.note(path) : undefined;
    const saysItIsNew = isDatedLately && note?.hasOwnDate;
    const before = saysItIsNew && imported.has(path) ? undefined : edit?.before;
    if (note && (edit ?? saysItIsNew)) candidates.push({ note, before, date: edit?.date ?? date });
  }
  return candidates;
}

/**
 * The new sentences of a passage, with "…" where old ones stood between them. `mask` hides what the reader may not see,
 * and keeps the line ends. It is given the whole passage, because a link or a secret may span several sentences.
 */
export function newTextOf({ sentences }: Writing, passage: Passage, mask = (text: string) => text): string {
  const [lines, masked] = [passage.text.split("\n"), mask(passage.text).split("\n")];
  const hasOnlyNew = lines.flatMap(sentencesOfLine).every((each) => sentences.has(each) || !sentenceKey(each));
  if (hasOnlyNew) return masked.join("\n");
  const shown = lines.flatMap((line, at) => {
    const parts = sentencesOfLine(line);
    if (!parts.some((part) => sentences.has(part))) return [];
    if (masked[at] !== line) return masked[at] ?? "";
    const kept = parts.map((part) => (sentences.has(part) || !sentenceKey(part) ? part : "… "));
    return kept
      .filter((part, place) => part !== "… " || kept[place - 1] !== part)
      .join("")
      .trimEnd();
  });
  return shown.join("\n");
}
