import type { ArchivedConversation } from "../../../../core/conversations/read-archived.js";
import { literalsIn } from "../../../../core/gate/literals.js";
import type { ProposalOf } from "../../../../core/gate/proposal.js";
import { overturns, withoutNumbers } from "../../../../core/gate/wording.js";
import type { Memory } from "../../../../core/memory/memories.js";
import { wholeTermsOf } from "../../../../core/recall/terms.js";
import { unescaped } from "../../../../core/safety/inert-markdown.js";
import { hasCjk } from "../../../../core/text/script.js";
import { exchangeAt } from "./likelihood.js";
import { HAS_CHANGED, plainOf } from "./word-lists.js";

type Lesson = ProposalOf<"memory">;

/** Words that any two rules may share. */
const COMMONPLACE = new Set(
  wholeTermsOf(
    `always never only every everything anything nothing use go goes get keep need must want now new old one two don dont
     doesn isn won out up off per still like make thing time way repo project instead please stay put 以后 一律 不要 现在 项目 仓库
     统一 都是 必须 不能 咱们 所有 这边 已经 之前`,
  ),
);
const SOLVED_ERROR = /^If `.+` fails with `/;

const subjectOf = (text: string) =>
  new Set(wholeTermsOf(withoutNumbers(text).replace(/\b\w+days?\b|周[一二三四五六日]/gi, " ")).filter((term) => !COMMONPLACE.has(term)));

/** A Chinese word of two characters is one term, but so is each pair that spans two words, so a pair counts for less. */
const weightOf = (terms: string[]) => terms.reduce((sum, term) => sum + (hasCjk(term) ? 0.7 : 1), 0);

/**
 * How surely `newer` takes the place of `older`, where 1 is enough. `recalled` is what the assistant had just said, which
 * names the old way when the user does not.
 */
function reversal(newer: string, older: string, recalled = "", lead = ""): number {
  if (overturns(newer, older)) return Infinity;
  if (SOLVED_ERROR.test(older) || SOLVED_ERROR.test(newer) || !HAS_CHANGED.test(plainOf(`${lead} ${newer}`))) return 0;
  const [now, then, echoed] = [subjectOf(newer), [...subjectOf(older)], subjectOf(recalled)];
  const shared = weightOf(then.filter((term) => now.has(term)));
  const viaAssistant = weightOf(then.filter((term) => !now.has(term) && echoed.has(term)));
  const [values, oldValues] = [literalsIn(newer), literalsIn(older)];
  const hasNewValue = oldValues.length > 0 && values.some((value) => !oldValues.includes(value));
  const namesOldValue = oldValues.some((value) => literalsIn(`${newer} ${recalled}`).includes(value));
  const isMost = shared >= weightOf(then) / 2;
  return shared === 0 ? 0 : (shared + Math.min(1, viaAssistant) + Number(hasNewValue || isMost) + Number(namesOldValue) / 2) / 2;
}

/** Sets the memory that a lesson replaces. Returns nothing if a later memory has already reversed the lesson. */
export function placedAmong(memories: Memory[], lesson: Lesson, { turns }: ArchivedConversation): Lesson | undefined {
  const at = turns.findIndex(({ id }) => id === lesson.evidence[0]?.block);
  const { id, time, text: turn } = turns[at]!;
  const day = time.slice(0, 10);
  // One project's exception does not end a rule that holds everywhere.
  const rivals = memories
    .filter(({ under, project, origin }) => under === "" && !project === !lesson.project && !origin?.includes(`#^${id}`))
    .map((memory) => ({ memory, text: unescaped(memory.text), isLater: (memory.date ?? "") > day }));
  if (rivals.some(({ text, isLater }) => isLater && reversal(text, lesson.text) >= 1)) return undefined;

  const lead = turn.slice(0, Math.max(0, turn.indexOf(lesson.text))).slice(-60);
  const [best, second] = rivals
    .filter(({ isLater }) => !isLater)
    .map((rival) => ({ ...rival, strength: reversal(lesson.text, rival.text, exchangeAt(turns, at).prompted, lead) }))
    .sort((a, b) => b.strength - a.strength);
  if (!best || best.strength < 1 || best.strength === second?.strength) return lesson;
  return { ...lesson, replaces: { id: best.memory.id, text: best.memory.text } };
}
