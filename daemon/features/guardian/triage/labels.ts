import type { SkillFile } from "../../../core/skills/skill.js";
import { KINDS, type SEVERITIES } from "../api.js";

export type Labels = Record<(typeof KINDS)[number] | (typeof SEVERITIES)[number], string>;

/** The first four are among the labels that GitHub gives every new repository. */
export const DEFAULT_LABELS: Labels = {
  bug: "bug",
  feature: "enhancement",
  question: "question",
  invalid: "invalid",
  high: "severity: high",
  medium: "severity: medium",
  low: "severity: low",
};

/** A skill renames a label with a field such as `label-feature`. */
export function labelsOf({ metadata }: Pick<SkillFile, "metadata">): Labels {
  const named = Object.entries(DEFAULT_LABELS).map(([role, usual]) => [role, metadata.get(`label-${role}`) ?? usual]);
  return Object.fromEntries(named) as Labels;
}

/** GitHub ignores the case of a label. */
export const hasAny = (present: string[], wanted: string[]) =>
  present.some((label) => wanted.some((each) => each.toLowerCase() === label.toLowerCase()));

export const hasKind = (present: string[], labels: Labels) =>
  hasAny(
    present,
    KINDS.map((kind) => labels[kind]),
  );
