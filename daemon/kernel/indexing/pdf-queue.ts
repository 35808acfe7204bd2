import type { Catalog } from "../../core/index/catalog.js";
import { STAMPS } from "../../core/index/format.js";
import type { Progress } from "../../core/schemas.js";
import { isPdfPath, type VaultPath } from "../../core/vault/paths.js";
import type { FileToIndex } from "../ports/index-workers.js";
import type { SourceFile } from "../ports/note-source.js";
import type { PdfReader, PdfText } from "../ports/pdf-reader.js";
import { within } from "../within.js";
import { MIN_BATCH_BYTES, sizeOfText } from "./batches.js";

/** With no daemon to do it later, a command reads new PDFs for this long in all. */
const COMMAND_MS = 10_000;

interface QueueHost {
  catalog(): Catalog;
  isExcluded(path: VaultPath): boolean;
  refresh(path: VaultPath): Promise<void>;
  onAllRead(): void;
}

/**
 * Reads PDFs outside the indexer's queue, because one book can take longer than all the notes. Until its turn, a PDF is
 * indexed as a target for links. Once it is read, the indexer scans it again and is handed its text.
 */
export class PdfQueue {
  private readonly waiting = new Map<VaultPath, SourceFile>();
  private readonly finished = new Map<VaultPath, { stamp: string; text: PdfText }>();
  private done = 0;
  private working: Promise<void> | undefined;
  private commandMsLeft = COMMAND_MS;
  private isContinuous = false;
  private isHalted = false;

  constructor(
    private readonly reader: PdfReader | undefined,
    private readonly host: QueueHost,
  ) {}

  /** How many PDFs are not searched yet. */
  get left(): number {
    return this.waiting.size + this.finished.size;
  }

  get progress(): Progress | undefined {
    return this.left > 0 ? { task: "pdfs", done: this.done, total: this.done + this.left } : undefined;
  }

  /** Gives what can be indexed now of the files that a scan found changed. The PDFs among the rest wait their turn. */
  admit(changed: FileToIndex[], { files }: Catalog): FileToIndex[] {
    const admitted = changed.flatMap((file) => {
      const { path, found, isSearched } = file;
      if (!isSearched || !isPdfPath(path)) return file;
      const read = this.finished.get(path);
      if (read?.stamp === found.stamp) return { ...file, pdf: read.text };
      this.waiting.set(path, found);
      return files.get(path)?.stamp === STAMPS.targetOnly ? [] : { ...file, isSearched: false };
    });
    if (this.isContinuous && this.waiting.size > 0) void this.readAll();
    return admitted;
  }

  /** From now on, each PDF is read as soon as it is found. */
  keepReading(): void {
    this.isContinuous = true;
    if (this.left > 0) void this.readAll();
  }

  /** For a command, which cannot wait for a library. The next one goes on where this one stops. */
  async readForAWhile(): Promise<void> {
    if (this.left === 0) return;
    const startedAt = performance.now();
    await within(this.commandMsLeft, this.readAll());
    this.commandMsLeft -= performance.now() - startedAt;
  }

  /** Resolves once the index holds every PDF found so far. */
  readAll(): Promise<void> {
    return (this.working ??= this.work().finally(() => {
      this.working = undefined;
      if (this.isContinuous && this.waiting.size > 0 && !this.isHalted) void this.readAll();
    }));
  }

  /** Deletes the cached text of the PDFs that are gone. A waiting PDF may be one of them under a new name. */
  async prune(): Promise<void> {
    if (this.left > 0 || this.isHalted) return;
    const pdfs = () => [...this.host.catalog().files.values()].filter(({ path }) => isPdfPath(path));
    await this.reader?.keepOnly(() => new Set(pdfs().map(({ contentHash }) => contentHash)));
  }

  halt(): void {
    this.isHalted = true;
    this.reader?.stop();
  }

  private async work(): Promise<void> {
    let indexed: Promise<unknown> = Promise.resolve();
    while (this.reader && !this.isHalted && this.waiting.size > 0) {
      // The smallest comes first, so that one book does not keep a hundred papers waiting.
      const [path, found] = [...this.waiting].reduce((a, b) => (b[1].size < a[1].size ? b : a));
      const text = this.host.isExcluded(path) ? "gone" : await this.reader.read(found);
      if (this.isHalted) return;
      if (this.waiting.get(path)?.stamp !== found.stamp) continue;
      this.waiting.delete(path);
      if (text !== "gone") indexed = Promise.all([indexed, this.handOver(path, { stamp: found.stamp, text })]);
      // An edit waits behind the text that has been handed over, so there is never much of it.
      const held = [...this.finished.values()].reduce((sum, each) => sum + sizeOfText(each.text), 0);
      if (held > MIN_BATCH_BYTES || this.waiting.size === 0) await indexed;
    }
    this.reader?.stop();
    if (this.done > 0) this.host.onAllRead();
    this.done = 0;
    await this.prune();
  }

  private async handOver(path: VaultPath, read: { stamp: string; text: PdfText }): Promise<void> {
    this.finished.set(path, read);
    await this.host.refresh(path);
    if (this.finished.get(path) === read) this.finished.delete(path);
    this.done++;
  }
}
