import { rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { codeOf, readJsonIfSound, writeAtomically } from "./files.js";
import type { VaultFolder } from "./vault-folder.js";

const CARD = ".notewell/run/daemon.json";

/** Loopback only: a card that arrived with the vault must not send the user's words elsewhere. */
const schema = z.object({
  url: z.string().regex(/^http:\/\/127\.0\.0\.1:\d{1,5}$/),
  token: z.string().regex(/^[\w-]+$/),
  pid: z.int().positive(),
  vault: z.string(),
});

export type DaemonCard = z.infer<typeof schema>;

/** Nothing for a card left by a crash, or one copied along with another vault's folder. */
export function readDaemonCard(vault: VaultFolder): DaemonCard | undefined {
  const card = readJsonIfSound(vault.fileOf(CARD), schema);
  return card?.vault === vault.root && isRunning(card.pid) ? card : undefined;
}

export function writeDaemonCard(vault: VaultFolder, card: DaemonCard): void {
  if (readDaemonCard(vault)?.token === card.token) return;
  writeAtomically(join(vault.untracked("run"), "daemon.json"), `${JSON.stringify(card, null, 2)}\n`, 0o600);
}

export function removeDaemonCard(vault: VaultFolder): void {
  if (readDaemonCard(vault)?.pid === process.pid) rmSync(vault.fileOf(CARD), { force: true });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
