import { planSavedRun, savedRun } from "../../core/skills/saved-run.js";
import { defineChange } from "../../kernel/writes/change-type.js";
import type { ReadTemplate } from "../vault/index.js";
import { installInput } from "./api.js";
import { planInstall } from "./install.js";
import { guardianMessages } from "./messages.js";

export const installChange = (readTemplate: ReadTemplate) =>
  defineChange({
    action: "guardian",
    input: installInput,
    plan: (context, input) => planInstall(context, input, readTemplate),
    describe: ({ repository }) => guardianMessages.installing({ repository }),
  });

export const styleNoteChange = defineChange({
  action: "style-check",
  input: savedRun,
  plan: planSavedRun,
  describe: ({ name }) => guardianMessages.savingCheck({ name }),
});
