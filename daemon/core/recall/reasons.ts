import type { Language, Message } from "../i18n.js";
import { hasCjk } from "../text/script.js";
import { noteNameOf, type VaultPath } from "../vault/paths.js";
import type { LinkHit } from "./by-links.js";
import type { Catalog } from "../index/catalog.js";
import { recallMessages } from "./messages.js";
import { daysNamed, isDatedNear } from "./period.js";
import type { Matches } from "./rank.js";
import type { Route } from "./routes.js";
import type { RecallResult } from "./schemas.js";
import type { ScoredPassage } from "./select.js";

const MAX_WORDS = 5;
/** A route that gave less than this share of the score is not why the passage came up. */
const MIN_REASON_SHARE = 0.1;

/** Why a passage came up, in the user's terms, strongest reason first. */
export function reasonsFor(
  { ranked, passage, at }: ScoredPassage,
  matches: Matches,
  catalog: Catalog,
  { query, isLoose, language }: { query: string; isLoose: boolean; language: Language },
): RecallResult["why"] {
  const { note, linkedBy } = ranked;
  const titleOf = (path: VaultPath) => catalog.note(path)?.head().title ?? noteNameOf(path);
  const asked = matches.type === "draft" ? recallMessages.yourDraft() : recallMessages.yourQuery();
  const reasons: { route: Route; detail: Message; share: number }[] = [];

  if (ranked.keyword > 0) {
    const [inPassage, inLabel] = [matches.keyword!.wordsIn(note, at), matches.keyword!.wordsIn(note, "label")];
    const detail =
      inPassage.length > 0
        ? recallMessages.matches({ words: quoted(shownWords(inPassage, query, passage.text)) })
        : inLabel.length > 0
          ? recallMessages.labelMatches({ words: quoted(shownWords(inLabel, query, query)) })
          : recallMessages.sharesWords({ asked });
    reasons.push({ route: "keyword", detail, share: ranked.keyword });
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

/** Chinese is matched in overlapping pairs; shown, they are joined back into the phrase that both texts hold. */
function shownWords(words: string[], query: string, text: string): string[] {
  const shown: string[] = [];
  for (const word of words) {
    if (shown.length === MAX_WORDS) break;
    if (!hasCjk(word)) shown.push(word);
    else if (!shown.some((phrase) => phrase.includes(word))) shown.push(sharedPhrase(word, query, text));
  }
  return shown;
}

const MAX_PHRASE_LENGTH = 12;

function sharedPhrase(word: string, query: string, text: string): string {
  let from = query.indexOf(word);
  if (from === -1) return word;
  let to = from + word.length;
  const grows = (added: string | undefined, phrase: string) =>
    to - from < MAX_PHRASE_LENGTH && hasCjk(added ?? "") && text.includes(phrase);
  while (grows(query[to], query.slice(from, to + 1))) to++;
  while (grows(query[from - 1], query.slice(from - 1, to))) from--;
  return query.slice(from, to);
}
