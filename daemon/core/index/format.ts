import type { DisplayText } from "../i18n.js";
import type { Note } from "../notes/note.js";
import { fingerprint } from "../text/hash.js";
import type { VaultPath } from "../vault/paths.js";
import type { Span } from "./records.js";

/**
 * Increase this when a segment's layout changes, or what goes into it: how notes are parsed, cut into passages or split
 * into terms. Every vault is then indexed again. `test/core/index/format.test.ts` notices most such changes.
 */
export const INDEX_FORMAT = 2;

/** The first record holds the format, and the span of the `Contents`. */
export const HEADER: Span = [0, 3];

/**
 * What is read when a segment is opened. Each file has a row. A note also has consecutive entries: first its label
 * (names and tags), then one for each passage.
 */
export const COLUMNS = [
  // By row. The first two hold a 64-bit number in two words. The last two have one more value, which marks the end.
  "stamps",
  "contentHashes",
  "sizes",
  "flags",
  "firstEntries",
  "detailStarts",
  // By entry. `owners` has the row, and `lengths` the number of terms, which for a label is that of the whole note.
  "owners",
  "lengths",
  /** Twice the date as YYYYMMDD, plus one for a passage of properties. */
  "marks",
  /** Twice the passage's characters of prose, plus one if it was clipped from someone else's text. */
  "substances",
  "passageHashes",
  /** Where each passage's record starts, and one more value for the end. */
  "passageStarts",
  // The rest: each row's `Details` as JSON, two key tables, and where each bucket of the dictionary starts.
  "details",
  "keys",
  "entriesByHash",
  "bucketStarts",
] as const;

export type Columns = Record<(typeof COLUMNS)[number], Uint32Array>;

export interface Contents {
  /** Notewell's own folder, which decides each note's kind and how it is parsed. */
  folder: string;
  paths: VaultPath[];
  columns: Record<keyof Columns, Span>;
  /** The terms that start with each letter from a to z, one to a line. */
  vocabulary: Partial<Record<string, Span>>;
}

/** The bits of a row's flags. The lowest byte holds the note's kind, as an index into `KINDS`. */
export const FLAGS = {
  isNote: 1 << 8,
  isSkipped: 1 << 9,
  isHelp: 1 << 10,
  isInboxRequest: 1 << 11,
  isUntrusted: 1 << 12,
  hasOwnDate: 1 << 13,
  hasCjk: 1 << 14,
};

/** What the index last saw of a file. */
export interface FileRecord {
  path: VaultPath;
  /** A hash of the source's stamp, or one of `STAMPS`. */
  stamp: number;
  /** It is 0 for a file whose text was not read. */
  contentHash: number;
  /** The bytes of text that were indexed. */
  size: number;
  /** Why all or part of it is not indexed. */
  skipped?: DisplayText | undefined;
}

export const STAMPS = {
  /** The file must be read again at the next scan. */
  unsure: -1,
  /** The file can be linked to but is not searched, so its content does not matter. */
  targetOnly: -2,
};

export interface Details {
  note?: Omit<Note, "path" | "passages">;
  skipped?: DisplayText | undefined;
}

/**
 * What a key in the `keys` table stands for. All lead to a row, except `opening`: it leads from a name's first unit to
 * a bit mask of the lengths of the names that start with it.
 */
export type KeyKind = "file" | "link" | "tag" | "name" | "opening";

export const keyOf = (kind: KeyKind, text: string) => fingerprint(kind + text) >>> 0;

/** A date as the number YYYYMMDD. */
export const dayOf = (date: string) => Number(date.replaceAll("-", ""));
