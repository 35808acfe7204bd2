import type { Command } from "commander";
import { translate } from "../../../node/cli/language.js";
import { formatChange } from "../../../node/cli/layout.js";
import { colours, inert } from "../../../node/cli/terminal.js";
import { UsageError } from "../../../node/cli/usage-error.js";
import type { Output } from "../../api.js";
import type { Cli } from "../../cli.js";
import { vaultCliMessages } from "./messages.js";

export interface ProjectOption {
  project?: string;
}

/** A folder gets its full path, because the daemon runs in another. Anything else is taken as a project's name. */
export const projectField = (cli: Cli, { project }: ProjectOption) =>
  project === undefined ? {} : { project: cli.noteArgument(project) };

export function addMemoryCommands(program: Command, context: () => Cli): void {
  const memory = program.command("memory").description("list, reword and move memories");
  memory
    .command("list")
    .description("list memories by project")
    .option("--project <dir>", "only what holds in the project that this folder belongs to")
    .action((options: ProjectOption) =>
      context().show("memory/list", projectField(context(), options), formatMemories),
    );
  memory
    .command("edit <id> <text...>")
    .description("reword a memory, keeping its evidence (- reads standard input)")
    .action(async (id: string, words: string[]) =>
      context().show("memory/edit", { id, text: await context().textArgument(words) }, formatChange),
    );
  memory
    .command("move <id>")
    .description("change where a memory holds")
    .option("--project <dir>", "only in the project that this folder belongs to")
    .option("--everywhere", "in every project")
    .action((id: string, options: ProjectOption & { everywhere?: boolean }) => {
      if ((options.project === undefined) === !options.everywhere) throw new UsageError(vaultCliMessages.whereTo());
      return context().show("memory/move", { id, ...projectField(context(), options) }, formatChange);
    });
}

function formatMemories({ memories }: Output<"memory/list">): string {
  const names = [...new Set(memories.map(({ project = "" }) => project))].sort();
  const groups = names.map((name) => {
    const title = name ? vaultCliMessages.inProject({ name: inert(name) }) : vaultCliMessages.everywhere();
    const lines = memories
      .filter(({ project = "" }) => project === name)
      .map(({ id, text, under, date }) => {
        const words = inert(under ? `${under} › ${text}` : text).replaceAll("\n", "\n    ");
        return `  ${colours.dim(id)}  ${words}${date && colours.dim(` (${date})`)}`;
      });
    return [colours.bold(translate(title)), ...lines].join("\n");
  });
  return groups.join("\n\n") || translate(vaultCliMessages.noMemories());
}
