import type { Conversation, Turn } from "../../../core/conversations/conversation.js";
import { UNTITLED } from "../../../core/conversations/untitled.js";
import { MAX_TRACED, writeTurns } from "../../../core/conversations/write-turns.js";
import type { DisplayText } from "../../../core/i18n.js";
import { MEGABYTE } from "../../../core/limits.js";
import { DAY_MS } from "../../../core/notes/dates.js";
import { causeOf } from "../../../core/system-errors.js";
import { shortHash } from "../../../core/text/hash.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import { Pace } from "../../../kernel/pace.js";
import type { RunReport } from "../../../kernel/run-report.js";
import { requireRunning } from "../../../kernel/stopping.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { archiveChange } from "../changes.js";
import type { LearningDeps, SetProgress } from "../deps.js";
import { shownLength } from "../lessons/conversation-chunk.js";
import type { ReadPosition, TranscriptReader } from "../platform.js";
import type { Queued, Source } from "../records.js";
import { tallyOf } from "../tally.js";
import { archiveMessages } from "./messages.js";
import { type Addition, noteNameFor, startNote, titleOf } from "./plan-archive.js";
import { type RewindDeps, Rewinds } from "./rewinds.js";

/** A note of this size opens at once in Obsidian. A longer conversation continues in another note. */
const NOTE_BYTES = MEGABYTE / 2;
const LARGE_FILE = 20 * MEGABYTE;
const MAX_COMMIT = { bytes: 3 * MEGABYTE, notes: 500 };
/** A watched conversation that is this recent counts as live, and not as part of a backlog. */
const LIVE_MS = DAY_MS;

export interface ImportResult {
  isRecognised: boolean;
  /** The reason to give if it is not recognised. */
  unrecognised: DisplayText;
  isUnfinished: boolean;
  problem: DisplayText | undefined;
  /** The note that holds the last of its turns, new or not. */
  lastNote: VaultPath | undefined;
}

export interface ImporterDeps extends RewindDeps, Pick<LearningDeps, "now" | "index" | "projects" | "stopping"> {
  setProgress: SetProgress;
}

const byteLength = (text: string) => new TextEncoder().encode(text).length;

/** Imports transcripts into the archive. Many small ones share a commit, and a huge one is spread over many. */
export class TranscriptImporter {
  private additions: Addition[] = [];
  private pending: { path: VaultPath; turns: string[]; length: number; at: number; isLive: boolean }[] = [];
  private finished: [file: string, source: Source][] = [];
  private bytes = 0;
  private lastNote: { key: string; path: VaultPath } | undefined;
  private indexing: Promise<void> | undefined;
  private isOutOfGit: boolean | undefined;
  private isEncrypted: boolean | undefined;
  private readonly rewinds: Rewinds;
  private readonly reader: TranscriptReader;
  private readonly readWhole = new Set<string>();

  constructor(
    private readonly deps: ImporterDeps,
    private readonly view: VaultView,
    private readonly report: RunReport,
    /** Also imports turns that were archived before and then removed. */
    private readonly again = false,
  ) {
    this.rewinds = new Rewinds(deps, view, report);
    this.reader = deps.platform.transcripts.createReader();
  }

  /** An error in the file is returned, and the turns before it are kept. An error in writing is thrown. */
  async read(file: string, origin: "given" | "watched", start?: "from the start"): Promise<ImportResult> {
    const { records, index, platform } = this.deps;
    const { transcripts } = platform;
    const cursor = this.again || start ? undefined : records.sources.read().files[file]?.cursor;
    if (!cursor) {
      this.readWhole.add(file);
      // The earlier files have not changed, but this one may have rewound some of their turns.
      for (const earlier of this.reader.earlierFiles(file)) {
        if (!this.readWhole.has(earlier) && transcripts.stat(earlier)) {
          await this.read(earlier, origin, "from the start");
        }
      }
    }
    const unreadBytes = (transcripts.stat(file)?.size ?? 0) - (cursor?.offset ?? 0);
    if (unreadBytes < LARGE_FILE) return this.readFrom(cursor, file, origin);
    transcripts.reduceMemoryUse();
    return index.whileImporting(() => this.readFrom(cursor, file, origin));
  }

  private async readFrom(
    from: ReadPosition | undefined,
    file: string,
    origin: "given" | "watched",
  ): Promise<ImportResult> {
    const { archive, now, setProgress, stopping } = this.deps;
    const { transcript, stamp, size, modifiedMs } = await this.reader.open(file, now());
    const batches = transcript.read(from);
    await (this.indexing ??= archive.refresh(this.view.layout));

    const pace = new Pace();
    let problem: DisplayText | undefined;
    this.lastNote = undefined as TranscriptImporter["lastNote"];
    try {
      for (;;) {
        const batch = await batches.next().catch((error: unknown) => void (problem = causeOf(error)));
        if (!batch || batch.done) break;
        setProgress({ task: "reading", done: transcript.bytesRead, total: size });
        for (const conversation of batch.value) {
          await this.add(conversation, modifiedMs, origin === "watched");
          if (this.bytes > MAX_COMMIT.bytes || this.additions.length >= MAX_COMMIT.notes) await this.finish();
          if (pace.isDue) await pace.pause();
        }
        requireRunning(stopping);
      }
    } finally {
      await batches.return(undefined);
    }
    const { isRecognised, isUnfinished, cursor, broken } = transcript;
    tallyOf(this.report).brokenLines += broken + Number(isRecognised && isUnfinished && origin === "given");
    if (problem === undefined && (origin === "watched" || cursor)) this.finished.push([file, { stamp, cursor }]);
    const unrecognised =
      transcript.encodingProblem ??
      (transcript.isBadJson ? archiveMessages.badJson() : archiveMessages.notTranscript());
    return { isRecognised, unrecognised, isUnfinished, problem, lastNote: this.lastNote?.path };
  }

  /** Writes the pending turns. The queue is saved first and the cursors last, so a crash repeats work and skips none. */
  async finish(): Promise<void> {
    const { writes, records, archive, privacy } = this.deps;
    const tally = tallyOf(this.report);
    const [additions, pending, finished] = [this.additions, this.pending, this.finished];
    [this.additions, this.pending, this.finished, this.bytes] = [[], [], [], 0];
    if (additions.length > 0) {
      records.queue.update(({ notes }) => {
        for (const { path, turns, length, at, isLive } of pending.filter((each) => each.length > 0)) {
          const old: Partial<Queued> = notes[path] ?? {};
          const from = { rulesFrom: old.rulesFrom ?? turns[0], modelFrom: old.modelFrom ?? turns[0]! };
          notes[path] = { ...from, length: (old.length ?? 0) + length, at, isApproved: isLive || old.isApproved };
        }
      });
      await privacy.updateIgnoreRule();
      await writes.submit(archiveChange, { additions });
      archive.recordArchived(pending.flatMap(({ turns }) => turns));
      for (const { path, turns } of pending) {
        tally.conversations.add(path);
        tally.turns += turns.length;
      }
    }
    this.rewinds.save();
    if (finished.length > 0) records.sources.update(({ files }) => Object.assign(files, Object.fromEntries(finished)));
  }

  private async add(given: Conversation, modifiedMs: number, isWatched: boolean): Promise<void> {
    const { archive, platform, now } = this.deps;
    const tally = tallyOf(this.report);
    const excluded = [given.project, ...(given.laterFolders ?? [])].find((folder) => platform.isExcluded(folder));
    if (excluded) return void this.report.addNotice(archiveMessages.excluded({ folder: excluded }));
    let key = shortHash(given.source, given.id);
    await this.rewinds.rewind(this.rewinds.newIn(given, key), key, given.lastAt ?? 0, () => this.finish());
    const fresh = new Map<string, Turn>();
    let lastKnown: string | undefined;
    for (const turn of given.turns) {
      const holder = archive.noteHolding(turn.id);
      if (!holder && turn.partOf && archive.noteHolding(turn.partOf)) continue;
      if (!holder && !this.again && this.rewinds.isOutdated(turn.id, key, given)) continue;
      if (given.source !== "markdown") this.rewinds.keep(turn.id, key, holder && archive.noteAt(holder)?.key);
      if (holder) [this.lastNote, lastKnown] = [{ key, path: holder }, turn.id];
      if (!holder && !this.again && archive.wasRemoved(turn.id)) tally.removedTurns++;
      else if (holder) tally.knownTurns++;
      else fresh.set(turn.id, turn);
    }
    if (fresh.size === 0) return;
    if (this.lastNote && !archive.noteAt(this.lastNote.path)) this.lastNote = undefined;
    const parent = this.lastNote?.key === key ? archive.noteAt(this.lastNote.path) : undefined;
    // A Markdown chat is identified only by its opening. If it continues differently, it is another chat.
    if (given.source === "markdown" && parent) {
      key = parent.turns.at(-1) === lastKnown ? parent.key : shortHash(...fresh.keys());
      this.lastNote = { key, path: parent.path };
    }
    const isOffRecord = Boolean(given.isOffRecord || parent?.isOffRecord || archive.latestOf(key)?.isOffRecord);
    const conversation = { ...given, isOffRecord, repository: await this.deps.projects.at(given.project) };
    const title = titleOf(parent && parent.key !== key ? { ...given, turns: [...fresh.values()] } : given);
    for (const turns of inNoteSizes([...fresh.values()])) {
      const at = turns.at(-1)!.at ?? conversation.startedAt ?? modifiedMs;
      const addition = await this.additionOf({ ...conversation, turns }, key, title, modifiedMs);
      const [{ path }, ids, size] = [addition, turns.map(({ id }) => id), byteLength(addition.turns)];
      const length = conversation.isOffRecord
        ? 0
        : turns.reduce((sum, turn) => sum + shownLength(turn) + 100 * Math.min(MAX_TRACED, turn.tools.length), 0);
      archive.expect(path, key, ids, size, isOffRecord);
      this.additions.push(addition);
      this.pending.push({
        path,
        turns: ids,
        length,
        at,
        isLive: isWatched && now().getTime() - at < LIVE_MS,
      });
      this.bytes += size;
      this.lastNote = { key, path };
    }
  }

  private async additionOf(
    conversation: Conversation,
    key: string,
    title: string,
    modifiedMs: number,
  ): Promise<Addition> {
    const { archive, platform, privacy } = this.deps;
    const { layout } = this.view;
    const { turns, startedAt } = conversation;
    const note = archive.latestOf(key);
    this.isOutOfGit ??= (await privacy.updateIgnoreRule()) === "out";
    // A note that git tracks already would carry the new turns into history.
    const canGrow =
      note?.isUtf8 && note.size < NOTE_BYTES && (!this.isOutOfGit || (await platform.isIgnored(note.path)));
    if (canGrow) return { path: note.path, turns: writeTurns(turns) };
    const started = new Date(turns[0]!.at ?? startedAt ?? modifiedMs);
    // A filter encrypts the note, but not its name.
    this.isEncrypted ??= await this.view.exposure.isEncrypted(layout.conversationNamed(noteNameFor(UNTITLED, started)));
    const path = layout.conversationNamed(archive.freeName(noteNameFor(this.isEncrypted ? UNTITLED : title, started)));
    // A fork's shared turns stay in the note that has them.
    const continues = note?.path ?? (this.lastNote?.key === key ? this.lastNote.path : undefined);
    const addition = startNote(path, conversation, { key, title, started, continues });
    // A link back from a tracked note would carry this one's title into history.
    return this.isOutOfGit ? addition : { ...addition, continues };
  }
}

function inNoteSizes(turns: Turn[]): Turn[][] {
  const groups: Turn[][] = [];
  let size = Infinity;
  for (const turn of turns) {
    if (size > NOTE_BYTES) {
      groups.push([]);
      size = 0;
    }
    groups.at(-1)!.push(turn);
    size += byteLength(turn.text) + 200 * turn.tools.length + 50;
  }
  return groups;
}
