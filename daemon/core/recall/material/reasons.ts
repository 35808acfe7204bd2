import type { Language, Message } from "../../i18n.js";
import { recallMessages } from "../messages.js";
import { describeOtherWords, describeWords } from "../reasons.js";
import type { Route } from "../routes.js";
import type { RecallResult } from "../schemas.js";
import type { Offer } from "./choose.js";
import type { Scored } from "./score.js";

/** A passage is close if it has this share of the cosine of the closest. */
const CLOSE = 0.7;
/** Beside a match in meaning, a smaller share of the words is chance. */
const MIN_COVERAGE = 0.12;

/** Why a passage was chosen for a claim, in the user's terms. */
export function reasonsFor(
  { candidate: { note, at }, claim, place }: Offer,
  { claims, linkedFrom }: Scored,
  text: string,
  { isDraft, language }: { isDraft: boolean; language: Language },
): RecallResult["why"] {
  const { probe, fit } = claims[claim]!;
  const asked = isDraft ? recallMessages.yourPoint() : recallMessages.yourQuery();
  const reasons: [Route, Message][] = [];
  const words = probe.keyword && describeWords(probe.keyword, note, at, text);
  const isClose = fit.cosines[place]! > 0 && fit.meaning[place]! >= CLOSE;
  if (words && (!isClose || probe.keyword!.coverageOf(note, at) >= MIN_COVERAGE)) reasons.push(["keyword", words]);
  if (isClose) reasons.push(["semantic", recallMessages.closeInMeaning({ asked })]);
  const [leader] = linkedFrom.get(note) ?? [];
  if (leader && !isClose) reasons.push(["links", recallMessages.linkedFrom({ title: leader.head().title })]);
  if (reasons.length === 0) {
    const subject = recallMessages.onTheSubject({ asked: isDraft ? recallMessages.yourDraft() : asked });
    reasons.push(
      fit.cosines[place]! > 0 || !probe.keyword
        ? ["semantic", subject]
        : ["keyword", describeOtherWords(probe.keyword, note, at, asked)],
    );
  }
  return reasons.map(([route, detail]) => ({ route, detail: detail[language] }));
}
