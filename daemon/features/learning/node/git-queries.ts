import { statSync } from "node:fs";
import { join } from "node:path";
import type { LazyRepository } from "../../../node/git/lazy-repository.js";
import { remoteAddresses } from "../../../node/git/remotes.js";

/** `status` is polled, so git is asked again only after its config file has changed. */
export function cachedRemoteAddresses(lazy: LazyRepository): () => Promise<string[]> {
  let cached: { stamp: string | undefined; addresses: Promise<string[]> } | undefined;
  return async () => {
    const repository = await lazy.open();
    const stats = statSync(join(repository.commonFolder, "config"), { throwIfNoEntry: false });
    const stamp = stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
    if (!stamp || cached?.stamp !== stamp) cached = { stamp, addresses: remoteAddresses(repository) };
    return cached.addresses;
  };
}
