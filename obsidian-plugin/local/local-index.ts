import { moment, type TFile, type Vault } from "obsidian";
import { render } from "../../daemon/core/i18n.js";
import {
  DAILY_NOTE_LOCALES,
  DAILY_NOTE_SETTINGS,
  dailyNoteDate,
  readDailyFormats,
} from "../../daemon/core/notes/daily-notes.js";
import { recallMessages } from "../../daemon/core/recall/messages.js";
import type { RecallRequest } from "../../daemon/core/recall/schemas.js";
import type { Progress } from "../../daemon/core/schemas.js";
import type { Output } from "../../daemon/features/api.js";
import { messageOf } from "../../daemon/core/errors.js";
import type { VaultPath } from "../../daemon/core/vault/paths.js";
import { idle, within } from "../platform/timing.js";
import { readHidden } from "../platform/vault-files.js";
import type { VaultRules } from "../platform/vault-rules.js";
import { EngineClient } from "./engine-client.js";
import type { IndexOptions, ListedFile } from "./protocol.js";

interface LocalStatus {
  /** Absent once the index holds every note. While the cache is read, the total is 0. */
  progress?: Omit<Progress, "task"> | undefined;
  /** Notes that are too large or unreadable. */
  leftOut: number;
  problem?: string | undefined;
}

const INDEX_WAIT_MS = 3000;
/** Files are listed a page at a time, because copying a large vault's whole list to the worker would block typing. */
const PAGE_FILES = 1000;

/** The main thread's side of the index that runs with no daemon. It serves files to the worker and tracks its status. */
export class LocalIndex {
  status: LocalStatus = { progress: { done: 0, total: 0 }, leftOut: 0 };
  private readonly engine = new EngineClient({
    list: (start) => this.list(start),
    read: (paths, progress) => this.read(paths, progress),
    dailyDates: (paths, formats) => {
      const locales = [...new Set([moment.locale(), ...DAILY_NOTE_LOCALES])];
      return paths.map((path) => dailyNoteDate(path, formats, moment.utc, locales));
    },
  });
  private listed: TFile[] = [];
  private indexedFolder: string | undefined;
  private lastSweep = Promise.resolve();

  constructor(
    private readonly vault: Vault,
    private readonly rules: VaultRules,
    private readonly options: IndexOptions,
    private readonly onStatus: () => void,
  ) {}

  /** Compares every file's size and time with the index, and reads those that differ. */
  sweep(): Promise<void> {
    return (this.lastSweep = this.runSweep().catch((error: unknown) => {
      this.indexedFolder = undefined;
      this.report({ progress: undefined, problem: messageOf(error) });
    }));
  }

  /** Answers from what is indexed so far, if the rest takes long. */
  async recall(request: RecallRequest): Promise<Output<"recall">> {
    await within(INDEX_WAIT_MS, this.status.problem ? this.sweep() : this.lastSweep);
    const { problem, progress } = this.status;
    if (problem) throw new Error(problem);
    const found = await this.engine.remote.recall(request);
    const stillIndexing = render(recallMessages.stillIndexing(), request.language ?? "en");
    return progress ? { ...found, notices: [stillIndexing, ...found.notices] } : found;
  }

  close(): void {
    this.engine.close();
  }

  private async runSweep(): Promise<void> {
    const { vault } = this;
    const [daily] = await Promise.all([
      Promise.all(DAILY_NOTE_SETTINGS.map((name) => readHidden(vault, `${vault.configDir}/${name}`))),
      this.rules.reread(),
    ]);
    const { folder } = this.rules.layout;
    if (folder !== this.indexedFolder) this.report({ progress: { done: 0, total: 0 }, problem: undefined });
    this.indexedFolder = folder;
    const leftOut = await this.engine.remote.sweep(this.options, folder, readDailyFormats(daily));
    this.report({ progress: undefined, leftOut });
  }

  private list(start: number): ListedFile[] {
    if (start === 0) this.listed = this.vault.getFiles();
    return this.listed.slice(start, start + PAGE_FILES).map(({ path, stat }) => ({
      path,
      size: stat.size,
      modifiedMs: stat.mtime,
      isExcluded: this.rules.exclusions.excludes(path),
    }));
  }

  private async read(paths: VaultPath[], progress: Progress | undefined): Promise<(string | undefined)[]> {
    if (progress) this.report({ progress });
    await idle();
    return Promise.all(
      paths.map(async (path) => {
        const file = this.vault.getFileByPath(path);
        return file ? await this.vault.read(file).catch(() => undefined) : undefined;
      }),
    );
  }

  private report(change: Partial<LocalStatus>): void {
    this.status = { ...this.status, ...change };
    this.onStatus();
  }
}
