import * as z from "zod";
import { DAEMON_INFO_PATH, daemonInfo } from "../../../daemon/core/vault/daemon-info.js";
import { within } from "../../../daemon/kernel/within.js";
import { parsedIfValid } from "../../../daemon/portable/storage/record-state.js";
import type { Carrier } from "../protocol.js";
import type { RuntimeDeps } from "../runtime.js";

const ICLOUD = /Mobile(?: |%20)Documents|iCloud(?:~|%7E)|iCloud ?Drive/i;
const DAEMON_RECHECK_MS = 2000;
const DAEMON_WAIT_MS = 8000;

const names = z.array(z.string());
/** Older releases of Obsidian list the core plugins that are on. */
const isSyncEnabled = z.union([
  names.transform((enabled) => enabled.includes("sync")),
  z.object({ sync: z.boolean() }).transform(({ sync }) => sync),
]);

async function jsonAt<T>({ host }: RuntimeDeps, path: string, schema: z.core.$ZodType<T>): Promise<T | undefined> {
  const bytes = await host.readFile(path).catch(() => undefined);
  return bytes && parsedIfValid(new TextDecoder().decode(bytes), schema);
}

/** Obsidian Sync is named first, because it alone does not carry Notewell's settings. */
export async function carrierOf(deps: RuntimeDeps): Promise<Carrier | undefined> {
  const { host, options } = deps;
  const [app, hasSyncPlugin, plugins, git] = await Promise.all([
    host.surroundings(),
    jsonAt(deps, `${options.configDir}/core-plugins.json`, isSyncEnabled),
    jsonAt(deps, `${options.configDir}/community-plugins.json`, names),
    host.stat(".git"),
  ]);
  if (app.usesObsidianSync ?? hasSyncPlugin) return "obsidian-sync";
  if (plugins?.includes("obsidian-git")) return "obsidian-git";
  if (ICLOUD.test(app.location)) return "icloud";
  return git && "git";
}

/** Without Node the locks cannot be seen, so a daemon is known by answering at the address on its card. */
export function daemonCheck(deps: RuntimeDeps): () => Promise<boolean> {
  let last = { at: -Infinity, isLive: false };

  async function ask(): Promise<boolean> {
    const card = await jsonAt(deps, DAEMON_INFO_PATH, daemonInfo);
    if (!card) return false;
    const headers = { Authorization: `Bearer ${card.token}` };
    const answer = deps.host.send({ url: `${card.url}/v1/status`, method: "GET", headers }).then(
      ({ body }) =>
        parsedIfValid(new TextDecoder().decode(body), z.object({ vault: z.string() }))?.vault === card.vault,
      () => false,
    );
    // A daemon that is slow to answer is still there.
    return (await within(DAEMON_WAIT_MS, answer)) ?? true;
  }

  return async () => {
    if (deps.options.root === undefined) return false;
    if (performance.now() - last.at > DAEMON_RECHECK_MS) last = { isLive: await ask(), at: performance.now() };
    return last.isLive;
  };
}
