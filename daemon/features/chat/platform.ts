import type { ChatAdapter, Credentials } from "./adapter.js";

/** The parts of this feature that need a real computer. `node/index.ts` implements them for the daemon. */
export interface ChatPlatform {
  /** Identifies this vault in the device's chat settings, which cover all of its vaults. */
  vaultKey: string;
  /** False in the plugin, which carries no chat SDK and leaves the bots to the daemon. */
  servesBots: boolean;
  openAdapter(credentials: Credentials): Promise<ChatAdapter>;
}
