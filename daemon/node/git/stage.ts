import { extname } from "node:path";
import type { FileAndReason } from "../../core/schemas.js";
import { isNotePath } from "../../core/vault/paths.js";
import { DamagedRepository, showsDamage } from "./damage.js";
import { type Git, nulSeparated } from "./git.js";
import { leftOutMessages } from "../../portable/git/messages.js";
import type { ChangedFile } from "./status.js";

/** How often a failing batch is halved in search of the files at fault. */
const MAX_SPLITS = 40;

/** Stages the files and returns those that git rejects, so that one file that a filter rejects does not block the rest. */
export async function stage(index: Git, files: ChangedFile[], settings: string[]): Promise<FileAndReason[]> {
  // Flush a large batch once, because a first commit can hold a hundred thousand files.
  const config = [...settings, ...(files.length > 100 ? ["core.fsyncMethod=batch"] : [])];
  const rejected: FileAndReason[] = [];
  let splits = 0;
  const attempt = async (batch: ChangedFile[], how: string[]): Promise<void> => {
    if (batch.length === 0) return;
    const input = nulSeparated(batch.map(({ name }) => name));
    const { exitCode, stderr } = await index.attempt(["update-index", ...how, "-z", "--stdin"], { input, config });
    if (showsDamage(stderr)) throw new DamagedRepository();
    if (exitCode === 0) {
      const ignored = stderr.includes("Ignoring path")
        ? batch.filter(({ name }) => `${stderr}\n`.includes(`Ignoring path ${name.toString()}\n`))
        : [];
      for (const { path } of ignored) rejected.push({ path, reason: leftOutMessages.nameNotAllowed() });
    } else if (batch.length > 1 && splits++ < MAX_SPLITS) {
      await attempt(batch.slice(0, batch.length >> 1), how);
      await attempt(batch.slice(batch.length >> 1), how);
    } else {
      for (const { path } of batch) {
        rejected.push({ path, reason: leftOutMessages.addFailed({ cause: stderr.split("\n").at(-1)! }) });
      }
    }
  };

  await attempt(
    files.filter(({ isDeleted }) => isDeleted),
    ["--force-remove"],
  );
  // Filters usually match by extension, so sorting puts files that fail together side by side. Notes get a batch of
  // their own.
  const present = files
    .filter(({ isDeleted }) => !isDeleted)
    .sort((a, b) => extname(a.path).localeCompare(extname(b.path)));
  for (const isNote of [true, false]) {
    await attempt(
      present.filter(({ path }) => isNotePath(path) === isNote),
      ["--add", "--remove", "--replace"],
    );
  }
  return rejected;
}
