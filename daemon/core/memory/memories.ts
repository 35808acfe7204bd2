import type { Overlay } from "../changes/overlay.js";
import { isConflictCopy } from "../vault/conflict-copy.js";
import { NotewellError } from "../errors.js";
import { keepingLastReading } from "../notes/last-reading.js";
import { projectsOfNote, withClone } from "../projects/project-note.js";
import { holdsIn, isOnlyNamed, nameKeyOf, type Project } from "../projects/project.js";
import { reachOf } from "../projects/reach.js";
import { shortHash } from "../text/hash.js";
import { spliceLines } from "../text/lines.js";
import { ALWAYS_LOADED, type Layout } from "../vault/layout.js";
import { noteNameOf, safeFileName, type VaultPath } from "../vault/paths.js";
import { placeOf, turnsCitedIn } from "./citations.js";
import { writeEntry } from "./entry.js";
import { entriesOf, type PlacedEntry, withItems, withoutEntries } from "./memory-note.js";
import { memoryMessages } from "./messages.js";
import { located, projectsOfEntries } from "./scope.js";

export interface Memory extends PlacedEntry {
  path: VaultPath;
  /** Undefined if the memory holds everywhere. */
  project?: Project | undefined;
}

export const isAlwaysLoaded = (name: string) => Object.hasOwn(ALWAYS_LOADED, name.toUpperCase());

/** Whether this is an always-loaded note or its overflow note. These hold the memories that have no topic. */
export function isCatchAll(path: VaultPath): boolean {
  const names = Object.entries(ALWAYS_LOADED).flatMap(([name, { overflow }]) => [name, overflow]);
  return names.some((name) => name.toLowerCase() === noteNameOf(path).toLowerCase());
}

/** Whether the note's entries are among those that `Memories` finds. */
export function holdsMemories(layout: Layout, path: VaultPath): boolean {
  return (
    (layout.kindOf(path) === "memory" || path === layout.superseded) && /\.md$/i.test(path) && !isConflictCopy(path)
  );
}

const sizeOf = (entries: PlacedEntry[]) => entries.reduce((sum, { text }) => sum + [...text].length, 0);

/** An entry written by hand has no id, so it goes by a hash of its place and words. */
export const idOf = ({ id, path, under, item }: Memory) => id ?? `h-${shortHash(path, under, item)}`;

const readNote = keepingLastReading((text, path) => ({
  name: noteNameOf(path),
  owners: projectsOfNote(text, noteNameOf(path)),
  entries: entriesOf(text).map((entry): Memory => Object.freeze({ ...entry, path })),
}));

/** Callers keep what they work out about a memory, so one that has not changed stays the same object. */
const scoped = new WeakMap<Memory, Memory>();

function inProject(entry: Memory, project: Project | undefined): Memory {
  if (!project) return entry;
  const last = scoped.get(entry)?.project;
  if (last?.name !== project.name || last.keys.join() !== project.keys.join()) {
    scoped.set(entry, Object.freeze({ ...entry, project }));
  }
  return scoped.get(entry)!;
}

/** The notes under `Memory/`, as one change sees them. */
export class Memories {
  constructor(
    private readonly overlay: Overlay,
    private readonly layout: Layout,
  ) {}

  pathOf(name: string): VaultPath {
    return `${this.layout.memory}/${name}.md`;
  }

  /**
   * Finds the note of that name in any letter case, since many file systems cannot hold two names that differ only in
   * case.
   */
  async noteNamed(name: string): Promise<VaultPath> {
    const wanted = this.pathOf(name);
    return (
      (await this.overlay.notesIn(this.layout.memory)).find((path) => path.toLowerCase() === wanted.toLowerCase()) ??
      wanted
    );
  }

  async all(): Promise<Memory[]> {
    const memories: Memory[] = [];
    for (const path of await this.overlay.notesIn(this.layout.memory)) {
      if (!isConflictCopy(path)) memories.push(...(await this.heldIn(path)));
    }
    return memories;
  }

  /** The memories that hold while working in a project: its own, and those that hold everywhere. */
  async holdingIn(project: Project | undefined): Promise<Memory[]> {
    const current = await located(this.overlay, project);
    const names = current ? [nameKeyOf(current.name), ...(current.aliases ?? [])] : [];
    return (await this.all()).flatMap((memory) => {
      // A topic that is named after the project's folder has always been loaded there as the project's own.
      const isNamesake =
        !memory.project && !isCatchAll(memory.path) && names.includes(nameKeyOf(noteNameOf(memory.path)));
      if (isNamesake) return inProject(memory, current);
      return holdsIn(memory.project, current) ? memory : [];
    });
  }

  /** Finds the project's memory note, or starts one under a free name. */
  async noteFor(given: Project): Promise<VaultPath> {
    const { overlay, layout } = this;
    const project = (await located(overlay, given))!;
    const name = safeFileName(project.name) || "Project";
    const plain = await this.noteNamed(name);
    if (isOnlyNamed(project) && !isCatchAll(plain)) return plain;
    const paths = await overlay.notesIn(layout.memory);
    const claim = async (path: VaultPath) => {
      await overlay.write(path, withClone((await overlay.text(path)) ?? `# ${noteNameOf(path)}\n`, project));
      return path;
    };
    // A note of the folder above holds here too, but what is learned here does not belong in it.
    const isOwn = (owner: Project | undefined) => !!owner && holdsIn(owner, { ...project, aliases: [] });
    for (const path of paths.filter((each) => !isConflictCopy(each) && !isCatchAll(each))) {
      const { owners } = readNote((await overlay.textIfAny(path)) ?? "", path);
      if (owners.length === 1 && isOwn(owners[0])) return claim(path);
    }
    const text = await overlay.textIfAny(plain);
    if (text !== undefined && !isCatchAll(plain) && readNote(text, plain).owners.length === 0) {
      // A note without keys is taken over only if its evidence shows that all of it is this project's.
      const held = await this.heldIn(plain);
      if (held.every((memory) => isOwn(memory.project) && !isOnlyNamed(memory.project!))) return claim(plain);
    }
    const qualified = safeFileName(`${name} (${project.owner ?? "project"})`);
    for (let attempt = 0; ; attempt++) {
      const path = attempt === 0 ? plain : await this.noteNamed(attempt === 1 ? qualified : `${qualified} ${attempt}`);
      if (!paths.includes(path) && !isCatchAll(path)) return claim(path);
    }
  }

  /** Each stands under the name of the note that it left, which gives its project. */
  async superseded(): Promise<Memory[]> {
    const projects = new Map<string, Project | undefined>();
    const memories: Memory[] = [];
    for (const entry of await this.heldIn(this.layout.superseded)) {
      const name = safeFileName(entry.under.split(" › ")[0]!);
      if (!projects.has(name)) projects.set(name, (await this.heldIn(this.pathOf(name)))[0]?.project);
      memories.push(inProject(entry, projects.get(name)));
    }
    return memories;
  }

  async supersededIn(project: Project | undefined): Promise<Memory[]> {
    const current = await located(this.overlay, project);
    return (await this.superseded()).filter((memory) => holdsIn(memory.project, current));
  }

  /**
   * Whether a new memory of this project may supersede an old one. Where the old one holds everywhere, the new one is
   * only an exception to it, unless the old one was itself said in this project.
   */
  async mayReplace(old: Memory, project: Project | undefined): Promise<boolean> {
    const current = await located(this.overlay, project);
    if (!current) return true;
    if (old.project) return holdsIn(old.project, current);
    if (reachOf(old.text) === "everywhere") return false;
    for (const { path } of turnsCitedIn(this.layout, old.origin)) {
      const source = await located(this.overlay, (await placeOf(this.overlay, path)).repository);
      if (source && holdsIn(source, current)) return true;
    }
    return false;
  }

  /** Moves a memory to the archive, recording the dates when it was valid and the id of its replacement. */
  async supersede(old: Memory & { id: string }, until: string, successor: string): Promise<void> {
    const origin = `${old.origin ?? "written by hand"}, superseded by ${successor}`;
    const item = writeEntry({ text: old.text, date: old.date ?? until, until, origin, id: old.id });
    await this.add(this.layout.superseded, [item], [noteNameOf(old.path), old.under].filter(Boolean).join(" › "));
    await this.remove(old);
  }

  /** Puts the items under their heading: before the first of `followers` that is still in the note, else last. */
  async add(path: VaultPath, items: string[], under = "", followers: string[] = []): Promise<void> {
    const text = (await this.overlay.text(path)) ?? `# ${noteNameOf(path)}\n`;
    const entries = entriesOf(text);
    const next = entries.find((entry) => entry.under === under && followers.includes(entry.item));
    const added = withItems(text, items.join("\n"), under, next);
    if (entriesOf(added).length !== entries.length + items.length) {
      throw new NotewellError("conflict", memoryMessages.endsInsideCode({ path }));
    }
    await this.overlay.write(path, added);
  }

  async remove({ path, item, under }: Memory): Promise<void> {
    const text = (await this.overlay.text(path)) ?? "";
    const entry = entriesOf(text).find((each) => each.item === item && each.under === under);
    if (entry) await this.overlay.write(path, withoutEntries(text, [entry]));
  }

  async rewrite({ path, item, under }: Memory, next: string): Promise<void> {
    const text = (await this.overlay.text(path)) ?? "";
    const entries = entriesOf(text);
    const entry = entries.find((each) => each.item === item && each.under === under);
    if (!entry) return;
    const edited = spliceLines(text, entry.start, entry.end, `${next}\n`);
    if (entriesOf(edited).length !== entries.length) {
      throw new NotewellError("conflict", memoryMessages.endsInsideCode({ path }));
    }
    await this.overlay.write(path, edited);
  }

  async hasRoom(path: VaultPath, entry: PlacedEntry): Promise<boolean> {
    const limit = Object.entries(ALWAYS_LOADED).find(([name]) => this.pathOf(name) === path)?.[1].limit ?? Infinity;
    return sizeOf([...entriesOf((await this.overlay.text(path)) ?? ""), entry]) <= limit;
  }

  /**
   * Tracks the space left in the always-loaded notes. `take` reserves space for a text, and returns the note that it
   * goes to.
   */
  async roomLeft(): Promise<{ take(note: string, text: string): string }> {
    const left = new Map<string, { size: number; overflow: string }>();
    for (const [name, { limit, overflow }] of Object.entries(ALWAYS_LOADED)) {
      left.set(name, { size: limit - sizeOf(await this.heldIn(this.pathOf(name))), overflow });
    }
    return {
      take(note, text) {
        const room = left.get(note.toUpperCase());
        if (room && room.size < [...text].length) return room.overflow;
        if (room) room.size -= [...text].length;
        return note;
      },
    };
  }

  /**
   * Moves entries to long-term notes until both limits are met. Entries too long to ever fit go first, then the rest
   * from the top down, and `newest` goes last.
   */
  async enforceLimits(newest?: string): Promise<Memory[]> {
    const notes = await this.overlay.notesIn(this.layout.memory);
    let moved: Memory[] = [];
    for (const [name, { limit, overflow }] of Object.entries(ALWAYS_LOADED)) {
      const path = this.pathOf(name);
      const entries = notes.includes(path) ? await this.heldIn(path) : [];
      let size = sizeOf(entries);
      const turn = (entry: Memory) =>
        sizeOf([entry]) > limit ? -1 : Number(newest !== undefined && entry.id === newest);
      const leaving: Memory[] = [];
      for (const entry of entries.sort((a, b) => turn(a) - turn(b))) {
        if (size <= limit) break;
        leaving.push(entry);
        size -= sizeOf([entry]);
      }
      if (leaving.length > 0) moved = moved.concat(await this.move(leaving, path, await this.noteNamed(overflow)));
    }
    return moved;
  }

  async heldIn(path: VaultPath): Promise<Memory[]> {
    const note = readNote((await this.overlay.textIfAny(path)) ?? "", path);
    if (isCatchAll(path) || path === this.layout.superseded) return [...note.entries];
    const projects = await projectsOfEntries(this.overlay, this.layout, note);
    return note.entries.map((entry, at) => inProject(entry, projects[at]));
  }

  private async move(entries: Memory[], from: VaultPath, to: VaultPath): Promise<Memory[]> {
    // A crash may have left some entries in both notes.
    const there = new Set(entriesOf((await this.overlay.text(to)) ?? "").map(({ under, item }) => under + item));
    const arriving = entries.filter(({ under, item }) => !there.has(under + item));
    for (const under of new Set(arriving.map((entry) => entry.under))) {
      await this.add(
        to,
        arriving.filter((entry) => entry.under === under).map(({ item }) => item),
        under,
      );
    }
    await this.overlay.write(from, withoutEntries((await this.overlay.text(from))!, entries));
    return entries.map((entry) => ({ ...entry, path: to }));
  }
}
