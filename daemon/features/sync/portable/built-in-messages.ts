import { defineMessages, type DisplayText, isMessage, type Message } from "../../../core/i18n.js";
import type { Upstream } from "../../../portable/git/sync/upstream.js";
import { RemoteFailure, UnfilteredServer } from "../../../portable/git/transport/index.js";
import type { SyncProblem } from "../service.js";
import { syncProblemOf } from "./pauses.js";

/** These stand in for the pauses of the same name, which send the user to a terminal. The screen offers the answers. */
const withoutCommands = defineMessages("builtInPause", {
  noRemote: [
    "no repository is set; enter its address in Notewell's settings",
    "尚未设置仓库；请在 Notewell 的设置中填写仓库地址",
  ],
  noCommits: ["the vault is not set up yet", "笔记库尚未完成设置"],
  firstSync: [
    "nothing has been sent to {address} yet, as it may be a public site; begin if all of this vault and its history may go there",
    "{address} 可能是公开的，所以还没有向它发送任何内容；如果整个笔记库及其历史都可以放到那里，请开始同步",
  ],
  holdsConversations: [
    "the vault's history holds conversations, so nothing is sent to {address} until you confirm that it is private",
    "笔记库的历史中含有对话，所以在你确认 {address} 是私有仓库之前，不会向它发送任何内容",
  ],
  holdsBarred: [
    "commits that were never sent hold words that git now ignores, from {paths}. Send today's files without those, or send the history as it is",
    "尚未发送的提交中含有现已被 git 忽略的内容，来自 {paths}。你可以只发送不含这些内容的当前文件，或连同历史一起发送",
  ],
  stillCited: [
    "{citing} still holds what was learned from {source}, which git ignores. Take that out, then try again",
    "{citing} 中仍有从 {source} 学到的内容，而后者已被 git 忽略。请删除那些内容后重试",
  ],
  branchGone: [
    "the branch {branch} has gone from {remote}; merge the histories to send it again",
    "{remote} 上的分支 {branch} 已不存在；合并历史即可重新发送",
  ],
  rewritten: [
    "the history of {remote} was rewritten, and lacks commits that this device has. Merge the histories to keep everything from both. If they were removed on purpose, join from a new vault",
    "{remote} 的历史被改写过，缺少本设备上的一些提交。合并历史可以保留双方的全部内容。如果那些提交是有意删除的，请新建笔记库后重新加入",
  ],
  unrelated: [
    "{address} holds a history that has nothing in common with this vault's. Check the address, or merge the histories to keep every file of both",
    "{address} 上的历史与这个笔记库毫无关联。请检查地址，或合并历史以保留双方的所有文件",
  ],
  deletions: [
    "syncing would delete or empty {count|file|files} {where}, such as {paths}. Allow that, or restore them",
    "同步将删除或清空{where}的 {count} 个文件，例如 {paths}。请选择允许删除，或找回它们",
  ],
});

export const builtInMessages = defineMessages("builtInSync", {
  signIn: [
    "signing in to {address} failed: {cause}. Enter a valid token in Notewell's settings",
    "无法登录 {address}：{cause}。请在 Notewell 的设置中填写有效的令牌",
  ],
  refused: ["syncing with {address} failed: {cause}", "无法与 {address} 同步：{cause}"],
  hasHook: [
    "nothing is sent, because this repository has a pre-push hook, which needs the git program. Install git, and restart Obsidian",
    "没有发送任何内容，因为这个仓库有 pre-push 钩子，需要 git 程序才能运行。请安装 git 并重启 Obsidian",
  ],
  notSet: ["The repository was not set: {reason}.", "仓库未设置：{reason}。"],
  notFetched: ["{path} was not fetched: {reason}.", "未能获取 {path}：{reason}。"],
  notWritten: ["it cannot be written here", "无法写入本机"],
});

function reworded(reason: DisplayText): DisplayText {
  if (!isMessage(reason)) return reason;
  const wordings = withoutCommands as Record<string, ((params: Message["params"]) => Message) | undefined>;
  return wordings[/^syncPause\.(\w+)$/.exec(reason.id)?.[1] ?? ""]?.(reason.params) ?? reason;
}

/** Words any failure for a user who has a token and a screen, and may have no terminal. */
export function builtInProblemOf(error: unknown, upstream: Pick<Upstream, "remote" | "address">): SyncProblem {
  const seldom = { state: "paused", retry: "seldom" } as const;
  if (error instanceof UnfilteredServer) {
    return { ...seldom, reason: error.detail, asks: "large-download", downloadBytes: error.estimatedBytes };
  }
  if (error instanceof RemoteFailure && error.kind !== "unreachable" && error.kind !== "moved") {
    const failure = { address: upstream.address, cause: error.detail };
    return error.kind === "sign-in"
      ? { ...seldom, reason: builtInMessages.signIn(failure), asks: "sign-in" }
      : { ...seldom, reason: builtInMessages.refused(failure) };
  }
  const problem = syncProblemOf(error, upstream);
  return { ...problem, reason: reworded(problem.reason) };
}
