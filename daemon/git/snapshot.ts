import type { FileAndReason } from "../core/api.js";
import { count } from "../core/text/script.js";
import { foldersAbove, isHidden } from "../core/vault/paths.js";
import { commitTree, land, privateIndex } from "./commit.js";
import { differences } from "./differences.js";
import type { Tip } from "./gate.js";
import { type Candidate, hiddenAreaOf, reasonToKeepOut } from "./keep-out.js";
import { saveLeftOut } from "./left-out.js";
import type { Repository } from "./repository.js";
import { type ChangedFile, stage } from "./stage.js";
import { subjectFor } from "./subject.js";
import { onceIgnored } from "./sync/once-ignored.js";
import { withheldPaths } from "./sync/withheld.js";
import { newChangeId } from "./trailers.js";

interface Snapshot {
  tip: Tip;
  /** Absent where there was nothing to commit. */
  summary?: string;
}

/** Commits the user's edits inside the vault, touching no file. Gives nothing if git moved meanwhile. */
export async function snapshot(
  repository: Repository,
  tip: Tip,
  { device, inbox, isAdopting }: { device: string; inbox: string; isAdopting: boolean },
): Promise<Snapshot | undefined> {
  const { welcome, keptOut } = await changedFiles(repository, inbox);
  const index = welcome.length > 0 ? privateIndex(repository) : undefined;
  saveLeftOut(repository, [...keptOut, ...(index ? await stage(index, welcome) : [])]);
  if (!index) return { tip };
  const tree = await index.text(["write-tree"]);
  const changes = await differences(repository, tip.head ?? (await repository.treeOf(undefined)), tree);
  if (changes.length === 0) return { tip };

  const isFirst = !tip.head || (isAdopting && changes.some(({ status }) => status === "added"));
  const summary = isFirst ? `Adopt the vault: ${count(changes.length, "file")}` : subjectFor(changes);
  const head = await commitTree(repository, tip, tree, {
    id: newChangeId(),
    summary,
    actor: "user",
    device,
    action: isFirst ? "adopt" : "edit",
  });
  return (await land(repository, tip, head)) ? { tip: { ...tip, head }, summary } : undefined;
}

async function changedFiles(
  repository: Repository,
  inbox: string,
): Promise<{ welcome: ChangedFile[]; keptOut: FileAndReason[] }> {
  const { git, top, prefix, scope } = repository;
  const status = await git.bytes([
    "status",
    "--porcelain",
    "-z",
    "--untracked-files=all",
    "--no-renames",
    "--ignore-submodules=all",
    ...scope,
  ]);
  // Latin-1 carries any byte through unchanged.
  const changed = status
    .toString("latin1")
    .split("\0")
    .slice(0, -1)
    .map((line) => {
      const name = Buffer.from(line.slice(3), "latin1");
      const file = Buffer.concat([Buffer.from(`${top}/`), name]);
      return {
        name,
        file,
        path: name.toString().slice(prefix.length),
        isTracked: line[0] !== "?",
        isDeleted: line[1] === "D",
      };
    });
  const withheld = withheldPaths(repository);
  const trackedAreas = new Set<string>();
  if (changed.some(({ path, isTracked }) => !isTracked && isHidden(path))) {
    // A file that sync withheld was never this device's choice.
    const tracked = (await git.text(["ls-files", "-z", ...scope])).split("\0").map((path) => path.slice(prefix.length));
    for (const path of tracked.filter((each) => isHidden(each) && !withheld.has(each))) {
      trackedAreas.add(hiddenAreaOf(path));
    }
  }
  const reasonOfSync = reasonsOfSync(withheld, onceIgnored(repository));
  const kept = new Map<string, FileAndReason>();
  const welcome = changed.filter((candidate) => {
    const reason = reasonOfSync(candidate) ?? reasonToKeepOut(candidate, trackedAreas, inbox);
    if (typeof reason === "object") kept.set(reason.path, reason);
    return reason === undefined;
  });
  return { welcome, keptOut: [...kept.values()] };
}

/** Why a changed file stays out of git on account of a sync, if it does. */
function reasonsOfSync(
  withheld: Set<string>,
  ignored: Set<string>,
): (candidate: Candidate) => ReturnType<typeof reasonToKeepOut> {
  const folders = new Set([...withheld].flatMap(foldersAbove));
  return ({ path, isTracked }) => {
    // Git shows one as changed only if its flag was lost, as it is with the index. `status` names it already.
    if (withheld.has(path)) return "quietly";
    if (isTracked) return undefined;
    if (ignored.has(path)) {
      return { path, reason: "it was ignored until another device changed .gitignore; `git add` it to track it" };
    }
    // Git would drop the withheld file to make room, and so delete it on every device.
    const isInTheWay = folders.has(path) || foldersAbove(path).some((folder) => withheld.has(folder));
    return isInTheWay
      ? { path, reason: "a file or folder from another device has this name; rename yours" }
      : undefined;
  };
}
