import type { ChatAdapter, Credentials } from "../../adapter.js";

/** Loads the platform's SDK only now, since most vaults have no chat. */
export const openAdapter: (credentials: Credentials, env: NodeJS.ProcessEnv) => Promise<ChatAdapter> = () =>
  Promise.reject(new Error("No chat platform is built yet."));
