import type { SkillRecord } from "../curate-skills.js";
import type { SkillsDeps } from "../deps.js";
import type { HistoryDeps } from "../history/skill-files.js";
import type { PastVersion } from "../history/skill-history.js";

export type FindingDeps = HistoryDeps & Pick<SkillsDeps, "learning" | "now" | "openView" | "writes">;

/** A skill that is in use, with the evidence about it. */
export interface JudgedSkill extends Omit<SkillRecord, "versions"> {
  /** The other files in its folder, relative to that folder. */
  files: string[];
  /** Oldest first. They are slow to read, so they are read once, and only when asked for. */
  versions(): Promise<PastVersion[]>;
  /** False if it is pinned, scheduled or was brought back from the archive, or if moving it would uncover a file of its folder. */
  mayArchive: boolean;
}
