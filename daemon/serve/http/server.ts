import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { type ErrorCode, messageOf, NotewellError } from "../../core/errors.js";
import { renderAll } from "../../core/i18n.js";
import { LIMITS } from "../../core/limits.js";
import { type OperationName, OPERATIONS, type Operations } from "../../features/api.js";
import { call, checkInput, tooLarge } from "../../engine/call.js";
import { type Answer, bodyWithin, failure, send } from "./exchange.js";
import { httpMessages } from "./messages.js";

interface Server {
  url: string;
  token: string;
  /** Stops accepting requests, and resolves when those in flight are answered. */
  close(): Promise<void>;
}

const STATUS: Record<ErrorCode, number> = {
  invalid: 400,
  forbidden: 403,
  "not-found": 404,
  conflict: 409,
  "too-large": 413,
  unavailable: 503,
};
const CLOSE_WAIT_MS = 30_000;

export async function serve(operations: Operations, onStop: () => void): Promise<Server> {
  const token = randomBytes(32).toString("base64url");
  const inFlight = new Set<Promise<void>>();
  const server = createServer((request, response) => {
    const answered = answer(request, token, operations, onStop)
      .catch((error: unknown) =>
        error instanceof NotewellError
          ? failure(STATUS[error.code], error.code, error.detail)
          : failure(500, "failed", messageOf(error)),
      )
      .then((reply) => send(response, reply))
      .finally(() => inFlight.delete(answered));
    inFlight.add(answered);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token,
    close: async () => {
      server.close();
      const giveUp = setTimeout(() => server.closeAllConnections(), CLOSE_WAIT_MS);
      await Promise.all(inFlight);
      clearTimeout(giveUp);
      server.closeAllConnections();
    },
  };
}

async function answer(
  request: IncomingMessage,
  token: string,
  operations: Operations,
  onStop: () => void,
): Promise<Answer> {
  // A web page can point its own name at 127.0.0.1, but it cannot hide that name from the Host header.
  const hosts = ["127.0.0.1", "localhost"].map((name) => `${name}:${request.socket.localPort}`);
  if (!hosts.includes(request.headers.host?.toLowerCase() ?? "")) {
    return failure(403, "forbidden", httpMessages.wrongHost({ host: hosts[0]! }));
  }
  if (!hasToken(request, token)) {
    return failure(401, "unauthorized", httpMessages.wrongToken());
  }

  const { pathname, searchParams } = new URL(`http://localhost/${request.url?.replace(/^\//, "")}`);
  const name = /^\/v1\/([\w/]+)$/.exec(pathname)?.[1] ?? "";
  const isOperation = Object.hasOwn(OPERATIONS, name);
  if (!isOperation && name !== "stop") {
    return failure(404, "not-found", httpMessages.noRoute({ path: pathname }));
  }
  const takesGet = isOperation && OPERATIONS[name as OperationName].method === "GET";
  if (request.method !== "POST" && !(takesGet && request.method === "GET")) {
    return failure(405, "invalid", httpMessages[takesGet ? "takesGetOrPost" : "takesPost"]({ path: pathname }));
  }
  if (!isOperation) {
    onStop();
    return [200, { stopped: true }];
  }
  const input = request.method === "GET" ? Object.fromEntries(searchParams) : await bodyOf(request);
  const reply = await call(operations, name as OperationName, checkInput(name as OperationName, input));
  // Browsers send Accept-Language unasked, so that header would change the replies that existing clients get.
  return [200, renderAll(reply, request.headers["notewell-language"] === "zh" ? "zh" : "en")];
}

function hasToken({ headers }: IncomingMessage, token: string): boolean {
  const given = Buffer.from(headers.authorization?.replace(/^bearer +/i, "Bearer ") ?? "");
  const wanted = Buffer.from(`Bearer ${token}`);
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  const body = await bodyWithin(request, LIMITS.requestBytes);
  if (!body) throw tooLarge();
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(body) || "{}");
  } catch {
    throw new NotewellError("invalid", httpMessages.notJson());
  }
}
