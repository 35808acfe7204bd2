import type { NameIndex } from "../../../core/index/names.js";
import { findLinkedFrom } from "../../../core/links/linked-from.js";
import { scanBlocks } from "../../../core/notes/blocks.js";
import { withCommentsMarked } from "../../../core/notes/comments.js";
import { blankOut, newParseBudget, withoutInert } from "../../../core/notes/inert.js";
import { readProperties } from "../../../core/notes/properties.js";
import { WIKILINK } from "../../../core/notes/references.js";
import { segmentsOf } from "../../../core/recall/word-bounds.js";
import { escapeRegExp } from "../../../core/text/escape-regexp.js";
import { cleanText } from "../../../core/text/lines.js";
import { CJK, hasCjk, readingLength } from "../../../core/text/script.js";

/** The words that name a note. Lines and columns count from 0. */
export interface Mention {
  line: number;
  column: number;
  words: string;
}

/** Links of every form, addresses, tags, maths, templates, inline fields' names and quoted sentences. */
const NOT_PROSE = new RegExp(
  [
    WIKILINK.source,
    /\[[^\n]{0,500}?\](?:\([^\n]{0,2000}?\)|:.*)?/.source,
    /\S{0,200}(?::\/\/|@|www\.)\S*/.source,
    /#[^\s#]+|\$\$[^]{0,5000}?\$\$|\$[^$\n]{1,300}\$|\{\{.{0,200}?\}\}|<%.{0,500}?%>|\S{1,40}::/.source,
    /(?<![^\s(])"[^\s"][^"\n]{40,2000}"|“[^“”\n]{40,2000}”/.source,
  ].join("|"),
  "g",
);
/** A quotation is someone else's words, and in a table the bar of a labelled link would split the cell. */
const SKIPPED_LINE = /^\s*(?:[-*+]\s+)?>|\|/;
/** A letter or a joint, as in "CRDT-based" or "notes.txt", makes the name part of a longer word. */
const JOINED = `(?![${CJK}])[\\p{L}\\p{N}\\p{M}_]`;
const JOINED_BEFORE = new RegExp(`(?:${JOINED}[-/.'’]?|[\\\\!^])$`, "u");
const JOINED_AFTER = new RegExp(`^[-/.]?${JOINED}|^[+#(]`, "u");
const WINDOW = 60;
const MIN_BESIDE = 8;

/** Capitals matter where they are unusual, as in "CRDT" or "iPhone", since "US" is not "us". */
function patternFor(name: string): RegExp {
  const isCased = !name.includes(" ") && /^.+\p{Lu}/u.test(name);
  return new RegExp(
    escapeRegExp(name) + (/[a-z]$/i.test(name) && !/s$/.test(name) ? "s?" : ""),
    isCased ? "gu" : "giu",
  );
}

/** Whether the name stands anywhere in the text as a word of its own. */
export function mentionedIn(text: string, name: string): boolean {
  return [...text.matchAll(patternFor(name))].some(({ 0: words, index }) => isWholeWord(text, index, words));
}

/** The first place where a link could be put around the name, with the sentence reading as it did. */
export function findMention(text: string, name: string, names?: NameIndex): Mention | undefined {
  const pattern = patternFor(name);
  if (text.search(pattern) === -1) return undefined;
  const lines = withCommentsMarked(cleanText(text)).split("\n");
  const body = lines.slice(0, findLinkedFrom(lines, false)?.start);
  const budget = newParseBudget();
  for (const { type, start, end } of scanBlocks(body, readProperties(lines).lineCount)) {
    const block = lines.slice(start, end).join("\n");
    if (type !== "text" || block.search(pattern) === -1) continue;
    const prose = withoutInert(block, budget).replace(NOT_PROSE, (part) => part.split("\n").map(blankOut).join("\n"));
    for (const [at, line] of prose.split("\n").entries()) {
      if (SKIPPED_LINE.test(line) || /^\s*(?:[-*+] +)?#+ /.test(line)) continue;
      for (const { 0: words, index: column } of line.matchAll(pattern)) {
        const standsAlone = isWholeWord(line, column, words) && !isInLongerName(line, column, words, names);
        if (standsAlone && isSaidOf(line, words)) return { line: start + at, column, words };
      }
    }
  }
  return undefined;
}

const around = (line: string, column: number, words: string) =>
  [line.slice(Math.max(0, column - WINDOW), column), line.slice(column + words.length).slice(0, WINDOW)] as const;

/** A line with next to nothing besides the name is a label or a command, such as "docker compose up". */
function isSaidOf(line: string, words: string): boolean {
  const rest = line.replace(words, "").replace(/[^\p{L}]/gu, "");
  return /[.!?。！？]\s*$/.test(line) || readingLength(rest) >= MIN_BESIDE;
}

function isWholeWord(line: string, column: number, words: string): boolean {
  const [before, after] = around(line, column, words);
  if (!hasCjk(words.slice(0, 1)) && JOINED_BEFORE.test(before)) return false;
  if (!hasCjk(words.slice(-1)) && JOINED_AFTER.test(after)) return false;
  if (!hasCjk(words)) return true;
  const starts = [...segmentsOf(before + words + after).map(({ index }) => index), (before + words + after).length];
  return starts.includes(before.length) && starts.includes(before.length + words.length);
}

/** "Celadon" in "Longquan Celadon Museum" names something else, and so does a part of another note's title. */
function isInLongerName(line: string, column: number, words: string, names: NameIndex | undefined): boolean {
  const [before, after] = around(line, column, words);
  const besideCapital = /[\p{Ll},;] \p{Lu}\S* $/u.test(before.replace(/[,;:.] $/, "")) || /^ \p{Lu}\p{Ll}/u.test(after);
  if (/^\p{Lu}/u.test(words) && besideCapital) return true;
  if (/《[^》]*$/.test(before) && !(before.endsWith("《") && after.startsWith("》"))) return true;
  const own = new Set(names?.mentionsIn(words).map(({ path }) => path));
  const nearby = names?.mentionsIn(before + words + after).filter(({ path }) => own.has(path)) ?? [];
  return nearby.length > 0 && nearby.every(({ alone }) => alone === 0);
}
