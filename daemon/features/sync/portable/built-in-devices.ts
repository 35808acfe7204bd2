import { DEVICE_ID } from "../../../core/vault/layout.js";
import { SETTINGS_PATH } from "../../../core/vault/settings.js";
import type { BuiltInRepository } from "../../../portable/git/repository.js";
import { findCommits } from "../../../portable/git/sync/built-in-sync-graph.js";
import { isAncestor } from "../../../portable/git/sync/sync-graph.js";
import { UNKNOWN_DEVICE } from "../runner.js";
import type { Clone } from "./clone.js";

const RECENT_COMMITS = 5000;

/** What the built-in git's history tells about the vault's devices. */
export function builtInDevices(repository: BuiltInRepository): Pick<Clone, "recentDevices" | "setUps"> {
  const { graph } = repository;
  /** `status` asks often, so only the commits since the last answer are read. */
  let known: { head: string; setUps: { date: string; device: string }[] } | undefined;

  /** True if the vault was already set up at the oldest commit that was fetched. */
  async function isSetUpHidden(): Promise<boolean> {
    for (const edge of await repository.shallow.read()) {
      if (await graph.entryAt(edge, SETTINGS_PATH).catch(() => true)) return true;
    }
    return false;
  }

  return {
    async recentDevices() {
      const from = await repository.head();
      const commits = from ? await findCommits(repository, { from, limit: RECENT_COMMITS }) : [];
      return commits.flatMap(({ device }) => (device && DEVICE_ID.test(device) ? device : []));
    },
    async setUps() {
      if (await isSetUpHidden()) return [{ date: new Date(0).toISOString(), device: UNKNOWN_DEVICE }];
      const head = (await repository.head())!;
      if (known?.head === head) return known.setUps;
      const earlier = known && (await isAncestor(graph, known.head, head)) ? known : undefined;
      const commits = await findCommits(repository, { from: head, until: earlier?.head, action: "setup" });
      const added = commits.flatMap(({ date, device }) => (device === undefined ? [] : { date, device }));
      return (known = { head, setUps: [...added, ...(earlier?.setUps ?? [])] }).setUps;
    },
  };
}
