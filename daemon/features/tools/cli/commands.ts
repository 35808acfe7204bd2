import type { Command } from "commander";
import { commaSeparated, repeated } from "../../../node/cli/option-values.js";
import type { Cli } from "../../cli.js";
import type { AddOptions, AllowOptions, PermitOptions } from "./set-up.js";

const setUp = () => import("./set-up.js");
const answers = () => import("./approve.js");

/** Servers and permissions are this device's settings, so the commands that change them have no route. */
export function addToolCommands(program: Command, context: () => Cli): void {
  const tool = program
    .command("tool")
    .description("connect MCP servers for skills to use, and answer for their writes");
  tool
    .command("add <name> [command...]")
    .description("connect a server, by the command after -- or by its address; its tools start off")
    .option("--url <address>", "the server's address (Streamable HTTP)")
    .option("--env <name>", "pass this variable from your environment, or NAME=VALUE; can be repeated", repeated)
    .option("--bearer <name>", "send the token in this environment variable to the address")
    .action(async (name: string, command: string[], options: AddOptions) =>
      (await setUp()).add(context(), name, command, options),
    );
  tool
    .command("list [name]")
    .description("ask the servers for their tools, and show which are on; SERVER/TOOL shows one in full")
    .action(async (name?: string) => (await setUp()).list(context(), name));
  tool
    .command("allow <tools...>")
    .description("mark tools, given as SERVER TOOL... or SERVER/TOOL...")
    .option("--read", "runs may call them freely")
    .option("--write", "each call waits for your yes")
    .option("--off", "runs cannot call them")
    .action(async (tools: string[], options: AllowOptions) => (await setUp()).allow(context(), tools, options));
  tool
    .command("trust <names...>")
    .description("let skills, or shareable notes, that came from another device be used with outside tools here")
    .action(async (names: string[]) => (await setUp()).trustAll(context(), names));
  tool
    .command("remove <name>")
    .description("remove a server, with its tokens and permissions")
    .action(async (name: string) => (await setUp()).remove(context(), name));

  tool
    .command("waiting")
    .description("show the outward writes that wait for your yes, with their exact arguments")
    .action(async () => (await answers()).showWaiting(context()));
  tool
    .command("approve [ids...]")
    .description("make these writes, once; with no id, in a terminal, one key answers each")
    .action(async (ids: string[]) => (await answers()).approve(context(), ids));
  tool
    .command("decline <ids...>")
    .description("drop these writes")
    .action(async (ids: string[]) => (await answers()).decline(context(), ids));

  tool
    .command("permit <skill> <tool>")
    .description("let one skill make a narrow kind of write without asking")
    .option("--only <name=values>", "an argument and its allowed values, with commas; can be repeated", repeated)
    .option("--any <names>", "arguments that may have any value", commaSeparated)
    .option("--daily-limit <n>", "how many writes a day it covers (default: 50)", Number)
    .action(async (skill: string, name: string, options: PermitOptions) =>
      (await setUp()).permit(context(), skill, name, options),
    );
  tool
    .command("permissions")
    .description("list the standing permissions")
    .action(async () => (await setUp()).permissions(context()));
  tool
    .command("renew <id>")
    .description("let a standing permission hold for the skill and the tool as they are now")
    .action(async (id: string) => (await setUp()).renew(context(), id));
  tool
    .command("revoke <id>")
    .description("take back a standing permission")
    .action(async (id: string) => (await setUp()).revoke(context(), id));
}
