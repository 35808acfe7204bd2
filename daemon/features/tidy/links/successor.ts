import { readProperties } from "../../../core/notes/properties.js";
import { decode } from "../../../core/text/encodings.js";
import { linesOf } from "../../../core/text/lines.js";
import { readingLength } from "../../../core/text/script.js";
import type { Kind } from "../../../core/vault/layout.js";
import { isNotePath, isPdfPath, type VaultPath } from "../../../core/vault/paths.js";
import type { TidyDeps } from "../deps.js";
import type { Move } from "../platform.js";
import { areOtherDays } from "./trails.js";

const MIN_LENGTH = 40;
const QUERY_LENGTH = 600;
const CANDIDATES = 8;
/** A conversation or a digest may quote a note, but never takes its place. */
const WRITTEN: Kind[] = ["note", "canvas", "thought", "book", "article"];

export type SuccessorDeps = Pick<TidyDeps, "index" | "platform" | "openView">;

const lengthOf = (lines: string[]) => readingLength(lines.join(""));

function bodyLinesOf(text: string): string[] {
  const lines = linesOf(text);
  const body = lines.slice(readProperties(lines).lineCount).map((line) => line.trim());
  return [...new Set(body)].filter((line) => line !== "" && !/^#+ /.test(line));
}

/**
 * Finds the one file that took over from a deleted one. Git sees no rename if the copy and the deletion were committed
 * apart, or if a note was pasted into a longer one.
 */
export async function successorOf({ index, platform, openView }: SuccessorDeps, move: Move) {
  const only = (paths: readonly VaultPath[]) => (paths.length === 1 ? paths[0] : undefined);
  if (!isNotePath(move.from)) return only((await index.resolver()).named(move.from));

  const bytes = await platform.contentBefore(move);
  const lines = bodyLinesOf((bytes && decode(bytes).text) ?? "");
  if (lengthOf(lines) < MIN_LENGTH) return undefined;
  const longestFirst = lines.toSorted((a, b) => b.length - a.length);
  const query = longestFirst.join("\n").slice(0, QUERY_LENGTH);
  const { results } = await index.recallByWords({ query, limit: CANDIDATES, routes: ["keyword"], kinds: WRITTEN });
  const overlay = openView().overlay();
  const holders: VaultPath[] = [];
  for (const path of new Set(results.map((result) => result.path))) {
    if (isPdfPath(path) || areOtherDays(move.from, path)) continue;
    const held = new Set(bodyLinesOf((await overlay.readable(path)) ?? ""));
    if (2 * lengthOf(lines.filter((line) => held.has(line))) > lengthOf(lines)) holders.push(path);
  }
  return only(holders);
}
