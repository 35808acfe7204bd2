import { Buffer as PortableBuffer } from "buffer/";
import { isInWorker } from "./thread-port.js";

const scope = globalThis as { Buffer?: unknown; require?: (name: string) => Record<string, unknown> };

// isomorphic-git needs this, and a phone has none.
scope.Buffer ??= PortableBuffer;

// A worker in the desktop app has Node's modules but a browser's globals, and code written for Node calls `unref` on
// its timers. They are swapped before any timer is set.
if (isInWorker && scope.require) {
  const { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate } = scope.require("node:timers");
  Object.assign(globalThis, { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate });
  // undici calls this after each request.
  if (!("markResourceTiming" in performance)) Object.assign(performance, { markResourceTiming: () => undefined });
}
