import { existsSync } from "node:fs";
import { join } from "node:path";
import { UnsafeCommit } from "../../../portable/git/checkout/unsafe-commit.js";
import { fileNameOf } from "../../../core/vault/paths.js";
import { Pace } from "../../../kernel/pace.js";
import type { Tip } from "../../../kernel/ports/history.js";
import { advanceBranch, privateIndex } from "../commit.js";
import { type Git, nulSeparated } from "../git.js";
import { ALLOW_ANY_NAME } from "../index-entries.js";
import { REFLOG_SYNC } from "../../../portable/git/queries/reflog.js";
import type { Repository } from "../repository.js";
import { type Arrival, isAsCommitted, type CheckoutTarget } from "./arrival.js";
import { CheckoutJournal } from "./checkout-journal.js";
import { gitSyncMessages } from "../../../portable/git/checkout/messages.js";
import { bytesOfName } from "./names.js";
import { leavesTheVault } from "../../../portable/git/checkout/names.js";
import { dropStillIgnored, noteIgnored } from "./once-ignored.js";
import { placeFiles } from "./place-files.js";
import { recentArrivals } from "./recent-arrivals.js";
import { changesBetween, indexedFiles } from "./trees.js";
import { untrackedElsewhere } from "./untracked-elsewhere.js";
import { IncomingFileFilter } from "./incoming-files.js";
import { saveWithheld, withheldFiles } from "./withheld.js";
import { type Withheld } from "../../../portable/git/records.js";

interface CheckoutOptions {
  to: string;
  allowHidden: boolean;
  deviceHome: string;
  /**
   * Give up before changing anything if a file was saved since the last commit. The caller can then commit it and merge
   * the commits, which follows renames.
   */
  isCautious: boolean;
}

/** Finishes a check-out that a crash or a full disk cut short. */
export async function resumeCheckOut(target: CheckoutTarget, tip: Tip, deviceHome: string): Promise<void> {
  const { repository } = target;
  const journal = new CheckoutJournal(repository);
  const { branch, from, to = "", allowHidden = false } = journal.read() ?? {};
  const isCurrent =
    branch === tip.branch && from === tip.head && (await repository.git.textIfAny(["cat-file", "-t", to]));
  if (isCurrent) return void (await checkOut(target, tip, { to, allowHidden, deviceHome, isCautious: false }));
  // Either the check-out had almost finished, or the user has committed since. In that case, the files that had already
  // arrived are the same on both sides, and merge cleanly.
  const done = journal.done();
  saveWithheld(
    repository,
    withheldFiles(repository).filter(({ path }) => !done.has(path)),
  );
  journal.close();
}

/**
 * Moves the files, the index and the branch to a commit. Returns the changed paths, or undefined if something else
 * changed first.
 */
export async function checkOut(
  target: CheckoutTarget,
  tip: Tip,
  asked: CheckoutOptions,
): Promise<string[] | undefined> {
  const { repository } = target;
  const { to, allowHidden, isCautious } = asked;
  const [{ paths }, indexed] = await Promise.all([changesBetween(repository, tip.head, to), indexedFiles(repository)]);
  const unsafe = [...paths].find(([path, { after }]) => after && leavesTheVault(path));
  if (unsafe) throw new UnsafeCommit(gitSyncMessages.unsafePath({ path: unsafe[0] }));

  const held = new Map(withheldFiles(repository).map((each) => [each.path, each]));
  const arrivals = [...new Set([...paths.keys(), ...held.keys()])].map((path): Arrival => {
    const { before, after } = paths.get(path) ?? { after: indexed.get(path) };
    return { path, base: held.has(path) ? held.get(path)!.base : before, after };
  });
  const [filter, journal] = [new IncomingFileFilter(target, indexed, arrivals, asked), new CheckoutJournal(repository)];
  const index = await indexFor(repository, arrivals, to);
  // Keep a skip-worktree flag that the user set. With a sparse checkout, they have asked not to have the file.
  const isUsersSkip = ({ path }: Arrival) => !held.has(path) && Boolean(indexed.get(path)?.isSkipped);
  const staying = await untrackedElsewhere(repository, index, arrivals);
  const wanted = arrivals.filter(
    (each) => !staying.has(each.path) && (!isUsersSkip(each) || existsSync(join(repository.top, each.path))),
  );
  const touched = wanted.filter(({ path }) => !filter.forbids(path));
  const changesRules = touched.some(({ path }) => fileNameOf(path) === ".gitignore");
  const inIndex = new Set(arrivals.flatMap(({ path, after }) => (after ? path : [])));
  const skip = async (files: { path: string }[], flag = "--skip-worktree") => {
    const listed = files.filter(({ path }) => inIndex.has(path));
    if (listed.length === 0) return;
    await index.bytes(["update-index", flag, "-z", "--stdin"], { input: namesOf(listed), config: ALLOW_ANY_NAME });
  };

  let withheld: Withheld[] = [];
  const hasAdvanced = await repository.inScratch(async (folder) => {
    // All content is fetched first, so that a full disk or a failing filter shows before any note is touched.
    const taken = touched.filter((each) => each.after && !filter.refuses(each));
    const sources = await fetchContents(index, folder, taken);
    await skip([...held.values(), ...arrivals.filter(isUsersSkip)]);
    return advanceBranch(
      repository,
      tip,
      to,
      async () => {
        const onDisk = touched.filter(({ path }) => !held.has(path));
        if (isCautious && (await isAnySaved(target, onDisk))) return false;
        if (changesRules) await noteIgnored(repository);
        journal.open({ branch: tip.branch, from: tip.head!, to, allowHidden });
        withheld = await placeFiles({ target, filter, journal, sources }, wanted);
        // Keep the old withheld records too, because the old index needs them until the new one replaces it.
        saveWithheld(repository, [...withheld.filter(({ path }) => !held.has(path)), ...held.values()]);
        await skip([...held.values()], "--no-skip-worktree");
        await skip(withheld);
        await index.attempt(["update-index", "-q", "--ignore-submodules", "--refresh"], { config: ALLOW_ANY_NAME });
        return true;
      },
      REFLOG_SYNC,
    );
  });
  if (!hasAdvanced) return undefined;
  saveWithheld(repository, withheld);
  if (changesRules) await dropStillIgnored(repository);
  const isWithheld = new Set(withheld.map(({ path }) => path));
  const arrived = arrivals.filter(({ path }) => !isWithheld.has(path) && !staying.has(path));
  await recentArrivals(repository).add(arrived);
  journal.close();
  return arrived.map(({ path }) => path);
}

const namesOf = (files: { path: string }[]) => nulSeparated(files.map(({ path }) => bytesOfName(path)));

async function indexFor(repository: Repository, arrivals: Arrival[], to: string): Promise<Git> {
  const index = privateIndex(repository);
  const lines = [...arrivals]
    .sort((a, b) => Number(Boolean(a.after)) - Number(Boolean(b.after)))
    .map(({ path, after }) => bytesOfName(`${after?.mode ?? 0} ${after?.id ?? to.replace(/./g, "0")}\t${path}`));
  await index.bytes(["update-index", "-z", "--index-info"], {
    input: nulSeparated(lines),
    config: ALLOW_ANY_NAME,
  });
  const differing = await index.text(["diff-index", "--cached", "--name-only", "--ignore-submodules=none", to, "--"]);
  if (differing !== "") throw new UnsafeCommit(gitSyncMessages.unsafeEntry({ path: differing.split("\n")[0]! }));
  return index;
}

/**
 * Writes each file's content to the scratch folder, and returns where. Git numbers the names, so none clashes or is too
 * long.
 */
async function fetchContents(index: Git, folder: string, files: Arrival[]): Promise<Map<string, string>> {
  if (files.length === 0) return new Map();
  const inScratch = index.with(folder, { GIT_WORK_TREE: folder });
  const listed = await inScratch.text(["checkout-index", "--temp", "-z", "--stdin"], {
    input: namesOf(files),
    config: ALLOW_ANY_NAME,
  });
  const pairs = listed.split("\0").slice(0, -1);
  return new Map(
    pairs.map((pair) => [pair.slice(pair.indexOf("\t") + 1), join(folder, pair.slice(0, pair.indexOf("\t")))]),
  );
}

async function isAnySaved(target: CheckoutTarget, arrivals: Arrival[]): Promise<boolean> {
  const pace = new Pace();
  for (const arrival of arrivals) {
    if (!(await isAsCommitted(target, arrival).catch(() => true))) return true;
    if (pace.isDue) await pace.pause();
  }
  return false;
}
