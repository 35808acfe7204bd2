import { english, sentences, type Message } from "../i18n.js";
import { recallMessages } from "./messages.js";
import { daysNamed, type Period } from "./request/period.js";
import type { Search } from "./request/search.js";
import { DEFAULT_LIMIT } from "./results.js";
import type { RecallReply, RecallResult } from "./schemas.js";
import { isFunctionWords } from "./terms.js";

const TALKING =
  /\b(?:talk|discuss|chat|speak|spoke|ask|work|conversation|session|say|said|tell|told|happen|show|write|wrote|written|note|captur|capture|save)(?:s|ed|ted|ing)?\b|聊天|聊|讨论|谈|说|问|做|写|笔记里?|对话|对話|一些|什么|哪些|啥|内容|我们|[跟和]你|[我了过的些都吗呢]/gi;

interface Dates {
  since: string;
  until: string;
}

interface Searches {
  /** With no dates, it searches them all. */
  find: (query: string, dates?: Dates) => Promise<RecallReply>;
  list: (reason: Message, dates: Dates) => Promise<RecallResult[]>;
}

/**
 * Recall for a query that names a time. In a request for material, and if it is a season or a year, the time is a filter.
 * Otherwise what is from then only comes first, because people misremember days. If nothing from then matches well, every
 * date is searched.
 */
export async function recallInPeriod(search: Search, period: Period, { find, list }: Searches): Promise<RecallReply> {
  const { request, subject, isRequest, material } = search;
  const limit = request.limit ?? DEFAULT_LIMIT;
  const fromPeriod = recallMessages.fromPeriod({ days: daysNamed(period) });
  const reading = recallMessages.periodRead({ words: period.words, days: daysOf(period) });
  const ranges = period.ranges.map(([since, until]) => ({ since, until }));
  const rest = isRequest ? subject : period.rest;
  if (isFunctionWords(rest.replace(TALKING, " "))) {
    const listed = (await Promise.all(ranges.map((dates) => list(fromPeriod, dates)))).flat();
    if (listed.length > 0) return { results: listed.sort(byScore).slice(0, limit), match: "clear", notices: [reading] };
    const byWords = await find(subject);
    return { ...byWords, notices: [sentences(reading, recallMessages.noConversationThen()), ...byWords.notices] };
  }

  const undated = await find(isRequest ? `${subject} ${period.words}` : subject);
  const answers = await Promise.all(ranges.map((dates) => find(rest, dates)));
  const isClear = [undated, ...answers].some(({ match }) => match === "clear");
  // A loose match from the right day must not come before a clear match from another day.
  const good = answers.filter(({ match }) => match === (isClear ? "clear" : "loose"));
  const dated = good.flatMap(({ results }) => results).sort(byScore);
  const isFilter = material !== undefined || period.isLong;
  if (dated.length === 0) {
    const nothingThen = recallMessages.nothingThen({ words: period.words, days: daysOf(period) });
    return isFilter ? { ...undated, notices: [nothingThen, ...undated.notices] } : undated;
  }
  const isNew = (other: RecallResult) => !dated.some((one) => one.path === other.path && one.text === other.text);
  const others = isFilter ? [] : undated.results.filter(isNew);
  const distinctNotices = new Map(good.flatMap(({ notices }) => notices.map((notice) => [english(notice), notice])));
  return {
    results: [...lifted(dated, others[0]?.score ?? 0, fromPeriod[request.language ?? "en"]), ...others].slice(0, limit),
    match: isClear ? "clear" : "loose",
    notices: [reading, ...distinctNotices.values()],
  };
}

const byScore = (a: RecallResult, b: RecallResult) => b.score - a.score;

/** Raises the results from the named days above `floor`, because the scores of two searches are not comparable. */
function lifted(dated: RecallResult[], floor: number, detail: string): RecallResult[] {
  return dated.map((result) => ({
    ...result,
    score: Number((floor + result.score).toFixed(4)),
    why: [{ route: "keyword" as const, detail }, ...result.why],
  }));
}

const daysOf = ({ ranges }: Period) =>
  ranges
    .map(([since, until]) => (since === until ? since : recallMessages.range({ since, until })))
    .reduce((first, second) => recallMessages.or({ first, second }));
