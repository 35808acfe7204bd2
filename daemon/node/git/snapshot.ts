import { count } from "../../core/text/script.js";
import { foldersAbove } from "../../core/vault/paths.js";
import type { Tip } from "../../kernel/ports/history.js";
import { newChangeId } from "../../kernel/writes/pending-changes.js";
import { advanceBranch, commitTree, privateIndex } from "./commit.js";
import { classifyChanges } from "./committable.js";
import { differences } from "./differences.js";
import { requireFilters } from "./filters.js";
import { checkCommit } from "./hooks/check-commit.js";
import type { CommitRules } from "./ignore-rules.js";
import { saveLeftOut } from "./left-out.js";
import { notDeleted } from "./not-deleted.js";
import type { Repository } from "./repository.js";
import { stage } from "./stage.js";
import type { WorkTreeStatus } from "./status.js";
import { type Difference, subjectFor } from "../../portable/git/subject.js";
import { messageFor } from "../../portable/git/trailers.js";

interface Snapshot {
  tip: Tip;
  /** Absent if there was nothing to commit. */
  summary?: string;
}

interface SnapshotOptions extends CommitRules {
  device: string;
  isAdopting: boolean;
}

/** Commits the user's edits in the vault, and changes no file. Returns undefined if the repository changed meanwhile. */
export async function snapshot(
  repository: Repository,
  tip: Tip,
  status: WorkTreeStatus,
  options: SnapshotOptions,
): Promise<Snapshot | undefined> {
  const { committable, keptOut, filters } = await classifyChanges(repository, status, options);
  const id = newChangeId();
  let [files, changes, tree] = [committable, [] as Difference[], ""];
  // Holding one file back can turn a rename into a deletion, so what is left is staged and checked again.
  while (files.length > 0) {
    const index = privateIndex(repository);
    const rejected = await stage(index, files, requireFilters(filters.values()));
    keptOut.push(...rejected);
    tree = await index.text(["write-tree"]);
    changes = await differences(repository, tip.head ?? (await repository.treeOf(undefined)), tree);

    const missing = changes.flatMap(({ status, path }) => (status === "deleted" ? path : []));
    const outside = [...status.ignored, ...keptOut.map(({ path }) => path)];
    let held = tip.head ? await notDeleted(repository, tip.head, missing, outside) : [];
    if (held.length === 0 && changes.length > 0) held = await checkCommit(repository, id, tip.head, tree);
    if (held.length === 0) break;

    keptOut.push(...held);
    // Leave out the folders above too: committing a symbolic link that replaced a folder would delete its files from
    // git.
    const out = new Set([...rejected, ...held].flatMap(({ path }) => [path, ...foldersAbove(path)]));
    const rest = files.filter(({ path }) => !out.has(path));
    [files, changes] = [rest.length < files.length ? rest : [], []];
  }
  saveLeftOut(repository, keptOut);
  if (changes.length === 0) return { tip };

  const isFirst = !tip.head || (options.isAdopting && changes.some(({ status }) => status === "added"));
  const isEncrypted = [...filters.values()].some(({ effect }) => effect !== "other");
  const all = count(changes.length, "file");
  const summary = isFirst ? `Adopt the vault: ${all}` : isEncrypted ? `Edit ${all}` : subjectFor(changes);
  const message = messageFor({
    id,
    summary,
    actor: "user",
    device: options.device,
    action: isFirst ? "adopt" : "edit",
  });
  const head = await commitTree(repository, tip, tree, message);
  return (await advanceBranch(repository, tip, head)) ? { tip: { ...tip, head }, summary } : undefined;
}
