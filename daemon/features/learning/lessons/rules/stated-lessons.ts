import type { ArchivedConversation } from "../../../../core/conversations/read-archived.js";
import type { ProposalOf } from "../../../../core/gate/proposal.js";
import { cuesOf } from "./cues.js";
import { exchangeAt, judge, LIKELIHOOD } from "./likelihood.js";
import { isLaughedAt } from "./not-lessons.js";
import { type Passage, passagesIn, readingsOf } from "./passages.js";
import { holdsEverywhere, SAYS_HERE, saysEverywhere } from "./scope.js";
import { MAX_TYPED_LENGTH, sentencesIn, typedParagraphs } from "./typed-text.js";
import { COMMAND, HAS_CHANGED } from "./word-lists.js";

/** A lesson that nobody asked to have remembered. */
export interface Inferred {
  proposal: ProposalOf<"memory">;
  likelihood: number;
}

/**
 * A statement made outside any project would be handed to every agent, a long brief is full of rules for one task, and
 * what made the assistant laugh was probably a joke. At best, these are put to the user.
 */
const PENALTY = 0.55;
const MIN_BRIEF_SENTENCES = 9;
const ANNOUNCES_SEVERAL =
  /\b(?:two|three|few|couple of) (?:\w+ )?(?:things|rules)|\b(?:both|these|they)\b|[两三几][件点条个]/i;

/** Corrections, rules, decisions and facts in one of the user's turns, in their own words. */
export function statedLessons(
  { path, turns, repository }: ArchivedConversation,
  at: number,
  isTaken: (sentence: string) => boolean,
): Inferred[] {
  const { id, text: turn } = turns[at]!;
  const exchange = exchangeAt(turns, at);
  const paragraphs = typedParagraphs(turn);
  const isBrief = paragraphs.flatMap(sentencesIn).length >= MIN_BRIEF_SENTENCES;
  return paragraphs
    .filter(({ length }) => length <= MAX_TYPED_LENGTH)
    .flatMap((paragraph) => passagesIn(paragraph, isTaken))
    .flatMap((passage) => {
      const isGeneral = holdsEverywhere(passage.text) || isWidened(passage);
      const fitted = Math.max(...readingsOf(passage).map((reading) => judge(cuesOf(reading, exchange))));
      const likelihood =
        (repository || isGeneral) && !isBrief && !isLaughedAt(exchange.answer) ? fitted : fitted - PENALTY;
      if (likelihood < LIKELIHOOD.worthAsking && !announcesChange(passage.text)) return [];
      const proposal: ProposalOf<"memory"> = {
        kind: "memory",
        by: "rule",
        type: isGeneral ? "preference" : "fact",
        text: passage.text,
        project: isGeneral ? undefined : repository,
        evidence: [{ path, block: id, quote: passage.text }],
        reason: "You said it as something that holds beyond the task at hand.",
      };
      return { proposal, likelihood };
    });
}

export const announcesChange = (text: string) => HAS_CHANGED.test(text) && !COMMAND.test(text);

/** "Two things, for every project." widens all that follows it. */
function isWidened({ text, before, after }: Passage): boolean {
  const widens = (sentence: string) => saysEverywhere(sentence) && ANNOUNCES_SEVERAL.test(sentence);
  return !SAYS_HERE.test(text) && [...sentencesIn(before), ...sentencesIn(after)].some(widens);
}
