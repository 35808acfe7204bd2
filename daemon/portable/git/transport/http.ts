import { gzipSync } from "fflate";
import { messageOf } from "../../../core/errors.js";
import { excerpt } from "../../../core/text/script.js";
import { replyOrAbort } from "../../reply-or-abort.js";
import type { WebReply } from "../../send.js";
import { DEFAULT_USER, type HttpAddress, requireHttpAddress, requireSendable } from "./address.js";
import { RemoteFailure } from "./failure.js";
import { remoteMessages } from "./messages.js";
import { type Packets, readPackets, wholeLines } from "./packets.js";
import type { RemoteOptions } from "./remote.js";

export type Service = "git-upload-pack" | "git-receive-pack";

const LISTING_MS = 45_000;
/** A reply shows no progress, so this must cover a whole batch on a slow line. */
const TRANSFER_MS = 600_000;
/** Git compresses its own requests from this size on, so every server takes that. */
const GZIP_FROM_BYTES = 1024;

const isFrom = (service: Service, { headers }: WebReply) =>
  headers["content-type"]?.startsWith(`application/x-${service}-`) ?? false;

/** The requests to one repository on a server. */
export class GitHttp {
  bytesFetched = 0;
  private readonly address: HttpAddress;
  private url: string;
  private secrets: string[] = [];

  constructor(private readonly options: RemoteOptions) {
    this.address = requireHttpAddress(options.address);
    this.url = this.address.url;
  }

  async advertisement(service: Service): Promise<string[]> {
    const reply = await this.request(`info/refs?service=${service}`, this.versionFor(service));
    return wholeLines(this.read(service, reply)).filter((line) => !line.startsWith("# service="));
  }

  async post(service: Service, message: Uint8Array): Promise<Packets> {
    const isZipped = service === "git-upload-pack" && message.length > GZIP_FROM_BYTES;
    const body = isZipped ? gzipSync(message, { level: 1 }) : message;
    const headers = {
      ...this.versionFor(service),
      "content-type": `application/x-${service}-request`,
      accept: `application/x-${service}-result`,
      ...(isZipped && { "content-encoding": "gzip" }),
    };
    let reply = await this.request(service, headers, body);
    // GitLab redirects an address that lacks `.git`, but only a GET survives that, and `Send` does not say where it led.
    if (!isFrom(service, reply) && [200, 404, 405, 422].includes(reply.status) && !this.url.endsWith(".git")) {
      this.url += ".git";
      reply = await this.request(service, headers, body);
    }
    return this.read(service, reply);
  }

  /** A file of the git folder, if the server offers those. */
  async file(path: string): Promise<Uint8Array | undefined> {
    const { status, body } = await this.request(path, {});
    return status === 200 ? body : undefined;
  }

  /** Makes another program's words fit inside a sentence, with no secret in them. */
  quote(text: string): string {
    const safe = this.secrets.reduce((said, secret) => said.replaceAll(secret, "[redacted]"), text);
    return excerpt(safe.replace(/[\s\p{Cc}]+/gu, " ").trim(), 240).replace(/\.$/, "");
  }

  private versionFor(service: Service): Record<string, string> {
    return service === "git-upload-pack" ? { "git-protocol": "version=2" } : {};
  }

  private async login(): Promise<Record<string, string>> {
    const { user, password } = this.address;
    const token = await this.options.token();
    if (token) requireSendable(this.address, token);
    // An address that the git program was given may hold a password, or a token in the place of the name.
    const secret = token || password;
    this.secrets = [];
    if (!secret && !(user && this.address.isSafe)) return {};
    if (!this.address.isSafe) throw new RemoteFailure("address", remoteMessages.notEncrypted());
    const login = Buffer.from(`${user || DEFAULT_USER}:${secret}`).toString("base64");
    this.secrets = secret ? [login, secret] : [];
    return { authorization: `Basic ${login}` };
  }

  private async request(path: string, more: Record<string, string>, body?: Uint8Array): Promise<WebReply> {
    const { send, signal, onBytes } = this.options;
    // Some hosts speak the smart protocol only to a client whose name starts with `git/`.
    const headers = { "user-agent": "git/notewell", "cache-control": "no-cache", ...more, ...(await this.login()) };
    const limitMs = body ? TRANSFER_MS : LISTING_MS;
    const waiting = new AbortController();
    const stop = () => waiting.abort();
    const timer = setTimeout(stop, limitMs);
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();
    let reply: WebReply;
    try {
      const url = `${this.url}/${path}`;
      reply = await replyOrAbort(() => send({ url, method: body ? "POST" : "GET", headers, body }), waiting.signal);
    } catch (error) {
      if (signal?.aborted) throw new RemoteFailure("unreachable", remoteMessages.stopped());
      const timedOut = waiting.signal.aborted && remoteMessages.timedOut({ seconds: limitMs / 1000 });
      throw new RemoteFailure("unreachable", timedOut || this.quote(messageOf(error)));
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
    }
    this.bytesFetched += reply.body.length;
    onBytes?.(reply.body.length);
    return reply;
  }

  private read(service: Service, reply: WebReply): Packets {
    if (reply.status !== 200) throw this.failureOf(reply.status);
    if (!isFrom(service, reply)) throw new RemoteFailure("not-git", remoteMessages.notGit());
    const packets = readPackets(reply.body);
    if (packets.error !== undefined) throw new RemoteFailure("refused", this.quote(packets.error));
    return packets;
  }

  private failureOf(status: number): RemoteFailure {
    const signIn = { 401: "tokenRefused", 403: "tokenLacksAccess", 404: "notFound" } as const;
    if (status in signIn) {
      const refusal = remoteMessages[signIn[status as keyof typeof signIn]]();
      return new RemoteFailure("sign-in", this.secrets.length > 0 ? refusal : remoteMessages.needsToken({ status }));
    }
    if (status === 413) return new RemoteFailure("refused", remoteMessages.tooLarge());
    const mayPass = status >= 500 || [407, 408, 429].includes(status);
    return new RemoteFailure(mayPass ? "unreachable" : "refused", remoteMessages.answered({ status }));
  }
}
