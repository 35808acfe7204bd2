import * as z from "zod";
import { MEMORY_SUBJECT } from "../../../core/changes/plan.js";
import type { PastLesson } from "../../../core/gate/context.js";
import { comparable } from "../../../core/gate/wording.js";
import { TOLD_DIRECTLY } from "../../../core/memory/entry.js";
import { memoryIdOf } from "../../../core/memory/remember.js";
import { unescaped } from "../../../core/safety/inert-markdown.js";
import { type ConversationChunk, turnsOf } from "./conversation-chunk.js";
import type { ExistingKnowledge } from "./existing-knowledge.js";

export const retraction = z.object({ change: z.string(), reason: z.string() });
export type Retraction = z.infer<typeof retraction>;

export interface RuleLesson extends PastLesson {
  /** The turn that it cites. */
  block: string;
}

/**
 * What was learned from these turns before a model read them, whether it is a memory or waits for review. A lesson that
 * the user has since accepted, edited, moved or told again is their own, and is left out.
 */
export function ruleLessonsOf(chunk: ConversationChunk, known: ExistingKnowledge): RuleLesson[] {
  const isUntouched = ({ change, text }: PastLesson) =>
    known.memories.some(
      (memory) =>
        memory.id === memoryIdOf(change) &&
        memory.origin?.endsWith("]]") &&
        !memory.origin.startsWith(TOLD_DIRECTLY) &&
        comparable(unescaped(memory.text)) === comparable(text),
    );
  return known.lessons.flatMap((lesson) => {
    const { subject, evidence = "", state, change, isTold, isAccepted } = lesson;
    const turn = subject === MEMORY_SUBJECT && turnsOf(chunk).find(({ id }) => evidence.includes(`#^${id}]]`));
    if (!turn || isTold || isAccepted) return [];
    const isOpen = state === "proposed" ? known.waiting?.includes(change) : isUntouched(lesson);
    return isOpen ? { ...lesson, block: turn.id } : [];
  });
}
