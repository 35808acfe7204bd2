import { contentUnitsOf, wholeTermsOf } from "../../../core/recall/terms.js";
import { excerpt } from "../../../core/text/script.js";
import type { FeedItem } from "../item.js";

/** What tells one item's story from another's. */
export interface Marks {
  /** The terms of the title and the summary. */
  terms: Set<string>;
  /** The words and Chinese characters of the title, and of title and summary together. */
  titleUnits: string[];
  units: Set<string>;
  /** The proper names in the title, as units. */
  names: string[];
  /** The numbers in the title, other than amounts, and those in title and summary together. */
  titleNumbers: string[];
  numbers: Set<string>;
  /** Those of the title's numbers that were written with a point. "3.0" is among them, as "3". */
  titleVersions: string[];
  /** The title's words for a part of a series or a stage of a release, such as "part ii" or "beta". */
  instalment: string;
  announcesRelease: boolean;
}

/** Reports round and convert amounts, so "$40B" and "400 亿美元" may well be one story. */
const AMOUNT = /[$€£¥]\s?[\d.,]+|\d[\d.,]*\s?(?:%|[万亿倍]|(?:percent|[mb]illion|bn|x)\b)/g;
const NUMBER = /\d+(?:\.\d+)*/g;
const ORDINAL = "\\d+|[ivx]+|one|two|three|four|five|six|seven|eight|nine|ten";
const INSTALMENT = new RegExp(
  [
    `\\b(?:part|pt|episode|ep|chapter|issue|vol|volume|day|week)\\.? ?#?(?:${ORDINAL})\\b`,
    "\\b(?:alpha|beta|rc|release candidate)(?:[ .]?\\d+)?\\b",
    "第 ?[\\d一二三四五六七八九十百]+ ?(?:[期篇章集讲回天周季]|部分)|\\([上中下续一二三四五六七八九十]{1,3}篇?\\)|之[二三四五六七八九十]|[上中下]篇",
  ].join("|"),
  "g",
);
const RELEASE =
  /\b(?:release[ds]?|announc\w+|introducing|launche[ds]|ships|arrives|lands|is (?:out|here)|now available)\b|发布|推出|释出/;
const CAPITALISED = /\b[A-Za-z]*[A-Z][A-Za-z]+/g;

const numbersIn = (text: string) =>
  (
    text
      .replace(AMOUNT, " ")
      .replace(/(\d),(?=\d{3})/g, "$1")
      .match(NUMBER) ?? []
  ).map((number) => number.replace(/(?:\.0)+$/, ""));

export function marksOf(item: Pick<FeedItem, "title" | "summary">): Marks {
  const title = item.title.normalize("NFKC");
  // An aggregator's summary is only links and counts, and is alike for all its items.
  const summary = /(?:URL|Link): https?:|\[link\]/.test(item.summary)
    ? ""
    : excerpt(item.summary, 400).normalize("NFKC");
  const [lower, text] = [title.toLowerCase(), `${title}\n${summary}`.toLowerCase()];
  // A headline may capitalise any word, so a name is one that the summary capitalises too.
  const names = (title.match(CAPITALISED) ?? []).filter((word) => summary === "" || summary.includes(word));
  return {
    terms: new Set(wholeTermsOf(text)),
    titleUnits: contentUnitsOf(title),
    units: new Set(contentUnitsOf(text)),
    names: names.filter((name) => !RELEASE.test(name.toLowerCase())).flatMap(contentUnitsOf),
    titleNumbers: numbersIn(lower),
    numbers: new Set(numbersIn(text)),
    titleVersions: numbersIn(lower).filter((number) => number.includes(".") || lower.includes(`${number}.0`)),
    instalment: (lower.match(INSTALMENT) ?? []).join().replace(/[ .#]/g, ""),
    announcesRelease: RELEASE.test(lower),
  };
}

/** Whether both titles announce the same version of the same thing. This holds across languages with no model. */
export function isSameRelease(a: Marks, b: Marks): boolean {
  return (
    a.announcesRelease &&
    b.announcesRelease &&
    a.names.some((name) => b.titleUnits.includes(name)) &&
    a.titleVersions.some((version) => b.titleVersions.includes(version))
  );
}

/** Titles that share this much are made from one pattern, such as "Earthquake strikes off …". */
const SAME_PATTERN = 0.6;

/** Whether something shows that two items, however alike, tell of different things. */
export function differ(a: Marks, b: Marks): boolean {
  const both = (test: (one: Marks, other: Marks) => boolean) => test(a, b) && test(b, a);
  const either = (test: (one: Marks, other: Marks) => boolean) => test(a, b) || test(b, a);
  const versionsIn = (numbers: Iterable<string>) => [...numbers].filter((number) => number.includes("."));
  // A release's summary often names the one before it, so titles are compared with titles where they can be.
  const hasOwnNumber = (one: Marks, other: Marks) =>
    one.titleNumbers.some((each) => !other.titleNumbers.includes(each));
  const hasOtherVersion = (one: Marks, other: Marks) =>
    versionsIn(other.numbers).length > 0 && versionsIn(one.titleNumbers).some((each) => !other.numbers.has(each));
  const hasOwnName = (one: Marks, other: Marks) => one.names.some((name) => !other.units.has(name));
  const fillsPattern = ({ titleUnits }: Marks, other: Marks) =>
    titleUnits.filter((unit) => other.titleUnits.includes(unit)).length >= SAME_PATTERN * titleUnits.length &&
    titleUnits.some((unit) => !other.units.has(unit));
  return (
    a.instalment !== b.instalment ||
    both(hasOwnNumber) ||
    either(hasOtherVersion) ||
    both(hasOwnName) ||
    (both(fillsPattern) && !isSameRelease(a, b))
  );
}
