import type { FileAndReason, Progress } from "../core/schemas.js";
import { agentFolders, agentsPlatform } from "../features/agents/node/index.js";
import type { Operations, Status } from "../features/api.js";
import { chatPlatform } from "../features/chat/node/index.js";
import { toolsPlatform } from "../features/tools/node/index.js";
import { feedsPlatform } from "../features/feeds/node/index.js";
import { gatewayPlatform } from "../features/gateway/node/index.js";
import { createFeatures, type Features, type Platform } from "../features/index.js";
import { learningPlatform } from "../features/learning/node/index.js";
import { libraryPlatform } from "../features/library/node/index.js";
import { readingPlatform } from "../features/reading/node/index.js";
import { skillsPlatform } from "../features/skills/node/index.js";
import { syncPlatform } from "../features/sync/node/index.js";
import type { SyncReport } from "../features/sync/service.js";
import { tidyPlatform } from "../features/tidy/node/index.js";
import { readTemplate } from "../features/vault/node/template.js";
import type { Feature } from "../kernel/feature.js";
import { EmbeddingIndexer } from "../kernel/indexing/embedding-indexer.js";
import { Indexer } from "../kernel/indexing/indexer.js";
import { VaultIndex } from "../kernel/indexing/vault-index.js";
import { type Adapters, createKernel, type Kernel } from "../kernel/kernel.js";
import { historyStatus } from "../kernel/writes/history-status.js";
import { storageAdapters } from "../node/adapters.js";
import { dailyNotesOf } from "../node/disk/daily-notes.js";
import { Device } from "../node/disk/device.js";
import { indexCache } from "../node/disk/index-cache.js";
import { indexThreads } from "../node/disk/index-threads.js";
import { DiskNoteSource } from "../node/disk/note-source.js";
import { VaultFolder } from "../node/disk/vault-folder.js";
import { VectorCache } from "../node/disk/vector-cache.js";
import { ProcessEmbedder } from "../node/embed/embedder.js";
import { isSemanticOff, modelChoiceOf } from "../node/embed/model-source.js";
import { NoteAges } from "../node/git/ages/note-ages.js";
import { LazyRepository } from "../node/git/lazy-repository.js";
import { installation } from "../node/installation.js";
import { DeviceModels } from "../node/llm/device-models.js";
import { nodeHttp } from "../node/net/node-http.js";
import { warningsOf } from "./warnings.js";

interface EngineOptions {
  now?: () => Date;
  onSync?: (report: SyncReport) => void;
}

/** One open vault: the features, joined to the Node adapters. A daemon keeps one for days, and a command for a moment. */
export class VaultEngine {
  readonly kernel: Kernel;
  readonly adapters: Adapters;
  readonly features: Features;
  readonly operations: Operations;
  readonly repository: LazyRepository;
  readonly index: VaultIndex;
  readonly indexer: Indexer;
  readonly ages: NoteAges;
  readonly semantic: EmbeddingIndexer;
  /** Set by the daemon that keeps this engine up to date. */
  daemon: Status["daemon"] = null;

  constructor(
    readonly vault: VaultFolder,
    readonly device: Device,
    { now = () => new Date(), onSync = () => undefined }: EngineOptions = {},
  ) {
    const { repository, privateFolders, ...storage } = storageAdapters(vault, device);
    const isDaemon = () => this.daemon !== null;
    this.repository = repository;
    this.indexer = new Indexer(
      new DiskNoteSource(vault, privateFolders),
      indexCache(vault),
      indexThreads(installation.indexWorker),
      dailyNotesOf(vault),
    );
    this.semantic = new EmbeddingIndexer(
      this.indexer,
      new ProcessEmbedder(modelChoiceOf(device), installation.embedWorker),
      (model) => new VectorCache(vault, model),
      isSemanticOff(device),
    );
    this.ages = new NoteAges(vault, repository, this.indexer);
    const waitForDates = (ms: number) => this.ages.waitForDates(ms);
    this.index = new VaultIndex(this.indexer, this.semantic, { now, isDaemon, waitForDates });
    const indexedSettings = () => this.indexer.settings;
    this.adapters = {
      ...storage,
      index: this.index,
      models: new DeviceModels(device, now),
      http: nodeHttp(device.env),
      deviceId: () => device.id,
      now,
      indexedSettings,
      isDaemon,
    };
    this.kernel = createKernel(this.adapters);

    const host = { vault, device, repository };
    const platform: Platform = {
      readTemplate,
      sync: syncPlatform(host),
      learning: learningPlatform(host, () => agentFolders(device)),
      reading: readingPlatform(host),
      skills: skillsPlatform(host),
      library: libraryPlatform(host),
      feeds: feedsPlatform(host),
      agents: agentsPlatform(host),
      gateway: gatewayPlatform(host),
      chat: chatPlatform(host),
      tools: toolsPlatform(host),
      tidy: tidyPlatform(host),
    };
    this.features = createFeatures(this.adapters, this.kernel, platform, onSync);
    this.allFeatures.forEach(this.kernel.register);

    const operations = this.allFeatures.map((feature) => feature.operations);
    this.operations = this.withRepository(Object.assign({ status: () => this.status() }, ...operations) as Operations);
  }

  get allFeatures(): Feature[] {
    return Object.values(this.features);
  }

  async status(): Promise<Status> {
    const { indexer, features } = this;
    // With no daemon, only trying to save the index can show that it fails.
    if (!this.daemon) {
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
      vault: this.vault.root,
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
    return warningsOf(this.vault, this.kernel.warnings, this.indexer.settingsFault);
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
      (input: never) => this.repository.tryOpen().then<unknown>(() => run(input)),
    ]);
    return Object.fromEntries(entries) as Operations;
  }
}
