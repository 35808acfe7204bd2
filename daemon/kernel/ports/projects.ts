import type { Project } from "../../core/projects/project.js";

export interface Projects {
  /** The project that a folder on this device belongs to. A home folder, and no folder, give none. It never throws. */
  at(folder: string | undefined): Promise<Project | undefined>;
  /** Whether the folder is on this device now. */
  exists(folder: string): boolean;
  isInVault(folder: string): boolean;
}
