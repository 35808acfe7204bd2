import { keyWords, similarity } from "../../../core/gate/wording.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import { readSkillFile } from "../../../core/skills/skill.js";
import { comparableText } from "../../../core/text/encodings.js";
import type { Layout } from "../../../core/vault/layout.js";
import { fileNameOf, folderOf, type VaultPath } from "../../../core/vault/paths.js";
import type { AddedOrDeletedFile, SkillsPlatform } from "../platform.js";
import type { HistoryDeps } from "./skill-files.js";

/** A skill's folder was renamed, archived, restored or put into a category. */
export interface SkillMove {
  from: VaultPath;
  to: VaultPath;
  /** Absent while the move is not committed. */
  commit?: string;
  /** The move had happened by this time, in milliseconds. */
  time: number;
}

interface Candidate {
  folder: VaultPath;
  read(): Promise<string>;
}

const MIN_SIMILARITY = 0.6;

/** Telling a move takes reading files from git, so a daemon does it once for each commit. */
const cache = new WeakMap<SkillsPlatform, { folder: string; byCommit: Map<string, SkillMove[]> }>();

/** Lists the moves, oldest first. `skills` are those that exist now, whose last move may not be committed yet. */
export async function skillMoves(
  { history, platform }: HistoryDeps,
  layout: Layout,
  skills: Skill[],
): Promise<SkillMove[]> {
  const head = await history.head();
  if (!head) return [];
  const committed = await committedMoves(platform, layout, head);
  const deleted = candidatesIn(await platform.uncommittedDeletions(head, skillFolders(layout)), layout, "deleted");
  const added: Candidate[] = [];
  for (const { path, text } of deleted.length > 0 ? skills : []) {
    if (!(await platform.hasFile(head, path))) {
      added.push({ folder: folderOf(path), read: () => Promise.resolve(text) });
    }
  }
  return [...committed, ...(await pairUp(deleted, added)).map((move) => ({ ...move, time: Date.now() }))];
}

export const skillFolders = ({ skills, archivedSkills }: Layout) => [skills, archivedSkills];

async function committedMoves(platform: SkillsPlatform, layout: Layout, head: string): Promise<SkillMove[]> {
  const known = cache.get(platform)?.folder === layout.folder ? cache.get(platform)?.byCommit : undefined;
  const byCommit = new Map<string, SkillMove[]>();
  for (const { commit, seconds, files } of await platform.additionsAndDeletions(skillFolders(layout), head)) {
    const found = async () => {
      const pairs = await pairUp(candidatesIn(files, layout, "deleted"), candidatesIn(files, layout, "added"));
      return pairs.map((move) => ({ ...move, commit, time: (seconds + 1) * 1000 }));
    };
    byCommit.set(commit, known?.get(commit) ?? (await found()));
  }
  cache.set(platform, { folder: layout.folder, byCommit });
  return [...byCommit.values()].flat();
}

function candidatesIn(files: AddedOrDeletedFile[], layout: Layout, status: AddedOrDeletedFile["status"]): Candidate[] {
  return files
    .filter((file) => file.status === status && layout.skillOf(file.path))
    .map((file) => {
      let text: Promise<string> | undefined;
      return { folder: folderOf(file.path), read: () => (text ??= file.read().then(comparableText)) };
    });
}

/** Git's rename detection is no use here, because it compares stored bytes, and encryption changes all of them after any edit. */
async function pairUp(deleted: Candidate[], added: Candidate[]): Promise<Pick<SkillMove, "from" | "to">[]> {
  const pairs: { from: VaultPath; to: VaultPath; score: number }[] = [];
  for (const old of deleted) {
    const sameName = added.find(({ folder }) => fileNameOf(folder) === fileNameOf(old.folder));
    for (const each of sameName ? [sameName] : added) {
      const score = sameName ? 2 : skillSimilarity(await old.read(), await each.read());
      if (score >= MIN_SIMILARITY) pairs.push({ from: old.folder, to: each.folder, score });
    }
  }
  const moves: Pick<SkillMove, "from" | "to">[] = [];
  for (const { from, to } of pairs.sort((a, b) => b.score - a.score)) {
    if (!moves.some((move) => move.from === from || move.to === to)) moves.push({ from, to });
  }
  return moves;
}

function skillSimilarity(a: string, b: string): number {
  const [one, other] = [readSkillFile(a), readSkillFile(b)];
  if (one.version === other.version) return 1.5;
  return similarity(keyWords(`${one.description}\n${one.body}`), keyWords(`${other.description}\n${other.body}`));
}

/**
 * The present name of the skill that had `name` at `time`. A device that has not synced goes on using an old
 * name, so later times count too, unless another skill has taken that name.
 */
export function presentName(moves: SkillMove[], skills: Skill[], name: string, time: number): string {
  return moves.reduce((current, move) => {
    if (fileNameOf(move.from) !== current) return current;
    const isReused = time > move.time && skills.some((skill) => skill.name === current);
    return isReused ? current : fileNameOf(move.to);
  }, name);
}

/** Every folder that the skill has been in. */
export function foldersOf(moves: SkillMove[], { path }: Skill): VaultPath[] {
  const folders = new Set([folderOf(path)]);
  for (const { from, to } of moves.toReversed()) if (folders.has(to)) folders.add(from);
  return [...folders];
}
