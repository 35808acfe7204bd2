import { NotewellError } from "../../../core/errors.js";
import { understandingIn } from "../../../core/memory/understanding.js";
import { daysBefore } from "../../../core/notes/dates.js";
import type { NoteSummary } from "../../../core/notes/note.js";
import { bodyTextOf } from "../../../core/notes/plain-text.js";
import { KINDS } from "../../../core/vault/layout.js";
import { isWithin, safeFileName, type VaultPath } from "../../../core/vault/paths.js";
import { isPrivate } from "../../../core/vault/private-folders.js";
import type { NoteIndex } from "../../../kernel/ports/note-index.js";
import type { RunReport } from "../../../kernel/run-report.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { recallForOthers, recentlyEdited } from "../../vault/index.js";
import type { SkillsDeps } from "../deps.js";
import { skillMessages } from "../messages.js";
import { readNote, type ReadNoteDeps } from "../read-note.js";
import type { SkillToolContext, Topic } from "./audience.js";
import { runMessages } from "./messages.js";

export type ToolContextDeps = ReadNoteDeps & Pick<SkillsDeps, "history" | "now" | "writes">;

type Hidden = Pick<Set<VaultPath>, "has">;

const MAX = { notes: 40, topics: 60 };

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
  const readAllowedNote = async (given: string) => {
    const note = await readNote(deps, view, given);
    if (hold && view.layout.kindOf(note.path) === "conversation") {
      throw new NotewellError("forbidden", skillMessages.remoteUnconfirmed({ hold }));
    }
    if (hidden.has(note.path) && (await view.exposure.keptFromRemote([note.path])).has(note.path)) {
      throw new NotewellError("forbidden", runMessages.keptFromRemote({ path: note.path }));
    }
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
    recentNotes: (days) => recentNotes(deps, view, days, hidden),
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

async function recentNotes({ history, index, now }: ToolContextDeps, view: VaultView, days: number, hidden: Hidden) {
  const { layout } = view;
  const edited = new Set(await recentlyEdited(history, now(), days));
  const recent = visibleNotes(view, await index.notesSince(daysBefore(now(), days), edited), hidden).filter(
    ({ path }) => ["note", "thought", "article"].includes(layout.kindOf(path)) && !isWithin(path, layout.output),
  );
  // A note with no date of its own looks new in a fresh clone, so those come last.
  const isSurelyRecent = ({ path }: NoteSummary) => layout.owns(path) || edited.has(path);
  const newest = recent.sort((a, b) => Number(isSurelyRecent(b)) - Number(isSurelyRecent(a))).slice(0, MAX.notes);
  const notes = await Promise.all(newest.map(({ path }) => index.note(path)));
  // The policy is read again, because a private folder may have moved while the notes were read.
  const { policy } = view;
  return notes
    .flatMap((note) => (note && !policy.isPrivate(note.path) ? note : []))
    .map((note) => ({
      path: note.path,
      date: note.date,
      topic: layout.topicOf(note.path),
      text: bodyTextOf(policy.maskNote(note)),
    }));
}

/** The topic with the newest note comes first. */
async function topics(index: NoteIndex, view: VaultView, hidden: Hidden): Promise<Topic[]> {
  const { layout } = view;
  const found = new Map<string, Topic>();
  for (const { path } of visibleNotes(view, await index.ownNotes(), hidden)) {
    const name = layout.topicOf(path);
    if (name === undefined) continue;
    const topic = found.get(name) ?? { name, path: layout.topicIndexes(name)[0], sentences: [], notes: [] };
    found.set(name, topic);
    if (layout.kindOf(path) !== "topic") topic.notes.push(path);
    else {
      topic.path = path;
      topic.sentences = understandingIn((await view.overlay().readable(path)) ?? "")?.sentences ?? [];
    }
  }
  return [...found.values()];
}

async function topicNamed(index: NoteIndex, view: VaultView, given: string, hidden: Hidden): Promise<Topic> {
  const name = safeFileName(view.layout.topicOf(given) ?? given);
  const [path] = view.layout.topicIndexes(name);
  if (name === "" || isPrivate(view.settings, path)) {
    throw new NotewellError("invalid", `"${given}" cannot be a topic.`);
  }
  const known = (await topics(index, view, hidden)).find((each) => each.name.toLowerCase() === name.toLowerCase());
  return known ?? { name, path, sentences: [], notes: [] };
}
