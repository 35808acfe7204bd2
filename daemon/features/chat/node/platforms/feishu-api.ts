import { ChatFailure, type Credentials } from "../../adapter.js";
import { platformMessages } from "./messages.js";
import { DOWNLOAD_MS, MEGABYTE, millisecondsIn, objectIn, Transport, type Call, type Reply } from "./transport.js";

export type FeishuCredentials = Extract<Credentials, { platform: "feishu" }>;
type Answer<T = object> = T & { code: number; msg?: string };

export const FILE_BYTES = 100 * MEGABYTE;
const RENEW_EARLY_MS = 300_000;
const platform = platformMessages.feishu();

/** Rate limits, a busy server, and a message with the same `uuid` that is still being sent. */
const BUSY = new Set([1, 11232, 11233, 230020, 230049, 99991400, 1000040343]);
const STALE_TOKEN = new Set([99991661, 99991663, 99991665]);
const TOO_MANY_CONNECTIONS = 1000040350;
const FILE_TOO_LARGE = 234037;

/**
 * Feishu's HTTP interface. The SDK's client is not used for these few calls: it would add 5 MB to the program, and it
 * cannot be aborted.
 */
export class FeishuApi {
  readonly domain: string;
  readonly transport: Transport;
  private token: { value: string; renewAt: number } | undefined;

  constructor(
    readonly credentials: FeishuCredentials,
    readonly env: NodeJS.ProcessEnv,
  ) {
    this.domain = (credentials.baseUrl ?? "https://open.feishu.cn").replace(/(?:\/open-apis)?\/*$/, "");
    this.transport = new Transport({ platform, secret: credentials.appSecret, maxBytes: FILE_BYTES, env });
  }

  /** A request that holds the App Secret, so that a refusal is about the credentials. */
  async signIn<T>(url: string, call: Call): Promise<Answer<T>> {
    const reply = await this.transport.fetch(url, call);
    try {
      return this.answerIn<T>(reply);
    } catch (error) {
      if (!(error instanceof ChatFailure) || error.kind !== "permanent") throw error;
      const { code, msg = "" } = objectIn<Answer>(reply.bytes)!;
      throw this.transport.failure("unauthorised", platformMessages.badSecret({ reason: `${code} ${msg}` }));
    }
  }

  async accessToken(signal: AbortSignal): Promise<string> {
    if (this.token && Date.now() < this.token.renewAt) return this.token.value;
    this.checkAppId();
    const { appId, appSecret } = this.credentials;
    const { tenant_access_token: value, expire } = await this.signIn<{ tenant_access_token: string; expire: number }>(
      `${this.domain}/open-apis/auth/v3/tenant_access_token/internal`,
      { body: JSON.stringify({ app_id: appId, app_secret: appSecret }), signal },
    );
    this.token = { value, renewAt: Date.now() + expire * 1000 - RENEW_EARLY_MS };
    return value;
  }

  /** Given any other id, the SDK would neither connect nor fail. */
  checkAppId(): void {
    if (/^cli_[\da-fA-F]{16}$/.test(this.credentials.appId)) return;
    throw new ChatFailure("unauthorised", platformMessages.badAppId());
  }

  async call<T>(path: string, call: Call): Promise<Answer<T>> {
    return this.answerIn<T>(await this.fetch(path, call), call.isSend);
  }

  async download(path: string, signal: AbortSignal): Promise<Uint8Array> {
    const reply = await this.fetch(path, { signal, timeoutMs: DOWNLOAD_MS });
    // A user's own JSON file may look like an error, but it comes as an attachment.
    const mayBeError = reply.headers.get("content-type")?.includes("json") && !reply.headers.get("content-disposition");
    if (reply.status === 200 && !(mayBeError && objectIn<Answer>(reply.bytes)?.code)) return reply.bytes;
    this.answerIn(reply);
    throw this.transport.unreadable(reply);
  }

  private async fetch(path: string, call: Call): Promise<Reply> {
    const headers = { authorization: `Bearer ${await this.accessToken(call.signal)}` };
    return this.transport.fetch(`${this.domain}/open-apis/${path}`, { ...call, headers });
  }

  /** Feishu reports many failures under HTTP 200, so the code in the body decides. */
  private answerIn<T>(reply: Reply, isSend = false): Answer<T> {
    const { transport, token } = this;
    const answer = objectIn<Answer>(reply.bytes);
    if (typeof answer?.code !== "number") throw transport.unreadable(reply, isSend);
    const { code, msg = "" } = answer;
    if (code === 0) return answer as Answer<T>;
    if (code === FILE_TOO_LARGE) throw transport.tooLarge();
    if (code === TOO_MANY_CONNECTIONS) throw new ChatFailure("taken", platformMessages.otherPoller());
    if (STALE_TOKEN.has(code)) this.token = undefined;
    const detail = platformMessages.refused({ platform, code, reason: token ? msg.replaceAll(token.value, "…") : msg });
    if (reply.status === 429 || BUSY.has(code) || STALE_TOKEN.has(code)) {
      throw transport.failure("temporary", detail, millisecondsIn(reply.headers.get("x-ogw-ratelimit-reset")));
    }
    throw transport.failure(reply.status < 500 ? "permanent" : isSend ? "unknown" : "temporary", detail);
  }
}
