import * as z from "zod";
import { changeReply, nothing, strings, words } from "../../core/schemas.js";

const listedTopic = z.object({
  name: z.string(),
  /** The topic's own note. A folder that was made by hand may have none yet. */
  path: z.string().optional(),
  thoughts: z.int(),
  articles: z.int(),
  /** The day of its "Current understanding", as YYYY-MM-DD. */
  summarised: z.string().optional(),
  /** The notes that the summary has not taken in. */
  newNotes: strings,
  isPrivate: z.boolean(),
  /** The topics that are other spellings of this one, and can be merged with it. */
  sameAs: strings,
});

export const TOPIC_OPERATIONS = {
  "topic/list": { method: "GET", input: nothing, output: z.object({ topics: z.array(listedTopic) }) },
  "topic/rename": { method: "POST", input: z.strictObject({ from: words, to: words }), output: changeReply },
  "topic/merge": { method: "POST", input: z.strictObject({ from: words, into: words }), output: changeReply },
  /** The topic is created if it is new. "Inbox" takes the note out of its topic. */
  "topic/move": { method: "POST", input: z.strictObject({ path: words, topic: words }), output: changeReply },
  /** Catches up with notes that were moved or added by hand, as a daemon does by itself. */
  "topic/refresh": { method: "POST", input: nothing, output: z.object({ changes: z.array(changeReply) }) },
} as const;

export type ListedTopic = z.infer<typeof listedTopic>;
