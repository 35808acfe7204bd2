import { type Command, Option } from "commander";
import type { Message } from "../../../core/i18n.js";
import { commaSeparated, parameter, repeated } from "../../../node/cli/option-values.js";
import { colours, inert } from "../../../node/cli/terminal.js";
import type { Cli } from "../../cli.js";
import { gatewayMessages } from "../messages.js";
import type { Target, Webhooks } from "../webhooks.js";

type Listed = ReturnType<Webhooks["list"]>;

interface ListenOptions {
  port?: number;
  host?: string;
  param?: Record<string, string>;
  only?: Record<string, string>;
}

interface PostOptions {
  format?: Target["format"];
  secret?: string;
  digest?: boolean;
  skill?: string[];
}

/** These commands change this device's settings, so they have no route that a client of the daemon could use. */
export function addWebhookCommands(program: Command, context: () => Cli): void {
  const webhooks = async () => (await import("./open-webhooks.js")).openWebhooks(context());
  const localised = (message: Message) => message[context().language];
  const webhook = program.command("webhook").description("start skills from outside, and post results to a chat");
  webhook
    .command("listen <skill>")
    .description("let a signed request start this skill, and print the address and the secret")
    .option("--port <n>", "the port; needed the first time", Number)
    .option("--host <address>", "the interface (default: 127.0.0.1)")
    .option(
      "--param <name=field>",
      "fill a parameter from the event, as in number=issue.number; can be repeated",
      parameter,
    )
    .option("--only <field=values>", "ignore other events, as in action=opened,edited; can be repeated", parameter)
    .action(async (skill: string, { param: parameters, only, ...address }: ListenOptions) => {
      const rules = { parameters, only: only && withValuesSplit(only) };
      context().print(await (await webhooks()).listen(skill, { ...address, ...rules }), (added) =>
        localised(gatewayMessages.listeningAdded({ webhook: formatListening(added), secret: added.secret })),
      );
    });
  webhook
    .command("post <address>")
    .description("post each digest, or the saved runs of some skills, to this address")
    .option("--skill <name>", "post this skill's runs; can be repeated", repeated)
    .option("--digest", "post the digest as well as those skills")
    .addOption(
      new Option("--format <format>", "the body's form (default: by the address)").choices([
        "slack",
        "feishu",
        "plain",
      ]),
    )
    .option("--secret <text>", "sign with this (- reads standard input)")
    .action(async (address: string, { skill: skills = [], secret: given, ...options }: PostOptions) => {
      const secret = given && (await context().textArgument([given])).trim();
      context().print(await (await webhooks()).post(address, { ...options, secret, skills }), (added) =>
        localised(gatewayMessages.postingAdded({ webhook: formatPosting(added) })),
      );
    });
  webhook
    .command("list")
    .description("list this device's webhooks, without their secrets")
    .action(async () =>
      context().print(
        (await webhooks()).list(),
        ({ listening, posting }) =>
          [...listening.map(formatListening), ...posting.map(formatPosting)].map(localised).join("\n") ||
          localised(gatewayMessages.none()),
      ),
    );
  webhook
    .command("remove <name>")
    .description("remove one, by the skill that it starts or the address that it posts to")
    .action(async (name: string) => {
      (await webhooks()).remove(name);
      context().print({ removed: true }, () => localised(gatewayMessages.removed()));
    });
}

const withValuesSplit = (only: Record<string, string>) =>
  Object.fromEntries(Object.entries(only).map(([field, values]) => [field, commaSeparated(values)]));

function formatListening({ skill, url, parameters = {}, only = {} }: Listed["listening"][number]) {
  const webhook = gatewayMessages.listening({ url: colours.bold(inert(url)), skill: inert(skill) });
  const rules = [
    ...Object.entries(only).map(([field, values]) =>
      gatewayMessages.only({ field: inert(field), values: inert(values.join(" | ")) }),
    ),
    ...Object.entries(parameters).map(([name, field]) => gatewayMessages.mapped({ name, field: inert(field) })),
  ];
  return rules.length > 0 ? gatewayMessages.listeningWith({ webhook, rules }) : webhook;
}

function formatPosting({ to, format, digest, skills }: Listed["posting"][number]) {
  const what = [...(digest ? [gatewayMessages.digest()] : []), ...skills.map(inert)];
  return gatewayMessages.posting({ to: colours.bold(inert(to)), format, what });
}
