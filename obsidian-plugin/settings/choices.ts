import type { Client } from "../client/client.js";
import { NoEngineError } from "../client/router.js";
import type { Choices } from "../engine/protocol.js";

/** The engine reports new choices only once it has restarted, and a second change must not undo the first. */
let pending: Choices | undefined;

export const choicesOf = (client: Client) => pending ?? client.engine.state.choices;

/** The choices, or nothing while a daemon has the vault and follows its own. It throws before the set-up. */
export function choicesInForce(client: Client): Choices | undefined {
  if (client.status?.daemon) return undefined;
  const choices = choicesOf(client);
  if (!choices) throw new NoEngineError(client.engine.state.mode === "search-only" ? "not-set-up" : "not-running");
  return choices;
}

export async function choose(client: Client, change: Partial<Choices>): Promise<void> {
  const choices = (pending = { history: true, meaning: false, ...choicesOf(client), ...change });
  await client.engine.choose(choices);
  if (pending === choices) pending = undefined;
}
