import type { App, TFile } from "obsidian";
import { proseOf } from "../../daemon/core/notes/plain-text.js";
import type { RecallResult } from "../../daemon/core/recall/schemas.js";
import { shortHash } from "../../daemon/core/text/hash.js";
import { readingLength } from "../../daemon/core/text/script.js";
import { isPdfPath, noteNameOf } from "../../daemon/core/vault/paths.js";
import { asMarkdown } from "./literal.js";
import { locatePassage, type PassageLocation } from "./locate-passage.js";

export interface Passage extends RecallResult, PassageLocation {
  file: TFile;
  /** The file's time and size when the passage was located in it. */
  stamp: string;
  /** The number by which an answer cites it. */
  number?: number;
}

/** Parsing a longer note would hold up typing, so its passages are shown without being located. */
const MAX_READ_BYTES = 400_000;

/** Identifies a passage by its note and its words, so the key stays the same when the passage moves within the note. */
export const keyOf = ({ path, text }: RecallResult) => shortHash(path, text);

/** A shorter paragraph, such as a line that gives the source, may stand in several passages. */
const MIN_OWN_PARAGRAPH = 60;

/**
 * The keys of a result and of its paragraphs. One search gives a passage by itself and another joins it to its neighbour,
 * so two results are the same if they share any of these.
 */
export function keysOf(result: RecallResult): string[] {
  const paragraphs = result.text.split(/\n{2,}/).filter((text) => readingLength(text) >= MIN_OWN_PARAGRAPH);
  return [...new Set([result.text, ...paragraphs])].map((text) => keyOf({ ...result, text }));
}

/** Every skill's file has the same name, so its folder's is shown. */
export function titleOf(path: string): string {
  return /([^/]+)\/SKILL\.md$/.exec(path)?.[1] ?? noteNameOf(path);
}

export const isPdf = ({ path }: TFile) => isPdfPath(path);

/** The passage without its markup, for a list that shows only a line or two. */
export function readableText({ file, markdown, text }: Passage): string {
  return isPdf(file) ? text : proseOf(markdown || text).replace(/^(?:#+|[-*+]) |\b_(?=\S)|_\b/gm, "");
}

/** Where to open its file. A PDF and a canvas have no lines to go to. */
export function placeOf({ kind, line, page, file }: Passage): { line?: number; subpath?: string } {
  if (isPdf(file)) return { subpath: `#page=${page ?? 1}` };
  return kind === "canvas" ? {} : { line };
}

/** Locates a result in its note. Returns `undefined` if the note is gone. */
export async function passageOf({ vault }: App, result: RecallResult): Promise<Passage | undefined> {
  const file = vault.getFileByPath(result.path);
  if (!file) return undefined;
  const stamp = stampOf(file);
  if (isPdf(file)) return { ...result, line: 0, markdown: asMarkdown(result.text), isInNote: true, file, stamp };
  const isRead = file.extension === "md" && file.stat.size <= MAX_READ_BYTES;
  const source = isRead ? await vault.cachedRead(file).catch(() => undefined) : undefined;
  return { ...result, ...locatePassage(result, source), file, stamp };
}

export const stampOf = ({ stat }: TFile) => `${stat.mtime} ${stat.size}`;
