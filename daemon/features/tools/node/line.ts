import type { Transport } from "@modelcontextprotocol/client";
import type { DisplayText } from "../../../core/i18n.js";

/** What a transport reports to its connection. */
export interface Watcher {
  /** Counts what the server sent. It returns false once the connection has ended, and the rest is then dropped. */
  admit(chunk: Uint8Array): boolean;
  fail(reason: DisplayText): void;
}

/** A way to a server. `end` frees all that it holds, however the server behaves. */
export interface Line {
  transport: Transport;
  end(): Promise<void>;
}
