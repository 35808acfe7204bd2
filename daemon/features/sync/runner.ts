import type { Settings } from "../../core/vault/settings.js";
import type { VaultSettings } from "../../kernel/ports/settings.js";
import type { SyncStatus } from "./api.js";
import type { Syncer } from "./platform.js";

/** Stands for the device that set the vault up, where a shallow history does not reach back to that. */
export const UNKNOWN_DEVICE = "";

export interface RunnerDeps {
  deviceId: () => string;
  settings: Pick<VaultSettings, "read">;
  indexedSettings: () => Settings;
}

/**
 * Finds the one device that does the work which every device can see the need for: the curator, summaries, the Inbox
 * and `#remember` lines. If two did it, each thing would be learned, and paid for, twice.
 *
 * It is the device that the settings name, or else the one that set the vault up.
 */
export async function findRunner(deps: RunnerDeps, syncer: Pick<Syncer, "setUps">): Promise<SyncStatus["runner"]> {
  const here = deps.deviceId();
  const device = namedInSettings(deps) ?? (await firstSetUpOn(syncer)) ?? here;
  return { device, isThisDevice: device === here };
}

function namedInSettings({ settings, indexedSettings }: RunnerDeps): string | undefined {
  try {
    return settings.read().runner;
  } catch {
    return indexedSettings().runner;
  }
}

/** Two vaults that were joined were each set up somewhere, and every device must choose the same one. */
async function firstSetUpOn(syncer: Pick<Syncer, "setUps">): Promise<string | undefined> {
  const inOrder = (await syncer.setUps()).toSorted(
    (a, b) => Date.parse(a.date) - Date.parse(b.date) || a.device.localeCompare(b.device),
  );
  return inOrder[0]?.device;
}
