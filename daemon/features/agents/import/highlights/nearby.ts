import { folded, type Highlight, isDistinctive } from "./highlight.js";

type Placed = Pick<Highlight, "text" | "page" | "start" | "end">;

const BYTES_IN_A_LOCATION = 128;
const LOCATIONS_IN_A_GROUP = 100;
/** Bounds the work for a file that gives every highlight the same place. */
const MAX_COMPARED = 100;

/** Readwise and a book's note give only the first location, so the last is estimated from the length. */
const endOf = ({ text, start = 0, end }: Placed) =>
  end ?? start + Math.ceil(new TextEncoder().encode(text).length / BYTES_IN_A_LOCATION);

/** Finds the highlights of one book that lie at the same place as another, without comparing all pairs. */
export class Nearby<Item extends Placed> {
  private readonly groups = new Map<string | number, { item: Item; end: number }[]>();

  add(item: Item): void {
    const { page, start } = item;
    const placed = { item, end: endOf(item) };
    for (const key of [page, start === undefined ? undefined : Math.floor(start / LOCATIONS_IN_A_GROUP)]) {
      if (key !== undefined && !this.groups.get(key)?.push(placed)) this.groups.set(key, [placed]);
    }
  }

  /** Those whose locations overlap. If either has no location, as in a PDF, those on the same page. */
  at(place: Placed): Item[] {
    const { page, start } = place;
    const inGroup = (key: string | number) => this.groups.get(key)?.slice(-MAX_COMPARED) ?? [];
    const onPage = page === undefined ? [] : inGroup(page).map(({ item }) => item);
    if (start === undefined) return onPage;
    const [group, last] = [Math.floor(start / LOCATIONS_IN_A_GROUP), endOf(place)];
    const overlapping = [group - 1, group, group + 1]
      .flatMap(inGroup)
      .filter(({ item, end }) => item.start! <= last && start <= end);
    return [...overlapping.map(({ item }) => item), ...onPage.filter((item) => item.start === undefined)];
  }
}

const foldedTexts = new WeakMap<Placed, string>();

function wordsOf(placed: Placed): string {
  if (!foldedTexts.has(placed)) foldedTexts.set(placed, folded(placed.text));
  return foldedTexts.get(placed)!;
}

/** Whether a highlight has all the words of one nearby. A short phrase may be on one page twice, so it must lead. */
export function covers(whole: Placed, part: Placed): boolean {
  const at = wordsOf(whole).indexOf(wordsOf(part));
  return at === 0 || (at > 0 && (isDistinctive(part.text) || (whole.start !== undefined && part.start !== undefined)));
}

const MIN_SHARED = 0.75;

/** Whether a highlight is an earlier one nearby with both of its ends moved a little. */
export function isShifted(later: Placed, earlier: Placed): boolean {
  const [now, then] = [wordsOf(later), wordsOf(earlier)];
  const shared = Math.ceil(then.length * MIN_SHARED);
  const runsInto = (first: string, second: string) => {
    const at = second.length < shared ? -1 : first.indexOf(second.slice(0, shared));
    return at !== -1 && second.startsWith(first.slice(at));
  };
  return isDistinctive(earlier.text) && (runsInto(then, now) || runsInto(now, then));
}
