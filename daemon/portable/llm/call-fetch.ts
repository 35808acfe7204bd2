import type { CallProgress } from "./failures.js";
import type { ModelNetwork } from "./host.js";

/** The SDKs add headers from the environment, which can hold another gateway's key. */
const SENT_HEADERS = /^(?:accept|content-type|user-agent|anthropic-version)$/;

/** The `fetch` that an SDK makes one call with. It sends no key but `key`, and records how far the call gets. */
export function fetchFor(key: string, network: ModelNetwork, progress: CallProgress) {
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
