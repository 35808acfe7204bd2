import { DAY_MS } from "../../../core/notes/dates.js";
import type { Steps } from "../../../core/slices.js";
import { addressKey, siteOf } from "../../../core/text/address.js";
import type { FeedItem } from "../item.js";
import { differ, isSameRelease, type Marks, marksOf } from "./story-marks.js";

interface WriteUp extends FeedItem {
  feed: { address: string };
  /** The unit vector of its title and summary, if there is an embedding model. */
  vector?: Float32Array | undefined;
}

interface Marked<Item> extends Marks {
  item: Item;
  /** Items with the same source are a series, because nobody writes up one story twice. */
  source: string;
  isPaper: boolean;
  /** The sum of the squared weights of its terms. */
  size: number;
}

/** Two items tell one story if their words are this alike, or their meaning is and they share a name or some words. */
const BAR = { words: 0.4, meaning: 0.8, wordsBesideMeaning: 0.15, sharedTerms: 3 };
const MAX_DAYS_APART = 4;
/** Every item is compared with each of this many best, so that the work does not grow with the square of a large day. */
const MAX_LEADS = 300;

/** Groups the write-ups of each story. The items must be sorted best first, and so are the groups and their items. */
export function* groupStories<Item extends WriteUp>(items: Item[]): Steps<Item[][]> {
  const holders = new Map<string, number>();
  const marked: Marked<Item>[] = [];
  for (const item of items) {
    const [marks, source] = [marksOf(item), `${item.feed.address} ${siteOf(item.address)}`];
    marked.push({ ...marks, item, source, isPaper: addressKey(item.address).startsWith("arxiv:"), size: 0 });
    for (const term of marks.terms) holders.set(term, (holders.get(term) ?? 0) + 1);
    yield;
  }
  // The weights are smoothed, because on a quiet day the words of the only story would count as common.
  const weightOf = (term: string) => Math.log((items.length + 100) / (holders.get(term)! + 1)) ** 2;
  const total = (terms: string[]) => terms.reduce((sum, term) => sum + weightOf(term), 0);
  for (const each of marked) each.size = total([...each.terms]);

  const isAlike = (a: Marked<Item>, b: Marked<Item>) => {
    const shared = [...a.terms].filter((term) => b.terms.has(term));
    const words = shared.length < BAR.sharedTerms ? 0 : total(shared) / Math.sqrt(a.size * b.size);
    if (words >= BAR.words || isSameRelease(a, b)) return true;
    const hasAnchor = words >= BAR.wordsBesideMeaning || a.names.some((name) => b.names.includes(name));
    return hasAnchor && closeness(a.item, b.item) >= BAR.meaning;
  };

  const groups: Marked<Item>[][] = [];
  for (const each of marked) {
    const group = groups
      .slice(0, MAX_LEADS)
      .find(
        (members) =>
          members.every((member) => mayShareStory(member, each)) &&
          members.some((member) => isAlike(member, each)) &&
          !members.some((member) => differ(member, each)),
      );
    if (group) group.push(each);
    else groups.push([each]);
    yield;
  }
  return groups.map((members) => members.map(({ item }) => item));
}

function mayShareStory(a: Marked<WriteUp>, b: Marked<WriteUp>): boolean {
  if (a.source === b.source || (a.isPaper && b.isPaper)) return false;
  const [first, second] = [a.item.date, b.item.date];
  return !first || !second || Math.abs(Date.parse(first) - Date.parse(second)) <= MAX_DAYS_APART * DAY_MS;
}

const closeness = ({ vector: a }: WriteUp, { vector: b }: WriteUp) =>
  a && b ? a.reduce((sum, value, at) => sum + value * b[at]!, 0) : 0;
