import type { NodeHost } from "../../../node/adapters.js";
import type { ChatPlatform } from "../platform.js";

export function chatPlatform({ vault, device }: NodeHost): ChatPlatform {
  return {
    vaultKey: vault.root,
    openAdapter: async (credentials) => (await import("./platforms/index.js")).openAdapter(credentials, device.env),
  };
}
