import * as z from "zod";
import type { Overlay } from "../../../../core/changes/overlay.js";
import { DEVICES } from "../../../../core/vault/layout.js";
import type { BookKey } from "./book-key.js";

/** The ids of what one import added for one book. */
export interface LedgerEntry extends BookKey {
  ids: string[];
}

const FOLDER = "highlights";
const strings = z.array(z.string());
const entry = z.object({ title: z.string(), shortTitle: z.string(), names: strings, ids: strings });

/**
 * Records an import in a file that is part of its commit. So a highlight that the user deletes stays deleted on every
 * device, while undoing the import removes the record and lets it be made again.
 */
export async function writeLedger(overlay: Overlay, device: string, change: string, entries: LedgerEntry[]) {
  const lines = entries.map((each) => `${JSON.stringify(each)}\n`);
  await overlay.write(`${DEVICES}/${device}/${FOLDER}/${change}.jsonl`, lines.join(""));
}

export async function readLedger(overlay: Overlay): Promise<LedgerEntry[]> {
  const paths = (await overlay.filesIn(DEVICES)).filter((path) => path.split("/").at(-2) === FOLDER);
  const texts = [];
  for (const path of paths) texts.push((await overlay.textIfAny(path)) ?? "");
  return texts.flatMap((text) => text.split("\n")).flatMap(entryIn);
}

/** A damaged line is skipped, since the block ids in the notes still keep a highlight from being added twice. */
function entryIn(line: string): LedgerEntry[] {
  try {
    return [entry.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}
