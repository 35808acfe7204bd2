import { detailOf, NotewellError } from "../../../core/errors.js";
import type { DisplayText } from "../../../core/i18n.js";
import { redact } from "../../../core/safety/secrets.js";
import { wordForShell } from "../../../core/text/shell.js";
import { deviceSettingsIn } from "../../../node/disk/device-settings.js";
import { diskState } from "../../../node/disk/json-file.js";
import { type Access, Catalogue, type KnownTool } from "../catalogue.js";
import { canonicalJson } from "../exact-text.js";
import type { ToolDefinition } from "../platform.js";
import { quoted } from "../session.js";
import { type Server, ToolSettings } from "../settings.js";
import { setupMessages as messages } from "./messages.js";
import { type NewServer, serverFrom } from "./new-server.js";
import { type ToolsHost, toolsPlatform } from "./platform.js";
import { tokenRemover } from "./tokens.js";

/** A server as it may be shown, which is without its tokens. */
export interface ListedServer {
  name: string;
  /** Its command, or its address's host, since the rest of an address may be a key. */
  source: string;
  tools: KnownTool[];
  notices: DisplayText[];
}

export function openCatalogue({ vault, device }: ToolsHost): Catalogue {
  const settings = new ToolSettings(deviceSettingsIn(device.home), vault.root);
  return new Catalogue(
    settings,
    diskState(() => device.home),
    vault.root,
  );
}

async function offeredBy(host: ToolsHost, server: Server): Promise<ToolDefinition[]> {
  const connection = await toolsPlatform(host).connect(server, new AbortController().signal);
  return connection.tools().finally(() => connection.close());
}

function listed(catalogue: Catalogue, server: Server, notices: DisplayText[] = []): ListedServer {
  const { name, url, command = [] } = server;
  const source = url ? new URL(url).origin : redact(command.map(tokenRemover(server)).map(wordForShell).join(" "));
  return { name, source, tools: catalogue.toolsOf(server), notices };
}

const targetOf = ({ command, url, env }: Server) => canonicalJson([command, url, env]);

/**
 * Connects to a server, and saves it if it answers. Adding the same server again, as with a new token, keeps its marks
 * and permissions. Anything else under an old name starts with every tool off.
 */
export async function addServer(host: ToolsHost, given: NewServer): Promise<ListedServer> {
  const catalogue = openCatalogue(host);
  const { server, notices } = await serverFrom(host, given);
  const definitions = await offeredBy(host, server);
  const old = catalogue.settings.read().servers.find(({ name }) => name === server.name);
  if (old && targetOf(old) === targetOf(server)) Object.assign(server, { id: old.id, allowed: old.allowed });
  else if (old) removeServer(host, old.name);
  catalogue.observe(server, definitions);
  catalogue.settings.update(
    (own) => (own.servers = [...own.servers.filter(({ name }) => name !== server.name), server]),
  );
  return listed(catalogue, server, notices);
}

/** Removes a server with its tokens and permissions. */
export function removeServer(host: ToolsHost, name: string): void {
  const catalogue = openCatalogue(host);
  const server = catalogue.serverNamed(name);
  catalogue.settings.update((own) => {
    own.servers = own.servers.filter((each) => each.name !== name);
    own.permissions = own.permissions.filter(({ tool }) => !tool.startsWith(`${name}/`));
  });
  catalogue.forget(server);
}

/** The servers as they were last seen. It contacts none. */
export function listServers(host: ToolsHost): ListedServer[] {
  const catalogue = openCatalogue(host);
  return catalogue.settings.read().servers.map((server) => listed(catalogue, server));
}

/** Asks each server, or the one named, for its tools. One that cannot be reached is listed as it was last seen. */
export function checkServers(host: ToolsHost, name?: string): Promise<ListedServer[]> {
  const catalogue = openCatalogue(host);
  const check = async (server: Server) => {
    const observe = (definitions: ToolDefinition[]) => void catalogue.observe(server, definitions);
    const problem = await offeredBy(host, server).then(observe, detailOf);
    return listed(catalogue, server, problem ? [problem] : []);
  };
  return Promise.all((name ? [catalogue.serverNamed(name)] : catalogue.settings.read().servers).map(check));
}

/** Marks tools as they were last seen. If one of the names is wrong, none is marked. */
export function allowTools(host: ToolsHost, serverName: string, names: string[], access: Access): void {
  const catalogue = openCatalogue(host);
  const offered = catalogue.toolsOf(catalogue.serverNamed(serverName));
  const marks = [...new Set(names)].flatMap((name) => {
    const tool = offered.find((each) => each.name === name);
    if (!tool) throw new NotewellError("not-found", messages.notOffered({ server: serverName, tool: quoted(name) }));
    return access === "off" ? [] : { name, access, revision: tool.revision };
  });
  catalogue.settings.update((own) => {
    const server = own.servers.find(({ name }) => name === serverName)!;
    server.allowed = [...server.allowed.filter(({ name }) => !names.includes(name)), ...marks];
    if (access === "write") return;
    own.permissions = own.permissions.filter(({ tool }) => !names.some((name) => tool === `${serverName}/${name}`));
  });
}
