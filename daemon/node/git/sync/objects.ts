import { createHash } from "node:crypto";
import { type Entry, isPlainFile } from "../../../core/merge/tree.js";
import { originalOf } from "../../../core/vault/conflict-copy.js";
import type { NewCommit } from "../../../portable/git/graph.js";
import { MergeBlobs } from "../../../portable/git/sync/merge-context.js";
import { filtersOf, plainForm, storeAs } from "../filters.js";
import { readObjects } from "../read-objects.js";
import type { Repository } from "../repository.js";

const SHA1_LENGTH = 40;

/** The id that git gives these bytes, in a repository whose ids look like `example`. */
export function blobIdOf(bytes: Uint8Array, example: string): string {
  const hash = createHash(example.length === SHA1_LENGTH ? "sha1" : "sha256");
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

/** A merge's blobs, read and written through git's encrypting filters. */
export class BlobStore extends MergeBlobs {
  constructor(
    private readonly repository: Repository,
    exampleId: string,
  ) {
    super({ readObjects: (ids) => readObjects(repository, ids) }, (bytes) => blobIdOf(bytes, exampleId));
  }

  protected override async decrypt(entries: Entry[]): Promise<Map<string, Uint8Array>> {
    const { repository } = this;
    const paths = new Map(
      entries.flatMap((entry) =>
        entry.path && isPlainFile(entry) ? [[entry.id, entry.path.slice(repository.prefix.length)]] : [],
      ),
    );
    const filters = await filtersOf(repository, [...paths.values()]);
    const plain = new Map<string, Uint8Array>();
    for (const [id, path] of paths) {
      if (filters.get(path)?.effect === "encrypts") plain.set(id, await plainForm(repository, path, id));
    }
    return plain;
  }

  override async encrypt(commits: NewCommit[]): Promise<NewCommit[]> {
    const isMade = (entry: Entry | undefined) => entry !== undefined && this.made.has(entry.id);
    const paths = commits.flatMap(({ edits }) =>
      [...edits].flatMap(([path, entry]) => (isMade(entry) ? [path, originalOf(path)] : [])),
    );
    const filters = await filtersOf(this.repository, [...new Set(paths)]);
    const result: NewCommit[] = [];
    for (const commit of commits) {
      const edits = new Map(commit.edits);
      for (const [path, entry] of edits) {
        // A rule that names one note does not cover its conflict copy, which holds the same words.
        const ruled = [path, originalOf(path)].find((each) => filters.get(each)?.effect === "encrypts");
        if (ruled !== undefined && entry && isMade(entry)) {
          edits.set(path, { mode: entry.mode, id: await storeAs(this.repository, ruled, this.bytes(entry)) });
        }
      }
      result.push({ ...commit, edits });
    }
    return result;
  }
}
