import type { NodeHost } from "../../../node/adapters.js";
import type { ChatPlatform } from "../platform.js";

export function chatPlatform({ vault, device }: Pick<NodeHost, "vault" | "device">): ChatPlatform {
  return {
    vaultKey: vault.root,
    servesBots: true,
    openAdapter: async (credentials) => (await import("./platforms/index.js")).openAdapter(credentials, device.env),
  };
}
