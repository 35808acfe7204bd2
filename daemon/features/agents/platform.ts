import type { Edit } from "../../core/changes/overlay.js";
import type { FileAndReason } from "../../core/schemas.js";
import type { Skill } from "../../core/skills/skill-store.js";
import type { Layout } from "../../core/vault/layout.js";
import type { VaultPath } from "../../core/vault/paths.js";
import type { Clippings } from "./import/highlights/highlight.js";
import type { Imported } from "./import/plan-import.js";
import type { Statement } from "./import/statements.js";

/** What this feature needs from a real computer: agents' own files, and git's reflog. `node/index.ts` implements it. */
export interface AgentsPlatform {
  /** The agents that are connected to this vault. It throws if the device's list of them is invalid. */
  connectedAgents(): string[];
  /** One for each connected agent. There are none if the vault has moved, since it would seem to have no skills. */
  skillCopies(): Promise<SkillCopies[]>;
  /** Reads a SKILL.md's properties the way that other JavaScript tools will. */
  readAsOtherTools(text: string): Promise<Record<string, unknown> | "not-yaml" | "unparsable">;
  /** True if Hermes is connected, and is set to run the commands that a skill's text holds. */
  hermesRunsCommands(): boolean;
  /** True if the vault has no remote, and nothing ever came from one. */
  hasNoOtherSource(): Promise<boolean>;
  /** For each commit of this clone's own that touches `folders[0]`, its edits to files in any of the folders. */
  editsMadeHere(folders: string[]): AsyncIterable<Pick<Edit, "path" | "before" | "after">[]>;
  /** True for a SKILL.md, a folder that holds one, or a git address. */
  isSkillSource(path: string): boolean;
  /** Returns nothing for a folder that holds no agent's memory. It throws for such a file. */
  openImport(path: string): ImportSource | undefined;
  /** Returns nothing if the path is not a file of highlights. It throws if it is one and cannot be read. */
  openHighlights(path: string): Promise<HighlightsFile | undefined>;
}

export interface HighlightsFile extends Clippings {
  source: "Kindle" | "Readwise";
  file: string;
  /** Its path in the vault, if it lies there. */
  vaultPath: VaultPath | undefined;
}

/** A skill's files, by their paths within its folder. */
export type SkillFiles = Map<string, Uint8Array>;

/** The skills that we have put in one agent's folder. Whatever else is there is never touched. */
export interface SkillCopies {
  readonly agent: string;
  readonly folder: string;
  names(): string[];
  /** SKILL.md as it was last exported. */
  exportedText(name: string): string | undefined;
  /** True if the agent has a skill of its own with this name. */
  isTaken(name: string): boolean;
  /** Stops managing each copy that has become a link or a repository, or that holds one, since it is the user's now. */
  releaseTakenOver(): void;
  /** The files that the agent has changed or added, and when it last did. */
  edits(name: string): { files: SkillFiles; modifiedMs: number };
  /** Moves an agent's edited files to a safe folder, and returns that folder. */
  setAside(name: string, files: SkillFiles, now: Date): string;
  /** Makes the copy hold these files, or removes it. Call it only once the agent's edits are set aside. */
  put(name: string, files: SkillFiles | undefined, isExecutable?: (path: string) => boolean): void;
}

/** Another agent's memory and skills. They are only ever read. */
export interface ImportSource {
  name: string;
  memoryFiles: SourceFile[];
  /** Files that it points to and that are not read. */
  skipped: FileAndReason[];
  /** Reads the skills that the vault does not have yet. It is absent if the source keeps no skills. */
  readSkills?(vault: { skills: Skill[]; layout: Layout; now: Date }): ImportedSkills;
}

export interface ImportedSkills {
  /** The folder that holds them all. */
  folder: string;
  /** `path` is a skill's folder within that one, and `skillFile` is where its SKILL.md goes in the vault. */
  skills: (Pick<Imported, "files" | "uses"> & { name: string; path: string; skillFile: string })[];
  skipped: FileAndReason[];
}

export interface SourceFile {
  file: string;
  /** The memory note that it goes into. */
  note: string;
  date?: string | undefined;
  /** The folder of the project that it is about, where that is known. */
  project?: string | undefined;
  /** Its path in the vault, if it lies there. */
  vaultPath(): VaultPath | undefined;
  /** Throws if the file cannot be read, or is part of a skill. */
  statements(): Statement[];
}
