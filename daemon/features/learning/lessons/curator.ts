import type { Proposal } from "../../../core/gate/proposal.js";
import { sortingOf } from "../../../core/memory/shared-notes.js";
import type { RunReport } from "../../../kernel/run-report.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { LearningDeps } from "../deps.js";
import type { LearningLock } from "../lock.js";
import { learningMessages } from "../messages.js";
import type { OpenModel } from "../model/model-work.js";
import type { Proposals } from "../proposals.js";
import type { LearningRecords } from "../records.js";
import {
  contradictionProposal,
  contradictionsAmong,
  isPlainContradiction,
  MAX_ASKED,
  similarPairs,
} from "./contradictions.js";
import type { LessonHistory } from "./lesson-history.js";
import { visibleKnowledge } from "./visible-knowledge.js";

interface CuratorDeps extends Pick<LearningDeps, "now" | "skills" | "runner"> {
  records: LearningRecords;
  lessonHistory: LessonHistory;
  proposals: Proposals;
  lock: LearningLock;
  openModel: OpenModel;
}

export type Curate = (view: VaultView, report: RunReport) => Promise<void>;

/**
 * Ages skills, and proposes merging or reverting skills, sorting shared notes and resolving contradictions. Only the
 * runner does this.
 */
export function curator({
  now,
  skills,
  runner,
  records,
  lessonHistory,
  proposals,
  lock,
  openModel,
}: CuratorDeps): Curate {
  const curate: Curate = async (view, report) => {
    const propose = (proposal: Proposal) => proposals.propose(proposal, view, report);
    const known = await visibleKnowledge(lessonHistory, view);
    for (const proposal of await skills.curate(known.skills)) await propose(proposal);

    for (const path of new Set(known.memories.flatMap((memory) => (memory.project ? memory.path : [])))) {
      const held = known.memories.filter((memory) => memory.path === path);
      const sorting = sortingOf(path, (await view.overlay().textIfAny(path)) ?? "", held);
      if (sorting) await propose({ kind: "sorting", by: "curator", reason: "", evidence: [], ...sorting });
    }

    const pairs = similarPairs(known.memories);
    for (const pair of pairs.filter(isPlainContradiction).slice(0, MAX_ASKED)) {
      await propose(contradictionProposal(pair));
    }
    const others = pairs.filter((pair) => !isPlainContradiction(pair));
    const unsure = records.unhandled(others, ({ key }) => key).slice(0, MAX_ASKED);
    const work = unsure.length > 0 ? await openModel(view, report) : undefined;
    await work?.attempt(unsure[0]!.key, learningMessages.contradictionSearch(), async (model) => {
      for (const pair of await contradictionsAmong(model, unsure)) await propose(contradictionProposal(pair));
      records.markHandled(...unsure.map(({ key }) => key));
    });
    records.progress.update((progress) => (progress.curatedAt = now().getTime()));
  };
  return async (view, report) => {
    if (await runner.isThisDevice(report)) await lock.run(() => curate(view, report));
    const notice = report.isAsked && (await skills.tidyNotice());
    if (notice) report.addNotice(notice);
  };
}
