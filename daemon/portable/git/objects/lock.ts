import type { Storage } from "../../storage.js";
import { bytesOf, textOf } from "./ids.js";

/** One Notewell writes to a repository at a time, so a lock with this in it was left by a crash. */
export const OWN_LOCK = "notewell\n";

/** Runs work while holding git's lock on a file. It returns undefined if another program holds the lock. */
export async function withLock<T>(storage: Storage, file: string, work: () => Promise<T>): Promise<T | undefined> {
  const lock = `${file}.lock`;
  if (!(await storage.create?.(lock, bytesOf(OWN_LOCK)))) {
    const held = await storage.read(lock);
    // Storage that cannot take a lock can still respect one.
    if (!held && !storage.create) return work();
    if (textOf(held) !== OWN_LOCK) return undefined;
  }
  try {
    return await work();
  } finally {
    await storage.remove(lock);
  }
}
