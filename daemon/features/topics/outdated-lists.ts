import * as z from "zod";
import { isFilable } from "../../core/capture/topic-names.js";
import { linkable } from "../../core/changes/exposure.js";
import { namedAmong, newSince, updateNewSince } from "../../core/memory/new-since.js";
import { asOf, understandingIn } from "../../core/memory/understanding.js";
import { localDate } from "../../core/notes/dates.js";
import { shortHash } from "../../core/text/hash.js";
import { noteNameOf, type VaultPath } from "../../core/vault/paths.js";
import { isPrivate } from "../../core/vault/private-folders.js";
import type { History } from "../../kernel/ports/history.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { TopicsDeps } from "./deps.js";

const MAX_COMMITS_READ = 200;
const listedOnce = z.object({ keys: z.array(z.string()).default([]) });
const daysInHistory = new Map<string, string | undefined>();

/** The day of a summary. One that does not give its day is dated by the commit that wrote it. */
export async function summaryDay(history: Pick<History, "log" | "isOpen">, index: VaultPath, text: string) {
  const sentences = understandingIn(text)?.sentences;
  const day = sentences && asOf(sentences)?.day;
  if (!sentences || day || !history.isOpen) return day;
  const key = shortHash(index, ...sentences);
  if (!daysInHistory.has(key)) {
    const commits = await history.log(MAX_COMMITS_READ, index);
    const date = commits.find(({ subject }) => subject?.startsWith("understanding "))?.date;
    daysInHistory.set(key, date && localDate(new Date(date)));
  }
  return daysInHistory.get(key);
}

/**
 * The topics whose list of new notes names one that has gone, or lacks one that is dated after the summary. Mark the
 * `keys` as handled afterwards, so that no device adds those lines again after an undo.
 */
export async function outdatedLists({ index, history, state, learning }: TopicsDeps, view: VaultView) {
  const { layout, settings } = view;
  const [overlay, filed] = [view.overlay(), await index.ownNotes(layout.topics)];
  const found: { index: VaultPath; late: { path: VaultPath; key: string }[]; hasStaleLines: boolean }[] = [];
  // A note that this device has seen on a list is missing from it only because the user removed its line.
  const record = state.open("topics/listed", listedOnce);
  const [wasListed, stillLater] = [new Set(record.read().keys), new Set<string>()];
  for (const { path } of filed.filter((note) => layout.kindOf(note.path) === "topic")) {
    const text = (await overlay.textIfAny(path)) ?? "";
    const [listed, day] = [newSince(text), await summaryDay(history, path, text)];
    const later = filed.flatMap((note) =>
      day && note.date > day && layout.topicOf(note.path) === layout.topicOf(path) ? note.path : [],
    );
    const known = namedAmong(later, [...listed, ...(understandingIn(text)?.sentences ?? [])]);
    const keyOf = (note: VaultPath) => shortHash("new since", day, noteNameOf(note));
    for (const note of later) if (known.includes(note) || wasListed.has(keyOf(note))) stillLater.add(keyOf(note));
    const missing = later
      .filter((each) => isFilable(layout, each) && !stillLater.has(keyOf(each)))
      .filter((each) => isPrivate(settings, path) || !isPrivate(settings, each))
      .map((each) => ({ path: each, key: keyOf(each) }));
    if (listed.length > 0) await updateNewSince({ overlay, layout }, path);
    const hasStaleLines = newSince((await overlay.textIfAny(path)) ?? "").length !== listed.length;
    const late = learning.handled.unhandled(missing, ({ key }) => key);
    if (late.length > 0 || hasStaleLines) found.push({ index: path, late, hasStaleLines });
  }
  if ([...stillLater].join() !== [...wasListed].join()) record.update((data) => (data.keys = [...stillLater]));

  const paths = found.flatMap((topic) => [topic.index, ...topic.late.map(({ path }) => path)]);
  const inGit = new Set(await linkable(view, paths));
  const due = found
    .map((topic) => ({ ...topic, late: topic.late.filter(({ path }) => inGit.has(path)) }))
    .filter((topic) => inGit.has(topic.index) && (topic.late.length > 0 || topic.hasStaleLines));
  return {
    topics: due.map((topic) => ({ index: topic.index, notes: topic.late.map(({ path }) => path) })),
    keys: due.flatMap(({ late }) => late.map(({ key }) => key)),
  };
}
