import type { VaultPath } from "../../core/vault/paths.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { TidyDeps } from "./deps.js";

/**
 * Those of the files that a fix must neither edit nor name. Git's own rules are not enough, because an ignored folder
 * stays out of git after a rename. An encrypted note is in git, and so is its name.
 */
export async function outsideGitAmong(
  { history }: Pick<TidyDeps, "history">,
  { exposure, settings }: VaultView,
  paths: VaultPath[],
): Promise<Set<VaultPath>> {
  const outside = new Set(await history.ignored(paths, settings));
  for (const path of await exposure.keptFromRemote(paths)) {
    if (!outside.has(path) && !(await exposure.isEncrypted(path))) outside.add(path);
  }
  return outside;
}
