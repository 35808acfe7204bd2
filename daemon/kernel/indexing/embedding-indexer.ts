import { detailOf } from "../../core/errors.js";
import type { DisplayText } from "../../core/i18n.js";
import type { Catalog } from "../../core/index/catalog.js";
import type { Progress } from "../../core/schemas.js";
import { textToEmbed } from "../../core/notes/plain-text.js";
import type { EmbeddedQuery } from "../../core/recall/by-meaning.js";
import { pack } from "../../core/recall/vectors.js";
import type { VaultPath } from "../../core/vault/paths.js";
import { Pace } from "../pace.js";
import type { Embedder } from "../ports/embedder.js";
import type { OpenVectorStore, VectorStore } from "../ports/vector-store.js";
import { TimeLeft } from "../time-left.js";
import { EmbeddingCount } from "./embedding-count.js";
import { EmbeddingQueue, type FindCandidates } from "./embedding-queue.js";
import type { Indexer } from "./indexer.js";
import { indexMessages } from "./messages.js";

/** The model sees only the start of a passage anyway, and tokenising the rest would be wasted. */
const MAX_TEXT_LENGTH = 4000;
const MAX_CACHED_SECTIONS = 64;

interface EmbeddingStatus {
  semantic: "ready" | "indexing" | "off";
  semanticReason?: DisplayText;
  semanticBacklog?: number;
  model: string;
  progress?: Progress;
}

export interface EmbeddingPolicy {
  /** Why search by meaning is turned off, if it is. */
  offReason?: DisplayText | undefined;
  /** True if the host fetches the model as soon as the vault is open, with no command from the user. */
  startsItself?: boolean;
  /** The most passages to embed in one go, to spare a battery. A larger backlog is left, and `status` counts it. */
  maxUnasked?: number | undefined;
}

/** Keeps an embedding for every passage, working through the backlog one passage at a time. */
export class EmbeddingIndexer {
  private readonly queue = new EmbeddingQueue();
  private timeLeft = new TimeLeft();
  private readonly sections = new Map<string, Float32Array>();
  private store: VectorStore | undefined;
  private count: EmbeddingCount | undefined;
  private working: Promise<void> | undefined;
  private failure: DisplayText | undefined;
  private isClosed = false;

  constructor(
    private readonly indexer: Indexer,
    private readonly embedder: Embedder,
    private readonly openStore: OpenVectorStore,
    private readonly policy: EmbeddingPolicy,
  ) {}

  private get isOff(): boolean {
    return this.policy.offReason !== undefined;
  }

  get isDownloaded(): boolean {
    return this.store !== undefined || this.embedder.downloadedModel() !== undefined;
  }

  get isBehind(): boolean {
    return this.working !== undefined || !this.queue.isEmpty;
  }

  /** True if some passages cannot be found by meaning yet. */
  get isPartial(): boolean {
    return this.isBehind || (this.policy.maxUnasked !== undefined && this.missingCount() > 0);
  }

  get hasFailed(): boolean {
    return this.failure !== undefined;
  }

  /** Fetches the model if need be and embeds whatever is missing. Resolves when done, or on a failure that `status` names. */
  catchUp(): Promise<void> {
    if (this.isOff) return Promise.resolve();
    // The store may have lost vectors to damage since they were counted.
    this.count = undefined;
    const { maxUnasked } = this.policy;
    if (maxUnasked === undefined || this.missingCount() <= maxUnasked) this.queue.addEveryNote();
    return this.work();
  }

  noteChanged(path: VaultPath): void {
    if (this.isOff || this.hasFailed) return;
    this.queue.addChanged(path);
    void this.work();
  }

  /** If there is a backlog, the passages that a query found by its words are embedded before the rest. */
  embedFirst(findCandidates: FindCandidates): void {
    this.queue.prefer(findCandidates);
  }

  /** Gives undefined if search by meaning is off, has failed or is still downloading its model. */
  async embedQuery(texts: string[]): Promise<EmbeddedQuery | undefined> {
    if (this.isOff || this.isClosed || this.hasFailed || !this.isDownloaded) return undefined;
    try {
      const known = new Map(this.sections);
      const fresh = texts.filter((text) => !known.has(text));
      (await this.embedder.embed(fresh, "query")).forEach((vector, at) => known.set(fresh[at]!, vector));
      // Between two recalls of one draft, most sections have not changed.
      if (this.sections.size > MAX_CACHED_SECTIONS) this.sections.clear();
      for (const text of texts) this.sections.set(text, known.get(text)!);
      const { vectors } = this.currentStore()!;
      return texts.length > 0
        ? { vectors, isPartial: this.isPartial, sections: texts.map((text) => known.get(text)!) }
        : undefined;
    } catch (error) {
      this.fail(error);
      return undefined;
    }
  }

  status(): EmbeddingStatus {
    const model = this.embedder.name;
    const off = (semanticReason: DisplayText) => ({ model, semantic: "off" as const, semanticReason });
    if (this.policy.offReason) return off(this.policy.offReason);
    if (this.failure) return off(this.failure);
    if (!this.isDownloaded) {
      if (!this.working && !this.indexer.isIndexing && !this.policy.startsItself) {
        return off(indexMessages.notDownloaded());
      }
      const { download } = this.embedder;
      return { model, semantic: "indexing", ...(download && { progress: { task: "downloading", ...download } }) };
    }
    if (this.indexer.isIndexing) return { model, semantic: "indexing" };
    const progress = this.backlog();
    const [left, { maxUnasked }] = [progress.total - progress.done, this.policy];
    if (maxUnasked !== undefined && left > (this.working ? maxUnasked : 0)) {
      return { model, semantic: "ready", semanticBacklog: left };
    }
    if (left > 0) return { model, semantic: "indexing", progress };
    return { model, semantic: this.working ? "indexing" : "ready" };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.embedder.unload();
    await this.working;
    this.store?.close();
  }

  private backlog(): Progress {
    const [{ catalog }, vectors] = [this.indexer, this.currentStore()?.vectors];
    if (!this.count?.holdsFor(catalog, vectors)) this.count = new EmbeddingCount(catalog, vectors);
    const { progress } = this.count;
    return this.working ? { ...progress, ...this.timeLeft.estimate(progress.total - progress.done) } : progress;
  }

  private missingCount(): number {
    const { done, total } = this.backlog();
    return total - done;
  }

  private currentStore(): VectorStore | undefined {
    const model = this.store ? undefined : this.embedder.downloadedModel();
    if (model) this.store = this.openStore(model);
    return this.store;
  }

  /** Unused vectors stay until they outnumber the used ones, so that a branch switch or an undo needs no embedding. */
  private prune(store: VectorStore): void {
    const { catalog } = this.indexer;
    if (store.vectors.size < 2 * catalog.passageCount + 1000) return;
    store.keepOnly(new Set(catalog.notesWhere(() => true).flatMap((note) => [...note.passageHashes()])));
  }

  private work(): Promise<void> {
    return (this.working ??= this.embedBacklog()
      .catch((error: unknown) => this.fail(error))
      .finally(() => (this.working = undefined))
      .then(() => (!this.queue.isEmpty && !this.hasFailed && !this.isClosed ? this.work() : undefined)));
  }

  private async embedBacklog(): Promise<void> {
    if (this.isClosed) return;
    const { maxUnasked } = this.policy;
    // A device that spares its battery also spares its memory, and loads the model only once there is a text for it.
    if (maxUnasked === undefined || this.hasFailed || !this.isDownloaded) await this.embedder.load();
    this.failure = undefined;
    const store = this.currentStore()!;
    const pace = new Pace();
    const takeNext = async (catalog: Catalog) => {
      const next = await this.queue.next(catalog, store.vectors);
      const passage = await next?.note.passage(next.at);
      return next && passage && { hash: passage.hash, text: textToEmbed(next.note.head(), passage) };
    };
    this.timeLeft = new TimeLeft();
    let allowed = maxUnasked ?? Infinity;
    while (!this.queue.isEmpty && !this.isClosed) {
      const next = await this.indexer.read(takeNext);
      if (next) {
        store.add(next.hash, pack(await this.embedPassage(next.text, store.vectors.dimensions)));
        this.count?.embedded(next.hash);
        this.timeLeft.add(1);
        // A sync or an import can change thousands of notes at once.
        if (--allowed === 0) this.queue.clear();
      }
      if (pace.isDue) await pace.pause();
    }
    if (this.indexer.isComplete) this.prune(store);
  }

  /** If a passage fails twice while the model itself works, it gets a zero vector, so that the rest can be embedded. */
  private async embedPassage(text: string, dimensions: number): Promise<Float32Array> {
    const attempt = async () => (await this.embedder.embed([text.slice(0, MAX_TEXT_LENGTH)], "passage"))[0]!;
    for (let tries = 0; tries < 2; tries++) {
      const vector = await attempt().catch(() => undefined);
      if (vector) return vector;
      if (this.isClosed) throw new Error("it was stopped");
      // This throws if the model is at fault, and not the passage.
      await this.embedder.embed([""], "passage");
    }
    return new Float32Array(dimensions);
  }

  private fail(error: unknown): void {
    if (!this.isClosed) this.failure = indexMessages.modelFailed({ name: this.embedder.name, cause: detailOf(error) });
  }
}
