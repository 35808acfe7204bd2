import { NotewellError } from "../../core/errors.js";
import { excerpt } from "../../core/text/script.js";
import type { AllowedTool, Catalogue } from "./catalogue.js";
import { visibleLine } from "./exact-text.js";
import { toolMessages } from "./messages.js";
import type { Connection, ToolsPlatform } from "./platform.js";
import type { Arguments, ToolSession } from "./service.js";

/** The start of what a server said, fit for one line of a message. */
export const quoted = (text: string) => visibleLine(excerpt(text, 300));

/** One piece of work's connections. A server that has failed is not started again, so that it costs its time once. */
export class Session implements ToolSession {
  private readonly connections = new Map<string, Promise<Connection>>();
  private readonly closed = new AbortController();

  constructor(
    private readonly catalogue: Catalogue,
    private readonly platform: Pick<ToolsPlatform, "connect">,
    private readonly signals: AbortSignal[],
  ) {}

  async read(name: string, input: Arguments): Promise<string> {
    const { tool, connection } = await this.reach(name, "read");
    const { text, isError } = await connection.call(tool.name, input);
    if (isError) throw new NotewellError("invalid", toolMessages.toolError({ tool: tool.id, text: quoted(text) }));
    return text;
  }

  /** Connects to a tool's server, and checks that the tool is still what the owner marked. */
  async reach(name: string, access: "read" | "write"): Promise<{ tool: AllowedTool; connection: Connection }> {
    const { id, server: serverName } = this.catalogue.require(name, access);
    const server = this.catalogue.serverNamed(serverName);
    if (!this.connections.has(server.id)) {
      const signal = AbortSignal.any([...this.signals, this.closed.signal]);
      this.connections.set(server.id, this.platform.connect(server, signal));
    }
    const connection = await this.connections.get(server.id)!;
    this.catalogue.observe(server, await connection.tools());
    return { tool: this.catalogue.require(id, access), connection };
  }

  async close(): Promise<void> {
    this.closed.abort();
    await Promise.allSettled([...this.connections.values()].map(async (each) => (await each).close()));
  }
}
