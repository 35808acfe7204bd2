import { withoutLogin } from "../../portable/git/sync/upstream.js";
import type { Repository } from "./repository.js";

/**
 * Lists the addresses as git will use them, after any `insteadOf`, and without a user name or token. It parses the
 * output itself, because simple-git's `getRemotes` cuts an address at a space and keeps only one push address.
 */
export async function listRemotes({ git }: Repository): Promise<{ name: string; address: string; isPush: boolean }[]> {
  const lines = (await git.text(["remote", "-v"])).matchAll(/^(.+?)\t(.+) \((fetch|push)\)(?: \[.*\])?$/gm);
  return [...lines].map(([, name, address, use]) => ({
    name: name!,
    address: withoutLogin(address!),
    isPush: use === "push",
  }));
}

/** Every address that the repository could push to. */
export async function remoteAddresses(repository: Repository): Promise<string[]> {
  const pushedTo = (await listRemotes(repository)).filter(({ isPush }) => isPush);
  return [...new Set(pushedTo.map(({ address }) => address))];
}
