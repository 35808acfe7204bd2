import type { Command } from "commander";
import { quotedForShell } from "../../../core/text/shell.js";
import { translate } from "../../../node/cli/language.js";
import { formatChange, formatNotices } from "../../../node/cli/layout.js";
import { colours, inert } from "../../../node/cli/terminal.js";
import type { Cli } from "../../cli.js";
import type { ListedTopic } from "../api.js";
import { topicCliMessages as messages } from "./messages.js";

export function addTopicCommands(program: Command, context: () => Cli): void {
  const topic = program.command("topic").description("list, rename and merge topics, and move notes between them");
  topic
    .command("list")
    .description("list the topics, with what is new in each")
    .action(async () => {
      // Listing must also work while git is busy or missing. `topic refresh` reports such a failure.
      const refreshed = await context()
        .ask("topic/refresh", {})
        .catch(() => ({ changes: [] }));
      const changes = refreshed.changes.map(formatChange);
      await context().show("topic/list", {}, ({ topics }) => [...changes, formatTopics(topics)].join("\n\n"));
    });
  topic
    .command("rename <old> <new>")
    .description("rename a topic, with its folder, its note and Notewell's links to it")
    .action((from: string, to: string) => context().show("topic/rename", { from, to }, formatChange));
  topic
    .command("merge <from> <into>")
    .description("move everything in one topic into another")
    .action((from: string, into: string) => context().show("topic/merge", { from, into }, formatChange));
  topic
    .command("move <path> <topic>")
    .description("move a thought or a kept article to a topic, or to the Inbox")
    .action((path: string, name: string) =>
      context().show("topic/move", { path: context().pathArgument(path), topic: name }, formatChange),
    );
  topic
    .command("refresh")
    .description("catch up with notes that you moved by hand, as the daemon does by itself")
    .action(() =>
      context().show(
        "topic/refresh",
        {},
        ({ changes }) => changes.map(formatChange).join("\n") || translate(messages.upToDate()),
      ),
    );
}

function formatTopics(topics: ListedTopic[]): string {
  if (topics.length === 0) return translate(messages.none());
  const hints = topics.flatMap((topic) => {
    const size = ({ thoughts, articles }: ListedTopic) => thoughts + articles;
    const spellings = topics.filter(({ name }) => name === topic.name || topic.sameAs.includes(name));
    const [from, into] = [topic.name, spellings.sort((a, b) => size(b) - size(a))[0]!.name];
    const names = [from, into].map((name) => quotedForShell(name)).join(" ");
    return from === into ? [] : translate(messages.canMerge({ from, into, names }));
  });
  return [...topics.map(formatTopic), ...(hints.length > 0 ? ["", ...formatNotices(hints)] : [])].join("\n");
}

function formatTopic({ name, thoughts, articles, summarised, newNotes, isPrivate }: ListedTopic): string {
  const facts = [
    messages.thoughts({ count: thoughts }),
    articles > 0 && messages.articles({ count: articles }),
    summarised !== undefined && messages.summarised({ day: summarised }),
    newNotes.length > 0 && messages.newNotes({ count: newNotes.length }),
    isPrivate && messages.isPrivate(),
  ].filter((fact) => fact !== false);
  return `${colours.bold(inert(name))}  ${colours.dim(translate(messages.facts({ facts })))}`;
}
