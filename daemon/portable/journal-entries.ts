import * as z from "zod";
import { savedText } from "../core/schemas.js";
import { DAMAGED_ACTION, type JournalEntry } from "../kernel/ports/journal.js";

const bytes = z
  .codec(z.string(), z.custom<Uint8Array>(), {
    decode: (text) => Buffer.from(text, "base64"),
    encode: (content) => Buffer.from(content).toString("base64"),
  })
  .optional();

/** A journal's entry as it is saved. */
export const storedEntry = z.object({
  id: z.string().regex(/^\w+$/),
  askedAt: z.number(),
  place: z.number(),
  request: z.looseObject({ action: z.string() }),
  writing: z.array(z.object({ path: z.string(), before: bytes, after: bytes })).optional(),
  problem: savedText.optional(),
});

/** `saved` is undefined if the entry could not be read. */
export function entryFrom(id: string, saved: z.output<typeof storedEntry> | undefined): JournalEntry {
  if (!saved) return { id, askedAt: 0, place: 0, request: { action: DAMAGED_ACTION } };
  return { ...saved, writing: saved.writing?.map(({ path, before, after }) => ({ path, before, after })) };
}
