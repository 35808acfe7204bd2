import { readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

const MAX_FILE_BYTES = 1024 * 1024;

export function statIfAny(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Only a small, ordinary file is read, since a pipe or a device could hold up every prompt. */
export function smallText(file: string): string {
  const stats = statIfAny(file);
  try {
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file, "utf8") : "";
  } catch {
    return "";
  }
}

/** Resolves the links in as much of the path as still exists. */
export function realFolder(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch {
    return dirname(folder) === folder ? folder : join(realFolder(dirname(folder)), basename(folder));
  }
}

/** A folder that git has checked out, or a bare repository. */
export interface Checkout {
  /** The git folder that all worktrees of the clone share. */
  commonFolder: string;
  /** The clone's first worktree, which gives the project its name. */
  mainRoot: string;
}

const isGitFolder = (folder: string) => !!statIfAny(join(folder, "HEAD")) && !!statIfAny(join(folder, "objects"));

/** Reads the checkout whose top folder this is, from git's files alone. */
export function checkoutAt(root: string): Checkout | undefined {
  const dotGit = join(root, ".git");
  const pointer = /^gitdir: *(.+)/.exec(smallText(dotGit))?.[1]?.trim();
  const gitFolder = pointer ? resolve(root, pointer) : statIfAny(dotGit) ? dotGit : root;
  const common = smallText(join(gitFolder, "commondir")).trim();
  const commonFolder = common ? resolve(gitFolder, common) : gitFolder;
  if (!isGitFolder(commonFolder)) return undefined;
  // A submodule's git folder lies inside its parent's, but the submodule is a repository of its own.
  if (!common && gitFolder !== root) return { commonFolder: realFolder(commonFolder), mainRoot: root };
  const real = realFolder(commonFolder);
  return { commonFolder: real, mainRoot: /^\.(?:git|bare)$/.test(basename(real)) ? dirname(real) : real };
}
