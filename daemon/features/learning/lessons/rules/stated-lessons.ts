import type { ArchivedConversation } from "../../../../core/conversations/read-archived.js";
import type { ProposalOf } from "../../../../core/gate/proposal.js";
import { cuesOf } from "./cues.js";
import { exchangeAt, LIKELIHOOD, likelihoodOf } from "./likelihood.js";
import { type Passage, passagesIn } from "./passages.js";
import { holdsEverywhere, SAYS_HERE, saysEverywhere } from "./scope.js";
import { sentencesIn, typedParagraphs } from "./typed-text.js";
import { HAS_CHANGED } from "./word-lists.js";

/** A lesson that nobody asked to have remembered. */
export interface Inferred {
  proposal: ProposalOf<"memory">;
  likelihood: number;
}

/** Said outside any project, a statement would be handed to every agent, so at best it is put to the user. */
const HOMELESS_PENALTY = 0.55;
const ANNOUNCES_SEVERAL = /\b(?:two|three|few|couple of) (?:\w+ )?(?:things|rules)|\b(?:both|these|they)\b|[两三几][件点条个]/i;

/** Corrections, rules, decisions and facts in one of the user's turns, in their own words. */
export function statedLessons(
  { path, turns, repository }: ArchivedConversation,
  at: number,
  isTaken: (sentence: string) => boolean,
): Inferred[] {
  const { id, text: turn } = turns[at]!;
  const exchange = exchangeAt(turns, at);
  return typedParagraphs(turn)
    .flatMap((paragraph) => passagesIn(paragraph, isTaken))
    .flatMap((passage) => {
      const isGeneral = holdsEverywhere(passage.text) || isWidened(passage);
      const fitted = likelihoodOf(cuesOf(passage, exchange));
      const likelihood = repository || isGeneral ? fitted : fitted - HOMELESS_PENALTY;
      // Missing a change leaves a stale memory in force, which is worse than one question too many.
      if (likelihood < LIKELIHOOD.worthAsking / (HAS_CHANGED.test(passage.text) ? 2 : 1)) return [];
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

/** "Two things, for every project." widens all that follows it. */
function isWidened({ text, before, after }: Passage): boolean {
  const widens = (sentence: string) => saysEverywhere(sentence) && ANNOUNCES_SEVERAL.test(sentence);
  return !SAYS_HERE.test(text) && [...sentencesIn(before), ...sentencesIn(after)].some(widens);
}
