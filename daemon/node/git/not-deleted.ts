import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "../../core/i18n.js";
import { LIMITS } from "../../core/limits.js";
import { causeOf } from "../../core/system-errors.js";
import { holdsMostOf, sketchOf } from "../../core/text/sketch.js";
import { fileNameOf, folderOf, foldersAbove, isHidden, isNotePath } from "../../core/vault/paths.js";
import { DISCARD_FOLDERS } from "../../portable/git/keep-out.js";
import { isMissing, statOf } from "../disk/files.js";
import { plainForm } from "./filters.js";
import { leftOutRecord } from "./left-out.js";
import { type LeftOut } from "../../portable/git/records.js";
import { leftOutMessages } from "../../portable/git/messages.js";
import type { Repository } from "./repository.js";
import { submodulesIn } from "./status.js";

/** Comparing is limited, because it runs git for each missing file and reads each candidate. */
const MAX_COMPARED_NOTES = 500;

/**
 * Returns the missing files that the user did not delete: they are offloaded, unreachable, or moved to a place that
 * cannot be committed. `outside` lists the files and folders that are not being committed.
 */
export async function notDeleted(
  repository: Repository,
  head: string,
  missing: string[],
  outside: string[],
): Promise<LeftOut[]> {
  if (missing.length === 0) return [];
  const root = join(repository.top, repository.prefix);
  const earlier = leftOutRecord(repository);
  const [known, committedAt] = [
    new Set(earlier.flatMap(({ path, movedTo }) => [path, movedTo])),
    statOf(join(repository.gitFolder, "index"))?.mtimeMs ?? 0,
  ];
  const places = [...outside, ...(await submodulesIn(repository))].map((path) => path.replace(/\/$/, ""));
  // A file that existed before the last commit is a backup, and not the missing file's new place.
  const others = places
    .flatMap((place) =>
      filesAt(
        root,
        place,
        Math.max(0, ...foldersAbove(place).map((folder) => statOf(join(root, folder))?.ctimeMs ?? 0)),
      ),
    )
    .filter(({ path, changedMs }) => changedMs >= committedAt || known.has(path));
  const entries = others.length > 0 ? await sizedEntries(repository, head) : undefined;
  // Hidden files are matched only by name, because editors' plugins keep old versions there under other names.
  const visible = others.filter(({ path }) => !isHidden(path));
  const notes = visible
    .filter(({ path }) => isNotePath(path))
    .sort((a, b) => b.changedMs - a.changedMs)
    .slice(0, MAX_COMPARED_NOTES);

  const kept: LeftOut[] = [];
  for (const path of missing) {
    const [absence, entry] = [absenceOf(root, path), entries?.get(repository.prefix + path)];
    const suspects = [
      ...others.filter((other) => fileNameOf(other.path) === fileNameOf(path)),
      ...visible.filter(({ size }) => size > 0 && size === entry?.size),
      ...(isNotePath(path) ? notes : []),
    ];
    const movedTo = !absence && entry ? await findAmong(repository, { path, ...entry }, new Set(suspects)) : undefined;
    const cause = absence ?? (movedTo && leftOutMessages.movedOut({ movedTo }));
    if (cause) {
      kept.push({ path, movedTo, reason: leftOutMessages.notDeleted({ cause }) });
    }
  }
  return kept;
}

function absenceOf(root: string, path: string): Message | undefined {
  if (existsSync(join(root, folderOf(path), `.${fileNameOf(path)}.icloud`))) return leftOutMessages.offloaded();
  const link = foldersAbove(path).find((folder) => statOf(join(root, folder))?.isSymbolicLink());
  if (link) return leftOutMessages.behindLink({ link });
  try {
    lstatSync(join(root, path));
    return undefined;
  } catch (error) {
    return isMissing(error) ? undefined : leftOutMessages.unreachable({ cause: causeOf(error) });
  }
}

interface OtherFile {
  path: string;
  size: number;
  /** When the file, or a folder above it, was last written or moved. */
  changedMs: number;
}

function filesAt(root: string, path: string, aboveMs: number): OtherFile[] {
  const stats = DISCARD_FOLDERS.test(path) ? undefined : statOf(join(root, path));
  const changedMs = Math.max(aboveMs, stats?.ctimeMs ?? 0);
  if (!stats?.isDirectory()) return stats?.isFile() ? [{ path, size: stats.size, changedMs }] : [];
  try {
    return readdirSync(join(root, path)).flatMap((name) => filesAt(root, `${path}/${name}`, changedMs));
  } catch {
    return [];
  }
}

async function sizedEntries(
  { git, scope }: Repository,
  head: string,
): Promise<Map<string, { id: string; size: number }>> {
  const lines = (await git.text(["ls-tree", "-r", "-l", "-z", head, ...scope])).matchAll(
    /100\d+ blob (\w+) +(\d+)\t([^\0]+)/g,
  );
  return new Map([...lines].map(([, id, size, path]) => [path!, { id: id!, size: Number(size) }]));
}

/** Finds the file that has the same content or most of its lines. A file too large to compare matches by name or size. */
async function findAmong(
  repository: Repository,
  old: { path: string; id: string; size: number },
  others: Set<OtherFile>,
): Promise<string | undefined> {
  let before: Buffer | undefined;
  for (const { path, size } of others) {
    const isNamesake = fileNameOf(old.path) === fileNameOf(path);
    if (Math.max(size, old.size) > LIMITS.noteBytes) {
      if (isNamesake || size === old.size) return path;
      continue;
    }
    try {
      before ??= await plainForm(repository, old.path, old.id);
      const now = readFileSync(join(repository.top, repository.prefix, path));
      if ((before.length > 0 && before.equals(now)) || holdsMostOf(now.toString(), sketchOf(before.toString()))) {
        return path;
      }
    } catch {
      // If a file with the same name cannot be compared, assume a move, so that nothing is deleted on a guess.
      if (isNamesake) return path;
    }
  }
  return undefined;
}
