import { scanBlocks } from "../notes/blocks.js";
import { cutPassages } from "../notes/passages.js";
import { proseOf } from "../notes/plain-text.js";
import { readProperties } from "../notes/properties.js";
import { cleanText } from "../text/lines.js";
import { readingLength } from "../text/script.js";

const SECTION_LENGTH = 700;
const LONGEST_SECTION = 1500;
const MOST_SECTIONS = 8;

/** A draft's properties say when and how it is published, not what it is about. */
export function bodyOf(draft: string): string {
  const lines = draft.split("\n");
  return lines.slice(readProperties(lines).lineCount).join("\n").trim() || draft;
}

/** A draft is embedded section by section, since one vector blurs its themes. A long one is sampled evenly. */
export function sectionsOf(query: string): string[] {
  const body = bodyOf(cleanText(query));
  if (readingLength(body) <= SECTION_LENGTH) return [proseOf(body) || body];
  const lines = body.split("\n");
  const sections: string[] = [];
  let heading: string | undefined;
  for (const cut of cutPassages(lines, scanBlocks(lines))) {
    const prose = [cut.headings.at(-1) === heading ? "" : cut.headings.at(-1), proseOf(cut.text)].join("\n").trim();
    heading = cut.headings.at(-1);
    const last = sections.at(-1);
    if (last !== undefined && readingLength(last + prose) <= SECTION_LENGTH)
      sections[sections.length - 1] += `\n${prose}`;
    else sections.push(prose);
  }
  const kept = Math.min(sections.length, MOST_SECTIONS);
  return Array.from({ length: kept }, (_, at) => sections[Math.floor((at * sections.length) / kept)]!)
    .map((section) => section.slice(0, LONGEST_SECTION))
    .filter(Boolean);
}
