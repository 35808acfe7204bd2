import type { ClientRequest } from "node:http";
import { EventDispatcher, WSClient, type HttpInstance } from "@larksuiteoapi/node-sdk";
import { looksPrivate } from "../../../../node/net/private-address.js";
import { dispatcherFor } from "../../../../node/net/proxy.js";
import { networkCauseOf } from "../../../../node/net/request.js";
import { ChatFailure } from "../../adapter.js";
import type { FeishuApi } from "./feishu-api.js";
import { platformMessages } from "./messages.js";

const HANDSHAKE_MS = 15_000;
/** It must be shorter than the time between pings, which Feishu sets to a minute or two, because each ping restarts it. */
const PONG_SECONDS = 20;
const TICK_MS = 5000;
const SLEPT_MS = 60_000;

const ignore = () => undefined;
const logger = { error: ignore, warn: ignore, info: ignore, debug: ignore, trace: ignore };

interface Socket {
  /** By event type. The SDK acknowledges an event when its handler returns, and reports a failure if it throws. */
  handlers: Record<string, (event: never) => Promise<unknown>>;
  onOpen: () => void;
  onFailure: (error: unknown) => void;
}

/** Holds one connection until the signal is aborted. It never reconnects, since each new one needs a backfill. */
export function openSocket(api: FeishuApi, { handlers, onOpen, onFailure }: Socket, signal: AbortSignal): void {
  signal.throwIfAborted();
  const onLost = () => onFailure(new ChatFailure("temporary", platformMessages.connectionLost()));
  const request = ({ url, data, headers }: { url: string; data: object; headers: Record<string, string> }) =>
    api.signIn(url, { body: JSON.stringify(data), headers, signal }).catch((error: unknown) => {
      // The SDK would swallow the cause.
      onFailure(error);
      throw error;
    });
  const addRequest = (handshake: ClientRequest) =>
    upgrade(handshake, api.env, signal).then(
      ({ headers, socket }) => handshake.emit("upgrade", { headers }, socket.once("close", onLost), Buffer.alloc(0)),
      (error: unknown) => {
        const detail = platformMessages.unreachable({
          platform: platformMessages.feishu(),
          cause: networkCauseOf(error),
        });
        onFailure(api.transport.failure("temporary", detail));
        handshake.emit("error", error);
      },
    );
  const client = new WSClient({
    appId: api.credentials.appId,
    appSecret: api.credentials.appSecret,
    domain: api.domain,
    logger,
    httpInstance: { request } as unknown as HttpInstance,
    agent: { addRequest },
    autoReconnect: false,
    handshakeTimeoutMs: HANDSHAKE_MS,
    wsConfig: { pingTimeout: PONG_SECONDS },
    onReady: onOpen,
    onError: onLost,
  });

  // After a sleep the socket is dead, and the next ping may be minutes away.
  let lastTick = Date.now();
  const watch = setInterval(() => {
    if (Date.now() - lastTick > SLEPT_MS) onLost();
    lastTick = Date.now();
  }, TICK_MS);
  signal.addEventListener("abort", () => {
    clearInterval(watch);
    client.close({ force: true });
  });
  client.start({ eventDispatcher: new EventDispatcher({ logger }).register(handlers) }).catch(onFailure);
}

/** Makes the WebSocket's handshake as every other request is made, so that it follows the same proxy and can be aborted. */
async function upgrade(handshake: ClientRequest, env: NodeJS.ProcessEnv, signal: AbortSignal) {
  const url = new URL(`${handshake.protocol}//${String(handshake.getHeader("host"))}`);
  const names = handshake.getHeaderNames().filter((name) => name.startsWith("sec-websocket-"));
  const headers = Object.fromEntries(names.map((name) => [name, String(handshake.getHeader(name))]));
  const dispatcher = await dispatcherFor({ url, isPrivate: looksPrivate(url.href) }, env);
  const destroy = () => void dispatcher.destroy();
  signal.addEventListener("abort", destroy);
  const options = { origin: url.origin, path: handshake.path, protocol: "websocket", headers, signal };
  return dispatcher.upgrade(options).finally(destroy);
}
