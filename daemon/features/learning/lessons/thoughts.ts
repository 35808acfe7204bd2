import { thoughtKeys } from "../../../core/capture/thought-mark.js";
import { wasDragged } from "../../../core/capture/topic-property.js";
import type { NoteSummary } from "../../../core/notes/note.js";
import { bodyTextOf } from "../../../core/notes/plain-text.js";
import { referencesInProse } from "../../../core/notes/references.js";
import { bodyOf } from "../../../core/recall/query.js";
import { cleanText } from "../../../core/text/lines.js";
import { noteNameOf, type VaultPath } from "../../../core/vault/paths.js";
import { isPrivate, privatePlaces } from "../../../core/vault/private-folders.js";
import type { Model } from "../../../kernel/ports/model.js";
import type { NoteIndex } from "../../../kernel/ports/note-index.js";
import type { RunReport } from "../../../kernel/run-report.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { LearningDeps } from "../deps.js";
import type { ModelWork } from "../model/model-work.js";
import type { Proposals } from "../proposals.js";
import type { LearningRecords } from "../records.js";
import type { SettledFiles } from "../settled-files.js";
import { filingOf, sortThought, type Thought } from "./sort-thought.js";

const NEARBY_NOTES = 5;

export interface ThoughtDeps extends Pick<LearningDeps, "index" | "models"> {
  records: LearningRecords;
  proposals: Proposals;
  settled: SettledFiles;
}

type Stage = "filed" | "sorted";
type Keys = ReturnType<typeof thoughtKeys>;

/** Every round asks for these, so a thought is read only once for each version of it. */
const knownKeys = new WeakMap<NoteSummary, Keys | undefined>();

/** The keys under which a thought is marked as handled. An empty thought has none. */
async function keysOf(index: NoteIndex, summary: NoteSummary): Promise<Keys | undefined> {
  if (!knownKeys.has(summary)) {
    const note = await index.note(summary.path);
    const words = note ? bodyTextOf(note) : "";
    knownKeys.set(summary, words ? thoughtKeys(words) : undefined);
  }
  return knownKeys.get(summary);
}

async function unhandledThoughts(
  { index, records, settled }: ThoughtDeps,
  stage: Stage,
  view: VaultView,
  report: RunReport,
): Promise<(Thought & { key: string; isPlaced: boolean })[]> {
  const { layout } = view;
  const notes = await index.ownNotes(stage === "filed" ? layout.inbox : layout.folder);
  const candidates = [];
  for (const note of notes) {
    const { path } = note;
    const isWanted = layout.kindOf(path) === "thought" && !isPrivate(view.settings, path) && !note.isInboxRequest;
    const keys = isWanted ? await keysOf(index, note) : undefined;
    if (keys) candidates.push({ path, key: keys[stage], placed: keys.placed });
  }
  const thoughts = [];
  const unhandled = records.unhandled(candidates, (each) => each.key);
  const kept = await view.exposure.keptFromRemote(unhandled.map(({ path }) => path));
  for (const { path, key, placed } of unhandled.filter((each) => !kept.has(each.path))) {
    // The user has just dragged it out of its topic, so it must not be filed there again.
    const files = { overlay: view.overlay(), layout };
    if (!layout.topicOf(path) && (await wasDragged(files, await index.resolver(), path))) continue;
    const text = await settled.text(path, view.settings.quietAfterSeconds, view, report);
    if (text !== undefined) {
      thoughts.push({ path, key, text, isPlaced: records.unhandled([placed], String).length === 0 });
    }
  }
  return thoughts;
}

/** The topic and links that the rules find for a thought, except the links that are in its properties already. */
async function filingByRules(index: NoteIndex, { path, text }: Thought) {
  const resolver = await index.resolver();
  const words = bodyOf(cleanText(text));
  const filing = await index.fileThought(words, "in-daemon");
  const head = cleanText(text).slice(0, Math.max(0, cleanText(text).lastIndexOf(words)));
  const listed = referencesInProse(head).links.map((link) => resolver.resolve(link, path));
  return { ...filing, mentions: filing.mentions.filter((each) => !listed.includes(each)) };
}

/** Thoughts dropped in the Inbox get the topic and links that `capture` would have given them. */
export async function fileThoughts(deps: ThoughtDeps, view: VaultView, report: RunReport): Promise<void> {
  // This filing and the model's would both wait for review, and the model's includes all of this one.
  if (view.settings.reviewEverything && deps.models.connection()) return;
  for (const thought of await unhandledThoughts(deps, "filed", view, report)) {
    await deps.proposals.propose(filingOf(thought, await filingByRules(deps.index, thought)), view, report);
    deps.records.markHandled(thought.key);
  }
}

async function filingByModel(index: NoteIndex, model: Model, thought: Thought, view: VaultView) {
  const { layout } = view;
  const filed = await index.ownNotes(layout.topics);
  const linked = new Set((await index.links(thought.path)).links);
  const { results } = await index.recallByWords({
    query: thought.text,
    exclude: [thought.path, ...privatePlaces(view.settings)],
    kinds: ["note", "thought", "book"],
    draft: true,
  });
  // The settings are read again, because a private folder may have moved during the search.
  const isOpen = ({ path }: { path: VaultPath }) => !isPrivate(view.settings, path);
  const topics = [...new Set(filed.filter(isOpen).flatMap(({ path }) => layout.topicOf(path) || []))];
  const nearby = results
    .filter(({ path }, at) => results.findIndex((each) => each.path === path) === at)
    .filter(isOpen)
    .slice(0, NEARBY_NOTES)
    .filter(({ path }) => !linked.has(path))
    .map((result) => ({ ...result, text: view.policy.mask(result.text, result.path) }));
  return sortThought(model, thought, await filingByRules(index, thought), topics, nearby);
}

export async function sortThoughts(
  deps: ThoughtDeps,
  work: ModelWork,
  view: VaultView,
  report: RunReport,
): Promise<void> {
  for (const thought of work.isStopped ? [] : await unhandledThoughts(deps, "sorted", view, report)) {
    const { path, key, text, isPlaced } = thought;
    if (/^(?:facts|opinions):/m.test(text)) deps.records.markHandled(key);
    else {
      await work.once(key, noteNameOf(path), async (model) => {
        const filing = await filingByModel(deps.index, model, thought, view);
        await deps.proposals.propose(isPlaced ? { ...filing, topic: undefined } : filing, view, report);
      });
    }
  }
}
