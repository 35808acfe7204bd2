import { detailOf, NotewellError } from "../../../core/errors.js";
import { english, type Language } from "../../../core/i18n.js";
import { localDate } from "../../../core/notes/dates.js";
import { proseOf } from "../../../core/notes/plain-text.js";
import { overridesInstructions } from "../../../core/safety/screen.js";
import { redactedExcerpt } from "../../../core/safety/secrets.js";
import { siteOf } from "../../../core/text/address.js";
import { excerpt } from "../../../core/text/script.js";
import { isPrivate } from "../../../core/vault/private-folders.js";
import { Pace } from "../../../kernel/pace.js";
import { requireUnpaused } from "../../../kernel/ports/history.js";
import { ModelFailure } from "../../../kernel/ports/model.js";
import type { RunReport } from "../../../kernel/run-report.js";
import { requireRunning } from "../../../kernel/stopping.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { keepUnreadPages } from "../articles/keep-page.js";
import { keepTicked } from "../articles/ticks.js";
import { UnreadPages } from "../articles/unread-pages.js";
import { DIGEST, feedChange } from "../changes.js";
import type { FeedsDeps } from "../deps.js";
import { FEED_WORDS, languageOf } from "../digest-words.js";
import { digestMessages, feedMessages } from "../messages.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import { FetchFailure } from "../web/fetch.js";
import { visitsOf } from "../web/visits.js";
import { Web } from "../web/web.js";
import { withoutKept } from "./already-kept.js";
import type { Digest, DigestEntry } from "./digest.js";
import { gather } from "./gather.js";
import { judgeItems, screenItems, shareForModel } from "./judge-items.js";
import { type FeedPreferences, readFeedPreferences } from "./preferences.js";
import { isDraft, MAX, SCORE, withinLimits } from "./ranking.js";
import { type ScoredItem, scoreItems } from "./score-items.js";
import { groupStories } from "./stories.js";

const SUMMARY_LENGTH = 320;
const QUOTE_LENGTH = 200;

/** Keeps what was ticked or could not be read before, reads every feed, and adds what is new to the day's digest. */
export async function runFeeds(deps: FeedsDeps, view: VaultView, report: RunReport, ifOffline?: "throw") {
  const { index, history, writes, state, warnings, platform } = deps;
  const { layout } = view;
  const feeds = await subscriptionsOf(view, report);
  if (feeds.length === 0 && new UnreadPages(deps).due(report).length === 0) {
    throw new NotewellError("not-found", feedMessages.noFeeds());
  }
  await requireUnpaused(history, digestMessages.blocked);
  const kept = await keepUnreadPages(deps, view, report);
  kept.push(...(await keepTicked(deps, view, report)));
  return Web.useExclusively(deps, async (web) => {
    const { newItems, dead, isOffline, seenItems, visits } = await gather(deps, view, web, feeds);
    if (isOffline && ifOffline) throw new FetchFailure("offline", digestMessages.offline());
    const language = await languageOf(index, platform.locale);
    const [rules = "", interests = ""] = await Promise.all(
      [layout.rules, layout.interests].map((path) => view.overlay().readable(path)),
    );
    const preferences = readFeedPreferences(rules, interests);
    const news = await withoutKept(index, newItems);
    const scored = await byStory(await scoreItems(deps, view, news, preferences, FEED_WORDS[language]));
    await addSummaries(web, scored.slice(0, MAX.worth + MAX.unsure));
    const { items, shownToModel, modelProblem } = await askModel(deps, view, report, scored, preferences, language);
    const path = layout.digestOf(localDate(deps.now()));
    // Forgotten notes are listed once a day, and are no reason to write a digest.
    const isFirstToday = items.length > 0 && !(await view.overlay().bytes(path));
    const forgotten = isFirstToday ? await forgottenNotes(deps, view, report) : [];
    const digest: Digest = {
      forgotten,
      entries: withinLimits(items).map(entryOf),
      dead: dead.map((feed) => ({ ...feed, problem: english(feed.problem) })),
      modelProblem,
    };

    const reply = await writes.submit(feedChange, {
      asked: { command: "digest", digest, sightings: seenItems, language },
    });
    visitsOf(state).update((saved) => (saved.visits = visits));
    deps.reading.recordShown(forgotten.map((each) => each.path));
    warnings.clearSaved(DIGEST);
    await deps.onDigest(digest.entries, FEED_WORDS[language], report);
    const counted = (wanted: DigestEntry["verdict"]) =>
      digest.entries.filter(({ verdict }) => verdict === wanted).length;
    return {
      ...reply,
      digest: (await view.overlay().bytes(path)) && path,
      items: news.length,
      worth: counted("worth"),
      unsure: counted("unsure"),
      shownToModel,
      dead: dead.map(({ name, address, problem }) => ({ name, url: address, problem })),
      kept,
      notices: report.notices,
    };
  });
}

/** Keeps the best write-up of each story, with the others under it. A rejected item joins no story. */
async function byStory(items: ScoredItem[]): Promise<ScoredItem[]> {
  const stories = await new Pace().run(groupStories(items.filter(({ reason }) => !reason)));
  const othersOf = new Map(stories.map(([best, ...others]) => [best, others]));
  return items.flatMap((item) =>
    item.reason || othersOf.has(item) ? { ...item, others: othersOf.get(item) ?? [] } : [],
  );
}

/** A failure here must not cost the user the day's digest. */
async function forgottenNotes(deps: Pick<FeedsDeps, "reading" | "stopping">, view: VaultView, report: RunReport) {
  const notes = await deps.reading.forgottenToCommit(view).catch((error: unknown) => {
    requireRunning(deps.stopping);
    report.addNotice(digestMessages.withoutForgotten({ cause: detailOf(error) }));
    return [];
  });
  return notes.map(({ path, date, text, because }) => ({
    path,
    date,
    quote: redactedExcerpt(proseOf(text).replace(/^(?:#+|[-*+]) /gm, ""), QUOTE_LENGTH),
    because,
  }));
}

/** Fetches a summary for likely items that have only a title, but never from a site that the user does not follow. */
async function addSummaries(web: Web, items: ScoredItem[]): Promise<void> {
  for (const item of items) {
    if (item.summary !== "" || item.verdict === "rest" || siteOf(item.address) !== siteOf(item.feed.address)) continue;
    const article = await web.readArticle(item.address, false).catch(() => undefined);
    if (article && !overridesInstructions(article.summary)) item.summary = article.summary;
  }
}

/** If the model fails, the items keep the verdicts that they have by then. */
async function askModel(
  { learning, stopping }: Pick<FeedsDeps, "learning" | "stopping">,
  view: VaultView,
  report: RunReport,
  scored: ScoredItem[],
  preferences: FeedPreferences,
  language: Language,
) {
  const likely = scored.filter(({ reason }) => !reason).slice(0, shareForModel(scored.length));
  const work =
    likely.length > 0 && !isPrivate(view.settings, view.layout.interests)
      ? await learning.openModel(report)
      : undefined;
  if (!work) return { items: scored, shownToModel: 0 };
  const unseen = scored.filter((item) => !likely.includes(item));
  const ofVerdict = (items: ScoredItem[], wanted: ScoredItem["verdict"]) =>
    items.filter(({ verdict }) => verdict === wanted);
  const inOrder = (items: ScoredItem[]) =>
    (["worth", "unsure", "rest"] as const).flatMap((verdict) => ofVerdict(items, verdict));
  let items = scored;
  let modelProblem: Digest["modelProblem"];
  try {
    const screened = inOrder(await screenItems(work.model, likely, preferences));
    const others = unseen.map((item): ScoredItem => ({ ...item, verdict: "rest" }));
    items = [...screened, ...others];
    const few = screened.filter(({ verdict }) => verdict !== "rest").slice(0, MAX.worth);
    items = inOrder([...(await judgeItems(work.model, few, preferences, language)), ...items.slice(few.length)]);
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error;
    requireRunning(stopping);
    report.addNotice(digestMessages.withoutModel({ cause: error.detail }));
    modelProblem = error.kind;
  }
  return { items, shownToModel: likely.length, modelProblem };
}

function entryOf(item: ScoredItem): DigestEntry {
  const { verdict, title, address, feed, summary, near, bearsOn, interest, reason, others } = item;
  const minFit = Math.max(SCORE.unsure, Math.min(SCORE.worth, near[0]?.fit ?? 0));
  const notes = verdict === "rest" ? [] : (bearsOn ?? near.filter(({ fit }) => fit >= minFit).slice(0, MAX.notes));
  return {
    verdict,
    title,
    address,
    feed: feed.name,
    summary: verdict === "rest" || summary === title ? "" : excerpt(summary, SUMMARY_LENGTH),
    bearsOn: notes.map(({ note }) => ({ path: note.path, isDraft: isDraft(note) })),
    interest,
    reason,
    others: others?.map((other) => ({ title: other.title, address: other.address, feed: other.feed.name })),
  };
}
