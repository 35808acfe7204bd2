import { detailOf, messageOf } from "../../../core/errors.js";
import { sentences } from "../../../core/i18n.js";
import type { NoteSummary } from "../../../core/notes/note.js";
import { asLiteral } from "../../../core/safety/literal.js";
import { addressKey, siteOf } from "../../../core/text/address.js";
import { shortHash } from "../../../core/text/hash.js";
import { readingLength } from "../../../core/text/script.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import type { RunReport } from "../../../kernel/run-report.js";
import { Retries, WAITS } from "../../../kernel/scheduling/retries.js";
import { requireRunning } from "../../../kernel/stopping.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { FeedsDeps } from "../deps.js";
import { FEED_WORDS, languageOf } from "../digest-words.js";
import { itemsOfDigest, type ListedItem, listedName } from "../digest/digest.js";
import { keptArticles } from "../digest/digests.js";
import { waysToSay } from "../digest/preferences.js";
import { articleMessages } from "../messages.js";
import { type Subscription, subscriptionsOf } from "../subscriptions/subscriptions.js";
import { Web, type WebDeps } from "../web/web.js";
import { missingPageLine } from "./page-missing.js";
import { saveArticle } from "./save-article.js";
import { UnreadPages } from "./unread-pages.js";

type Ticked = ListedItem & { digest: VaultPath };
type TickDeps = WebDeps & Pick<FeedsDeps, "index" | "writes" | "warnings" | "runner" | "learning">;

/** This leaves time to take back a tick that was made by mistake. */
const SETTLE_SECONDS = 5;
/** A page with less text than this may be a notice about cookies or payment, so the feed's own text is looked at too. */
const SHORT_PAGE = 600;

const keyOf = ({ address, title }: ListedItem) => shortHash("ticked", addressKey(address), title);

/** Uses the page's text, or else the feed's, or else the digest's summary. `failure` says why the page was not read. */
async function articleOf(
  { index, platform, stopping }: Pick<FeedsDeps, "index" | "platform" | "stopping">,
  web: Web,
  item: ListedItem,
  feed: Subscription | undefined,
) {
  let failure: unknown;
  // A digest can arrive by sync, so its addresses are never trusted.
  const read = (address: string) => web.readArticle(address, false).catch((error: unknown) => void (failure = error));
  let [address, page] = [item.address, await read(item.address)];
  const isEnough = page?.author && page.published && readingLength(page.markdown) >= SHORT_PAGE;
  const listed =
    feed && !feed.isPage && !isEnough
      ? await web
          .fetch(feed.address)
          .then((fetched) => web.parser.run("itemOfFeed", { ...fetched, item }))
          .catch(() => undefined)
      : undefined;
  if (!page && listed && addressKey(listed.address) !== addressKey(address)) {
    [address, page] = [listed.address, await read(listed.address)];
  }
  requireRunning(stopping);
  const found = { address, author: page?.author ?? listed?.author, published: page?.published ?? listed?.published };
  const content = listed?.markdown ?? "";
  if (page) {
    const isNotice = readingLength(page.markdown) < SHORT_PAGE && content.length > page.markdown.length;
    return { ...found, markdown: isNotice ? content : page.markdown, failure: undefined };
  }
  const words = FEED_WORDS[await languageOf(index, platform.locale)];
  const markdown = `${content || asLiteral(item.summary)}\n\n${missingPageLine(words, messageOf(failure))}`.trim();
  return { ...found, markdown, failure };
}

/** Finds an item's feed by name or by site, because two feeds may share a name and the user may change it. */
function feedOf(item: ListedItem, feeds: Subscription[]): Subscription | undefined {
  const named = feeds.filter(({ name }) => listedName(name) === item.feed);
  const isOnSite = ({ address }: Subscription) => siteOf(address) === siteOf(item.address);
  return named.find(isOnSite) ?? named[0] ?? feeds.find(isOnSite);
}

/** Digests with no new ticks. The index makes a new `Note` when a file changes, so an entry never goes stale. */
const withNothingToKeep = new WeakSet<NoteSummary>();

/** Makes a note from each item that is ticked in a digest, once, and returns the notes' paths. */
export async function keepTicked(deps: TickDeps, view: VaultView, report: RunReport): Promise<VaultPath[]> {
  const { index, learning, runner, warnings, stopping } = deps;
  const retriesOf = (item: ListedItem) => new Retries(deps, keyOf(item), WAITS.run);
  const ticked: Ticked[] = [];
  const digests = await index.ownNotes(view.layout.digests);
  for (const note of digests.filter((each) => !withNothingToKeep.has(each))) {
    const hasTick = (await index.note(note.path))?.passages.some(({ text }) => /\[x\]/i.test(text));
    const text = hasTick ? await learning.settledText(note.path, SETTLE_SECONDS, report) : "";
    const items = learning.handled.unhandled(
      itemsOfDigest(text ?? "").filter(({ isTicked }) => isTicked),
      keyOf,
    );
    if (text !== undefined && items.length === 0) withNothingToKeep.add(note);
    ticked.push(...items.map((item) => ({ ...item, digest: note.path })));
  }
  const due = ticked.filter((item) => {
    const retries = retriesOf(item);
    return report.isAsked || (retries.isDue && retries.hasTriesLeft);
  });
  if (due.length === 0 || !(await runner.isThisDevice(report))) return [];

  return Web.useExclusively(deps, async (web) => {
    const paths: VaultPath[] = [];
    for (const item of due) {
      try {
        paths.push(...(await keepItem(deps, view, report, web, item)));
        learning.handled.markHandled(keyOf(item));
        retriesOf(item).forget();
        warnings.clearSaved(item.digest);
      } catch (error) {
        requireRunning(stopping);
        const problem = articleMessages.itemNotKept({ title: item.title, cause: detailOf(error) });
        report.addNotice(problem);
        warnings.save(item.digest, sentences(problem, !retriesOf(item).fail() && articleMessages.runToRetry()));
      }
    }
    return paths;
  });
}

async function keepItem(deps: TickDeps, view: VaultView, report: RunReport, web: Web, item: Ticked) {
  const resolver = await deps.index.resolver();
  const existing = (await keptArticles(deps.index)).get(addressKey(item.address));
  // The entries of a changelog share one page, so they are told apart by their titles.
  const isKept = existing && (!item.address.includes("#") || existing.title === item.title);
  if (isKept || deps.learning.handled.unhandled([item], keyOf).length === 0) return [];
  const feed = feedOf(item, await subscriptionsOf(view, report));
  const { address, failure, ...article } = await articleOf(deps, web, item, feed);
  const linked = item.links.flatMap((link) => resolver.resolve(link, item.digest) ?? []);
  const fallbackTopic = waysToSay(item.interest ?? "")[0] ?? feed?.group;
  const options = { ...item, address, related: linked, fallbackTopic };
  const { reply, related } = await saveArticle(deps, view, { ...item, ...article }, options);
  if (failure) new UnreadPages(deps).retryLater({ address }, failure);
  return reply.paths.filter((path) => view.layout.kindOf(path) === "article" && !related.includes(path));
}
