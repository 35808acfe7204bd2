import type { Edit } from "../../../core/changes/overlay.js";
import { EXECUTABLE_MODE, PLAIN_MODE, type TreeEdits } from "../../../core/merge/tree.js";
import { fingerprint } from "../../../core/text/hash.js";
import { count } from "../../../core/text/script.js";
import { type CommitDescription, HeldBack, type HistoryWriter, type Tip } from "../../../kernel/ports/history.js";
import { newChangeId } from "../../../kernel/writes/pending-changes.js";
import type { NewCommit } from "../graph.js";
import { isDeviceState } from "../keep-out.js";
import { REFLOG_COMMIT } from "../queries/reflog.js";
import { type Difference, subjectFor } from "../subject.js";
import { messageFor } from "../trailers.js";
import { advanceBranch } from "./branch.js";
import { listFiles } from "./listing.js";
import { builtInMessages } from "./messages.js";
import { restoreEmptied, restoreRules, restoreSettings } from "./restore.js";
import { BlobWriter, storedForm } from "./stored-form.js";
import { changedPaths, sortEdits } from "./user-edits.js";
import type { Tracked, Workspace } from "./workspace.js";

/** Commits the user's edits. Returns undefined if the repository changed meanwhile. */
export async function commitUserEdits(
  workspace: Workspace,
  tip: Tip,
  isAdopting: boolean,
): ReturnType<HistoryWriter["commitUserEdits"]> {
  const { records, host } = workspace;
  const [tracked, stats] = [await workspace.filesOf(tip.head), await workspace.stats()];
  await restoreSettings(workspace, tracked);
  const edits = await workspace.inTurn(async () => {
    let listing = await listFiles(workspace, tracked);
    let changed = await changedPaths(listing);
    const restored = [
      await restoreEmptied(workspace, tracked, changed),
      await restoreRules(workspace, tracked, listing.gone),
    ];
    if (restored.includes(true)) changed = await changedPaths((listing = await listFiles(workspace, tracked)));
    const sorted = await sortEdits(listing, changed, new BlobWriter(workspace));
    await records.leftOut.save(sorted.leftOut);
    await records.outside.save(sorted.outside.map(({ path }) => fingerprint(path)).sort((a, b) => a - b));
    return sorted.edits;
  });
  for (const [path, entry] of edits) if (!entry) stats.forget(path);
  await stats.saveIfWorthIt();
  if (edits.size === 0) return { tip };

  const changes = differencesOf(tracked, edits);
  const isFirst = !tip.head || (isAdopting && changes.some(({ status }) => status === "added"));
  const summary = isFirst ? `Adopt the vault: ${count(changes.length, "file")}` : subjectFor(changes);
  const message = usersMessage(workspace, summary, isFirst ? "adopt" : "edit");
  const head = await host.repository.graph.writeCommits(tip.head, [{ message, edits }], new Map());
  if (!(await advanceBranch(workspace, { tip, to: head, reason: REFLOG_COMMIT }))) return undefined;
  // The commit is made, and joining packs can wait for the next one.
  await host.repository.objects.compact().catch(() => undefined);
  return { tip: { ...tip, head }, summary };
}

const usersMessage = ({ host }: Workspace, summary: string, action: string) =>
  messageFor({ id: newChangeId(), summary, actor: "user", device: host.deviceId(), action });

/** Only a file that moved unchanged is named as renamed. History finds the others when it is read. */
function differencesOf(tracked: Tracked, edits: TreeEdits): Difference[] {
  const deleted = new Set([...edits].flatMap(([path, entry]) => (entry ? [] : path)));
  const byId = new Map([...deleted].map((path) => [tracked.get(path)!.id, path]));
  const present = [...edits].flatMap(([path, entry]): Difference[] => {
    if (!entry) return [];
    const oldPath = tracked.has(path) ? undefined : byId.get(entry.id);
    if (oldPath !== undefined && deleted.delete(oldPath)) return [{ status: "renamed", path, oldPath, isFile: true }];
    return [{ status: tracked.has(path) ? "edited" : "added", path, oldPath: path, isFile: true }];
  });
  const gone = [...deleted].map((path): Difference => ({ status: "deleted", path, oldPath: path, isFile: true }));
  return [...present, ...gone].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Returns a function that gives git's spelling of a name on the disk. */
export async function gitNames(workspace: Workspace, tracked: Tracked): Promise<(name: string) => string> {
  const composes = await workspace.composesNames();
  return (name) => {
    const alias = workspace.aliases.get(name);
    if (alias !== undefined && tracked.has(alias)) return alias;
    return composes && !tracked.has(name) ? name.normalize("NFC") : name;
  };
}

/** Commits exactly these bytes, even if an editor changes the files a moment later. */
export async function commitEdits(
  workspace: Workspace,
  tip: Tip,
  wanted: Edit[],
  about: CommitDescription,
  writeFiles: () => Promise<boolean>,
): Promise<boolean> {
  const tracked = await workspace.filesOf(tip.head);
  const [rules, pathOf, isInScope] = [
    await workspace.rules(tracked),
    await gitNames(workspace, tracked),
    workspace.scope(),
  ];
  const withheld = new Set((await workspace.records.withheld.read()).map(({ path }) => path));
  const earlier: TreeEdits = new Map();
  const edits: TreeEdits = new Map();
  const [blobs, held] = [new Map<string, Uint8Array>(), [] as HeldBack["files"]];
  for (const { path: name, before, after, isExecutable } of wanted) {
    const path = pathOf(name);
    const committed = tracked.get(path);
    const { filter } = await rules.attributesOf(path);
    if (filter) held.push({ path: name, reason: builtInMessages.filter({ name: filter }) });
    // An edit to a withheld file is merged into that file once it is no longer withheld.
    if (filter || withheld.has(path) || isDeviceState(path)) continue;
    const entryOf = async (bytes: Uint8Array | undefined, mode: string) => {
      const stored = bytes && (await storedForm(workspace, rules, { path, bytes, committed }));
      if (stored) blobs.set(stored.id, stored.bytes);
      return stored && { mode, id: stored.id };
    };
    const mode = committed?.mode === EXECUTABLE_MODE ? EXECUTABLE_MODE : PLAIN_MODE;
    edits.set(path, await entryOf(after, isExecutable ? EXECUTABLE_MODE : mode));
    if (isInScope(path)) continue;
    // Nobody commits the user's edits to this note, and an undo must find it as it was.
    const old = await entryOf(before, mode);
    if (old?.id !== committed?.id) earlier.set(path, old);
  }
  if (held.length > 0) throw new HeldBack(held);

  const commits: NewCommit[] = [
    {
      message: messageFor(about),
      edits,
      ...(about.date && { author: await workspace.host.repository.committerLine(about.date) }),
    },
  ];
  if (earlier.size > 0) {
    commits.unshift({
      message: usersMessage(workspace, subjectFor(differencesOf(tracked, earlier)), "edit"),
      edits: earlier,
    });
  }
  const to = await workspace.host.repository.graph.writeCommits(tip.head, commits, blobs);
  return advanceBranch(workspace, { tip, to, reason: REFLOG_COMMIT, writeFiles });
}
