import type { InboxRequest, InboxRequestFile } from "../../core/capture/inbox-request.js";
import type { GateLookups } from "../../core/gate/context.js";
import type { Proposal } from "../../core/gate/proposal.js";
import type { DisplayText } from "../../core/i18n.js";
import type { Project } from "../../core/projects/project.js";
import type { Verdict } from "../../core/schemas.js";
import type { Skill } from "../../core/skills/skill-store.js";
import type { SkillEvent, Use } from "../../core/skills/uses.js";
import type { VaultPath } from "../../core/vault/paths.js";
import type { RunReport } from "../../kernel/run-report.js";
import type { ExistingKnowledge } from "./lessons/existing-knowledge.js";
import type { ModelWork } from "./model/model-work.js";

export interface SubmittedLessons {
  ticket: string;
  lessons: Record<string, unknown>;
  final?: boolean | undefined;
}

/** What later features may ask of learning. A feature names the members that it uses with `Pick`. */
export interface LearningService {
  /** Sends a proposal through the gate and the write queue. It returns nothing if the vault knew it already. */
  propose(proposal: Proposal, report: RunReport): Promise<Verdict | undefined>;
  /** Lists what the gate would refuse, and writes nothing. */
  dryRun: (proposals: Proposal[], which?: "any refusal") => Promise<string[]>;
  /** The memories, skills and past lessons that an agent or a model may be shown. */
  visibleKnowledge(): Promise<ExistingKnowledge>;
  /** The connected model, with private links masked and with rules for retrying. Undefined if none is connected. */
  openModel(report: RunReport): Promise<ModelWork | undefined>;
  /** Why nothing from a conversation may be committed yet, if the remote has not been confirmed as private. */
  privacyHold(): Promise<DisplayText | undefined>;
  /** Remembers which pieces of work are done, across devices. */
  handled: { unhandled<T>(items: T[], keyOf: (item: T) => string): T[]; markHandled(...keys: string[]): void };
  /** A note's text, unless it was saved in the last `seconds`, has unsaved edits or holds a sync conflict. */
  settledText(path: VaultPath, seconds: number, report: RunReport): Promise<string | undefined>;
  /** True for a file in the Inbox that is a transcript and has not been archived or redacted yet. */
  isRawTranscript(path: VaultPath): Promise<boolean>;
  /** Returns the path of a note that can be cited. A transcript, inside or outside the vault, is archived first. */
  archiveIfTranscript(given: string, report: RunReport): Promise<string>;
  /** Archives the conversations that are going on now. */
  archiveLive(report: RunReport): Promise<void>;
  /** Whether the user keeps work in this folder out of the vault. */
  isExcluded(folder: string | undefined): boolean;
  /** The instructions and text with which an agent can learn from the next conversation that waits in its project. */
  nextConversation(report: RunReport, project: Project | undefined): Promise<string>;
  /** Whether a conversation of this project waits to be read, and is long enough to hold a correction. */
  hasLessonsWaiting(project: Project): Promise<boolean>;
  submitLessons(agent: string, lessons: SubmittedLessons, report: RunReport): Promise<string>;
}

/** What learning needs from the skills feature, which comes later and so cannot be imported. */
export interface SkillHooks extends Pick<GateLookups, "namesOf" | "isHandEdited"> {
  /** Every device's uses, by each skill's present name. */
  uses(): Promise<Map<string, Use[]>>;
  countEvents(events: SkillEvent[]): Promise<void>;
  /** Proposes ageing, merging or reverting these skills. */
  curate(skills: Skill[]): Promise<Proposal[]>;
  /** Points to `tidy` if any skill got worse, overlaps or goes unused, including those that the curator leaves alone. */
  tidyNotice(): Promise<DisplayText | undefined>;
  /** Carries out feedback that was left in the Inbox. `once` keeps a restart from improving the skill a second time. */
  applyFeedback(
    request: Extract<InboxRequest, { kind: "feedback" }> & { date: Date | undefined },
    file: InboxRequestFile,
    report: RunReport,
    once: (improve: () => Promise<void>) => Promise<void>,
  ): Promise<void>;
}
