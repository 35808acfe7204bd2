import type { ChatAdapter, Credentials } from "../../adapter.js";

/** Loads the platform's SDK only now, since most vaults have no chat. `env` holds the proxy variables. */
export async function openAdapter(credentials: Credentials, env: NodeJS.ProcessEnv): Promise<ChatAdapter> {
  if (credentials.platform === "telegram") return (await import("./telegram.js")).telegramAdapter(credentials, env);
  return (await import("./feishu.js")).feishuAdapter(credentials, env);
}
