import { shortHash } from "../../core/text/hash.js";
import type { Finding } from "../../kernel/finding.js";

/** An id starts with the letter of its kind, so that acting on one finding need not look for all the others. */
export const LETTERS: Record<Finding["kind"], string> = {
  "broken-link": "b",
  "unlinked-mention": "m",
  duplicate: "d",
  "skill-update": "u",
  "worse-skill": "s",
  "overlapping-skills": "s",
  "unused-skill": "s",
};

/** It is the same on every device, and reveals no note's name. */
export const idOf = ({ kind, key }: Pick<Finding, "kind" | "key">) => LETTERS[kind] + shortHash(kind, key).slice(-8);
