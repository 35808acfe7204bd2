import { bodyTextOf } from "../../../core/notes/plain-text.js";
import type { SourcedNote } from "../../../core/recall/sourced-notes.js";
import { unitsOf, wholeTermsOf } from "../../../core/recall/terms.js";
import { fromLiteral } from "../../../core/safety/literal.js";
import { addressKey, siteOf, webAddress } from "../../../core/text/address.js";
import { excerpt, readingLength } from "../../../core/text/script.js";
import type { NoteIndex } from "../../../kernel/ports/note-index.js";
import type { FeedItem } from "../item.js";

/** Share buttons and mobile pages add these. `addressKey` keeps them, because the record of seen items rests on it. */
const SHARING =
  /^(?:ref|referrer|source|src|from|via|share\w*|sk|si|amp|output_?type|triedRedirect|isappinstalled|\w*scene|mpshare|srcid)$/i;
const ARCHIVED = /^https?:\/\/web\.archive\.org\/web\/[^/]+\/(?=https?:)/i;
/** What a site adds to the title of each of its pages. */
const SITE_NAME = /(?: [-–—·] | ?[|｜_] ?)[^-–—·|｜_]{1,30}$/;
/** Two different articles are unlikely to share a title this long, and a shorter summary proves nothing. */
const TELLING_LENGTH = { title: 30, summary: 60 };
/** The share of a summary's words that must be in the article that it sums up. */
const MIN_SUMMARY_FOUND = 0.6;

function pageKey(address: string): string {
  const url = webAddress(address.replace(ARCHIVED, ""));
  if (!url) return address;
  for (const name of [...url.searchParams.keys()]) if (SHARING.test(name)) url.searchParams.delete(name);
  url.pathname = url.pathname.replace(/^\/amp(?=\/.)|\/amp\/?$|\.amp(?=\.html?$|$)/, "");
  return addressKey(url.href).replace(/^(?:amp|mobile)\./, "");
}

const titleKey = (title: string) => unitsOf(title).join(" ");
const titleKeysOf = (title: string) => [title, title.replace(SITE_NAME, "")].map(titleKey).filter(Boolean);

/** Leaves out the items that the user has kept or clipped, at this address or at another. */
export async function withoutKept<Item extends FeedItem>(
  index: Pick<NoteIndex, "note" | "sourcedNotes">,
  items: Item[],
): Promise<Item[]> {
  if (items.length === 0) return items;
  const [pages, byTitle] = [new Set<string>(), new Map<string, SourcedNote[]>()];
  for (const note of await index.sourcedNotes()) {
    for (const address of note.addresses) pages.add(pageKey(address));
    for (const key of new Set(titleKeysOf(note.title))) byTitle.set(key, [...(byTitle.get(key) ?? []), note]);
  }
  const isKept = async (item: Item) => {
    // The entries of a changelog share one page, so only their titles tell them apart.
    if (!item.sharesPage && pages.has(pageKey(item.address))) return true;
    for (const note of byTitle.get(titleKey(item.title)) ?? []) if (await isSameArticle(index, item, note)) return true;
    return false;
  };
  const unkept: Item[] = [];
  for (const item of items) if (!(await isKept(item))) unkept.push(item);
  return unkept;
}

/** Whether an item is the kept article of the same title. A column has the same title every week. */
async function isSameArticle(index: Pick<NoteIndex, "note">, item: FeedItem, { path, addresses }: SourcedNote) {
  const note = await index.note(path);
  if (!note) return false;
  const isSameSite = addresses.some((address) => siteOf(address) === siteOf(item.address));
  if (isSameSite && (item.date === undefined || item.date > note.date)) return false;
  // An aggregator's summary is only links and counts.
  const summary = item.summary.includes("://") ? "" : excerpt(item.summary, 600);
  if (readingLength(summary) < TELLING_LENGTH.summary) {
    return !isSameSite && readingLength(item.title) >= TELLING_LENGTH.title;
  }
  const [said, held] = [wholeTermsOf(summary), new Set(wholeTermsOf(fromLiteral(bodyTextOf(note))))];
  return said.filter((term) => held.has(term)).length >= MIN_SUMMARY_FOUND * said.length;
}
