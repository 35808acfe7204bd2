import { defineMessages, type DisplayText } from "../../core/i18n.js";

/** Git's failures, the reasons why commits are paused, and what Notewell has repaired or restored. */
export const gitMessages = defineMessages("git", {
  notInstalled: [
    "git is not installed, or not on the PATH. Install it from git-scm.com and try again.",
    "没有安装 git，或者它不在 PATH 中。请从 git-scm.com 安装后重试。",
  ],
  couldNotRun: ["git {command} could not run: {cause}", "无法运行 git {command}：{cause}"],
  failed: ["git {command} failed: {cause}", "git {command} 失败：{cause}"],
  exitCode: ["exit code {exitCode}", "退出码 {exitCode}"],
  cannotOpen: ["git cannot open the repository at {root}: {cause}", "git 无法打开位于 {root} 的仓库：{cause}"],
  stopping: ["Notewell is stopping", "Notewell 正在停止"],
  timedOut: [
    "there was no answer in time; a prompt for a password would look the same",
    "等待响应超时；也可能是在等待输入密码",
  ],
  repositoryGone: [
    "the git repository has gone; run `notewell init` and start again",
    "git 仓库不见了；请运行 `notewell init` 后重新启动",
  ],
  operationInProgress: [
    "a git {operation} is under way; finish or abort it",
    "git {operation} 正在进行；请先完成或中止它",
  ],
  cherryPickOrRevert: ["cherry-pick or revert", "cherry-pick 或 revert"],
  indexLocked: [
    "another git command is at work; if none is, delete {file}",
    "另一个 git 命令正在运行；如果并没有，请删除 {file}",
  ],
  detachedHead: [
    "git is not on a branch (detached HEAD); switch back to yours",
    "git 不在任何分支上（HEAD 游离）；请切回你的分支",
  ],
  otherBranch: [
    "git is on branch {current}, and Notewell commits to {expected}; switch back, or run `notewell init --this-branch`",
    "git 当前在分支 {current} 上，而 Notewell 提交到 {expected}；请切换回去，或运行 `notewell init --this-branch`",
  ],
  unmerged: ["git has left a conflict; settle it, and commit", "git 留下了冲突；请解决后提交"],
  staged: ["you have staged changes; commit or unstage them", "你有已暂存的更改；请提交或取消暂存"],
  damaged: [
    "this vault's git repository is damaged, as after a power cut; run `notewell doctor` to mend it",
    "笔记库的 git 仓库已损坏，可能是断电所致；请运行 `notewell doctor` 修复",
  ],
  repaired: ["it was damaged, and is mended: {repairs}", "它曾经损坏，现已修复：{repairs}"],
  twoRepairs: ["{first}; {second}", "{first}；{second}"],
  droppedObjects: ["cleared away {count|unreadable object|unreadable objects}", "清除了 {count} 个无法读取的对象"],
  rebuiltIndex: ["rebuilt the index", "重建了 git 索引"],
  restoredHead: ["pointed HEAD at {branch} again", "已让 HEAD 重新指向 {branch}"],
  droppedRef: ["dropped the emptied record of {ref}", "删除了 {ref} 已变空的记录"],
  restoredObjects: ["stored the lost content again from your files", "已根据你的文件重新存入丢失的内容"],
  restoredBranch: ["pointed {name} at its last commit again", "已让 {name} 重新指向它最后的提交"],
  rewoundBranch: [
    "moved {name} back past {steps|damaged commit|damaged commits}, whose edits are still in your files and will be committed again",
    "已将 {name} 回退 {steps} 个损坏的提交，其中的编辑仍在你的文件里，会重新提交",
  ],
  emptyFileRestored: [
    "it was empty, as after a power cut, and was restored from history; to clear it on purpose, leave a line in it",
    "它变成了空文件，可能是断电所致，已从历史中恢复；如果确实想清空，请在里面留一行",
  ],
  ruleFileRestored: [
    "it was missing, and was restored from history; to delete it, `git rm` it and commit",
    "它不见了，已从历史中恢复；如果要删除，请对它运行 `git rm` 并提交",
  ],
  privateFoldersAdded: [
    "it was added to, so that all that was private stays so; to open a folder, take its name out of the privateFolders list",
    "已补充其中的设置，让原本私密的内容保持私密；如果要公开某个文件夹，请把它从 privateFolders 列表中删除",
  ],
  settingsRestored: ["it was missing or empty, and was restored", "它不见了或变成了空文件，现已恢复"],
  stillPrivate: [
    "it was private as {was}, and stays so; to open it, take it out of privateFolders",
    "它原名 {was} 时是私密的，现在仍然私密；如果要公开，请把它从 privateFolders 中删除",
  ],
  cannotUndoSetup: [
    "Change {id} is where the history begins: undoing it would delete Notewell's settings. Delete by hand what you do not want.",
    "更改 {id} 是历史的起点：撤销它会删除 Notewell 的设置。不需要的内容请手动删除。",
  ],
  cannotUndoFirst: [
    "Change {id} is where the history begins: undoing it would delete the notes that the vault started with. Delete by hand what you do not want.",
    "更改 {id} 是历史的起点：撤销它会删除笔记库最初的笔记。不需要的内容请手动删除。",
  ],
  cannotUndoNonFile: [
    "Change {id} touches {path}, which is or was a folder, symbolic link or submodule. Undo it with git revert {hash}.",
    "更改 {id} 涉及 {path}，它现在或曾经是文件夹、符号链接或子模块。请用 git revert {hash} 撤销。",
  ],
});

/** Why a file is not committed. Each is shown after the file's path. */
export const leftOutMessages = defineMessages("leftOut", {
  ignored: ["git ignores it now, so changes to it stay on this device", "它已被 git 忽略，更改只留在本设备"],
  copyOfHidden: ["it is a copy of a note that is ignored or encrypted", "它是一篇被忽略或加密的笔记的副本"],
  movedFromRule: [
    "it was ignored or encrypted as {was}; put its new name in that rule, or `git add` and commit it",
    "它原名 {was} 时是被忽略或加密的；请把新名称写进那条规则，或对它运行 `git add` 并提交",
  ],
  onceIgnored: [
    "it was ignored until another device changed .gitignore; `git add` it to track it",
    "在另一台设备修改 .gitignore 之前，它一直被忽略；如果要跟踪它，请对它运行 `git add`",
  ],
  nameTaken: [
    "a file or folder from another device has this name; rename yours",
    "来自另一台设备的文件或文件夹与它同名；请重命名本机的这个",
  ],
  filterLocked: [
    'its git filter "{name}" is not set up in this clone, so it would be committed unfiltered; unlock the repository, or remove the filter from .gitattributes',
    "此克隆没有配置它的 git 过滤器“{name}”，提交时将不经过滤；请解锁仓库，或从 .gitattributes 中删除该过滤器",
  ],
  submodule: ["a submodule, whose notes you commit and push yourself", "这是子模块，其中的笔记需要你自己提交和推送"],
  transcript: [
    "it may be a transcript, which is committed only as a redacted note",
    "它可能是对话记录，只会以脱敏后的笔记形式提交",
  ],
  secret: [
    "it seems to hold a secret; take that out, or move the file out of the Inbox",
    "它似乎含有密钥或密码；请删掉这部分内容，或把文件移出 Inbox",
  ],
  trash: ["trash", "回收站"],
  windowLayout: ["Obsidian's window layout, which differs on each device", "Obsidian 的窗口布局，每台设备各不相同"],
  hidden: [
    "hidden files can hold keys, so they are committed only where you already track them",
    "隐藏文件可能含有密钥，所以只提交你已在跟踪的位置",
  ],
  pluginSettings: [
    "a plugin's settings can hold keys; `git add` it to track it",
    "插件设置可能含有密钥；如果要跟踪它，请对它运行 `git add`",
  ],
  nestedRepository: ["a git repository of its own", "它是一个独立的 git 仓库"],
  notRegularFile: ["not a regular file", "不是普通文件"],
  tooLarge: ["over {megabytes} MB", "超过 {megabytes} MB"],
  onlyZeros: [
    "it holds only zeros, as after a power cut; `git restore` brings its last version back",
    "它的内容全是零字节，可能是断电所致；`git restore` 可以找回上一个版本",
  ],
  unreadable: ["it cannot be read: {cause}", "无法读取：{cause}"],
  nameNotAllowed: ["git does not allow this name", "git 不允许使用这个名称"],
  addFailed: ["git could not add it: {cause}", "git 无法添加它：{cause}"],
  notDeleted: [
    "{cause}, so other devices keep it here; to delete it there, `git rm` it and commit",
    "{cause}，所以其他设备仍在原位置保留它；如果要在那些设备上删除，请对它运行 `git rm` 并提交",
  ],
  movedOut: ["it moved to {movedTo}, which cannot be committed", "它被移到了无法提交的 {movedTo}"],
  offloaded: ["iCloud has offloaded it", "iCloud 已移除它的本地副本"],
  behindLink: ["{link} is now a symbolic link", "{link} 现在是符号链接"],
  unreachable: ["it cannot be reached ({cause})", "无法访问它（{cause}）"],
  removedFromUnsent: ["it was taken out of the unsent commits", "它已从尚未发送的提交中移除"],
});

/** `isHookRefusal` recognises these by their scope. Every refusal by a hook belongs here, and nothing else does. */
export const hookMessages = defineMessages("hookRefusal", {
  refused: ["your {name} hook refused it ({output})", "被你的 {name} 钩子拒绝（{output}）"],
  wouldChangeText: [
    "{refusal}; it would change the text, which you can let it do with `git commit`",
    "{refusal}；它会改动文字，如果你同意，请自己运行 `git commit`",
  ],
});

/** This decides what is kept from a remote, so it must also recognise the English strings that earlier releases saved. */
export function isHookRefusal(reason: DisplayText): boolean {
  return typeof reason === "string" ? /^your pre-\w+ hook refused/.test(reason) : reason.id.startsWith("hookRefusal.");
}
