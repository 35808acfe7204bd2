import { Command } from "commander";
import { addAgentCommands } from "../../features/agents/cli/commands.js";
import { addChatCommands } from "../../features/chat/cli/commands.js";
import { addFeedCommands } from "../../features/feeds/cli/commands.js";
import { addWebhookCommands } from "../../features/gateway/cli/commands.js";
import { addGuardianCommands } from "../../features/guardian/cli/commands.js";
import { addLearningCommands } from "../../features/learning/cli/commands.js";
import { addLibraryCommands } from "../../features/library/cli/commands.js";
import { addReadingCommands } from "../../features/reading/cli/commands.js";
import { addSkillCommands } from "../../features/skills/cli/commands.js";
import { addSyncCommands } from "../../features/sync/cli/commands.js";
import { addTidyCommands } from "../../features/tidy/cli/commands.js";
import { addToolCommands } from "../../features/tools/cli/commands.js";
import { addTopicCommands } from "../../features/topics/cli/commands.js";
import { addVaultCommands } from "../../features/vault/cli/commands.js";
import { installation } from "../../node/installation.js";
import { type CommonOptions, Context } from "./context.js";
import { addDaemonCommands } from "./daemon-commands.js";

export function createProgram(): Command {
  const program = new Command("notewell")
    .description("Recall, memory, skills and history for an Obsidian vault.")
    .version(installation.version)
    .option("--vault <dir>", "the vault; else NOTEWELL_VAULT, the one you are in, or the one last started")
    .option("--json", "answer in JSON")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
    .exitOverride();
  const context = () => new Context(program.opts<CommonOptions>());
  addDaemonCommands(program, context);
  addVaultCommands(program, context);
  addLearningCommands(program, context);
  addTidyCommands(program, context);
  addTopicCommands(program, context);
  addReadingCommands(program, context);
  addSkillCommands(program, context);
  addLibraryCommands(program, context);
  addToolCommands(program, context);
  addGuardianCommands(program, context);
  addChatCommands(program, context);
  addFeedCommands(program, context);
  addWebhookCommands(program, context);
  addSyncCommands(program, context);
  program
    .command("mcp")
    .description("serve the vault to an agent, over MCP on standard input and output")
    .option("--agent <name>", "the name in its commits (default: the one that it gives)")
    .action(async ({ agent }: { agent?: string }) => {
      const { serveMcp } = await import("../mcp/server.js");
      await serveMcp((input) => context().ask("agent/tool", input), agent);
    });
  // This only lists the command in the help. main.ts runs it.
  program.command("hook").description("answer one Claude Code or Codex hook event, read from standard input");
  addAgentCommands(program, context);
  return program;
}
