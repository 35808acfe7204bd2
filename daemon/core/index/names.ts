import QuickLRU from "quick-lru";
import type { Note } from "../notes/note.js";
import { isFunctionWords, unitsOf } from "../recall/terms.js";
import { noteNameOf, type VaultPath } from "../vault/paths.js";

const MAX_NAME_LENGTH = 30;
const MAX_CACHED = 2000;
/** "Dune (novel)" and "Dune - Frank Herbert" are both spoken of as "Dune". */
const QUALIFIER = /\s*[(（][^()（）]*[)）]$| [-–—] .*$/;

/** Many people start a note's name with an emoji, and never type it in a sentence. */
const ORNAMENT = /\p{Extended_Pictographic}|\u200d|\ufe0f/gu;

export interface Mention {
  path: VaultPath;
  /** The title or alias that appears in the text. */
  name: string;
  /** How often it appears by itself, and not as part of a longer name. */
  alone: number;
  /** True if the name is the note's name without its qualifier. */
  isShortened: boolean;
  /** How many notes answer to this name. */
  namesakes: number;
}

type Naming = Pick<Mention, "path" | "name" | "isShortened">;

type Named = Pick<Note, "path" | "title" | "aliases">;

/** The names that a note answers to, each under its key: its units, joined by spaces. */
export function namingsOf(note: Named): Map<string, Naming> {
  const names = [...new Set([noteNameOf(note.path), note.title, ...note.aliases])];
  const namings = new Map<string, Naming>();
  const add = (name: string, isShortened: boolean) => {
    const units = unitsOf(name);
    const key = units.join(" ");
    if (units.length > MAX_NAME_LENGTH || !/\p{L}/u.test(key) || namings.has(key)) return;
    namings.set(key, { path: note.path, name, isShortened });
  };
  for (const name of names) add(name, false);
  for (const name of names) if (name.search(ORNAMENT) !== -1) add(name.replace(ORNAMENT, "").trim(), false);
  for (const name of names) if (QUALIFIER.test(name)) add(name.replace(QUALIFIER, ""), true);
  return namings;
}

export interface NameSource {
  /** A bit mask with at least the lengths, in units, of the names that start with this unit. */
  nameLengths(unit: string): number;
  /** At least the notes that have a name with this key. */
  named(key: string): Named[];
}

/** Finds the notes whose title or alias appears in a text, like Obsidian's "unlinked mentions" but with stemming. */
export class NameIndex {
  private readonly cache = new QuickLRU<string, Naming[]>({ maxSize: MAX_CACHED });

  constructor(private readonly source: NameSource) {}

  /** Call this whenever a note is added, changed or removed. */
  clearCache(): void {
    this.cache.clear();
  }

  mentionsIn(text: string): Mention[] {
    const units = unitsOf(text);
    const counts = new Map<string, number>();
    let coveredUntil = 0;
    units.forEach((unit, start) => {
      const lengths = this.source.nameLengths(unit);
      for (let length = Math.min(31 - Math.clz32(lengths), units.length - start); length > 0; length--) {
        if (!(lengths & (1 << length))) continue;
        const key = units.slice(start, start + length).join(" ");
        if (this.namingsFor(key).length === 0) continue;
        counts.set(key, (counts.get(key) ?? 0) + Number(start + length > coveredUntil));
        coveredUntil = Math.max(coveredUntil, start + length);
      }
    });
    return [...counts].flatMap(([key, alone]) => {
      const namings = this.namingsFor(key).filter(({ name }) => !isFunctionWords(name));
      return namings.map((naming) => ({ ...naming, alone, namesakes: namings.length }));
    });
  }

  private namingsFor(key: string): Naming[] {
    const known = this.cache.get(key);
    if (known) return known;
    const namings = this.source.named(key).flatMap((note) => namingsOf(note).get(key) ?? []);
    // They are sorted, because the order of rows depends on when each note was indexed.
    if (namings.length > 0) {
      this.cache.set(
        key,
        namings.sort((a, b) => (a.path < b.path ? -1 : 1)),
      );
    }
    return namings;
  }
}
