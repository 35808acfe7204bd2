import type { VaultPath } from "../vault/paths.js";

const MAX_NOTES = 5000;

/**
 * Keeps the last reading of each note, and reads it again only if its text differs. One change reads all memories or
 * skills several times, and the next finds most of them as they were. Callers share the result, so must not change it.
 */
export function keepingLastReading<T>(read: (text: string, path: VaultPath) => T): typeof read {
  const last = new Map<VaultPath, { text: string; reading: T }>();
  return (text, path) => {
    if (last.get(path)?.text !== text) {
      // Notes that are gone would otherwise stay for as long as a daemon runs.
      if (last.size >= MAX_NOTES && !last.has(path)) last.clear();
      last.set(path, { text, reading: read(text, path) });
    }
    return last.get(path)!.reading;
  };
}
