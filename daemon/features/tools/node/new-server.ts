import { realpathSync, statSync } from "node:fs";
import { delimiter, isAbsolute, relative, resolve } from "node:path";
import { NotewellError } from "../../../core/errors.js";
import type { DisplayText } from "../../../core/i18n.js";
import { webAddress } from "../../../core/text/address.js";
import { nodeHttp } from "../../../node/net/node-http.js";
import { newId } from "../exact-text.js";
import type { Server } from "../settings.js";
import { setupMessages as messages } from "./messages.js";
import type { ToolsHost } from "./platform.js";

/** A server as the owner gives it: a command with its variables, or an address with its token. */
export type NewServer = { name: string } & Partial<Pick<Server, "command" | "env" | "secrets" | "url" | "bearer">>;

const invalid = (message: DisplayText) => new NotewellError("invalid", message);

const holds = (folder: string, path: string) => {
  const way = relative(folder, path);
  return !/^\.\.(?:[\\/]|$)/.test(way) && !isAbsolute(way);
};

function existing(path: string): { real: string; isFolder: boolean } | undefined {
  try {
    return { real: realpathSync.native(path), isFolder: statSync(path).isDirectory() };
  } catch {
    return undefined;
  }
}

/** A server runs in a folder of its own, so a path from the working folder is made absolute. A bare word is left alone. */
const absolute = (word: string) => (/[./\\]/.test(word) && existing(word) ? resolve(word) : word);

async function checkedUrl({ device }: ToolsHost, given: string, bearer: string | undefined): Promise<string> {
  const url = webAddress(given);
  if (!url || url.username || url.password) throw invalid(messages.badUrl());
  if (bearer && !/^[!-~]+$/.test(bearer)) throw invalid(messages.badToken());
  if (bearer && url.protocol === "http:" && !(await nodeHttp(device.env).isPrivateHost(url))) {
    throw invalid(messages.tokenInClear());
  }
  return url.href;
}

/** Checks what the owner gave, and turns it into a server with every tool off. */
export async function serverFrom(
  host: ToolsHost,
  given: NewServer,
): Promise<{ server: Server; notices: DisplayText[] }> {
  const { name, command: words = [], url, bearer, env = {}, secrets = {} } = given;
  if (!/^[a-z\d][\w-]{0,31}$/i.test(name)) throw invalid(messages.badName());
  const hasVariables = Object.keys({ ...env, ...secrets }).length > 0;
  if (url ? words.length > 0 || hasVariables : !words[0] || bearer) throw invalid(messages.commandOrUrl());
  const common = { name, id: newId(), env, secrets, allowed: [] };
  if (url) return { server: { ...common, url: await checkedUrl(host, url, bearer), bearer }, notices: [] };

  const { root } = host.vault;
  const command = words.map(absolute);
  const places = command.flatMap((word) => (isAbsolute(word) && existing(word)) || []);
  const script = places.find(({ real, isFolder }) => !isFolder && holds(root, real));
  if (script) throw new NotewellError("forbidden", messages.inVault({ file: script.real }));
  const notices = places
    .filter(({ real }) => holds(root, real) || holds(real, root))
    .map(({ real }) => messages.reachesVault({ folder: real }));
  const folders = (host.device.env.PATH ?? "").split(delimiter);
  const path = folders.filter((folder) => isAbsolute(folder) && !holds(root, folder)).join(delimiter);
  return { server: { ...common, command, path }, notices };
}
