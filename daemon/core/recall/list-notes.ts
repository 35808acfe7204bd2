import type { Catalog } from "../index/catalog.js";
import type { IndexedNote } from "../index/indexed-note.js";
import type { Kind } from "../vault/layout.js";
import type { Filters } from "./filters.js";
import { resultFor } from "./results.js";
import type { RecallResult } from "./schemas.js";

const BY_KIND: Partial<Record<Kind, number>> = { conversation: 1, thought: 0.8, memory: 0.7 };
const WORDLESS = 0.1;

interface Opening {
  note: IndexedNote;
  at: number;
}

/**
 * The opening of each note that passes the filters: conversations, thoughts and memories first, and then the newest. It answers a query with no
 * subject, such as "what did we talk about yesterday?" or "tag:book".
 */
export function listNotes(catalog: Catalog, filters: Filters, limit: number, reason: string): Promise<RecallResult[]> {
  const openingOf = (note: IndexedNote) => {
    const wanted = [...note.passageHashes().keys()].filter((at) => filters.isInPeriod(note, at));
    return wanted.find((at) => note.proseAt(at) > 0) ?? wanted[0]!;
  };
  const { until } = filters;
  // A note that came in an import or a copy only looks new, so it comes after those that are known to be.
  const byRecency = (a: Opening, b: Opening) =>
    Number(b.note.isDatedAt(b.at, until)) - Number(a.note.isDatedAt(a.at, until)) ||
    b.note.dayAt(b.at, until) - a.note.dayAt(a.at, until);
  const openings = catalog
    .notesWhere(filters.admits)
    .map((note) => ({ note, at: openingOf(note) }))
    .map(({ note, at }) => ({ note, at, score: note.proseAt(at) === 0 ? WORDLESS : (BY_KIND[note.kind] ?? 0.5) }))
    .sort((a, b) => b.score - a.score || byRecency(a, b) || (a.note.path < b.note.path ? 1 : -1))
    .slice(0, limit);
  const why = [{ route: "keyword" as const, detail: reason }];
  return Promise.all(
    openings.map(async ({ note, at, score }) => resultFor(note, await note.passage(at), score, why, until)),
  );
}
