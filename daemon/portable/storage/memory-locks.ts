import type { Locks } from "../../kernel/ports/locks.js";
import { within } from "../../kernel/within.js";

/** The `Locks` port for a device on which only one engine can have the vault. */
export function memoryLocks(): Locks {
  const held = new Map<string, Promise<void>>();
  return {
    async acquire(name, waitMs) {
      const until = performance.now() + waitMs;
      for (let holder; (holder = held.get(name)); await within(until - performance.now(), holder)) {
        if (performance.now() >= until) return undefined;
      }
      let end = () => {};
      const holding = new Promise<void>((resolve) => (end = resolve));
      held.set(name, holding);
      return () => {
        if (held.get(name) === holding) held.delete(name);
        return Promise.resolve(end());
      };
    },
  };
}
