import { readArchived } from "../../../core/conversations/read-archived.js";
import { transcriptForm } from "../../../core/conversations/transcript-files.js";
import { NotewellError } from "../../../core/errors.js";
import type { DisplayText } from "../../../core/i18n.js";
import { DAY_MS, timeForName } from "../../../core/notes/dates.js";
import type { FileAndReason } from "../../../core/schemas.js";
import type { Layout } from "../../../core/vault/layout.js";
import { fileNameOf, isWithin, toVaultPath, type VaultPath } from "../../../core/vault/paths.js";
import type { Settings } from "../../../core/vault/settings.js";
import type { RunReport } from "../../../kernel/run-report.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { LearningDeps } from "../deps.js";
import { shownLength } from "../lessons/conversation-chunk.js";
import type { LearningLock } from "../lock.js";
import type { ListedFile, QueuedTranscript, TranscriptFiles } from "../platform.js";
import type { SettledFiles } from "../settled-files.js";
import { tallyOf } from "../tally.js";
import { archiveMessages } from "./messages.js";
import { type ImporterDeps, type ImportResult, TranscriptImporter } from "./transcript-importer.js";

/** Copies, traces and subagents' work, which agents keep beside their conversations, and skills that quote chats. */
const NOT_TRANSCRIPTS =
  /(?:^|\/)(?:subagents|tool-results|node_modules|skills|plugins)\/|\.trajectory\.jsonl$|\.checkpoint\.|\.bak\./;
/** A dropped file is left alone this long, because it may still be being copied. */
const DROP_SETTLE_SECONDS = 3;
/** A conversation that never goes quiet is still read this often. */
const MAX_UNREAD_MS = 30 * 60_000;
const LIVE_MS = 10 * 60_000;
const MAX_QUEUED_MS = DAY_MS;
/** Watched folders are polled, because they can hold thousands of files that change all day. */
export const pollMs = ({ quietAfterSeconds }: Settings) => Math.min(30, quietAfterSeconds) * 1000;

interface SourceDeps extends ImporterDeps, Pick<LearningDeps, "runner"> {
  settled: SettledFiles;
  lock: LearningLock;
}

interface DroppedFile {
  file: string;
  stamp: string | undefined;
  result: ImportResult;
}

/** Decides which transcripts to import, and when. The `import` methods need the caller to hold the learning lock. */
export class TranscriptSources {
  private readonly unreadable = new Map<string, { stamp: string; skipped: FileAndReason }>();
  private readonly unreadSince = new Map<string, number>();
  private readonly lastListed = new Map<string, { at: number; unread: string[] }>();
  private readonly disk: TranscriptFiles;

  constructor(private readonly deps: SourceDeps) {
    this.disk = deps.platform.transcripts;
  }

  async isRawTranscript(path: VaultPath, layout: Layout): Promise<boolean> {
    return isWithin(path, layout.inbox) && (await this.deps.platform.whyUnsafeToCommit(path)) === "transcript";
  }

  /** Evidence must be a redacted note that a link can reach, so a transcript is archived before it is cited. */
  async archiveIfTranscript(given: string, view: VaultView, report: RunReport): Promise<string> {
    const { disk, deps } = this;
    if (!disk.isAbsolute(given) && !(await deps.files.stat(toVaultPath(given)))) return given;
    const file = disk.resolve(given);
    const path = disk.pathInVault(file);
    if (path !== undefined && !(await this.isRawTranscript(path, view.layout))) return path;
    const { lastNote, problem, unrecognised } = await deps.lock.run(async () => {
      const importer = new TranscriptImporter(deps, view, report);
      const result = await importer.read(file, "given", "from the start");
      await importer.finish();
      return result;
    });
    if (lastNote) return lastNote;
    throw new NotewellError("invalid", archiveMessages.notInVault({ given, cause: problem ?? unrecognised }));
  }

  /** For `learn FILE`: transcripts, folders of them, or archived notes that are to be learned from again. */
  async importGiven(given: string[], again: boolean, view: VaultView, report: RunReport): Promise<void> {
    const [{ disk }, { layout }] = [this, view];
    const importer = new TranscriptImporter(this.deps, view, report, again);
    const dropped: DroppedFile[] = [];
    for (const file of given.map((each) => disk.resolve(each))) {
      const [path, stats] = [disk.pathInVault(file), disk.stat(file)];
      if (path !== undefined && stats?.isFile && layout.kindOf(path) === "conversation") {
        await this.requeue(path, view, report);
        continue;
      }
      let isAnyRead = false;
      let reason: DisplayText = archiveMessages.noConversation();
      const below = stats?.isFolder ? await this.transcriptsBelow(file) : stats?.isFile ? [{ file }] : [];
      for (const { file: each } of below) {
        const inside = disk.pathInVault(each);
        if (inside !== undefined && layout.owns(inside) && !isWithin(inside, layout.inbox)) continue;
        const [stamp, result] = [disk.stat(each)?.stamp, await importer.read(each, "given")];
        isAnyRead ||= result.isRecognised || result.problem !== undefined;
        if (each === file) reason = result.unrecognised;
        if (result.problem) report.skipped.push({ path: each, reason: result.problem });
        if (inside !== undefined && isWithin(inside, layout.inbox)) dropped.push({ file: each, stamp, result });
      }
      if (!isAnyRead) report.skipped.push({ path: file, reason });
    }
    await importer.finish();
    for (const each of dropped) this.moveOutOfInbox(each, report);
  }

  async importInbox(view: VaultView, report: RunReport): Promise<void> {
    const { files, history, runner, settled } = this.deps;
    const { layout, settings } = view;
    const importer = new TranscriptImporter(this.deps, view, report);
    const dropped: DroppedFile[] = [];
    for (const [path, { modifiedMs }] of await files.scan(layout.inbox)) {
      if (transcriptForm(fileNameOf(path)) === "companion" || !(await this.isRawTranscript(path, layout))) continue;
      // A transcript that a phone committed is on every device, so only the runner imports it.
      if ((await history.tracks(files.storedName(path))) && !(await runner.isThisDevice(report))) continue;
      const file = this.disk.fileOf(path);
      const stamp = this.disk.stat(file)?.stamp;
      if (stamp === undefined) continue;
      // A chat in a note gets longer, because it may still be being pasted or tidied.
      const seconds = Math.max(DROP_SETTLE_SECONDS, /\.md$/i.test(path) ? Math.min(10, settings.quietAfterSeconds) : 0);
      const shouldWait = () =>
        this.isStillUnreadable(file, stamp, report) || !settled.isUnchangedFor(file, stamp, seconds, report);
      if (!report.isAsked && shouldWait()) continue;
      const result = await importer.read(file, "given");
      const problem = result.problem ?? (result.isRecognised ? undefined : result.unrecognised);
      if (problem) this.markUnreadable(file, stamp, { path, reason: problem }, report);
      else if (!result.isUnfinished || settled.isQuiet(modifiedMs, settings.quietAfterSeconds, report)) {
        dropped.push({ file, stamp, result });
      }
    }
    await importer.finish();
    for (const each of dropped) this.moveOutOfInbox(each, report);
  }

  /**
   * Imports from watched folders, and what agents' hooks have queued. A file is read once it has gone quiet, or has
   * been unread for long. `only live` leaves out the conversations that are not going on now.
   */
  async importWatched(view: VaultView, report: RunReport, which?: "only live"): Promise<void> {
    const { disk, unreadSince } = this;
    const { records, settled } = this.deps;
    const importer = new TranscriptImporter(this.deps, view, report);
    const now = this.deps.now().getTime();
    const queued = disk.queued();
    const unreadStats = (file: string) => {
      const stats = disk.stat(file);
      return records.sources.read().files[file]?.stamp === stats?.stamp ? undefined : stats;
    };

    for (const file of await this.watchedFiles(queued, which ? 0 : pollMs(view.settings), report)) {
      const stats = disk.pathInVault(file) === undefined && unreadStats(file);
      if (!stats) continue;
      const { stamp, modifiedMs } = stats;
      if (!unreadSince.has(file)) unreadSince.set(file, now);
      const isDue =
        queued.some((each) => each.file === file && each.hasEnded) ||
        settled.isQuiet(modifiedMs, view.settings.quietAfterSeconds, report) ||
        now - unreadSince.get(file)! >= MAX_UNREAD_MS;
      if (which && Math.abs(Date.now() - modifiedMs) >= LIVE_MS) continue;
      if (!report.isAsked && (!isDue || this.isStillUnreadable(file, stamp, report))) continue;
      const { problem } = await importer.read(file, "watched");
      unreadSince.delete(file);
      if (problem !== undefined) this.markUnreadable(file, stamp, { path: file, reason: problem }, report);
    }
    await importer.finish();
    for (const entry of queued) {
      // An entry also expires, because a hook may never report the end of its conversation.
      const isOver = entry.hasEnded || Date.now() - entry.at > MAX_QUEUED_MS;
      if (isOver && !unreadStats(entry.file)) disk.dequeue(entry);
    }
  }

  private async watchedFiles(queued: QueuedTranscript[], maxAgeMs: number, report: RunReport): Promise<Set<string>> {
    const { disk } = this;
    const files = new Set(queued.flatMap(({ file }) => (disk.stat(file)?.isFile ? file : [])));
    for (const place of disk.watchedFolders()) {
      const stats = disk.stat(place);
      // An agent creates its folder only with its first conversation.
      if (!stats && !disk.isAgentFolder(place)) {
        report.skipped.push({ path: place, reason: archiveMessages.watchedFolderMissing() });
      }
      const found = stats?.isFolder ? await this.unreadBelow(place, maxAgeMs, report) : stats ? [place] : [];
      for (const file of found) files.add(file);
    }
    return files;
  }

  /**
   * Leaves out the transcripts that have not changed since they were read. Every save in the vault starts a round of
   * learning, so a round that nobody asked for lists a folder only if its poll is due.
   */
  private async unreadBelow(folder: string, maxAgeMs: number, report: RunReport): Promise<string[]> {
    const last = this.lastListed.get(folder);
    const left = last ? last.at + maxAgeMs - performance.now() : 0;
    if (last && left > 0 && !report.isAsked) {
      tallyOf(report).dueInMs = Math.min(tallyOf(report).dueInMs, left);
      return last.unread;
    }
    const at = performance.now();
    const listed = await this.transcriptsBelow(folder);
    const read = this.deps.records.sources.read().files;
    const unread = listed.flatMap(({ file, stamp }) =>
      stamp !== undefined && read[file]?.stamp === stamp ? [] : file,
    );
    this.lastListed.set(folder, { at, unread });
    return unread;
  }

  /** Oldest first. */
  private async transcriptsBelow(folder: string): Promise<ListedFile[]> {
    return [...(await this.disk.list(folder))]
      .filter(([path]) => !NOT_TRANSCRIPTS.test(path))
      .filter(([path]) => transcriptForm(fileNameOf(path)) === "data" || /\.(?:md|txt)$/i.test(path))
      .map(([, listed]) => listed)
      .sort((a, b) => a.modifiedMs - b.modifiedMs);
  }

  private async requeue(path: VaultPath, view: VaultView, report: RunReport): Promise<void> {
    const { records, now } = this.deps;
    const { turns } = readArchived(path, (await view.overlay().readable(path)) ?? "");
    const from = turns[0]?.id;
    if (from === undefined) return void report.skipped.push({ path, reason: archiveMessages.noTurns() });
    const length = turns.reduce((sum, turn) => sum + shownLength(turn), 0);
    records.queue.update(
      ({ notes }) =>
        (notes[path] = { rulesFrom: from, modelFrom: from, length, at: now().getTime(), isApproved: true }),
    );
  }

  private markUnreadable(file: string, stamp: string, skipped: FileAndReason, report: RunReport): void {
    this.unreadable.set(file, { stamp, skipped });
    report.skipped.push(skipped);
  }

  /** An unreadable file is reported on every run, but is not read again until it changes. */
  private isStillUnreadable(file: string, stamp: string, report: RunReport): boolean {
    const known = this.unreadable.get(file);
    if (known?.stamp !== stamp) return false;
    report.skipped.push(known.skipped);
    return true;
  }

  /** A file is moved only once all of it is archived. It is kept, untracked, because the note leaves things out. */
  private moveOutOfInbox({ file, stamp, result }: DroppedFile, report: RunReport): void {
    if (!result.isRecognised || result.problem || this.disk.stat(file)?.stamp !== stamp) return;
    this.disk.moveToOriginals(file, timeForName(this.deps.now()));
    this.deps.records.sources.update(({ files }) => delete files[file]);
    report.addNotice(archiveMessages.originalsKept());
  }
}
