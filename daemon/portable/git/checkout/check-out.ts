import { type Entry, isPlainFile } from "../../../core/merge/tree.js";
import { fileNameOf, foldersAbove, isNotePath, isRuleFile } from "../../../core/vault/paths.js";
import { Pace } from "../../../kernel/pace.js";
import type { Tip } from "../../../kernel/ports/history.js";
import { advanceBranch } from "../history/branch.js";
import type { View } from "../history/ignored.js";
import { listFiles } from "../history/listing.js";
import { builtInMessages } from "../history/messages.js";
import { isUnreadable } from "../history/readiness.js";
import type { Workspace } from "../history/workspace.js";
import { needsOptIn } from "../keep-out.js";
import { type Withheld } from "../records.js";
import { REFLOG_SYNC } from "../queries/reflog.js";
import { type Arrival, isAsCommitted } from "./arrival.js";
import { alreadyHere, download } from "./downloads.js";
import { IncomingFiles } from "./incoming-files.js";
import { type Begun, CheckoutJournal } from "./journal.js";
import { gitSyncMessages } from "./messages.js";
import { leavesTheVault } from "./names.js";
import { placeFiles, type Refusal } from "./place-files.js";
import { UnsafeCommit } from "./unsafe-commit.js";

export interface CheckOutOptions {
  to: string;
  /**
   * Give up before changing anything if a file was saved since the last commit. The caller can then commit it and merge
   * the commits, which follows renames.
   */
  isCautious: boolean;
  allowHidden: boolean;
  /** A file for which this is true is withheld until `requestFile` asks for it. Its blob is not read. */
  isLarge?: (entry: Entry & { path: string }) => Promise<boolean>;
  /** Counts files. */
  onProgress?: (done: number, total: number) => void;
}

interface Options extends CheckOutOptions {
  /** Only this withheld file is brought, whatever its size. */
  requested?: string | undefined;
}

/** Finishes a check-out that a crash or a full disk cut short. It needs no network. */
export async function resumeCheckOut(workspace: Workspace, tip: Tip, onProgress: Options["onProgress"]): Promise<void> {
  const { records, host } = workspace;
  const journal = new CheckoutJournal(host.repository.storage);
  const begun = await journal.resume();
  if (begun?.branch === tip.branch && begun.from === (tip.head ?? "") && !(await isUnreadable(workspace, begun.to))) {
    const large = new Set(begun.large);
    const isLarge = ({ path }: { path: string }) => Promise.resolve(large.has(path));
    const options = { ...begun, isCautious: false, isLarge, ...(onProgress && { onProgress }) };
    return void (await checkOut(workspace, tip, options, journal));
  }
  // Either the check-out had almost finished, or the user has committed since. In that case, the files that had already
  // arrived are the same on both sides, and merge cleanly.
  await records.withheld.save((await records.withheld.read()).filter(({ path }) => !journal.done.has(path)));
  await journal.close();
}

/** Moves the files and the branch to a commit. Returns the changed paths, or undefined if something else changed first. */
export async function checkOut(workspace: Workspace, tip: Tip, options: Options, resumed?: CheckoutJournal) {
  const { records, host } = workspace;
  const { to, allowHidden, requested } = options;
  const journal = resumed ?? new CheckoutJournal(host.repository.storage);
  if (!resumed && (await journal.isOpen())) return undefined;
  const plan = await planCheckOut(workspace, tip, options, journal.done, Boolean(resumed));
  const { view, incoming, arrivals, held, refused, here } = plan;
  const wanted = arrivals.filter(({ path }) => !here.has(path) && !journal.done.has(path));
  const taken = wanted.filter(({ path, after }) => after && !refused.has(path));
  const isIdle = to === tip.head && arrivals.every(({ path }) => refused.has(path));
  if (isIdle && !resumed) return [];

  let downloaded = 0;
  const report = (share: number) => options.onProgress?.(Math.floor(share * taken.length), taken.length);
  report(0);
  if (!resumed) await download(workspace, taken, (share) => report((downloaded = share / 2)));
  const changesRules = arrivals.some(({ path }) => fileNameOf(path) === ".gitignore" && !refused.has(path));
  let withheld: Withheld[] = [];
  const writeFiles = async () => {
    const onDisk = wanted.filter(({ path }) => !held.has(path) && !refused.has(path) && !incoming.forbids(path));
    if (options.isCautious && (await isAnySaved(view, onDisk))) return false;
    if (!resumed) {
      if (changesRules) await noteIgnored(view);
      const large = [...refused].flatMap(([path, { isLarge }]) => (isLarge ? path : []));
      const begun: Begun = { branch: tip.branch, from: tip.head ?? "", to, allowHidden, large, requested };
      await journal.open(begun, [...here]);
    }
    const onFile = (share: number) => report(downloaded + share * (1 - downloaded));
    await placeFiles({ view, incoming, journal, refused, onFile }, wanted);
    withheld = arrivals.flatMap(({ path, base }) => {
      const refusal = refused.get(path);
      return refusal ? { ...refusal, path, base: base && { mode: base.mode, id: base.id } } : [];
    });
    // The old records stay too, because the old commit needs them until the branch has moved.
    await records.withheld.save([...withheld, ...[...held.values()].filter(({ path }) => !refused.has(path))]);
    return true;
  };
  if (!(await advanceBranch(workspace, { tip, to, reason: REFLOG_SYNC, writeFiles, withheld: () => withheld }))) {
    return undefined;
  }
  await records.withheld.save(withheld);
  if (changesRules) await dropStillIgnored(workspace);
  await journal.close();
  await (await workspace.stats()).saveIfWorthIt();
  return arrivals.flatMap(({ path }) => (refused.has(path) ? [] : path));
}

/** Works out what arrives, and what is withheld whatever the vault holds. It changes no file. */
async function planCheckOut(workspace: Workspace, tip: Tip, options: Options, done: Set<string>, isResumed: boolean) {
  const { repository, workTree } = workspace.host;
  const { paths } = await repository.graph.changesBetween(tip.head, options.to, "plain");
  const unsafe = [...paths].find(([path, { after }]) => after && leavesTheVault(path));
  if (unsafe) throw new UnsafeCommit(gitSyncMessages.unsafePath({ path: unsafe[0] }));
  const tracked = await workspace.filesOf(tip.head);
  const files = await workspace.filesOf(options.to);
  const folders = new Set([...files.keys()].flatMap(foldersAbove));
  const doubled = [...paths.keys()]
    .flatMap((path) => [path, ...foldersAbove(path)])
    .find((path) => files.has(path) && folders.has(path));
  if (doubled) throw new UnsafeCommit(gitSyncMessages.unsafeEntry({ path: doubled }));

  const held = new Map((await workspace.records.withheld.read()).map((each) => [each.path, each]));
  const flags = await workspace.usersFlags();
  const all = [...new Set([...paths.keys(), ...held.keys()])].map((path): Arrival => ({
    path,
    base: held.has(path) ? held.get(path)!.base : tracked.get(path),
    after: files.get(path),
  }));
  // A rule that cannot be fetched would count as covering everything, so a lost connection must show here.
  const ruleFiles = all.filter(
    ({ path, after }) => after && isPlainFile(after) && isRuleFile(path) && !needsOptIn(path),
  );
  if (!isResumed) await download(workspace, ruleFiles, () => undefined);
  const view = { workspace, tracked, rules: await workspace.rules(tracked) };
  const rules = await workspace.rulesIn(files);
  const incoming = new IncomingFiles(
    view,
    { files, rules },
    new Set([...held.keys(), ...flags.keys()]),
    options.allowHidden,
  );

  const [arrivals, refused, pace] = [[] as Arrival[], new Map<string, Refusal>(), new Pace()];
  for (const arrival of all) {
    const { path, base, after } = arrival;
    if (pace.isDue) await pace.pause();
    // With a sparse checkout, the user has asked not to have the file.
    if (flags.get(path) === "skip-worktree" && !(await workTree.stat(path).catch(() => undefined))) continue;
    // The other device still has such a file, and only took it out of git.
    const isReplaced = () => foldersAbove(path).some((folder) => files.has(folder) && !isPlainFile(files.get(folder)!));
    if (base && !after && !held.has(path) && (isReplaced() || (await rules.ignoreRule(path)))) continue;
    arrivals.push(arrival);
    if (done.has(path)) continue;
    if (options.requested !== undefined && options.requested !== path) refused.set(path, held.get(path)!);
    else {
      const reason = incoming.forbids(path) ? after && incoming.forbids(path) : await incoming.refuses(arrival);
      if (reason) refused.set(path, { reason });
    }
  }

  const taken = arrivals.filter(({ path, after }) => after && !refused.has(path) && !done.has(path));
  const here = isResumed ? new Set<string>() : await alreadyHere(view, taken);
  for (const { path, base, after } of taken) {
    if (here.has(path) || path === options.requested || isRuleFile(path) || base?.id === after!.id) continue;
    // Edits to a withheld file wait, and those to a note that is already here should not.
    if (base && isNotePath(path)) continue;
    const staysLarge = held.get(path)?.isLarge && !paths.has(path);
    if (staysLarge || (await options.isLarge?.({ ...after!, path }))) {
      refused.set(path, { reason: builtInMessages.large(), isLarge: true });
    }
  }
  return { view, incoming, arrivals, held, refused, here };
}

async function isAnySaved(view: View, arrivals: Arrival[]): Promise<boolean> {
  const pace = new Pace();
  for (const arrival of arrivals) {
    if (!(await isAsCommitted(view, arrival).catch(() => true))) return true;
    if (pace.isDue) await pace.pause();
  }
  return false;
}

/** Records the files that are ignored now, before a sync changes the rules. */
async function noteIgnored({ workspace, tracked }: View): Promise<void> {
  const { onceIgnored } = workspace.records;
  const { ignored } = await listFiles(workspace, tracked);
  await onceIgnored.save([...new Set([...(await onceIgnored.read()), ...ignored])]);
}

async function dropStillIgnored(workspace: Workspace): Promise<void> {
  const { onceIgnored } = workspace.records;
  const [rules, left] = [await workspace.rules(await workspace.tracked()), [] as string[]];
  for (const path of await onceIgnored.read()) if (!(await rules.ignoreRule(path))) left.push(path);
  await onceIgnored.save(left);
}
