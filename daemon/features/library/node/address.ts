import { homedir } from "node:os";
import { basename, dirname, isAbsolute, relative, resolve } from "node:path";
import { NotewellError } from "../../../core/errors.js";
import { withSlashes } from "../../../node/disk/files.js";
import { sourceMessages } from "../messages.js";
import type { Source } from "../platform.js";

export const PROTOCOLS = ["https", "http", "ssh", "git", "file"];

const SCHEME = /^([a-z][\w+.-]+):(?::|\/\/)/i;
/** Git's short form for SSH, such as `git@example.com:team/skills.git`. */
const SHORT_SSH = /^(?:\w[\w.-]*@\w[\w.-]*|\w[\w-]*(?:\.[\w-]+)+):(?![:-])\S+$/;

export const isGitAddress = (given: string) => SCHEME.test(given) || SHORT_SSH.test(given);

/** A branch or a tag may follow a `#`. */
export function splitRef(address: string): [url: string, ref: string] {
  const [, url = address, ref = "HEAD"] = /^(.*)#(\w[\w./-]*)$/.exec(address) ?? [];
  return [url, ref];
}

export function sourceAt(given: string, root: string, env: NodeJS.ProcessEnv): Source {
  if (isGitAddress(given)) return { kind: "git", name: withoutCredentials(given), address: given };
  const home = env.HOME ?? env.USERPROFILE ?? homedir();
  const place = /^~(?:$|[\\/])/.test(given) ? resolve(home, given.slice(2)) : resolve(root, given);
  const address = /^SKILL\.md$/i.test(basename(place)) ? dirname(place) : place;
  const inHome = relative(home, address);
  const isInHome = !inHome.startsWith("..") && !isAbsolute(inHome);
  return { kind: "folder", name: isInHome ? `~/${withSlashes(inHome)}` : address, address };
}

function withoutCredentials(given: string): string {
  const [address, ref] = splitRef(given);
  const suffix = ref === "HEAD" ? "" : `#${ref}`;
  const scheme = SCHEME.exec(address);
  if (!scheme) return address + suffix;
  const protocol = scheme[1]!.toLowerCase();
  if (!PROTOCOLS.includes(protocol) || scheme[0].endsWith("::")) {
    throw new NotewellError("forbidden", sourceMessages.badProtocol({ protocol, protocols: PROTOCOLS }));
  }
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // The address is not repeated in the error, because its password cannot be told from the rest.
  if (!url || url.hostname.startsWith("-") || url.hash) throw new NotewellError("invalid", sourceMessages.badAddress());
  // Over HTTP, a token is often given as the user's name or in the query.
  if (protocol !== "ssh") url.username = "";
  url.password = "";
  url.search = "";
  return url.href.replace(/\/$/, "") + suffix;
}

/** Takes the address's credentials out of what git said. */
export function withoutLogin(text: string, { address }: Source): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const parts = url ? [url.password, url.search, url.protocol === "ssh:" ? "" : url.username].filter(Boolean) : [];
  return parts.reduce((rest, part) => rest.replaceAll(part, "…"), text.replace(/\/\/[^/\s]*@/g, "//"));
}
