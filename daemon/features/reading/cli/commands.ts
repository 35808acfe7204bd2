import type { Command } from "commander";
import type { Language } from "../../../core/i18n.js";
import { excerpt } from "../../../core/text/script.js";
import { colours, inert } from "../../../node/cli/terminal.js";
import type { Output } from "../../api.js";
import type { Cli } from "../../cli.js";
import { readingMessages } from "../messages.js";

const SHOWN_CHARACTERS = { old: 700, recent: 140 };

export function addReadingCommands(program: Command, context: () => Cli): void {
  program
    .command("resurface")
    .description("show a few forgotten notes that bear on what you wrote this week")
    .option("--limit <count>", "show at most this many (default: 3)")
    .action((options: object) => context().show("resurface", options, (reply) => format(reply, context().language)));
}

function format({ notes }: Output<"resurface">, language: Language): string {
  const shown = notes.map(({ path, heading, startLine, text, date, because }, at) => {
    const recent = { path: because.path, text: excerpt(because.text, SHOWN_CHARACTERS.recent) };
    const facts = [heading, date].filter(Boolean).join(" · ");
    return [
      `${at + 1}. ${colours.bold(inert(`${path}:${startLine}`))}  ${colours.dim(inert(facts))}`,
      `   ${inert(excerpt(text, SHOWN_CHARACTERS.old))}`,
      `   ${colours.green(`↳ ${inert(readingMessages.because(recent)[language])}`)}`,
    ].join("\n");
  });
  return shown.join("\n\n") || readingMessages.nothing()[language];
}
