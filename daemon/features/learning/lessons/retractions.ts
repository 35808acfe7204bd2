import { NotewellError } from "../../../core/errors.js";
import type { Proposal } from "../../../core/gate/proposal.js";
import { appearsIn } from "../../../core/gate/wording.js";
import { withoutInvisible } from "../../../core/safety/screen.js";
import { redactedExcerpt } from "../../../core/safety/secrets.js";
import type { RunReport } from "../../../kernel/run-report.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { undoChange } from "../../vault/index.js";
import type { LearningDeps } from "../deps.js";
import { learningMessages } from "../messages.js";
import type { Proposals } from "../proposals.js";
import type { LearningRecords } from "../records.js";
import type { ConversationChunk } from "./conversation-chunk.js";
import { type LessonHistory, rewoundKey } from "./lesson-history.js";
import { type Retraction, type RuleLesson, ruleLessonsOf } from "./rule-lessons.js";
import { visibleKnowledge } from "./visible-knowledge.js";

export interface RetractionDeps extends Pick<LearningDeps, "writes"> {
  records: LearningRecords;
  lessonHistory: LessonHistory;
  proposals: Proposals;
}

/**
 * Undoes the rule lessons that a model has retracted, which also brings back what they replaced. One that waits for
 * review gives way to the model's own lesson from the same words, which the gate would otherwise refuse as a repeat.
 */
export async function retract(
  deps: RetractionDeps,
  chunk: ConversationChunk,
  { retractions = [], proposals }: { retractions?: Retraction[] | undefined; proposals: Proposal[] },
  view: VaultView,
  report: RunReport,
): Promise<void> {
  const { writes, records, lessonHistory } = deps;
  if (retractions.length + proposals.length === 0) return;
  // The vault is read again, because the user may have edited a memory while the model was reading.
  for (const lesson of ruleLessonsOf(chunk, await visibleKnowledge(lessonHistory, view)).toReversed()) {
    const retracted = retractions.find(({ change }) => change === lesson.change);
    if (!retracted && !(lesson.state === "proposed" && (await isOutdone(deps, lesson, proposals, view)))) continue;
    try {
      // It is marked first, so that a crash cannot leave it counted as something that the user declined.
      records.markHandled(rewoundKey(lesson.change));
      const undo = await writes.submit(undoChange, { target: lesson.change });
      if (!retracted) continue;
      report.addChange(undo);
      const reason = redactedExcerpt(withoutInvisible(retracted.reason), 200);
      report.addNotice(learningMessages.retracted({ text: redactedExcerpt(lesson.text, 60), reason }));
    } catch (error) {
      // A lesson that later changes build on cannot be undone, and stays.
      if (!(error instanceof NotewellError) || error.code === "unavailable") throw error;
    }
  }
}

async function isOutdone(deps: RetractionDeps, lesson: RuleLesson, proposals: Proposal[], view: VaultView) {
  const { block, quote: said = "" } = lesson;
  const fromSameWords = proposals.filter(
    ({ kind, evidence }) =>
      kind === "memory" &&
      evidence.some(
        ({ quote, ...cited }) => cited.block === block && (appearsIn(quote, said) || appearsIn(said, quote)),
      ),
  );
  return (await deps.proposals.dryRun(fromSameWords, view)).length < fromSameWords.length;
}
