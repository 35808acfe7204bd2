import type { Edit } from "../../core/changes/overlay.js";
import type { VaultPath } from "../../core/vault/paths.js";
import type { Commit } from "../../kernel/ports/history.js";

/** One file of a skill, in one version. Its bytes are read only when they are needed. */
export interface SkillFileVersion {
  /** Git's id for it. Absent for a file on disk that differs from what is committed. */
  id?: string;
  isExecutable: boolean;
  read(): Promise<Uint8Array>;
}

/** Files by their paths within a skill's folder. */
export type SkillFiles = Map<string, SkillFileVersion>;

export interface AddedOrDeletedFile {
  path: VaultPath;
  status: "added" | "deleted";
  read(): Promise<Uint8Array>;
}

/** The parts of this feature that need a real computer. `node/index.ts` implements them for the daemon. */
export interface SkillsPlatform {
  /** The commits that touched any of the folders, oldest first. Only new commits are read for the same folders. */
  commitsTouching(folders: VaultPath[]): Promise<Commit[]>;
  /** What each commit up to `head` added to the folders or deleted from them, oldest first. */
  additionsAndDeletions(
    folders: VaultPath[],
    head: string,
  ): Promise<{ commit: string; seconds: number; files: AddedOrDeletedFile[] }[]>;
  hasFile(commit: string, path: VaultPath): Promise<boolean>;
  /** The visible files that a commit holds in a folder. */
  committedFiles(commit: string, folder: VaultPath): Promise<SkillFiles>;
  /** The files in a folder that differ from `head` and that git could commit. A deleted one maps to undefined. */
  uncommittedFiles(head: string | undefined, folder: VaultPath): Promise<Map<string, SkillFileVersion | undefined>>;
  /** The files in the folders that `head` holds and the vault no longer does. */
  uncommittedDeletions(head: string, folders: VaultPath[]): Promise<AddedOrDeletedFile[]>;
  /** True if the vault has no remote, and nothing ever came from one. */
  hasNoOtherSource(): Promise<boolean>;
  /** For each commit of this clone's own that touches `places[0]`, its edits to files at or below any of the places. */
  editsMadeHere(places: VaultPath[]): AsyncIterable<Pick<Edit, "path" | "before" | "after">[]>;
  /** Those of the paths that git ignores. */
  ignored(paths: VaultPath[]): Promise<VaultPath[]>;
  /** Everything below a folder, including empty folders, hidden files and links. It is empty for any other path. */
  entriesBelow(path: VaultPath): VaultPath[] | Promise<VaultPath[]>;
  /** Writes to the untracked file `PENDING_USES`. */
  writePendingUses(text: string, mode: "append" | "replace"): void;
}
