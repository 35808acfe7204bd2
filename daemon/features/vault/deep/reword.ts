import * as z from "zod";
import type { Language } from "../../../core/i18n.js";
import { withoutInvisible } from "../../../core/safety/screen.js";
import { excerpt } from "../../../core/text/script.js";
import { askForJson } from "../../../kernel/model/ask-for-json.js";
import { underHeadings } from "../../../kernel/model/material.js";
import type { Model } from "../../../kernel/ports/model.js";
import { fieldOf, itemsOf, jsonIn, numbersOf, textsOf } from "../model/loose-json.js";
import type { Brief } from "./brief.js";
import { REWORD_POINTS } from "./prompts.js";

const MAX = { searches: 3, ofSearch: 120, tokens: 1500 };
const LANGUAGE_NAMES = { en: "English", zh: "Chinese" };
/** Models like to quote a search, which would make it an exact phrase. */
const QUOTE_MARK = /["“”]/g;
const SEARCHES = ["searches", "queries", "rewordings", "search", "query"];

export const rewordings = z.object({ points: z.array(z.object({ point: z.number(), searches: z.array(z.string()) })) });

/** Other words in which to search for each point. */
export async function reword(model: Model, brief: Brief, notesIn: Language | undefined): Promise<string[][]> {
  const { points } = await askForJson(model, {
    tier: "cheap",
    system: REWORD_POINTS,
    prompt: underHeadings({ ...brief.parts, "Language of most notes": notesIn ? [LANGUAGE_NAMES[notesIn]] : [] }),
    schema: rewordings,
    maxTokens: MAX.tokens,
    read: (reply) => readRewordings(reply, brief),
  });
  return brief.points.map((words, at) => {
    const given =
      words === undefined ? [] : points.flatMap(({ point, searches }) => (point === at + 1 ? searches : []));
    const searches = given
      .map((search) => excerpt(withoutInvisible(search).replace(QUOTE_MARK, ""), MAX.ofSearch))
      .filter(Boolean);
    return [...new Set(searches)].slice(0, MAX.searches);
  });
}

/** A list without numbers is read in the order of the points that were sent. */
function readRewordings(reply: string, brief: Brief): z.infer<typeof rewordings> | undefined {
  const sent = brief.points.flatMap((words, at) => (words === undefined ? [] : at + 1));
  const points = itemsOf(jsonIn(reply), "points", ...SEARCHES)?.map((item, at) => {
    const named = fieldOf(item, "point", "number", "id");
    // A model may repeat the point's words where its number belongs.
    const number = typeof named === "string" && named.length > 10 ? undefined : numbersOf(named)[0];
    return {
      point: sent.length === 1 ? sent[0]! : (number ?? sent[at] ?? 0),
      searches: textsOf(fieldOf(item, ...SEARCHES) ?? item),
    };
  });
  return points && { points };
}
