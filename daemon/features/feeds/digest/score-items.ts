import type { Near } from "../../../core/recall/nearest-notes.js";
import { overridesInstructions } from "../../../core/safety/screen.js";
import { excerpt } from "../../../core/text/script.js";
import { Pace } from "../../../kernel/pace.js";
import type { NoteIndex } from "../../../kernel/ports/note-index.js";
import { requireRunning } from "../../../kernel/stopping.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { recentlyEdited } from "../../vault/index.js";
import type { FeedsDeps } from "../deps.js";
import type { FeedWords } from "../digest-words.js";
import type { FeedItem } from "../item.js";
import { listedName } from "./digest.js";
import { recentItems } from "./digests.js";
import type { NewItem } from "./gather.js";
import type { Candidate } from "./judge-items.js";
import { nearNotesFinder } from "./near-notes.js";
import { type FeedPreferences, ruleFinder, subjectFinder, waysToSay } from "./preferences.js";
import { SCORE, scoreOf, verdictOf, weighed, weightOfFeed } from "./ranking.js";

export interface ScoredItem extends NewItem, Candidate {
  score: number;
  interest?: string | undefined;
  /** Why it was rejected outright. A model never sees such an item. */
  reason?: string | undefined;
  /** A model's choice among `near`. */
  bearsOn?: Near[];
  vector?: Float32Array | undefined;
  /** The other write-ups of its story. */
  others?: ScoredItem[];
}

const DAYS = { editing: 7, record: 60 };
/** The closeness in meaning at which an item is on the subject of an interest. */
const ON_INTEREST = 0.5;

export const wordsOfItem = ({ title, summary }: Pick<FeedItem, "title" | "summary">) =>
  `${title}\n${excerpt(summary, 600)}`;

/** Ranks items without a language model, by the rules, the interests and nearness to the user's notes. */
export async function scoreItems(
  deps: Pick<FeedsDeps, "index" | "history" | "now" | "stopping">,
  view: VaultView,
  items: NewItem[],
  preferences: FeedPreferences,
  words: FeedWords,
): Promise<ScoredItem[]> {
  if (items.length === 0) return [];
  const { index, history, now, stopping } = deps;
  await index.ready();
  const [ruleOf, unwantedIn] = [ruleFinder(preferences.rules), subjectFinder(preferences.unwanted)];
  const reasonAgainst = (item: NewItem) => {
    const [rule, unwanted] = [ruleOf(item), unwantedIn(wordsOfItem(item))];
    if (overridesInstructions(`${item.title}\n${item.summary}`)) return words.hostile;
    return rule ? words.rule + words.colon + rule : unwanted && words.unwanted + words.colon + unwanted;
  };
  const edited = new Set(await recentlyEdited(history, now(), DAYS.editing));
  const past = await recentItems(deps, view, DAYS.record);
  const feedWeights = new Map(
    [...new Set(items.map(({ feed }) => feed))].map((feed) => [feed, weightOfFeed(listedName(feed.name), past)]),
  );
  await index.warmUpModel(items[0]!.title);
  const interestIn = await interestFinder(index, preferences.interests);

  const notesNear = await nearNotesFinder(index, view);
  const scored: ScoredItem[] = [];
  const pace = new Pace();
  for (const item of items) {
    if (pace.isDue) await pace.pause();
    requireRunning(stopping);
    const reason = reasonAgainst(item);
    if (reason) scored.push({ ...item, verdict: "rest", near: [], score: 0, reason });
    else {
      const vector = await index.vectorOf(wordsOfItem(item));
      const near = weighed(await notesNear(wordsOfItem(item)), edited);
      const { interest, fit } = interestIn(item, vector);
      const score = scoreOf(near[0]?.fit ?? 0, fit) * feedWeights.get(item.feed)!;
      scored.push({
        ...item,
        verdict: verdictOf(score),
        near,
        score,
        vector,
        interest: fit >= SCORE.unsure ? interest : undefined,
      });
    }
  }
  return scored.sort((a, b) => b.score - a.score);
}

/** Matches an item to an interest by its words or by its meaning, which also works across languages. */
async function interestFinder(index: NoteIndex, interests: string[]) {
  const named = subjectFinder(interests);
  const meanings: [string, Float32Array][] = [];
  for (const interest of interests) {
    for (const way of waysToSay(interest)) {
      const vector = await index.vectorOf(way);
      if (vector) meanings.push([interest, vector]);
    }
  }
  return (item: NewItem, own: Float32Array | undefined) => {
    const [inTitle, inSummary] = [named(item.title), named(wordsOfItem(item))];
    const fits = [
      { interest: inTitle, fit: inTitle ? SCORE.interestInTitle : 0 },
      { interest: inSummary, fit: inSummary ? SCORE.interestInSummary : 0 },
      ...meanings.map(([interest, vector]) => ({
        interest,
        fit: (own?.reduce((sum, value, at) => sum + value * vector[at]!, 0) ?? 0) / ON_INTEREST,
      })),
    ];
    return fits.reduce((best, each) => (each.fit > best.fit ? each : best));
  };
}
