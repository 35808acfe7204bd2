import type { Exposure } from "../../core/changes/plan.js";
import { originalOf } from "../../core/vault/conflict-copy.js";
import type { Layout } from "../../core/vault/layout.js";
import { encryptedAmong } from "./filters.js";
import { isHookRefusal } from "../../portable/git/messages.js";
import { ignoredAmong } from "./ignore-rules.js";
import { leftOut } from "./left-out.js";
import { LocalPlaces } from "./moves/local-places.js";
import type { Repository } from "./repository.js";
import { onceIgnored } from "./sync/once-ignored.js";

export function exposureOf(repository: Repository, layout: Layout): Exposure {
  return {
    keptFromRemote: (paths) => keptFromRemote(repository, layout, paths),
    isEncrypted: async (path) => (await encryptedAmong(repository, [path])).length > 0,
  };
}

/**
 * Returns the paths whose words must not be written into a committed note: files that git ignores or once ignored,
 * files that a hook refused, and encrypted files, unless Notewell's own notes are encrypted too.
 */
async function keptFromRemote(repository: Repository, layout: Layout, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const memory = `${layout.memory}/MEMORY.md`;
  const originals = [...new Set([...paths, ...paths.map(originalOf)])];
  const [ignored, encrypted] = await Promise.all([
    ignoredAmong(repository, originals),
    encryptedAmong(repository, [memory, ...originals]),
  ]);
  const kept = new Set([
    ...ignored.keys(),
    ...onceIgnored(repository),
    ...leftOut(repository).flatMap(({ path, reason }) => (isHookRefusal(reason) ? path : [])),
    ...(encrypted.includes(memory) ? [] : encrypted),
  ]);
  const local = new LocalPlaces(repository);
  await local.follow(paths);
  return new Set(paths.filter((path) => kept.has(path) || kept.has(originalOf(path)) || local.heldAbove(path)));
}
