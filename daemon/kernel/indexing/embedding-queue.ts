import type { Catalog } from "../../core/index/catalog.js";
import type { IndexedNote } from "../../core/index/indexed-note.js";
import { ENOUGH_PROSE } from "../../core/index/substance.js";
import type { PassagePlace } from "../../core/recall/candidates.js";
import type { VaultPath } from "../../core/vault/paths.js";

export type FindCandidates = (catalog: Catalog) => Promise<PassagePlace[]>;

interface Vectors {
  has(hash: number): boolean;
}

/**
 * Decides which passage is embedded next. Embedding a large vault takes hours, and this order makes search by meaning
 * useful in the first minutes: the latest query's candidates, then notes that were just saved, then one passage of
 * every note, and then the rest.
 */
export class EmbeddingQueue {
  private findCandidates: FindCandidates | undefined;
  private isEveryNoteWanted = false;
  // These are stacks: the last item is taken first.
  private candidates: PassagePlace[] = [];
  private readonly changed: VaultPath[] = [];
  private untouched: VaultPath[] = [];
  private unfinished: VaultPath[] = [];

  /** Candidates do not count, because a candidate with no vector is also in one of the other lists. */
  get isEmpty(): boolean {
    return !this.isEveryNoteWanted && this.changed.length + this.untouched.length + this.unfinished.length === 0;
  }

  addEveryNote(): void {
    this.isEveryNoteWanted = true;
  }

  addChanged(path: VaultPath): void {
    // With no backlog, the last query's candidates were all embedded, so searching for them would be wasted.
    if (this.isEmpty) this.findCandidates = undefined;
    this.changed.push(path);
  }

  clear(): void {
    this.isEveryNoteWanted = false;
    for (const stack of [this.candidates, this.changed, this.untouched, this.unfinished]) stack.length = 0;
  }

  /** The search runs only if there is something to embed. */
  prefer(findCandidates: FindCandidates): void {
    this.findCandidates = findCandidates;
  }

  /** Gives nothing if the item that it looked at was already done. Call it again until the queue is empty. */
  async next(catalog: Catalog, vectors: Vectors): Promise<{ note: IndexedNote; at: number } | undefined> {
    if (this.isEveryNoteWanted) this.listBacklog(catalog, vectors);
    if (this.isEmpty) return undefined;
    const find = this.findCandidates;
    this.findCandidates = undefined;
    // A query that is refused, for a bad filter, has no candidates.
    if (find) this.candidates = (await find(catalog).catch(() => [])).reverse();

    const candidate = this.candidates.pop();
    const stack = [this.changed, this.untouched, this.unfinished].find((paths) => paths.length > 0)!;
    const note = catalog.note(candidate?.path ?? stack.at(-1)!);
    const missing = note ? missingIn(note, vectors) : [];
    if (candidate) return note && missing.includes(candidate.at) ? { note, at: candidate.at } : undefined;
    if (!note || missing.length === 0 || (stack === this.untouched && missing.length < note.passageCount)) {
      stack.pop();
      return undefined;
    }
    const saysSomething = (at: number) => note.proseAt(at) >= ENOUGH_PROSE;
    return { note, at: missing.find(saysSomething) ?? missing[0]! };
  }

  /** The user's notes come before conversations and PDFs, and newer before older. */
  private listBacklog(catalog: Catalog, vectors: Vectors): void {
    this.isEveryNoteWanted = false;
    this.unfinished = catalog
      .notesWhere((note) => note.passageHashes().some((hash) => !vectors.has(hash)))
      .map(({ path, kind, date }) => ({ path, rank: `${Number(kind !== "conversation" && kind !== "pdf")} ${date}` }))
      .sort((a, b) => (a.rank < b.rank ? -1 : Number(a.rank > b.rank)))
      .map(({ path }) => path);
    this.untouched = [...this.unfinished];
  }
}

function missingIn(note: IndexedNote, vectors: Vectors): number[] {
  return [...note.passageHashes()].flatMap((hash, at) => (vectors.has(hash) ? [] : at));
}
