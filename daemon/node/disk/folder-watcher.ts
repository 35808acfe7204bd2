import { type FSWatcher, readdirSync, watch } from "node:fs";
import { basename, join } from "node:path";
import { causeOf, codeOf } from "../../core/system-errors.js";
import { isHidden, isWithin, type VaultPath } from "../../core/vault/paths.js";
import { Pace } from "../../kernel/pace.js";
import type { WatchEvents } from "../../kernel/ports/watcher.js";
import { isMissing, statOf, withSlashes } from "./files.js";
import { diskMessages } from "./messages.js";

export interface WatchOrder {
  root: string;
  /** These are watched even though they are hidden. */
  settingsFiles: VaultPath[];
}

const ROOT = "";
/** The several events of one save or move arrive within this time, and are reported together. */
const GATHER_MS = 5;
/** With more changed paths than this, the whole vault is reported in their place. */
const MAX_PATHS = 1000;
/** Linux queues 16,384 events by default, and Node does not say when it drops more. So this many at once is suspect. */
const MAX_EVENTS = 4000;
/** After events may have been dropped, this wait lets one look at the whole vault serve for a whole burst. */
const RECOVERY_MS = 1000;
/** Elsewhere Node imitates a recursive watch with one for each file, which goes deaf after an atomic save. */
const HAS_RECURSIVE_WATCH = process.platform === "darwin" || process.platform === "win32";

const childOf = (folder: string, name: string) => (folder === ROOT ? name : `${folder}/${name}`);

/**
 * Reports changes in a vault while keeping nothing for each file: one watch covers the vault on macOS and Windows, and
 * one covers each folder elsewhere. The chokidar package would not do, since it calls `stat` on every file at the
 * start, even on those that it ignores. Paths are spelled as on disk until they are reported.
 */
export class FolderWatcher {
  /** Resolves once every folder is watched. */
  readonly ready: Promise<void>;
  private readonly watchers = new Map<string, FSWatcher>();
  private readonly pending = new Set<string>();
  private eventCount = 0;
  private gathering: NodeJS.Timeout | undefined;
  private recovery: NodeJS.Timeout | undefined;
  private work: Promise<void>;
  private isClosed = false;

  constructor(
    private readonly order: WatchOrder,
    private readonly events: WatchEvents,
  ) {
    this.work = this.ready = this.watchTree(ROOT);
  }

  close(): Promise<void> {
    this.isClosed = true;
    for (const timer of [this.gathering, this.recovery]) clearTimeout(timer);
    this.unwatchTree(ROOT);
    return this.work;
  }

  private isWatched(path: string): boolean {
    return !isHidden(path) || this.order.settingsFiles.some((file) => isWithin(file.normalize(), path.normalize()));
  }

  private isFolder(path: string): boolean {
    return statOf(join(this.order.root, path))?.isDirectory() ?? false;
  }

  /** A folder is watched before it is listed, so a folder made in between is found one way or the other. */
  private async watchTree(top: string): Promise<void> {
    const pace = new Pace();
    const waiting = [top];
    for (let path = waiting.pop(); path !== undefined && !this.isClosed; path = waiting.pop()) {
      try {
        this.watchFolder(path);
        if (HAS_RECURSIVE_WATCH) return;
        for (const entry of readdirSync(join(this.order.root, path), { withFileTypes: true })) {
          if (entry.isDirectory() && this.isWatched(childOf(path, entry.name))) waiting.push(childOf(path, entry.name));
        }
      } catch (error) {
        // The indexer reports a folder that cannot be read.
        if (!isMissing(error) && codeOf(error) !== "EACCES" && codeOf(error) !== "EPERM") this.fail(error);
      }
      if (pace.isDue) await pace.pause();
    }
  }

  private watchFolder(path: string): void {
    const watcher = watch(join(this.order.root, path), { recursive: HAS_RECURSIVE_WATCH }, (kind, name) =>
      this.noticed(path, kind, name),
    );
    this.watchers.set(path, watcher);
    watcher.on("error", (error) => this.fail(error));
  }

  private unwatchTree(top: string): void {
    if (!this.watchers.has(top)) return;
    for (const [path, watcher] of this.watchers) if (isWithin(path, top) && this.watchers.delete(path)) watcher.close();
  }

  private noticed(folder: string, kind: "rename" | "change", name: string | null): void {
    // Windows gives no name when its buffer has overflowed.
    if (!name) return this.recoverSoon();
    const path = childOf(folder, withSlashes(name));
    if (!HAS_RECURSIVE_WATCH) {
      if (++this.eventCount === MAX_EVENTS) this.recoverSoon();
      // An event about a watched folder itself comes under its own name, and the root has no parent to report it.
      if (path === basename(this.order.root)) this.recoverSoon();
    } else if (!this.isWatched(path) || (kind === "change" && this.isFolder(path))) {
      // Windows reports a folder as changed along with each file in it.
      return;
    }
    if (this.isWatched(path)) this.pending.add(path);
    this.reportSoon();
  }

  private recoverSoon(): void {
    this.recovery ??= setTimeout(() => {
      this.recovery = undefined;
      this.pending.add(ROOT);
      this.reportSoon();
    }, RECOVERY_MS);
  }

  private reportSoon(): void {
    this.gathering ??= setTimeout(() => {
      this.work = this.work.then(() => this.report());
    }, GATHER_MS);
  }

  private async report(): Promise<void> {
    const paths = this.pending.has(ROOT) || this.pending.size > MAX_PATHS ? [ROOT] : withoutCaseTwins(this.pending);
    this.pending.clear();
    this.eventCount = 0;
    this.gathering = undefined;
    // A watch follows its folder and not the name, so each named folder is watched anew before anyone looks into it.
    for (const path of HAS_RECURSIVE_WATCH ? [] : paths) {
      const isFolder = this.isFolder(path);
      // The watches of a vault that was moved away work again when it is moved back.
      if (isFolder || path !== ROOT) this.unwatchTree(path);
      if (isFolder) await this.watchTree(path);
    }
    if (!this.isClosed) for (const path of paths) this.events.changed(path.normalize("NFC"));
  }

  private fail(error: unknown): void {
    this.events.failed(codeOf(error) === "ENOSPC" ? diskMessages.watchLimit() : causeOf(error));
  }
}

/** After a rename that changes only case, many disks answer to both names. Only the folder's listing tells which is real. */
function withoutCaseTwins(paths: Set<string>): string[] {
  const byLowerCase = new Map<string, string>();
  for (const path of paths) {
    const twin = byLowerCase.get(path.toLowerCase());
    byLowerCase.set(path.toLowerCase(), twin === undefined ? path : sharedFolderOf(twin, path));
  }
  return [...new Set(byLowerCase.values())];
}

function sharedFolderOf(one: string, other: string): string {
  const parts = one.split("/");
  while (!isWithin(other, parts.join("/"))) parts.pop();
  return parts.join("/");
}
