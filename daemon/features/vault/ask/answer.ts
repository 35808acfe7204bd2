import { NotewellError } from "../../../core/errors.js";
import { withoutFullStop } from "../../../core/i18n.js";
import { redact } from "../../../core/safety/secrets.js";
import { excerpt } from "../../../core/text/script.js";
import { askForJson } from "../../../kernel/model/ask-for-json.js";
import { clipped, tagged, underHeadings } from "../../../kernel/model/material.js";
import { type Model, ModelFailure } from "../../../kernel/ports/model.js";
import { passageTag } from "../model/passage-tag.js";
import type { ShownResult } from "../recall.js";
import { checkClaim } from "./check-claim.js";
import { askMessages } from "./messages.js";
import { ANSWER_QUESTION } from "./prompt.js";
import { type Claim, modelAnswer, readAnswer } from "./read-answer.js";

export const MAX = { ofQuestion: 4000, ofPassage: 2000, sentences: 12, tokens: 1500 };

export interface Answer {
  /** The sentences that passed the check, with their markers. It is empty if none did. */
  text: string;
  /** The passages that the markers count into, as indexes of those that were given. */
  cited: number[];
  /** How many sentences failed the check. */
  dropped: number;
}

/** Has the model answer from the passages, and keeps the sentences that they bear out. */
export async function answerFrom(model: Model, question: string, passages: ShownResult[]): Promise<Answer> {
  if (passages.length === 0) return { text: "", cited: [], dropped: 0 };
  const check = (claims: Claim[]) =>
    claims.slice(0, MAX.sentences).map((claim) => checkClaim(claim, passages, question));
  const { sentences } = await askForJson(model, {
    tier: "strong",
    system: ANSWER_QUESTION,
    prompt: underHeadings({
      Passages: passages.map((passage, at) => passageTag(passage, at + 1, MAX.ofPassage)),
      Question: [tagged("request", clipped(question, MAX.ofQuestion))],
    }),
    schema: modelAnswer,
    maxTokens: MAX.tokens,
    read: readAnswer,
    // The user is waiting, so the model is asked again only if nothing of its answer would be left.
    faultsIn: ({ sentences: claims }) => {
      const checked = check(claims);
      const faults = checked.flatMap((each) => ("fault" in each ? `${excerpt(each.text, 80)}: ${each.fault}` : []));
      return Promise.resolve(faults.length === checked.length ? faults : []);
    },
  }).catch((error: unknown) => {
    if (!(error instanceof ModelFailure)) throw error;
    throw new NotewellError(error.code, askMessages.failed({ cause: withoutFullStop(error.detail) }));
  });

  const checked = check(sentences);
  const kept = checked.filter((each) => "cited" in each);
  const cited = [...new Set(kept.flatMap((each) => each.cited))];
  const markersOf = (some: number[]) => some.map((at) => `[${cited.indexOf(at) + 1}]`).join("");
  const text = [...new Set(kept.map((each) => `${redact(each.text)} ${markersOf(each.cited)}`))].join(" ");
  return { text, cited, dropped: checked.length - kept.length };
}
