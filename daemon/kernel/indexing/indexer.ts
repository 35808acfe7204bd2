import { createNanoEvents } from "nanoevents";
import PQueue from "p-queue";
import { detailOf, NotewellError } from "../../core/errors.js";
import { english, type DisplayText } from "../../core/i18n.js";
import { Catalog } from "../../core/index/catalog.js";
import { DamagedSegment } from "../../core/index/segment.js";
import type { FileAndReason, Progress } from "../../core/schemas.js";
import { Layout } from "../../core/vault/layout.js";
import { isHidden, isNotePath, isPdfPath, isWithin, type VaultPath } from "../../core/vault/paths.js";
import type { Settings } from "../../core/vault/settings.js";
import type { DailyNotes } from "../ports/daily-notes.js";
import type { IndexStore } from "../ports/index-store.js";
import type { FileToIndex, IndexWorkers } from "../ports/index-workers.js";
import type { IndexSettings, NoteSource } from "../ports/note-source.js";
import { stampOf } from "./batches.js";
import { stampingFormats, withDailyDates } from "./daily-dates.js";
import { IndexRun } from "./index-run.js";
import { indexMessages } from "./messages.js";
import { PdfQueue } from "./pdf-queue.js";
import { findStaleFiles, type StaleFiles } from "./stale-files.js";
import { StoredIndex } from "./stored-index.js";

const WHOLE_VAULT = "";
/** With more changed paths than this, one scan of the whole vault is cheaper than a scan of each. */
const MAX_SCOPES = 200;

/** Keeps the index equal to the files. All work goes through one queue, so changes never overlap. */
export class Indexer<S extends IndexSettings = Settings> {
  readonly events = createNanoEvents<{ change: (path: VaultPath) => void; pdfsRead: () => void }>();
  readonly pdfs: PdfQueue;
  /** The last valid settings. */
  settings: S;
  /** Why the current settings are invalid. */
  settingsFault: DisplayText | undefined;
  /** Why the last update failed. */
  failure: DisplayText | undefined;
  /** A process that will soon end should start only the merges that it has time for. */
  maxMergeSize = Infinity;
  private index: StoredIndex | undefined;
  private run: IndexRun | undefined;
  private readonly pendingScopes = new Set<VaultPath>();
  private readonly unlisted = new Map<VaultPath, DisplayText>();
  private readonly queue = new PQueue({ concurrency: 1 });
  private lastTask = Promise.resolve();
  private pendingRefreshes = 0;
  private lacksFiles = true;
  private isImporting = false;
  private isClosed = false;

  constructor(
    private readonly source: NoteSource<S>,
    private readonly store: IndexStore,
    private readonly workers?: IndexWorkers,
    private readonly dailyNotes?: DailyNotes,
  ) {
    this.settings = source.settings();
    this.pdfs = new PdfQueue(source.pdfs, {
      catalog: () => this.catalog,
      isExcluded: (path) => source.exclusions()(path),
      refresh: (path) => this.refresh(path),
      onAllRead: () => this.events.emit("pdfsRead"),
    });
  }

  /** Use this for what the catalog holds in memory, and `read` for anything that must be awaited. */
  get catalog(): Catalog {
    return this.index?.catalog ?? new Catalog(new Layout(this.settings.folder));
  }

  /** Without workers, a first index grows in steps that can be searched. With them, it comes all at once. */
  get hasWorkers(): boolean {
    return this.workers !== undefined;
  }

  get isIndexing(): boolean {
    return !(this.index ?? this.failure) || this.pendingRefreshes > 0 || this.run !== undefined;
  }

  /** True if the index holds every file, so that what it lacks is really gone. */
  get isComplete(): boolean {
    return !this.isIndexing && !this.failure && !this.isImporting && !this.isClosed && this.pdfs.left === 0;
  }

  /** True if indexing was stopped before it had listed every file. Links may then seem to lead nowhere. */
  get wasCutShort(): boolean {
    return this.isClosed && this.lacksFiles;
  }

  get progress(): Progress | undefined {
    return this.run?.progress;
  }

  /** Runs a query on a catalog that holds still. If it meets damage, that part is indexed again and the query is repeated. */
  async read<T>(query: (catalog: Catalog) => Promise<T>): Promise<T> {
    for (let repairsLeft = this.catalog.segments.length; ; repairsLeft--) {
      try {
        return await (this.index?.read(query) ?? query(this.catalog));
      } catch (error) {
        if (!(error instanceof DamagedSegment)) throw error;
        if (repairsLeft === 0 || this.isClosed) {
          throw new NotewellError("unavailable", indexMessages.unreadable({ cause: detailOf(error.cause) }));
        }
        await this.refresh();
      }
    }
  }

  /** Whether a searched file is still as it was when it was indexed. */
  async isUnchanged(path: VaultPath): Promise<boolean> {
    let stamp: number | undefined;
    const source = stampingFormats(this.source, this.dailyNotes?.formats() ?? []);
    await source.scan(path, (_, found) => (stamp = stampOf({ found, isSearched: true })));
    return stamp !== undefined && stamp === this.catalog.note(path)?.stamp;
  }

  /** Scans a file or folder again, by default the whole vault. Resolves once the index holds what it found. */
  refresh(path: VaultPath = WHOLE_VAULT): Promise<void> {
    const scope = isHidden(path) ? WHOLE_VAULT : path;
    if (this.pendingScopes.has(scope)) return this.lastTask;
    this.pendingScopes.add(scope);
    this.pendingRefreshes++;
    return this.enqueue(() => this.updatePending().finally(() => this.pendingRefreshes--));
  }

  /** Scans the vault for changes that no event reported. It does not count as indexing unless it finds some. */
  sweep(): Promise<void> {
    return this.enqueue(() => this.update([WHOLE_VAULT]));
  }

  /** Keeps new conversations out of the index until the work ends, because one large run is far quicker. */
  async whileImporting<T>(work: () => Promise<T>): Promise<T> {
    this.isImporting = true;
    try {
      return await work();
    } finally {
      this.isImporting = false;
      if (this.index) void this.refresh(this.catalog.layout.conversations);
    }
  }

  /** Resolves once the changes seen so far are indexed. */
  settled(): Promise<void> {
    return this.pendingRefreshes > 0 || this.run ? this.lastTask : Promise.resolve();
  }

  save(): Promise<void> {
    return this.enqueue(async () => this.index?.save());
  }

  /** Stops indexing after the current file. */
  halt(): void {
    this.isClosed = true;
    this.run?.halt();
    this.pdfs.halt();
  }

  close(): Promise<void> {
    this.halt();
    return this.enqueue(async () => this.index?.close());
  }

  report(): { skipped: FileAndReason[]; warnings: FileAndReason[] } {
    const skipped = [...this.unlisted].map(([path, reason]) => ({ path, reason }));
    const warnings = this.source.warnings?.(this.settings, this.isIndexing ? undefined : this.catalog.files) ?? [];
    if (this.failure) warnings.push({ path: ".", reason: indexMessages.failed({ cause: this.failure }) });
    if (this.index?.saveFailure) warnings.push({ path: ".notewell/cache", reason: this.index.saveFailure });
    for (const { path, skipped: reason } of this.catalog.files.values()) if (reason) skipped.push({ path, reason });
    const keyOf = ({ path, reason }: FileAndReason) => `${path},${english(reason)}`;
    const byPath = (a: FileAndReason, b: FileAndReason) => (keyOf(a) < keyOf(b) ? -1 : 1);
    return { skipped: skipped.sort(byPath), warnings: warnings.sort(byPath) };
  }

  private enqueue(task: () => Promise<void>): Promise<void> {
    return (this.lastTask = this.queue.add(() =>
      task().catch((error: unknown) => void (this.failure = detailOf(error))),
    ));
  }

  private async updatePending(): Promise<void> {
    // An idle queue starts a task at once. This lets the paths of one change, such as a move, share one update.
    await Promise.resolve();
    const { pendingScopes } = this;
    const scopes =
      pendingScopes.has(WHOLE_VAULT) || pendingScopes.size > MAX_SCOPES ? [WHOLE_VAULT] : [...pendingScopes];
    pendingScopes.clear();
    if (scopes.length > 0) await this.update(scopes);
  }

  private async update(scopes: VaultPath[]): Promise<void> {
    if (this.isClosed) return;
    this.rereadSettings();
    const { changed, removed } = await this.dropRemoved(scopes);
    const index = this.index!;
    const added = new Map(changed.flatMap(({ path, found }) => (index.catalog.files.has(path) ? [] : [[path, found]])));
    const paths = [...removed, ...changed.map(({ path }) => path)];
    this.lacksFiles ||= added.size > 0;
    if (await this.source.followPrivateFiles?.(paths, added, this.settings)) this.rereadSettings();
    this.announce(removed);
    const admitted = this.pdfs.admit(changed, index.catalog);
    if (admitted.length > 0 && !this.isClosed) await this.indexFiles(index, admitted);
    if (scopes.includes(WHOLE_VAULT) || removed.some(isPdfPath)) await this.pdfs.prune();
    if (!this.isClosed) this.lacksFiles = false;
    this.failure = undefined;
    index.startMerging(this.maxMergeSize);
  }

  /**
   * A stored index still holds the files that were deleted or changed since it was written, so no query sees it before
   * this. A changed file then counts as new, which it may be: the row can be that of an earlier file with its name.
   */
  private async dropRemoved(scopes: VaultPath[]): Promise<StaleFiles> {
    const old = this.index;
    const isCurrent = old?.catalog.layout.folder === this.settings.folder;
    const index = isCurrent ? old : await StoredIndex.open(this.store, new Layout(this.settings.folder));
    const stale = await this.findStale(index.catalog, isCurrent ? scopes : [WHOLE_VAULT]);
    if (!isCurrent) await index.remove([...stale.removed, ...stale.changed.map(({ path }) => path)]);
    else if (stale.removed.length > 0) await index.remove(stale.removed);
    this.index = index;
    if (!isCurrent) await old?.close();
    return stale;
  }

  private async indexFiles(index: StoredIndex, files: FileToIndex[]): Promise<void> {
    const pdfsRead = new Set(files.flatMap(({ path, pdf }) => (pdf ? path : [])));
    this.run = new IndexRun(files, {
      layout: index.catalog.layout,
      maxSegmentSize: this.store.maxSegmentSize,
      source: this.source,
      workers: this.workers,
      onBuilt: async ({ words, gone }) => {
        if (gone.length > 0) await index.remove(gone);
        // Reading an unchanged file again is not an edit, and must not delay the commit of an earlier one.
        this.announce([...gone, ...(await index.add(words)).filter((path) => !pdfsRead.has(path))]);
      },
    });
    await this.run.run().finally(() => (this.run = undefined));
  }

  private announce(paths: VaultPath[]): void {
    for (const path of paths) this.events.emit("change", path);
  }

  private rereadSettings(): void {
    try {
      this.settings = this.source.settings();
      this.settingsFault = undefined;
    } catch (error) {
      this.settings = this.source.lastValidSettings();
      this.settingsFault = detailOf(error);
    }
  }

  private async findStale(catalog: Catalog, scopes: VaultPath[]): Promise<StaleFiles> {
    const isExcluded = this.source.exclusions();
    const isDeferred = (path: VaultPath) =>
      this.isImporting && !catalog.note(path) && isWithin(path, catalog.layout.conversations);
    const isReadable = (path: VaultPath) =>
      isNotePath(path) || (!!this.source.pdfs && isPdfPath(path) && catalog.layout.kindOf(path) === "pdf");
    const isSearched = (path: VaultPath) => isReadable(path) && !isDeferred(path) && !isExcluded(path);
    const stale = await withDailyDates(this.source, this.dailyNotes, (source) =>
      findStaleFiles(source, catalog, scopes, isSearched),
    );
    for (const path of this.unlisted.keys()) {
      if (scopes.some((scope) => isWithin(path, scope))) this.unlisted.delete(path);
    }
    for (const [path, problem] of stale.problems) if (!isExcluded(path)) this.unlisted.set(path, problem);
    return stale;
  }
}
