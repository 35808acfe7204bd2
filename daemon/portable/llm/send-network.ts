import { messageOf } from "../../core/errors.js";
import { isOnThisMachine } from "../../kernel/model/connection.js";
import { replyOrAbort } from "../reply-or-abort.js";
import type { Send } from "../send.js";
import { MIN_GENERATION_MS } from "./failures.js";
import type { ModelNetwork } from "./host.js";

/** How Chromium, Android and iOS say that no connection was made. */
const NEVER_CONNECTED =
  /ERR_(?:NAME_|CERT_|PROXY_|TUNNEL_|ADDRESS_UNREACHABLE|CONNECTION_(?:REFUSED|TIMED_OUT))|unable to resolve host|failed to connect|could not connect|could not be found/i;
const LOCAL_NETWORK =
  /^(?:10(?:\.\d+){3}|(?:192\.168|172\.(?:1[6-9]|2\d|3[01])|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(?:\.\d+){2}|\[f[cd][\da-f]{2}:.*|.*\.local)$/;
const PROBE_MS = 5000;

/** Model calls through Obsidian, which uses the system's proxy and knows no CORS. */
export function sendNetwork(send: Send): ModelNetwork {
  /**
   * Obsidian does not say whether a failed request left the device. If every such call counted in full, an hour
   * offline would use up the daily cap. So one that failed at once is free if the server cannot be reached at all.
   */
  async function mayHaveArrived(url: string, error: unknown, elapsedMs: number): Promise<boolean> {
    if (NEVER_CONNECTED.test(messageOf(error))) return false;
    if (elapsedMs >= MIN_GENERATION_MS) return true;
    return replyOrAbort(() => send({ url, method: "GET", headers: {} }), AbortSignal.timeout(PROBE_MS)).then(
      () => true,
      () => false,
    );
  }

  return {
    async request(url, { method, headers, body, signal, onSent }) {
      const request = { url, method, headers, body: body === undefined ? undefined : new TextEncoder().encode(body) };
      const [startedAt, wasStopped] = [Date.now(), signal?.aborted];
      try {
        const reply = await replyOrAbort(() => send(request), signal);
        onSent?.();
        const text = new TextDecoder().decode(reply.body);
        // A `Response` refuses some headers that a server may send, and the SDKs need only these.
        const kept = Object.entries(reply.headers).filter(([name]) => /^(?:content-type|retry-after)$/.test(name));
        return { status: reply.status, headers: kept, text };
      } catch (error) {
        if (onSent && !wasStopped && (signal?.aborted || (await mayHaveArrived(url, error, Date.now() - startedAt)))) {
          onSent();
        }
        throw error;
      }
    },
    causeOf: messageOf,
    isNearby: (url) => isOnThisMachine(url) || LOCAL_NETWORK.test(new URL(url).hostname),
  };
}
