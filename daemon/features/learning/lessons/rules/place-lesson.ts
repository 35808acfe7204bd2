import type { ArchivedConversation } from "../../../../core/conversations/read-archived.js";
import type { ProposalOf } from "../../../../core/gate/proposal.js";
import { overlap, overturns } from "../../../../core/gate/wording.js";
import type { Memory } from "../../../../core/memory/memories.js";
import { unescaped } from "../../../../core/safety/inert-markdown.js";
import { exchangeAt } from "./likelihood.js";
import { faultsOf } from "./not-lessons.js";
import { ENOUGH, reversal, type Setting } from "./reversals.js";
import { sentencesIn } from "./typed-text.js";
import { HAS_CHANGED } from "./word-lists.js";

/** `isOnlyChange` marks words that announce a change, and are a lesson only if they replace one. */
export type Lesson = ProposalOf<"memory"> & { isOnlyChange?: boolean };
/** A conversation, and the position of a turn in it. */
type Located = [ArchivedConversation, number];
type Locate = (turn: string) => Promise<Located | undefined>;

function settingOf(text: string, [{ turns }, at]: Located): Setting {
  const turn = turns[at]!.text;
  return { lead: turn.slice(0, Math.max(0, turn.indexOf(text))).slice(-60), prompted: exchangeAt(turns, at).prompted };
}

/** Whether a memory that was said later, but learned first, takes the lesson's place. */
async function isReversed(lesson: string, time: string, memories: Memory[], locate: Locate): Promise<boolean> {
  for (const { text: written, date = "", origin } of memories) {
    const text = unescaped(written);
    if (date < time.slice(0, 10) || !(HAS_CHANGED.test(text) || overturns(text, lesson))) continue;
    const turn = /#\^(t-\w+)/.exec(origin ?? "")?.[1];
    const source = turn ? await locate(turn) : undefined;
    const isLater = (source ? source[0].turns[source[1]]!.time : date) > time;
    if (isLater && reversal(text, lesson, source && settingOf(text, source)) >= ENOUGH) return true;
  }
  return false;
}

/** Sets the memory that a lesson replaces. Returns nothing if the lesson is not worth proposing among these memories. */
export async function placedAmong(
  memories: Memory[],
  { isOnlyChange, ...lesson }: Lesson,
  conversation: ArchivedConversation,
  locate: Locate,
): Promise<ProposalOf<"memory"> | undefined> {
  const at = conversation.turns.findIndex(({ id }) => id === lesson.evidence[0]?.block);
  const { id, time, text: turn } = conversation.turns[at]!;
  // One project's exception does not end a rule that holds everywhere.
  const rivals = memories.filter(({ under, project }) => under === "" && !project === !lesson.project);
  if (await isReversed(lesson.text, time, rivals, locate)) return undefined;

  const setting = settingOf(lesson.text, [conversation, at]);
  const [best, second] = rivals
    .filter(
      ({ date = "", text, origin }) => date <= time && (!origin?.includes(`#^${id}`) || overturns(lesson.text, text)),
    )
    .map((memory) => ({ memory, strength: reversal(lesson.text, unescaped(memory.text), setting) }))
    .sort((a, b) => b.strength - a.strength);
  if (!best || best.strength < ENOUGH || best.strength === second?.strength) return isOnlyChange ? undefined : lesson;

  // That it announces the end of a known lesson is the best sign that it is one too.
  const isPlain = HAS_CHANGED.test(lesson.text) && faultsOf(lesson.text).length === 0;
  const isDoubtful = lesson.isDoubtful && !(isPlain && (!isOnlyChange || best.strength > ENOUGH + 1));
  const old = best.memory.text;
  const placed = { ...lesson, isDoubtful, replaces: { id: best.memory.id, text: old } };
  if (overlap(old, turn) > 0) return placed;
  // Only the assistant named the old way, so its words are cited to show the gate that the two are related.
  const [quote = ""] = sentencesIn(setting.prompted).sort((a, b) => overlap(old, b) - overlap(old, a));
  return { ...placed, type: "preference", evidence: [...lesson.evidence, { path: conversation.path, quote }] };
}
