import { detailOf } from "../../../core/errors.js";
import { english, render } from "../../../core/i18n.js";
import { describeSkill } from "../../../core/skills/describe.js";
import { excerpt } from "../../../core/text/script.js";
import { noteNameOf } from "../../../core/vault/paths.js";
import { requireRunning } from "../../../kernel/stopping.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { digestText, outputText } from "../../gateway/index.js";
import type { ChatDeps } from "../deps.js";
import { buttons, chatMessages as messages } from "../messages.js";
import { namesPrivateTopic } from "../shown-text.js";
import { type ActionOf, type Outcome, say, type Task } from "../task.js";
import { keepButton } from "./search.js";

const PARAMETER = /^\s*([a-z][\w-]*)=(?:"([^"]*)"|(\S+))/i;

export async function openSkills(view: VaultView) {
  return (await view.skills().all()).filter(({ state, path }) => state !== "archived" && !view.policy.isPrivate(path));
}

export async function listSkills({ openView }: ChatDeps): Promise<Outcome> {
  const lines = (await openSkills(openView())).map(
    (skill) => `/run ${skill.name}\n${excerpt(describeSkill(skill, new Map()).description, 100)}`,
  );
  return say(lines.join("\n\n") || messages.noSkills());
}

/** Words such as `repo=a/b` at the start of the text fill the skill's parameters. */
function inputFrom(given: string) {
  const parameters: Record<string, string> = {};
  let text = given;
  for (let found; (found = PARAMETER.exec(text)); text = text.slice(found[0].length)) {
    parameters[found[1]!] = found[2] ?? found[3]!;
  }
  return { parameters, ...(text.trim() !== "" && { text: text.trim() }) };
}

/** A run costs money and may write, so one that was cut short is repeated only if the owner says so. */
export async function runSkill(deps: ChatDeps, task: Task, action: ActionOf<"run">, onStart: () => void) {
  const { name, text: given, typed } = action;
  const view = deps.openView();
  const keep = given === "" ? [] : [keepButton(typed)];
  if (task.tries > 1) return say(messages.runInterrupted({ name }), { label: buttons.runAgain(), action }, ...keep);
  const skill = (await openSkills(view)).find((each) => each.name === name);
  if (!skill) return say(messages.unknownSkill({ name }), keepButton(typed));
  try {
    if (!deps.models.connection()) return say(messages.needsModel(), ...keep);
    onStart();
    const { text, learned, notices } = await deps.skills.operations["skill/run"]({ name, ...inputFrom(given) });
    await view.followPrivate();
    const remarks = [...learned.map(({ summary }) => summary), ...notices]
      .filter((each) => !namesPrivateTopic(view, english(each)))
      .map((each) => render(each, task.language));
    const output = await outputText(view, { name, text: render(text, task.language) });
    return { replies: [{ text: [output, ...remarks].join("\n\n"), choices: keep, sources: [skill.path] }] };
  } catch (error) {
    requireRunning(deps.stopping);
    return say(detailOf(error), ...keep);
  }
}

export async function showDigest({ feeds }: ChatDeps, { language }: Task): Promise<Outcome> {
  const { path, items, words } = await feeds.latestDigest(language);
  if (path === undefined) return say(messages.noDigest());
  return { replies: [{ text: `${noteNameOf(path)}\n\n${digestText(items, words)}`, sources: [path] }] };
}
