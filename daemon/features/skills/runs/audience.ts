import type { Filing } from "../../../core/capture/capture.js";
import type { DryRun, Proposal } from "../../../core/gate/proposal.js";
import type { DisplayText } from "../../../core/i18n.js";
import type { RecallResult } from "../../../core/recall/schemas.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import type { Audience } from "../../../kernel/tools.js";
import type { ShownNote } from "../read-note.js";

/** What a skill is asked to work on. */
export interface Run {
  skill: Skill;
  parameters: Record<string, string>;
  /** The parameters whose values a webhook sent. */
  fromEvent: string[];
  /** The parameters that have no value, and are not optional. */
  unfilled: string[];
  request?: string | undefined;
  /** True if the run was given words for `capture` to keep. */
  hasThought: boolean;
  /** True if the run's proposals must wait for the user's review. */
  needsApproval?: boolean | undefined;
  /** What a webhook sent. */
  payload?: string | undefined;
  /** The same, if it is JSON. */
  event?: unknown;
  note?: ShownNote | undefined;
  /** In a second stage, the notes that the first one kept. */
  gathered?: VaultPath[];
}

export interface Topic {
  name: string;
  path: VaultPath;
  /** The sentences of its "Current understanding". */
  sentences: string[];
  notes: VaultPath[];
  /** Those of its notes that the summary has not taken in. */
  newNotes?: VaultPath[];
}

/** The vault as one run may see it. */
export interface SkillToolContext {
  recall(query: string): Promise<RecallResult[]>;
  readNote(path: string): Promise<ShownNote>;
  readonly notesRead: ReadonlySet<VaultPath>;
  topics(): Promise<Topic[]>;
  /** A topic that does not exist yet is returned empty. */
  topic(name: string): Promise<Topic>;
  dryRun: DryRun;
  /** Shows the user a notice beside the answer. */
  notify(notice: DisplayText | undefined): void;
}

/** What a run wants written. Nothing is written unless the run succeeds. */
export interface ProposedWrites {
  proposals: Proposal[];
  capture?: Pick<Filing, "mentions"> & { topic?: string | undefined };
}

export interface SkillCall {
  run: Run;
  context: SkillToolContext;
  proposed: ProposedWrites;
}

export const SKILL_RUN: Audience<SkillCall> = { name: "skill-run" };
