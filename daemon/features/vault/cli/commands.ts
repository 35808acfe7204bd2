import type { Command } from "commander";
import { LIMITS } from "../../../core/limits.js";
import { ROUTES } from "../../../core/recall/routes.js";
import { KINDS } from "../../../core/vault/layout.js";
import { formatChange } from "../../../node/cli/layout.js";
import { commaSeparated, repeated } from "../../../node/cli/option-values.js";
import { UsageError } from "../../../node/cli/usage-error.js";
import type { Cli } from "../../cli.js";
import { formatAnswer } from "./format-answer.js";
import { formatLinks, formatLog, formatRecall } from "./format.js";
import { addMemoryCommands, projectField, type ProjectOption } from "./memory-commands.js";
import { vaultCliMessages } from "./messages.js";

interface SearchOptions {
  limit?: number;
  routes?: string[];
  exclude?: string[];
  kind?: string[];
  folder?: string[];
  tag?: string[];
  since?: string;
  until?: string;
}

interface RecallOptions extends SearchOptions {
  draft?: string;
  deep?: boolean;
}

export function addVaultCommands(program: Command, context: () => Cli): void {
  addReadingCommands(program, context);
  addWritingCommands(program, context);
  addMemoryCommands(program, context);
}

function addReadingCommands(program: Command, context: () => Cli): void {
  const recallCommand = program
    .command("recall [text...]")
    .description("find passages for a question, a topic or a draft (- reads standard input)")
    .option("--draft <file>", "find material for this draft, leaving the draft itself out")
    .option("--deep", "have the connected model reword the search and judge the passages")
    .option("--limit <n>", "how many passages (default: 8, or up to 12 for a draft)", Number)
    .action((words: string[], options: RecallOptions) => recall(context(), words, options));
  const askCommand = program
    .command("ask <question...>")
    .description("answer a question from the vault, with a source for each sentence (- reads standard input)")
    .option("--limit <n>", "how many passages the model reads (default: 12, at most 40)", Number)
    .action((words: string[], options: SearchOptions) => ask(context(), words, options));
  for (const command of [recallCommand, askCommand]) addFilters(command);
  program
    .command("links <path>")
    .description("show a note's links, backlinks and tags")
    .action((path: string) => context().show("links", { path: context().pathArgument(path) }, formatLinks));
  program
    .command("log [path]")
    .description("list changes, newest first")
    .option("--limit <n>", "how many (default: 50)", Number)
    .action(async (path: string | undefined, options: { limit?: number }) => {
      await context().show("log", { ...options, path: path && context().pathArgument(path) }, formatLog);
    });
}

function addFilters(command: Command): void {
  command
    .option("--routes <list>", `any of ${ROUTES.join(",")} (default: all)`, commaSeparated)
    .option("--exclude <path>", "leave out a note or folder; can be repeated", repeated)
    .option("--kind <list>", `only these of ${KINDS.join(",")}`, commaSeparated)
    .option("--folder <path>", "only this folder; can be repeated", repeated)
    .option("--tag <list>", "only notes with one of these tags", commaSeparated)
    .option("--since <date>", "only from this day on, as YYYY-MM-DD")
    .option("--until <date>", "only up to this day, as YYYY-MM-DD");
}

/** Turns the options that `recall` and `ask` share into the fields of a request. */
function searchFields(cli: Cli, { kind, folder, tag, exclude = [], ...rest }: SearchOptions) {
  return {
    ...rest,
    exclude: exclude.map((each) => cli.pathArgument(each)),
    kinds: kind,
    folders: folder?.map((each) => cli.pathArgument(each)),
    tags: tag,
    language: cli.language,
  };
}

async function ask(cli: Cli, words: string[], options: SearchOptions): Promise<void> {
  const question = await cli.textArgument(words);
  const request = { ...searchFields(cli, options), question };
  await cli.show("ask", request, (reply) => formatAnswer(reply, question, cli.vault.root));
}

async function recall(cli: Cli, words: string[], { draft, ...options }: RecallOptions): Promise<void> {
  if ((draft === undefined) === (words.length === 0)) {
    throw new UsageError(vaultCliMessages.textOrDraft());
  }
  const { text: query, path } =
    draft === undefined ? { text: await cli.textArgument(words), path: undefined } : cli.readDraft(draft);
  if (draft !== undefined && query.trim() === "") {
    throw new UsageError(vaultCliMessages.emptyDraft({ draft }));
  }
  const fields = searchFields(cli, options);
  const request = {
    ...fields,
    // Only the start of a long text is searched. One extra character makes the reply say so.
    query: query.slice(0, LIMITS.queryCharacters + 1),
    ...(draft !== undefined && { draft: true }),
    exclude: [...fields.exclude, ...(path ? [withoutDots(path)] : [])],
  };
  await cli.show("recall", request, (reply) => formatRecall(reply, query, cli.vault.root));
}

/** A request may not name a hidden file, but a deep search must still learn that the draft is in a private folder. */
const withoutDots = (path: string) => path.replace(/(^|\/)\./g, "$1_");

function addWritingCommands(program: Command, context: () => Cli): void {
  program
    .command("capture <text...>")
    .description(
      "keep a thought word for word, or the article at a web address, filed and linked (- reads standard input)",
    )
    .option("--topic <name>", "file it under this topic, making the topic if it is new")
    .action(async (words: string[], options: object) =>
      context().show("capture", { ...options, text: await context().textArgument(words) }, formatChange),
    );
  program
    .command("remember <text...>")
    .description("add a memory (- reads standard input)")
    .option("--user", "it is about you, so it goes in USER.md")
    .option("--topic <name>", "put it straight into this long-term note")
    .option("--project <dir>", "it holds only in the project that this folder belongs to")
    .action(async (words: string[], options: ProjectOption) => {
      const text = await context().textArgument(words);
      await context().show("remember", { ...options, ...projectField(context(), options), text }, formatChange);
    });
  program
    .command("forget <id>")
    .description("remove a memory, by the id after its ^")
    .action((id: string) => context().show("forget", { id }, formatChange));
  program
    .command("undo <id>")
    .description("take a change back, keeping later edits")
    .action((id: string) => context().show("undo", { id }, formatChange));
}
