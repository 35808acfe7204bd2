import type { Passage } from "../../notes/note.js";
import { readingLength } from "../../text/script.js";
import type { Distinct } from "../distinct.js";
import type { Candidate } from "./pool.js";

/** A result stays about as long as one long paragraph. */
const MAX_LENGTH = 1100;

/**
 * Extends a passage over the one before or after it, if that is among the `good` ones too. Notes are cut by length, so a
 * claim and its example often fall apart, and a writer wants them together.
 */
export async function withNeighbours({ note, at }: Candidate, own: Passage, good: Candidate[], distinct: Distinct) {
  let passage = own;
  const added: Candidate[] = [];
  // A canvas's cards have no lines of their own.
  for (const candidate of note.kind === "canvas" ? [] : good) {
    if (candidate.note !== note || Math.abs(candidate.at - at) !== 1) continue;
    const neighbour = await note.passage(candidate.at);
    const [first, second] = candidate.at < at ? [neighbour, passage] : [passage, neighbour];
    const text = first.text + "\n".repeat(Math.max(0, second.startLine - first.endLine)) + second.text;
    if (!first.runsOn || readingLength(text) > MAX_LENGTH || !distinct.admit(neighbour.text)) continue;
    passage = { ...own, text, startLine: first.startLine, endLine: second.endLine };
    added.push(candidate);
  }
  return { passage, added };
}
