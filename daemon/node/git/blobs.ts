import { isHidden, type VaultPath } from "../../core/vault/paths.js";
import { spellingsOf } from "../../portable/git/queries/past.js";
import type { Repository } from "./repository.js";

/** A file as a commit holds it. Under a filter such as git-crypt's, the id is that of the filtered bytes. */
export interface StoredFile {
  id: string;
  /** The path from the repository's top, spelled as git stores it. */
  gitPath: string;
  isExecutable: boolean;
}

/** Lists the visible regular files below a vault folder, keyed by their paths within that folder. */
export async function storedFilesIn(
  { git, prefix }: Repository,
  commit: string,
  folder: VaultPath,
): Promise<Map<string, StoredFile>> {
  const listed = await git.text(["ls-tree", "-r", "-z", commit, "--", ...spellingsOf(`${prefix}${folder}/`)]);
  const files = new Map<string, StoredFile>();
  for (const [, mode, id, gitPath] of listed.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)) {
    const name = gitPath!
      .slice(prefix.length)
      .normalize("NFC")
      .slice(folder.length + 1);
    if (mode!.startsWith("100") && !isHidden(name)) {
      files.set(name, { id: id!, gitPath: gitPath!, isExecutable: mode === "100755" });
    }
  }
  return files;
}

/** Reads a file through git's filters, so that encrypted and large-file storage give the real content. */
export async function readStored(
  { git }: Repository,
  { id, gitPath }: Pick<StoredFile, "id" | "gitPath">,
): Promise<Buffer> {
  const filtered = await git.bytes(["cat-file", "--filters", `--path=${gitPath}`, id]);
  if (filtered.length > 0) return filtered;
  // git-crypt returns nothing for a file that was committed before encryption began and is shorter than its header. The
  // header contains a NUL, so a blob without one is plain text.
  const stored = await git.bytes(["cat-file", "blob", id]);
  return stored.includes(0) ? filtered : stored;
}

/** A file's content in a commit, after filters. Returns undefined if git cannot read it there. */
export async function committedFile(
  { git, prefix }: Repository,
  path: string,
  commit = "HEAD",
): Promise<Buffer | undefined> {
  const { exitCode, stdout } = await git.attempt(["cat-file", "--filters", `${commit}:${prefix}${path}`]);
  return exitCode === 0 ? stdout : undefined;
}
