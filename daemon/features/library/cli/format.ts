import type { DisplayText, Rendered } from "../../../core/i18n.js";
import { labels } from "../../../node/cli/labels.js";
import { translate } from "../../../node/cli/language.js";
import { formatChange, formatDiff, section, withReasons } from "../../../node/cli/layout.js";
import { colours, inert } from "../../../node/cli/terminal.js";
import type { Output } from "../../api.js";
import type { SkillContents, SkillUpdate } from "../api.js";
import { libraryMessages } from "../messages.js";

export const say = (text: DisplayText) => inert(translate(text));

/** Nothing is cut short, since the user is agreeing to all of it. */
const listed = (title: DisplayText, lines: string[] = []) =>
  lines.length === 0
    ? []
    : [`  ${say(title)}`, ...lines.map((line) => `    ${inert(line).replaceAll("\n", "\n    ")}`)];

const formatConcerns = (concerns?: string[]) => listed(libraryMessages.concerns(), concerns).map(colours.yellow);

export function formatContents({ name, source, version = "", ...held }: Rendered<SkillContents>): string {
  return [
    `${colours.bold(inert(name))}${source ? colours.dim(`  ${say(libraryMessages.from({ source, version }))}`) : ""}`,
    `  ${inert(held.description).replace(/\s+/g, " ")}`,
    `  ${say(libraryMessages.files({ files: held.files }))}`,
    ...(held.runs.length > 0 ? listed(libraryMessages.runs(), held.runs) : [`  ${say(libraryMessages.runsNothing())}`]),
    ...formatConcerns(held.concerns),
  ].join("\n");
}

export function formatAdded(reply: Output<"skill/add">): string {
  return [
    ...reply.skills.map((skill) => `${formatContents(skill)}\n`),
    formatChange(reply),
    ...section(labels.leftOut(), withReasons(reply.skipped)),
  ].join("\n");
}

export function formatUpdate({ state, message, diff, concerns, clashes = [], change }: Rendered<SkillUpdate>): string {
  const shown = [...(diff ? [formatDiff(diff)] : []), ...formatConcerns(concerns)];
  if (change) return [...shown, formatChange({ change, state: "committed", message, paths: [] })].join("\n");
  const clash = clashes.length > 0 ? [colours.yellow(say(libraryMessages.willClash({ files: clashes })))] : [];
  return [state === "failed" ? colours.red(inert(message)) : inert(message), ...shown, ...clash].join("\n");
}
