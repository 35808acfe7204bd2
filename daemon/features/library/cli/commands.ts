import type { Command } from "commander";
import { resolve } from "node:path";
import type { Rendered } from "../../../core/i18n.js";
import { wordForShell } from "../../../core/text/shell.js";
import { confirm } from "../../../node/cli/confirm.js";
import { formatChange, formatNotices } from "../../../node/cli/layout.js";
import { UsageError } from "../../../node/cli/usage-error.js";
import type { Cli } from "../../cli.js";
import type { SkillContents, SkillUpdate } from "../api.js";
import { libraryMessages, shareMessages } from "../messages.js";
import { isGitAddress } from "../node/address.js";
import { formatAdded, formatContents, formatUpdate, say } from "./format.js";

const canAsk = (cli: Cli) => process.stdin.isTTY && !cli.options.json;
const printLine = (text: string) => process.stdout.write(`${text}\n`);

export function addLibraryCommands(program: Command, context: () => Cli): void {
  const skill = program.commands.find((each) => each.name() === "skill")!;
  skill
    .command("add <source>")
    .description("take skills from a folder or a git repository, and remember where they came from")
    .option("--name <name>", "take only this skill; if the source has just one, give it this name")
    .option("--relink", "make this the source of a skill that the vault has already")
    .action(async (given: string, options: { name?: string; relink?: boolean }) => {
      const cli = context();
      const source = isGitAddress(given) || /^~(?:$|[\\/])/.test(given) ? given : cli.fileArgument(given);
      const reply = await cli.ask("skill/add", { source, ...options });
      cli.print(reply, formatAdded);
      await offerToAgents(cli, reply.skills);
    });
  skill
    .command("inspect <name>")
    .description("show a skill's source, files, scripts and tool grants, and anything suspicious in it")
    .action((name: string) => context().show("skill/inspect", { name }, formatContents));
  skill
    .command("update [name]")
    .description("show what changed in skills' sources, and merge it with your edits")
    .option("--yes", "do not ask first")
    .action(async (name: string | undefined, { yes }: { yes?: boolean }) => {
      const cli = context();
      const { updates } = await cli.ask("skill/update", { name, yes });
      const isNotDone = ({ state }: Rendered<SkillUpdate>) =>
        state === "failed" || (state === "unasked" && name !== undefined);
      if (canAsk(cli) && !yes && updates.length > 0) {
        for (const update of updates) if (isNotDone(await askAbout(cli, update))) process.exitCode = 1;
        return;
      }
      const hint = updates.some(({ state }) => state === "available") ? [say(libraryMessages.toUpdate())] : [];
      cli.print(
        { updates },
        () => [...updates.map(formatUpdate), ...hint].join("\n") || say(libraryMessages.noneTracked()),
      );
      if (updates.some(isNotDone)) process.exitCode = 1;
    });
}

/** Shows one update, and takes it if the user agrees. Returns how it ended. */
async function askAbout(cli: Cli, given: Rendered<SkillUpdate>): Promise<Rendered<SkillUpdate>> {
  const { name, source } = given;
  const isAllowed = given.state === "unasked" && (await confirm(say(libraryMessages.askRead({ name, source }))));
  const ask = async (input: object) =>
    (await cli.ask("skill/update", { name, ...(isAllowed && { allow: source }), ...input })).updates[0]!;
  const update = isAllowed ? await ask({}) : given;
  printLine(formatUpdate(update));
  if (update.state !== "available" || !(await confirm(libraryMessages.askUpdate()))) return update;
  const taken = await ask({ yes: true, version: update.version });
  const { change, message } = taken;
  printLine(change ? formatChange({ change, message, state: "committed", paths: [] }) : formatUpdate(taken));
  if (change) {
    const contents = await cli.ask("skill/inspect", { name });
    printLine(`\n${formatContents(contents)}`);
    await offerToAgents(cli, [contents]);
  }
  return taken;
}

/** Call it once the skills' contents are on the screen. With nobody to ask, it says how to accept them later. */
export async function offerToAgents(cli: Cli, shown: Rendered<SkillContents>[]): Promise<void> {
  const waiting = shown.filter(({ unseen }) => unseen !== undefined);
  if (waiting.length === 0 || cli.options.json) return;
  const names = waiting.map(({ name }) => name);
  if (await confirm(say(libraryMessages.askAccept({ names })))) {
    for (const { name, unseen } of waiting) await cli.ask("skill/accept", { name, shown: unseen });
    printLine(say(libraryMessages.accepted({ names })));
  } else printLine(say(libraryMessages.toAccept({ names: names.map(wordForShell).join(" ") })));
}

export async function exportToFolder(
  cli: Cli,
  name: string | undefined,
  { to, withPitfalls }: { to?: string; withPitfalls?: boolean },
): Promise<void> {
  if (name === undefined || to === undefined) throw new UsageError(shareMessages.needsBoth());
  await cli.show("skill/share", { name, to: resolve(to), withPitfalls }, ({ notices, ...reply }) =>
    [say(shareMessages.exported(reply)), ...formatNotices(notices)].join("\n"),
  );
}
