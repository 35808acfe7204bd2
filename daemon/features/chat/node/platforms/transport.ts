import { detailOf } from "../../../../core/errors.js";
import { editText, type DisplayText } from "../../../../core/i18n.js";
import { networkCauseOf, request } from "../../../../node/net/request.js";
import { ChatFailure } from "../../adapter.js";
import { platformMessages } from "./messages.js";

export const MEGABYTE = 1024 * 1024;
export const DOWNLOAD_MS = 300_000;
const REQUEST_MS = 30_000;

export interface Call {
  signal: AbortSignal;
  /** JSON text. With it, the request is a POST. */
  body?: string;
  headers?: Record<string, string>;
  timeoutMs?: number;
  /** Whether repeating it could show a message twice. */
  isSend?: boolean;
}

export interface Reply {
  status: number;
  headers: { get(name: string): string | null };
  bytes: Buffer;
}

/** The requests to one platform, through the user's proxy. Its failures never hold the secret. */
export class Transport {
  constructor(
    private readonly options: { platform: DisplayText; secret: string; maxBytes: number; env: NodeJS.ProcessEnv },
  ) {}

  async fetch(url: string, { signal, body, headers, timeoutMs = REQUEST_MS, isSend }: Call): Promise<Reply> {
    const { env, platform } = this.options;
    // In Node 20, `AbortSignal.any` can lose a time limit to the garbage collector, and leaks on a long-lived signal.
    const ending = new AbortController();
    const end = () => ending.abort();
    const timer = setTimeout(end, timeoutMs);
    signal.addEventListener("abort", end);
    let wasSent = false;
    try {
      signal.throwIfAborted();
      const post = body && { method: "POST", body, headers: { ...headers, "content-type": "application/json" } };
      const init = { env, headers, ...post, signal: ending.signal, onSent: () => (wasSent = true) };
      return await request(new URL(url), init, async (reply) => ({
        status: reply.status,
        headers: reply.headers,
        bytes: await this.read(reply.body ?? []),
      }));
    } catch (error) {
      if (error instanceof ChatFailure) throw error;
      const cause = ending.signal.aborted && !signal.aborted ? platformMessages.tooSlow() : networkCauseOf(error);
      throw this.failure(
        isSend && wasSent ? "unknown" : "temporary",
        platformMessages.unreachable({ platform, cause }),
      );
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
    }
  }

  private async read(body: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<Buffer> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of body) {
      size += chunk.length;
      if (size > this.options.maxBytes) throw this.tooLarge();
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }

  failure(kind: ChatFailure["kind"], detail: DisplayText, retryAfterMs?: number): ChatFailure {
    const hide = (text: string) => (this.options.secret ? text.replaceAll(this.options.secret, "…") : text);
    return new ChatFailure(kind, editText(detail, hide), retryAfterMs);
  }

  tooLarge(): ChatFailure {
    const { platform, maxBytes } = this.options;
    return this.failure("permanent", platformMessages.tooLarge({ platform, megabytes: maxBytes / MEGABYTE }));
  }

  /** For a reply that is not the platform's own, such as a gateway's error page or a hotel's login page. */
  unreadable({ status, headers }: Reply, isSend = false): ChatFailure {
    const detail = platformMessages.unreadable({ platform: this.options.platform, status });
    const mayHaveArrived = isSend && (status < 300 || status >= 500);
    return this.failure(mayHaveArrived ? "unknown" : "temporary", detail, millisecondsIn(headers.get("retry-after")));
  }

  /** Turns any other error, such as the listener's, into one that the adapter may throw. */
  failureOf(error: unknown): ChatFailure {
    if (error instanceof ChatFailure) return error;
    const { platform } = this.options;
    return this.failure("temporary", platformMessages.failed({ platform, cause: detailOf(error) }));
  }
}

export const millisecondsIn = (seconds: unknown) => (Number(seconds) > 0 ? Number(seconds) * 1000 : undefined);

/** Gives undefined for anything but a JSON object. */
export function objectIn<T extends object>(json: Buffer | string): Partial<T> | undefined {
  try {
    const value: unknown = JSON.parse(json.toString());
    return value && typeof value === "object" ? value : undefined;
  } catch {
    return undefined;
  }
}
