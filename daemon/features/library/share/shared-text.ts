import { comparable } from "../../../core/gate/wording.js";
import { withLinkedFrom } from "../../../core/links/linked-from.js";
import { sectionText, withoutSection } from "../../../core/skills/sections.js";
import { cleanText } from "../../../core/text/lines.js";
import { readingLength } from "../../../core/text/script.js";

export interface Personal {
  /** The lines that came from the skill's source, and so are not the user's. */
  published: Set<string>;
  /** What was said in feedback on the skill. */
  comments: string[];
  isConversation(target: string): boolean;
  /** Keeps the pitfalls that are feedback word for word, though not who said them or when. */
  withPitfalls: boolean;
}

/** A list item with the lines that continue it, or else one line. */
const BLOCK = /^(?:[-*+] .*(?:\n+ +\S.*)*|.+)\n?/gm;
/** These two match what `core/gate/skill-sources.ts` writes: an item under Sources, and the end of a quoted pitfall. */
const SOURCE_ITEM =
  /^[-*+] (?:\d{4}-\d\d-\d\d(?: \[|, your words|，你的原话|, .*'s own word|，.*自己的说法)|\[\[[^\]]*\/SKILL\|[^\]]*\]\]\s*$)/;
const ATTRIBUTION = / ?\(\d{4}-\d\d-\d\d(?: \[.*[\])]|, your words|，你的原话)\)/;
const LINK = / ?!?(?:\[\[([^\]|#]*)[^\]]*\]\]|\[[^\]\n]*\]\(<?([^)#>\n]*)[^)\n]*\))/g;
/** A comment of a word or two could be found in any instruction. */
const MIN_COMMENT_LENGTH = 15;

/** A note of a skill without the user's conversations and feedback. `quotes` are the pitfalls that were left out. */
export function sharedText(given: string, personal: Personal): { text: string; quotes: string[] } {
  const { published, withPitfalls } = personal;
  const comments = personal.comments.map(comparable).filter((each) => readingLength(each) >= MIN_COMMENT_LENGTH);
  const clean = cleanText(given);
  const quotes: string[] = [];
  let text = withLinkedFrom(clean, [], true).replace(BLOCK, (block) => {
    if (block.split("\n").every((line) => !line || published.has(line))) return block;
    if (SOURCE_ITEM.test(block)) return "";
    const plain = withoutConversations(block.replace(ATTRIBUTION, ""), personal);
    const repeatsComment = /^[-*+] /.test(block) && comments.some((comment) => comparable(block).includes(comment));
    if (withPitfalls || !(repeatsComment || ATTRIBUTION.test(block))) return plain;
    quotes.push(plain.replace(/^[-*+] /, "").trim());
    return "";
  });
  if (text === clean) return { text: given, quotes };
  for (const section of ["sources", "pitfalls"] as const) {
    if (sectionText(text, section) === "") text = withoutSection(text, section);
  }
  return { text: `${text.trimEnd()}\n`, quotes };
}

const withoutConversations = (block: string, personal: Personal) =>
  block.replace(LINK, (link, wikiTarget?: string, path: string = "") =>
    personal.isConversation(wikiTarget ?? path.replaceAll("%20", " ")) ? "" : link,
  );
