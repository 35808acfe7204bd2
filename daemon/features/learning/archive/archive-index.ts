import { isConflictCopy } from "../../../core/vault/conflict-copy.js";
import type { Layout } from "../../../core/vault/layout.js";
import { noteNameOf, type VaultPath } from "../../../core/vault/paths.js";
import { Pace } from "../../../kernel/pace.js";
import type { Files } from "../../../kernel/ports/files.js";
import type { State, StateFile } from "../../../kernel/ports/state.js";
import type { LedgerPosition, TurnLedger } from "../platform.js";
import { type NoteSummary, savedSummaries, summarise } from "./note-summary.js";

interface IndexedConversation extends Omit<NoteSummary, "turns"> {
  path: VaultPath;
  size: number;
  turns: string[];
}

/** Reading a few notes again costs the next process less than saving every summary after each change. */
const MAX_UNSAVED = 20;
/** Starts a ledger line for a turn that was rewound. Unlike a deleted turn, it may be archived again. */
const REWOUND = "-";

/** Which turns the archive holds, and which it once held. It needs no search index, so a huge export does not build one. */
export class ArchiveIndex {
  private readonly notes = new Map<VaultPath, IndexedConversation>();
  private readonly noteByTurn = new Map<string, VaultPath>();
  private latest = new Map<string, IndexedConversation>();
  private names = new Set<string>();
  private removed = new Set<string>();
  private ledgerEnd: LedgerPosition | undefined;
  private readonly saved: StateFile<{ notes: Record<VaultPath, NoteSummary> }>;

  constructor(
    private readonly files: Pick<Files, "scan" | "read">,
    private readonly ledger: TurnLedger,
    state: State,
  ) {
    this.saved = state.open("learning/archive", savedSummaries);
  }

  /** Reads the notes that have changed since this process, or an earlier one, last read them. */
  async refresh(layout: Layout): Promise<void> {
    const files = await this.files.scan(layout.conversations);
    const changed = [...this.notes.values()].filter(({ path, stamp }) => files.get(path)?.stamp !== stamp);
    // If reading a note fails, the next refresh cannot tell which turns went, so it must read the whole ledger.
    const { ledgerEnd } = this;
    this.ledgerEnd = undefined;
    for (const { path, turns } of changed) {
      this.notes.delete(path);
      for (const id of turns) if (this.noteByTurn.get(id) === path) this.noteByTurn.delete(id);
    }
    const saved = this.saved.read().notes;
    const pace = new Pace();
    for (const [path, { stamp, size }] of files) {
      if (this.notes.has(path) || !/\.md$/i.test(path) || isConflictCopy(path)) continue;
      const summary = saved[path]?.stamp === stamp ? saved[path] : await this.read(path, stamp);
      if (!summary) continue;
      const turns = summary.turns.split(" ").filter(Boolean);
      this.notes.set(path, { ...summary, path, size, turns });
      for (const id of turns) this.noteByTurn.set(id, path);
      if (pace.isDue) await pace.pause();
    }
    this.indexNames();
    const hasLostTurns = changed.some(({ turns }) => turns.some((id) => !this.noteByTurn.has(id)));
    this.readLedger(hasLostTurns ? undefined : ledgerEnd);
    this.saveIfBehind(saved);
  }

  private async read(path: VaultPath, stamp: string): Promise<NoteSummary | undefined> {
    const bytes = await this.files.read(path);
    return bytes && summarise(path, stamp, bytes);
  }

  private indexNames(): void {
    [this.latest, this.names] = [new Map<string, IndexedConversation>(), new Set<string>()];
    for (const note of this.notes.values()) {
      const [name, other] = [noteNameOf(note.path), this.latest.get(note.key)];
      if (!other || BY_NAME.compare(name, noteNameOf(other.path)) >= 0) this.latest.set(note.key, note);
      this.names.add(name.toLowerCase());
    }
  }

  private readLedger(after: LedgerPosition | undefined): void {
    const { lines, isWhole, end } = this.ledger.read(after);
    if (isWhole) this.removed = new Set();
    for (const line of lines) {
      if (line.startsWith(REWOUND)) this.removed.delete(line.slice(REWOUND.length));
      else if (!this.noteByTurn.has(line)) this.removed.add(line);
    }
    this.ledgerEnd = end;
  }

  private saveIfBehind(saved: Record<VaultPath, NoteSummary>): void {
    const notes = [...this.notes.values()];
    const unsaved = notes.filter(({ path, stamp }) => saved[path]?.stamp !== stamp).length;
    // The name of a deleted note is not kept, since it comes from the conversation's words.
    if (unsaved < MAX_UNSAVED && Object.keys(saved).every((path) => this.notes.has(path))) return;
    const summaries = notes.map(({ path, stamp, key, isUtf8, isOffRecord, turns }) => {
      return [path, { stamp, key, isUtf8, isOffRecord, turns: turns.join(" ") }] as const;
    });
    this.saved.update((record) => (record.notes = Object.fromEntries(summaries)));
  }

  noteHolding(turn: string): VaultPath | undefined {
    return this.noteByTurn.get(turn);
  }

  noteAt(path: VaultPath): IndexedConversation | undefined {
    return this.notes.get(path);
  }

  /** True if the turn was archived on this device, and then undone or deleted. */
  wasRemoved(turn: string): boolean {
    return this.removed.has(turn) && !this.noteByTurn.has(turn);
  }

  latestOf(key: string): IndexedConversation | undefined {
    return this.latest.get(key);
  }

  freeName(wanted: string): string {
    for (let attempt = 1; ; attempt++) {
      const name = attempt === 1 ? wanted : `${wanted} ${attempt}`;
      if (!this.names.has(name.toLowerCase())) return name;
    }
  }

  /** Adds turns before they are written. The note has no stamp then, so the next refresh reads it again. */
  expect(path: VaultPath, key: string, turns: string[], size: number, isOffRecord: boolean): void {
    const note = this.notes.get(path) ?? { path, key, size: 0, isUtf8: true, isOffRecord, stamp: "", turns: [] };
    this.notes.set(path, Object.assign(note, { stamp: "", size: note.size + size, turns: note.turns.concat(turns) }));
    this.latest.set(key, note);
    this.names.add(noteNameOf(path).toLowerCase());
    for (const id of turns) this.noteByTurn.set(id, path);
  }

  recordArchived(turns: string[]): void {
    this.ledger.append(turns);
  }

  recordRewound(turns: string[]): void {
    this.recordArchived(turns.map((id) => REWOUND + id));
  }
}

const BY_NAME = new Intl.Collator("en", { numeric: true });
