import type { FileAndReason, Progress } from "../core/schemas.js";
import type { Operations, Status } from "../features/api.js";
import { createFeatures, type Features, type Platform } from "../features/index.js";
import type { SyncReport } from "../features/sync/service.js";
import type { Feature } from "../kernel/feature.js";
import type { EmbeddingIndexer } from "../kernel/indexing/embedding-indexer.js";
import type { Indexer } from "../kernel/indexing/indexer.js";
import { VaultIndex } from "../kernel/indexing/vault-index.js";
import { type Adapters, createKernel, type Kernel } from "../kernel/kernel.js";
import type { NoteDates } from "../kernel/ports/note-dates.js";
import type { Watcher, WatchEvents } from "../kernel/ports/watcher.js";
import { historyStatus } from "../kernel/writes/history-status.js";
import { warningsOf } from "./warnings.js";

/** What a host makes an engine from: the daemon, the plugin on a computer, or the plugin on a phone. */
export interface EngineParts {
  /** How `status` names the vault. */
  root: string;
  adapters: Omit<Adapters, "index" | "indexedSettings" | "isDaemon">;
  platform: Platform;
  indexer: Indexer;
  semantic: EmbeddingIndexer;
  ages: NoteDates;
  /** Looks for the vault's repository. It does not throw. */
  openRepository: () => Promise<unknown>;
  /** What is wrong with the settings file or the disk. */
  storageWarnings: () => FileAndReason[];
  watch: (events: WatchEvents) => Watcher;
  reduceMemoryUse?: () => void;
}

/** One open vault: the features, joined to a host's adapters. A daemon keeps one for days, and a command for a moment. */
export class Engine<Parts extends EngineParts = EngineParts> {
  readonly kernel: Kernel;
  readonly adapters: Adapters;
  readonly features: Features;
  readonly operations: Operations;
  readonly index: VaultIndex;
  readonly indexer: Indexer;
  readonly ages: Parts["ages"];
  readonly semantic: EmbeddingIndexer;
  /** Set by the daemon that serves this engine. */
  daemon: Status["daemon"] = null;
  /** True once background work keeps this engine up to date, as in a daemon or the plugin. */
  isRunning = false;

  constructor(
    readonly parts: Parts,
    onSync: (report: SyncReport) => void = () => undefined,
  ) {
    const { now } = parts.adapters;
    const isDaemon = () => this.isRunning || this.daemon !== null;
    [this.indexer, this.semantic, this.ages] = [parts.indexer, parts.semantic, parts.ages];
    const waitForDates = (ms: number) => this.ages.waitForDates(ms);
    this.index = new VaultIndex(this.indexer, this.semantic, { now, isDaemon, waitForDates });
    this.adapters = { ...parts.adapters, index: this.index, indexedSettings: () => this.indexer.settings, isDaemon };
    this.kernel = createKernel(this.adapters);
    this.features = createFeatures(this.adapters, this.kernel, parts.platform, onSync);
    this.allFeatures.forEach(this.kernel.register);

    const operations = this.allFeatures.map((feature) => feature.operations);
    this.operations = this.withRepository(Object.assign({ status: () => this.status() }, ...operations) as Operations);
  }

  get allFeatures(): Feature[] {
    return Object.values(this.features);
  }

  async status(): Promise<Status> {
    const { indexer, features } = this;
    // In a single command, only trying to save the index can show that it fails.
    if (!this.adapters.isDaemon()) {
      await this.index.ready();
      await indexer.pdfs.readForAWhile();
      await indexer.save();
    }
    const history = await historyStatus(this.adapters.history, this.kernel.writes);
    const [learning, sync] = [await features.learning.status(), await features.sync.status(history.paused)];
    const {
      catalog,
      isIndexing,
      pdfs,
      progress = pdfs.progress ?? this.ages.progress ?? this.featureProgress(),
    } = indexer;
    const { skipped, warnings } = indexer.report();
    return {
      vault: this.parts.root,
      daemon: this.daemon,
      notes: catalog.noteCount - catalog.pdfCount,
      passages: catalog.passageCount,
      indexing: isIndexing || pdfs.left > 0,
      ...this.semantic.status(),
      ...(progress && { progress }),
      skipped,
      warnings: [...this.warnings(), ...warnings, ...this.ages.warnings()],
      history,
      learning,
      sync,
      agents: features.agents.status(),
    };
  }

  warnings(): FileAndReason[] {
    return warningsOf(this.parts.storageWarnings, this.kernel.warnings, this.indexer.settingsFault);
  }

  progress(): Progress | undefined {
    return (
      this.indexer.pdfs.progress ??
      this.indexer.progress ??
      this.ages.progress ??
      this.featureProgress() ??
      (this.semantic.isBehind ? this.semantic.status().progress : undefined)
    );
  }

  private featureProgress(): Progress | undefined {
    return this.allFeatures.map((feature) => feature.progress?.()).find(Boolean);
  }

  /** Ends the long work at once. Indexing goes first, since a feature may be waiting for it. */
  async interrupt(): Promise<void> {
    this.indexer.halt();
    this.ages.halt();
    this.kernel.stop();
    await Promise.all(this.allFeatures.map(async (feature) => feature.interrupt?.()));
  }

  async close(): Promise<void> {
    await this.interrupt();
    await this.ages.close();
    await Promise.all([this.semantic.close(), this.indexer.close()]);
  }

  /** State is kept in the repository and is read without waiting, so the repository is looked for before each call. */
  private withRepository(operations: Operations): Operations {
    const entries = Object.entries(operations).map(([name, run]) => [
      name,
      (input: never) => this.parts.openRepository().then<unknown>(() => run(input)),
    ]);
    return Object.fromEntries(entries) as Operations;
  }
}
