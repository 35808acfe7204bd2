import { OPENING_MARKER } from "../../../core/merge/markers.js";
import type { Git } from "../git.js";
import { fieldsOf } from "./names.js";

const GLOBS = { env: { GIT_LITERAL_PATHSPECS: "0" } };

/** Content is searched only where it has changed since the last survey. */
export async function notesWithMarkers(git: Git, commit: string, since: string | undefined): Promise<string[]> {
  if (since) {
    const args = ["diff-tree", "-r", "-z", "--name-only", `-S${OPENING_MARKER}`, since, commit, "--", "*.md"];
    const { exitCode, stdout } = await git.attempt(args, GLOBS);
    if (exitCode === 0) return fieldsOf(stdout);
  }
  return fieldsOf((await git.attempt(["grep", "-l", "-z", "-F", OPENING_MARKER, "--", "*.md"], GLOBS)).stdout);
}
