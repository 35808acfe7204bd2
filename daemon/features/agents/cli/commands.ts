import type { Command } from "commander";
import type { Language } from "../../../core/i18n.js";
import { confirm } from "../../../node/cli/confirm.js";
import { labels } from "../../../node/cli/labels.js";
import { formatChange, section, withReasons } from "../../../node/cli/layout.js";
import { colours, inert } from "../../../node/cli/terminal.js";
import type { Output } from "../../api.js";
import type { Cli } from "../../cli.js";
import { exportToFolder, formatContents, isGitAddress, offerToAgents } from "../../library/cli/index.js";
import { AGENTS, MCP_ONLY } from "../agent-names.js";
import { connectMessages, exportMessages } from "../messages.js";
import type { ConnectPlan } from "../node/connect/connect.js";

interface Consent {
  dryRun?: boolean;
  yes?: boolean;
}

export function addAgentCommands(program: Command, context: () => Cli): void {
  program
    .command("import <path>")
    .description(
      "bring in highlights from Kindle or Readwise, skills, or memory from Claude Code, Hermes, OpenClaw or a CLAUDE.md",
    )
    .action(async (path: string) => {
      const cli = context();
      const reply = await cli.ask("import", { path: isGitAddress(path) ? path : cli.fileArgument(path) });
      const unseen = cli.options.json ? [] : await unseenAmong(cli, reply.skills);
      cli.print(reply, () =>
        [
          ...unseen.map((contents) => `${formatContents(contents)}\n`),
          formatChange(reply),
          ...section(labels.leftOut(), withReasons(reply.skipped)),
        ].join("\n"),
      );
      await offerToAgents(cli, unseen);
    });

  const group = (name: string) => program.commands.find((each) => each.name() === name)!;
  group("skill")
    .command("export [name]")
    .description("bring connected agents' copies up to date now, or export one skill to a folder for other people")
    .option("--to <dir>", "write the skill and a list of its changes here, without your conversations or feedback")
    .option("--with-pitfalls", "with --to, keep the pitfalls that are feedback word for word")
    .action((name: string | undefined, options: { to?: string; withPitfalls?: boolean }) =>
      name === undefined && Object.keys(options).length === 0
        ? context().show("skill/export", {}, (reply) => formatExport(reply, context().language))
        : exportToFolder(context(), name, options),
    );
  group("skill")
    .command("accept <name...>")
    .description("let agents on this device have a skill from another source, or its scripts, grants and commands")
    .action((names: string[]) => accept(context(), names));
  for (const agent of AGENTS) {
    const purpose = MCP_ONLY.includes(agent)
      ? "give it the vault's notes, memory and skills through MCP"
      : "give it the vault's memory and skills, and learn from its conversations";
    for (const verb of ["connect", "disconnect"] as const) {
      group(verb)
        .command(agent)
        .description(verb === "connect" ? purpose : "take that back")
        .option("--dry-run", "only show what would change")
        .option("--yes", "do not ask first")
        .action(async (consent: Consent) => {
          const cli = context();
          const { planConnect, planDisconnect } = await import("../node/connect/connect.js");
          const plan =
            verb === "connect" ? planConnect(agent, cli.vault, cli.device) : planDisconnect(agent, cli.device);
          await confirmAndApply(cli, plan, consent, verb);
        });
    }
  }
}

async function unseenAmong(cli: Cli, names: string[]): Promise<Output<"skill/inspect">[]> {
  const all = [];
  for (const name of names) all.push(await cli.ask("skill/inspect", { name }));
  return all.filter(({ unseen }) => unseen !== undefined);
}

/** Skills from another source are shown first, and in a terminal the user then has the last word on them. */
async function accept(cli: Cli, names: string[]): Promise<void> {
  const unseen = await unseenAmong(cli, names);
  if (!cli.options.json) for (const contents of unseen) process.stdout.write(`${formatContents(contents)}\n\n`);
  if (unseen.length > 0 && process.stdin.isTTY && !cli.options.json) {
    if (!(await confirm(connectMessages.goAhead()))) return;
  }
  const replies: Output<"skill/accept">[] = [];
  for (const name of names) {
    replies.push(await cli.ask("skill/accept", { name, shown: unseen.find((each) => each.name === name)?.unseen }));
  }
  const format = ({ name, accepted }: Output<"skill/accept">) =>
    accepted.length === 0
      ? inert(exportMessages.nothingToAccept({ name })[cli.language])
      : section(inert(exportMessages.acceptedIn({ name })[cli.language]), accepted)
          .slice(1)
          .join("\n");
  cli.print(replies.length === 1 ? replies[0] : { skills: replies }, () => replies.map(format).join("\n"));
}

async function confirmAndApply(
  cli: Cli,
  plan: ConnectPlan,
  { dryRun, yes }: Consent,
  verb: "connect" | "disconnect",
): Promise<void> {
  const { agent, changes } = plan;
  const { language } = cli;
  const shown = changes
    .map(({ path, change }) => `  ${colours.bold(inert(path))}\n    ${inert(change[language])}\n`)
    .join("");
  if (!cli.options.json) {
    process.stdout.write(
      `${connectMessages[shown ? "willChange" : "noChangeNeeded"]()[language]}\n${shown && `${shown}\n`}`,
    );
  }
  const applied =
    !dryRun &&
    (yes ||
      shown === "" ||
      cli.options.json ||
      !process.stdin.isTTY ||
      (await confirm(connectMessages.goAhead()[language], "yes")));
  const notices = applied ? plan.apply() : [connectMessages.nothingChanged()];
  const getsCopies = applied && verb === "connect" && !MCP_ONLY.includes(agent);
  const exported = getsCopies ? await cli.ask("skill/export", {}) : undefined;
  const { skills = [], warnings = [] } = exported ?? {};
  cli.print({ agent, applied, changes, skills, warnings, notices }, (result) =>
    [...result.notices.map(inert), ...(exported ? [formatExport(exported, language)] : [])].join("\n"),
  );
}

function formatExport({ connected, skills, warnings }: Output<"skill/export">, language: Language): string {
  if (connected.length === 0) return exportMessages.noAgent()[language];
  return [
    exportMessages.exported({ count: skills.length, agents: connected })[language],
    colours.dim(exportMessages.notCopied()[language]),
    ...section(labels.agentSkills(), withReasons(warnings)),
  ].join("\n");
}
