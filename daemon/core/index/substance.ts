import type { Note, Passage } from "../notes/note.js";
import { WIKILINK } from "../notes/references.js";
import { readingLength } from "../text/script.js";
import type { Kind } from "../vault/layout.js";

const FENCE = /^[\s>]*(?:```+|~~~+)\s*([\w-]*)/;
/** Obsidian shows a list of notes or a drawing in place of these blocks. */
const GENERATED = /^(?:dataview\w*|query|tasks|base|toc|table-of-contents|mermaid|notewell[\w-]*|ccard|button)$/i;
const MARKERS = /^[\s>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(?:\[.\] *|\[![\w-]+\][-+]?)?/;
/** A heading, a branch of a folder tree, an inline field, or a line of a table with no words. */
const SCAFFOLD = /^(?:#{1,6} |[│├└|`\s]*[├└`|][─-]{2}|[^\s:]{1,30}::|[-|:\s]*$)/;
const LINK = new RegExp(
  `!?${WIKILINK.source}|!?\\[[^\\[\\]\\n]{0,300}\\]\\((?:[^\\s()]|\\([^\\s()]{0,200}\\)){0,2000}\\)|https?://\\S+`,
  "g",
);
/** Placeholders, comments, HTML, tags and block ids. */
const UNREAD = /\{\{[^{}]{0,200}\}\}|<%.{0,500}?%>|%%.{0,2000}?%%|<\/?[a-z!][^<>]{0,1000}>|(?:^| )[#^][^\s#]+/gi;
const MAY_BE_MARKED = /[[{<%#^]|:\/\//;
const SENTENCE_END = /[.!?。！？；;…]["'”’)）*_\s]*$/;
const LABEL = /[:：][*_\s]*$/;

/** A passage with fewer characters of prose says too little to stand for its note. */
export const ENOUGH_PROSE = 80;

/** Beside a link, fewer characters than this only introduce it, as "See also" does. */
const MIN_BESIDE_LINK = 16;
/** A shorter line that is no sentence is a name in a list, or a label. */
const MIN_LINE = 30;
/** How much these count beside prose. */
const SHARE = { fragment: 0.3, code: 0.25 };

/**
 * Gives a function that takes a note's passages in order, and tells how much each says, in characters of prose. That is
 * 0 for link lists, tables of contents, folder trees, unfilled templates and properties, which only lead to material.
 */
export function proseMeasure(): (passage: Passage) => number {
  // A long code block is cut into several passages, so an open fence carries over from one to the next.
  let language: string | undefined;
  const lengthOf = (line: string) => {
    const fence = FENCE.exec(line);
    if (fence) language = language === undefined ? fence[1] : undefined;
    if (fence || (language !== undefined && GENERATED.test(language))) return 0;
    return language === undefined ? proseIn(line) : SHARE.code * line.trim().length;
  };
  return ({ text, values, date }) => {
    if (values !== undefined) return date === undefined ? 0 : readingLength(values);
    return Math.ceil(text.split("\n").reduce((sum, line) => sum + lengthOf(line), 0));
  };
}

function proseIn(line: string): number {
  const body = line.replace(MARKERS, "");
  if (SCAFFOLD.test(body)) return 0;
  const isMarked = MAY_BE_MARKED.test(body);
  const unlinked = isMarked ? body.replace(LINK, "") : body;
  const words = isMarked ? unlinked.replace(UNREAD, "").trim() : body;
  const length = readingLength(words);
  if (length > 4 * MIN_LINE && unlinked === body) return length;
  if (unlinked !== body && readingLength(words.replace(/[^\p{L}\p{N}]/gu, "")) < MIN_BESIDE_LINK) {
    // "[[Ada]] met [[Charles]]." still states something.
    return SENTENCE_END.test(words) && /^[^:：]*\p{L}[^:：]*$/u.test(words) && !/^(?:see|参见|详见|见)/i.test(words)
      ? SHARE.fragment * length
      : 0;
  }
  if (length >= MIN_LINE || SENTENCE_END.test(words)) return length;
  return LABEL.test(words) ? 0 : SHARE.fragment * length;
}

/** The folder and the tag that web clippers and read-later services give by default. */
const CLIPPINGS = /(?:^|\/)(?:clippings?|readwise|omnivore|剪藏)(?:\/|$)/i;
const SOURCE_PROPERTY = /^(?:source|url|link|来源|原文链接): *["']?https?:/im;
const AUTHOR_PROPERTY = /^(?:author|作者):/im;

/** Gives a test for the note's passages that were copied from someone else's text, and not written by the user. */
export function clippedIn({ path, tags, passages, isUntrusted }: Note, kind: Kind): (passage: Passage) => boolean {
  const properties = passages.find(({ values }) => values !== undefined)?.text ?? "";
  const isClipping =
    isUntrusted === true ||
    kind === "article" ||
    [path, ...tags].some((name) => CLIPPINGS.test(name)) ||
    (SOURCE_PROPERTY.test(properties) && AUTHOR_PROPERTY.test(properties));
  const isHighlight = (text: string) => text.split("\n").every((line) => /^(?:>|\^\S+$|\s*$)/.test(line));
  return ({ text }) => (kind === "book" ? isHighlight(text) : isClipping);
}
