import { detailOf, NotewellError } from "../../../core/errors.js";
import type { DisplayText } from "../../../core/i18n.js";
import { MEGABYTE } from "../../../core/limits.js";
import { causeOf } from "../../../core/system-errors.js";
import { addressKey, feedAddress, siteOf } from "../../../core/text/address.js";
import { excerpt } from "../../../core/text/script.js";
import type { State } from "../../../kernel/ports/state.js";
import { RunReport } from "../../../kernel/run-report.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { feedChange } from "../changes.js";
import type { FeedsDeps } from "../deps.js";
import { languageOf } from "../digest-words.js";
import { feedMessages } from "../messages.js";
import { FETCH_LIMITS, isRetryable } from "../web/fetch.js";
import { visitsOf } from "../web/visits.js";
import { Web, type WebDeps } from "../web/web.js";
import { feedAt } from "./find-feed.js";
import { isSameFeed, type Subscription, subscriptionsOf } from "./subscriptions.js";

type SubscribeDeps = WebDeps & Pick<FeedsDeps, "index" | "writes">;

async function subscribe({ index, platform, writes }: SubscribeDeps, feeds: Subscription[]) {
  const language = await languageOf(index, platform.locale);
  return writes.submit(feedChange, { asked: { command: "subscribe", feeds, language } });
}

export function addFeed(
  deps: SubscribeDeps,
  view: VaultView,
  { url, name }: { url: string; name?: string | undefined },
) {
  const given = feedAddress(url);
  const report = new RunReport(true);
  return Web.use(deps, async (web) => {
    const isPrivate = await deps.http.isPrivateHost(new URL(given));
    const read = await feedAt(web, report, given, isPrivate).catch((error: unknown) => {
      const cause = detailOf(error);
      if (!isRetryable(error)) {
        throw new NotewellError("invalid", feedMessages.cannotSubscribe({ address: given, cause }));
      }
      report.addNotice(feedMessages.unreadableNow({ cause }));
      visitsOf(deps.state).update(({ visits }) => (visits[given] = { problem: cause, notBefore: error.notBefore }));
      return undefined;
    });
    const found = read ?? { name: "", address: given, isPage: false };
    if (isPrivate) web.trusted = [...web.trusted, found.address];
    const feed = { ...found, name: excerpt(name ?? found.name, 80) || siteOf(found.address) };
    const listed = (await subscriptionsOf(view, report)).find((each) => isSameFeed(each, feed));
    const isListedWrongly = read && listed && (listed.address !== feed.address || listed.isPage !== feed.isPage);
    const reply = await (isListedWrongly
      ? deps.writes.submit(feedChange, { asked: { command: "mend", feed } })
      : subscribe(deps, [feed]));
    return { ...reply, name: feed.name, url: feed.address, notices: report.notices };
  });
}

export function importFeeds(deps: SubscribeDeps, { path, text }: { path: string; text?: string | undefined }) {
  const report = new RunReport(true);
  const cannotImport = (cause: DisplayText) => new NotewellError("invalid", feedMessages.cannotImport({ path, cause }));
  return Web.use(deps, async (web) => {
    let outlines;
    try {
      const bytes =
        text === undefined ? deps.platform.readFile(path, FETCH_LIMITS.bytes) : new TextEncoder().encode(text);
      outlines = bytes && (await web.parser.run("opml", bytes));
    } catch (error) {
      throw cannotImport(causeOf(error));
    }
    if (!outlines) throw cannotImport(feedMessages.fileTooLarge({ megabytes: FETCH_LIMITS.bytes / MEGABYTE }));
    if (outlines.length === 0) throw cannotImport(feedMessages.listsNoFeed());
    const feeds = outlines.flatMap(({ name, group, address: written }) => {
      try {
        const address = feedAddress(written);
        return { name: name || siteOf(address), address, group, isPage: false };
      } catch (error) {
        report.addNotice(feedMessages.leftOut({ name: name || feedMessages.unnamedFeed(), cause: detailOf(error) }));
        return [];
      }
    });
    if (feeds.length === 0) throw cannotImport(feedMessages.noUsableAddress());
    for (const { address } of feeds) {
      if (deps.http.looksPrivate(address) && !web.trusted.includes(address)) {
        report.addNotice(feedMessages.privateUntilAdded({ address }));
      }
    }
    return { ...(await subscribe(deps, feeds)), notices: report.notices };
  });
}

export async function removeFeed(deps: WebDeps & Pick<FeedsDeps, "writes">, view: VaultView, given: string) {
  const wanted = given.trim();
  const [feed, ...others] = (await subscriptionsOf(view)).filter(
    ({ name, address }) =>
      name.toLowerCase() === wanted.toLowerCase() || addressKey(address) === addressKeyIfAny(wanted),
  );
  if (!feed) throw new NotewellError("not-found", feedMessages.unknownFeed({ name: excerpt(wanted, 80) }));
  if (others.length > 0) throw new NotewellError("invalid", feedMessages.ambiguousFeed({ name: feed.name }));
  const reply = await deps.writes.submit(feedChange, { asked: { command: "unsubscribe", feed } });
  const web = new Web(deps);
  if (web.trusted.includes(feed.address)) web.trusted = web.trusted.filter((address) => address !== feed.address);
  return reply;
}

function addressKeyIfAny(given: string): string | undefined {
  try {
    return addressKey(feedAddress(given));
  } catch {
    return undefined;
  }
}

export async function listFeeds(state: State, view: VaultView) {
  const report = new RunReport(true);
  const { visits } = visitsOf(state).read();
  const feeds = (await subscriptionsOf(view, report)).map(({ name, address, isPage, group }) => {
    const { lastRead, problem } = visits[address] ?? {};
    return { name, url: address, page: isPage, group, lastRead, problem };
  });
  return { feeds, notices: report.notices };
}
