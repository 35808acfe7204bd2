import type { Filing } from "../capture/capture.js";
import { scanBlocks } from "../notes/blocks.js";
import { plainText } from "../notes/plain-text.js";
import { referencesInBlocks } from "../notes/references.js";
import { matchKeywords } from "./by-keyword.js";
import { type EmbeddedQuery, matchMeaning } from "./by-meaning.js";
import { linkedIn } from "./by-mention.js";
import type { Catalog } from "../index/catalog.js";
import type { IndexedNote } from "../index/indexed-note.js";
import type { Mention } from "../index/names.js";
import { queryTermsOf, unitsOf, wholeTermsOf } from "./terms.js";
import { atOnce } from "../slices.js";
import { cleanText } from "../text/lines.js";
import { hasCjk } from "../text/script.js";
import { isPdfPath, safeFileName, type VaultPath } from "../vault/paths.js";
import { bookTitlesIn } from "../capture/books.js";
import { topicAmong, topicKey } from "../capture/topic-names.js";

const MAX_MENTIONS = 10;
const MAX_NEW_BOOKS = 5;
/** A one-word name is an ordinary word if more than this share of the vault's passages use it. */
const EVERYDAY_SHARE = 0.01;
const FEW_PASSAGES = 8;
/** A word that the writer links in this share of its uses means the note, however common it is. */
const USUALLY_LINKED = 0.15;
/** Obsidian reads a hex colour as a tag, but nobody means it as a topic. */
const COLOUR = /^(?=.*\d|f+$)[0-9a-f]{3,8}$/;
const SURE_COVERAGE = 0.4;
const SURE_CLOSENESS = 0.33;
const CLEAR_LEAD = 1.15;

const keyOf = (name: string) => unitsOf(name).join(" ");

export async function fileThought(catalog: Catalog, thought: string, embedded?: EmbeddedQuery): Promise<Filing> {
  const { layout } = catalog;
  const text = cleanText(thought);
  const titles = bookTitlesIn(text);
  const named = catalog.names
    .mentionsIn(plainText(text))
    .filter(({ path, alone }) => alone > 0 && !catalog.note(path)!.isHelp);
  const areMeant = await Promise.all(named.map((mention) => isMeant(catalog, mention, text)));
  const surelyNamed = named.filter((_, at) => areMeant[at]);
  const isSubject = (path: VaultPath) => ["note", "canvas", "book"].includes(layout.kindOf(path));
  const subjects = named.filter(({ path }) => isSubject(path));
  const meant = subjects.filter(
    (mention) => titles.some((title) => keyOf(title) === keyOf(mention.name)) || surelyNamed.includes(mention),
  );
  const linked = linkedIn(catalog, text).filter((path) => catalog.note(path) && !isPdfPath(path));
  const mentions = [...new Set([...linked, ...oneForEachName(catalog, meant).slice(0, MAX_MENTIONS)])];
  const isKnown = (title: string) => subjects.some(({ name }) => keyOf(name) === keyOf(title));

  const lines = text.split("\n");
  const { tags } = atOnce(referencesInBlocks(lines, scanBlocks(lines)));
  const topics = catalog.topics();
  const tagged = (names: string[]) =>
    names.flatMap((tag) => topicAmong(topics, tag) ?? topics.filter((topic) => keyOf(tag) === keyOf(topic)));
  const namedTopics = surelyNamed.filter(({ path }) => layout.kindOf(path) === "topic");
  const topicsOf = (paths: VaultPath[]) => paths.flatMap((path) => layout.topicOf(path) ?? []);
  // Try the evidence from strongest to weakest. Evidence that points at two topics is skipped.
  const topic =
    only(tagged(tags)) ??
    only(
      topicsOf([...linked.filter((path) => layout.kindOf(path) === "topic"), ...namedTopics.map(({ path }) => path)]),
    ) ??
    only(
      tags
        .filter((tag) => !COLOUR.test(tag) && tag !== "remember")
        .map((tag) => safeFileName(tag.replaceAll("/", " ")))
        .filter(Boolean),
    ) ??
    only(topicsOf(mentions.flatMap((path) => catalog.graph.backlinks(path)))) ??
    only(tagged(mentions.flatMap((path) => catalog.note(path)!.head().tags))) ??
    (await mostAlike(catalog, text, embedded));

  const newBooks = titles.filter((title) => !isKnown(title) && safeFileName(title) !== "").slice(0, MAX_NEW_BOOKS);
  return { ...(topic && { topic }), mentions, newBooks };
}

function only(topics: string[]): string | undefined {
  return new Set(topics.map(topicKey)).size === 1 ? topics[0] : undefined;
}

/** A wrong link is worse than a missing one, so a one-word name must be rare, often linked, or written as a name. */
async function isMeant(catalog: Catalog, { path, name, isShortened }: Mention, text: string): Promise<boolean> {
  const terms = wholeTermsOf(name);
  if (terms.length > 1) return true;
  if (hasCjk(name) && unitsOf(name).length === 1) return false;
  const at = text.indexOf(name);
  const isCapitalised = /^\p{Lu}/u.test(name) && at > 0 && /[^.!?\s] ?$/.test(text.slice(Math.max(0, at - 2), at));
  const uses = await catalog.terms.holdersOf(terms[0]!);
  const isDistinctive =
    uses <= Math.max(FEW_PASSAGES, EVERYDAY_SHARE * catalog.passageCount) ||
    catalog.graph.backlinks(path).length >= USUALLY_LINKED * uses;
  const isAcronym = at >= 0 && /^\p{Lu}{2}/u.test(name);
  return (
    isCapitalised || isAcronym || (isDistinctive && !isShortened && text.toLowerCase().includes(name.toLowerCase()))
  );
}

/** Keeps one note for each name: the one that a bare link would lead to, or else the one with the most backlinks. */
function oneForEachName({ graph }: Catalog, mentions: Mention[]): VaultPath[] {
  const standing = ({ path, name }: Mention) =>
    graph.resolver.resolve(name, "") === path ? Number.MAX_SAFE_INTEGER : graph.backlinks(path).length;
  const best = new Map<string, Mention>();
  for (const mention of mentions) {
    const rival = best.get(keyOf(mention.name));
    if (!rival || standing(mention) > standing(rival)) best.set(keyOf(mention.name), mention);
  }
  return [...best.values()].map(({ path }) => path);
}

async function mostAlike(catalog: Catalog, text: string, embedded?: EmbeddedQuery): Promise<string | undefined> {
  const fits = new Map<string, number>();
  const consider = (note: IndexedNote, fit: number) => {
    const topic = catalog.layout.topicOf(note.path)!;
    fits.set(topic, Math.max(fit, fits.get(topic) ?? 0));
  };
  const isFiled = (note: IndexedNote) => catalog.layout.topicOf(note.path) !== undefined;
  const { hits } = await matchKeywords(catalog, queryTermsOf(plainText(text)), isFiled);
  for (const [note, { coverage }] of hits) consider(note, coverage / SURE_COVERAGE);
  for (const [note, { closeness }] of embedded ? matchMeaning(catalog, embedded, isFiled).hits : []) {
    consider(note, closeness / SURE_CLOSENESS);
  }
  const [best, ...others] = [...fits].sort(([, a], [, b]) => b - a);
  const second = others.find(([topic]) => topicKey(topic) !== topicKey(best![0]));
  return best && best[1] >= Math.max(1, CLEAR_LEAD * (second?.[1] ?? 0)) ? best[0] : undefined;
}
