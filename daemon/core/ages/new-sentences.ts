import type { Steps } from "../slices.js";
import { dayOfLine, keyOf, type LineDays, recordEdit, wordsOf } from "./line-days.js";

/** A link is never cut, because half of one would no longer be recognised as a link. */
const SENTENCE =
  /(?:\[\[[^[\]]{0,500}\]\]|\[[^[\]]{0,500}\]\([^()]{0,2000}\)|[^.!?。！？]|[.!?](?!["'”’)*]*(?:\s|$)))*(?:[.!?。！？]+["'”’)）*]*\s*|$)/g;
/** A longer line is data, not prose. */
const MAX_SPLIT_LENGTH = 20_000;
/** Any day will do, since only new and old are told apart. */
const NOW = 1;

/** Joining the sentences gives the line back. */
export const sentencesOfLine = (line: string): string[] =>
  line.length > MAX_SPLIT_LENGTH ? [line] : (line.match(SENTENCE) ?? []).filter(Boolean);

/** The same for two sentences of the same words, whatever their markup. A sentence with no words has none. */
export function sentenceKey(sentence: string): string | undefined {
  const words = wordsOf(sentence);
  return words.length > 0 ? keyOf(words) : undefined;
}

/** The sentences of `after` that are not in `before`, even as corrected, split, joined or reflowed. */
export function* newSentences(before: string[], after: string[]): Steps<Set<string>> {
  const [days, sentences]: [LineDays, string[]] = [{}, after.flatMap(sentencesOfLine)];
  yield* recordEdit(days, before.flatMap(sentencesOfLine), sentences, NOW);
  return new Set(sentences.filter((sentence) => dayOfLine(days, sentence) === NOW));
}

function runsOf(lines: string[]): string[] {
  const words = lines.flatMap(wordsOf);
  return words.slice(2).map((word, at) => `${words[at]} ${words[at + 1]} ${word}`);
}

/**
 * Gives a function that finds which of the deleted texts a new note was, if that held half of its runs of words. Git
 * compares whole lines, and so misses a note that was both renamed and reflowed.
 */
export function* formerTextFinder(deleted: string[][]): Steps<(lines: string[]) => string[] | undefined> {
  const holders = new Map<string, string[]>();
  for (const text of deleted) {
    for (const run of runsOf(text)) holders.set(run, text);
    yield;
  }
  return (lines) => {
    const runs = holders.size > 0 ? runsOf(lines) : [];
    const shared = new Map<string[] | undefined, number>();
    for (const run of runs) shared.set(holders.get(run), (shared.get(holders.get(run)) ?? 0) + 1);
    return [...shared].find(([text, count]) => text && 2 * count >= runs.length)?.[0];
  };
}
