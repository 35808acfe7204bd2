import { linesOf } from "../../../../core/text/lines.js";
import type { Clippings } from "./highlight.js";
import { isHeader, readHeader } from "./kindle-header.js";
import { highlightMessages } from "./messages.js";

const SEPARATOR = /^\s*={10}\s*$/;
/** A Kindle writes this in place of the words. In any language it has angle brackets, with a space before them. */
const CLIPPING_LIMIT = /<[^<>]*(?:clipping limit|剪[贴貼]上限)[^<>]*>\s*$|^ <[^<>\n=/]{12,}>\s*$/;

interface RawClipping {
  /** The number of its first line, counted from 1. */
  line: number;
  lines: string[];
}

function rawClippings(text: string): RawClipping[] {
  const found: RawClipping[] = [];
  let open: RawClipping | undefined;
  // A Kindle puts a byte-order mark before many titles, and not only at the start of the file.
  for (const [at, line] of linesOf(text.replaceAll("\uFEFF", "")).entries()) {
    if (SEPARATOR.test(line)) open = undefined;
    else if (open) open.lines.push(line);
    else if (line.trim() !== "") found.push((open = { line: at + 1, lines: [line] }));
  }
  return found;
}

/** It is 1 in a Kindle's own file, and 0 if the document has no title. An editor may have added blank lines. */
function headerAt({ lines }: RawClipping): number | undefined {
  const at = lines.findIndex(isHeader);
  return at !== -1 && lines.slice(0, at).filter((line) => line.trim() !== "").length <= 1 ? at : undefined;
}

/** The text must start with a clipping or be mostly clippings, because an agent's memory may quote a few as examples. */
export function isKindleClippings(text: string): boolean {
  if (!linesOf(text).some((line) => SEPARATOR.test(line))) return false;
  const all = rawClippings(text);
  const readable = all.filter((each) => {
    const at = headerAt(each);
    return at !== undefined && at > 0 && !each.lines[at + 1]?.trim();
  });
  return readable.length > 0 && (readable[0] === all[0] || 2 * readable.length > all.length);
}

/** The author is in the last brackets of the line. Both the title and the author may have brackets of their own. */
function titleAndAuthor(line: string): { title: string; author: string } {
  let depth = 0;
  for (let at = line.endsWith(")") ? line.length - 1 : 0; at > 0; at--) {
    depth += Number(line[at] === ")") - Number(line[at] === "(");
    if (depth > 0) continue;
    const author = line.slice(at + 1, -1).trim();
    if (author !== "" && !/\p{L}/u.test(author)) break;
    return { title: line.slice(0, at).trim(), author };
  }
  return { title: line, author: "" };
}

/** Reads `My Clippings.txt`. One file may mix languages, since each clipping is in the one that was set at the time. */
export function readKindle(text: string): Clippings {
  const { clippings, problems }: Clippings = { clippings: [], problems: [] };
  const withheld = new Map<string, number>();
  for (const raw of rawClippings(text)) {
    const { line, lines } = raw;
    const at = headerAt(raw);
    // A second header means that a separator was lost, and then it is not certain whose words are whose.
    if (at === undefined || lines.slice(at + 1).some(isHeader)) {
      problems.push(highlightMessages.notAClipping({ line }));
      continue;
    }
    const { kind, ...place } = readHeader(lines[at]!);
    const book = titleAndAuthor(at === 0 ? "Untitled" : lines[0]!.trim());
    const body = lines
      .slice(at + 1)
      .join("\n")
      .replace(/^\n+/, "");
    const isWithheld = kind === "highlight" && CLIPPING_LIMIT.test(body);
    if (isWithheld) withheld.set(book.title, (withheld.get(book.title) ?? 0) + 1);
    const words = (isWithheld ? body.replace(CLIPPING_LIMIT, "") : body).trim();
    if (kind === "bookmark" || words === "") continue;
    clippings.push({ ...book, ...place, text: kind === "note" ? "" : words, notes: kind === "note" ? [words] : [] });
  }
  for (const [title, count] of withheld) problems.push(highlightMessages.clippingLimit({ title, count }));
  return { clippings, problems };
}
