import { isHidden } from "../../daemon/core/vault/paths.js";
import type { Client } from "../client/client.js";
import { choicesInForce } from "../settings/choices.js";
import { definePage } from "../ui/page-loader.js";
import { drawInPages } from "../ui/long-list.js";
import { taskText } from "../ui/status-summary.js";
import { t } from "../words/index.js";
import { drawConflict, type SyncDeps } from "./conflict.js";
import { drawSyncState, type SyncState } from "./sync-state.js";

async function syncStateOf(client: Client): Promise<SyncState> {
  const { sync, history, daemon, progress } = await client.call("status", {});
  const heldBack = history.leftOut.filter(({ path }) => !isHidden(path));
  const choices = daemon ? undefined : choicesInForce(client);
  return {
    ...sync,
    warnings: [...sync.warnings, ...heldBack],
    carrier: daemon ? undefined : client.engine.state.carrier,
    syncsAnyway: choices?.syncsAnyway ?? false,
    keepsHistory: choices?.history ?? true,
    hasDaemon: daemon !== null,
    hasToken: await client.engine.remote.hasSyncToken(sync.remote ?? "").catch(() => false),
    task: progress?.task === "fetching" ? taskText(progress) : undefined,
  };
}

/** The state of sync and its set-up, for the settings. */
export const syncStatePage = (deps: SyncDeps) =>
  definePage({
    refreshesOn: "statusChanged",
    fetch: () => syncStateOf(deps.client),
    draw: (el, sync, { refresh }) => drawSyncState(deps, el, sync, refresh),
  });

export const syncPage = (deps: SyncDeps) =>
  definePage({
    refreshesOn: "statusChanged",
    fetch: async () => ({ ...(await deps.client.call("sync/conflicts", {})), sync: await syncStateOf(deps.client) }),
    draw(el, { sync, conflicts }, { refresh }) {
      drawSyncState(deps, el.createDiv("notewell-box"), sync, refresh);
      if (conflicts.length === 0 && sync.state !== "off") {
        el.createEl("p", { text: t.sync.noConflicts, cls: "notewell-muted" });
      }
      drawInPages(el, conflicts, 10, (conflict) => drawConflict(deps, el.createDiv("notewell-box"), conflict, refresh));
    },
  });
