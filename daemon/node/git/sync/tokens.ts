import { realpathSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { DEFAULT_USER, httpAddressOf } from "../../../portable/git/transport/address.js";
import { readSettingsFile, writeSettingsFile } from "../../disk/device-settings.js";
import { Device } from "../../disk/device.js";
import type { Repository } from "../repository.js";

/** From a server's origin to its token. */
export type SyncTokens = Record<string, string>;

/** They are kept by vault, because a token often opens one repository alone. */
const saved = z.object({ vaults: z.record(z.string(), z.record(z.string(), z.string())) });
const fileOf = (device: Device) => join(device.home, "sync-tokens.json");
const readAll = (device: Device) => readSettingsFile(fileOf(device), saved)?.vaults ?? {};

/** Saves the tokens where a daemon can read them. */
export function shareTokens(device: Device, root: string, tokens: SyncTokens): void {
  const vaults = { ...readAll(device), [root]: tokens };
  if (Object.keys(tokens).length === 0) delete vaults[root];
  writeSettingsFile(fileOf(device), { vaults });
}

const lent = new WeakMap<NodeJS.ProcessEnv, () => SyncTokens>();

/** Lets syncs on this device use tokens that are on no disk. They stay out of `env`, which hooks and tools inherit. */
export function lendTokens({ env }: Device, tokens: () => SyncTokens): void {
  lent.set(env, tokens);
}

const helperFor = (variable: string) => `!f() { test "$1" != get || printf '%s\\n' "$${variable}"; }; f`;

/**
 * Git's settings and variables for signing in with this vault's tokens. Each is given by a credential helper for its
 * own origin, since git would send an extra header on to wherever a server redirects it. The empty helper drops the
 * user's own for that origin, so none of them stores the token.
 */
export async function tokenLogins({ git, top }: Repository, env: NodeJS.ProcessEnv, args: string[]) {
  const tokens = Object.entries(lent.get(env)?.() ?? readAll(new Device(env))[realpathSync.native(top)] ?? {});
  const remotes = tokens.length > 0 ? await git.textIfAny(["config", "--get-regexp", "^remote\\..*url$"]) : undefined;
  // A newer git does not pass the address's user name on to a helper, and Gitee needs it.
  const addresses = [...args, ...(remotes?.split(/\s/) ?? [])].flatMap((word) => httpAddressOf(word) ?? []);
  const settings: string[] = [];
  const variables: Record<string, string> = {};
  for (const [at, [origin, token]] of tokens.entries()) {
    const user = addresses.find((each) => each.origin === origin && /^\P{Cc}+$/u.test(each.user))?.user;
    const variable = `NOTEWELL_SYNC_LOGIN_${at}`;
    variables[variable] = `username=${user ?? DEFAULT_USER}\npassword=${token}`;
    settings.push(`credential.${origin}.helper=`, `credential.${origin}.helper=${helperFor(variable)}`);
  }
  return { settings, variables };
}
