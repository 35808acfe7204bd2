import type { Command } from "commander";
import type { Language, Message } from "../../../core/i18n.js";
import { formatChange } from "../../../node/cli/layout.js";
import { inert } from "../../../node/cli/terminal.js";
import { UsageError } from "../../../node/cli/usage-error.js";
import type { OperationName, Output } from "../../api.js";
import type { Cli } from "../../cli.js";
import { formatCurate, formatJourney, formatLearn } from "./format.js";
import { learningCliMessages as messages } from "./messages.js";
import { addModelCommands } from "./model-commands.js";
import { runReview } from "./review.js";

interface LearnOptions {
  watch?: string;
  unwatch?: string;
  exclude?: string;
  include?: string;
  again?: boolean;
  backlog?: boolean;
  remoteIsPrivate?: boolean;
}

export function addLearningCommands(program: Command, context: () => Cli): void {
  program
    .command("learn [files...]")
    .description(
      "archive conversations and learn from them; with no file, from the Inbox, watched folders and #remember lines",
    )
    .option("--watch <folder>", "also read this folder from now on, on this device")
    .option("--unwatch <folder>", "stop reading this folder")
    .option("--exclude <folder|project>", "take in no conversations from this folder, or project of this name")
    .option("--include <folder|project>", "take that back")
    .option("--backlog", "agree to the estimated cost of the conversations that are waiting")
    .option("--remote-is-private", "confirm that the vault's git remotes are private")
    .option("--again", "also take in turns of these files that you undid or deleted before")
    .action((files: string[], options: LearnOptions) => learn(context(), files, options));
  program
    .command("curate")
    .description("age unused skills; propose merges, ways back and the settling of contradictions")
    .action(() => show(context(), "curate", formatCurate));
  const review = program
    .command("review")
    .description("go through the changes that wait for your yes or no; in a terminal, one key answers each")
    .option("--list", "only list them")
    .action(async ({ list }: { list?: boolean }) => {
      const cli = context();
      const isInteractive = process.stdin.isTTY && process.stdout.isTTY && !list && !cli.options.json;
      await runReview(cli, Boolean(isInteractive));
    });
  for (const [verb, description] of [
    ["accept", "make a proposed change"],
    ["reject", "drop a proposed change for good"],
  ] as const) {
    review
      .command(`${verb} <id>`)
      .description(description)
      .action((id: string) => context().show(`review/${verb}`, { id }, formatChange));
  }
  program
    .command("journey")
    .description("show the timeline and graph of skills and memories")
    .action(() => show(context(), "journey", formatJourney));
  addModelCommands(program, context);
}

function show<Name extends OperationName>(
  cli: Cli,
  name: Name,
  format: (reply: Output<Name>, language: Language) => string,
) {
  return cli.show(name, {}, (reply) => format(reply, cli.language));
}

async function learn(
  cli: Cli,
  given: string[],
  { watch, unwatch, exclude, include, ...options }: LearnOptions,
): Promise<void> {
  if (options.again && given.length === 0) throw new UsageError(messages.againNeedsFiles());
  const say = (message: Message) => cli.options.json || process.stdout.write(`${inert(message[cli.language])}\n`);
  if (exclude ?? include) {
    const { setExcluded } = await import("../node/watched-folders.js");
    if (include) setExcluded(cli.device, include, false);
    if (exclude) setExcluded(cli.device, exclude, true);
    say(exclude ? messages.excluded({ place: exclude }) : messages.included({ place: include! }));
  }
  if (watch ?? unwatch) {
    const { setWatched } = await import("../node/watched-folders.js");
    if (unwatch) setWatched(cli.device, cli.vault, unwatch, false);
    if (watch) setWatched(cli.device, cli.vault, watch, true);
    say(watch ? messages.watching({ folder: watch }) : messages.notWatching({ folder: unwatch! }));
  }
  const reply = await cli.ask("learn", { ...options, files: given.map((file) => cli.fileArgument(file)) });
  cli.print(reply, (shown) => formatLearn(shown, cli.language));
  if (given.length > 0 && reply.skipped.length > 0) process.exitCode = 1;
}
