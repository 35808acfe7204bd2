import * as z from "zod";
import type { LinkResolver } from "../../../core/links/resolver.js";
import { canBeLinked, linkTo } from "../../../core/links/write-link.js";
import { localDate, localDateTime } from "../../../core/notes/dates.js";
import { referencesInProse } from "../../../core/notes/references.js";
import { asDestination, asLiteral, fromLiteral, webLink } from "../../../core/safety/literal.js";
import { cleanText, spliceLines } from "../../../core/text/lines.js";
import { FEED_WORDS, type FeedWords } from "../digest-words.js";

const digestEntry = z.object({
  verdict: z.enum(["worth", "unsure", "rest"]),
  title: z.string(),
  address: z.string(),
  feed: z.string(),
  summary: z.string(),
  bearsOn: z.array(z.object({ path: z.string(), isDraft: z.boolean() })),
  interest: z.string().optional(),
  /** Why it was rejected, if the cause was more than a low score. */
  reason: z.string().optional(),
  /** Other write-ups of the same story. */
  others: z.array(z.object({ title: z.string(), address: z.string(), feed: z.string() })).optional(),
});
/** An old note, and the path of the recent one that it bears on. */
const forgottenNote = z.object({ path: z.string(), date: z.string(), quote: z.string(), because: z.string() });
const deadFeed = z.object({ name: z.string(), address: z.string(), problem: z.string() });
export const digest = z.object({
  entries: z.array(digestEntry),
  dead: z.array(deadFeed),
  forgotten: z.array(forgottenNote).default([]),
  /** Why the connected model was not used. */
  modelProblem: z.enum(["cap", "outage", "reply"]).optional(),
});
export type DigestEntry = z.infer<typeof digestEntry>;
export type DeadFeed = z.infer<typeof deadFeed>;
export type Digest = z.infer<typeof digest>;

/** An item as a digest shows it, after whatever the user has done to the note. */
export interface ListedItem extends Pick<
  DigestEntry,
  "verdict" | "title" | "address" | "feed" | "summary" | "interest"
> {
  isTicked: boolean;
  /** A rule or the "not interested" list rejected it. */
  isRejected: boolean;
  /** The wikilinks under the item, not yet resolved. */
  links: string[];
  /** The address of the item that it is listed under, as another write-up of the same story. */
  sameStoryAs?: string;
}

const SEPARATOR = " · ";
const ITEM = /^[\s>]*[-*+] \[(.)\] +\[((?:\\.|[^\\\]]){0,2000})\]\((https?:[^\s()]+)\)(.*)/;

/** A feed's name as a digest writes it, without the character that separates an item's fields. */
export const listedName = (feed: string) => feed.replaceAll("·", "-");

export const itemCount = (entries: DigestEntry[]) =>
  entries.reduce((sum, { others = [] }) => sum + 1 + others.length, 0);

function itemLine({ title, address, feed, reason }: Pick<DigestEntry, "title" | "address" | "feed" | "reason">) {
  const remarks = [listedName(feed), ...(reason ? [reason] : [])].map(asLiteral);
  return `- [ ] ${[webLink(title, address), ...remarks].join(SEPARATOR)}`;
}

function entryLines(entry: DigestEntry, words: FeedWords, resolver: LinkResolver): string[] {
  const { summary, bearsOn, interest } = entry;
  // The other write-ups come after the details, because a detail is read as part of the nearest item above it.
  const [head, others] = [itemLine(entry), (entry.others ?? []).map(itemLine)];
  if (entry.verdict === "rest") return [`> ${head}`, ...others.map((line) => `>   ${line}`)];
  const notes = bearsOn.flatMap(({ path, isDraft }) =>
    canBeLinked(path) ? linkTo(path, resolver) + (isDraft ? words.draft : "") : [],
  );
  const details = [
    asLiteral(summary).trim(),
    notes.length > 0 && `**${words.bearsOn}**${words.colon}${notes.join(words.and)}`,
    interest && `**${words.interest}**${words.colon}${asLiteral(interest)}`,
  ];
  return [head, ...details.flatMap((detail) => (detail ? `\t- ${detail}` : [])), ...others.map((line) => `\t${line}`)];
}

/** The quote shares a line with both links, so that it is hidden from agents if either note is made private later. */
function forgottenLine(note: Digest["forgotten"][number], words: FeedWords, resolver: LinkResolver): string {
  const [old, recent] = [note.path, note.because].map((path) => linkTo(path, resolver));
  const parts = [old, note.date, asLiteral(note.quote).trim(), `**${words.bearsOn}**${words.colon}${recent}`];
  return `- ${parts.filter(Boolean).join(SEPARATOR)}`;
}

/** Appends this run to the day's note. A feed that cannot be read is listed only once a day. */
export function withDigest(
  note: string | undefined,
  { entries, dead, forgotten, modelProblem }: Digest,
  { now, words, resolver }: { now: Date; words: FeedWords; resolver: LinkResolver },
): string | undefined {
  const unnamed = dead.filter(({ address }) => !note?.includes(`<${asDestination(address)}>`));
  if (entries.length === 0 && unnamed.length === 0) return note;
  const of = (verdict: DigestEntry["verdict"]) => entries.filter((entry) => entry.verdict === verdict);
  const listed = (verdict: DigestEntry["verdict"]) => of(verdict).flatMap((each) => entryLines(each, words, resolver));
  const section = (title: string, lines: string[]) =>
    lines.length > 0 && `${note === undefined ? "##" : "###"} ${title}\n\n${lines.join("\n")}`;
  const blocks = [
    note !== undefined && `## ${words.later(localDateTime(now).slice(11))}`,
    entries.length > 0 && words.tally(of("worth").length, itemCount(entries)),
    modelProblem && words.withoutModel[modelProblem],
    section(words.worth, listed("worth")),
    section(words.unsure, listed("unsure")),
    of("rest").length > 0 && [`> [!note]- ${words.rest(itemCount(of("rest")))}`, ...listed("rest")].join("\n"),
    section(
      words.forgotten,
      forgotten.map((each) => forgottenLine(each, words, resolver)),
    ),
    section(
      words.dead,
      unnamed.map(
        (each) => `- ${asLiteral(each.name)} <${asDestination(each.address)}>${words.colon}${asLiteral(each.problem)}`,
      ),
    ),
  ];
  const text = `${blocks.filter(Boolean).join("\n\n")}\n`;
  return note === undefined
    ? `---\ndate: ${localDate(now)}\nnotewell: untrusted\n---\n${text}`
    : spliceLines(note, Infinity, Infinity, `\n${text}`);
}

const inAnyLanguage = (word: "unsure" | "interest") => Object.values(FEED_WORDS).map((words) => words[word]);

export function itemsOfDigest(note: string): ListedItem[] {
  const items: ListedItem[] = [];
  let [isUnsure, isOpen] = [false, false];
  let lead: ListedItem | undefined;
  for (const line of cleanText(note).replaceAll("\u00a0", " ").split("\n")) {
    const heading = /^#+ (.*)/.exec(line)?.[1];
    if (heading) isUnsure = inAnyLanguage("unsure").includes(heading.trim());
    const [, tick, title = "", address, after = ""] = ITEM.exec(line) ?? [];
    const detail = isOpen ? /^\s+[-*+] (.*)/.exec(line)?.[1]?.trim() : undefined;
    isOpen = address !== undefined || detail !== undefined;
    if (address) {
      const above = /^(?:>\s)?(?:\t|\s{2})/.test(line) ? lead : undefined;
      items.push({
        verdict: line.startsWith(">") ? "rest" : isUnsure ? "unsure" : "worth",
        isTicked: /x/i.test(tick!),
        isRejected: !/x/i.test(tick!) && after.split(SEPARATOR).length > 2,
        title: fromLiteral(title),
        address,
        // The Tasks plugin appends a date to a ticked line.
        feed: fromLiteral(after.split(SEPARATOR)[1]?.replace(/✅.*/, "").trim() ?? ""),
        summary: "",
        links: [...(above?.links ?? [])],
        ...(above && { sameStoryAs: above.address, interest: above.interest }),
      });
      if (!above) lead = items.at(-1);
    } else if (detail) {
      const item = items.at(-1)!;
      const [, label, rest = ""] = /^\*\*(.+?)\*\*[:：] ?(.*)/.exec(detail) ?? [];
      if (label === undefined) item.summary ||= fromLiteral(detail);
      else if (inAnyLanguage("interest").includes(label)) item.interest = fromLiteral(rest);
      item.links.push(...referencesInProse(detail).links);
    }
  }
  return items;
}
