import { topicAmong, topicsOf } from "../../../core/capture/topic-names.js";
import { detailOf } from "../../../core/errors.js";
import { editText } from "../../../core/i18n.js";
import { overridesInstructions } from "../../../core/safety/screen.js";
import { addressKey } from "../../../core/text/address.js";
import { excerpt } from "../../../core/text/script.js";
import { tagged } from "../../../kernel/model/material.js";
import type { Source } from "../../feeds/index.js";
import type { OutsideCall } from "../../skills/index.js";
import type { ResearchDeps } from "../deps.js";
import { researchMessages } from "../messages.js";
import { matching } from "../ranking.js";
import { MAX_SOURCES, subjectOf } from "../request.js";
import { resultsIn, webSearchAmong } from "./web-search.js";

/** Every later request repeats the results, so their number and length decide what this stage costs. */
const MAX = { queries: 12, ofOneSearch: 12, ofOneCall: 50, results: 80, title: 120, summary: 160, address: 80 };
const MIN_SHARE_OF_QUERY = 0.5;

interface Gathering {
  /** A result's number is its place here, from 1. Nothing else can be read. */
  results: Source[];
  tried: Set<Source>;
  queries: number;
  feedItems?: Source[];
  /** The places whose search has failed. They are not asked again, so that their delays do not add up. */
  failed: Set<string>;
}

const gatherings = new WeakMap<OutsideCall, Gathering>();

function gatheringOf(call: OutsideCall): Gathering {
  if (!gatherings.has(call)) gatherings.set(call, { results: [], tried: new Set(), queries: 0, failed: new Set() });
  return gatherings.get(call)!;
}

async function search({ outside, feeds }: ResearchDeps, call: OutsideCall, query: string, papers: boolean) {
  const { session, signal, report } = call;
  const gathering = gatheringOf(call);
  const ask = async (where: string, work: () => Promise<Source[]>) => {
    try {
      return gathering.failed.has(where) ? undefined : (await work()).slice(0, MAX.ofOneSearch);
    } catch (error) {
      signal.throwIfAborted();
      gathering.failed.add(where);
      const cause = editText(detailOf(error), (text) => excerpt(text, 300));
      report.addNotice(researchMessages.searchFailed({ where, cause }));
      return undefined;
    }
  };
  const engine = webSearchAmong(outside.list());
  if (!engine) report.addNotice(researchMessages.noSearchTool());
  const web =
    engine &&
    (await ask(engine.tool, async () => resultsIn(await session.read(engine.tool, { [engine.argument]: query }))));
  const arxiv = papers || !web ? await ask("arXiv", () => feeds.service.searchArxiv(query, signal)) : undefined;
  if (web) return [web, arxiv ?? []];
  gathering.feedItems ??= await feeds.service.publicItems(signal, report);
  const items = matching(
    gathering.feedItems,
    ({ title, summary }) => `${title}\n${summary}`,
    query,
    MIN_SHARE_OF_QUERY,
  );
  return [items.slice(0, MAX.ofOneSearch), arxiv ?? []];
}

export async function searchSources(
  deps: ResearchDeps,
  call: OutsideCall,
  { queries, papers = false }: { queries: string[]; papers?: boolean | undefined },
): Promise<string> {
  const gathering = gatheringOf(call);
  const { results } = gathering;
  if (gathering.queries >= MAX.queries || results.length >= MAX.results) {
    throw new Error("This run has searched enough. Choose among the results that you have.");
  }
  const lists: Source[][] = [];
  for (const query of queries) {
    if (gathering.queries++ < MAX.queries) lists.push(...(await search(deps, call, query, papers)));
  }

  // Each search gets its best results in before any gets its worst.
  const byRank = lists.flatMap((list) => [...list.entries()]).sort(([a], [b]) => a - b);
  const seen = new Set(results.map(({ address }) => addressKey(address)));
  const shown: string[] = [];
  for (const [, source] of byRank) {
    const { address, title, summary } = source;
    if (shown.length === MAX.ofOneCall || results.length === MAX.results) break;
    if (seen.has(addressKey(address)) || overridesInstructions(`${title}\n${summary}`)) continue;
    seen.add(addressKey(address));
    const about = { number: results.push(source), address: excerpt(address, MAX.address) };
    shown.push(tagged("item", `${excerpt(title, MAX.title)}\n${excerpt(summary, MAX.summary)}`.trim(), about));
  }
  const failed = gathering.failed.size > 0 ? [`Could not be searched: ${[...gathering.failed].join(", ")}.`] : [];
  return [shown.join("\n") || "Nothing new was found. Try fewer words, or English ones.", ...failed].join("\n");
}

async function isOpenTopic({ index, openView }: ResearchDeps, wanted: string): Promise<boolean> {
  const view = openView();
  const { layout } = view;
  const filed = (await index.ownNotes(layout.topics)).map(({ path }) => path);
  const topic = topicAmong(topicsOf(layout, filed), wanted) ?? wanted;
  const paths = [layout.topicIndexes(topic)[0], `${layout.articlesOf(topic)}/Article.md`];
  await view.followPrivate();
  return (await view.exposure.keptFromRemote(paths)).size === 0 && !paths.some((path) => view.policy.isPrivate(path));
}

/** The answer gives only numbers. A path, a reason or "already kept" would tell this stage something of the vault. */
export async function keepResults(deps: ResearchDeps, call: OutsideCall, numbers: number[]): Promise<string> {
  const { gathered, report, signal, skill } = call;
  const { results, tried } = gatheringOf(call);
  const unknown = numbers.find((number) => !results[number - 1]);
  if (unknown !== undefined) throw new Error(`No search has given a result ${unknown}.`);
  const { topic } = subjectOf(call);
  if (!(await isOpenTopic(deps, topic))) {
    report.addNotice(researchMessages.closedTopic({ topic }));
    return "Nothing can be kept in this run, and the user has been told why. Finish now.";
  }
  const sources = [...new Set(numbers.map((number) => results[number - 1]!))]
    .filter((source) => !tried.has(source))
    .slice(0, Math.max(0, MAX_SOURCES - gathered.length));
  const outcomes = await deps.feeds.service.keepSources(sources, { topic, foundBy: skill.name }, signal);
  const lost: number[] = [];
  for (const [at, outcome] of outcomes.entries()) {
    const source = sources[at]!;
    tried.add(source);
    if (!outcome.ok) {
      lost.push(results.indexOf(source) + 1);
      report.addNotice(researchMessages.notKept({ address: source.address, cause: outcome.reason }));
    } else if (!gathered.includes(outcome.value)) gathered.push(outcome.value);
  }
  const unread = lost.length > 0 ? ` These could not be read: ${lost.join(", ")}.` : "";
  return `${gathered.length} of at most ${MAX_SOURCES} sources are kept.${unread}`;
}
