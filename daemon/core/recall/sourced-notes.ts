import type { Catalog } from "../index/catalog.js";
import { readProperties } from "../notes/properties.js";
import type { VaultPath } from "../vault/paths.js";

export interface SourcedNote {
  path: VaultPath;
  title: string;
  addresses: string[];
}

/** The names under which web clippers and read-later services save a page's address. */
const SOURCE = /^(?:(?:source|original|canonical)(?:[-_ ]?(?:url|link))?|url|link|来源|链接|网址|原文(?:链接|地址)?)$/;
/** It also finds the address in a Markdown link. */
const ADDRESS = /https?:\/\/(?:[^\s<>"()]|\([^\s<>"()]{0,200}\)){1,2000}/gi;
const READ_AT_ONCE = 64;

/** The notes whose properties give the web address that they came from. */
export async function sourcedNotes(catalog: Catalog): Promise<SourcedNote[]> {
  // The properties are a note's last passage, and count as no prose.
  const notes = catalog.notesWhere((note) => note.passageCount > 0 && note.proseAt(note.passageCount - 1) === 0);
  const found: SourcedNote[] = [];
  for (let start = 0; start < notes.length; start += READ_AT_ONCE) {
    const batch = notes.slice(start, start + READ_AT_ONCE);
    const passages = await Promise.all(batch.map((note) => note.passage(note.passageCount - 1)));
    for (const [at, { text, values }] of passages.entries()) {
      if (!values?.includes("://")) continue;
      const addresses = [...readProperties(["---", ...text.split("\n"), "---"]).values]
        .flatMap(([name, texts]) => (SOURCE.test(name) ? texts : []))
        .flatMap((value) => value.match(ADDRESS) ?? []);
      if (addresses.length > 0) found.push({ path: batch[at]!.path, title: batch[at]!.head().title, addresses });
    }
  }
  return found;
}
