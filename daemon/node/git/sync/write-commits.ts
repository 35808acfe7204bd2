import type { NewCommit } from "../../../portable/git/graph.js";
import { committerOf } from "../commit.js";
import type { Repository } from "../repository.js";
import { bytesOfName } from "./names.js";

/** `fast-import` needs a ref to build on. We reset it before the end, so no ref is ever written or locked. */
const SCRATCH_REF = "refs/notewell/combining";

const quoted = (path: string) =>
  `"${[...bytesOfName(path)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("")}"`;

/** Writes a chain of commits on `parent` in one run of git, and returns the last. No branch moves. */
export async function writeCommits(
  repository: Repository,
  parent: string | undefined,
  commits: NewCommit[],
  blobs: Map<string, Uint8Array>,
): Promise<string> {
  const committer = await committerOf(repository);
  const stream: (string | Uint8Array)[] = ["feature done\n"];
  const addData = (data: string | Uint8Array) => stream.push(`data ${Buffer.byteLength(data)}\n`, data, "\n");
  for (const bytes of blobs.values()) {
    stream.push("blob\n");
    addData(bytes);
  }
  for (const [at, { message, author = committer, edits, firstParent }] of commits.entries()) {
    stream.push(`commit ${SCRATCH_REF}\nmark :${at + 1}\nauthor `, author, `\ncommitter ${committer}\n`);
    addData(message);
    if (firstParent) {
      stream.push(`from ${firstParent}\nmerge ${parent}\nM 040000 ${await repository.treeOf(parent)} ""\n`);
    } else if (at === 0 && parent) stream.push(`from ${parent}\n`);
    // Deletions go first, so that a file can take the name of a folder.
    for (const [path, entry] of edits) if (!entry) stream.push(`D ${quoted(path)}\n`);
    for (const [path, entry] of edits) if (entry) stream.push(`M ${entry.mode} ${entry.id} ${quoted(path)}\n`);
    stream.push("\n");
  }
  stream.push(`get-mark :${commits.length}\nreset ${SCRATCH_REF}\n\ndone\n`);
  return repository.git.text(["fast-import", "--quiet", "--date-format=raw-permissive"], {
    input: Buffer.concat(stream.map((part) => Buffer.from(part))),
    config: ["core.ignoreCase=false"],
  });
}
