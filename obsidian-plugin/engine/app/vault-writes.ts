import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import PQueue from "p-queue";
import * as z from "zod";
import { type Edit, sameBytes } from "../../../daemon/core/changes/overlay.js";
import { conflictCopyOf, isWorthACopy } from "../../../daemon/core/vault/conflict-copy.js";
import type { Rpc } from "../../../daemon/kernel/rpc.js";
import { parsedIfValid } from "../../../daemon/portable/storage/record-state.js";
import type { VaultApi } from "./vault-api.js";
import { checkPath, type VaultReads } from "./vault-reads.js";

const PART_BYTES = 1024 * 1024;
const END_LENGTH = 80;

/** The first line of the record of a write. The new bytes follow it. */
const header = z.object({
  path: z.string(),
  length: z.number(),
  oldHash: z.string().optional(),
  /** How the old text ended. */
  oldEnd: z.string(),
});

const startsWith = (bytes: Uint8Array, start: Uint8Array) => sameBytes(bytes.subarray(0, start.length), start);
const hashOf = (bytes: Uint8Array) => bytesToHex(sha256(bytes));
const textOf = (bytes: Uint8Array | undefined) => new TextDecoder().decode(bytes);
const endOf = (bytes: Uint8Array | undefined) =>
  textOf(bytes?.subarray(-4 * END_LENGTH))
    .trimEnd()
    .split("\n")
    .at(-1)!
    .slice(-END_LENGTH);
/** A view would carry the whole of its buffer to the other thread. */
const own = (bytes: Uint8Array | undefined) =>
  bytes && (bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes));

/**
 * Writes the vault's files, one at a time. Obsidian writes a file in place, so a kill can cut it short. Each write is
 * therefore recorded first, and a file that was cut short is completed before anything reads it for a commit.
 */
export class VaultWrites {
  private readonly queue = new PQueue({ concurrency: 1 });
  private mayBeUnfinished = true;

  constructor(
    private readonly vault: Rpc<VaultApi>,
    private readonly reads: VaultReads,
    /** Where the write in hand is recorded. */
    private readonly recordPath: string,
  ) {}

  replace(edit: Edit): Promise<"written" | "changed"> {
    return this.queue.add(async () => {
      checkPath(edit.path);
      await this.finish();
      return this.swap(edit);
    });
  }

  /** It costs no call unless the last write failed, or the engine has just started. */
  recover(): Promise<void> {
    return this.mayBeUnfinished ? this.queue.add(() => this.finish()) : Promise.resolve();
  }

  private async swap({ path, before, after }: Edit): Promise<"written" | "changed"> {
    if (!sameBytes(await this.reads.read(path), before)) return "changed";
    // A file whose name is now in another letter case is another file, and must not be removed in this one's name.
    if (before && !after && !(await this.reads.statExactly(path))) return "changed";
    if (after) {
      this.mayBeUnfinished = true;
      await this.record(path, before, after);
    }
    const isWritten = await this.vault.editFile({ path, before: own(before), after: own(after) });
    if (after) await this.vault.removeFile(this.recordPath);
    this.mayBeUnfinished = false;
    return isWritten ? "written" : "changed";
  }

  private async record(path: string, before: Uint8Array | undefined, after: Uint8Array): Promise<void> {
    const oldHash = before && hashOf(before);
    const line = `${JSON.stringify({ path, length: after.length, oldHash, oldEnd: endOf(before) })}\n`;
    const first = Buffer.concat([new TextEncoder().encode(line), after.subarray(0, PART_BYTES)]);
    await this.vault.writeFile(this.recordPath, new Uint8Array(first), "replace");
    for (let start = PART_BYTES; start < after.length; start += PART_BYTES) {
      await this.vault.writeFile(this.recordPath, new Uint8Array(after.subarray(start, start + PART_BYTES)), "append");
    }
  }

  private async finish(): Promise<void> {
    const saved = this.mayBeUnfinished ? await this.vault.readFile(this.recordPath) : undefined;
    if (saved) {
      const after = saved.subarray(saved.indexOf(10) + 1);
      const write = parsedIfValid(textOf(saved.subarray(0, saved.length - after.length)), header);
      // If the record itself was cut short, the write had not begun.
      if (write?.length === after.length) await this.complete(write, after);
      await this.vault.removeFile(this.recordPath);
    }
    this.mayBeUnfinished = false;
  }

  private async complete(write: z.infer<typeof header>, after: Uint8Array): Promise<void> {
    const { path, oldHash, oldEnd } = write;
    const found = await this.reads.read(path);
    if (!found || sameBytes(found, after) || hashOf(found) === oldHash) return;
    if (startsWith(after, found) && (await this.vault.editFile({ path, before: found, after: own(after) }))) return;
    // The user has edited the file since. If it has neither its old ending nor its new one, they may have started from
    // a text that was cut short, so the whole text is kept beside it.
    const text = textOf(await this.reads.read(path));
    if ((oldEnd !== "" && text.includes(oldEnd)) || text.includes(endOf(after)) || !isWorthACopy(path)) return;
    const copy = conflictCopyOf(path, hashOf(after));
    const there = await this.reads.read(copy);
    if (!there || (there.length < after.length && startsWith(after, there))) {
      await this.vault.editFile({ path: copy, before: there, after: own(after) });
    }
  }
}
