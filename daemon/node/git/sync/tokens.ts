import { realpathSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { DEFAULT_USER } from "../../../portable/git/transport/address.js";
import { readSettingsFile, writeSettingsFile } from "../../disk/device-settings.js";
import { Device } from "../../disk/device.js";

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

/**
 * Git's settings and variables for signing in with this vault's tokens. Each is given by a credential helper for its
 * own origin, since git would send an extra header on to wherever a server redirects it. The empty helper drops the
 * user's own for that origin, so none of them stores the token.
 */
export function tokenLogins(env: NodeJS.ProcessEnv, top: string) {
  const tokens = lent.get(env)?.() ?? readAll(new Device(env))[realpathSync.native(top)] ?? {};
  const settings: string[] = [];
  const variables: Record<string, string> = {};
  for (const [at, [origin, token]] of Object.entries(tokens).entries()) {
    const variable = `NOTEWELL_SYNC_TOKEN_${at}`;
    variables[variable] = token;
    settings.push(
      `credential.${origin}.helper=`,
      `credential.${origin}.helper=!f() { test "$1" != get || printf 'password=%s\\n' "$${variable}"; }; f`,
      `credential.${origin}.username=${DEFAULT_USER}`,
    );
  }
  return { settings, variables };
}
