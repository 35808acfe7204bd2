import type { WebReply } from "../../../daemon/portable/send.js";
import { EmbeddingError } from "../../../daemon/portable/embed/embedding-error.js";
import { embedMessages } from "../../../daemon/portable/embed/messages.js";
import { PIECE_BYTES } from "./model-database.js";

/** Asks for part of a file. `isFirst` is true while it is unknown whether the server will send only that part. */
export type AskForRange = (range: string, isFirst: boolean) => Promise<WebReply>;

/**
 * A file from `start` onwards, as `fetch` would give it. Many mirrors do not allow a web page's requests, and Obsidian's
 * own requests hold a whole reply in memory, so the file is asked for a piece at a time.
 */
export async function inRanges(ask: AskForRange, start: number): Promise<Response> {
  const from = (at: number) => ask(`bytes=${at}-${at + PIECE_BYTES - 1}`, at === start);
  const { status, headers, body } = await from(start);
  if (status !== 206) return new Response(status === 200 ? body.slice() : null, { status });

  const size = Number(/\/(\d+)$/.exec(headers["content-range"] ?? "")?.[1]);
  let at = start + body.length;
  const stream = new ReadableStream<Uint8Array>({
    start: (pieces) => pieces.enqueue(body),
    async pull(pieces) {
      if (at >= size) return pieces.close();
      const next = await from(at);
      if (next.status !== 206 || next.body.length === 0) throw new Error(`HTTP ${next.status}`);
      if (next.headers.etag !== headers.etag) throw new EmbeddingError(embedMessages.changedMeanwhile());
      at += next.body.length;
      pieces.enqueue(next.body);
    },
  });
  const length = String(size - start || 0);
  return new Response(stream, {
    status,
    headers: { "content-length": length, ...(headers.etag && { etag: headers.etag }) },
  });
}
