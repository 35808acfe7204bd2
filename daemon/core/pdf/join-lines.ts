import { gapBetween } from "./characters.js";

const WORD = /\p{L}+(?:[-‐]\p{L}+)*/gu;
const BROKEN_WORD = /(\p{L}+)[-‐\u00ad]$/u;
const FIRST_WORD = /^\p{L}+/u;
/** A shorter part, such as "in" or "to", is a word by chance. */
const MIN_PART_LENGTH = 3;

/**
 * Gives a function that joins the lines of a paragraph. A hyphen at the end of a line may break a word ("exam-ple") or
 * belong to it ("well-known"). The document's own spelling decides, so this needs no dictionary for each language.
 */
export function lineJoiner(document: string[]): (lines: string[]) => string {
  const words = new Set<string>();
  const breaks: string[] = [];
  document.forEach((line, at) => {
    const found: string[] = line.toLowerCase().replaceAll("‐", "-").match(WORD) ?? [];
    const head = brokenWordOf(document[at - 1] ?? "");
    if (head && FIRST_WORD.test(line)) breaks.push(head.toLowerCase() + found.shift());
    if (brokenWordOf(line)) found.pop();
    for (const word of found) words.add(word);
  });
  const breaksWords = breaks.some((word) => words.has(word));
  const isWord = (part: string) => part.length >= MIN_PART_LENGTH && words.has(part);

  const keepsHyphen = (head: string, tail: string) => {
    const [first, second] = [head.toLowerCase(), tail.toLowerCase()];
    if (words.has(`${first}-${second}`)) return true;
    if (words.has(first + second)) return false;
    if (head.length === 1 || /^\p{Lu}/u.test(tail) !== /\p{Lu}$/u.test(head)) return true;
    // Word processors do not break words unless asked to, so less evidence will do in a document that never does.
    const isOneEnough = !breaksWords && Math.min(first.length, second.length) > MIN_PART_LENGTH;
    return isOneEnough ? isWord(first) || isWord(second) : isWord(first) && isWord(second);
  };

  return (lines) =>
    lines
      .map((line, at) => {
        const next = lines[at + 1];
        if (next === undefined) return line;
        const [head, tail] = [brokenWordOf(line), FIRST_WORD.exec(next)?.[0]];
        if (!head || !tail) return /\S[-‐]$/.test(line) ? line : line + gapBetween(line, next);
        const isAddress = /:\/\/\S*$/.test(line);
        return !line.endsWith("\u00ad") && (isAddress || keepsHyphen(head, tail)) ? line : line.slice(0, -1);
      })
      .join("")
      .replaceAll("‐", "-");
}

const brokenWordOf = (line: string) => BROKEN_WORD.exec(line.slice(-40))?.[1];
