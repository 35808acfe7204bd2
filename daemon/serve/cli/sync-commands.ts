import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import type { Output } from "../../core/api.js";
import type { Context } from "./context.js";
import { formatChange } from "./format.js";
import { formatConflicts, formatSync } from "./format-sync.js";

export function addSyncCommands(program: Command, context: () => Context): void {
  const report = (result: Output<"sync">) => {
    context().print(result, formatSync);
    if (result.state !== "synced") process.exitCode = 1;
  };
  const sync = program
    .command("sync")
    .description("commit, merge with the git remote and push, once")
    .option("--deletions <allow|restore>", "answer a pause on a mass deletion")
    .option("--merge-histories", "join a remote that was rewritten or is unrelated, keeping everything from both")
    .option("--allow-hidden", "take the hidden files, such as Obsidian's plugins, that another device tracks")
    .action(async (options: object) => report(await context().ask("sync", options)));
  sync
    .command("remote <address>")
    .description("set the remote, and send the vault and all its history there")
    .action(async (address: string) =>
      // A daemon would look for a folder from somewhere else.
      report(await context().ask("sync/remote", { address: existsSync(address) ? resolve(address) : address })),
    );
  sync
    .command("conflicts")
    .description("compare the two texts of each conflict")
    .action(() => context().show("sync/conflicts", {}, formatConflicts));
  sync
    .command("resolve <path>")
    .description("settle a conflict")
    .requiredOption("--keep <first|second|both>", "the note's own text, its copy's, or both in the note")
    .action(async (path: string, options: object) => {
      const cli = context();
      await cli.show("sync/resolve", { ...options, path: cli.pathArgument(path) }, formatChange);
    });
  sync
    .command("runner [device]")
    .description("have this device, or the one named, run the curator and file the Inbox")
    .action((device?: string) => context().show("sync/runner", { device }, formatChange));
}
