import { NotewellError } from "../../../core/errors.js";
import type { PastChange } from "../../../core/undo/undo.js";
import { foldersAbove } from "../../../core/vault/paths.js";
import type { Commit } from "../../../kernel/ports/history.js";
import { gitMessages } from "../messages.js";
import type { Difference } from "../subject.js";

/** This is low because git compares whole lines, and in a note a line is a paragraph. */
export const FOLLOWED_SIMILARITY = 0.25;

export interface PastFile {
  bytes: Uint8Array;
  isExecutable: boolean;
}

export interface ChangeReader {
  differences(from: string, to: string): Promise<Difference[]>;
  filesAt(commit: string, paths: string[]): Promise<Map<string, PastFile>>;
  /**
   * Follows renames commit by commit, because a note that was renamed and then rewritten no longer resembles its old
   * self.
   */
  renamesSince(commit: string): Promise<(path: string) => string>;
  find(id: string): Promise<Commit | undefined>;
}

/** What a commit did to the vault, with each file under the name it has now. */
export async function pastChange(commit: Commit, reader: ChangeReader): Promise<PastChange> {
  const { id, hash, parent, summary, action } = commit;
  if (!parent || action === "adopt" || action === "setup") {
    const explain = action === "setup" ? gitMessages.cannotUndoSetup : gitMessages.cannotUndoFirst;
    throw new NotewellError("conflict", explain({ id }));
  }
  const changes = await reader.differences(parent, hash);
  const folders = new Set(changes.flatMap(({ path, oldPath }) => [path, oldPath]).flatMap(foldersAbove));
  const odd = changes.find(({ isFile, path, oldPath }) => !isFile || folders.has(path) || folders.has(oldPath));
  if (odd) {
    throw new NotewellError("conflict", gitMessages.cannotUndoNonFile({ id, path: odd.path, hash: hash.slice(0, 10) }));
  }

  const before = await reader.filesAt(
    parent,
    changes.filter(({ status }) => status !== "added").map(({ oldPath }) => oldPath),
  );
  const after = await reader.filesAt(
    hash,
    changes.filter(({ status }) => status !== "deleted").map(({ path }) => path),
  );
  const renamedSince = await reader.renamesSince(hash);
  const edits = changes.map(({ status, path, oldPath }) => ({
    path: status === "deleted" ? path : renamedSince(path),
    before: before.get(oldPath)?.bytes,
    after: after.get(path)?.bytes,
    ...(status === "deleted" && before.get(oldPath)?.isExecutable && { isExecutable: true }),
    ...(status === "renamed" && { renamedFrom: oldPath }),
  }));
  return { id, summary, isOurs: await isOurs(reader, commit), isAccepted: action === "accept", edits };
}

/** Whether Notewell wrote the change. An undo takes the answer of the change that it undid, which may be the user's edit. */
async function isOurs(reader: ChangeReader, commit: Commit): Promise<boolean> {
  const seen = new Set<string>();
  let root: Commit | undefined = commit;
  while (root?.undoes && !seen.has(root.id)) {
    seen.add(root.id);
    root = await reader.find(root.undoes);
  }
  return root?.actor === "notewell" && root.action !== "undo";
}
