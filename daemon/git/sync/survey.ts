import type { FileAndReason } from "../../core/api.js";
import { isConflictCopy } from "../../core/merge/conflict-copy.js";
import { OPENING_MARKER } from "../../core/merge/markers.js";
import { foldedPath } from "../../core/vault/paths.js";
import type { Repository } from "../repository.js";
import { fieldsOf, isUtf8Name } from "./names.js";

/** What in a commit needs the user's eye. */
interface Survey {
  commit: string;
  /** Conflict copies, and notes that may hold another client's markers. */
  suspects: string[];
  twins: FileAndReason[];
}

const GLOBS = { env: { GIT_LITERAL_PATHSPECS: "0" } };

/** Content is searched only where it has changed since the last survey. */
export async function survey({ git }: Repository, commit: string, last: Survey | undefined): Promise<Survey> {
  const listing = git.bytes(["ls-tree", "-r", "-z", "--name-only", commit]);
  const changed =
    last &&
    (await git.attempt(
      ["diff-tree", "-r", "-z", "--name-only", `-S${OPENING_MARKER}`, last.commit, commit, "--", "*.md"],
      GLOBS,
    ));
  const found =
    changed?.exitCode === 0
      ? changed
      : await git.attempt(["grep", "-l", "-z", "-F", OPENING_MARKER, "--", "*.md"], GLOBS);
  const marked = new Set([...(last?.suspects ?? []), ...fieldsOf(found.stdout)]);
  const paths = fieldsOf(await listing).filter(isUtf8Name);

  const spellings = new Map<string, string>();
  const twins = paths.flatMap((path) => {
    const twin = spellings.get(foldedPath(path));
    spellings.set(foldedPath(path), twin ?? path);
    if (twin === undefined) return [];
    const how = twin.normalize("NFC") === path.normalize("NFC") ? "Unicode form" : "letter case";
    return { path, reason: `it differs from ${twin} only in ${how}, and some devices can hold only one; rename it` };
  });
  return { commit, suspects: paths.filter((path) => isConflictCopy(path) || marked.has(path)), twins };
}
