import type { Command } from "commander";
import { parameter } from "../../../node/cli/option-values.js";
import type { Cli } from "../../cli.js";
import type { SetupOptions } from "./options.js";

export function addGuardianCommands(program: Command, context: () => Cli): void {
  program
    .command("guardian")
    .description("have a GitHub repository's issues triaged, its pull requests checked and its week reported")
    .command("setup <repository> [command...]")
    .description("connect GitHub's MCP server, and install and schedule the skills; a command after -- starts your own")
    .option("--server <name>", "the server's name in `notewell tool list` (default: the one with GitHub's tools)")
    .option("--url <address>", "the server's address (default: the one that GitHub hosts)")
    .option("--token-from <name>", "the variable that holds the token (default: GITHUB_PERSONAL_ACCESS_TOKEN)")
    .option("--label <kind=name>", "your own name for a label, such as feature=idea; can be repeated", parameter)
    .option("--webhook-port <n>", "also check a pull request as soon as GitHub's webhook tells of it", Number)
    .option("--no-permission", "let every label and comment wait for your yes")
    .option("-y, --yes", "answer yes to every question, including the standing permission")
    .action(async (repository: string, command: string[], options: SetupOptions) =>
      (await import("./set-up.js")).setUp(context(), repository, command, options),
    );
}
