import * as z from "zod";
import { parsedIfValid } from "../../../daemon/portable/storage/record-state.js";
import type { Carrier } from "../protocol.js";
import type { RuntimeDeps } from "../runtime.js";

const ICLOUD = /Mobile(?: |%20)Documents|iCloud(?:~|%7E)|iCloud ?Drive/i;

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
