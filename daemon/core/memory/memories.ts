import { type Draft, exactText } from "../changes/draft.js";
import { Refusal } from "../refusal.js";
import type { Layout } from "../vault/layout.js";
import { noteNameOf, type VaultPath } from "../vault/paths.js";
import { entriesOf, type PlacedEntry, withEntry, withoutEntry } from "./memory-note.js";

/** The two notes that agents always load: how many characters of entry text each holds, and where the rest goes. */
const ALWAYS_LOADED = {
  MEMORY: { limit: 2200, overflow: "General" },
  USER: { limit: 1375, overflow: "About you" },
};
export type AlwaysLoaded = keyof typeof ALWAYS_LOADED;

export interface Memory extends PlacedEntry {
  path: VaultPath;
}

const sizeOf = (entries: PlacedEntry[]) => entries.reduce((sum, { text }) => sum + [...text].length, 0);

/** The notes under `Memory/`, as one change sees them. */
export class Memories {
  constructor(
    private readonly draft: Draft,
    private readonly layout: Layout,
  ) {}

  pathOf(name: string): VaultPath {
    return `${this.layout.memory}/${name}.md`;
  }

  /** The note of that name in any letter case, since many file systems cannot hold both. */
  async noteNamed(name: string): Promise<VaultPath> {
    const wanted = this.pathOf(name);
    return (
      (await this.draft.notesIn(this.layout.memory)).find((path) => path.toLowerCase() === wanted.toLowerCase()) ??
      wanted
    );
  }

  async all(): Promise<Memory[]> {
    const memories: Memory[] = [];
    for (const path of await this.draft.notesIn(this.layout.memory)) {
      const bytes = await this.draft.bytes(path);
      for (const entry of entriesOf((bytes && exactText(bytes)) ?? "")) memories.push({ ...entry, path });
    }
    return memories;
  }

  /** Puts the item before the first of `followers` that is still in the note, else last. */
  async add(path: VaultPath, item: string, followers: string[] = []): Promise<void> {
    const text = (await this.draft.text(path)) ?? `# ${noteNameOf(path)}\n`;
    const entries = entriesOf(text);
    const next = followers.map((follower) => entries.find((entry) => entry.item === follower)).find(Boolean);
    const added = withEntry(text, item, next);
    if (entriesOf(added).length !== entries.length + 1) {
      throw new Refusal(
        "conflict",
        `${path} ends inside a code block or comment, where a memory would be hidden. Close it and try again.`,
      );
    }
    await this.draft.write(path, added);
  }

  async remove({ path, item }: Pick<Memory, "path" | "item">): Promise<void> {
    const text = (await this.draft.text(path)) ?? "";
    const entry = entriesOf(text).find((each) => each.item === item);
    if (entry) await this.draft.write(path, withoutEntry(text, entry));
  }

  async hasRoom(path: VaultPath, entry: PlacedEntry): Promise<boolean> {
    const limit = Object.entries(ALWAYS_LOADED).find(([name]) => this.pathOf(name) === path)?.[1].limit ?? Infinity;
    return sizeOf([...entriesOf((await this.draft.text(path)) ?? ""), entry]) <= limit;
  }

  /** Moves entries to long-term notes until both limits hold: any that could never fit, then from the top down. */
  async enforceLimits(): Promise<Memory[]> {
    const moved: Memory[] = [];
    for (const [name, { limit, overflow }] of Object.entries(ALWAYS_LOADED)) {
      const path = this.pathOf(name);
      const entries = (await this.all()).filter((memory) => memory.path === path);
      entries.sort((a, b) => Number(sizeOf([b]) > limit) - Number(sizeOf([a]) > limit));
      while (sizeOf(entries) > limit) {
        const leaving = entries.shift()!;
        const longTerm = await this.noteNamed(overflow);
        // A crash may have left it in both notes.
        const isThere = (await this.all()).some((memory) => memory.path === longTerm && memory.item === leaving.item);
        if (!isThere) await this.add(longTerm, leaving.item);
        await this.remove(leaving);
        moved.push({ ...leaving, path: longTerm });
      }
    }
    return moved;
  }
}
