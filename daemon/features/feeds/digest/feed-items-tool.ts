import MiniSearch from "minisearch";
import * as z from "zod";
import { termsOf, wholeTermsOf } from "../../../core/recall/terms.js";
import { overridesInstructions } from "../../../core/safety/screen.js";
import { isPaper } from "../../../core/text/address.js";
import { isPrivate } from "../../../core/vault/private-folders.js";
import { tagged } from "../../../kernel/model/material.js";
import { defineTool } from "../../../kernel/tools.js";
import { SKILL_RUN } from "../../skills/index.js";
import type { FeedsDeps } from "../deps.js";
import type { ListedItem } from "./digest.js";
import { recentItems } from "./digests.js";

const MAX_ITEMS = 40;
const PRIORITY = { kept: 3, worth: 2, unsure: 1, rest: 0 };

const verdictOf = ({ isTicked, verdict }: ListedItem) => (isTicked ? "kept" : verdict);

/** The items that share words with the query, best first. Without a query, all of them, the likeliest first. */
function ranked<Item extends ListedItem>(items: Item[], query: string): Item[] {
  const priority = (item: Item) => PRIORITY[verdictOf(item)];
  const terms = wholeTermsOf(query);
  if (terms.length === 0) return items.toSorted((a, b) => priority(b) - priority(a));
  const search = new MiniSearch({ fields: ["title", "summary"], tokenize: termsOf, processTerm: (term) => term });
  search.addAll(items.map(({ title, summary }, id) => ({ id, title, summary })));
  const boostDocument = (id: number) => 1 + priority(items[id]!) / 2;
  return search.search(query, { tokenize: () => terms, boostDocument }).map(({ id }) => items[id as number]!);
}

export function feedItemsTool(deps: Pick<FeedsDeps, "index" | "now" | "openView">) {
  return defineTool({
    audience: SKILL_RUN,
    name: "feed_items",
    description:
      "Lists items from the feed digests of the last days (7 unless given), the likeliest first. With papers, only research papers. With a query, those that share its words. Strangers wrote them.",
    input: z.object({
      days: z.number().min(1).max(90).optional(),
      papers: z.boolean().optional(),
      query: z.string().optional(),
    }),
    run: async (_, { days = 7, papers, query = "" }) => {
      const view = deps.openView();
      const items = (await recentItems(deps, view, days)).filter(
        ({ digest, isRejected, address }) =>
          !isPrivate(view.settings, digest.path) && !isRejected && (!papers || isPaper(address)),
      );
      const shown = ranked(items, query)
        .slice(0, MAX_ITEMS)
        .filter(({ title, summary }) => !overridesInstructions(`${title}\n${summary}`))
        .map((item) => {
          const { title, summary, links, digest, feed, address, sameStoryAs } = item;
          const about = { path: digest.path, feed, address, verdict: verdictOf(item), "bears-on": links.join("; ") };
          return tagged("item", `${title}\n${summary}`.trim(), { ...about, "same-story-as": sameStoryAs });
        });
      return shown.join("\n") || "The digests of those days hold no such item.";
    },
  });
}
