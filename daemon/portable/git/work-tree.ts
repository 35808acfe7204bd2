import type { Edit } from "../../core/changes/overlay.js";
import type { FileInfo } from "../../kernel/ports/files.js";
import type { Listing } from "../storage.js";

export interface WorkFile extends FileInfo {
  isExecutable?: boolean;
}

/** The vault's files as the built-in git sees them. Names are spelled as the storage spells them. */
export interface WorkTree {
  /**
   * The visible files. On a phone this comes from Obsidian's own list and touches no file. Nothing at or below a path
   * in `unknown` may be taken for deleted: it could not be listed, or is a link or another repository.
   */
  scan(): Promise<{ files: Map<string, WorkFile>; unknown: string[] }>;
  /** The names directly in a folder, hidden ones included. */
  list(folder: string): Promise<Listing>;
  /** Undefined only if the file is really gone. It throws for one that is offloaded to a cloud or cannot be reached. */
  stat(name: string): Promise<WorkFile | undefined>;
  /** As `stat`. */
  read(name: string): Promise<Uint8Array | undefined>;
  /** As `Files.replace`. */
  replace(edit: Edit): Promise<"written" | "changed">;
}
