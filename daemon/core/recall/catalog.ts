import { LinkGraph } from "../links/graph.js";
import type { Note } from "../notes/note.js";
import type { Layout } from "../vault/layout.js";
import type { VaultPath } from "../vault/paths.js";
import { type IndexedNote, KeywordIndex, type SavedNote } from "./keywords.js";
import { NameIndex } from "./names.js";

/**
 * Everything known of a vault's notes, kept in step: their words, names and links.
 * Changes are generators, so that a host can answer queries between steps. Run one change at a time.
 */
export class Catalog {
  readonly notes = new Map<VaultPath, IndexedNote>();
  readonly keywords = new KeywordIndex();
  readonly names = new NameIndex();
  readonly graph = new LinkGraph();

  constructor(readonly layout: Layout) {}

  /** The old version answers queries until the new one is whole. */
  *put(note: Note): Generator<void, void> {
    const old = this.notes.get(note.path);
    const indexed = yield* this.keywords.add(note);
    if (old) this.names.remove(old.note);
    this.list(indexed);
    if (old) yield* this.keywords.remove(old);
  }

  /** An attachment, or a note that is excluded or unreadable: links can lead to it, but it is not searched. */
  *putTarget(path: VaultPath): Generator<void, void> {
    yield* this.remove(path);
    this.graph.set(path);
  }

  *remove(path: VaultPath): Generator<void, void> {
    const old = this.notes.get(path);
    this.graph.remove(path);
    if (!old) return;
    this.notes.delete(path);
    this.names.remove(old.note);
    yield* this.keywords.remove(old);
  }

  restore(saved: SavedNote): void {
    this.list(this.keywords.restore(saved));
  }

  private list(indexed: IndexedNote): void {
    const { note } = indexed;
    // Deleted first, so that notes stay in the order of their entries.
    this.notes.delete(note.path);
    this.notes.set(note.path, indexed);
    this.names.add(note);
    this.graph.set(note.path, note.links);
  }
}
