import type { Catalog } from "../../core/index/catalog.js";
import { sleep } from "../../kernel/sleep.js";
import { stoppingError } from "../../kernel/stopping.js";
import type { TidyDeps } from "./deps.js";

const BATCH_MS = 40;

/** Joins what `each` finds for many items. It lets go of the index now and then, so that saves and recall get a turn. */
export async function inBatches<Item, Found>(
  { index, stopping }: Pick<TidyDeps, "index" | "stopping">,
  items: readonly Item[],
  each: (catalog: Catalog, item: Item) => Found[] | Promise<Found[]>,
): Promise<Found[]> {
  const found: Found[][] = [];
  while (found.length < items.length) {
    if (stopping.aborted) throw stoppingError();
    await index.inspect(async (catalog) => {
      const until = performance.now() + BATCH_MS;
      do found.push(await each(catalog, items[found.length]!));
      while (found.length < items.length && performance.now() < until);
    });
    await sleep(0);
  }
  return found.flat();
}
