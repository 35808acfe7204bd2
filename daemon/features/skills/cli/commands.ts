import type { Command } from "commander";
import { render } from "../../../core/i18n.js";
import { formatChange, formatDiff } from "../../../node/cli/layout.js";
import { parameter } from "../../../node/cli/option-values.js";
import { inert } from "../../../node/cli/terminal.js";
import { UsageError } from "../../../node/cli/usage-error.js";
import type { Output } from "../../api.js";
import type { Cli } from "../../cli.js";
import { skillMessages } from "../messages.js";
import { formatFeedback, formatLint, formatSchedule, formatSideEffects, formatSkill, formatSkills } from "./format.js";
import { formatHistory } from "./history.js";

interface RunOptions {
  at?: string;
  note?: string;
  param?: Record<string, string>;
  maxTokens?: string;
  maxSeconds?: string;
  save?: boolean;
  review?: boolean;
}

interface CompareOptions {
  request?: string[];
  limit?: string;
}

const textIfAny = async (cli: Cli, words: string[]) => (words.length > 0 ? cli.textArgument(words) : undefined);
/** `skill history` says "Version 2", and people type v2. */
const versionOf = (given: string | undefined) => given?.replace(/^v/i, "");

export function addSkillCommands(program: Command, context: () => Cli): void {
  const skill = program.command("skill").description("learn, run and look after skills");
  addReadingCommands(skill, context);
  addRunningCommands(skill, context);
  addChangingCommands(skill, context);
}

function addReadingCommands(skill: Command, context: () => Cli): void {
  skill
    .command("list")
    .description("list the skills, with their state and record")
    .action(() => context().show("skill/list", {}, (reply) => formatSkills(reply, context().language)));
  skill
    .command("show <name>")
    .description("print a skill")
    .action((name: string) => context().show("skill/show", { name }, formatSkill));
  skill
    .command("lint [name]")
    .description("check skills against the Agent Skills format and the authoring standard")
    .action(async (name?: string) => {
      const reply = await context().ask("skill/lint", { name });
      context().print(reply, (linted) => formatLint(linted, context().language));
      if (!reply.ok) process.exitCode = 1;
    });
  skill
    .command("history <name>")
    .description("show every version, why it came about, who used it and how it fared")
    .action((name: string) => context().show("skill/history", { name }, formatHistory));
  skill
    .command("diff <name> [from] [to]")
    .description("compare two versions of its folder (default: the last two)")
    .action(async (name: string, from?: string, to?: string) => {
      const reply = await context().ask("skill/diff", { name, from: versionOf(from), to: versionOf(to) });
      context().print(
        reply,
        ({ diff }) => formatDiff(diff) || render(skillMessages.sameVersions(), context().language),
      );
    });
}

function addRunningCommands(skill: Command, context: () => Cli): void {
  const printText = (reply: Output<"skill/run">) => {
    context().print(reply, ({ text }) => inert(text.trimEnd()));
    if (!context().options.json) process.stderr.write(formatSideEffects(reply));
  };
  skill
    .command("learn [text...]")
    .description("make a skill from a conversation, a note or a description (- reads standard input)")
    .option(
      "--from <path>",
      "a note, an archived conversation or a transcript; the text then says what to take from it",
    )
    .action(async (words: string[], { from }: { from?: string }) => {
      const cli = context();
      const isPath =
        from === undefined &&
        words.length === 1 &&
        (cli.isFile(words[0]!) || /^\S+\.(?:md|jsonl?|zip)$/.test(words[0]!));
      const source = isPath ? words.pop() : from;
      if (source === undefined && words.length === 0) {
        throw new UsageError(skillMessages.noSource());
      }
      printText(
        await cli.ask("skill/learn", {
          path: source && cli.noteArgument(source),
          text: await textIfAny(context(), words),
        }),
      );
    });
  skill
    .command("run <name> [text...]")
    .description("run a skill with the model or, with none, print it ready to paste into a chat")
    .option("--at <version>", "run this version of it, as `skill history` numbers them")
    .option("--note <path>", "run it on this note")
    .option("--param <name=value>", "fill in a parameter of the skill; can be repeated", parameter)
    .option("--max-tokens <n>", "stop after this many tokens in all (default: the skill's limit, else 60000)")
    .option("--max-seconds <n>", "stop after this long (default: the skill's limit, else 120)")
    .option("--save", "keep the result as a note and post it, as a scheduled run does")
    .option("--review", "hold the notes and topic summaries that it proposes for your review")
    .action(async (name: string, words: string[], { at, note, param, ...limits }: RunOptions) => {
      const input = {
        name,
        text: await textIfAny(context(), words),
        path: note && context().pathArgument(note),
        parameters: param,
        at: versionOf(at),
        ...limits,
      };
      printText(await context().ask("skill/run", input));
    });
  skill
    .command("compare <name> [from] [to]")
    .description("replay its recent requests on two versions (default: the last two), and write nothing")
    .option("--request <text>", "try this request instead; can be repeated", (text, all: string[] = []) => [
      ...all,
      text,
    ])
    .option("--limit <n>", "replay this many recent requests, up to 10 (default: 3)")
    .action(async (name: string, from: string | undefined, to: string | undefined, options: CompareOptions) => {
      const input = { name, from: versionOf(from), to: versionOf(to), requests: options.request, limit: options.limit };
      const columns = process.stdout.isTTY ? process.stdout.columns : Number(process.env.COLUMNS) || 0;
      const { formatComparison } = await import("./comparison.js");
      await context().show("skill/compare", input, (reply) => formatComparison(reply, columns));
    });
  skill
    .command("feedback <name> [comment...]")
    .description("say how a skill went; a comment improves it, unless it worked")
    .option("--worked", "it worked")
    .option("--failed", "it failed")
    .action(async (name: string, words: string[], { worked, failed }: { worked?: boolean; failed?: boolean }) => {
      const outcome = worked ? "worked" : failed ? "failed" : undefined;
      if ((worked && failed) || (!outcome && words.length === 0)) {
        throw new UsageError(skillMessages.feedbackUsage());
      }
      await context().show(
        "skill/feedback",
        { name, outcome, comment: await textIfAny(context(), words) },
        formatFeedback,
      );
    });
}

function addChangingCommands(skill: Command, context: () => Cli): void {
  const change = (verb: "revert" | "pin" | "archive" | "restore", input: object) =>
    context().show(`skill/${verb}`, input, formatChange);
  skill
    .command("revert <name> [version]")
    .description("go back to a version (default: the one before)")
    .action((name: string, version?: string) => change("revert", { name, version: versionOf(version) }));
  skill
    .command("pin <name>")
    .description("keep a skill from ageing, and have changes to it wait for review")
    .option("--off", "unpin it")
    .action((name: string, options: object) => change("pin", { name, ...options }));
  skill
    .command("schedule <name> [cron...]")
    .description('run a skill at set times, such as "0 18 * * 0" (default: the times that it suggests)')
    .option("--off", "end its schedule")
    .action((name: string, fields: string[], options: object) =>
      context().show("skill/schedule", { name, cron: fields.join(" ") || undefined, ...options }, (reply) =>
        formatSchedule(reply, context().language),
      ),
    );
  skill
    .command("archive <name>")
    .description("move a skill to the archive")
    .action((name: string) => change("archive", { name }));
  skill
    .command("restore <name>")
    .description("bring a skill back from the archive")
    .action((name: string) => change("restore", { name }));
}
