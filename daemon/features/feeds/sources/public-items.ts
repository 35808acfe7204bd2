import PQueue from "p-queue";
import { siteOf } from "../../../core/text/address.js";
import type { RunReport } from "../../../kernel/run-report.js";
import type { FeedsDeps } from "../deps.js";
import { sourceMessages } from "../messages.js";
import type { Source } from "../service.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import { Web, type WebDeps } from "../web/web.js";

const FEEDS_AT_ONCE = 6;
const MAX_SECONDS = 60;
/** The feed of a paid newsletter or of an account has a key in its address: a telling word, or a long random part. */
const PERSONAL = /[?&][\w-]*(?:token|key|auth|secret|sig|pass|user|code)[\w-]*=|\b(?:private|members?|premium)\b/i;
const RANDOM_PART = /(?=[a-z]*\d)[a-z\d]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}/i;

function looksPersonal(address: string): boolean {
  const { pathname, search } = new URL(address);
  return PERSONAL.test(address) || RANDOM_PART.test(pathname + search);
}

/**
 * The feeds are fetched afresh. The digests list the same items, but the user writes in them, and even which items have
 * a summary there shows what the notes are about.
 */
export async function publicItems(deps: WebDeps & Pick<FeedsDeps, "openView">, report: RunReport): Promise<Source[]> {
  const view = deps.openView();
  const list = view.layout.subscriptions;
  await view.followPrivate();
  const isClosed = (await view.exposure.keptFromRemote([list])).size > 0 || view.policy.isPrivate(list);
  // arXiv has a search of its own.
  const feeds = (await subscriptionsOf(view)).filter(({ address }) => !/(?:^|\.)arxiv\.org$/.test(siteOf(address)));
  const open = isClosed ? [] : feeds.filter(({ address }) => !looksPersonal(address));
  const stopping = AbortSignal.any([deps.stopping, AbortSignal.timeout(MAX_SECONDS * 1000)]);
  const listings = await Web.use({ ...deps, stopping }, (web) => {
    // A feed on the user's own network is private, even though the digest may read it.
    const read = async (address: string) => web.parser.run("listing", await web.fetch(address, false));
    const tasks = open.map(
      ({ address }) =>
        () =>
          read(address).catch(() => undefined),
    );
    return new PQueue({ concurrency: FEEDS_AT_ONCE }).addAll(tasks);
  });
  deps.stopping.throwIfAborted();
  const unread = feeds.length - listings.filter(Boolean).length;
  if (unread > 0) report.addNotice(sourceMessages.feedsUnread({ count: unread }));
  return listings
    .flatMap((listing) => listing?.items ?? [])
    .flatMap(({ address, title, summary, sharesPage }) => (sharesPage ? [] : { address, title, summary }));
}
