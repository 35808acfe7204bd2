import type { ArchivedConversation, ArchivedTurn } from "../../../core/conversations/read-archived.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import type { SkillEvent } from "../../../core/skills/uses.js";
import { shortHash } from "../../../core/text/hash.js";
import { pitfallFor, type Proposal } from "../../../core/gate/proposal.js";
import { skillLoads } from "./skill-loads.js";
import { keyWords } from "../../../core/gate/wording.js";

/** A correction as short as "No, that's wrong" counts as a failure, but is not worth saving as a pitfall. */
const MIN_WORDS = 5;

/**
 * The only trace of a conversation in the tracked log. It tells nothing to anyone who lacks the conversation, which may
 * be kept out of git or be made private later.
 */
export const eventIdOf = (type: SkillEvent["type"], { id }: ArchivedConversation, skill: string) =>
  shortHash(type, id, skill);

/** The uses and feedback that the turns from `start` on show, and the corrections that are worth a pitfall. */
export function loadsIn(conversation: ArchivedConversation, start: number, skills: Skill[], now: Date) {
  const fresh = new Set(conversation.turns.slice(start));
  const found = { events: [] as SkillEvent[], pitfalls: [] as Proposal[] };
  for (const { skill, turn, isCounted, correction } of skillLoads(conversation, skills)) {
    const { name, version } = skill;
    const eventAt = (type: SkillEvent["type"], { time }: ArchivedTurn): SkillEvent => {
      // The archive keeps minutes, and feedback must come after the use that it is about.
      const at = Math.min(now.getTime(), (Date.parse(time) || Infinity) + (type === "feedback" ? 59_999 : 0));
      const [agent, id] = [conversation.source, eventIdOf(type, conversation, name)];
      return { type, at: new Date(at).toISOString(), skill: name, version, agent, id };
    };
    if (fresh.has(turn) && !isCounted) found.events.push(eventAt("use", turn));
    if (!correction || !fresh.has(correction.turn)) continue;
    const { words } = correction;
    found.events.push({ ...eventAt("feedback", correction.turn), outcome: "failed", comment: words });
    if (keyWords(words).size < MIN_WORDS) continue;
    const evidence = [{ path: conversation.path, block: correction.turn.id, quote: words }];
    found.pitfalls.push(pitfallFor(skill, words, evidence));
  }
  return found;
}
