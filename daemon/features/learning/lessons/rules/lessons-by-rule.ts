import type { ArchivedConversation } from "../../../../core/conversations/read-archived.js";
import type { Proposal } from "../../../../core/gate/proposal.js";
import type { Skill } from "../../../../core/skills/skill-store.js";
import { explicitLessons } from "../explicit.js";
import { exchangeAt, LIKELIHOOD } from "./likelihood.js";
import { isLaughedAt } from "./not-lessons.js";
import type { Lesson } from "./place-lesson.js";
import { isSmallTalk } from "./small-talk.js";
import { solvedErrors } from "./solved-errors.js";
import { announcesChange, type Inferred, statedLessons } from "./stated-lessons.js";

/** What one conversation may add unasked. A conversation that seems to teach more is probably a specification. */
const BUDGET = { memory: 8, review: 3 };

/** Everything that can be learned with no model from the turns that start at `from`, in the order in which it was said. */
export function lessonsByRule(
  conversation: ArchivedConversation,
  from: number,
  skills: Skill[],
): (Proposal | Lesson)[] {
  const solved = solvedErrors(conversation);
  const isWork = !isSmallTalk(conversation.turns);
  const byTurn = conversation.turns.map((turn, at) => {
    const explicit = explicitLessons(conversation, [turn], skills).map((each) =>
      // In a chat, "remember, every step counts" is encouragement, and a request that got a laugh may be a joke.
      each.kind === "memory" &&
      ((each.type === "fact" && !isWork) || isLaughedAt(exchangeAt(conversation.turns, at).answer))
        ? { ...each, isDoubtful: true }
        : each,
    );
    const quotes = explicit.flatMap(({ evidence }) => evidence.map(({ quote }) => quote));
    const isTaken = (sentence: string) => quotes.some((quote) => quote.includes(sentence) || sentence.includes(quote));
    const inferred = turn.role === "user" && isWork ? statedLessons(conversation, at, isTaken) : (solved.get(at) ?? []);
    return { explicit, inferred };
  });
  // A conversation is learned from as it grows, so its earlier turns have had the first call on the budget.
  const ranked = [byTurn.slice(0, from), byTurn.slice(from)].flatMap((part) =>
    part.flatMap(({ inferred }) => inferred).sort((a, b) => b.likelihood - a.likelihood),
  );
  const sure = ranked.filter(({ likelihood }) => likelihood >= LIKELIHOOD.sure).slice(0, BUDGET.memory);
  const doubtful = ranked
    .filter((each) => !sure.includes(each) && each.likelihood >= LIKELIHOOD.worthAsking)
    .slice(0, BUDGET.review);
  const afforded = (each: Inferred): Lesson | [] => {
    if (sure.includes(each)) return each.proposal;
    if (doubtful.includes(each)) return { ...each.proposal, isDoubtful: true };
    // Missing a change would leave a stale memory in force, so no budget holds one back.
    return announcesChange(each.proposal.text) ? { ...each.proposal, isDoubtful: true, isOnlyChange: true } : [];
  };
  return byTurn.slice(from).flatMap(({ explicit, inferred }) => [...explicit, ...inferred.flatMap(afforded)]);
}
