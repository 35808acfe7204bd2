import type { Command } from "commander";
import type { Output } from "../../features/api.js";
import { translate } from "../../node/cli/language.js";
import { inert } from "../../node/cli/terminal.js";
import { readDaemonCard } from "../../node/disk/daemon-card.js";
import { chosenFolder } from "../../node/disk/find-vault.js";
import { pluginHasVault, waitForDaemonExit } from "../daemon-access.js";
import { askDaemon } from "../http/client.js";
import type { Context } from "./context.js";
import { formatChecks, formatInit, formatStatus } from "./format.js";
import { cliMessages } from "./messages.js";

async function statusOf(cli: Context): Promise<Output<"status">> {
  const status = await cli.ask("status", {});
  return !status.daemon && (await pluginHasVault(cli.vault)) ? { ...status, plugin: true } : status;
}

export function addDaemonCommands(program: Command, context: () => Context): void {
  program
    .command("init [dir]")
    .description("set Notewell up in a vault, new or existing")
    .option("--this-branch", "commit to the current git branch from now on")
    .option("--no-starter-skills", "leave the starter skills out")
    .option("--starter <name>", "add this starter skill to a vault that lacks it")
    .action(async (dir: string | undefined, options: { thisBranch?: boolean; starterSkills: boolean }) => {
      const cli = context();
      const { folderForVault, initVault } = await import("../init.js");
      const vault = folderForVault(chosenFolder(dir ?? cli.options.vault, cli.device) ?? process.cwd());
      cli.print(await initVault(vault, cli.device, options), formatInit);
    });
  program
    .command("start [dir]")
    .description("watch, index and commit a vault until stopped; sets it up if needed")
    .action(async (dir?: string) => (await import("./start.js")).start(context(), dir));
  program
    .command("stop")
    .description("stop the vault's daemon, committing any edits first")
    .action(async () => {
      const cli = context();
      const card = readDaemonCard(cli.vault);
      const stopped = Boolean(card && (await askDaemon(card, "stop", {})));
      if (stopped) await waitForDaemonExit(cli.vault);
      const outcome = stopped ? "stopped" : (await pluginHasVault(cli.vault)) ? "onlyPlugin" : "noDaemon";
      cli.print({ stopped }, () => translate(cliMessages[outcome]()));
    });
  program
    .command("status")
    .description("show what is indexed, skipped, paused or waiting")
    .action(async () => {
      const cli = context();
      const status = await statusOf(cli);
      cli.print(status, () => formatStatus(status));
    });
  program
    .command("doctor")
    .description("check Node.js, git, the models and the vault")
    .action(async () => {
      const cli = context();
      const { examine } = await import("../doctor.js");
      const checks = await examine(
        cli.device,
        () => cli.vault,
        () => statusOf(cli),
        cli.language,
      );
      const ok = checks.every(({ state }) => state !== "failed");
      cli.print({ ok, checks }, () => formatChecks(checks));
      if (!ok) process.exitCode = 1;
    });
  addServiceCommands(program, context);
}

function addServiceCommands(program: Command, context: () => Context): void {
  const service = program.command("service").description("keep the daemon running from login on");
  for (const [verb, description] of [
    ["install", "start this vault's daemon now, and at every login"],
    ["uninstall", "stop it, and start it no more"],
  ] as const) {
    service
      .command(verb)
      .description(description)
      .action(async () => {
        const cli = context();
        const { changeService } = await import("../service/service.js");
        cli.print(await changeService(verb, cli.vault, cli.device), ({ notices }) => notices.map(inert).join("\n"));
      });
  }
}
