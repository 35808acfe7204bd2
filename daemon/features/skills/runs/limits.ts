import { NotewellError } from "../../../core/errors.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import { FIELDS } from "../../../core/skills/skill.js";
import { runMessages } from "./messages.js";

const USUAL = { tokens: 60_000, seconds: 120, rounds: 10 };
const MAX = { seconds: 3600, rounds: 100 };
/** What skills in the Hermes style call `metadata.max-seconds`. */
const DURATION = "max_duration_seconds";

export type Limits = typeof USUAL;

export function limitsOf(
  { name, metadata, properties }: Skill,
  given: { maxTokens?: number | undefined; maxSeconds?: number | undefined } = {},
): Limits {
  const numberIn = (field: string, written: unknown) => {
    if (written === undefined) return undefined;
    const digits = typeof written === "string" ? written.replace(/[,_]/g, "") : "";
    if (/^[1-9]\d*$/.test(digits)) return Number(digits);
    throw new NotewellError("invalid", runMessages.badLimit({ name, field }));
  };
  const own = (field: string) => numberIn(`metadata.${field}`, metadata.get(field));
  const seconds = given.maxSeconds ?? own(FIELDS.maxSeconds) ?? numberIn(DURATION, properties.get(DURATION));
  return {
    tokens: given.maxTokens ?? own(FIELDS.maxTokens) ?? USUAL.tokens,
    seconds: Math.min(MAX.seconds, seconds ?? USUAL.seconds),
    rounds: Math.min(MAX.rounds, own(FIELDS.maxRounds) ?? USUAL.rounds),
  };
}
