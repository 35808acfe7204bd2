import type { FileAndReason } from "../../../core/schemas.js";
import { isConflictCopy } from "../../../core/vault/conflict-copy.js";
import { foldedPath } from "../../../core/vault/paths.js";
import { gitSyncMessages } from "../checkout/messages.js";
import { isUtf8Name } from "../objects/names.js";
import type { CommitGraph } from "../graph.js";

/** The files in a commit that need the user's attention. */
interface Survey {
  commit: string;
  /** Conflict copies, and notes that may hold another client's markers. */
  suspects: string[];
  twins: FileAndReason[];
}

/** The notes in a commit that may hold conflict markers. Only what has changed `since` a commit need be searched. */
export type MarkerSearch = (commit: string, since: string | undefined) => Promise<string[]>;

export async function survey(
  graph: CommitGraph,
  search: MarkerSearch,
  commit: string,
  last: Survey | undefined,
): Promise<Survey> {
  const [entries, found] = await Promise.all([graph.entriesIn(commit), search(commit, last?.commit)]);
  const marked = new Set([...(last?.suspects ?? []), ...found]);
  const paths = [...entries.keys()].filter(isUtf8Name);

  const spellings = new Map<string, string>();
  const twins = paths.flatMap((path) => {
    const twin = spellings.get(foldedPath(path));
    spellings.set(foldedPath(path), twin ?? path);
    if (twin === undefined) return [];
    const isSameText = twin.normalize("NFC") === path.normalize("NFC");
    const explain = isSameText ? gitSyncMessages.differsInForm : gitSyncMessages.differsInCase;
    return { path, reason: explain({ twin }) };
  });
  return { commit, suspects: paths.filter((path) => isConflictCopy(path) || marked.has(path)), twins };
}
