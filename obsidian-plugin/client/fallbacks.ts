import type { Vault } from "obsidian";
import { Overlay } from "../../daemon/core/changes/overlay.js";
import { renderAll } from "../../daemon/core/i18n.js";
import { redact } from "../../daemon/core/safety/secrets.js";
import { describeSkill } from "../../daemon/core/skills/describe.js";
import { lintSkill } from "../../daemon/core/skills/lint.js";
import { SkillStore } from "../../daemon/core/skills/skill-store.js";
import { parametersOf } from "../../daemon/core/skills/parameters.js";
import { usesBySkill } from "../../daemon/core/skills/uses.js";
import type { Input, OperationName, Output } from "../../daemon/features/api.js";
import { filesOf } from "../platform/vault-files.js";
import { VaultRules } from "../platform/vault-rules.js";
import { language } from "../words/index.js";
import { Inbox, type InboxReply } from "./inbox.js";

/** The operations that can wait in the Inbox may answer with the note that they wrote there. */
export type Reply<Name extends OperationName> =
  Output<Name> | (Name extends "capture" | "remember" | "skill/feedback" ? InboxReply : never);

/** `sentAt` is given if a daemon got the call at that time, and never answered. */
export type Fallbacks = { [Name in OperationName]?: (input: Input<Name>, sentAt?: Date) => Promise<Reply<Name>> };

/** What the plugin can do while no engine runs, as before the set-up. */
export function createFallbacks(vault: Vault, rules: VaultRules): Fallbacks {
  const inbox = new Inbox(vault, rules);
  return {
    capture: ({ text }) => inbox.addThought(text),
    remember: ({ text, source }) => inbox.addRequest({ kind: "remember", text, source }),

    async "skill/feedback"({ name, outcome, comment = "" }, sentAt) {
      const { version } = await new SkillStore(new Overlay(filesOf(vault)), rules.layout).named(name);
      const sent = sentAt?.toISOString();
      return inbox.addRequest({ kind: "feedback", skill: name, version, sent, outcome, text: redact(comment) });
    },

    // The reply is the same as the daemon's, except that the findings lack the safety check.
    async "skill/show"({ name }) {
      const overlay = new Overlay(filesOf(vault));
      const store = new SkillStore(overlay, rules.layout);
      const skill = await store.named(name);
      const { text } = skill;
      const findings = lintSkill(skill.name, text, await store.filesOf(skill), () => undefined);
      const summary = describeSkill(skill, await usesBySkill(overlay));
      return renderAll({ ...summary, text, parameters: parametersOf(skill), findings }, language);
    },
  };
}
