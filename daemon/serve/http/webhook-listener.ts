import { createServer, type IncomingMessage, type Server } from "node:http";
import { detailOf } from "../../core/errors.js";
import { gatewayMessages } from "../../features/gateway/messages.js";
import { type Receipt, receive } from "../../features/gateway/node/receive.js";
import type { VaultEngine } from "../engine.js";
import { type Answer, bodyWithin, failure, send } from "./exchange.js";

const MAX_BYTES = 256 * 1024;
const TIMEOUT_MS = 15_000;
const WARNING = "webhooks";

/** These go to other programs, so they stay in English. */
const ANSWERS: Record<Receipt, Answer> = {
  queued: [202, { state: "queued" }],
  repeated: [200, { state: "repeated" }],
  ping: [200, { state: "ping" }],
  ignored: [200, { state: "ignored" }],
  unsigned: failure(401, "unauthorized", "The signature is missing, wrong or over five minutes old."),
  full: failure(429, "unavailable", "Too many deliveries are waiting. Send it again later."),
};

/** This server is separate from the daemon's own, so that opening its port exposes only its one route. */
export class WebhookListener {
  private listening: { address: string; server: Server } | undefined;

  constructor(private readonly engine: VaultEngine) {}

  /** Listens where this device's settings say now, if anywhere. A port that was taken is tried again. */
  follow(): void {
    const { warnings } = this.engine.kernel;
    try {
      const { host, port, secrets } = this.engine.features.gateway.webhooks.read();
      const address = port && Object.keys(secrets).length > 0 ? `${host}:${port}` : undefined;
      if (address === undefined) warnings.clear(WARNING);
      if (address === this.listening?.address) return;
      this.close();
      if (address) {
        this.listening = { address, server: this.open(address).listen(port, host, () => warnings.clear(WARNING)) };
      }
    } catch (error) {
      this.close();
      warnings.set(WARNING, gatewayMessages.off({ cause: detailOf(error) }));
    }
  }

  close(): void {
    this.listening?.server.close().closeAllConnections();
    this.listening = undefined;
  }

  private open(address: string): Server {
    const limits = { requestTimeout: TIMEOUT_MS, headersTimeout: TIMEOUT_MS, connectionsCheckingInterval: TIMEOUT_MS };
    const server = createServer(limits, (request, response) => {
      void this.answer(request)
        .catch(() => failure(503, "unavailable", "The delivery could not be kept. Send it again later."))
        .then((answer) => send(response, answer));
    });
    server.maxConnections = 100;
    return server.on("error", (error) => {
      this.engine.kernel.warnings.set(WARNING, gatewayMessages.cannotListen({ address, cause: error.message }));
      if (this.listening?.server === server) this.close();
    });
  }

  private async answer(request: IncomingMessage): Promise<Answer> {
    const skill = skillIn(request.url ?? "");
    if (skill === undefined || request.method !== "POST") {
      return failure(404, "not-found", "The one route is POST /skills/<name>.");
    }
    const body = await bodyWithin(request, MAX_BYTES);
    if (!body) return failure(413, "too-large", `The body is over the limit of ${MAX_BYTES / 1024} KB.`);
    const receipt = await receive(this.engine.features.gateway, skill, request.headers, body);
    if (receipt === "queued") this.engine.kernel.scheduler.runIn(0);
    return ANSWERS[receipt];
  }
}

export function skillIn(route: string): string | undefined {
  try {
    return decodeURIComponent(/^\/skills\/([^/?]+)\/?(?:\?|$)/.exec(route)?.[1] ?? "") || undefined;
  } catch {
    return undefined;
  }
}
