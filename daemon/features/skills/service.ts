import type { Message } from "../../core/i18n.js";
import type { ChangeReply } from "../../core/schemas.js";
import type { SavedRun } from "../../core/skills/saved-run.js";
import type { Skill } from "../../core/skills/skill-store.js";
import type { Use } from "../../core/skills/uses.js";
import type { VaultPath } from "../../core/vault/paths.js";
import type { Finding } from "../../kernel/finding.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { Input } from "../api.js";

export type Occasion = Pick<SavedRun, "name" | "path" | "trigger">;

export interface Delivery {
  /** What a webhook sent. */
  payload: string | undefined;
  /** The event's field for each parameter that the owner has mapped, as in `{ number: "pull_request.number" }`. */
  mapped: Record<string, string> | undefined;
}

/** What later features may ask of skills. A feature names the members that it uses with `Pick`. */
export interface SkillsService {
  /** Every device's uses, by each skill's present name. */
  uses(): Promise<Map<string, Use[]>>;
  /** The skills that got worse, overlap or go unused, whoever wrote them. It changes nothing and needs no model. */
  findings(): Promise<Finding[]>;
  /** Counts an agent's use just now, which also wakes a skill that was stale or archived. */
  countUse(skill: Skill, agent: string): Promise<void>;
  /** Counts an agent's feedback against the skill's present wording. It does not change the skill. */
  countFeedback(input: Input<"skill/feedback">, agent: string): Promise<ChangeReply>;
  /** A note's text as a model or an agent may see it. It throws for a note that is private or not indexed. */
  readNote(view: VaultView, given: string): Promise<{ path: VaultPath; text: string }>;
  /** What the owner must trust on this device before the skill may reach outside. */
  holdsOn(skill: Skill): Promise<Message[]>;
  /** Runs a skill with nobody watching, and leaves a note however it ends. A run that is `waiting` must be asked for again. */
  runUnattended(
    occasion: Occasion,
    key: string,
    payload?: string,
    mapped?: Delivery["mapped"],
  ): Promise<"waiting" | "ended">;
}
