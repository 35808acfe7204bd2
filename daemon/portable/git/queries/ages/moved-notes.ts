import type { VaultPath } from "../../../../core/vault/paths.js";
import type { HistoryTable } from "./history-table.js";
import { type AgeSource, hasLines } from "./source.js";

/** More notes than this are left for git to follow, once their move is committed. */
export const MAX_MOVED = 2000;

const textLines = (lines: string[]) => [...new Set(lines)].filter((line) => line.trim() !== "");

/**
 * Gives a note that git does not know the history of a deleted one, if that held at least half of its lines. Git follows
 * a move by the same rule, but only once it is committed.
 */
export async function followMoves(
  source: AgeSource,
  table: HistoryTable,
  deleted: VaultPath[],
  unknown: VaultPath[],
  linesOf: (path: VaultPath) => Promise<string[]>,
): Promise<void> {
  const gone = deleted.flatMap((path) => {
    const blob = hasLines(path) && table.get(path)?.blob;
    return blob ? { path, blob } : [];
  });
  if (gone.length === 0 || gone.length > MAX_MOVED) return;
  // A line that several of them have, as from a template, points to none.
  const holders = new Map<string, VaultPath | undefined>();
  const texts = source.readVersions(gone);
  for (const { path } of gone) {
    for (const line of textLines((await texts.next()).value ?? [])) {
      holders.set(line, holders.has(line) ? undefined : path);
    }
  }
  for (const path of unknown) {
    const lines = textLines(await linesOf(path)).filter((line) => !holders.has(line) || holders.get(line));
    const shared = new Map<VaultPath, number>();
    for (const holder of lines.flatMap((line) => holders.get(line) ?? [])) {
      shared.set(holder, (shared.get(holder) ?? 0) + 1);
    }
    const [from] = [...shared].find(([, count]) => 2 * count >= lines.length) ?? [];
    if (from) table.set(path, structuredClone(table.get(from)));
  }
}
