import type { Connection } from "../../kernel/model/connection.js";
import { type CallProgress, TIMEOUT_MS } from "./failures.js";
import type { ModelNetwork } from "./host.js";

/** The SDKs add headers from the environment, which can hold another gateway's key. */
const SENT_HEADERS = /^(?:accept|content-type|user-agent|anthropic-version)$/;

/** What either SDK's client is made from, for one call. */
export const sdkOptions = ({ key, baseUrl }: Connection, network: ModelNetwork, progress: CallProgress) => ({
  apiKey: key,
  baseURL: baseUrl,
  // An SDK would retry outside the budget, and may wait as long as `Retry-After` asks, even for days.
  maxRetries: 0,
  timeout: TIMEOUT_MS,
  logLevel: "off" as const,
  // The key is the user's own, so it may be used in Obsidian's window.
  dangerouslyAllowBrowser: true,
  fetch: fetchFor(key, network, progress),
});

/** The `fetch` that an SDK makes one call with. It sends no key but `key`, and records how far the call gets. */
function fetchFor(key: string, network: ModelNetwork, progress: CallProgress) {
  return async (url: string | URL | Request, { headers, body, signal }: RequestInit = {}) => {
    const kept = [...new Headers(headers)].filter(([name]) => SENT_HEADERS.test(name));
    try {
      const reply = await network.request(url instanceof Request ? url.url : String(url), {
        method: "POST",
        headers: { ...Object.fromEntries(kept), authorization: `Bearer ${key}` },
        body: body as string,
        signal: signal ?? undefined,
        onSent: () => (progress.wasSent = true),
        onStatus: (status) => (progress.status = status),
      });
      progress.status = reply.status;
      return new Response(reply.text || null, { status: reply.status, headers: reply.headers });
    } catch (error) {
      progress.networkCause = network.causeOf(error);
      throw error;
    }
  };
}
