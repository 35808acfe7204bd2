import { quoteAsProse } from "../../../core/gate/findings.js";
import { findLinkedFrom } from "../../../core/links/linked-from.js";
import { readProperties } from "../../../core/notes/properties.js";
import { PRIVATE_NOTE } from "../../../core/privacy/policy.js";
import { dangerIn, overridesInstructions } from "../../../core/safety/screen.js";
import { piecesOf } from "../../../core/text/code-spans.js";
import { linesOf } from "../../../core/text/lines.js";
import { readingLength } from "../../../core/text/script.js";
import { matching } from "../ranking.js";

/** In reading length. A shorter sentence is a caption or a menu, and a longer one is a list that lost its stops. */
const SENTENCE = { min: 16, max: 700 };
const SENTENCES_IN_PASSAGE = 3;
const SENTENCE_END =
  /(?<=[。！？][”」）]?)(?![”」）])|(?<=[.!?]["”’)]?)(?<!\b(?:[A-Z]|Dr|Mr|Ms|Mrs|Prof|St|Fig|No|vs|al|e\.g|i\.e)\.)\s+(?=[^\sa-z])/u;
const LINE_MARKS = /^(?:\s*(?:>|[-*+] (?:\[.\] )?|\d+[.)] ))*\s*/;
const NOT_PROSE = /^\s*(?:#{1,6} |\||>\s*\[!)/;

/** The note without its properties and its "Linked from" section. */
export function bodyOf(note: string): string {
  const lines = linesOf(note);
  return lines.slice(readProperties(lines).lineCount, findLinkedFrom(lines, true)?.start).join("\n");
}

/** The text's sentences, exactly as written, in runs of a few from one paragraph. */
export function passagesOf(markdown: string): string[][] {
  const prose = piecesOf(markdown).pieces.map(({ type, text }) => (type === "fence" ? "\n\n" : text));
  return prose
    .join("")
    .split(/\n\s*\n|\n(?=\s*(?:[-*+>|#]|\d+[.)] ))|(?<=^#.*)\n/m)
    .filter((paragraph) => !NOT_PROSE.test(paragraph) && !overridesInstructions(paragraph))
    .flatMap((paragraph) => {
      const sentences = paragraph
        .replace(LINE_MARKS, "")
        .split(SENTENCE_END)
        .map((each) => each.trim())
        .filter(isQuotable);
      return sentences.flatMap((_, at) =>
        at % SENTENCES_IN_PASSAGE ? [] : [sentences.slice(at, at + SENTENCES_IN_PASSAGE)],
      );
    });
}

function isQuotable(sentence: string): boolean {
  const length = readingLength(quoteAsProse(sentence));
  return length >= SENTENCE.min && length <= SENTENCE.max && !sentence.includes(PRIVATE_NOTE) && !dangerIn(sentence);
}

/** The passages that best match the query and fit in `room`, in their own order. Any room left goes to the opening. */
export function bestPassages(passages: string[][], query: string, room: number): string[][] {
  const textOf = (passage: string[]) => quoteAsProse(passage.join(" "));
  const chosen = new Set<string[]>();
  let left = room;
  for (const passage of new Set([...matching(passages, textOf, query), ...passages])) {
    const length = readingLength(textOf(passage));
    if (length > left && chosen.size > 0) continue;
    chosen.add(passage);
    left -= length;
  }
  return passages.filter((passage) => chosen.has(passage));
}
