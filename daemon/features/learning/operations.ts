import { NotewellError } from "../../core/errors.js";
import { repeatsByMemory } from "../../core/memory/repeats.js";
import type { Implementation } from "../../kernel/feature.js";
import { requireUnpaused } from "../../kernel/ports/history.js";
import { RunReport } from "../../kernel/run-report.js";
import { LEARNING_OPERATIONS } from "./api.js";
import { archiveMessages } from "./archive/messages.js";
import { rejectChange } from "./changes.js";
import type { LearningDeps, OpenVault } from "./deps.js";
import { journeyOf } from "./journey.js";
import { type LapseDeps, lapseUnanswered } from "./lapse.js";
import type { Curate } from "./lessons/curator.js";
import type { LessonHistory } from "./lessons/lesson-history.js";
import { visibleKnowledge } from "./lessons/visible-knowledge.js";
import type { LearningLoop } from "./loop.js";
import { learningMessages } from "./messages.js";
import type { Proposals } from "./proposals.js";
import { listProposals } from "./review-list.js";
import type { LearningStatus } from "./status.js";
import { tallyOf } from "./tally.js";

interface OperationDeps
  extends
    LapseDeps,
    Pick<LearningDeps, "history" | "index" | "models" | "writes" | "skills" | "platform" | "repairOwnLinks"> {
  openVault: OpenVault;
  lessonHistory: LessonHistory;
  proposals: Proposals;
  loop: LearningLoop;
  curate: Curate;
  status: () => Promise<LearningStatus>;
}

export function learningOperations(deps: OperationDeps): Implementation<typeof LEARNING_OPERATIONS> {
  const { history, index, models, writes, skills, openVault, lessonHistory, proposals, loop, curate, status } = deps;
  return {
    learn: async (input) => {
      const report = new RunReport(true);
      await loop.runRules(report, input);
      await lapseUnanswered(deps, await openVault(), report);
      const { conversations, turns, knownTurns, removedTurns, brokenLines } = tallyOf(report);
      const { skipped, learned } = report;
      if (skipped[0] && skipped.length === input.files?.length && turns + knownTurns === 0) {
        throw new NotewellError("invalid", learningMessages.cannotLearnFrom(skipped[0]));
      }
      await loop.runModel(report, input);
      if (removedTurns > 0) report.addNotice(archiveMessages.removedBefore({ count: removedTurns }));
      const [learning, { notices }] = [await status(), report];
      return { conversations: [...conversations], turns, knownTurns, brokenLines, skipped, learned, learning, notices };
    },
    "model/price": async ({ model, ...price }) => {
      await deps.platform.openRepository();
      await models.setPrice(model, price);
      return status();
    },
    curate: async () => {
      const [view, report] = [await openVault(), new RunReport(true)];
      await requireUnpaused(history, learningMessages.blocked);
      await lapseUnanswered(deps, view, report);
      const repair = await deps.repairOwnLinks();
      if (repair) report.learned.push({ state: "committed", change: repair.change, summary: repair.message });
      await curate(view, report);
      return { learned: report.learned, notices: report.notices };
    },
    review: async () => {
      const view = await openVault();
      return { proposals: await listProposals(() => proposals.trialContext(view), await lessonHistory.everLapsed()) };
    },
    "review/accept": ({ id }) => openVault().then(() => writes.submit(proposals.acceptChange, { target: id.trim() })),
    "review/reject": ({ id }) => openVault().then(() => writes.submit(rejectChange, { target: id.trim() })),
    journey: async () => {
      const view = await openVault();
      const resolver = await index.resolver();
      return journeyOf(await visibleKnowledge(lessonHistory, view), {
        steps: await lessonHistory.changes(),
        uses: await skills.uses(),
        repeats: await repeatsByMemory(view.overlay()),
        layout: view.layout,
        resolve: (link, from) => resolver.resolve(link, from),
      });
    },
  };
}
