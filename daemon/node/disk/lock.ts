import { once } from "node:events";
import { constants, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { codeOf } from "../../core/system-errors.js";
import type { Locks, Release } from "../../kernel/ports/locks.js";
import { sha256 } from "./files.js";
import type { VaultFolder } from "./vault-folder.js";

/** `O_EXLOCK` of macOS and the BSDs, which Node passes on but does not name. */
const EXCLUSIVE_LOCK = 0x20;

/** The system holds the lock and drops it when the process ends, however it ends, so none is ever stale. */
export async function tryLock(vault: VaultFolder, name: string): Promise<Release | undefined> {
  try {
    const key = `notewell-${name}-${sha256(vault.root).slice(0, 32)}`;
    if (process.platform === "win32") return await listenAt(`\\\\.\\pipe\\${key}`);
    if (process.platform === "linux" || process.platform === "android") return await linuxLock(key);
    const flags = constants.O_CREAT | constants.O_RDWR | constants.O_NONBLOCK | constants.O_NOFOLLOW | EXCLUSIVE_LOCK;
    // A handle is closed when its worker ends. A bare descriptor would outlive a reload of Obsidian's window.
    const file = await open(join(vault.untracked("run"), `${name}.lock`), flags);
    return () => file.close();
  } catch (error) {
    if (codeOf(error) === "EADDRINUSE" || codeOf(error) === "EAGAIN") return undefined;
    throw error;
  }
}

export async function waitForLock(vault: VaultFolder, name: string, waitMs: number): Promise<Release | undefined> {
  const deadline = performance.now() + waitMs;
  for (;;) {
    const release = await tryLock(vault, name);
    if (release || performance.now() > deadline) return release;
    await setTimeout(20 + Math.random() * 40);
  }
}

/** Others look at a lock by taking it for an instant, so it counts as held only after `proofMs`. */
export async function isLockHeld(vault: VaultFolder, name: string, proofMs: number): Promise<boolean> {
  const release = await waitForLock(vault, name, proofMs);
  await release?.();
  return !release;
}

/** The `Locks` port, on the operating system's locks. */
export const systemLocks = (vault: VaultFolder): Locks => ({
  acquire: (name, waitMs) => waitForLock(vault, name, waitMs),
});

/** A sandbox with its own network cannot see an abstract socket, so a socket file is held as well. */
async function linuxLock(key: string): Promise<Release | undefined> {
  const release = await listenAt(`\0${key}`);
  const file = `/tmp/${key}.sock`;
  try {
    if (await answersAt(file)) return await release().then(() => undefined);
    const releaseFile = await listenAt(file);
    return () => releaseFile().then(release);
  } catch (error) {
    // If /tmp cannot be used, the abstract socket is the only lock.
    return codeOf(error) === "EADDRINUSE" ? release().then(() => undefined) : release;
  }
}

/** Whether a process listens on the socket file. The file is removed if its owner has died. */
async function answersAt(file: string): Promise<boolean> {
  const socket = connect(file);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    if (codeOf(error) === "ECONNREFUSED") rmSync(file, { force: true });
    return false;
  } finally {
    socket.destroy();
  }
}

function listenAt(address: string): Promise<Release> {
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy()).unref();
    server.once("error", reject);
    server.listen({ path: address, exclusive: true }, () =>
      resolve(() => new Promise((closed) => server.close(() => closed()))),
    );
  });
}
