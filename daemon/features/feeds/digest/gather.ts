import PQueue from "p-queue";
import { detailOf, NotewellError } from "../../../core/errors.js";
import type { DisplayText } from "../../../core/i18n.js";
import { localDateTime } from "../../../core/notes/dates.js";
import type { NoteSummary } from "../../../core/notes/note.js";
import { addressKey, isPaper, siteOf } from "../../../core/text/address.js";
import { requireRunning } from "../../../kernel/stopping.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { FeedsDeps } from "../deps.js";
import { type FeedItem, feedKey } from "../item.js";
import { webMessages } from "../messages.js";
import type { Subscription } from "../subscriptions/subscriptions.js";
import { FetchFailure } from "../web/fetch.js";
import { type Visit, visitsOf } from "../web/visits.js";
import type { Web } from "../web/web.js";
import { type DeadFeed, type ListedItem, listedName } from "./digest.js";
import { recentItems } from "./digests.js";
import { isSignature, recognise } from "./repeats.js";
import { newsAmong, seenByAll, type SeenItems } from "./seen-items.js";

const HOSTS_AT_ONCE = 6;
const DIGEST_DAYS = 90;

export interface NewItem extends FeedItem {
  feed: Subscription;
}

interface Gathered {
  newItems: NewItem[];
  dead: (Omit<DeadFeed, "problem"> & { problem: DisplayText })[];
  /** Some feed could not be reached, and no public one was read. */
  isOffline: boolean;
  seenItems: SeenItems;
  /** Save these only after the digest is committed. Otherwise a server's "not modified" could lose the items. */
  visits: Record<string, Visit>;
}

interface FeedResult {
  visit: Visit;
  items: FeedItem[];
  /** Undefined for a feed that is private or was skipped, since that says nothing about the network. */
  isOffline?: boolean | undefined;
}

type GatherDeps = Pick<FeedsDeps, "index" | "now" | "state" | "stopping">;

async function fetchFeed(
  deps: Pick<FeedsDeps, "now" | "stopping">,
  web: Web,
  { address, isPage }: Subscription,
  last: Visit,
): Promise<FeedResult> {
  requireRunning(deps.stopping);
  const now = deps.now();
  if ((last.notBefore ?? 0) > now.getTime()) return { visit: last, items: [] };
  try {
    const fetched = await web.fetchIfChanged(address, last);
    const listing = fetched && (await web.parser.run("listing", fetched));
    if (listing && "feeds" in listing && !isPage) throw new NotewellError("invalid", webMessages.pageNotFeed());
    const { etag, modified } = fetched ?? last;
    return {
      visit: { etag, modified, lastRead: localDateTime(now) },
      items: listing?.items ?? [],
      isOffline: web.trusted.includes(address) ? undefined : false,
    };
  } catch (error) {
    requireRunning(deps.stopping);
    const { notBefore, kind } = error instanceof FetchFailure ? error : {};
    const cause = detailOf(error);
    const problem = notBefore ? webMessages.askedToWait({ cause, time: localDateTime(new Date(notBefore)) }) : cause;
    return { visit: { ...last, notBefore, problem }, items: [], isOffline: kind === "offline" || undefined };
  }
}

/** Earlier releases recorded a feed's items by their addresses alone. */
const lacksSignatures = ({ address }: Subscription, keys: string[]) =>
  keys.length > 0 && !keys.some(isSignature) && !siteOf(address).endsWith("arxiv.org");

/** Without signatures, an item is a repeat if a digest has listed its title since its date, unless as another current item. */
function alreadyListed(
  recent: (ListedItem & { digest: NoteSummary })[],
  feed: Subscription,
  items: FeedItem[],
): FeedItem[] {
  const current = new Set(items.map(({ address }) => addressKey(address)));
  const listed = recent.filter((each) => each.feed === listedName(feed.name));
  return items.filter(({ title, address, date = "" }) =>
    listed.some((old) => {
      if (old.title !== title || date > old.digest.date) return false;
      return addressKey(old.address) === addressKey(address) || !current.has(addressKey(old.address));
    }),
  );
}

/** Reads every feed, and returns the items that no device has seen in any feed. */
export async function gather(deps: GatherDeps, view: VaultView, web: Web, feeds: Subscription[]): Promise<Gathered> {
  const before = visitsOf(deps.state).read().visits;
  const records = await seenByAll(view.overlay());
  const daysOf = ({ address }: Subscription) =>
    new Map(records.flatMap((record) => Object.entries(record[feedKey(address)] ?? {})));
  const results = new Map<Subscription, FeedResult>();
  const bySite = new Map<string, Subscription[]>();
  for (const feed of feeds) bySite.set(siteOf(feed.address), [...(bySite.get(siteOf(feed.address)) ?? []), feed]);
  await new PQueue({ concurrency: HOSTS_AT_ONCE }).addAll(
    [...bySite.values()].map((ofSite) => async () => {
      for (const feed of ofSite) {
        // Such a feed is fetched in full once, so that its signatures are recorded before a link changes.
        const inFull = lacksSignatures(feed, [...daysOf(feed).keys()]) && { etag: undefined, modified: undefined };
        results.set(feed, await fetchFeed(deps, web, feed, { ...before[feed.address], ...inFull }));
      }
    }),
  );

  const seen = new Set(records.flatMap((record) => Object.values(record).flatMap(Object.keys)));
  const offline = [...results.values()].map((result) => result.isOffline);
  const isOffline = offline.includes(true) && !offline.includes(false);
  const gathered: Gathered = { newItems: [], dead: [], isOffline, seenItems: {}, visits: {} };
  const offered = new Set<string>();
  for (const feed of feeds) {
    const { visit, items } = results.get(feed)!;
    gathered.visits[feed.address] = visit;
    if (visit.problem) gathered.dead.push({ name: feed.name, address: feed.address, problem: visit.problem });
    const days = daysOf(feed);
    const recognised = recognise(items, seen, [...days.keys()]);
    const held = recognised.flatMap(({ keys }) => keys);
    const fresh = held.filter((key) => !days.has(key));
    if (fresh.length > 0) gathered.seenItems[feedKey(feed.address)] = { held, fresh };
    const needsDigests = items.length > 0 && lacksSignatures(feed, [...days.keys()]);
    const listed = needsDigests ? alreadyListed(await recentItems(deps, view, DIGEST_DAYS), feed, items) : [];
    const unseen = recognised.flatMap(({ item, name, isRepeat }) =>
      isRepeat || listed.includes(item) ? [] : { ...item, name },
    );
    for (const item of newsAmong(unseen, [...days.values()].sort().at(-1), deps.now(), isPaper(feed.address))) {
      if (!offered.has(item.name)) gathered.newItems.push({ ...item, feed });
      offered.add(item.name);
    }
  }
  return gathered;
}
