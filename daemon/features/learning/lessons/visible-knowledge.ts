import type { PastLesson } from "../../../core/gate/context.js";
import { Memories } from "../../../core/memory/memories.js";
import { memoryIdOf } from "../../../core/memory/remember.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { pendingReviews } from "../review-note.js";
import type { ExistingKnowledge } from "./existing-knowledge.js";
import type { LessonHistory } from "./lesson-history.js";

/** The memories, skills and past lessons that an agent or a model may be shown. */
export async function visibleKnowledge(lessonHistory: LessonHistory, view: VaultView): Promise<ExistingKnowledge> {
  await view.followPrivate();
  const { policy } = view;
  const memories = new Memories(view.overlay(), view.layout);
  const [current, superseded, skills] = [await memories.all(), await memories.superseded(), await view.skills().all()];

  // A lesson whose memory or skill is hidden must be hidden too, or it would be shown as one that the user declined.
  const hiddenIds = new Set(
    [...current, ...superseded].flatMap((memory) => (policy.showsMemory(memory) ? [] : (memory.id ?? []))),
  );
  const hiddenSkills = skills.filter(({ path }) => policy.isPrivate(path)).map(({ name }) => name);
  const touchedPrivate = new Set(
    (await lessonHistory.changes()).flatMap(({ id, paths }) =>
      paths.some((path) => policy.isPrivate(path)) ? id : [],
    ),
  );
  const isShown = ({ change, subject, evidence = "" }: PastLesson) =>
    !hiddenIds.has(memoryIdOf(change)) &&
    !touchedPrivate.has(change) &&
    !policy.cites(evidence) &&
    !hiddenSkills.some((name) => subject.endsWith(` ${name}`));

  return {
    memories: current.filter((memory) => policy.showsMemory(memory)),
    superseded: superseded.filter((memory) => policy.showsMemory(memory)),
    skills: skills.filter(({ path }) => !policy.isPrivate(path)),
    lessons: (await lessonHistory.lessons()).filter(isShown),
    waiting: (await pendingReviews(view.overlay(), view.layout)).flatMap(({ id, proposal }) =>
      proposal.by === "rule" ? id : [],
    ),
  };
}
