import { NotewellError } from "../../../core/errors.js";
import { colours } from "../../../node/cli/terminal.js";
import { UsageError } from "../../../node/cli/usage-error.js";
import type { Cli } from "../../cli.js";
import type { Access } from "../catalogue.js";
import { toolMessages } from "../messages.js";
import { grantPermission, listPermissions, renewPermission, revokePermission } from "../node/grants.js";
import { setupMessages } from "../node/messages.js";
import { addServer, allowTools, checkServers, listServers, removeServer } from "../node/servers.js";
import { SECRET_NAME } from "../node/tokens.js";
import { trust, type Trusted } from "../node/trust.js";
import type { Permission } from "../service.js";
import { quoted } from "../session.js";
import { formatPermission, formatServers, shown } from "./format.js";
import { cliMessages as messages } from "./messages.js";

const ACCESSES = ["read", "write", "off"] as const;

export interface AddOptions {
  url?: string;
  env?: string[];
  bearer?: string;
}
export type AllowOptions = Partial<Record<Access, boolean>>;
export interface PermitOptions {
  only?: string[];
  any?: string[];
  dailyLimit?: number;
}

/** The error does not repeat the name, which may be a token that was pasted by mistake. */
function variable(cli: Cli, option: string, name: string): string {
  const value = cli.device.env[name]?.trim();
  if (value) return value;
  throw new UsageError(messages.notSet({ option }));
}

export async function add(cli: Cli, name: string, command: string[], options: AddOptions): Promise<void> {
  const { url } = options;
  if (Boolean(url) === command.length > 0) throw new UsageError(setupMessages.commandOrUrl());
  const [env, secrets]: [Record<string, string>, Record<string, string>] = [{}, {}];
  for (const given of options.env ?? []) {
    const [, key = given, value] = /^(\w+)=(.*)$/s.exec(given) ?? [];
    (value === undefined || SECRET_NAME.test(key) ? secrets : env)[key] = value ?? variable(cli, "--env", key);
  }
  const bearer = options.bearer && variable(cli, "--bearer", options.bearer);
  const added = await addServer(cli, { name, command, url, env, secrets, bearer });
  const servers = listServers(cli).map((server) => (server.name === name ? added : server));
  cli.print({ servers }, (reply) => {
    const listing = formatServers(reply.servers.filter((server) => server.name === name));
    return `${listing}\n\n${colours.dim(shown(messages.howToAllow({ server: name })))}`;
  });
}

export async function list(cli: Cli, given = ""): Promise<void> {
  const [name, tool] = given.split("/");
  const servers = await checkServers(cli, name);
  for (const server of tool ? servers : []) {
    server.tools = server.tools.filter((each) => each.name === tool);
    if (server.tools.length === 0) {
      throw new NotewellError("not-found", toolMessages.noSuchTool({ tool: quoted(given) }));
    }
  }
  cli.print({ servers }, (reply) => formatServers(reply.servers, Boolean(tool)));
}

/** Takes `SERVER TOOL...`, `SERVER/TOOL...` or a tool's own name, with commas or spaces, and `read` for `--read`. */
export function allow(cli: Cli, given: string[], options: AllowOptions): void {
  const words = given.flatMap((word) => word.split(",")).filter(Boolean);
  const flags = ACCESSES.filter((each) => options[each]);
  const access = flags[0] ?? ACCESSES.find((each) => each === words.at(-1));
  if (flags.length === 0) words.pop();
  const known = listServers(cli);
  const named = known.find(({ name }) => name === words[0]);
  if (named) words.shift();
  // Turning a whole server off is safe, but each tool that is turned on must be named.
  if (named && words.length === 0 && access === "off") words.push(...named.tools.map(({ name }) => name));
  if (!access || flags.length > 1 || words.length === 0) throw new UsageError(messages.allowUsage());

  const offered = (named ? [named] : known).flatMap(({ tools }) => tools);
  const chosen = words.map((word) => {
    const found = offered.filter(({ id, name, server }) =>
      [id, name, `${server}.${name}`, `${server}:${name}`].includes(word),
    );
    if (found.length === 1) return found[0]!;
    const tool = quoted(word);
    if (found.length > 1) throw new UsageError(toolMessages.ambiguous({ tool, ids: found.map(({ id }) => id) }));
    throw new NotewellError(
      "not-found",
      named ? setupMessages.notOffered({ server: named.name, tool }) : toolMessages.noSuchTool({ tool }),
    );
  });
  for (const server of new Set(chosen.map((tool) => tool.server))) {
    allowTools(
      cli,
      server,
      chosen.flatMap((tool) => (tool.server === server ? tool.name : [])),
      access,
    );
  }
  cli.print({ servers: listServers(cli) }, ({ servers }) => {
    const marked = servers.map((server) => ({
      ...server,
      tools: server.tools.filter(({ id }) => chosen.some((tool) => tool.id === id)),
    }));
    return formatServers(marked.filter(({ tools }) => tools.length > 0));
  });
}

export async function trustAll(cli: Cli, names: string[]): Promise<void> {
  const trusted: Trusted[] = [];
  for (const name of names) trusted.push(await trust(cli, name));
  cli.print({ trusted }, () =>
    trusted.map((each) => shown("skill" in each ? messages.trustedSkill(each) : messages.trustedNote(each))).join("\n"),
  );
}

export function remove(cli: Cli, name: string): void {
  removeServer(cli, name);
  cli.print({ servers: listServers(cli) }, () => shown(messages.removed({ name })));
}

export async function permit(cli: Cli, skill: string, tool: string, options: PermitOptions): Promise<void> {
  const limits = new Map<string, Permission["arguments"][string]>(options.any?.map((name) => [name, "any"]));
  for (const given of options.only ?? []) {
    const [, name, values] = /^([^=]+)=(.+)$/s.exec(given) ?? [];
    if (!name || !values) throw new UsageError(messages.onlyUsage());
    const earlier = limits.get(name);
    limits.set(name, [...(Array.isArray(earlier) ? earlier : []), ...values.split(",").map((value) => value.trim())]);
  }
  const { dailyLimit } = options;
  const permission = {
    skill,
    tool,
    arguments: Object.fromEntries(limits),
    ...(dailyLimit !== undefined && { dailyLimit }),
  };
  cli.print(await grantPermission(cli, permission), formatPermission);
}

export async function permissions(cli: Cli): Promise<void> {
  cli.print(
    { permissions: await listPermissions(cli) },
    (reply) => reply.permissions.map(formatPermission).join("\n\n") || shown(messages.noPermissions()),
  );
}

export async function renew(cli: Cli, id: string): Promise<void> {
  cli.print(await renewPermission(cli, id), formatPermission);
}

export async function revoke(cli: Cli, id: string): Promise<void> {
  revokePermission(cli, id);
  cli.print({ permissions: await listPermissions(cli) }, () => shown(messages.revoked()));
}
