import type { Command } from "commander";
import type { Language } from "../../../core/i18n.js";
import { formatChange, formatDiff } from "../../../node/cli/layout.js";
import { colours, inert } from "../../../node/cli/terminal.js";
import type { Output } from "../../api.js";
import type { Cli } from "../../cli.js";
import { tidyMessages } from "../messages.js";

export function addTidyCommands(program: Command, context: () => Cli): void {
  const tidy = program
    .command("tidy")
    .description("list broken links, missing links, duplicates and skills that need attention; it changes nothing")
    .option("--limit <n>", "list at most this many (default: 20)")
    .action((options: object) => context().show("tidy", options, (reply) => formatFindings(reply, context().language)));
  tidy
    .command("apply <id>")
    .description("make a finding's fix, as one change that you can undo")
    .action((id: string) => context().show("tidy/apply", { id }, formatChange));
  tidy
    .command("dismiss <id>")
    .description("stop showing a finding, on every device")
    .action((id: string) => context().show("tidy/dismiss", { id }, formatChange));
}

function formatFindings({ findings, more }: Output<"tidy">, language: Language): string {
  if (findings.length === 0) return tidyMessages.allTidy()[language];
  const blocks = findings.map(({ id, title, why, fix, preview }) => {
    const details = [
      inert(why),
      ...(preview ? [formatDiff(preview)] : []),
      inert(tidyMessages.fixLabel({ fix })[language]),
    ];
    return `${colours.dim(id)}  ${colours.bold(inert(title))}\n${details.join("\n").replace(/^/gm, "  ")}`;
  });
  const total = String(findings.length + more);
  const hints = [...(more > 0 ? [tidyMessages.more({ count: more, total })] : []), tidyMessages.howToAct()];
  return [...blocks, colours.dim(hints.map((hint) => hint[language]).join("\n"))].join("\n\n");
}
