import { fileNameOf } from "../vault/paths.js";
import type { RawPassage, Note } from "./note.js";
import { WIKILINK } from "./references.js";

const PACKED_DATA = /(?:data:[\w/+.-]{1,60};base64,)?[A-Za-z0-9+/=]{100,}/g;
const HALF_PACKED = /[A-Za-z0-9+/=]{50}/y;
const LINK_ADDRESS = /\]\((?:[^\s()]|\([^\s()]{0,200}\)){0,2000}(?: "[^"\n]{0,200}")?\)/g;
const HTML_TAG =
  /<\/?(?:a|b|br|center|details|div|em|font|i|iframe|img|mark|p|span|strong|su[bp]|summary|t[dhr]|table|u)(?:\s[^<>]{0,1000})?\/?>/gi;
export const BLOCK_ID = /(^| )\^[a-zA-Z0-9-]+$/gm;
const ATTACHMENT = /\.(?:png|jpe?g|gif|svg|webp|avif|bmp)(?:$|[|#])/i;

/** The words that a reader sees, without link addresses, markup and packed data. */
export function plainText(markdown: string): string {
  const text = mayHoldPackedData(markdown) ? markdown.replace(PACKED_DATA, "") : markdown;
  // Most paragraphs have no markup, and one search for it is quicker than four.
  if (!/[\]<^]/.test(text)) return text;
  return text
    .replace(WIKILINK, (_, inside: string) => linkWords(inside))
    .replace(LINK_ADDRESS, "]")
    .replace(HTML_TAG, " ")
    .replace(BLOCK_ID, "");
}

/**
 * A quick test for packed data. Any run of 100 characters contains a run of 50 that starts at a multiple of 50, so only
 * those offsets are checked.
 */
function mayHoldPackedData(text: string): boolean {
  for (let at = 0; at < text.length; at += 50) {
    HALF_PACKED.lastIndex = at;
    if (HALF_PACKED.test(text)) return true;
  }
  return false;
}

/** The words of a link: both the target's name and the displayed text, since the writer may search for either. */
function linkWords(inside: string): string {
  if (ATTACHMENT.test(inside)) return "";
  const [target = "", shown = ""] = inside.split(/\\?\|/);
  const name = fileNameOf(target.replace(/#\^.*/, ""))
    .replace(/\.md(?=#|$)/, "")
    .replaceAll("#", " ");
  if (shown === "") return name;
  return shown.toLowerCase().includes(name.toLowerCase()) ? shown : `${shown} (${name})`;
}

/** What a note says below its properties. */
export function bodyTextOf({ passages }: Note): string {
  return passages.flatMap(({ text, values }) => (values === undefined ? text : [])).join("\n");
}

export function wordsOf(passage: RawPassage): string {
  return plainText(passage.values ?? passage.text);
}

/** The text without markup, which would cost an embedding model time and tell it nothing. */
export function proseOf(markdown: string): string {
  return plainText(markdown)
    .replace(/https?:\/\/[^\s)>\]]+|!?\[|\]|\*\*|==|%%|^[ \t>]+|[-=|: ]{8,}/gm, (mark) => (mark.length < 8 ? "" : " "))
    .replace(/[ \t]+/g, " ")
    .replace(/\n\s+/g, "\n")
    .trim();
}

/** What is embedded for a passage: its title and headings tell what "it" and "this" refer to. */
export function textToEmbed(note: Pick<Note, "title">, passage: RawPassage): string {
  const lastHeadings = passage.headings.slice(-2);
  const repeatsTitle = lastHeadings[0]?.slice(0, 30).toLowerCase() === note.title.slice(0, 30).toLowerCase();
  const context = repeatsTitle ? lastHeadings : [note.title, ...lastHeadings];
  return `${context.join(" > ")}\n${proseOf(passage.values ?? passage.text)}`.trim().normalize("NFC");
}
