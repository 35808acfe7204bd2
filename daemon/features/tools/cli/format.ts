import type { DisplayText, Rendered } from "../../../core/i18n.js";
import { formatDateTime } from "../../../core/notes/dates.js";
import { excerpt } from "../../../core/text/script.js";
import { translate } from "../../../node/cli/language.js";
import { colours } from "../../../node/cli/terminal.js";
import type { OutwardWrite } from "../api.js";
import type { KnownTool } from "../catalogue.js";
import { visible, visibleJson, visibleLine } from "../exact-text.js";
import { toolMessages } from "../messages.js";
import type { ListedPermission } from "../node/grants.js";
import type { ListedServer } from "../node/servers.js";
import { cliMessages as messages } from "./messages.js";

/** Much of what is printed here is a stranger's text. */
export const shown = (text: DisplayText) => visibleLine(translate(text));

const indented = (text: string) => text.replace(/^/gm, "    ");

function formatTool(tool: KnownTool, width: number, isWhole: boolean): string[] {
  const { id, name, access, was, description, annotations, inputSchema } = tool;
  const paint = { off: colours.dim, read: colours.green, write: colours.yellow }[access];
  const { readOnlyHint } = annotations;
  const hint = typeof readOnlyHint === "boolean" && shown(messages[readOnlyHint ? "saysRead" : "saysWrite"]());
  const about = [hint, !isWhole && visibleLine(excerpt(description, 60))].filter(Boolean).join(" ");
  const warning = was
    ? toolMessages.changed({ tool: id, access: was })
    : access === "read" && readOnlyHint === false && messages.readButWrites({ tool: id });
  return [
    `  ${paint(access.padEnd(5))}  ${name.padEnd(width)}  ${colours.dim(about)}`.trimEnd(),
    ...(warning ? [indented(colours.yellow(shown(warning)))] : []),
    ...(isWhole ? [indented(visible(description)), indented(visibleJson(inputSchema))] : []),
  ];
}

/** With `isWhole`, each tool is shown with all that a model would be told about it. */
export function formatServers(servers: Rendered<ListedServer>[], isWhole = false): string {
  const blocks = servers.map(({ name, source, tools, notices }) => {
    const width = Math.max(...tools.map((tool) => tool.name.length));
    return [
      `${colours.bold(name)}  ${colours.dim(visibleLine(source))}`,
      ...notices.map((notice) => colours.yellow(shown(notice))),
      ...tools.flatMap((tool) => formatTool(tool, width, isWhole)),
    ].join("\n");
  });
  return blocks.join("\n\n") || shown(messages.noServers());
}

export function formatPermission({ id, skill, tool, dailyLimit, arguments: limits, paused }: ListedPermission): string {
  const values = (allowed: string[] | "any") =>
    allowed === "any" ? translate(messages.anyValue()) : allowed.map((value) => JSON.stringify(value)).join(", ");
  return [
    `${colours.yellow(id)}  ${shown(messages.permission({ skill, tool, count: dailyLimit }))}`,
    ...Object.entries(limits).map(([name, allowed]) => indented(shown(`${name}: ${values(allowed)}`))),
    ...(paused ? [indented(colours.yellow(shown(messages.paused({ id }))))] : []),
  ].join("\n");
}

const heading = ({ id, tool, about }: OutwardWrite) =>
  `${colours.yellow(id)}  ${colours.bold(shown(tool))}${about ? `  ${shown(about)}` : ""}`;

export function formatWaiting(write: OutwardWrite): string {
  const origin = messages.origin({
    skill: write.skill,
    date: formatDateTime(write.date),
    expires: formatDateTime(write.expires),
  });
  const footer = colours.dim(`${shown(origin)} ${shown(write.message)}`);
  return [heading(write), indented(visibleJson(write.arguments)), indented(footer)].join("\n");
}

export const formatOutcome = (write: OutwardWrite) => `${heading(write)}\n${indented(shown(write.message))}`;
