import { dayOf } from "../../../core/index/format.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import type { Repository } from "../repository.js";
import { TRAILERS } from "../../../portable/git/trailers.js";
import type { DatedCommit } from "../../../portable/git/queries/ages/source.js";
import { OFFLINE } from "./versions.js";

/** The commits that `head` has and `known` lacks, parents first. Gives undefined if git no longer has `known`. */
export async function commitsSince({ git }: Repository, known: string | undefined, head: string) {
  const args = ["rev-list", "--reverse", "--author-date-order", head, ...(known ? [`^${known}`] : []), "--"];
  const listed = await (known ? git.textIfAny(args) : git.text(args));
  return listed?.split("\n").filter(Boolean);
}

/** What some commits did to the vault's files. For a merge, that is only what neither side had. */
export async function readCommits(repository: Repository, ids: string[], isShallow: boolean): Promise<DatedCommit[]> {
  const { git, prefix, scope } = repository;
  const format = `--format=%x01%ad|%P|%(trailers:key=${TRAILERS.action},valueonly,separator=%x20)`;
  const argsWith = (renames: string) => [
    "diff-tree",
    "--stdin",
    "--root",
    "-r",
    "-c",
    "--raw",
    "-z",
    renames,
    "--date=short",
    format,
    ...scope,
  ];
  const options = { input: `${ids.join("\n")}\n`, env: OFFLINE };
  // A partial clone lacks the texts to compare, but still shows the renames that changed nothing.
  const output = (await git.textIfAny(argsWith("-M"), options)) ?? (await git.text(argsWith("-M100%"), options));

  const commits: DatedCommit[] = [];
  const fields = output.split("\0");
  let at = 0;
  const nextPath = () => fields[at++]!.slice(prefix.length).normalize("NFC");
  while (at < fields.length) {
    const field = fields[at++]!.trim();
    if (field.startsWith("\x01")) {
      const [date = "", parents, action = ""] = field.slice(1).split("|");
      const parentCount = parents ? parents.split(" ").length : 0;
      const isAdoption = action === "adopt" || (isShallow && !parents);
      commits.push({ day: dayOf(date), isAdoption, parentCount, action, changes: [] });
    } else if (field.startsWith(":")) {
      const [oldBlob = "", blob = "", status = ""] = field.split(" ").slice(-3);
      const hasOld = status !== "A" && !field.startsWith("::");
      const renamedFrom = /^R\d/.test(status) ? nextPath() : undefined;
      const change = {
        path: nextPath(),
        isAdded: status === "A",
        ...(hasOld && { oldBlob }),
        ...(renamedFrom && { renamedFrom }),
      };
      commits.at(-1)!.changes.push(/^0+$/.test(blob) ? change : { ...change, blob });
    }
  }
  return commits;
}

/** The tracked files that may differ from `head`, and those of them that are gone. It reads no file that is unchanged. */
export async function uncommitted({ git, prefix, scope }: Repository, head: string) {
  const args = ["diff-index", "--name-status", "--no-renames", "--ignore-submodules", "-z", head, ...scope];
  const fields = (await git.text(args, { env: OFFLINE })).split("\0");
  const [changed, deleted] = [new Set<VaultPath>(), [] as VaultPath[]];
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const path = fields[at + 1]!.slice(prefix.length).normalize("NFC");
    changed.add(path);
    if (fields[at] === "D") deleted.push(path);
  }
  return { changed, deleted };
}
