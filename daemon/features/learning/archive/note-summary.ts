import * as z from "zod";
import { exactText } from "../../../core/changes/overlay.js";
import { isOffRecord, TURN_ID } from "../../../core/conversations/read-archived.js";
import { comparableText } from "../../../core/text/encodings.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import { byName } from "../../../kernel/ports/state.js";

const noteSummary = z.object({
  /** The file's stamp when it was read. */
  stamp: z.string(),
  key: z.string(),
  /** True if turns can be appended without garbling the note. */
  isUtf8: z.boolean(),
  isOffRecord: z.boolean(),
  /** The turns' ids, separated by spaces. */
  turns: z.string(),
});
export type NoteSummary = z.infer<typeof noteSummary>;

/** Raise `format` whenever `summarise` would give another result for the same note. */
export const savedSummaries = z.object({ format: z.literal(1).default(1), notes: byName(noteSummary) });

const TURN_IDS = new RegExp(TURN_ID, "gm");

/** What an import needs to know about an archived conversation. */
export function summarise(path: VaultPath, stamp: string, bytes: Uint8Array): NoteSummary {
  const exact = exactText(bytes);
  const text = exact ?? comparableText(bytes);
  const summary = {
    stamp,
    key: /^conversation: *["']?(\w+)/m.exec(text)?.[1] ?? path,
    isUtf8: exact !== undefined,
    isOffRecord: isOffRecord(text),
    turns: [...text.matchAll(TURN_IDS)].map(([, id]) => id).join(" "),
  };
  // It is copied through JSON, because a slice of the text would keep the whole note in memory.
  return JSON.parse(JSON.stringify(summary)) as NoteSummary;
}
