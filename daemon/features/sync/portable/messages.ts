import { defineMessages } from "../../../core/i18n.js";

/** Why sync is paused or offline, and what to do. Each is a clause with no full stop. */
export const pauseMessages = defineMessages("syncPause", {
  andMore: ["{paths} and more", "{paths} 等"],
  diskFull: [
    "the disk is full; free some space, and sync goes on from where it was",
    "磁盘已满；腾出空间后，同步会从中断处继续",
  ],
  noRemote: [
    "the vault has no remote; to set one: `notewell sync remote ADDRESS`",
    "笔记库没有远程仓库；如需设置：`notewell sync remote ADDRESS`",
  ],
  noCommits: ["nothing is committed yet; run `notewell init`", "还没有任何提交；请运行 `notewell init`"],
  insideLarger: [
    "the vault is one folder of the repository at {top}, and pushing it would push all the rest; sync that repository yourself",
    "笔记库只是 {top} 这个仓库中的一个文件夹，推送它会连同其余内容一起推送；请自行同步那个仓库",
  ],
  branchChanged: ["git changed branch meanwhile", "git 在此期间切换了分支"],
  unsaved: [
    "{path} has unsaved text in Obsidian; sync goes on once it is saved",
    "{path} 在 Obsidian 中还有未保存的文字；保存后会继续同步",
  ],
  beingEdited: [
    "{path} is being edited; sync goes on at the next pause in typing",
    "{path} 正在编辑中；输入停顿时会继续同步",
  ],

  firstSync: [
    "nothing has been sent to {address} yet, as it may be a public site; if all of this vault and its history may go there, run `notewell sync` once",
    "{address} 可能是公开的，所以还没有向它发送任何内容；如果整个笔记库及其历史都可以放到那里，请运行一次 `notewell sync`",
  ],
  holdsConversations: [
    "the vault's history holds conversations, so nothing was sent to {address}. If it is private: `notewell learn --remote-is-private`, then `notewell sync`",
    "笔记库的历史中含有对话，所以没有向 {address} 发送任何内容。如果它是私有的，请先运行 `notewell learn --remote-is-private`，再运行 `notewell sync`",
  ],
  holdsBarred: [
    "commits that were never sent hold words that git now ignores or encrypts, or that a hook refuses, from {paths}. To send today's files without those, and without the history: `notewell sync --unsent squash`. To send the history: `notewell sync --unsent send`",
    "尚未发送的提交中含有现已被 git 忽略或加密、或被钩子拒绝的内容，来自 {paths}。如果只发送当前的文件，不含这些内容和历史：`notewell sync --unsent squash`。如果连同历史一起发送：`notewell sync --unsent send`",
  ],
  stillCited: [
    "{citing} still holds what was learned from {source}, which git ignores. Take that out, then run `notewell sync --unsent squash` again",
    "{citing} 中仍有从 {source} 学到的内容，而后者已被 git 忽略。请删除那些内容，再重新运行 `notewell sync --unsent squash`",
  ],
  hookNeedsApproval: [
    "nothing is sent until your {hook} hook has checked it, and a sync could have changed what that hook runs. Read {paths}, then run `notewell sync --allow-hooks`",
    "内容须经你的 {hook} 钩子检查后才会发送，而同步可能改动过该钩子运行的文件。请先查看 {paths}，再运行 `notewell sync --allow-hooks`",
  ],
  hookRefused: [
    "nothing was sent: {refusal}. Mend that, then run `notewell sync`. If it objects to an earlier version of a note, send only today's files: `notewell sync --unsent squash`",
    "没有发送任何内容：{refusal}。请处理后运行 `notewell sync`。如果它拒绝的是笔记的旧版本，可以只发送当前的文件：`notewell sync --unsent squash`",
  ],

  branchGone: [
    "the branch {branch} has gone from {remote}; to push it again: `notewell sync --merge-histories`",
    "{remote} 上的分支 {branch} 已不存在；如需重新推送：`notewell sync --merge-histories`",
  ],
  rewritten: [
    "the history of {remote} was rewritten, and lacks commits that this device has. To keep everything from both: `notewell sync --merge-histories`. If they were removed on purpose, clone the vault afresh",
    "{remote} 的历史被改写过，缺少本设备上的一些提交。如需保留双方的全部内容：`notewell sync --merge-histories`。如果那些提交是有意删除的，请重新克隆笔记库",
  ],
  unrelated: [
    "{address} holds a history that has nothing in common with this vault's. Check the address; to join the two, keeping every file of both: `notewell sync --merge-histories`",
    "{address} 上的历史与这个笔记库毫无关联。请检查地址；如需合并两者并保留双方的所有文件：`notewell sync --merge-histories`",
  ],
  deletions: [
    "syncing would delete or empty {count|file|files} {where}, such as {paths}. If that is meant: `notewell sync --deletions allow`. To get them back: `notewell sync --deletions restore`",
    "同步将删除或清空{where}的 {count} 个文件，例如 {paths}。如果确实要这样做：`notewell sync --deletions allow`。如需找回它们：`notewell sync --deletions restore`",
  ],
  here: ["here", "本机"],
  onRemote: ["on the remote", "远程仓库中"],
  unsafeCommit: [
    "{remote} holds {entry}. Nothing was written. Find out who pushed it, and remove it there",
    "{remote} 中含有{entry}。没有写入任何内容。请查明是谁推送的，并在远程仓库中删除它",
  ],

  newerFormat: [
    "another device has moved the vault to format {format}; update Notewell on this one",
    "另一台设备已将笔记库升级到格式 {format}；请更新本设备上的 Notewell",
  ],
  ourSettingsInvalid: ["settings with a fault are not sent. {error}", "有错误的设置不会被发送。{error}"],
  theirSettingsInvalid: [
    "the remote's settings have a fault, which must be mended on the device that sent them. {error}",
    "远程仓库中的设置有错误，必须在发送它的设备上修正。{error}",
  ],
  mergedSettingsInvalid: [
    "this device's settings and the remote's would have a fault once merged. {error}",
    "本设备与远程仓库的设置合并后会出错。{error}",
  ],

  unreachable: ["{address} cannot be reached ({cause})", "无法连接 {address}（{cause}）"],
  signInFailed: [
    "authentication to {address} failed ({cause}). Make `git push` work with no prompt, through an SSH agent or a credential helper",
    "{address} 的身份验证失败（{cause}）。请通过 SSH 代理或凭据助手，让 `git push` 无需输入即可运行",
  ],
  refused: ["{address} refused the sync ({cause}). Mend that", "{address} 拒绝了同步（{cause}）。请先解决这个问题"],
  thenSync: ["{advice}, then run `notewell sync`", "{advice}，然后运行 `notewell sync`"],
  keptMoving: ["other devices kept pushing first; the next sync tries again", "其他设备总是抢先推送；下次同步时会重试"],
});
