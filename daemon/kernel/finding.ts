import type { DisplayText } from "../core/i18n.js";
import type { ChangeReply } from "../core/schemas.js";
import type { VaultPath } from "../core/vault/paths.js";

export const FINDING_KINDS = [
  "broken-link",
  "worse-skill",
  "skill-update",
  "duplicate",
  "overlapping-skills",
  "unlinked-mention",
  "unused-skill",
] as const;

/** Something in the vault that needs the user's attention. `tidy` gathers these from the features that can tell. */
export interface Finding {
  kind: (typeof FINDING_KINDS)[number];
  /** Names what was found, in the same way on every device and every day. A dismissal holds until the key changes. */
  key: string;
  /** The files that it concerns. The first is the one to open. */
  paths: VaultPath[];
  title: DisplayText;
  /** The evidence, in a sentence or two. */
  why: DisplayText;
  /** What `apply` will do, as an order: "Archive the skill". */
  fix: DisplayText;
  /** A few lines of the fix as a unified diff, where seeing them helps the user to decide. */
  preview?: string;
  /** From 0 to 1: how much the user stands to gain. A fault is above 0.7, and a suggestion is below it. */
  worth: number;
  /** Makes the fix as one commit. */
  apply(): Promise<ChangeReply>;
}
