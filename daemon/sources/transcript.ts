import { createHash } from "node:crypto";
import {
  closeSync,
  createReadStream,
  createWriteStream,
  mkdtempSync,
  openSync,
  readSync,
  rmSync,
  statSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { openPromise as openZip } from "yauzl";
import type { Conversation } from "../core/conversations/conversation.js";
import { readMarkdownChat } from "../core/conversations/markdown-chat.js";
import { LIMITS, MEGABYTE } from "../core/limits.js";
import { Refusal } from "../core/refusal.js";
import { utf16ByStart } from "../core/text/encodings.js";
import { type Chunks, peek, toUtf8, unpackZstd } from "./bytes.js";
import { chatGpt } from "./chatgpt.js";
import { claudeAi } from "./claude-ai.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { Collector, type Memo } from "./collector.js";
import { isFields } from "./fields.js";
import { hermes, hermesDatabase } from "./hermes.js";
import { linesIn, objectsIn, type Value } from "./json-values.js";
import { readChat } from "./markdown.js";
import { openClaw, openClawDatabase } from "./openclaw.js";
import { openCopy } from "./sqlite.js";

/** Where reading stopped. `mark` is a hash of the bytes before `offset`, which tells a grown file from a new one. */
export interface Cursor {
  offset: number;
  mark: string;
  memo: Memo;
}

const FORMATS = [claudeCode, codex, openClaw, chatGpt, claudeAi, hermes];
const MAGIC = { zip: "PK\x03\x04", zstd: "\x28\xb5\x2f\xfd", sqlite: "SQLite format 3\0" };
const IN_ZIP = /(?:^|\/)[^./][^/]*\.(?:jsonl?|zip|zst|md)$/i;
const DEEPEST_ZIP = 3;
const BATCH_CHARACTERS = MEGABYTE;
const HEAD_BYTES = 64 * 1024;
/** A file with this many records and none that we know is something else, however long it goes on. */
const MOST_UNKNOWN = 1000;

type Batches = AsyncGenerator<Conversation[], void>;

/** One reading of one file, whose format is told by its content. It never holds much more than a megabyte of it. */
export class Transcript {
  isRecognised = false;
  broken = 0;
  /** The file ends in the middle of a record, as one does while it is written. */
  isUnfinished = false;
  /** Part of it could not be parsed, and no other part was a conversation. */
  isBadJson = false;
  bytesRead = 0;
  /** Set once the file is read, if a later reading can go on from there. */
  cursor: Cursor | undefined;
  private collector = new Collector();

  constructor(
    private readonly file: string,
    private readonly decode: (bytes: Uint8Array) => string | undefined,
    private readonly now: Date,
  ) {}

  async *read(from?: Cursor): Batches {
    const start = this.bytesAt(0, 16).toString("latin1");
    const resumed = from?.mark === this.markAt(from?.offset ?? 0) ? from : undefined;
    if (resumed) [this.collector, this.isRecognised] = [new Collector(structuredClone(resumed.memo)), true];
    if (start.startsWith(MAGIC.sqlite)) yield* this.inScratch((scratch) => this.readDatabase(scratch));
    else if (start.startsWith(MAGIC.zip)) yield* this.readZip(this.file, 1);
    else {
      const offset = resumed?.offset ?? 0;
      const stream = createReadStream(this.file, { start: offset, highWaterMark: MEGABYTE });
      try {
        const chunks = this.counted(stream, offset);
        yield* resumed ? this.readValues(linesIn(chunks), offset) : this.readStream(chunks, basename(this.file), true);
      } finally {
        stream.destroy();
      }
    }
    yield this.collector.take(true);
  }

  private async *readStream(stream: Chunks, name: string, canResume = false): Batches {
    const [head, chunks] = await peek(stream, HEAD_BYTES);
    if (head.toString("latin1", 0, 4) === MAGIC.zstd) return yield* this.readStream(unpackZstd(chunks), name);
    // PowerShell's `>` saves an export as UTF-16.
    const wide = utf16ByStart(head);
    if (wide) return yield* this.readStream(toUtf8(chunks, wide), name);
    const opening = head.toString("utf8", 0, HEAD_BYTES).trimStart();
    if (/^\[\s*[{\]]|^\{[^\n]*(?<![}\r])\r?\n\s+["}]|^\{\r?\n"/.test(opening)) {
      return yield* this.readValues(objectsIn(chunks));
    }
    // The first line may itself be a broken one.
    if (/^(?:.*\n){0,3}\{ ?"/.test(opening.replaceAll("\r", "")) && !readMarkdownChat(opening)) {
      return yield* this.readValues(linesIn(chunks), canResume ? 0 : undefined);
    }
    const [all, rest] = await peek(chunks, LIMITS.noteBytes + 1);
    if (all.length > LIMITS.noteBytes && readMarkdownChat(opening)) {
      throw new Refusal("too-large", `a Markdown chat holds at most ${LIMITS.noteBytes / MEGABYTE} MB; split it`);
    }
    const text = all.length > LIMITS.noteBytes ? undefined : this.decode(await buffer(rest));
    if (text !== undefined && readChat(text, this.collector, name, this.now)) this.isRecognised = true;
  }

  /** With `base`, the values are lines of the file itself from that byte on, so a cursor can be kept. */
  private async *readValues(values: AsyncIterable<Value>, base?: number): Batches {
    let [offset, broken, unknown, isKnown] = [base ?? 0, 0, 0, Boolean(base)];
    for await (const { data, end } of values) {
      const format = isFields(data) && FORMATS.find((each) => each.recognises(data));
      if (end === undefined) this.isUnfinished = true;
      else if (!isFields(data) || (format && format.read(data, this.collector) === false)) broken++;
      if (end !== undefined) offset = (base ?? 0) + end;
      isKnown ||= Boolean(format);
      if (!isKnown && ++unknown > MOST_UNKNOWN) return;
      if (this.collector.size > BATCH_CHARACTERS) yield this.collector.take(false);
    }
    this.isBadJson ||= !isKnown && (broken > 0 || this.isUnfinished);
    if (!isKnown) return;
    this.isRecognised = true;
    this.broken += broken;
    if (base !== undefined) this.cursor = { offset, mark: this.markAt(offset), memo: this.collector.memo };
  }

  private async *readZip(file: string, depth: number): Batches {
    const zip = await openZip(file, { autoClose: false });
    try {
      for await (const entry of zip.eachEntry()) {
        const isNested = /\.zip$/i.test(entry.fileName);
        if (!IN_ZIP.test(entry.fileName) || (isNested && depth === DEEPEST_ZIP)) continue;
        const stream = await zip.openReadStreamPromise(entry);
        try {
          yield* isNested
            ? this.inScratch((scratch) => this.readNested(stream, scratch, depth))
            : this.readStream(stream, basename(entry.fileName));
        } finally {
          stream.destroy();
        }
        this.collector.close();
        this.collector.memo.state = {};
        if (depth === 1) this.bytesRead += entry.compressedSize;
        if (this.collector.size > BATCH_CHARACTERS) yield this.collector.take(false);
      }
    } finally {
      zip.close();
    }
  }

  /** A zip is read from its end, so an inner one has to be a file first. */
  private async *readNested(stream: Chunks, scratch: string, depth: number): Batches {
    await pipeline(stream, createWriteStream(join(scratch, "inner.zip")));
    yield* this.readZip(join(scratch, "inner.zip"), depth + 1);
  }

  private async *readDatabase(scratch: string): Batches {
    const database = await openCopy(this.file, scratch);
    try {
      const format = [openClawDatabase, hermesDatabase].find(({ table }) => database.has(table));
      if (!format || (format === hermesDatabase && !database.has("sessions"))) return;
      for (const outcome of format.read(database, this.collector)) {
        if (outcome === false) this.broken++;
        if (this.collector.size > BATCH_CHARACTERS) yield this.collector.take(false);
      }
      this.collector.close();
      this.isRecognised = true;
      this.cursor = { offset: 0, mark: this.markAt(0), memo: this.collector.memo };
    } finally {
      database.close();
    }
  }

  private async *inScratch(work: (folder: string) => Batches): Batches {
    const folder = mkdtempSync(join(tmpdir(), "notewell-transcript-"));
    try {
      yield* work(folder);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }

  private async *counted(chunks: Chunks, from: number): Chunks {
    this.bytesRead = from;
    for await (const chunk of chunks) {
      this.bytesRead += chunk.length;
      yield chunk;
    }
  }

  /** A database has no offset and its bytes all change, so it is known by being the same file. */
  private markAt(offset: number): string {
    const from = Math.max(0, offset - 1024);
    const { ino, birthtimeMs } = statSync(this.file);
    const identity = offset === 0 ? `${ino} ${birthtimeMs}` : this.bytesAt(from, offset - from);
    return createHash("sha256").update(this.bytesAt(0, 16)).update(identity).digest("hex").slice(0, 16);
  }

  private bytesAt(offset: number, length: number): Buffer {
    const [descriptor, bytes] = [openSync(this.file, "r"), Buffer.alloc(length)];
    try {
      return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
    } finally {
      closeSync(descriptor);
    }
  }
}
