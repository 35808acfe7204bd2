import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { BlockList, isIP, type LookupFunction } from "node:net";
import type { RequestInit } from "undici";

// 198.18.0.0/15 is left out: proxy programs hand it out in place of every public address.
const PRIVATE = new BlockList();
for (const range of [
  ...["0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12"],
  ...["192.0.0.0/24", "192.168.0.0/16", "224.0.0.0/3", "::/96", "64:ff9b:1::/48", "fc00::/7", "fe80::/9", "ff00::/8"],
]) {
  const [start = "", bits] = range.split("/");
  PRIVATE.addSubnet(start, Number(bits), start.includes(":") ? "ipv6" : "ipv4");
}

export const isPrivateAddress = (address: string) => PRIVATE.check(address, address.includes(":") ? "ipv6" : "ipv4");

const hostOf = (url: URL) => url.hostname.replace(/^\[|\]$/g, "");
const leadsInside = (host: string, found: LookupAddress[]) =>
  /(?:^|\.)localhost\.?$/.test(host) || found.some(({ address }) => isPrivateAddress(address));

/** By how it is written, with no look-up. */
export function looksPrivate(address: string): boolean {
  const host = hostOf(new URL(address));
  return leadsInside(host, isIP(host) ? [{ address: host, family: isIP(host) }] : []);
}

export async function isPrivateHost(url: URL): Promise<boolean> {
  return leadsInside(hostOf(url), await lookup(hostOf(url), { all: true }).catch(() => []));
}

/** Connects to the addresses that were checked, so that a name cannot answer otherwise the second time. */
function pinnedTo(host: string, checked: LookupAddress[]): LookupFunction {
  return (name, options, done) => {
    const found = name === host && checked.length > 0 ? Promise.resolve(checked) : lookup(name, { all: true });
    found.then(
      (all) => (options.all ? done(null, all) : done(null, all[0]!.address, all[0]!.family)),
      (error: Error) => done(error, []),
    );
  };
}

/** The way to an address: through the user's proxy if they have one, unless it is private. */
export async function routeTo(url: URL, env: NodeJS.ProcessEnv) {
  const { Agent, EnvHttpProxyAgent, fetch } = await import("./http-client.js");
  const variable = (name: string) => env[name] ?? env[name.toUpperCase()] ?? "";
  const proxies = {
    httpProxy: variable("http_proxy"),
    httpsProxy: variable("https_proxy"),
    noProxy: variable("no_proxy"),
  };
  const host = hostOf(url);
  const found = await lookup(host, { all: true }).catch((error: unknown) => {
    // Behind a proxy, this machine may know no public name at all.
    if (proxies.httpProxy || proxies.httpsProxy) return [];
    throw error;
  });
  const isPrivate = leadsInside(host, found);
  const connect = { lookup: pinnedTo(host, found) };
  const dispatcher = isPrivate ? new Agent({ connect }) : new EnvHttpProxyAgent({ ...proxies, connect });
  return {
    isPrivate,
    send: (request: RequestInit) => fetch(url, { ...request, dispatcher, redirect: "manual" }),
    close: () => dispatcher.destroy(),
  };
}
