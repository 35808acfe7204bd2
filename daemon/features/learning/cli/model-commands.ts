import { createInterface } from "node:readline/promises";
import { type Command, Option } from "commander";
import type { Language } from "../../../core/i18n.js";
import { APIS } from "../../../kernel/model/connection.js";
import type { Price } from "../../../kernel/model/prices.js";
import { dollarsOf, priceIn, priceOf } from "../../../node/cli/option-values.js";
import { inert } from "../../../node/cli/terminal.js";
import { UsageError } from "../../../node/cli/usage-error.js";
import type { ConnectOptions } from "../../../portable/llm/connect.js";
import { PRESETS } from "../../../portable/llm/presets.js";
import type { AskForPrice } from "../../../portable/llm/price-setup.js";
import type { Cli } from "../../cli.js";
import { connectionMessages } from "../connection-messages.js";
import { formatConnected } from "./format.js";

export function addModelCommands(program: Command, context: () => Cli): void {
  program
    .command("connect")
    .description("connect a language model, or an agent")
    .command("model")
    .description(
      "learn with a model that speaks Anthropic's or OpenAI's protocol; the key is ANTHROPIC_API_KEY or OPENAI_API_KEY, or is asked for",
    )
    .addOption(new Option("--api <protocol>", "the server's protocol, if it is not Anthropic's").choices(APIS))
    .addOption(
      new Option("--preset <name>", "a known service, with its own key variable").choices(Object.keys(PRESETS)),
    )
    .option("--base-url <url>", "another server, such as http://127.0.0.1:8080")
    .option("--model <name>", "the model for both jobs")
    .option("--cheap <name>", "the model that screens conversations")
    .option("--strong <name>", "the model that distils them and runs skills")
    .option("--price <in,out>", "dollars for a million tokens of either model, such as 0.3,1.2; 0 if free", priceOf)
    .option("--cheap-price <in,out>", "the same, for the cheap model alone", priceOf)
    .option("--strong-price <in,out>", "the same, for the strong model alone", priceOf)
    .option("--daily-cap <dollars>", "the most to spend in a day (default: 0.50)", dollarsOf)
    .option("--window <tokens>", "the models' context window, if the server does not report it", windowIn)
    .action(async (options: ConnectOptions) => {
      const cli = context();
      const { connectModel } = await import("../../../node/llm/connect.js");
      const canAsk = process.stdin.isTTY && process.stderr.isTTY && !cli.options.json;
      const askPrice: AskForPrice = (model, guess) => askForPrice(model, guess, cli.language);
      const connected = await connectModel(
        cli.device,
        options,
        (server) => askForKey(server, cli.language),
        canAsk ? askPrice : undefined,
      );
      cli.print(connected, (shown) => formatConnected(shown, cli.language));
    });
  program
    .command("disconnect")
    .description("disconnect the language model, or an agent")
    .command("model")
    .description("forget the key, and send nothing more")
    .action(async () => {
      const { disconnectModel } = await import("../../../node/llm/connect.js");
      const cli = context();
      const disconnected = disconnectModel(cli.device);
      const outcome = disconnected ? connectionMessages.disconnected() : connectionMessages.nothingToDisconnect();
      cli.print({ disconnected }, () => outcome[cli.language]);
    });
}

function windowIn(given: string): number {
  const [, digits, thousands] = /^(\d{1,8})(k)?$/i.exec(given.replace(/[,_]/g, "")) ?? [];
  const tokens = Number(digits) * (thousands ? 1000 : 1);
  if (tokens >= 1000) return tokens;
  throw new UsageError(connectionMessages.badWindow());
}

async function askForKey(server: string, language: Language): Promise<string | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const { default: password } = await import("@inquirer/password");
  return password({ message: connectionMessages.askKey({ server })[language] }, { output: process.stderr }).catch(
    () => {
      throw new UsageError(connectionMessages.noKey());
    },
  );
}

async function askForPrice(model: string, guess: Price, language: Language): Promise<Price | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D close the interface, which by itself would leave the question waiting.
  const closed = new AbortController();
  terminal.once("close", () => closed.abort());
  const question = connectionMessages.priceHint({ guess: `${guess.input},${guess.output}` })[language];
  process.stderr.write(`${connectionMessages.askPrice({ model: inert(model) })[language]}\n`);
  try {
    for (;;) {
      const answer = await terminal.question(question, { signal: closed.signal }).catch(() => {
        throw new UsageError(connectionMessages.noPrice());
      });
      const price = priceIn(answer);
      if (price || answer.trim() === "") return price;
    }
  } finally {
    terminal.close();
  }
}
