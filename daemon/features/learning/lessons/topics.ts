import { isFilable } from "../../../core/capture/topic-names.js";
import { linkable } from "../../../core/changes/exposure.js";
import { isCatchAll } from "../../../core/memory/memories.js";
import { newSince } from "../../../core/memory/new-since.js";
import { asOf, citesOutside, understandingIn } from "../../../core/memory/understanding.js";
import { isInConflict } from "../../../core/merge/markers.js";
import { DAY_MS } from "../../../core/notes/dates.js";
import { bodyTextOf } from "../../../core/notes/plain-text.js";
import { referencesInProse } from "../../../core/notes/references.js";
import { shortHash } from "../../../core/text/hash.js";
import { noteNameOf, type VaultPath } from "../../../core/vault/paths.js";
import { isPrivate } from "../../../core/vault/private-folders.js";
import type { NoteIndex } from "../../../kernel/ports/note-index.js";
import type { RunReport } from "../../../kernel/run-report.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { LearningDeps } from "../deps.js";
import { learningMessages } from "../messages.js";
import type { ModelWork } from "../model/model-work.js";
import type { Proposals } from "../proposals.js";
import type { LearningRecords } from "../records.js";
import type { LessonHistory } from "./lesson-history.js";
import { sumUp, type Topic } from "./sum-up.js";
import { visibleKnowledge } from "./visible-knowledge.js";

/** A topic with one entry needs no summary. */
const MIN_ENTRIES = 2;
/** Most conversations add to a project's memory, so its summary waits for several new entries, or for a week. */
const REDO_AFTER = { entries: 5, ms: 7 * DAY_MS };

export interface TopicDeps extends Pick<LearningDeps, "index" | "now"> {
  records: LearningRecords;
  lessonHistory: LessonHistory;
  proposals: Proposals;
}

async function entriesByTopic(
  { index, lessonHistory }: TopicDeps,
  view: VaultView,
): Promise<Map<VaultPath, Topic["entries"]>> {
  const { layout } = view;
  const topics = new Map<VaultPath, Topic["entries"]>();
  const add = (topic: VaultPath, entry: Topic["entries"][number]) =>
    topics.get(topic)?.push(entry) ?? topics.set(topic, [entry]);
  const overlay = view.overlay();
  for (const { path, id, date = "", text, under } of (await visibleKnowledge(lessonHistory, view)).memories) {
    // Under a heading such as "Never:", an entry alone would say the opposite.
    if (id && under === "" && !isCatchAll(path)) add(path, { path, block: id, date, text });
  }
  const filed = await linkable(view, await overlay.notesIn(layout.topics));
  const indexes = new Map(
    filed.flatMap((path) => (layout.kindOf(path) === "topic" ? [[layout.topicOf(path), path]] : [])),
  );
  for (const path of filed.filter((each) => isFilable(layout, each) && indexes.has(layout.topicOf(each)))) {
    const note = await index.note(path);
    const text = note && bodyTextOf(view.policy.maskNote(note));
    if (note && text && !isInConflict(path, note.passages.map((passage) => passage.text).join("\n"))) {
      add(indexes.get(layout.topicOf(path))!, { path, date: note.date, text, isOutside: note.isUntrusted ?? false });
    }
  }
  return topics;
}

/** True if a skill summarised the topic from other notes too. A summary of its entries alone would lose that. */
async function citesMoreThan(index: NoteIndex, topic: VaultPath, sentences: string[], entries: Topic["entries"]) {
  const written = asOf(sentences);
  // Learning's own summary cites a note elsewhere once that note has been moved to another topic.
  if (written && !written.skill) return false;
  const resolver = await index.resolver();
  const cited = sentences.flatMap((sentence) => referencesInProse(sentence).links.filter(Boolean));
  return cited
    .map((link) => resolver.resolve(link, topic))
    .some((path) => path && !entries.some((entry) => entry.path === path));
}

/** Rewrites the "Current understanding" of each topic whose entries have changed, if it is due. */
export async function sumUpTopics(deps: TopicDeps, work: ModelWork, view: VaultView, report: RunReport): Promise<void> {
  const { index, records, proposals } = deps;
  const at = deps.now().getTime();
  const topics = [...(work.isStopped ? [] : await entriesByTopic(deps, view))]
    .map(([path, entries]) => [path, entries.filter((entry) => !isPrivate(view.settings, entry.path))] as const)
    .filter(([path, entries]) => entries.length >= MIN_ENTRIES && !isPrivate(view.settings, path))
    .map(([path, entries]) => {
      const texts = entries.map(({ text }) => text);
      const byPath = shortHash("topic", path, ...texts);
      // A topic is known by its words, so that renaming it does not bring back a summary that was undone.
      const key = view.layout.kindOf(path) === "topic" ? shortHash("topic", ...texts.toSorted()) : byPath;
      return { path, entries, key, byPath };
    });
  const unhandled = records.unhandled(topics, (topic) => topic.key);
  for (const { path, entries, key } of records.unhandled(unhandled, (topic) => topic.byPath)) {
    const last = records.progress.read().summarised[path];
    if (last && entries.length - last.entries < REDO_AFTER.entries && Math.abs(at - last.at) < REDO_AFTER.ms) continue;
    await work.once(key, learningMessages.topicSummary({ topic: noteNameOf(path) }), async (model) => {
      const text = (await view.overlay().textIfAny(path)) ?? "";
      const understanding = understandingIn(text)?.sentences ?? [];
      // Research has taken in the articles that it kept, so its summary stands until another note arrives.
      if (asOf(understanding)?.skill && understanding.some(citesOutside) && newSince(text).length === 0) return;
      if (await citesMoreThan(index, path, understanding, entries)) return;
      const proposal = await sumUp(model, { path, entries, understanding }, (drafts) => proposals.dryRun(drafts, view));
      if (proposal) await proposals.propose(proposal, view, report);
      if (view.layout.kindOf(path) !== "memory") return;
      records.progress.update(({ summarised }) => (summarised[path] = { at, entries: entries.length }));
    });
  }
}
