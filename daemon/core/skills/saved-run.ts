import * as z from "zod";
import type { Plan, Planning } from "../changes/plan.js";
import { localDateTime, timeForName } from "../notes/dates.js";
import { writeProperties } from "../notes/properties.js";
import { NotewellError } from "../errors.js";
import { inertMarkdown } from "../safety/inert-markdown.js";
import { asLiteral } from "../safety/literal.js";
import { asCodeBlock } from "../text/code-spans.js";
import { wordForShell } from "../text/shell.js";
import type { Layout } from "../vault/layout.js";
import { safeFileName, type VaultPath } from "../vault/paths.js";
import { isPrivate } from "../vault/private-folders.js";
import type { Settings } from "../vault/settings.js";
import { skillFileMessages } from "./messages.js";
import type { Skill } from "./skill-store.js";
import { linkToSkill } from "./skill.js";

export const savedRun = z.object({
  name: z.string(),
  path: z.string(),
  trigger: z.enum(["schedule", "webhook", "command"]),
  state: z.enum(["done", "no-model", "failed"]),
  /** A model's answer has already been passed through `inertMarkdown`. */
  text: z.string(),
  /** The webhook's payload, if it is not saved anywhere else. */
  sent: z.string().optional(),
});
export type SavedRun = z.infer<typeof savedRun>;

/**
 * The path of a run's output. It is the same on every device, so that each can see whether the run has already
 * happened.
 */
export function pathOfRun({ output }: Layout, skill: string, at: Date, mark = ""): VaultPath {
  const name = `${timeForName(at)} ${safeFileName(skill)} ${mark}`.trim();
  return `${output}/${name}.md`;
}

export function requireUnattended({ name, state, path }: Skill, settings: Settings): void {
  if (state === "archived") {
    throw new NotewellError("conflict", skillFileMessages.restoreFirst({ name, argument: wordForShell(name) }));
  }
  if (isPrivate(settings, path)) {
    throw new NotewellError("forbidden", skillFileMessages.private({ name }));
  }
}

const BODIES = {
  done: (text: string) => text,
  "no-model": (text: string) =>
    `No model is connected, so this is ready to paste into any chat.\n\n${inertMarkdown(asCodeBlock(text, "text"))}`,
  failed: (text: string) => `> [!failure] The run failed\n> ${asLiteral(text)}`,
};

export async function planSavedRun(
  { overlay, date }: Planning,
  { name, path: wanted, trigger, state, text, sent }: SavedRun,
): Promise<Plan> {
  let path = wanted;
  for (let attempt = 2; await overlay.bytes(path); attempt++) path = wanted.replace(/\.md$/, ` ${attempt}.md`);
  // A prompt only repeats other notes, so it is marked as help, which keeps it out of recall. It may
  // hold a webhook's words, and a failure a server's, so nothing is learned from those either.
  const notewell = state === "done" ? "untrusted" : ["help", "untrusted"];
  const properties = writeProperties({ date: localDateTime(date), skill: linkToSkill(name), trigger, notewell });
  const kept = sent === undefined ? "" : `\nThis was sent:\n\n${inertMarkdown(asCodeBlock(sent, "text"))}\n`;
  await overlay.write(path, `${properties}${BODIES[state](text).trimEnd()}\n${kept}`);
  const occasion = { schedule: " on its schedule", webhook: " for a webhook", command: "" }[trigger];
  return {
    summary: `Run ${name}${occasion}${state === "failed" ? ", which failed" : ""}`,
    message: skillFileMessages.saved({ path }),
  };
}
