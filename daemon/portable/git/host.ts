import type { DisplayText } from "../../core/i18n.js";
import type { VaultSettings } from "../../kernel/ports/settings.js";
import type { State } from "../../kernel/ports/state.js";
import type { BuiltInRepository } from "./repository.js";
import type { WorkTree } from "./work-tree.js";

/** What the built-in git's side of each feature is made from. */
export interface BuiltInHost {
  repository: BuiltInRepository;
  workTree: WorkTree;
  state: State;
  settings: Pick<VaultSettings, "read" | "lastValid">;
  deviceId: () => string;
  now: () => Date;
  /**
   * `own-files` is for a user who keeps no history, or whose vault another program carries. Only Notewell's own files,
   * and the notes that it is asked to edit, are then committed, so that its changes can still be undone.
   */
  scope: "vault" | "own-files";
  /**
   * True for the vault's own `.git`, which the git program may open later. It must then hold every object and an
   * up-to-date index. A phone's repository is its own, and is shallow and partial.
   */
  isShared: boolean;
  /** The text of the user's own list of files to ignore in every repository. */
  globalExcludes?: () => Promise<string | undefined>;
  /** Whether an editor holds unsaved text for this note. A check-out leaves such a note for later. */
  isUnsaved?: (path: string) => boolean;
  /** Lets history restore lost settings, and write into them what this device knows to be private. */
  settingsFile?: { readonly isLost: boolean; recover(bytes: Uint8Array): void; repairedText(): string | undefined };
  /** Tells the user of a file that was put back. */
  addNotice?: (path: string, reason: DisplayText) => void;
}
