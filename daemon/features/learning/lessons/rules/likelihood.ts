import type { ArchivedTurn } from "../../../../core/conversations/read-archived.js";
import { TRACE_MARK } from "../../../../core/conversations/write-turns.js";
import type { Exchange } from "./cues.js";
import { tracedCalls } from "./traced-calls.js";
import weights from "./weights.json";

export const LIKELIHOOD = { sure: 0.6, worthAsking: 0.3 };
/** Only this much of the assistant's turns is looked at: the end of the one before, and the start of the one after. */
const NEAR_LENGTH = 400;

/** How likely a passage with these cues is to be a lesson. `test/bench/lessons/fit.js` fits the weights. */
export function likelihoodOf(cues: string[], fitted: Record<string, number> = weights): number {
  return 1 / (1 + Math.exp(-cues.reduce((sum, cue) => sum + (fitted[cue] ?? 0), 0)));
}

/** These are lessons however short they are: "no, use pnpm", "别用默认导出", "prs target develop", "moved to Thursdays". */
const PLAIN_FORMS = [
  ["namesTool", "objects"],
  ["namesTool", "forbids"],
  ["bareSubject", "belongs", "noArticle"],
  ["hasChanged", "schedule"],
];
const NOT_PLAIN = ["pointsAt", "trouble", "code", "plan", "self", "impression", "actsOnIt", "opening"];

export function judge(cues: string[]): number {
  const has = (cue: string) => cues.includes(cue);
  const isPlain = PLAIN_FORMS.some((form) => form.every(has)) && !NOT_PLAIN.some(has);
  return Math.max(likelihoodOf(cues), isPlain ? LIKELIHOOD.sure : 0);
}

export const proseOf = ({ text }: ArchivedTurn) =>
  text
    .split("\n")
    .filter((line) => !line.startsWith(TRACE_MARK))
    .join("\n")
    .trim();

export function exchangeAt(turns: ArchivedTurn[], at: number): Exchange {
  const assistantsWords = (step: number) => {
    for (let near = at + step; turns[near]?.role === "assistant"; near += step) {
      const prose = proseOf(turns[near]!);
      if (prose) return prose;
    }
    return "";
  };
  return {
    isOpening: at === 0,
    prompted: assistantsWords(-1).slice(-NEAR_LENGTH),
    commands: tracedCalls(turns.slice(Math.max(0, at - 1), at)).at(-1)?.input ?? "",
    answer: assistantsWords(1).slice(0, NEAR_LENGTH),
  };
}
