import type { Planning } from "../changes/plan.js";
import { keyWords, similarity } from "../gate/wording.js";
import { withLinkedFrom } from "../links/linked-from.js";
import { readProperties } from "../notes/properties.js";
import { referencesIn, toTag } from "../notes/references.js";
import { setProperty } from "../notes/set-property.js";
import { cleanText, linesOf } from "../text/lines.js";
import { CJK } from "../text/script.js";
import type { VaultPath } from "../vault/paths.js";

const TAG = /(^|\s)#([\p{L}\p{N}\p{M}_/-]+)/gu;
/** Matches what must agree exactly: an address, code, or a number with its sign and its inner marks. */
const EXACT = /(https?:\/\/\S*[\w/]|`[^`\n]+`|(?:\B[-.])?\d+(?:[ .,:/*-]+\d+)*)/;
/** Unicode counts these as punctuation, but they stand for words. */
const SPOKEN_MARKS = "#%&@‰§";
/** A gap matters only between two words of a script that uses spaces, where "now here" is not "nowhere". */
const SPACED_LETTER = `(?![${CJK}])[\\p{L}\\p{M}]`;
const IDLE_SPACE = new RegExp(`(?<!${SPACED_LETTER}) | (?!${SPACED_LETTER})`, "gu");
const NEARLY = { share: 0.7, words: 3 };

interface Wording {
  key: string;
  tags: string[];
  /** A tag that has words after it may be a part of the sentence, as in "#rust over #go". */
  hasTagInside: boolean;
  words: Set<string>;
}

/** Where a sentence pauses, and whether it asks, can reverse it: "No, deploy" is not "No deploy". */
const plainMark = (mark: string) => (/\s/.test(mark) ? " " : /[?？]/.test(mark) ? "?" : ",");

function wordingOf(thought: string): Wording {
  const text = cleanText(thought).normalize("NFC").trim();
  const { tags } = referencesIn(text);
  const marked = text.replace(TAG, (whole, _, tag: string) => (tags.includes(toTag(tag) ?? "") ? "\0" : whole));
  const untagged = marked.replaceAll("\0", " ");
  const fold = (part: string) =>
    part
      .toLowerCase()
      .replace(/[\s\p{P}]/gu, (mark) => (SPOKEN_MARKS.includes(mark) ? mark : plainMark(mark)))
      .replace(/[ ,]+/g, (run) => (run.includes(",") ? "," : " "))
      .replace(IDLE_SPACE, "");
  const keyOf = (words: string) =>
    words
      .split(EXACT)
      .map((part, at) => (at % 2 === 1 ? part : fold(part)))
      .join("")
      .replace(/^,|,$/g, "");
  return {
    key: keyOf(untagged) || text,
    tags,
    hasTagInside: /[\p{L}\p{N}][^\0\p{L}\p{N}]*\0[^\0\p{L}\p{N}]*[\p{L}\p{N}]/u.test(marked),
    words: keyWords(untagged),
  };
}

const isSame = (a: Wording, b: Wording) =>
  a.key === b.key &&
  (!(a.hasTagInside || b.hasTagInside) || a.tags.join() === b.tags.join() || a.tags.length * b.tags.length === 0);

/** An earlier note that holds the same thought, or nearly the same. */
export interface EarlierThought {
  path: VaultPath;
  isSame: boolean;
  /** The tags of the new thought that the earlier note lacks. */
  newTags: string[];
}

/** Finds the note that is most like a thought. Of equals, it takes the oldest. */
export async function earlierThought(
  { overlay }: Pick<Planning, "overlay">,
  text: string,
  candidates: VaultPath[],
): Promise<EarlierThought | undefined> {
  const thought = wordingOf(text);
  const found: (EarlierThought & { share: number; date: string })[] = [];
  for (const path of new Set(candidates)) {
    const lines = linesOf(withLinkedFrom((await overlay.readable(path)) ?? "", [], true));
    const { lineCount, values } = readProperties(lines);
    const earlier = wordingOf(lines.slice(lineCount).join("\n"));
    const held = [...earlier.tags, ...(values.get("tags") ?? []).map(toTag)];
    const share = thought.words.size < NEARLY.words ? 0 : similarity(thought.words, earlier.words);
    if (earlier.key !== thought.key && share < NEARLY.share) continue;
    const newTags = [...new Set(thought.tags)].filter((tag) => !held.includes(tag));
    found.push({ path, isSame: isSame(thought, earlier), newTags, share, date: values.get("date")?.[0] ?? "" });
  }
  return found.sort(
    (a, b) => Number(b.isSame) - Number(a.isSame) || b.share - a.share || a.date.localeCompare(b.date),
  )[0];
}

/** Gives the earlier note the tags that only the repeat has. It returns false if they need a note of their own. */
export async function addTags({ overlay }: Planning, { path, newTags }: EarlierThought): Promise<boolean> {
  // `#remember` marks the line that it stands on, so it would do nothing in a property.
  const text = newTags.includes("remember") ? undefined : await overlay.textIfAny(path);
  if (text === undefined) return false;
  const tags = [...(readProperties(linesOf(text)).values.get("tags") ?? []), ...newTags];
  const tagged = setProperty(text, "tags", tags);
  if (tagged !== undefined) await overlay.write(path, tagged);
  return tagged !== undefined;
}
