import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Message } from "../../core/i18n.js";
import { isBlank } from "../../portable/blank.js";
import { shortBranch } from "../../portable/git/sync/upstream.js";
import { readIfThere, statOf, withSlashes, writeAtomically, renameWhenFree } from "../disk/files.js";
import type { VaultFolder } from "../disk/vault-folder.js";
import { hasLostItsCommit } from "./damage.js";
import { gitMessages } from "../../portable/git/messages.js";
import { Repository } from "./repository.js";

/** Past this many moves of the branch, going back would drop more history than a power cut can have damaged. */
const MAX_STEPS_BACK = 20;

export interface Repair {
  /** What was repaired. Empty if nothing was damaged. */
  repairs: Message[];
  isHealthy: boolean;
}

/** Lists the loose objects whose files are empty. Git believes that such an object exists, and never writes it again. */
export async function blankObjects({ commonFolder }: Repository): Promise<string[]> {
  const root = join(commonFolder, "objects");
  const blank: string[] = [];
  for (const folder of (await readdir(root)).filter((name) => /^[0-9a-f]{2}$/.test(name))) {
    const files = (await readdir(join(root, folder)).catch(() => [])).map((name) => join(root, folder, name));
    blank.push(...files.filter((file) => /^[0-9a-f]+$/.test(basename(file)) && statOf(file)?.size === 0));
  }
  return blank;
}

/** Repairs what a power cut does to git's own files. It changes no note. Call it only while holding the write lock. */
export async function repairRepository(vault: VaultFolder, env: NodeJS.ProcessEnv): Promise<Repair> {
  const repairs = repairHead(join(vault.root, ".git"));
  const repository = await Repository.find(vault, env);
  const branch = await repository?.branch();
  if (!repository || !branch) return { repairs, isHealthy: true };

  const dropped = await dropBrokenObjects(repository);
  if (dropped > 0) repairs.push(gitMessages.droppedObjects({ count: dropped }));
  repairs.push(...dropBlankRefs(repository));

  const head = await repository.head();
  const isNew = !head && !hasLostItsCommit(repository.commonFolder, branch);
  if (!isNew && !(head && (await isComplete(repository, head)))) {
    const outcome = await restoreBranch(repository, branch, head);
    if (outcome === undefined) return { repairs, isHealthy: false };
    repairs.push(outcome);
  }
  if ((await repository.git.attempt(["ls-files", "--", ".gitignore"])).exitCode !== 0) {
    await rebuildIndex(repository, await repository.head());
    repairs.push(gitMessages.rebuiltIndex());
  }
  // Drop the reflog entries whose commits are gone, because git's housekeeping fails on them.
  if (repairs.length > 0) {
    await repository.git.attempt([
      "reflog",
      "expire",
      "--stale-fix",
      "--expire=never",
      "--expire-unreachable=never",
      "--all",
    ]);
  }
  return { repairs, isHealthy: true };
}

/** One notice that lists all the repairs. There must be at least one. */
export function repairNotice(repairs: Message[]): Message {
  return gitMessages.repaired({
    repairs: repairs.reduce((first, second) => gitMessages.twoRepairs({ first, second })),
  });
}

function repairHead(gitFolder: string): Message[] {
  if (!isBlank(readIfThere(join(gitFolder, "HEAD")))) return [];
  const branch = readIfThere(join(gitFolder, "notewell", "vault", "branch"))?.toString();
  if (!branch?.startsWith("refs/")) return [];
  writeAtomically(join(gitFolder, "HEAD"), `ref: ${branch}\n`);
  return [gitMessages.restoredHead({ branch: shortBranch(branch) })];
}

async function dropBrokenObjects(repository: Repository): Promise<number> {
  const { git, commonFolder, stateFolder } = repository;
  const blank = await blankObjects(repository);
  for (const file of blank) rmSync(file, { force: true });
  const { stderr } = await git.attempt(["fsck", "--no-full", "--no-dangling", "--no-reflogs"]);
  const corrupt = new Set(
    [...stderr.matchAll(/^error: ([0-9a-f]{40,64}): object corrupt or missing: /gm)].map(([, id]) => id!),
  );
  for (const id of corrupt) {
    // Keep the corrupt object, because someone who knows git may recover part of it.
    mkdirSync(join(stateFolder, "damaged"), { recursive: true });
    renameWhenFree(join(commonFolder, "objects", id.slice(0, 2), id.slice(2)), join(stateFolder, "damaged", id));
  }
  return blank.length + corrupt.size;
}

/** Remote-tracking refs are safe to delete, because the next sync writes them again. */
function dropBlankRefs({ commonFolder }: Repository): Message[] {
  const root = join(commonFolder, "refs", "remotes");
  const names = existsSync(root) ? readdirSync(root, { recursive: true, encoding: "utf8" }) : [];
  const blank = names.filter((name) => statOf(join(root, name))?.isFile() && isBlank(readIfThere(join(root, name))));
  for (const name of blank) rmSync(join(root, name));
  return blank.map((name) => gitMessages.droppedRef({ ref: withSlashes(name) }));
}

async function isComplete({ git }: Repository, commit: string): Promise<boolean> {
  return (await git.attempt(["rev-list", "--objects", "--quiet", commit, "--"])).exitCode === 0;
}

/** Recreates the lost objects from the notes. If that fails, it moves the branch back to the newest complete commit. */
async function restoreBranch(
  repository: Repository,
  branch: string,
  head: string | undefined,
): Promise<Message | undefined> {
  const { commonFolder } = repository;
  await storeFilesAgain(repository);
  const log = readIfThere(join(commonFolder, "logs", branch))?.toString() ?? "";
  const logged = [...log.matchAll(/^[0-9a-f]+ ([0-9a-f]{40,64}) /gm)].map(([, id]) => id!).reverse();
  const candidates = [...new Set([...(head ? [head] : []), ...logged])].slice(0, MAX_STEPS_BACK);
  for (const [steps, commit] of candidates.entries()) {
    if (!(await isComplete(repository, commit))) continue;
    if (commit === head) return gitMessages.restoredObjects();
    // Rebuild the index first, so that a second power cut leaves damage that this function can repair.
    await rebuildIndex(repository, commit);
    writeAtomically(join(commonFolder, branch), `${commit}\n`);
    const name = shortBranch(branch);
    return steps === 0 ? gitMessages.restoredBranch({ name }) : gitMessages.rewoundBranch({ name, steps });
  }
  return undefined;
}

/** An object's id is the hash of its content, so storing an unchanged file or folder recreates the same object. */
async function storeFilesAgain(repository: Repository): Promise<void> {
  const { git } = repository;
  const indexed = await git.attempt(["ls-files", "-z", "--stage"]);
  const entries = indexed.exitCode === 0 ? indexed : await git.attempt(["ls-tree", "-r", "-z", "HEAD"]);
  await repository.inScratch(async (folder) => {
    // A fresh index knows no file's time, so git reads every file.
    const index = git.with(repository.top, { GIT_INDEX_FILE: join(folder, "index") });
    await index.attempt(["update-index", "-z", "--index-info"], { input: entries.stdout });
    await index.attempt(["write-tree", "--missing-ok"]);
    const names = await index.bytes(["ls-files", "-z"]);
    await index.attempt(["update-index", "--remove", "-z", "--stdin"], { input: names });
    await index.attempt(["write-tree", "--missing-ok"]);
  });
}

async function rebuildIndex(repository: Repository, commit: string | undefined): Promise<void> {
  await repository.inScratch(async (folder) => {
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    await repository.git.text(["read-tree", commit ?? "--empty"], { env });
    await repository.git.attempt(["update-index", "-q", "--ignore-submodules", "--refresh"], { env });
    renameWhenFree(env.GIT_INDEX_FILE, join(repository.gitFolder, "index"));
  });
}
