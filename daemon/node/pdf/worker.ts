// The process that reads PDFs. PDF.js runs on a second thread, so that this one can end it if it hangs or swells.
import { closeSync, constants, openSync, readFileSync } from "node:fs";
import { causeOf } from "../../core/system-errors.js";
import { indexMessages } from "../../kernel/indexing/messages.js";
import type { PdfText } from "../../kernel/ports/pdf-reader.js";
import { connectRpc } from "../../kernel/rpc.js";
import { isMissing } from "../disk/files.js";
import { extractText, type ReadLimits } from "./extract-text.js";
import { CachedText, keyOfPdf } from "./text-cache.js";

export interface PdfWorker {
  read(file: string, cacheFolder: string | undefined, limits: ReadLimits): Promise<PdfText | "gone">;
}

function bytesOf(file: string): Uint8Array<ArrayBuffer> {
  // The file may have become a symbolic link since it was listed.
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW);
  try {
    const bytes = readFileSync(descriptor);
    // A small file shares its buffer with others, and a shared buffer cannot be handed to a thread.
    return bytes.length === bytes.buffer.byteLength ? new Uint8Array(bytes.buffer) : new Uint8Array(bytes);
  } finally {
    closeSync(descriptor);
  }
}

const worker: PdfWorker = {
  async read(file, cacheFolder, limits) {
    let bytes;
    try {
      bytes = bytesOf(file);
    } catch (error) {
      if (isMissing(error)) return "gone";
      return { key: 0, pages: [], problem: indexMessages.cannotRead({ cause: causeOf(error) }), mustReread: true };
    }
    const key = keyOfPdf(bytes);
    const cached = new CachedText(cacheFolder, key);
    const known = cached.text();
    if (known) return known;
    const text = { key, ...(await extractText(bytes, cached, limits)) };
    cached.save(text);
    return text;
  },
};

connectRpc(worker, { post: (packet) => process.send!(packet), listen: (receive) => process.on("message", receive) });
process.on("disconnect", () => process.exit());
// Ctrl+C reaches the whole process group, and the parent decides when this process ends.
process.on("SIGINT", () => undefined);
