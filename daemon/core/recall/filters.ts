import type { Catalog } from "../index/catalog.js";
import { dayOf } from "../index/format.js";
import type { IndexedNote } from "../index/indexed-note.js";
import type { Kind } from "../vault/layout.js";
import { isWithin, toVaultPath } from "../vault/paths.js";
import type { RecallRequest } from "./schemas.js";

export interface Filters {
  admits: (note: IndexedNote) => boolean;
  admitsPassage: (note: IndexedNote, passage: number) => boolean;
  isInPeriod: (note: IndexedNote, passage: number) => boolean;
  /** The period's last day, as the number YYYYMMDD. */
  until: number;
}

/**
 * These kinds are searched only on request, because feeds, proposals and archived notes would be mistaken for the
 * user's current notes.
 */
const ONLY_WHEN_ASKED: Kind[] = ["feed", "review", "archive"];

/** `scope` narrows the search further, by what the query itself says. */
export function filtersOf(
  request: RecallRequest,
  catalog: Catalog,
  scope?: Omit<Filters, "isInPeriod" | "until">,
): Filters {
  const pathsOf = (given: string[] = []) => given.map((path) => toVaultPath(path).toLowerCase());
  const [excluded, folders] = [pathsOf(request.exclude).filter(Boolean), pathsOf(request.folders)];
  const tags = (request.tags ?? []).map((tag) => tag.replace(/^#/, "").normalize("NFC").toLowerCase());
  const tagged = new Set(tags.flatMap((tag) => catalog.tagged(tag)));
  const { kinds = [] } = request;
  const [since, until] = [request.since ? dayOf(request.since) : 0, request.until ? dayOf(request.until) : Infinity];
  const isUnder =
    ({ path }: IndexedNote) =>
    (place: string) =>
      isWithin(path.toLowerCase(), place) || path.toLowerCase() === `${place}.md`;
  const isOfKind = (kind: Kind) =>
    kinds.length > 0 ? kinds.includes(kind) : folders.length > 0 || !ONLY_WHEN_ASKED.includes(kind);
  const isInPeriod = (note: IndexedNote, passage: number) => {
    const day = note.dayAt(passage, until);
    return day >= since && day <= until;
  };
  const hasPassageInPeriod = (note: IndexedNote) => {
    for (let at = 0; at < note.passageCount; at++) if (isInPeriod(note, at)) return true;
    return false;
  };

  return {
    admits: (note) =>
      !note.isHelp &&
      isOfKind(note.kind) &&
      (tags.length === 0 || tagged.has(note)) &&
      hasPassageInPeriod(note) &&
      (excluded.length === 0 || !excluded.some(isUnder(note))) &&
      (folders.length === 0 || folders.some(isUnder(note))) &&
      (scope?.admits(note) ?? true),
    admitsPassage: scope?.admitsPassage ?? (() => true),
    isInPeriod,
    until,
  };
}
