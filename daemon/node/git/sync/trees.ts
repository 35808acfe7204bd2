import type { Entry } from "../../../core/merge/tree.js";
import type { Detail, Step, TreeChanges } from "../../../portable/git/graph.js";
import { isTrueRename } from "../../../portable/git/objects/renames.js";
import { isEmptyFile } from "../../../portable/git/sync/sync-graph.js";
import { committedFile } from "../blobs.js";
import type { Repository } from "../repository.js";
import { fieldsOf } from "./names.js";

const RAW = ["diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules=none"];
const RENAMES = { plain: ["--no-renames"], "with renames": ["-M", "-l2000"] };

const entryOf = (mode: string, id: string, path: string) => (/^0+$/.test(mode) ? undefined : { mode, id, path });

function stepsIn(output: Buffer): Step[] {
  const fields = fieldsOf(output);
  const steps: Step[] = [];
  const open = (commit: string) => steps.push({ commit, paths: new Map(), renames: new Map() });
  for (let at = 0; at < fields.length;) {
    const field = fields[at++]!;
    if (!field.startsWith(":")) {
      open(field);
      continue;
    }
    if (steps.length === 0) open("");
    const { paths, renames } = steps.at(-1)!;
    const [oldMode = "", newMode = "", oldId = "", newId = "", letter = ""] = field.slice(1).split(" ");
    const path = fields[at++]!;
    const before = entryOf(oldMode, oldId, path);
    if (!letter.startsWith("R")) paths.set(path, { before, after: entryOf(newMode, newId, path) });
    else {
      const target = fields[at++]!;
      paths
        .set(path, { before, after: undefined })
        .set(target, { before: undefined, after: entryOf(newMode, newId, target) });
      if (isTrueRename(path, target, isEmptyFile(before!))) renames.set(path, target);
    }
  }
  return steps;
}

/** How two commits differ. `undefined` stands for no files at all. */
export async function changesBetween(
  repository: Repository,
  from: string | undefined,
  to: string,
  detail: Detail = "plain",
): Promise<TreeChanges> {
  const args = [...RAW, ...RENAMES[detail], from ?? (await repository.treeOf(undefined)), to, "--"];
  return stepsIn(await repository.git.bytes(args))[0] ?? { paths: new Map(), renames: new Map() };
}

/** Returns what each commit changed. A merge commit counts as changing nothing. */
export async function stepsOf({ git }: Repository, commits: string[], detail: Detail): Promise<Step[]> {
  if (commits.length === 0) return [];
  const args = [...RAW, ...RENAMES[detail], "--always", "--root", "--stdin"];
  return stepsIn(await git.bytes(args, { input: `${commits.join("\n")}\n` }));
}

/** The files of a commit, at or below the given paths. */
export async function entriesIn({ git }: Repository, commit: string, ...paths: string[]): Promise<Map<string, Entry>> {
  const fields = fieldsOf(await git.bytes(["ls-tree", "-r", "-z", commit, "--", ...paths]));
  return new Map(
    fields.map((field) => {
      const tab = field.indexOf("\t");
      const [mode = "", , id = ""] = field.slice(0, tab).split(" ");
      const path = field.slice(tab + 1);
      return [path, { mode, id, path }];
    }),
  );
}

/** Lists the index's files. `isSkipped` means that the disk does not hold git's version of the file. */
export async function indexedFiles({
  git,
}: Pick<Repository, "git">): Promise<Map<string, Entry & { isSkipped: boolean }>> {
  const fields = fieldsOf(await git.bytes(["ls-files", "-z", "--stage", "-t"]));
  return new Map(
    fields.map((field) => {
      const tab = field.indexOf("\t");
      const [tag, mode = "", id = ""] = field.slice(0, tab).split(" ");
      const path = field.slice(tab + 1);
      return [path, { mode, id, path, isSkipped: tag === "S" }];
    }),
  );
}

/** A note as it stood when another file was first committed. */
export async function noteWhenFileWasAdded(
  repository: Repository,
  file: string,
  note: string,
): Promise<Buffer | undefined> {
  const commits = await repository.git.textIfAny(["rev-list", "HEAD", "--", repository.prefix + file]);
  const first = commits?.split("\n").at(-1);
  return first ? committedFile(repository, note, first) : undefined;
}
