import PQueue from "p-queue";
import { detailOf } from "../../../../core/errors.js";
import { defineMessages, type DisplayText } from "../../../../core/i18n.js";
import type { Catalog } from "../../../../core/index/catalog.js";
import type { FileAndReason, Progress } from "../../../../core/schemas.js";
import type { Kind } from "../../../../core/vault/layout.js";
import { isHidden, isNotePath, isPdfPath, type VaultPath } from "../../../../core/vault/paths.js";
import type { Indexer } from "../../../../kernel/indexing/indexer.js";
import type { NoteDates } from "../../../../kernel/ports/note-dates.js";
import { within } from "../../../../kernel/within.js";
import { dateNotes } from "./date-notes.js";
import { HistoryTable } from "./history-table.js";
import { replay } from "./replay.js";
import { packAges, type Position, unpackAges } from "./saved-ages.js";
import type { AgeSource } from "./source.js";

const messages = defineMessages("ages", {
  stillReading: [
    "Git's history is still being read, so some dates may be too recent.",
    "仍在读取 git 历史，部分日期可能比实际的晚。",
  ],
  failed: [
    "Git's history could not be read, so some notes are dated by their files' times: {cause}",
    "无法读取 git 历史，部分笔记暂按文件修改时间确定日期：{cause}",
  ],
});

/** History is read in parts of this size, so that memory stays small and a stop loses little work. */
const COMMITS_AT_ONCE = 2000;
const MAX_HURRIED_COMMITS = 100;
/** These date their own passages. */
const SELF_DATED: Kind[] = ["conversation", "memory"];

/** Keeps the age of each indexed note equal to what git's history says. It never holds up indexing. */
export class NoteAges implements NoteDates {
  /** Counts commits, while a long history is read. */
  progress: Progress | undefined;
  /** A process that must answer soon sets this, and leaves a long history for another to read. */
  isHurried = false;
  private readonly queue = new PQueue({ concurrency: 1 });
  /** The notes whose history has changed since they were given an age. */
  private readonly stale = new Set<VaultPath>();
  private readonly untracked = new Set<VaultPath>();
  private table = new HistoryTable();
  private position: Position = {};
  private source: AgeSource | undefined;
  private last: { catalog: Catalog; revision: number; head: string } | undefined;
  private failure: DisplayText | undefined;
  private next = Promise.resolve();
  private busySince = 0;
  private isUnsaved = false;
  private isHalted = false;

  constructor(
    /** Gives nothing while the vault has no repository. */
    private readonly openSource: () => AgeSource | undefined,
    private readonly indexer: Indexer,
  ) {}

  /** Resolves once the notes that are indexed now have their ages. It does not throw. */
  update(): Promise<void> {
    if (this.queue.size > 0) return this.next;
    if (this.queue.pending === 0) this.busySince = performance.now();
    return (this.next = this.queue.add(() =>
      this.catchUp()
        .catch((error: unknown) => void (this.failure = detailOf(error)))
        .finally(() => (this.progress = undefined)),
    ));
  }

  /**
   * Waits only until the present work has taken `ms`, so that a long first reading does not delay every query. If some
   * dates may still be wrong, it says why.
   */
  async waitForDates(ms: number): Promise<DisplayText | undefined> {
    const updated = this.update().then(() => true);
    const isDone = await (ms === Infinity ? updated : within(this.busySince + ms - performance.now(), updated));
    return isDone ? this.warnings()[0]?.reason : messages.stillReading();
  }

  warnings(): FileAndReason[] {
    return this.failure ? [{ path: ".git", reason: messages.failed({ cause: this.failure }) }] : [];
  }

  save(): Promise<void> {
    return this.update().then(() => this.queue.add(() => this.write()));
  }

  halt(): void {
    this.isHalted = true;
  }

  close(): Promise<void> {
    this.halt();
    return this.save();
  }

  private async catchUp(): Promise<void> {
    const source = this.isHalted ? undefined : (this.source ?? (await this.load()));
    if (!source) return;
    const { catalog } = this.indexer;
    const head = await source.head();
    if (!head) return;
    const { last } = this;
    const basis = JSON.stringify([catalog.layout.folder, source.parentOverrides()]);
    const isAsBefore = last?.catalog === catalog && last.revision === catalog.revision && last.head === head;
    if (isAsBefore && basis === this.position.basis) return;
    this.last = { catalog, revision: catalog.revision, head };
    await this.readHistory(source, catalog, head, basis);
    if (this.isHalted) return;

    const notes = catalog.notesWhere(
      ({ age, path, kind }) => (!age || this.stale.has(path)) && !SELF_DATED.includes(kind),
    );
    const { indexer, table, untracked } = this;
    await dateNotes(
      {
        ...{ source, indexer, table, untracked },
        isHalted: () => this.isHalted,
        onDated: ({ path, contentHash }, age) => {
          const note = catalog.note(path);
          if (note?.contentHash === contentHash) note.age = age;
          this.stale.delete(path);
          this.isUnsaved = true;
        },
      },
      head,
      notes,
    );
    table.pack();
    if (!this.isHalted) this.stale.clear();
    this.failure = undefined;
  }

  private async readHistory(source: AgeSource, catalog: Catalog, head: string, basis: string): Promise<void> {
    const isDated = (path: VaultPath) =>
      (isNotePath(path) || isPdfPath(path)) && !isHidden(path) && !SELF_DATED.includes(catalog.layout.kindOf(path));
    const canContinue = this.position.basis === basis;
    if (canContinue && this.position.head === head) return;
    let ids = canContinue ? await source.commitsSince(this.position.head, head) : undefined;
    if (!ids) {
      ids = (await source.commitsSince(undefined, head))!;
      this.table.forgetVersions();
      this.position = { basis };
      for (const { path } of catalog.notesWhere(({ age }) => age !== undefined)) this.stale.add(path);
    }
    if (this.isHurried && ids.length > MAX_HURRIED_COMMITS) return this.halt();
    const isShallow = source.parentOverrides()[0] !== "";
    for (let start = 0; start < ids.length; start += COMMITS_AT_ONCE) {
      if (this.isHalted) return;
      if (ids.length > COMMITS_AT_ONCE) this.progress = { task: "dating", done: start, total: ids.length };
      const part = ids.slice(start, start + COMMITS_AT_ONCE);
      const commits = await source.readCommits(part, isShallow);
      const touched = await replay(source, this.table, commits, isDated).catch((error: unknown) => {
        // The histories are half updated, so the next try starts again.
        this.position = {};
        throw error;
      });
      for (const path of touched) {
        this.stale.add(path);
        this.untracked.delete(path);
      }
      this.position = { basis, head: part.at(-1) };
      this.isUnsaved = true;
    }
    this.position = { basis, head };
  }

  private async load(): Promise<AgeSource | undefined> {
    const saved = await (this.source = this.openSource())?.load();
    if (!saved) return this.source;
    const { histories, ages, ...position } = saved;
    [this.table, this.position] = [new HistoryTable(histories), position];
    const savedAgeOf = unpackAges(ages);
    for (const note of this.indexer.catalog.notesWhere(() => true)) note.age = savedAgeOf(note);
    return this.source;
  }

  private async write(): Promise<void> {
    if (!this.isUnsaved) return;
    this.isUnsaved = false;
    const current = this.indexer.catalog.notesWhere(({ age, path }) => age !== undefined && !this.stale.has(path));
    await this.source?.save({ ...this.position, histories: this.table.pack(), ages: packAges(current) });
  }
}
