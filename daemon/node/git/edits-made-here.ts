import { type Entry, isPlainFile } from "../../core/merge/tree.js";
import { isWithin } from "../../core/vault/paths.js";
import type { LazyRepository } from "./lazy-repository.js";
import { commitsMadeHere } from "./made-here.js";
import { BlobStore } from "./sync/objects.js";
import { stepsOf } from "./sync/trees.js";

/** For each commit of this clone's own that touches `places[0]`, its edits to files at or below any of the places. */
export async function* editsMadeHere(lazy: LazyRepository, places: string[]) {
  const repository = await lazy.open();
  const { prefix } = repository;
  const blobs = new BlobStore(repository, (await repository.head())!);
  const bytesOf = (entry: Entry | undefined) => (entry && isPlainFile(entry) ? blobs.bytes(entry) : undefined);
  const isWanted = (path: string) => places.some((place) => path === prefix + place || isWithin(path, prefix + place));
  for (const { paths } of await stepsOf(repository, await commitsMadeHere(repository, prefix + places[0]!), "plain")) {
    const changes = [...paths].filter(([path]) => isWanted(path));
    await blobs.load(changes.flatMap(([, { before, after }]) => [before, after]));
    yield changes.map(([path, { before, after }]) => ({
      path: path.slice(prefix.length),
      before: bytesOf(before),
      after: bytesOf(after),
    }));
  }
}
