import type { Skill } from "../../../core/skills/skill-store.js";
import type { Layout } from "../../../core/vault/layout.js";
import { folderOf, foldersAbove, isWithin, type VaultPath } from "../../../core/vault/paths.js";
import type { Commit } from "../../../kernel/ports/history.js";
import type { HistoryDeps } from "./skill-files.js";
import { foldersOf, skillFolders, skillMoves } from "./skill-moves.js";

/** A commit that touched a skill, with the folder that the skill was in afterwards. */
export interface SkillCommit {
  commit: Commit;
  folder: VaultPath;
}

/** Reads the history of all skills at once. The function that it returns lists the commits of one, oldest first. */
export async function skillCommits(
  deps: HistoryDeps,
  layout: Layout,
  skills: Skill[],
): Promise<(skill: Skill) => SkillCommit[]> {
  const moves = await skillMoves(deps, layout, skills);
  const commits = await deps.platform.commitsTouching(skillFolders(layout));
  const positions = new Map<VaultPath, Set<number>>();
  for (const [at, { paths }] of commits.entries()) {
    for (const folder of paths.flatMap(foldersAbove)) {
      positions.set(folder, (positions.get(folder) ?? new Set()).add(at));
    }
  }
  const cameFrom = (to: VaultPath, commit?: string) =>
    moves.find((move) => move.to === to && move.commit === commit)?.from ?? to;

  return (skill) => {
    const touching = new Set(foldersOf(moves, skill).flatMap((folder) => [...(positions.get(folder) ?? [])]));
    let folder = cameFrom(folderOf(skill.path));
    const found = [];
    for (const commit of [...touching].sort((a, b) => b - a).map((at) => commits[at]!)) {
      // Another skill moved out of this folder here, so the earlier commits are that skill's.
      if (moves.some((move) => move.from === folder && move.commit === commit.hash)) break;
      if (commit.paths.some((path) => isWithin(path, folder))) found.push({ commit, folder });
      folder = cameFrom(folder, commit.hash);
    }
    return found.reverse();
  };
}
