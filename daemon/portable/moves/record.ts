import * as z from "zod/mini";
import type { VaultPath } from "../../core/vault/paths.js";
import type { FileInfo } from "../../kernel/ports/files.js";

const file = z.object({
  stamp: z.string(),
  identity: z.string(),
  size: z.number(),
  sketch: z.array(z.number()),
  /** Set once the file is missing: the time until which we search for it. */
  until: z.optional(z.number()),
  /** The user moved the file out of its folder, so it is no longer hidden. */
  isOpened: z.optional(z.boolean()),
  /** The file was found at a new place, so only its old name still matters. */
  isFollowed: z.optional(z.boolean()),
});
export type FollowedFile = z.infer<typeof file>;

export const placesRecord = z.object({
  at: z._default(z.number(), 0),
  /** HEAD at that time. Any file that it holds outside the places was already not hidden. */
  commit: z.optional(z.string()),
  files: z._default(z.record(z.string(), file), {}),
  /** The identity of each folder. */
  folders: z._default(z.record(z.string(), z.string()), {}),
  /** Empty places that were already looked up in history. */
  searched: z._default(z.array(z.string()), []),
  /** Places that are known to have moved. */
  moved: z._default(z.array(z.string()), []),
});
export type PlacesRecord = z.infer<typeof placesRecord>;

export interface SeenFile extends FileInfo {
  /** It stays the same when the file is renamed. */
  identity: string;
  /** When it was last written or renamed. */
  changedMs: number;
}

export interface PastFiles {
  at: number;
  commit: string;
  files: Map<VaultPath, FollowedFile>;
}

/** The vault and its history, as the search for moved files needs them. A vault with no history has no commits. */
export interface FollowedVault<File extends SeenFile> {
  readRecord(): PlacesRecord;
  saveRecord(record: PlacesRecord): void;
  /** The files at these places, which the user may have spelt in any letter case. */
  filesAt(places: string[]): Promise<Map<VaultPath, File>>;
  scan(folder: string): Promise<Map<VaultPath, File>>;
  /** What a file is recognised by. It is empty for one that is matched by its name and size alone. */
  textOf(path: VaultPath, file: File): string | Promise<string>;
  /** As a file's identity. It is empty if there is no such folder. */
  folderIdentity(folder: string): string;
  head(): Promise<string | undefined>;
  pathsIn(commit: string | undefined): Promise<Set<VaultPath>>;
  /** The files that a place last held in git, for a place that moved before this device had seen it. */
  filesInHistory(place: string): Promise<PastFiles | undefined>;
}
