import { isConflictCopy } from "../../../core/vault/conflict-copy.js";
import { OPENING_MARKER } from "../../../core/merge/markers.js";
import type { FileAndReason } from "../../../core/schemas.js";
import { foldedPath } from "../../../core/vault/paths.js";
import type { Git } from "../git.js";
import type { Repository } from "../repository.js";
import { gitSyncMessages } from "../../../portable/git/checkout/messages.js";
import { fieldsOf } from "./names.js";
import { isUtf8Name } from "../../../portable/git/checkout/names.js";

/** The files in a commit that need the user's attention. */
interface Survey {
  commit: string;
  /** Conflict copies, and notes that may hold another client's markers. */
  suspects: string[];
  twins: FileAndReason[];
}

const GLOBS = { env: { GIT_LITERAL_PATHSPECS: "0" } };

/** Content is searched only where it has changed since the last survey. */
async function notesWithMarkers(git: Git, commit: string, since: string | undefined): Promise<string[]> {
  if (since) {
    const args = ["diff-tree", "-r", "-z", "--name-only", `-S${OPENING_MARKER}`, since, commit, "--", "*.md"];
    const { exitCode, stdout } = await git.attempt(args, GLOBS);
    if (exitCode === 0) return fieldsOf(stdout);
  }
  return fieldsOf((await git.attempt(["grep", "-l", "-z", "-F", OPENING_MARKER, "--", "*.md"], GLOBS)).stdout);
}

export async function survey({ git }: Repository, commit: string, last: Survey | undefined): Promise<Survey> {
  const [listing, found] = await Promise.all([
    git.bytes(["ls-tree", "-r", "-z", "--name-only", commit]),
    notesWithMarkers(git, commit, last?.commit),
  ]);
  const marked = new Set([...(last?.suspects ?? []), ...found]);
  const paths = fieldsOf(listing).filter(isUtf8Name);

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
