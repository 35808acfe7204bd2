import { type AnyFeed, type AtomFeed, type Opml, parseFeed, parseOpml } from "feedsmith";
import { NotewellError } from "../../../core/errors.js";
import { dateIn, localDate } from "../../../core/notes/dates.js";
import { addressKey, webAddress, withoutTracking } from "../../../core/text/address.js";
import { excerpt } from "../../../core/text/script.js";
import { type Feed, type FeedItem, MAX_ITEMS } from "../item.js";
import { webMessages } from "../messages.js";
import { htmlOfText, oneLine, textOfHtml, textOfTitle } from "./html.js";

const MAX = { title: 300, summary: 1200, ofHtml: 20_000 };

/** One item, the same for every format. Its texts are HTML. */
interface Entry {
  links: (string | undefined)[];
  id: string | undefined;
  title: string | undefined;
  summary: string | undefined;
  content: string | undefined;
  date: string | undefined;
  authors: (string | undefined)[] | undefined;
  base?: string | undefined;
}

export type WholeItem = FeedItem & Pick<Entry, "authors"> & { html: string };

/** Many feeds put HTML in a text that they call plain. */
const htmlOf = (text: AtomFeed.Content | undefined) =>
  text?.value && (/html/.test(text.type ?? "") || /<\/\w+>|<br/.test(text.value) ? text.value : htmlOfText(text.value));

function entriesOf({ format, feed }: AnyFeed): { title: string | undefined; entries: Entry[] } {
  if (format === "json") {
    const entries = (feed.items ?? []).map((item) => ({
      links: [item.url, item.external_url, item.id?.startsWith("http") ? item.id : undefined],
      id: item.id,
      title: item.title,
      summary: item.summary && htmlOfText(item.summary),
      content: item.content_html ?? (item.content_text && htmlOfText(item.content_text)),
      date: item.date_published ?? item.date_modified,
      authors: (item.authors ?? feed.authors)?.map(({ name }) => name),
    }));
    return { title: feed.title, entries };
  }
  if (format === "atom") {
    const entries = (feed.entries ?? []).map(({ links = [], ...entry }) => ({
      links: [
        ...links.filter(({ rel = "alternate" }) => rel === "alternate").map(({ href }) => href),
        entry.id?.startsWith("http") ? entry.id : undefined,
        links[0]?.href,
      ],
      id: entry.id,
      title: entry.title?.value,
      summary: htmlOf(entry.summary) ?? htmlOf({ value: entry.media?.groups?.[0]?.description?.value ?? "" }),
      content: htmlOf(entry.content),
      date: entry.published ?? entry.updated,
      authors: (entry.authors ?? feed.authors)?.map(({ name }) => name),
      base: entry.xml?.base ?? feed.xml?.base,
    }));
    return { title: feed.title?.value, entries };
  }
  const entries = (feed.items ?? []).map((item) => {
    const { guid, pubDate, enclosures, authors } =
      format === "rss" ? (item as NonNullable<typeof feed.items>[number]) : {};
    return {
      links: [item.link, guid?.value?.startsWith("http") ? guid.value : undefined, enclosures?.[0]?.url],
      id: guid?.value,
      title: item.title ?? item.dc?.titles?.[0],
      summary: item.description ?? item.dc?.descriptions?.[0],
      content: item.content?.encoded,
      date: pubDate ?? item.dc?.dates?.[0],
      authors: item.dc?.creators ?? authors?.map(({ name }) => name),
    };
  });
  return { title: feed.title, entries };
}

function dayOf(written = ""): string | undefined {
  const time = /\d{4}/.test(written) ? Date.parse(written) : NaN;
  return Number.isNaN(time) ? dateIn(written) : localDate(new Date(time));
}

/** arXiv lists a paper again for each revision, and a Hacker News summary only links to the comments. */
const REVISED = /^arXiv:\S+ Announce Type: replace/;
const PREAMBLE = /^arXiv:\S+ Announce Type: \S+ Abstract: |^Comments$|^Article URL: .*/;

function itemsOf(entries: Entry[], address: string): WholeItem[] {
  const items = entries.slice(0, MAX_ITEMS).flatMap((entry) => {
    const base = webAddress(entry.base, address)?.href ?? address;
    const url = entry.links.map((link) => webAddress(link, base)).find(Boolean) ?? new URL(address);
    const text = [entry.summary, entry.content].reduce<string>(
      (found, html = "") => found || textOfHtml(html.slice(0, MAX.ofHtml)),
      "",
    );
    const summary = excerpt(text.replace(PREAMBLE, ""), MAX.summary);
    const title = excerpt(textOfTitle(entry.title), MAX.title) || excerpt(summary, 80);
    if (REVISED.test(text) || (title === "" && url.href === address)) return [];
    const [{ id, date: time, authors }, html] = [entry, entry.content ?? entry.summary ?? ""];
    return {
      address: withoutTracking(url),
      title: title || url.href,
      summary,
      date: dayOf(time),
      time,
      id,
      authors,
      html,
    };
  });
  // A changelog's entries are anchors in one page, and some feeds give their entries no page at all.
  const titlesAt = new Map<string, Set<string>>();
  for (const { address: each, title } of items) {
    titlesAt.set(addressKey(each), (titlesAt.get(addressKey(each)) ?? new Set<string>()).add(title));
  }
  const isShared = ({ address: each }: FeedItem) =>
    titlesAt.get(addressKey(each))!.size > 1 || addressKey(each) === addressKey(address);
  return items.map((item) => ({ ...item, sharesPage: isShared(item) }));
}

function parsed(text: string): AnyFeed {
  try {
    return parseFeed(text.trim());
  } catch {
    throw new NotewellError("invalid", webMessages.notFeed());
  }
}

export function readFeed(text: string, address: string): Feed {
  const { title, entries } = entriesOf(parsed(text));
  const items = itemsOf(entries, address).map((item) => ({ ...item, html: undefined, authors: undefined }));
  return { title: excerpt(textOfTitle(title), 80), items };
}

export const wholeItems = (text: string, address: string) => itemsOf(entriesOf(parsed(text)).entries, address);

/** Finds an item's full entry. Either its link or its title may have changed since the digest listed it. */
export function wholeItem(
  text: string,
  address: string,
  wanted: Pick<FeedItem, "address" | "title">,
): WholeItem | undefined {
  const items = wholeItems(text, address);
  const titled = items.filter(({ title }) => title === wanted.title);
  const isThere = (item: FeedItem) => addressKey(item.address) === addressKey(wanted.address);
  return (
    titled.find(isThere) ??
    items.find((item) => isThere(item) && !item.sharesPage) ??
    (titled.length === 1 ? titled[0] : undefined)
  );
}

export function readOpml(text: string): { name: string; address: string; group: string | undefined }[] {
  const below = (outlines: Opml.Outline<string>[] = [], group?: string): ReturnType<typeof readOpml> =>
    outlines.flatMap(({ title, text: label, xmlUrl, outlines: inner }) => {
      const name = excerpt(oneLine(title || label), 80);
      return [...(xmlUrl ? [{ name, address: xmlUrl, group }] : []), ...below(inner, (!xmlUrl && name) || group)];
    });
  try {
    return below(parseOpml(text.trim()).body?.outlines);
  } catch {
    throw new NotewellError("invalid", webMessages.notOpml());
  }
}
