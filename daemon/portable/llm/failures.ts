import { messageOf } from "../../core/errors.js";
import { type DisplayText, editText, english, type Message } from "../../core/i18n.js";
import { excerpt } from "../../core/text/script.js";
import { modelMessages } from "../../kernel/model/messages.js";
import { withoutSecrets } from "../../kernel/model/redaction.js";
import { ModelFailure, type CallOutcome, type Usage } from "../../kernel/ports/model.js";
import type { Connection } from "../../kernel/model/connection.js";
import { llmMessages } from "./messages.js";

/** A local model on a slow machine needs this long. */
export const TIMEOUT_MS = 280_000;
/** A gateway gives these when it has passed the call on, and then lost or given up on the reply. */
const LOST_BY_GATEWAY = [408, 502, 504, 520, 524];
/** If such an error comes sooner than this, it means that the gateway could not reach the model. */
export const MIN_GENERATION_MS = 2000;

/** How far one call got. */
export interface CallProgress {
  wasSent: boolean;
  status?: number;
  /** What broke the connection. The SDK would report a failure to connect as a model that is slow to answer. */
  networkCause?: DisplayText;
  /** An error that the server gave in the body of a successful reply. */
  lateError?: string;
}

type ErrorClass<T = unknown> = abstract new (...parts: never[]) => T;

/** Both vendors' SDKs have errors of these names. They are passed in, so that only the SDK in use is loaded. */
interface Sdk {
  APIError: ErrorClass<{ headers: unknown }>;
  APIUserAbortError: ErrorClass;
  APIConnectionTimeoutError: ErrorClass;
}

export function failedCall(
  error: unknown,
  sdk: Sdk,
  progress: CallProgress,
  connection: Connection,
  reserved: Usage,
  elapsedMs: number,
): CallOutcome {
  return {
    result: failureOf(error, sdk, progress, connection),
    usage: mayBeBilled(progress, elapsedMs) ? reserved : { input: 0, output: 0 },
    retry: retryOf(error, sdk, progress),
  };
}

/** Only a call that never left, or that the server turned down, is known to be free. */
function mayBeBilled({ wasSent, status }: CallProgress, elapsedMs: number): boolean {
  if (!wasSent) return false;
  return status === undefined || status < 300 || (LOST_BY_GATEWAY.includes(status) && elapsedMs >= MIN_GENERATION_MS);
}

function failureOf(error: unknown, sdk: Sdk, progress: CallProgress, { api, baseUrl, key }: Connection): ModelFailure {
  const { wasSent, status, networkCause, lateError } = progress;
  const outage = (problem: Message) => new ModelFailure("outage", problem);
  if (error instanceof sdk.APIUserAbortError) return outage(modelMessages.stopping());
  if (wasSent && error instanceof sdk.APIConnectionTimeoutError) {
    // One conversation can make a small model ramble. Counting that as a bad reply lets the others go on.
    return new ModelFailure("reply", llmMessages.timedOut({ baseUrl, seconds: TIMEOUT_MS / 1000 }));
  }
  const cause = editText(networkCause ?? lateError ?? messageOf(error), (text) =>
    excerpt(withoutSecrets(text, key), 200).replace(/\.$/, ""),
  );
  if (!wasSent) return outage(modelMessages.unreachable({ baseUrl, cause }));
  if (networkCause !== undefined || status === undefined) return outage(llmMessages.replyLost({ baseUrl, cause }));
  if (status < 300 && !lateError) {
    return outage(llmMessages[api === "openai" ? "notChatFormat" : "notMessagesFormat"]({ baseUrl }));
  }
  if (status === 401) return outage(llmMessages[api === "openai" ? "keyRefusedAt" : "keyRefused"]({ baseUrl }));
  if (status === 403) return outage(llmMessages.forbidden({ baseUrl, cause }));
  if (status === 429) return outage(llmMessages.rateLimited({ baseUrl }));
  const isTooLarge =
    status === 413 || (status === 400 && /too long|context|too large|max_tokens/i.test(english(cause)));
  return new ModelFailure(isTooLarge ? "reply" : "outage", llmMessages.answered({ baseUrl, cause }));
}

/** Undefined if another try is pointless. */
function retryOf(error: unknown, sdk: Sdk, { status }: CallProgress): CallOutcome["retry"] {
  if (!(error instanceof sdk.APIError) || error instanceof sdk.APIConnectionTimeoutError) return undefined;
  if (status !== undefined && status < 500 && ![408, 409, 429].includes(status)) return undefined;
  const seconds = Number((error.headers as Headers | undefined)?.get("retry-after") ?? Number.NaN);
  return Number.isNaN(seconds) ? {} : { afterMs: Math.max(0, seconds * 1000) };
}
