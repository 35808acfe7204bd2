import type { Language, Message } from "../i18n.js";
import type { IndexedNote } from "../index/indexed-note.js";
import type { KeywordMatches } from "./by-keyword.js";
import { noteNameOf, type VaultPath } from "../vault/paths.js";
import type { LinkHit } from "./by-links.js";
import type { Catalog } from "../index/catalog.js";
import { recallMessages } from "./messages.js";
import { daysNamed, isDatedNear } from "./request/period.js";
import type { Matches } from "./rank.js";
import type { Route } from "./routes.js";
import type { RecallResult } from "./schemas.js";
import type { ScoredPassage } from "./select.js";
import { tellingWords } from "./telling-words.js";

/** A route that gave less than this share of the score is not why the passage came up. */
const MIN_REASON_SHARE = 0.1;

/** Why a passage came up, in the user's terms, strongest reason first. */
export function reasonsFor(
  { ranked, at }: ScoredPassage,
  matches: Matches,
  catalog: Catalog,
  { query, isLoose, language }: { query: string; isLoose: boolean; language: Language },
): RecallResult["why"] {
  const { note, linkedBy } = ranked;
  const titleOf = (path: VaultPath) => catalog.note(path)?.head().title ?? noteNameOf(path);
  const asked = matches.type === "draft" ? recallMessages.yourDraft() : recallMessages.yourQuery();
  const reasons: { route: Route; detail: Message; share: number }[] = [];

  if (ranked.keyword > 0) {
    const detail = describeWords(matches.keyword!, note, at, query);
    const hasOtherReason = ranked.meaning + ranked.mention + ranked.link > 0;
    if (detail ?? !hasOtherReason) {
      reasons.push({
        route: "keyword",
        detail: detail ?? describeOtherWords(matches.keyword!, note, at, asked),
        share: ranked.keyword,
      });
    }
  }
  if (ranked.meaning > 0) {
    reasons.push({
      route: "semantic",
      detail: isLoose ? recallMessages.nearestInMeaning({ asked }) : recallMessages.closeInMeaning({ asked }),
      share: ranked.meaning,
    });
  }
  if (ranked.mention > 0) {
    const { name } = matches.mentions!.get(note.path)!;
    const isAlias = name !== undefined && note.head().aliases.includes(name);
    const mentioned = isAlias
      ? recallMessages.mentionedAs({ asked, alias: name })
      : recallMessages.mentioned({ asked });
    reasons.push({
      route: "links",
      detail: name ? mentioned : recallMessages.linked({ asked }),
      share: ranked.mention,
    });
  }
  if (linkedBy) reasons.push({ route: "links", detail: describeLink(linkedBy, titleOf), share: ranked.link });
  if (matches.period && isDatedNear(note, matches.period)) {
    const detail = recallMessages.datedNear({ days: daysNamed(matches.period) });
    reasons.push({ route: "keyword", detail, share: ranked.keyword + ranked.meaning });
  }

  return reasons
    .sort((a, b) => b.share - a.share)
    .filter(({ share }, rank) => rank === 0 || share >= MIN_REASON_SHARE * ranked.score)
    .map(({ route, detail }) => ({ route, detail: detail[language] }));
}

/** Names the query's words that the passage holds, or else its note's label. Everyday words are no reason. */
export function describeWords(
  keyword: KeywordMatches,
  note: IndexedNote,
  at: number,
  query: string,
): Message | undefined {
  const inPassage = tellingWords(keyword.wordsIn(note, at), query);
  if (inPassage.length > 0) return recallMessages.matches({ words: quoted(inPassage) });
  const inLabel = tellingWords(keyword.wordsIn(note, "label"), query);
  return inLabel.length > 0 ? recallMessages.labelMatches({ words: quoted(inLabel) }) : undefined;
}

export const describeOtherWords = (keyword: KeywordMatches, note: IndexedNote, at: number, asked: Message) =>
  keyword.wordsIn(note, at).length > 0
    ? recallMessages.everydayWords({ asked })
    : recallMessages.sharesWords({ asked });

function describeLink({ neighbour, direction, origin }: LinkHit, titleOf: (path: VaultPath) => string): Message {
  const title = titleOf(neighbour);
  if (direction === "to") return recallMessages.linksTo({ title });
  return origin
    ? recallMessages.twoLinksAway({ title, origin: titleOf(origin) })
    : recallMessages.linkedFrom({ title });
}

const quoted = (words: string[]) =>
  words
    .map((word) => recallMessages.quoted({ word }))
    .reduce((first, second) => recallMessages.quotedList({ first, second }));
