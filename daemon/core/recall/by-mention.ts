import { scanBlocks } from "../notes/blocks.js";
import { referencesInBlocks } from "../notes/parse-note.js";
import { plainText } from "../notes/plain-text.js";
import type { VaultPath } from "../vault/paths.js";
import { rarity } from "./by-keyword.js";
import type { Catalog } from "./catalog.js";
import type { Mention } from "./names.js";
import { queryTermsOf, unitsOf } from "./terms.js";
import { WEIGHTS } from "./weights.js";

export interface MentionHit {
  /** From 0 for a name that is an everyday word to about 1 for one that can only mean this note. */
  strength: number;
  /** Absent where the text links to the note outright. */
  name?: string;
}

/** The notes that a text names or links to. */
export function matchMentions(catalog: Catalog, text: string): Map<VaultPath, MentionHit> {
  const hits = new Map<VaultPath, MentionHit>();
  for (const mention of catalog.names.mentionsIn(plainText(text))) {
    const strength = strengthOf(catalog, mention);
    if (strength > (hits.get(mention.path)?.strength ?? 0)) hits.set(mention.path, { strength, name: mention.name });
  }
  for (const path of linkedIn(catalog, text)) hits.set(path, { strength: 1 });
  return hits;
}

export function linkedIn(catalog: Catalog, text: string): VaultPath[] {
  const lines = text.split("\n");
  const { links } = referencesInBlocks(lines, scanBlocks(lines));
  return [...new Set(links.flatMap((target) => (target && catalog.graph.resolver.resolve(target, "")) || []))];
}

function strengthOf({ keywords, graph }: Catalog, mention: Mention): number {
  const entries = keywords.noteCount + keywords.passageCount;
  const terms = queryTermsOf(mention.name).filter(({ isFragment }) => !isFragment);
  const holders = terms.map(({ term }) => keywords.postings.of(term).size);
  const rarities = holders.map((size) => rarity(size, entries)).sort((a, b) => b - a);
  const rare =
    rarities.reduce((sum, value, rank) => sum + value * (rank === 0 ? 1 : WEIGHTS.mentionMore), 0) / rarity(1, entries);
  // A name that the writer usually links when they use it means the note, however common it is.
  const linked = Math.min(1, graph.backlinks(mention.path).length / Math.max(1, Math.min(...holders)));
  const specific =
    Math.min(1, rare * WEIGHTS.mentionRare) ** WEIGHTS.mentionPower + WEIGHTS.mentionLinked * Math.sqrt(linked);
  const standing = mention.alone > 0 ? 1 + WEIGHTS.mentionCount * Math.log(mention.alone) : WEIGHTS.nested;
  const single = unitsOf(mention.name).length === 1 ? WEIGHTS.single : 1;
  return (specific * standing * single * (mention.isShortened ? WEIGHTS.shortened : 1)) / Math.sqrt(mention.namesakes);
}
