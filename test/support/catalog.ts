import { Catalog } from "../../daemon/core/index/catalog.js";
import { SegmentBuilder } from "../../daemon/core/index/segment-builder.js";
import { fileInMemory, Segment } from "../../daemon/core/index/segment.js";
import { parseNote } from "../../daemon/core/recall/parse-note.js";
import { recall } from "../../daemon/core/recall/recall.js";
import { understand } from "../../daemon/core/recall/request/search.js";
import { atOnce } from "../../daemon/core/slices.js";
import { Layout } from "../../daemon/core/vault/layout.js";

export const layout = new Layout("Notewell");

/** Each note is its text, or a parsed note. */
export function wordsOfSegment(notes) {
  const builder = new SegmentBuilder(layout);
  for (const [path, content] of Object.entries(notes)) {
    const note =
      typeof content === "string" ? atOnce(parseNote(path, content, Date.UTC(2031, 0, 1, 11), layout)) : content;
    atOnce(builder.add({ path, stamp: 1, contentHash: 1, size: 1 }, note));
  }
  return atOnce(builder.finish());
}

/** Adds or replaces some notes, as one segment. */
export async function put(catalog, notes) {
  catalog.add(await Segment.open("test", fileInMemory(wordsOfSegment(notes)), layout.folder));
  catalog.takeEmptySegments();
  return catalog;
}

export const catalogOf = (notes) => put(new Catalog(layout), notes);

export const recallIn = async (catalog, request, embedded) =>
  recall(catalog, await understand(catalog, request, new Date(2031, 4, 4)), embedded);
