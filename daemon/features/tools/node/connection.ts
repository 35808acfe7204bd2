import { type CallToolResult, Client, ProtocolError, type Tool } from "@modelcontextprotocol/client";
import pTimeout, { TimeoutError } from "p-timeout";
import { messageOf, NotewellError } from "../../../core/errors.js";
import { type DisplayText, editText } from "../../../core/i18n.js";
import { MEGABYTE } from "../../../core/limits.js";
import type { Device } from "../../../node/disk/device.js";
import { installation } from "../../../node/installation.js";
import type { Connection, ToolDefinition } from "../platform.js";
import type { Arguments } from "../service.js";
import { quoted } from "../session.js";
import type { Server } from "../settings.js";
import type { Line, Watcher } from "./line.js";
import { serverMessages as messages } from "./messages.js";
import { tokenRemover } from "./tokens.js";

/** The first start may have to download the server. */
const START_SECONDS = 120;
const ANSWER_SECONDS = 60;
const MAX_MEGABYTES = 8;
const MAX_LINES = 50_000;
const MAX_TOOLS = 500;
const MAX_PAGES = 100;

/** A name goes into commands that the owner is told to run, so a tool with any other is left out. */
const TOOL_NAME = /^\w[\w.-]{0,127}$/;

function textOf({ content = [], structuredContent }: CallToolResult): string {
  if (content.length === 0 && structuredContent !== undefined) return JSON.stringify(structuredContent);
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource" && "text" in part.resource) return part.resource.text;
    return part.type === "resource_link" ? part.uri : `[${part.type} left out]`;
  });
  return parts.join("\n");
}

/** A connection through the official client, within limits of time and size. Its first failure ends it for good. */
export class McpConnection implements Connection, Watcher {
  /** It declares no capability, so a server cannot ask for a model, a folder or the owner's attention. */
  private readonly client = new Client({ name: "notewell", version: installation.version });
  private readonly ended = new AbortController();
  private readonly withoutTokens: (text: string) => string;
  private readonly onAbort = () => this.fail(messages.stopped({ name: this.server.name }));
  private line: Promise<Line> | undefined;
  private closing: Promise<void> | undefined;
  private listed: Promise<ToolDefinition[]> | undefined;
  private received = { bytes: 0, lines: 0 };

  constructor(
    private readonly server: Server,
    private readonly signal: AbortSignal,
  ) {
    this.withoutTokens = tokenRemover(server);
    this.client.setNotificationHandler("notifications/tools/list_changed", () => void (this.listed = undefined));
    signal.addEventListener("abort", this.onAbort);
    if (signal.aborted) this.onAbort();
  }

  async open(device: Device): Promise<this> {
    const { server } = this;
    const openLine = async () =>
      server.url
        ? (await import("./http-line.js")).httpLine(server, device.env, this)
        : (await import("./process-line.js")).processLine(server, device, this);
    await this.limited(START_SECONDS, async (options) => {
      this.line = openLine();
      await this.client.connect((await this.line).transport, options);
    });
    return this;
  }

  async tools(): Promise<ToolDefinition[]> {
    this.ended.signal.throwIfAborted();
    return (this.listed ??= this.limited(ANSWER_SECONDS, async (options) => {
      const tools: Tool[] = [];
      let cursor: string | undefined;
      for (let page = 0; page < MAX_PAGES && tools.length <= MAX_TOOLS; page++) {
        const reply = await this.client.request({ method: "tools/list", params: cursor ? { cursor } : {} }, options);
        tools.push(...reply.tools.slice(0, MAX_TOOLS + 1));
        if (!(cursor = reply.nextCursor)) break;
      }
      if (!cursor && tools.length <= MAX_TOOLS) return this.definitionsOf(tools);
      throw new NotewellError("too-large", messages.tooManyTools({ name: this.server.name, count: MAX_TOOLS }));
    }));
  }

  /** The client's `callTool` is not used, because it may send a call again, or reject a reply after the deed is done. */
  call(name: string, input: Arguments): Promise<{ text: string; isError: boolean }> {
    return this.limited(ANSWER_SECONDS, async (options) => {
      try {
        const reply = await this.client.request({ method: "tools/call", params: { name, arguments: input } }, options);
        return { text: this.withoutTokens(textOf(reply)), isError: reply.isError === true };
      } catch (error) {
        if (error instanceof ProtocolError) return { text: this.withoutTokens(error.message), isError: true };
        throw error;
      }
    });
  }

  async close(): Promise<void> {
    this.onAbort();
    await this.closing;
  }

  admit(chunk: Uint8Array): boolean {
    this.received.bytes += chunk.length;
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) this.received.lines++;
    if (this.received.bytes > MAX_MEGABYTES * MEGABYTE || this.received.lines > MAX_LINES) {
      this.fail(messages.flooded({ name: this.server.name, megabytes: MAX_MEGABYTES, lines: MAX_LINES }));
    }
    return !this.ended.signal.aborted;
  }

  fail(reason: DisplayText): void {
    if (this.ended.signal.aborted) return;
    this.signal.removeEventListener("abort", this.onAbort);
    this.ended.abort(new NotewellError("unavailable", editText(reason, this.withoutTokens)));
    this.closing = this.line
      ?.then((line) => line.end())
      .then(() => this.client.close())
      .catch(() => undefined);
  }

  private definitionsOf(tools: Tool[]): ToolDefinition[] {
    const isUsable = ({ name }: Tool) =>
      TOOL_NAME.test(name) && tools.filter((each) => each.name === name).length === 1;
    const definitions = tools.filter(isUsable).map(({ name, description = "", inputSchema, annotations = {} }) => ({
      name,
      description,
      inputSchema,
      annotations,
    }));
    return JSON.parse(JSON.stringify(definitions), (_, value: unknown) =>
      typeof value === "string" ? this.withoutTokens(value) : value,
    ) as ToolDefinition[];
  }

  private async limited<T>(seconds: number, work: (options: { timeout: number }) => Promise<T>): Promise<T> {
    const { name } = this.server;
    const { signal } = this.ended;
    signal.throwIfAborted();
    this.received = { bytes: 0, lines: 0 };
    const milliseconds = seconds * 1000;
    try {
      // The client's own time limit is set later than ours, so that ours gives the message.
      return await pTimeout(work({ timeout: 2 * milliseconds }), { milliseconds, signal });
    } catch (error) {
      const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
      if (error instanceof TimeoutError) this.fail(messages.hung({ name, seconds }));
      else if (error instanceof NotewellError) this.fail(error.detail);
      else this.fail(messages.failed({ name, cause: quoted(this.withoutTokens(cause)) }));
      await this.closing;
      throw signal.reason;
    }
  }
}
