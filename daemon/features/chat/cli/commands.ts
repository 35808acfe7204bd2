import { type Command, Option } from "commander";
import { repeated } from "../../../node/cli/option-values.js";
import type { Cli } from "../../cli.js";
import { PLATFORMS } from "../bots.js";
import type { PostOptions } from "./actions.js";

const NEEDS = { telegram: "TELEGRAM_BOT_TOKEN", feishu: "FEISHU_APP_ID and FEISHU_APP_SECRET" };

/** These commands change this device's settings, so they have no route that a client of the daemon could use. */
export function addChatCommands(program: Command, context: () => Cli): void {
  const actions = () => import("./actions.js");
  const group = (name: string) => program.commands.find((each) => each.name() === name)!;
  for (const platform of PLATFORMS) {
    group("connect")
      .command(platform)
      .description(`reach the vault through a bot, with ${NEEDS[platform]}; prints a pairing code`)
      .option("--base-url <url>", "the platform's address, if it is not the usual one")
      .action(async ({ baseUrl }: { baseUrl?: string }) => (await actions()).connect(context(), platform, baseUrl));
    group("disconnect")
      .command(platform)
      .description("forget the bot and its pairings")
      .action(async () => (await actions()).disconnect(context(), platform));
  }
  const chat = program.command("chat").description("choose what a connected bot posts, and where");
  chat
    .command("post")
    .description("post digests or skills' saved runs to your own chat or a group, in place of the earlier choice")
    .option("--skill <name>", "post this skill's saved runs; can be repeated", repeated)
    .option("--digest", "post each digest")
    .option("--group", "post to a group; prints a code to send there")
    .option("--off", "stop posting to your own chat, or with --group to all groups")
    .addOption(new Option("--on <platform>", "the bot, if two are connected").choices(PLATFORMS))
    .action(async (options: PostOptions) => (await actions()).post(context(), options));
  chat
    .command("list")
    .description("list this device's bots and what they post, without their secrets")
    .action(async () => (await actions()).list(context()));
}
