import type { ModelNetwork } from "../../portable/llm/host.js";
import { looksPrivate } from "../net/private-address.js";
import { networkCauseOf, request } from "../net/request.js";

/** It follows no redirect, since that would carry the user's words to an address that they never connected. */
export const nodeNetwork = (env: NodeJS.ProcessEnv): ModelNetwork => ({
  request: (url, { onStatus, ...sending }) =>
    request(new URL(url), { ...sending, env }, async (reply) => {
      onStatus?.(reply.status);
      return { status: reply.status, headers: [...reply.headers], text: await reply.text() };
    }),
  causeOf: networkCauseOf,
  isNearby: looksPrivate,
});
