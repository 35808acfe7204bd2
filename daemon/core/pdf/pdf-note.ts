import { dateIn, localDate } from "../notes/dates.js";
import type { Note, Passage, RawPassage } from "../notes/note.js";
import { BLOCK_LENGTH, JOINED_LENGTH } from "../notes/passages.js";
import { mapInSteps, type Steps } from "../slices.js";
import { fingerprint } from "../text/hash.js";
import { readingLength, withoutHalfCharacter } from "../text/script.js";
import { fileNameOf, type VaultPath } from "../vault/paths.js";
import type { Paragraph } from "./paragraphs.js";

/** A shorter paragraph, such as a label or the end of a sentence from the page before, says too little alone. */
const MIN_LENGTH = 100;

/** Makes a PDF searchable. Its text is someone else's and is not Markdown, so it has no links, tags or properties. */
export function* pdfNote(path: VaultPath, pages: Paragraph[][], modifiedMs: number): Steps<Note> {
  const title = fileNameOf(path).replace(/\.pdf$/i, "");
  const ownDate = dateIn(title);
  const passages = yield* mapInSteps(yield* cutPages(pages), (cut) => ({
    ...cut,
    hash: fingerprint([title, ...cut.headings, cut.text].join("\n")),
  }));
  const date = ownDate ?? localDate(new Date(modifiedMs));
  const note: Note = { path, title, aliases: [], tags: [], links: [], date, passages, isHelp: false };
  return { ...note, ...(ownDate && { hasOwnDate: true }), isUntrusted: true };
}

/** The text of each page that has any. A passage's line numbers refer to it. */
export function textOfPages(passages: Passage[]): Map<number, string> {
  const pages = new Map<number, string>();
  passages.forEach((passage, at) => {
    const before = pages.get(passage.page!) ?? [];
    pages.set(passage.page!, [before, newHeadings(passage, passages[at - 1]), passage.text].flat().join("\n\n"));
  });
  return pages;
}

const newHeadings = ({ headings }: RawPassage, previous: RawPassage | undefined) =>
  headings.filter((heading, depth) => heading !== previous?.headings[depth]);

function* cutPages(pages: Paragraph[][]): Steps<RawPassage[]> {
  const cuts: RawPassage[] = [];
  let trail: Required<Paragraph>[] = [];
  for (const [at, paragraphs] of pages.entries()) {
    let open: RawPassage | undefined;
    const add = (text: string) => {
      const [held, length] = [readingLength(open?.text ?? ""), readingLength(text)];
      if (open && held + length <= (Math.min(held, length) < MIN_LENGTH ? BLOCK_LENGTH : JOINED_LENGTH)) {
        open.text += `\n\n${text}`;
        open.endLine += 2;
        return;
      }
      const previous = cuts.at(-1);
      open = { headings: trail.map((heading) => heading.text), startLine: 0, endLine: 0, text, page: at + 1 };
      const firstFree = previous && previous.page === open.page ? previous.endLine + 2 : 1;
      open.startLine = open.endLine = firstFree + 2 * newHeadings(open, previous).length;
      cuts.push(open);
    };
    paragraphs.forEach(({ text, headingSize }, place) => {
      const next = paragraphs[place + 1];
      // A heading with nothing under it on its page is kept as text, because it could not be found otherwise.
      const isBare = !next || (next.headingSize ?? 0) >= (headingSize ?? Infinity);
      if (headingSize !== undefined) {
        trail = [...trail.filter((heading) => heading.headingSize > headingSize), { text, headingSize }];
        open = undefined;
      }
      if ((headingSize === undefined || isBare) && /[\p{L}\p{N}]/u.test(text)) partsOf(text).forEach(add);
    });
    yield;
  }
  return cuts;
}

/** Cuts a long paragraph into parts of about equal length, after a sentence where it can. */
function partsOf(paragraph: string): string[] {
  const parts: string[] = [];
  let rest = paragraph;
  for (let length = readingLength(rest); length > BLOCK_LENGTH;) {
    const aim = Math.floor(rest.length / Math.ceil(length / (1.5 * JOINED_LENGTH)));
    const window = rest.slice(0, Math.floor(1.3 * aim));
    const nearestEnd = (pattern: RegExp) =>
      [...window.matchAll(pattern)]
        .map((match) => match.index + match[0].length)
        .filter((end) => end > aim / 3)
        .sort((a, b) => Math.abs(a - aim) - Math.abs(b - aim))[0];
    const end =
      nearestEnd(/\S{3}[.!?]["'”’)]* (?=[^\p{Ll}\d])|[。！？][”’）」』]*/gu) ??
      nearestEnd(/[\s，；]/g) ??
      withoutHalfCharacter(rest.slice(0, aim)).length;
    parts.push(rest.slice(0, end).trim());
    length -= readingLength(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...parts, rest.trim()];
}
