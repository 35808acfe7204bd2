// The app's two ways to the network. Neither leaves this machine.
import { request as httpRequest } from "node:http";
import { buffer } from "node:stream/consumers";

const MAX_REDIRECTS = 20;
const ORIGIN = "app://obsidian.md";

export const isLoopback = (host) => ["127.0.0.1", "localhost", "::1", "[::1]"].includes(host);

async function exchange({ url, method = "GET", headers = {}, body, signal }, redirects = 0) {
  const { hostname, origin } = new URL(url);
  if (!isLoopback(hostname)) throw new Error(`The plugin asked for ${url}`);
  const reply = await new Promise((resolve, reject) => {
    const sent = httpRequest(url, { method, headers, signal, agent: false }, resolve).on("error", reject);
    sent.end(body && Buffer.from(body));
  });
  const [status, bytes] = [reply.statusCode, await buffer(reply)];
  if (![301, 302, 303, 307, 308].includes(status) || !reply.headers.location) {
    return { status, headers: { ...reply.headers }, bytes };
  }
  if (redirects === MAX_REDIRECTS) throw new Error("net::ERR_TOO_MANY_REDIRECTS");
  const next = new URL(reply.headers.location, url);
  const kept = Object.entries(headers).filter(([name]) => next.origin === origin || !/^authorization$/i.test(name));
  const resent = status >= 307 || method === "HEAD" ? { method, body } : {};
  return exchange({ url: next.href, headers: Object.fromEntries(kept), signal, ...resent }, redirects + 1);
}

/** A worker's `fetch`, which is the browser's. A reply that does not allow the app's origin cannot be read. */
export async function fetchWithCors(...given) {
  const request = new Request(...given);
  const { url, method, signal } = request;
  const body = request.body ? await request.arrayBuffer() : undefined;
  const headers = { ...Object.fromEntries(request.headers), origin: ORIGIN };
  const reply = await exchange({ url, method, headers, body, signal }).catch(() => signal.throwIfAborted());
  if (!["*", ORIGIN].includes(reply?.headers["access-control-allow-origin"])) throw new TypeError("Failed to fetch");
  return new Response(reply.bytes.length > 0 ? reply.bytes : null, reply);
}

/** What is behind `requestUrl`. A test may set `isOffline`, and read or reset the counts of the bodies' bytes. */
export class Network {
  isOffline = false;
  requests = [];
  sent = 0;
  received = 0;
  /** Each is awaited with a request before it is sent, and may hold it back or throw. */
  gates = [];
  /** The requests whose replies have come, each with its reply's `bytes`. Kept only while there is a gate. */
  answered = [];

  /** A body over `maxBytes` would end the app on a phone, so it goes into `errors`. */
  constructor(maxBytes, errors) {
    Object.assign(this, { maxBytes, errors });
  }

  async request({ url, method = "GET", contentType, headers, body }) {
    if (this.isOffline) throw new Error("net::ERR_INTERNET_DISCONNECTED");
    this.requests.push(`${method} ${url}`);
    for (const gate of this.gates) await gate({ url, method, body });
    this.sent += this.sizeOf(body ?? "", url);
    const named = { ...(contentType && { "content-type": contentType }), ...headers };
    const reply = await exchange({ url, method, headers: named, body }).catch((error) => {
      throw error.code
        ? new Error(`net::ERR_CONNECTION_${error.code === "ECONNREFUSED" ? "REFUSED" : "RESET"}`)
        : error;
    });
    this.received += this.sizeOf(reply.bytes, url);
    if (this.gates.length > 0) this.answered.push({ url, body, bytes: reply.bytes });
    return reply;
  }

  sizeOf(body, url) {
    const size = Buffer.byteLength(body);
    if (size <= this.maxBytes) return size;
    this.errors.push(`A body of ${size} bytes would end the app: ${url}`);
    throw new Error("OutOfMemoryError");
  }
}
