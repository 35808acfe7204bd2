import type { Message } from "../../core/i18n.js";
import type { Connection } from "../../kernel/model/connection.js";
import type { ModelNetwork } from "./host.js";
import { findLocalModels } from "./local-models.js";
import { modelsPricedAs, UNKNOWN_PRICE, type Price } from "../../kernel/model/prices.js";
import { llmMessages } from "./messages.js";

export interface PriceOptions {
  /** Sets the price of both models. */
  price?: Price;
  cheapPrice?: Price;
  strongPrice?: Price;
}

/** `guess` is what the model is counted at if the user gives no price. */
export type AskForPrice = (model: string, guess: Price) => Promise<Price | undefined>;

export function withPrice(connection: Connection, model: string, price: Price | undefined): Connection {
  return price ? { ...connection, prices: { ...connection.prices, [model]: price } } : connection;
}

/** Asks the server which of the models without a price it runs itself. Undefined if it cannot say now. */
export async function withLocalModels(connection: Connection, network: ModelNetwork): Promise<Connection | undefined> {
  const local = await findLocalModels(connection, modelsPricedAs(connection, "local", "unknown"), network);
  return local && { ...connection, local: local.length > 0 ? local : undefined };
}

/** Applies the prices that were given. It asks the user for any that is still unknown, unless the model runs locally. */
export async function withPrices(
  connection: Connection,
  options: PriceOptions,
  network: ModelNetwork,
  ask?: AskForPrice,
): Promise<Connection> {
  const { cheap, strong } = connection;
  let priced = connection;
  for (const [model, price] of [
    [cheap, options.price],
    [strong, options.price],
    [cheap, options.cheapPrice],
    [strong, options.strongPrice],
  ] as const) {
    priced = withPrice(priced, model, price);
  }
  priced = (await withLocalModels(priced, network)) ?? priced;
  for (const model of ask ? modelsPricedAs(priced, "unknown") : []) {
    priced = withPrice(priced, model, await ask?.(model, UNKNOWN_PRICE));
  }
  return priced;
}

const flagFor = ({ cheap, strong }: Connection, model: string) =>
  cheap === strong ? "--price" : model === cheap ? "--cheap-price" : "--strong-price";

export function unknownPriceNotices(connection: Connection): Message[] {
  const { input, output } = UNKNOWN_PRICE;
  return modelsPricedAs(connection, "unknown").map((model) =>
    llmMessages.unknownPrice({ model, input, output, flag: flagFor(connection, model) }),
  );
}

export function localPriceNotices(connection: Connection): Message[] {
  return modelsPricedAs(connection, "local").map((model) =>
    llmMessages.localPrice({ model, flag: flagFor(connection, model) }),
  );
}
