import { setTimeout } from "node:timers/promises";
import { NotewellError } from "../core/errors.js";
import type { Release } from "../kernel/ports/locks.js";
import { readDaemonCard } from "../node/disk/daemon-card.js";
import type { Device } from "../node/disk/device.js";
import { findVaultRoot } from "../node/disk/find-vault.js";
import { isLockHeld, tryLock, waitForLock } from "../node/disk/lock.js";
import { VaultFolder } from "../node/disk/vault-folder.js";
import { daemonMessages } from "./messages.js";

const STARTUP_WAIT_MS = 2000;
const PROOF_MS = 150;
const EXIT_WAIT_MS = 120_000;

export const findVault = (given: string | undefined, device: Device) => new VaultFolder(findVaultRoot(given, device));

/** Takes the vault for a daemon. The plugin sees the `daemon` lock, finishes its change and gives up the `engine` lock. */
export async function claimVault(vault: VaultFolder): Promise<Release> {
  const releaseDaemon = await claimDaemonLock(vault);
  const releaseEngine = await waitForLock(vault, "engine", EXIT_WAIT_MS);
  if (releaseEngine) return () => releaseEngine().then(releaseDaemon);
  await releaseDaemon();
  throw new NotewellError("unavailable", daemonMessages.pluginKeepsVault({ root: vault.root }));
}

/** Takes the lock that allows one daemon for each vault. If another holds it, the error says where that one runs. */
async function claimDaemonLock(vault: VaultFolder): Promise<Release> {
  for (let waited = 0; ; waited += 100) {
    const release = await tryLock(vault, "daemon");
    if (release) return release;
    const card = readDaemonCard(vault);
    // The plugin looks for a daemon by taking this lock for an instant, so one failed try proves nothing.
    if ((card && waited > 0) || waited >= STARTUP_WAIT_MS) {
      const { root } = vault;
      const message = card
        ? daemonMessages.alreadyRunning({ root, url: card.url, pid: card.pid })
        : daemonMessages.startingOrStopping({ root });
      throw new NotewellError("conflict", message);
    }
    await setTimeout(100);
  }
}

/** Whether Obsidian's plugin runs the engine now. A daemon holds the `engine` lock too, but never that one alone. */
export async function pluginHasVault(vault: VaultFolder): Promise<boolean> {
  return (await isLockHeld(vault, "engine", PROOF_MS)) && !(await isLockHeld(vault, "daemon", PROOF_MS));
}

export async function waitForDaemonExit(vault: VaultFolder): Promise<void> {
  const release = await waitForLock(vault, "daemon", EXIT_WAIT_MS);
  if (!release) throw new NotewellError("unavailable", daemonMessages.notStopped());
  await release();
}
