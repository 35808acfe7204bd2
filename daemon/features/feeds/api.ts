import * as z from "zod";
import { changeReply, displayText, nothing, strings, words } from "../../core/schemas.js";

const feed = z.object({ name: z.string(), url: z.string() });

export const FEED_OPERATIONS = {
  "feed/add": {
    method: "POST",
    input: z.strictObject({ url: words, name: words.optional() }),
    output: changeReply.extend({ ...feed.shape, notices: z.array(displayText) }),
  },
  "feed/import": {
    method: "POST",
    /** An OPML file. With `text`, which is its content, the file is not read. */
    input: z.strictObject({ path: words, text: z.string().optional() }),
    output: changeReply.extend({ notices: z.array(displayText) }),
  },
  /** `feed` is its address or its name. */
  "feed/remove": { method: "POST", input: z.strictObject({ feed: words }), output: changeReply },
  "feed/list": {
    method: "GET",
    input: nothing,
    output: z.object({
      feeds: z.array(
        feed.extend({
          page: z.boolean(),
          group: z.string().optional(),
          lastRead: z.string().optional(),
          problem: displayText.optional(),
        }),
      ),
      notices: z.array(displayText),
    }),
  },
  /** The newest digest, without the items that it set aside. */
  "feed/digest": {
    method: "GET",
    input: nothing,
    output: z.object({
      path: z.string().optional(),
      items: z.array(
        z.object({
          title: z.string(),
          address: z.string(),
          feed: z.string(),
          summary: z.string(),
          isTicked: z.boolean(),
        }),
      ),
    }),
  },
  "feed/run": {
    method: "POST",
    isSlow: true,
    input: nothing,
    output: changeReply.extend({
      /** The day's note, if there is one. */
      digest: z.string().optional(),
      items: z.int(),
      worth: z.int(),
      unsure: z.int(),
      shownToModel: z.int(),
      dead: z.array(feed.extend({ problem: displayText })),
      /** The notes that were made from ticked items. */
      kept: strings,
      notices: z.array(displayText),
    }),
  },
} as const;
