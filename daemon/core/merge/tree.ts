/** A file as git holds it. */
export interface Entry {
  mode: string;
  id: string;
  /** The path that it was read from, which decides the git filter that its content passes through. */
  path?: string;
}

export const PLAIN_MODE = "100644";
export const EXECUTABLE_MODE = "100755";
/** A submodule's entry names a commit of another repository. */
export const SUBMODULE_MODE = "160000";

/** Whether the entry is a regular file, and not a symbolic link or a submodule. */
export const isPlainFile = ({ mode }: Entry) => mode.startsWith("100");

/** How one path differs between two trees. `undefined` stands for no file. */
export interface PathChange {
  before: Entry | undefined;
  after: Entry | undefined;
}

/** What one side did to one file: an added one has no `from`, a deleted one no `to`. */
export interface FileChange extends PathChange {
  from: string | undefined;
  to: string | undefined;
}

export type TreeEdits = Map<string, Entry | undefined>;

/** File contents after git's filters, so that an encrypted note is merged as plain text. */
export interface Blobs {
  load(entries: (Entry | undefined)[]): Promise<void>;
  /** The content of an entry that was loaded or stored. It is empty for `undefined`. */
  bytes(entry: Entry | undefined): Uint8Array;
  /** Stores the content, and returns its id. */
  store(bytes: Uint8Array): string;
}

/**
 * Groups changed paths into changed files. `renames` maps old names to new ones, and is trusted only where the changes
 * agree with it.
 */
export function fileChanges(changes: Map<string, PathChange>, renames: Map<string, string>): FileChange[] {
  const files: FileChange[] = [];
  const [sources, targets] = [new Set<string>(), new Set<string>()];
  for (const [from, to] of renames) {
    const [before, target] = [changes.get(from)?.before, changes.get(to)];
    if (!before || !target?.after || target.before || targets.has(to)) continue;
    files.push({ from, to, before, after: target.after });
    sources.add(from);
    targets.add(to);
  }
  for (const [path, change] of changes) {
    const [before, after] = [
      sources.has(path) ? undefined : change.before,
      targets.has(path) ? undefined : change.after,
    ];
    if (before || after) files.push({ from: before && path, to: after && path, before, after });
  }
  return files;
}
