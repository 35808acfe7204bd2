import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { causeOf } from "../../../core/system-errors.js";
import { within } from "../../../kernel/within.js";
import { nodeHttp } from "../../../node/net/node-http.js";
import { dispatcherFor } from "../../../node/net/proxy.js";
import { fetch } from "../../../node/net/undici.js";
import type { Server } from "../settings.js";
import type { Line, Watcher } from "./line.js";
import { serverMessages as messages } from "./messages.js";

const GOODBYE_MS = 500;

/** Reaches a server by Streamable HTTP, through the user's proxy. The SDK follows no redirect to another host. */
export async function httpLine(
  { name, url: address, bearer }: Server,
  env: NodeJS.ProcessEnv,
  watcher: Watcher,
): Promise<Line> {
  const url = new URL(address ?? "");
  const dispatcher = await dispatcherFor({ url, isPrivate: await nodeHttp(env).isPrivateHost(url) }, env);

  const countedFetch = async (target: string | URL, init?: RequestInit): Promise<Response> => {
    const response = await fetch(target, { ...(init as object), redirect: "manual", dispatcher });
    const { status, body } = response;
    const isRequest = init?.method === "POST";
    if (isRequest && (status === 401 || status === 403)) watcher.fail(messages.refused({ name, status }));
    const reader = body?.getReader() as ReadableStreamDefaultReader<Uint8Array> | undefined;
    // It is read by hand, because in Obsidian's worker Node's streams cannot be piped into the browser's.
    const counted =
      reader &&
      new ReadableStream<Uint8Array>({
        async pull(stream) {
          const { value } = await reader.read().catch((error: unknown) => {
            // The SDK would wait out its whole time limit for an answer whose stream has broken.
            if (isRequest && error instanceof TypeError && error.cause) {
              watcher.fail(messages.failed({ name, cause: causeOf(error.cause) }));
            }
            throw error;
          });
          if (value && watcher.admit(value)) return stream.enqueue(value);
          stream.close();
          await reader.cancel();
        },
        cancel: (reason) => reader.cancel(reason),
      });
    return new Response(counted, { status, headers: [...response.headers] });
  };

  const transport = new StreamableHTTPClientTransport(url, {
    fetch: countedFetch,
    ...(bearer && { requestInit: { headers: { Authorization: `Bearer ${bearer}` } } }),
  });
  return {
    transport: transport,
    async end() {
      await within(
        GOODBYE_MS,
        transport.terminateSession().catch(() => undefined),
      );
      await transport.close();
      await dispatcher.destroy();
    },
  };
}
