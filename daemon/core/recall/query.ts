import { scanBlocks } from "../notes/blocks.js";
import { cutPassages } from "../notes/passages.js";
import { proseOf } from "../notes/plain-text.js";
import { readProperties } from "../notes/properties.js";
import { atOnce } from "../slices.js";
import { cleanText } from "../text/lines.js";
import { readingLength, withoutHalfCharacter } from "../text/script.js";

const SECTION_LENGTH = 700;
/**
 * How much text is embedded: the sections share `inAll`, but each gets at least `min`. Embedding time grows with
 * length, and a section's opening is enough to give its subject.
 */
const EMBEDDED = { inAll: 1400, min: 350 };
const MAX_SECTIONS = 8;

/** What a query is about. A draft's properties say when and how it is published, so they are left out. */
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
  for (const cut of atOnce(cutPassages(lines, scanBlocks(lines)))) {
    const prose = [cut.headings.at(-1) === heading ? "" : cut.headings.at(-1), proseOf(cut.text)].join("\n").trim();
    heading = cut.headings.at(-1);
    const last = sections.at(-1);
    if (last !== undefined && readingLength(last + prose) <= SECTION_LENGTH) {
      sections[sections.length - 1] += `\n${prose}`;
    } else sections.push(prose);
  }
  const worded = sections.filter(Boolean);
  if (worded.length === 0) return [openingOf(body, EMBEDDED.min)];
  const kept = Math.min(worded.length, MAX_SECTIONS);
  const share = Math.max(EMBEDDED.min, EMBEDDED.inAll / kept);
  return Array.from({ length: kept }, (_, at) => openingOf(worded[Math.floor((at * worded.length) / kept)]!, share));
}

/** The openings of a draft's claims, which together take no longer to embed than its sections would. */
export function openingsOf(texts: string[]): string[] {
  const budget = EMBEDDED.min * MAX_SECTIONS;
  const isOver = readingLength(texts.join("")) > budget;
  return texts.map((text) => (isOver ? openingOf(text, budget / texts.length) : text));
}

const openingOf = (text: string, length: number) =>
  withoutHalfCharacter(text.slice(0, (length * text.length) / readingLength(text)));
