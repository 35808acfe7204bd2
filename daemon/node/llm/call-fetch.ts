import { request } from "../net/request.js";
import type { CallProgress } from "./failures.js";

/** The SDKs add headers from the environment, which can hold another gateway's key. */
const SENT_HEADERS = /^(?:accept|content-type|user-agent|anthropic-version)$/;

/** The `fetch` that an SDK makes one call with. It sends no key but `key`, and records how far the call gets. */
export function fetchFor(key: string, env: NodeJS.ProcessEnv, progress: CallProgress) {
  return async (url: string | URL | Request, { method, headers, body, signal }: RequestInit = {}) => {
    const kept = [...new Headers(headers)].filter(([name]) => SENT_HEADERS.test(name));
    const sending = {
      method,
      headers: { ...Object.fromEntries(kept), authorization: `Bearer ${key}` },
      body: body as string,
      signal,
      env,
      onSent: () => (progress.wasSent = true),
    };
    try {
      // No redirect is followed, since it would carry the user's words to an address that they never connected.
      return await request(new URL(url instanceof Request ? url.url : url), sending, async (reply) => {
        const { status } = reply;
        progress.status = status;
        return new Response((await reply.text()) || null, { status, headers: [...reply.headers] });
      });
    } catch (error) {
      progress.networkError = error;
      throw error;
    }
  };
}
