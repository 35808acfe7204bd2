import { detailOf } from "../../../core/errors.js";
import { isMessage, type Message } from "../../../core/i18n.js";
import type { HistoryWriter } from "../../../kernel/ports/history.js";
import { gitMessages } from "../messages.js";
import { AbsentObject } from "../open.js";
import { lockRecord, OPERATION_FILES } from "../records.js";
import { shortBranch } from "../sync/upstream.js";
import { indexModeOf } from "./git-index.js";
import { builtInMessages } from "./messages.js";
import { parsed, RECORDS, textOf } from "./saved.js";
import { bytesOf } from "../objects/ids.js";
import type { Workspace } from "./workspace.js";

export const LOCK = "index.lock";
const BRANCH_FILE = `${RECORDS}/branch`;

const paused = (reason: Message, isBrief = false) => ({ ok: false as const, reason, isBrief });

/** The record in git's lock, if Notewell holds it for this vault. */
export async function ourLock({ host }: Workspace) {
  const record = host.isShared ? parsed(await host.repository.storage.read(LOCK), lockRecord) : undefined;
  return record?.notewell === "" ? record : undefined;
}

/** Whether Notewell may commit now. Anything unusual in the repository is the user's work, and is left alone. */
export async function checkReady(workspace: Workspace): ReturnType<HistoryWriter["ready"]> {
  const { repository, isShared } = workspace.host;
  const { files, folders } = await repository.storage.list("");
  if (!files.includes("HEAD")) return paused(builtInMessages.historyGone());
  const operation = Object.entries(OPERATION_FILES).find(([name]) => [...files, ...folders].includes(name))?.[1];
  if (operation) return paused(gitMessages.operationInProgress({ operation }));
  if (isShared && files.includes(LOCK) && !(await ourLock(workspace))) {
    // An editor's `git status` takes the lock for an instant.
    return paused(gitMessages.indexLocked({ file: `.git/${LOCK}` }), true);
  }
  const branch = await repository.refs.branch();
  if (!branch) return paused(gitMessages.detachedHead());
  const head = await commitOf(workspace, branch);
  const isDamaged = head ? await isUnreadable(workspace, head) : await hasLostItsCommit(workspace, branch);
  if (isDamaged) return paused(builtInMessages.damaged());
  const reason = isShared && ((await otherBranch(workspace, branch)) ?? (await usersWork(workspace, head)));
  return reason ? paused(reason) : { ok: true, value: { branch, head } };
}

/** Any other error is the storage's own, and may pass. */
const isDamage = (error: unknown) => {
  const detail = detailOf(error);
  return error instanceof AbsentObject || (isMessage(detail) && detail.id === "gitObjects.damaged");
};

/** The commit that a branch names, or nothing if it has none or its file is damaged. */
export const commitOf = ({ host }: Workspace, branch: string) =>
  host.repository.refs.read(branch).catch((error: unknown) => {
    if (isDamage(error)) return undefined;
    throw error;
  });

export const isUnreadable = (workspace: Workspace, commit: string) =>
  workspace.filesOf(commit).then(
    () => false,
    (error: unknown) => {
      if (isDamage(error)) return true;
      throw error;
    },
  );

/** Tells a damaged branch from a new one. A log alone is no proof, since a crash may have come just after its first line. */
async function hasLostItsCommit({ host }: Workspace, branch: string): Promise<boolean> {
  const { storage } = host.repository;
  if (await storage.read(branch)) return true;
  return (textOf(await storage.read(`logs/${branch}`)) ?? "").split("\n").some((line) => /^0*[1-9a-f]/.test(line));
}

async function otherBranch({ host }: Workspace, branch: string): Promise<Message | undefined> {
  const { storage, refs } = host.repository;
  const home = textOf(await storage.read(BRANCH_FILE));
  if (home === branch) return undefined;
  if (home && (await refs.read(home))) {
    return builtInMessages.otherBranch({ current: shortBranch(branch), expected: shortBranch(home) });
  }
  // This is the first branch that we have seen, or ours was renamed, so remember it.
  await storage.write(BRANCH_FILE, bytesOf(branch));
  return undefined;
}

async function usersWork(workspace: Workspace, head: string | undefined): Promise<Message | undefined> {
  const [index, tracked] = [await workspace.index(), await workspace.filesOf(head)];
  if (!index) return builtInMessages.damaged();
  if (index.isUnusual) return builtInMessages.unusualIndex();
  if (index.isUnmerged) return gitMessages.unmerged();
  if (index.entries.size !== tracked.size) return gitMessages.staged();
  for (const [path, { id, mode }] of tracked) {
    const entry = index.entries.get(path);
    if (entry?.id !== id || entry.mode !== indexModeOf(mode)) return gitMessages.staged();
  }
  return (await hasHook(workspace)) ? builtInMessages.hook() : undefined;
}

/** The hook may be what keeps a secret out of history, so a folder that we cannot look into counts as holding one. */
async function hasHook({ host }: Workspace): Promise<boolean> {
  const { repository, workTree } = host;
  const folder = (await repository.config.get("core.hooksPath"))?.replace(/^\.\/|\/$/g, "") ?? ".git/hooks";
  if (/^(?:\/dev\/null|nul)$/i.test(folder)) return false;
  if (/^(?:[/~\\]|\w:|\.\.)/.test(folder)) return true;
  const inGit = /^\.git\/(.+)/.exec(folder)?.[1];
  const found = inGit ? repository.storage.read(`${inGit}/pre-commit`) : workTree.stat(`${folder}/pre-commit`);
  return found.then(Boolean, () => true);
}
