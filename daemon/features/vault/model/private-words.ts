import { plainText } from "../../../core/notes/plain-text.js";
import { PRIVATE_NOTE } from "../../../core/privacy/policy.js";
import { wordingOf } from "../../../core/recall/similarity.js";
import { unitsOf } from "../../../core/recall/terms.js";
import { REDACTED, redactKeepingLines } from "../../../core/safety/secrets.js";
import { cleanText } from "../../../core/text/lines.js";
import { readingLength } from "../../../core/text/script.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import type { NoteIndex } from "../../../kernel/ports/note-index.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { sentencesOf } from "./sentences.js";

/** A sentence is a copy if one passage has this share of its wording, which allows for a few edited words. */
const COPIED_SHARE = 0.7;
/** Fewer characters than this are shared by chance, as when a query is a few words of the note that it looks for. */
const MIN_COPIED_LENGTH = 30;
/** If this share of a text is copied from private notes, the rest is taken to be private too. */
const MOSTLY = 0.5;

export type Sendable = { text: string } | { privateNote: VaultPath };

/**
 * What a model may read of the user's own question or draft, with its line numbers kept. Secrets, links to private
 * notes and sentences copied from them are taken out. A text that is mostly a private note's gives that note instead.
 * Links are resolved from each of `homes`, the notes that the text may stand in.
 */
export async function sendable(
  index: Pick<NoteIndex, "paths" | "note">,
  view: VaultView,
  given: string,
  homes: VaultPath[] = [],
): Promise<Sendable> {
  const redacted = redactKeepingLines(cleanText(given));
  if (view.policy.hidesNothing) return { text: redacted };
  const masked = ["", ...homes].reduce((text, home) => view.policy.mask(text, home), redacted);

  const sentences = sentencesOf(masked);
  const copies = await copiesAmong(index, view, sentences);
  const lengthOf = (some: string[]) => readingLength(some.flatMap(ownPartsOf).join("").replace(/\s+/g, " "));
  const copied = sentences.filter((_, at) => copies.has(at));
  if (copied.length > 0 && lengthOf(copied) >= MOSTLY * lengthOf(sentences)) {
    return { privateNote: [...copies.values()][0]! };
  }
  return { text: sentences.map((text, at) => (copies.has(at) ? text.replace(/\S.*/, PRIVATE_NOTE) : text)).join("") };
}

/** The words around the placeholders, which the private note does not have. */
const ownPartsOf = (sentence: string) => sentence.split(PRIVATE_NOTE).flatMap((part) => part.split(REDACTED));

/** A part of under three words has no run of words that a longer text could share. */
const runsOf = (sentence: string) =>
  ownPartsOf(sentence).flatMap((part) => (unitsOf(plainText(part)).length < 3 ? [] : [...wordingOf(part)]));

/**
 * The private note that each copied sentence comes from, by the sentence's position. Every private note is read,
 * because a search leaves out the very note that its query was copied from.
 */
async function copiesAmong(index: Pick<NoteIndex, "paths" | "note">, view: VaultView, sentences: string[]) {
  const wordings = sentences.map(runsOf);
  const holders = new Map<number, number[]>();
  for (const [at, wording] of wordings.entries()) {
    for (const run of wording) {
      if (!holders.has(run)) holders.set(run, []);
      holders.get(run)!.push(at);
    }
  }
  const copiedFrom = (passage: string) => {
    const shared = new Map<number, number>();
    for (const run of wordingOf(passage)) {
      for (const at of holders.get(run) ?? []) shared.set(at, (shared.get(at) ?? 0) + 1);
    }
    return [...shared].flatMap(([at, runs]) => (runs >= COPIED_SHARE * wordings[at]!.length ? at : []));
  };

  const copies = new Map<number, VaultPath>();
  const paths = await index.paths();
  const { policy } = view;
  for (const path of paths.filter((each) => policy.isPrivate(each))) {
    const passages = (await index.note(path))?.passages ?? [];
    const found = [...new Set(passages.flatMap(({ headings, text }) => copiedFrom([...headings, text].join("\n"))))];
    const length = readingLength(found.map((at) => sentences[at]).join(""));
    const noteLength = passages.reduce((sum, { text }) => sum + readingLength(text), 0);
    if (length >= Math.min(MIN_COPIED_LENGTH, noteLength)) for (const at of found) copies.set(at, path);
  }
  return copies;
}
