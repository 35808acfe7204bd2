import { english, sentences, type Message } from "../i18n.js";
import { readingLength } from "../text/script.js";
import type { Kind } from "../vault/layout.js";
import type { EmbeddedQuery } from "./by-meaning.js";
import type { Catalog } from "../index/catalog.js";
import { filtersOf } from "./filters.js";
import { recallMessages } from "./messages.js";
import { daysNamed, periodIn, type Period } from "./period.js";
import { DEFAULT_LIMIT, MAX_QUESTION_LENGTH, noticesFor, recall, resultFor } from "./recall.js";
import type { RecallReply, RecallRequest, RecallResult } from "./schemas.js";
import { isFunctionWords } from "./terms.js";

/**
 * The kinds of note whose date says when something was said. Another note's date may only be when its file was last
 * copied.
 */
const SPOKEN: Kind[] = ["conversation", "thought", "memory"];
const TALKING =
  /\b(?:talk|discuss|chat|speak|spoke|ask|work|conversation|session|say|said|tell|told|happen|show|write|wrote|written|note)(?:s|ed|ted|ing)?\b|聊天|聊|讨论|谈|说|问|做|写|笔记|对话|对話|一些|什么|哪些|啥|内容|我们|[跟和]你|[我了过的些都吗呢]/gi;

/** As `recall`, but if a question names days, what was said on them comes first. */
export async function recallWithDates(
  catalog: Catalog,
  request: RecallRequest,
  today: Date,
  embedded?: EmbeddedQuery,
): Promise<RecallReply> {
  const isQuestion = !request.draft && readingLength(request.query) <= MAX_QUESTION_LENGTH;
  const period = isQuestion && !request.since && !request.until ? periodIn(request.query, today) : undefined;
  if (!period) return recall(catalog, request, embedded);

  const fromPeriod = recallMessages.fromPeriod({ days: daysNamed(period) })[request.language ?? "en"];
  const reading = describe(period);
  const limit = request.limit ?? DEFAULT_LIMIT;
  const requests = period.ranges.map(([since, until]) => ({ ...request, query: period.rest, since, until }));
  if (isFunctionWords(period.rest.replace(TALKING, " "))) {
    const openings = (await Promise.all(requests.map((within) => openingsOf(catalog, within, limit)))).flat();
    if (openings.length > 0) {
      const results = lifted(openings, 0, fromPeriod).slice(0, limit);
      return { results, match: "clear", notices: noticesFor(request, [reading]) };
    }
    const byWords = await recall(catalog, request, embedded, period);
    const nothingThen = sentences(reading, recallMessages.noConversationThen());
    return { ...byWords, notices: noticesFor(request, [nothingThen, ...byWords.notices]) };
  }

  const undated = await recall(catalog, request, embedded, period);
  const kinds = SPOKEN.filter((kind) => !request.kinds?.length || request.kinds.includes(kind));
  const answers = await Promise.all(
    (kinds.length > 0 ? requests : []).map((within) => recall(catalog, { ...within, kinds }, embedded)),
  );
  const isClear = [undated, ...answers].some(({ match }) => match === "clear");
  // A loose match from the right day must not come before a clear match from another day.
  const good = answers.filter(({ match }) => match === (isClear ? "clear" : "loose"));
  const dated = good.flatMap(({ results }) => results);
  if (dated.length === 0) return undated;
  const isNew = (other: RecallResult) => !dated.some((one) => one.path === other.path && one.text === other.text);
  const others = undated.results.filter(isNew);
  const distinctNotices = new Map(good.flatMap(({ notices }) => notices.map((notice) => [english(notice), notice])));
  return {
    results: [...lifted(dated, others[0]?.score ?? 0, fromPeriod), ...others].slice(0, limit),
    match: isClear ? "clear" : "loose",
    notices: noticesFor(request, [reading, ...distinctNotices.values()]),
  };
}

/** Raises the results from the named days above `floor`, because the scores of two searches are not comparable. */
function lifted(dated: RecallResult[], floor: number, detail: string): RecallResult[] {
  return dated
    .sort((a, b) => b.score - a.score)
    .map((result) => ({
      ...result,
      score: Number((floor + result.score).toFixed(4)),
      why: [{ route: "keyword" as const, detail }, ...result.why],
    }));
}

/** The first passage of each note from those days. It answers questions like "what did we talk about yesterday?". */
function openingsOf(catalog: Catalog, request: RecallRequest, limit: number): Promise<RecallResult[]> {
  const { admits, isInPeriod } = filtersOf(request, catalog);
  const openings = catalog
    .notesWhere((note) => (note.hasOwnDate || SPOKEN.includes(note.kind)) && admits(note))
    .flatMap((note) => {
      const at = note.passageHashes().findIndex((_, each) => isInPeriod(note, each) && !note.isPropertiesAt(each));
      return at === -1 ? [] : { note, at, score: note.kind === "conversation" ? 1 : 0.5 };
    })
    .sort((a, b) => b.score - a.score || (a.note.path < b.note.path ? 1 : -1))
    .slice(0, limit);
  return Promise.all(openings.map(async ({ note, at, score }) => resultFor(note, await note.passage(at), score, [])));
}

function describe({ words, ranges }: Period): Message {
  const days = ranges
    .map(([since, until]) => (since === until ? since : recallMessages.range({ since, until })))
    .reduce((first, second) => recallMessages.or({ first, second }));
  return recallMessages.periodRead({ words, days });
}
