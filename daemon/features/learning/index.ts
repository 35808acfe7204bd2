import type { Progress } from "../../core/schemas.js";
import type { Feature } from "../../kernel/feature.js";
import type { LearningHooks } from "../sync/index.js";
import type { LEARNING_OPERATIONS } from "./api.js";
import { ArchiveIndex } from "./archive/archive-index.js";
import { TranscriptSources } from "./archive/transcript-sources.js";
import { archiveChange, rejectChange, shareChange, untitleChange } from "./changes.js";
import type { LearningDeps, OpenVault, SetProgress } from "./deps.js";
import { lapseChange } from "./lapse.js";
import { AgentDistilling } from "./lessons/agent-distilling.js";
import { ConversationLearner } from "./lessons/conversation-learner.js";
import { curator } from "./lessons/curator.js";
import { LessonHistory } from "./lessons/lesson-history.js";
import { visibleKnowledge } from "./lessons/visible-knowledge.js";
import { LearningLock } from "./lock.js";
import { LearningLoop } from "./loop.js";
import { modelOpener } from "./model/model-work.js";
import { learningOperations } from "./operations.js";
import { Proposals } from "./proposals.js";
import { LearningRecords } from "./records.js";
import { RemotePrivacy } from "./remote-privacy.js";
import { LearningSchedule } from "./schedule.js";
import type { LearningService } from "./service.js";
import { SettledFiles } from "./settled-files.js";
import { unsharedKeys } from "./shared-progress.js";
import { readLearningStatus } from "./status.js";

export {
  chunkFrom,
  citedTurns,
  type ConversationChunk,
  evidenceIn,
  showChunk,
  shownLength,
} from "./lessons/conversation-chunk.js";
export { eventIdOf } from "./lessons/count-loads.js";
export { REPLY_TOKENS } from "./lessons/distil.js";
export { type ExistingKnowledge, showSkill, showSkills } from "./lessons/existing-knowledge.js";
export { type Load, skillLoads } from "./lessons/skill-loads.js";
export type { ModelWork } from "./model/model-work.js";
export { parseSharedKeys, sharedProgressPath } from "./shared-progress.js";
export {
  DATA_NOT_ORDERS,
  JSON_ONLY,
  PATCH_RULES,
  PATCH_SHAPE,
  QUOTE_RULE,
  SKILL_SHAPE,
  SKILL_STANDARD,
} from "./prompts/shared.js";
export { writeReview } from "./review.js";
export { pendingReviews } from "./review-note.js";
export type { LearningService, SkillHooks } from "./service.js";

/** Archives conversations, learns memories and skills from them and from notes, and curates what was learned. */
export function learningFeature(deps: LearningDeps) {
  const { files, platform, writes } = deps;
  let progress: Progress | undefined;
  const setProgress: SetProgress = (current) => (progress = current);
  const openVault: OpenVault = () => platform.openRepository().then(deps.openView);

  const records = new LearningRecords(deps.state, () => platform.handledByOtherDevices());
  const lock = new LearningLock(deps.locks, deps.stopping);
  const archive = new ArchiveIndex(files, platform.turnLedger, deps.state);
  const privacy = new RemotePrivacy(deps, records);
  const lessonHistory = new LessonHistory(platform, records);
  const settled = new SettledFiles(deps);
  // Each part declares which of these it uses, and its type gives it no others.
  const base = { ...deps, openVault, setProgress, records, lock, archive, privacy, lessonHistory, settled };

  const proposals = new Proposals(base);
  const openModel = modelOpener(base);
  const sources = new TranscriptSources({ ...base, proposals });
  const conversations = new ConversationLearner({ ...base, proposals });
  const distilling = new AgentDistilling({ ...base, proposals, conversations });
  const curate = curator({ ...base, proposals, openModel });
  const loop = new LearningLoop({ ...base, proposals, openModel, sources, conversations });
  const status = () => readLearningStatus(base);

  const service: LearningService = {
    propose: async (proposal, report) => proposals.propose(proposal, await openVault(), report),
    dryRun: async (drafts, which) => proposals.dryRun(drafts, await openVault(), which),
    visibleKnowledge: async () => visibleKnowledge(lessonHistory, await openVault()),
    openModel: async (report) => openModel(await openVault(), report),
    privacyHold: () => privacy.hold(),
    handled: records,
    settledText: async (path, seconds, report) => settled.text(path, seconds, await openVault(), report),
    isRawTranscript: async (path) => sources.isRawTranscript(path, (await openVault()).layout),
    archiveIfTranscript: async (given, report) => sources.archiveIfTranscript(given, await openVault(), report),
    archiveLive: async (report) => {
      await platform.openRepository();
      await lock.run(() => sources.importWatched(deps.openView(), report, "only live"));
    },
    isExcluded: (folder) => platform.isExcluded(folder),
    nextConversation: async (report, project) => {
      await loop.runRules(report);
      return distilling.nextConversation(await openVault(), report, project);
    },
    hasLessonsWaiting: async (project) => distilling.hasLessonsWaiting(await openVault(), project),
    submitLessons: async (agent, lessons, report) =>
      distilling.submitLessons(agent, lessons, await openVault(), report),
  };
  const forSync: LearningHooks = {
    privacyHold: () => privacy.hold(),
    confirmPrivate: async () => {
      await privacy.confirm();
      await privacy.updateIgnoreRule();
    },
    unsharedProgress: () => unsharedKeys(files, deps.deviceId, records.progress.read().handled),
    shareProgress: (keys) => writes.submit(shareChange, { keys }),
  };
  const feature: Feature<typeof LEARNING_OPERATIONS> = {
    operations: learningOperations({ ...base, proposals, loop, curate, status }),
    changes: [
      archiveChange,
      untitleChange,
      shareChange,
      rejectChange,
      lapseChange,
      proposals.acceptChange,
      proposals.learnChange,
    ],
    progress: () => progress,
    start: (after) => {
      const schedule = new LearningSchedule({ ...base, loop, curate }, after);
      return { noteChanged: () => schedule.vaultChanged(), stop: () => schedule.close() };
    },
    interrupt: () => lock.drained(),
  };
  return { ...feature, status, service, forSync, loop };
}
