import { topicAmong, topicsOf } from "../../../core/capture/topic-names.js";
import { NotewellError } from "../../../core/errors.js";
import { namedAmong, newSince } from "../../../core/memory/new-since.js";
import { understandingIn } from "../../../core/memory/understanding.js";
import type { NoteSummary } from "../../../core/notes/note.js";
import { KINDS } from "../../../core/vault/layout.js";
import { safeFileName, type VaultPath } from "../../../core/vault/paths.js";
import { isPrivate } from "../../../core/vault/private-folders.js";
import type { NoteIndex } from "../../../kernel/ports/note-index.js";
import type { RunReport } from "../../../kernel/run-report.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { recallForOthers } from "../../vault/index.js";
import type { SkillsDeps } from "../deps.js";
import { skillMessages } from "../messages.js";
import { readNote, type ReadNoteDeps } from "../read-note.js";
import type { SkillToolContext, Topic } from "./audience.js";
import { runMessages } from "./messages.js";

export type ToolContextDeps = ReadNoteDeps & Pick<SkillsDeps, "writes">;

type Hidden = Pick<Set<VaultPath>, "has">;

const MAX = { topics: 60 };

/**
 * What one run may read. `subject` is the note that it runs on. A run that can write could repeat anything that it has
 * read, so it may not read notes that are kept out of git, or conversations while the remote is unconfirmed.
 */
export async function openToolContext(
  deps: ToolContextDeps,
  view: VaultView,
  { subject, canWrite }: { subject: VaultPath | undefined; canWrite: boolean },
  report: RunReport,
): Promise<SkillToolContext> {
  const { index, learning } = deps;
  const hold = canWrite ? await learning.privacyHold() : undefined;
  const hiddenKinds = ["skill", "feed", "review", "archive", ...(hold ? ["conversation"] : [])];
  const known = new Set(canWrite ? await index.paths() : []);
  const kept = await view.exposure.keptFromRemote([...known]);
  // Nobody has asked git about a note that arrives during the run, so it is left out of every list.
  const hidden: Hidden = { has: (path) => canWrite && (kept.has(path) || !known.has(path)) };
  const notesRead = new Set<VaultPath>();
  const readAllowedNote = async (given: string) => {
    const note = await readNote(deps, view, given);
    if (hold && view.layout.kindOf(note.path) === "conversation") {
      throw new NotewellError("forbidden", skillMessages.remoteUnconfirmed({ hold }));
    }
    if (hidden.has(note.path) && (await view.exposure.keptFromRemote([note.path])).has(note.path)) {
      throw new NotewellError("forbidden", runMessages.keptFromRemote({ path: note.path }));
    }
    notesRead.add(note.path);
    return note;
  };
  if (subject) await readAllowedNote(subject);
  return {
    recall: async (query) => {
      // The tool does not pass on recall's notice that the index is behind, so it waits for the index.
      await index.ready();
      const { results } = await recallForOthers(deps, view, {
        query,
        kinds: KINDS.filter((kind) => !hiddenKinds.includes(kind)),
        exclude: subject ? [subject] : [],
      });
      return results.filter(({ path }) => !hidden.has(path));
    },
    readNote: readAllowedNote,
    notesRead,
    topics: async () =>
      (await topics(index, view, hidden)).slice(0, MAX.topics).map((topic) => ({
        ...topic,
        sentences: topic.sentences.filter((each) => !view.policy.cites(each, topic.path)),
      })),
    topic: (name) => topicNamed(index, view, name, hidden),
    dryRun: (proposals) => learning.dryRun(proposals, "any refusal"),
    notify: (notice) => void (notice && report.addNotice(notice)),
  };
}

/** Those of the notes that the run may see, newest first. */
function visibleNotes({ policy }: VaultView, notes: NoteSummary[], hidden: Hidden): NoteSummary[] {
  return notes
    .filter((note) => !note.isHelp && !note.isInboxRequest && !policy.isPrivate(note.path) && !hidden.has(note.path))
    .sort((a, b) => b.date.localeCompare(a.date));
}

/** The topic with the newest note comes first. */
async function topics(index: NoteIndex, view: VaultView, hidden: Hidden): Promise<Topic[]> {
  const { layout } = view;
  const [found, listed] = [new Map<string, Topic>(), new Map<Topic, string[]>()];
  for (const { path } of visibleNotes(view, await index.ownNotes(), hidden)) {
    const name = layout.topicOf(path);
    if (name === undefined) continue;
    const topic = found.get(name) ?? { name, path: layout.topicIndexes(name)[0], sentences: [], notes: [] };
    found.set(name, topic);
    if (layout.kindOf(path) !== "topic") topic.notes.push(path);
    else {
      topic.path = path;
      const text = (await view.overlay().readable(path)) ?? "";
      topic.sentences = understandingIn(text)?.sentences ?? [];
      listed.set(topic, newSince(text));
    }
  }
  return [...found.values()].map((topic) => ({ ...topic, newNotes: namedAmong(topic.notes, listed.get(topic) ?? []) }));
}

async function topicNamed(index: NoteIndex, view: VaultView, given: string, hidden: Hidden): Promise<Topic> {
  const wanted = safeFileName(view.layout.topicOf(given) ?? given);
  const filed = (await index.ownNotes(view.layout.topics)).map(({ path }) => path);
  const name = topicAmong(topicsOf(view.layout, filed), wanted) ?? wanted;
  const [path] = view.layout.topicIndexes(name);
  const notes = filed.filter((each) => view.layout.topicOf(each) === name);
  const isIgnored = notes.length > 0 && notes.every((each) => hidden.has(each));
  if (name === "" || isPrivate(view.settings, path) || (name !== wanted && isIgnored)) {
    throw new NotewellError("invalid", `"${given}" cannot be a topic.`);
  }
  const known = (await topics(index, view, hidden)).find((each) => each.name === name);
  return known ?? { name, path, sentences: [], notes: [] };
}
