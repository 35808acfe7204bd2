import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../../core/limits.js";
import { PENDING_USES } from "../../../core/skills/uses.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import type { NodeHost } from "../../../node/adapters.js";
import { readIfThere, statOf, withSlashes } from "../../../node/disk/files.js";
import { readStored, storedFilesIn } from "../../../node/git/blobs.js";
import { editsMadeHere } from "../../../node/git/edits-made-here.js";
import { allChanges } from "../../../node/git/history.js";
import { hasNoOtherSource } from "../../../node/git/made-here.js";
import type { Repository } from "../../../node/git/repository.js";
import { savedLog } from "../../../node/git/saved-log.js";
import { spellingsOf } from "../../../portable/git/queries/past.js";
import type { AddedOrDeletedFile, SkillFiles, SkillFileVersion, SkillsPlatform } from "../platform.js";

const RAW = ["-z", "--raw", "--no-abbrev", "--no-renames", "--no-relative"];
const RAW_CHANGE = /:\d+ \d+ (\w+) (\w+) ([AD])\0([^\0]*)\0/g;

export function skillsPlatform({ vault, repository: lazy }: NodeHost): SkillsPlatform {
  return {
    commitsTouching: async (folders) =>
      allChanges(await lazy.open(), [], { name: "skill-commits", paths: folders.flatMap(spellingsOf) }),

    async additionsAndDeletions(folders, head) {
      const repository = await lazy.open();
      const read = (range: string) => rawAdditionsAndDeletions(repository, folders, range);
      const entries = await savedLog(repository, head, { name: "skill-files", paths: folders, read });
      return entries.map(({ hash, seconds, diff }) => ({
        commit: hash,
        seconds,
        files: parseRawDiff(repository, diff),
      }));
    },

    async hasFile(commit, path) {
      const { git, prefix } = await lazy.open();
      return (await git.text(["ls-tree", commit, "--", ...spellingsOf(prefix + path)])) !== "";
    },

    async committedFiles(commit, folder) {
      const repository = await lazy.open();
      const files: SkillFiles = new Map();
      for (const [name, stored] of await storedFilesIn(repository, commit, folder)) {
        files.set(name, {
          id: stored.id,
          isExecutable: stored.isExecutable,
          read: () => readStored(repository, stored),
        });
      }
      return files;
    },

    uncommittedFiles: async (head, folder) => uncommittedFiles(await lazy.open(), head, folder),

    async uncommittedDeletions(head, folders) {
      const repository = await lazy.open();
      const args = ["diff-index", ...RAW, "--diff-filter=D", head, ...scopeOf(repository, folders)];
      return parseRawDiff(repository, await repository.git.text(args));
    },

    hasNoOtherSource: async () => hasNoOtherSource(await lazy.open()),

    editsMadeHere: (places) => editsMadeHere(lazy, places),

    ignored: async (paths) => (await lazy.open()).ignored(paths),

    entriesBelow(path) {
      if (!statOf(vault.fileOf(path))?.isDirectory()) return [];
      const names = readdirSync(vault.fileOf(path), { recursive: true, encoding: "utf8" });
      return names.map((name) => `${path}/${withSlashes(name).normalize("NFC")}`);
    },

    writePendingUses(text, mode) {
      vault.untracked("run");
      if (mode === "replace") rmSync(vault.fileOf(PENDING_USES), { force: true });
      appendFileSync(vault.fileOf(PENDING_USES), text);
    },
  };
}

const scopeOf = ({ prefix }: Repository, folders: VaultPath[]) => ["--", ...folders.map((folder) => prefix + folder)];
const vaultPathOf = ({ prefix }: Repository, gitPath: string) => gitPath.slice(prefix.length).normalize("NFC");

async function rawAdditionsAndDeletions(repository: Repository, folders: VaultPath[], range: string) {
  const options = ["--reverse", "--no-show-signature", "--no-color", "--format=%x00/%H %at", "--diff-filter=AD"];
  const log = await repository.git.text(["log", ...options, ...RAW, range, ...scopeOf(repository, folders)]);
  // Each commit's field starts with a slash, which tells it from a path.
  const [, ...entries] = log.split("\0/");
  return entries.map((entry) => {
    const [start, hash, seconds] = /^(\w+) (\d+)/.exec(entry)!;
    return { hash: hash!, seconds: Number(seconds), diff: entry.slice(start.length) };
  });
}

function parseRawDiff(repository: Repository, listing: string): AddedOrDeletedFile[] {
  return [...listing.matchAll(RAW_CHANGE)].map(([, oldId, newId, letter, gitPath]) => ({
    path: vaultPathOf(repository, gitPath!),
    status: letter === "A" ? "added" : "deleted",
    read: () => readStored(repository, { id: letter === "A" ? newId! : oldId!, gitPath: gitPath! }),
  }));
}

async function uncommittedFiles(repository: Repository, head: string | undefined, folder: VaultPath) {
  const { git, prefix, top } = repository;
  const scope = ["--", ...spellingsOf(`${prefix}${folder}/`)];
  const list = async (args: string[]) => (await git.text([...args, ...scope])).split("\0").filter(Boolean);
  const changed = [
    ...(await list(head ? ["diff-index", "-z", "--name-only", head] : ["ls-files", "-z"])),
    ...(await list(["ls-files", "-z", "--others", "--exclude-standard"])),
  ];
  const files = new Map<string, SkillFileVersion | undefined>();
  for (const gitPath of changed) {
    const name = vaultPathOf(repository, gitPath).slice(folder.length + 1);
    const file = join(top, gitPath);
    const stats = statOf(file);
    if (!stats?.isFile()) files.set(name, undefined);
    else if (stats.size <= LIMITS.committedFileBytes) {
      const read = () => Promise.resolve(readIfThere(file) ?? new Uint8Array());
      files.set(name, { isExecutable: Boolean(stats.mode & 0o100), read });
    }
  }
  return files;
}
