import { proseOf } from "../../daemon/core/notes/plain-text.js";
import { WIKILINK } from "../../daemon/core/notes/references.js";
import { MARKDOWN_LINK } from "../recall/cite.js";
import type { Point } from "../recall/found.js";
import { asMarkdown } from "../recall/literal.js";
import { wordsOfPoint } from "../recall/point-heading.js";
import type { Subject } from "../recall/subject.js";

export const HEADING_LENGTH = 120;

const LINK = new RegExp(`${WIKILINK.source}|${MARKDOWN_LINK.source}`, "g");
/** One character stands for each link meanwhile, so that no link is cut short or escaped. */
const PLACE = "\uFFFC";

/**
 * A point as the Markdown of a heading. Its links stay links, because the name of a private note is hidden from agents
 * and models only where it is one.
 */
export function headingOf(point: Point, { text: draft }: Subject): string {
  const lines = draft.split("\n").slice(point.startLine - 1, point.endLine);
  const links: string[] = [];
  let [done, rest] = ["", (point.title ?? point.text).replaceAll(PLACE, "")];
  for (const [link] of lines.join("\n").matchAll(LINK)) {
    const words = proseOf(link);
    const at = words === "" || /\]\(<?https?:/.test(link) ? -1 : rest.indexOf(words);
    if (at === -1) continue;
    links.push(link);
    [done, rest] = [done + rest.slice(0, at) + PLACE, rest.slice(at + words.length)];
  }
  const text = done + rest;
  const words = point.title === undefined ? wordsOfPoint({ ...point, text }, HEADING_LENGTH) : text;
  return asMarkdown(words).replaceAll(PLACE, () => links.shift()!);
}
