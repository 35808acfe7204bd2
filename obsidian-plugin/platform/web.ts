import { requestUrl } from "obsidian";
import type { Send } from "../../daemon/portable/send.js";

/** Obsidian's own requests need no CORS, and follow the system's proxy. */
export const send: Send = async ({ url, method, headers, body }) => {
  const reply = await requestUrl({ url, method, headers, body: body?.slice().buffer, throw: false });
  const named = Object.entries(reply.headers).map(([name, value]) => [name.toLowerCase(), String(value)] as const);
  return { status: reply.status, headers: Object.fromEntries(named), body: new Uint8Array(reply.arrayBuffer) };
};
