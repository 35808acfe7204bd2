import { shortHash } from "../text/hash.js";

const MAY_NAME_A_SPEAKER = /^(?:[#*_]|.{1,100}[:：])/gm;

/** The property that keeps a captured thought from being archived as a chat, if it looks like one. */
export function thoughtMark(text: string): { notewell?: "thought" } {
  return (text.match(MAY_NAME_A_SPEAKER)?.length ?? 0) > 1 ? { notewell: "thought" } : {};
}

/**
 * The keys under which a thought is recorded as handled: filed by the rules, sorted by a model, or placed by the user.
 * They depend on its words alone, so they hold wherever it is moved.
 */
export const thoughtKeys = (words: string) => ({
  filed: shortHash("filed", words),
  sorted: shortHash("sorted", words),
  placed: shortHash("placed", words),
});
