import { exactText } from "../../../core/changes/overlay.js";
import { readArchived } from "../../../core/conversations/read-archived.js";
import { NotewellError } from "../../../core/errors.js";
import { addsNothingTo } from "../../../core/gate/wording.js";
import { Memories, type Memory } from "../../../core/memory/memories.js";
import { changeIdOf } from "../../../core/memory/remember.js";
import { DAY_MS } from "../../../core/notes/dates.js";
import { unescaped } from "../../../core/safety/inert-markdown.js";
import type { PastChange } from "../../../core/undo/undo.js";
import type { Layout } from "../../../core/vault/layout.js";
import { isPrivate } from "../../../core/vault/private-folders.js";
import type { RunReport } from "../../../kernel/run-report.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { forgetChange, undoChange } from "../../vault/index.js";
import type { LearningDeps } from "../deps.js";
import { explicitLessons } from "../lessons/explicit.js";
import { type LessonHistory, rewoundKey } from "../lessons/lesson-history.js";
import type { Proposals } from "../proposals.js";
import type { LearningRecords } from "../records.js";
import { pendingReviews } from "../review-note.js";
import { archiveMessages } from "./messages.js";
import { citedTurns } from "./remove-turns.js";

export interface UnlearnDeps extends Pick<LearningDeps, "files" | "history" | "writes" | "platform"> {
  records: LearningRecords;
  lessonHistory: LessonHistory;
  proposals: Proposals;
}

/**
 * Undoes what was learned from these turns alone, and returns the memories that were removed. A lesson that the user
 * has since accepted or reworded stays, because it is now their own.
 */
export async function unlearn(
  deps: UnlearnDeps,
  ids: Set<string>,
  view: VaultView,
  report: RunReport,
): Promise<Memory[]> {
  const { history, lessonHistory, records, writes } = deps;
  const { layout } = view;
  const overlay = view.overlay();
  const areAllRewound = (cited: string[]) => cited.length > 0 && cited.every((id) => ids.has(id));
  const memories = new Memories(overlay, layout);
  const unfounded = [...(await memories.all()), ...(await memories.superseded())].filter(({ origin = "" }) =>
    // A link to a note, which has no turn, is evidence too.
    areAllRewound(
      origin
        .split("[[")
        .slice(1)
        .map((link) => citedTurns(`[[${link}`)[0] ?? ""),
    ),
  );
  // The gate would no longer pass a proposal with even one quote missing.
  const proposals = (await pendingReviews(overlay, layout)).filter(({ proposal }) =>
    proposal.evidence.some(({ block = "" }) => ids.has(block)),
  );
  const skills = (await view.skills().all()).filter(({ text }) => citedTurns(text).some((id) => ids.has(id)));

  const gone: Memory[] = [];
  for (const commit of (await lessonHistory.changes()).toReversed()) {
    const { id, action, paths, evidence = "" } = commit;
    const memory = unfounded.find((each) => changeIdOf(each.id ?? "") === id);
    const changesSkill = action === "learn" && skills.some(({ path }) => paths.includes(path));
    const isUnfounded =
      (action === "learn" && memory) ||
      (action === "forget" && areAllRewound(citedTurns(evidence))) ||
      proposals.some((each) => each.id === id) ||
      (changesSkill && areAllRewound(citedBy(await history.readChange(commit), layout)));
    if (!isUnfounded) continue;
    // It is marked before the undo, so that a crash between the two cannot leave it counted as declined.
    const wasUndone = (await lessonHistory.lessonsWithRewound()).some(
      (each) => each.change === id && each.state === "undone",
    );
    if (!wasUndone) records.markHandled(rewoundKey(id));
    try {
      // A memory that a later one replaced cannot be undone, so it is dropped from the archive instead.
      const isReplaced = (await new Memories(view.overlay(), layout).superseded()).some(
        (each) => each.id === memory?.id,
      );
      const change = memory && isReplaced ? forgetChange : undoChange;
      report.addChange((await writes.cancel(id)) ?? (await writes.submit(change, { target: id })));
      if (memory && !isReplaced) gone.push(memory);
    } catch (error) {
      if (!(error instanceof NotewellError) || error.code === "unavailable") throw error;
      if (!wasUndone) report.addNotice(archiveMessages.lessonKept({ cause: error.detail }));
    }
  }
  return gone;
}

/** The turns whose links a change added to a skill. */
function citedBy({ edits }: PastChange, layout: Layout): string[] {
  const cited = (bytes: Uint8Array | undefined) => citedTurns((bytes && exactText(bytes)) ?? "");
  return edits
    .filter(({ path }) => layout.skillOf(path))
    .flatMap(({ before, after }) => {
      const had = cited(before);
      return cited(after).filter((id) => !had.includes(id) || had.splice(had.indexOf(id), 1).length === 0);
    });
}

/** Learns removed memories again if the user repeated them elsewhere. A repeat added nothing then, so it left no link. */
export async function relearn(deps: UnlearnDeps, gone: Memory[], view: VaultView, report: RunReport): Promise<void> {
  if (gone.length === 0) return;
  const since = Math.min(Date.now(), ...gone.map(({ date = "" }) => Date.parse(date) || 0));
  for (const [path, { modifiedMs }] of await deps.files.scan(view.layout.conversations)) {
    if (modifiedMs < since - DAY_MS || !path.endsWith(".md") || isPrivate(view.settings, path)) continue;
    const conversation = readArchived(path, (await view.overlay().readable(path)) ?? "");
    if (conversation.isOffRecord || deps.platform.isExcluded(conversation.project)) continue;
    for (const lesson of explicitLessons(conversation, conversation.turns, [])) {
      const isSame = lesson.kind === "memory" && gone.some(({ text }) => addsNothingTo(unescaped(text), lesson.text));
      if (isSame) await deps.proposals.propose(lesson, view, report);
    }
  }
}
