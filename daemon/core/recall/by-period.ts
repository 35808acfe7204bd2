import type { Output, RecallRequest, RecallResult } from "../api.js";
import type { Note, Passage } from "../notes/note.js";
import { readingLength } from "../text/script.js";
import type { Kind } from "../vault/layout.js";
import type { EmbeddedQuery } from "./by-meaning.js";
import type { Catalog } from "./catalog.js";
import { filtersOf } from "./filters.js";
import { type Period, periodIn } from "./period.js";
import { type Phrases, phrasesIn } from "./phrases.js";
import { DEFAULT_LIMIT, LONGEST_QUESTION, recall, resultFor } from "./recall.js";
import { isFunctionWords } from "./terms.js";

/** Their dates say when something was said. Another note's may be only when its file was last copied. */
const SPOKEN: Kind[] = ["conversation", "thought", "memory"];
const TALKING =
  /\b(?:talk|discuss|chat|speak|spoke|ask|work|conversation|session|say|said|tell|told|happen|show)(?:s|ed|ted|ing)?\b|聊天|聊|讨论|谈|说|问|做|对话|对話|一些|什么|哪些|啥|内容|我们|[跟和]你|[我了过的些都吗呢]/gi;

/** As `recall`, but if a question names days, what was said on them comes first. */
export function recallWithDates(
  catalog: Catalog,
  request: RecallRequest,
  today: Date,
  embedded?: EmbeddedQuery,
): Output<"recall"> {
  const isQuestion = !request.draft && readingLength(request.query) <= LONGEST_QUESTION;
  const period = isQuestion && !request.since && !request.until ? periodIn(request.query, today) : undefined;
  const undated = recall(catalog, request, embedded, period);
  const kinds = SPOKEN.filter((kind) => !request.kinds?.length || request.kinds.includes(kind));
  if (!period || kinds.length === 0) return undated;

  const say = phrasesIn(request.language);
  const hasSubject = !isFunctionWords(period.rest.replace(TALKING, " "));
  const dated = period.ranges.flatMap(([since, until]) => {
    const within = { ...request, query: period.rest, kinds, since, until };
    return hasSubject ? recall(catalog, within, embedded).results : openingsOf(catalog, within);
  });
  if (dated.length === 0) {
    return hasSubject
      ? undated
      : { ...undated, notices: [`${describe(period, say)} ${say.noConversationThen}`, ...undated.notices] };
  }
  const isNew = (other: RecallResult) => !dated.some((one) => one.path === other.path && one.text === other.text);
  const others = hasSubject ? undated.results.filter(isNew) : [];
  // Scores from two searches do not compare, so those of the named days are lifted above the rest.
  const floor = others[0]?.score ?? 0;
  const first = dated
    .sort((a, b) => b.score - a.score)
    .map((result) => ({
      ...result,
      score: Number((floor + result.score).toFixed(4)),
      why: [{ route: "keyword" as const, detail: say.fromPeriod(period.words) }, ...result.why],
    }));
  const results = [...first, ...others].slice(0, request.limit ?? DEFAULT_LIMIT);
  return { results, match: "clear", notices: [describe(period, say)] };
}

/** For "what did we talk about yesterday?": how each note of those days begins. */
function openingsOf({ notes, layout }: Catalog, request: RecallRequest): RecallResult[] {
  const { admits, isInPeriod } = filtersOf(request, layout);
  const opens = (note: Note) => (passage: Passage) =>
    isInPeriod(note, passage) && (passage.values === undefined || passage.date !== undefined);
  return [...notes.values()]
    .flatMap(({ note }) => {
      const passage = admits(note) && note.passages.find(opens(note));
      const score = layout.kindOf(note.path) === "conversation" ? 1 : 0.5;
      return passage ? resultFor(layout, note, passage, score, []) : [];
    })
    .sort((a, b) => (a.path < b.path ? 1 : -1));
}

function describe({ words, ranges }: Period, say: Phrases): string {
  return say.periodRead(
    words,
    ranges.map((days) => [...new Set(days)]),
  );
}
