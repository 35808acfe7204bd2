import type { TreeEdits } from "../../../core/merge/tree.js";
import { count } from "../../../core/text/script.js";
import type { NewCommit, Step, TreeChanges } from "../graph.js";
import { readTrailers } from "../trailers.js";
import { replayable } from "./combine.js";
import { type MergeContext, syncCommitMessage, writeCommits } from "./merge-context.js";

/** Commits that no remote has seen, and the files whose changes must not leave with them. */
export interface Unsent {
  remote: string | undefined;
  head: string;
  steps: Step[];
  barred: Set<string>;
}

function allowedEdits({ paths }: TreeChanges, barred: Set<string>): TreeEdits {
  return new Map([...paths].flatMap(([path, { after }]) => (barred.has(path) ? [] : [[path, after]])));
}

/**
 * Rewrites the commits without the barred files, keeping their change ids. Returns undefined unless Notewell made them
 * all on this device.
 */
export async function withoutBarredFiles(
  context: MergeContext,
  { head, steps, barred }: Unsent,
): Promise<string | undefined> {
  const { graph, device } = context;
  const affected = steps.slice(steps.findIndex(({ paths }) => [...paths.keys()].some((path) => barred.has(path))));
  const first = affected[0]!.commit;
  const [base] = (await graph.parentsOf([first])).get(first)!;
  const originals = await replayable(graph, base, head);
  const commits: NewCommit[] = [];
  for (const step of affected) {
    const { action, ...original } = originals?.get(step.commit) ?? {};
    if (!("message" in original)) return undefined;
    const message = new TextDecoder().decode(original.message);
    const trailers = readTrailers(message.split("\n"));
    if (trailers.device !== device) return undefined;
    const edits = allowedEdits(step, barred);
    if (edits.size === step.paths.size) commits.push({ ...original, edits });
    else if (edits.size > 0 || trailers.undoes) {
      // The message may name a barred file, or quote it.
      const summary = `${action === "adopt" ? "Adopt the vault:" : "Change"} ${count(edits.size, "file")}`;
      const kept = message
        .replace(/^.*/, summary)
        .replace(/^Notewell-(?:Subject|Lesson|Reason|Evidence|Quote|Sealed): .*\n/gm, "");
      commits.push({ ...original, message: kept, edits });
    }
  }
  if (!base && commits.length === 0) return undefined;
  return writeCommits(context, base, commits);
}

/** Replaces all the unsent history with one commit of the current files, without the barred ones. */
export async function asOneCommit(context: MergeContext, { remote, head, barred }: Unsent): Promise<string> {
  const { graph } = context;
  const edits = allowedEdits(await graph.changesBetween(remote, head), barred);
  // The commit that sets a vault up also names its runner, and cannot be undone.
  const message = syncCommitMessage(context, "Send the vault without its earlier history", remote ? "sync" : "setup");
  return writeCommits(context, remote, [{ message, edits }]);
}
