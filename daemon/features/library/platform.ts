import type { FileAndReason } from "../../core/schemas.js";
import type { VaultPath } from "../../core/vault/paths.js";

export interface Source {
  kind: "folder" | "git";
  /** As the vault records it: with no credentials, and with `~` for the home folder. */
  name: string;
  /** As this device reads it. It may hold credentials. */
  address: string;
}

export interface SkillFile {
  bytes: Uint8Array;
  isExecutable: boolean;
}

/** A skill's files, by their paths within its folder. */
export type SkillFiles = Map<string, SkillFile>;

export interface FoundSkill {
  /** Its folder within the source, which is empty if the source is the skill. */
  path: string;
  folderName: string;
  /** Its folder in the vault, if it lies there. */
  vaultPath?: VaultPath | undefined;
  /** True if it is the copy of one of the vault's skills that an agent was given. */
  isOurCopy?: boolean;
  /** Throws if the skill is over a limit, or holds a link or a path that leads outside its folder. */
  read(): Promise<{ files: SkillFiles; skipped: FileAndReason[] }>;
}

export interface OpenSource {
  commit?: string;
  /** Outermost first. */
  skills: FoundSkill[];
  skipped: FileAndReason[];
  /** Whether a git source has this commit. */
  hasCommit(commit: string): Promise<boolean>;
}

/** What this feature needs from a real computer. `node/index.ts` implements it. */
export interface LibraryPlatform {
  /** Reads nothing. It throws for an address that could make git run a program. */
  sourceAt(given: string): Source;
  /** Runs nothing that the source holds. If `paths` are given, a folder is not searched for other skills. */
  withSource<T>(
    source: Source,
    options: { paths?: string[]; signal: AbortSignal },
    use: (opened: OpenSource) => Promise<T>,
  ): Promise<T>;
  /** Writes a skill into `parent/name` and returns that folder. It replaces only an export that nobody has edited. */
  writeFolder(parent: string, name: string, files: SkillFiles): string;
}
