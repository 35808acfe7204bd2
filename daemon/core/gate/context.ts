import type { Lesson, Planning } from "../changes/plan.js";
import type { DisplayText, Message } from "../i18n.js";
import type { LinkResolver } from "../links/resolver.js";
import { NotewellError } from "../errors.js";
import { dangerIn } from "../safety/screen.js";
import type { Skill } from "../skills/skill-store.js";
import { gateMessages } from "./messages.js";

/** A lesson in the vault's history. `proposed`: it went to review and was never accepted. */
export interface PastLesson extends Lesson {
  change: string;
  state: "made" | "undone" | "proposed";
  /** True if the user stated it directly, so that no model has seen it. */
  isTold: boolean;
  /** True if the user accepted it in review. */
  isAccepted?: boolean;
}

/** What the gate needs to know beyond the files. */
export interface GateLookups {
  lessons(): Promise<PastLesson[]>;
  /** Every name that the skill has had, including its current one. */
  namesOf(skill: Skill): Promise<string[]>;
  isHandEdited(skill: Skill): Promise<boolean>;
  resolver(): Promise<LinkResolver>;
  /** The reason why nothing from a conversation may be committed yet, if there is one. */
  privacyHold(): Promise<DisplayText | undefined>;
}

export interface GateContext extends Planning {
  lookups: GateLookups;
}

/** Describes what an accepted proposal has written to the overlay. */
export interface Effect {
  summary: string;
  subject: string;
  /** The lesson's text. A later proposal is compared with it to detect a repeat. */
  text: string;
  /** Set if the user must approve the change first, and says why. */
  review?: DisplayText | undefined;
}

/**
 * A proposal that the gate refused. `fault`: its author could fix it. `known`: it adds nothing. `declined`: the user
 * rejected it before. `outdated`: the vault has changed since it was made.
 */
export class GateError extends NotewellError {
  constructor(
    reason: DisplayText,
    readonly kind: "fault" | "known" | "declined" | "outdated",
  ) {
    super("conflict", reason);
  }
}

export function refuse(reason: DisplayText, kind: GateError["kind"] = "fault"): never {
  throw new GateError(reason, kind);
}

export function requireSafe(...texts: string[]): void {
  for (const text of texts) {
    const danger = dangerIn(text);
    if (danger) refuse(danger);
  }
}

export function refuseRepeat({ change, state }: PastLesson, advice?: Message): never {
  const { proposedBefore, undoneBefore, removedBefore } = gateMessages;
  const reason = { proposed: proposedBefore, undone: undoneBefore, made: removedBefore }[state]({ change });
  refuse(advice ? gateMessages.clauses({ first: reason, second: advice }) : reason, "declined");
}
