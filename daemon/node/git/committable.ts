import { isConflictCopy, originalOf } from "../../core/vault/conflict-copy.js";
import type { FileAndReason } from "../../core/schemas.js";
import { foldersAbove, isHidden, isNotePath } from "../../core/vault/paths.js";
import { type Filter, filtersOf } from "./filters.js";
import { type CommitRules, frozenAmong } from "./ignore-rules.js";
import { type Candidate, reasonToKeepOut } from "./keep-out.js";
import { hiddenAreaOf } from "../../portable/git/keep-out.js";
import { leftOutMessages } from "../../portable/git/messages.js";
import { LocalPlaces } from "./moves/local-places.js";
import type { Repository } from "./repository.js";
import type { ChangedFile, WorkTreeStatus } from "./status.js";
import { onceIgnored } from "./sync/once-ignored.js";
import { withheldPaths } from "./sync/withheld.js";

type Reason = ReturnType<typeof reasonToKeepOut>;

export interface ClassifiedChanges {
  committable: ChangedFile[];
  keptOut: FileAndReason[];
  filters: Map<string, Filter>;
}

/** Splits the changed files into those that may be committed and those that are left out, with a reason for each. */
export async function classifyChanges(
  repository: Repository,
  status: WorkTreeStatus,
  rules: CommitRules,
): Promise<ClassifiedChanges> {
  const { changed } = status;
  const local = new LocalPlaces(repository);
  const withheld = withheldPaths(repository);
  const reasonOfSync = reasonsOfSync(withheld, onceIgnored(repository));
  const trackedAreas = await trackedHiddenAreas(repository, changed, withheld);
  const kept = new Map<string, FileAndReason>();
  const without = (files: ChangedFile[], reasonFor: (file: ChangedFile) => Reason) =>
    files.filter((file) => {
      const reason = reasonFor(file);
      if (typeof reason === "object") kept.set(reason.path, reason);
      return reason === undefined;
    });

  const ordinary = without(
    changed,
    (file) => reasonOfSync(file) ?? reasonToKeepOut(file, trackedAreas, rules.layout.inbox),
  );
  const originals = ordinary.flatMap(({ path }) => (isConflictCopy(path) ? originalOf(path) : []));
  const [frozen, filters] = await Promise.all([
    frozenAmong(
      repository,
      [...ordinary.flatMap(({ path, isTracked }) => (isTracked ? path : [])), ...originals],
      rules,
    ),
    filtersOf(repository, [...ordinary.map(({ path }) => path), ...originals]),
    local.update(status, rules),
  ]);
  const committable = without(ordinary, (file): Reason => {
    const { path, isDeleted } = file;
    const [filter, original] = [filters.get(path), originalOf(path)];
    if (frozen.has(path)) return { path, reason: leftOutMessages.ignored() };
    if (isDeleted) return undefined;
    if (filter?.effect === "locked") return { path, reason: leftOutMessages.filterLocked({ name: filter.name }) };
    if (frozen.has(original) || (!filter && filters.get(original)?.effect === "encrypts")) {
      return { path, reason: leftOutMessages.copyOfHidden() };
    }
    const held = filter?.effect !== "encrypts" && local.heldAbove(path);
    if (!held) return undefined;
    const { place, was } = held;
    return {
      path: isNotePath(place) ? place : `${place}/`,
      reason: leftOutMessages.movedFromRule({ was }),
    };
  });
  return { committable, keptOut: [...kept.values()], filters };
}

async function trackedHiddenAreas(
  { git, prefix, scope }: Repository,
  changed: ChangedFile[],
  withheld: Set<string>,
): Promise<Set<string>> {
  if (!changed.some(({ path, isTracked }) => !isTracked && isHidden(path))) return new Set();
  const tracked = (await git.text(["ls-files", "-z", ...scope])).split("\0").map((path) => path.slice(prefix.length));
  // A withheld file does not count as tracked, because the user never chose to track it on this device.
  return new Set(tracked.filter((path) => isHidden(path) && !withheld.has(path)).map(hiddenAreaOf));
}

/** Returns a function that says whether an earlier sync keeps a changed file out of git, and why. */
function reasonsOfSync(withheld: Set<string>, ignored: Set<string>): (candidate: Candidate) => Reason {
  const folders = new Set([...withheld].flatMap(foldersAbove));
  return ({ path, isTracked }) => {
    // A withheld file looks changed only if its skip-worktree flag was lost along with the index. `status` already
    // lists it, so no reason is given here.
    if (withheld.has(path)) return "quietly";
    if (isTracked) return undefined;
    if (ignored.has(path)) {
      return { path, reason: leftOutMessages.onceIgnored() };
    }
    // To add this file, git would drop the withheld one, which would delete that on every device.
    const isInTheWay = folders.has(path) || foldersAbove(path).some((folder) => withheld.has(folder));
    return isInTheWay ? { path, reason: leftOutMessages.nameTaken() } : undefined;
  };
}
