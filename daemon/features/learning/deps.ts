import type { ChangeReply, Progress } from "../../core/schemas.js";
import type { Settings } from "../../core/vault/settings.js";
import type { Files } from "../../kernel/ports/files.js";
import type { History } from "../../kernel/ports/history.js";
import type { Locks } from "../../kernel/ports/locks.js";
import type { Models } from "../../kernel/ports/models.js";
import type { NoteIndex } from "../../kernel/ports/note-index.js";
import type { Projects } from "../../kernel/ports/projects.js";
import type { VaultSettings } from "../../kernel/ports/settings.js";
import type { State } from "../../kernel/ports/state.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { Warnings } from "../../kernel/warnings.js";
import type { UnsavedNotes } from "../../kernel/writes/unsaved-notes.js";
import type { WriteQueue } from "../../kernel/writes/write-queue.js";
import type { RunnerCheck } from "../sync/index.js";
import type { LearningPlatform } from "./platform.js";
import type { SkillHooks } from "./service.js";

export interface LearningDeps {
  deviceId: () => string;
  now: () => Date;
  files: Files;
  history: History;
  locks: Locks;
  state: State;
  settings: VaultSettings;
  indexedSettings: () => Settings;
  index: NoteIndex;
  models: Models;
  projects: Projects;
  writes: WriteQueue;
  unsaved: UnsavedNotes;
  warnings: Warnings;
  openView: () => VaultView;
  stopping: AbortSignal;
  runner: RunnerCheck;
  skills: SkillHooks;
  /** Repairs the links that Notewell wrote. A daemon does that after each move, and `curate` does it when there is none. */
  repairOwnLinks: () => Promise<ChangeReply | undefined>;
  platform: LearningPlatform;
}

/** Opens a view for one piece of work. It throws if the vault has no repository, since learning keeps its records there. */
export type OpenVault = () => Promise<VaultView>;

export type SetProgress = (progress: Progress | undefined) => void;
