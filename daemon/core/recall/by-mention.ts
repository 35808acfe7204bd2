import { scanBlocks } from "../notes/blocks.js";
import { plainText } from "../notes/plain-text.js";
import { referencesInBlocks } from "../notes/references.js";
import { atOnce } from "../slices.js";
import type { VaultPath } from "../vault/paths.js";
import { rarity } from "./bm25.js";
import type { Catalog } from "../index/catalog.js";
import type { Mention } from "../index/names.js";
import { wholeTermsOf } from "./terms.js";
import { WEIGHTS } from "./weights.js";

export interface MentionHit {
  /** From 0 for a name that is an everyday word to about 1 for one that can only mean this note. */
  strength: number;
  /** Absent where the text links to the note outright. */
  name?: string;
}

const FURTHER_WORD = 0.3;
const REPEATED = 0.2;
/** A name has full strength at this share of the rarity of a word that appears in only one passage. */
const RARE_ENOUGH = 2 / 3;

/** The notes that a text names or links to. */
export async function matchMentions(catalog: Catalog, text: string): Promise<Map<VaultPath, MentionHit>> {
  const hits = new Map<VaultPath, MentionHit>();
  const mentions = catalog.names.mentionsIn(plainText(text));
  const names = [...new Set(mentions.map(({ name }) => name))];
  const rarities = await Promise.all(names.map((name) => rarityOf(catalog, name)));
  for (const mention of mentions) {
    const strength = strengthOf(mention, rarities[names.indexOf(mention.name)]!);
    if (strength > (hits.get(mention.path)?.strength ?? 0)) hits.set(mention.path, { strength, name: mention.name });
  }
  for (const path of linkedIn(catalog, text)) hits.set(path, { strength: 1 });
  return hits;
}

export function linkedIn(catalog: Catalog, text: string): VaultPath[] {
  const lines = text.split("\n");
  const { links } = atOnce(referencesInBlocks(lines, scanBlocks(lines)));
  return [...new Set(links.flatMap((target) => (target && catalog.graph.resolver.resolve(target, "")) || []))];
}

/** A name's rarity is that of its rarest word, plus a little for each further word. */
async function rarityOf(catalog: Catalog, name: string): Promise<number> {
  const entries = catalog.noteCount + catalog.passageCount;
  const holders = await Promise.all(wholeTermsOf(name).map((term) => catalog.terms.holdersOf(term)));
  const [rarest = 0, ...others] = holders.map((count) => rarity(count, entries)).sort((a, b) => b - a);
  return others.reduce((sum, each) => sum + FURTHER_WORD * each, rarest) / rarity(1, entries);
}

function strengthOf({ alone, isShortened, namesakes }: Mention, rare: number): number {
  const standing = alone > 0 ? 1 + REPEATED * Math.log(alone) : WEIGHTS.nestedName;
  return (
    (Math.min(1, rare / RARE_ENOUGH) * standing * (isShortened ? WEIGHTS.shortenedName : 1)) / Math.sqrt(namesakes)
  );
}
