const ABBREVIATION = "\\b(?:\\p{Lu}|Mrs?|Ms|Dr|Prof|St|vs|No|Fig|e\\.g|i\\.e|[ap]\\.m)\\.";
const MARKERS = "(?:[ \\t]*[[【]\\^?\\d[\\d,，、 ]{0,20}[\\]】])*";
/** A sentence's end, with its closing quotes and the markers that follow it. */
const END = new RegExp(
  `[.!?](?<!${ABBREVIATION})["”’)]*${MARKERS}(?=\\s+[^\\s\\p{Ll}[【])|[。！？]+[”’」）]*${MARKERS}|\\n`,
  "gu",
);

/** Cuts a text after each sentence and each line. Joining the pieces gives the text back. */
export function sentencesOf(text: string): string[] {
  const ends = [...text.matchAll(END)].map((end) => end.index + end[0].length);
  return [0, ...ends].map((start, at) => text.slice(start, ends[at])).filter(Boolean);
}
