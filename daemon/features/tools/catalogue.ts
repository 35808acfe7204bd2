import * as z from "zod";
import { NotewellError } from "../../core/errors.js";
import type { DisplayText } from "../../core/i18n.js";
import { excerpt } from "../../core/text/script.js";
import { byName, type State, type StateFile } from "../../kernel/ports/state.js";
import { canonicalJson, newId, visibleLine } from "./exact-text.js";
import { toolMessages as messages } from "./messages.js";
import type { ToolDefinition } from "./platform.js";
import type { OutsideTool } from "./service.js";
import { filesOf, type Server, type ToolSettings } from "./settings.js";

const fields = z.record(z.string(), z.unknown());
const seenTool = z.object({
  /** It is new whenever the definition changes, so a tool stays off even if its server changes it back. */
  revision: z.string(),
  definition: z.object({ name: z.string(), description: z.string(), inputSchema: fields, annotations: fields }),
});
const record = z.object({ servers: byName(z.array(seenTool)) });

export type Access = "off" | "read" | "write";

export interface KnownTool extends ToolDefinition {
  id: string;
  server: string;
  revision: string;
  access: Access;
  /** The owner's mark, if it was for a definition that has changed since. */
  was?: "read" | "write";
}
export type AllowedTool = KnownTool & OutsideTool;

const isOn = (tool: KnownTool): tool is AllowedTool => tool.access !== "off";

/** The tools that each server offered when it was last reached, joined to the owner's marks. */
export class Catalogue {
  private readonly seen: StateFile<z.infer<typeof record>>;

  constructor(
    readonly settings: ToolSettings,
    deviceState: State,
    vaultKey: string,
  ) {
    this.seen = deviceState.open(filesOf(vaultKey).catalogue, record);
  }

  /** Notes what a server offers now, which turns off each tool that has changed. */
  observe({ id }: Server, definitions: ToolDefinition[]): void {
    const before = this.seen.read().servers[id] ?? [];
    const revisions = new Map(before.map(({ definition, revision }) => [canonicalJson(definition), revision]));
    const now = definitions.map((given) => {
      const definition = seenTool.shape.definition.parse(given);
      return { definition, revision: revisions.get(canonicalJson(definition)) ?? newId() };
    });
    if (canonicalJson(now) !== canonicalJson(before)) this.seen.update(({ servers }) => (servers[id] = now));
  }

  forget({ id }: Server): void {
    this.seen.update(({ servers }) => delete servers[id]);
  }

  toolsOf(server: Server): KnownTool[] {
    return (this.seen.read().servers[server.id] ?? []).map(({ definition, revision }) => {
      const mark = server.allowed.find(({ name }) => name === definition.name);
      const tool = { ...definition, id: `${server.name}/${definition.name}`, server: server.name, revision };
      if (mark?.revision === revision) return { ...tool, access: mark.access };
      return { ...tool, access: "off", ...(mark && { was: mark.access }) };
    });
  }

  all(): KnownTool[] {
    return this.settings.read().servers.flatMap((server) => this.toolsOf(server));
  }

  allowed(): AllowedTool[] {
    return this.all().filter(isOn);
  }

  find(given: string): { tool: AllowedTool } | { problem: DisplayText } {
    const named = this.all().filter(({ id, name }) => id === given || name === given);
    const [on, tool] = [named.filter(isOn), visibleLine(excerpt(given, 200))];
    if (on.length === 1) return { tool: on[0]! };
    if (on.length > 1) return { problem: messages.ambiguous({ tool, ids: on.map(({ id }) => id) }) };
    const [off] = named;
    if (!off) return { problem: messages.noSuchTool({ tool }) };
    return { problem: off.was ? messages.changed({ tool: off.id, access: off.was }) : messages.off({ tool: off.id }) };
  }

  require(given: string, access: "read" | "write"): AllowedTool {
    const found = this.find(given);
    if ("problem" in found) throw new NotewellError("forbidden", found.problem);
    if (found.tool.access === access) return found.tool;
    throw new NotewellError("forbidden", messages[access === "read" ? "notRead" : "notWrite"]({ tool: found.tool.id }));
  }

  serverNamed(given: string): Server {
    const server = this.settings.read().servers.find(({ name }) => name === given);
    if (server) return server;
    throw new NotewellError("not-found", messages.noSuchServer({ name: visibleLine(excerpt(given, 64)) }));
  }
}
