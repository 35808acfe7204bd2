import type { EmbeddingPolicy } from "../../../daemon/kernel/indexing/embedding-indexer.js";
import type { Choices } from "../protocol.js";
import { meaningMessages } from "./messages.js";

/** This is about a minute's work for a phone. */
const MAX_UNASKED_PASSAGES = 200;

export function policyFor(choices: Choices | undefined, isPhone = false): EmbeddingPolicy {
  return {
    offReason: choices?.meaning ? undefined : meaningMessages.turnedOff(),
    startsItself: true,
    maxUnasked: isPhone && !choices?.embedsBacklog ? MAX_UNASKED_PASSAGES : undefined,
  };
}
