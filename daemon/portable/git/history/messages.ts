import { defineMessages } from "../../../core/i18n.js";

/** Where the git program's wording would name a command, or a thing that the built-in git cannot do. */
export const builtInMessages = defineMessages("builtInHistory", {
  hook: [
    "this repository has a pre-commit hook, which only the git program can run; install git, or remove the hook",
    "这个仓库有 pre-commit 钩子，只有 git 程序才能运行它；请安装 git，或移除该钩子",
  ],
  unusualIndex: [
    "git's index is split or sparse, which only the git program can update; install git",
    "git 索引是拆分或稀疏格式，只有 git 程序才能更新它；请安装 git",
  ],
  otherBranch: [
    "git is on branch {current}, and Notewell commits to {expected}; switch back",
    "git 当前在分支 {current} 上，而 Notewell 提交到 {expected}；请切换回去",
  ],
  historyGone: [
    "the folder that holds the history has gone; turn the plugin off and on again",
    "存放历史的文件夹不见了；请关闭插件后重新开启",
  ],
  damaged: [
    "the history is damaged, as after a power cut; your notes are not affected",
    "历史记录已损坏，可能是断电所致；你的笔记不受影响",
  ],
  filter: [
    'it passes through the git filter "{name}", which only the git program can run',
    "它需要经过 git 过滤器“{name}”，只有 git 程序才能运行该过滤器",
  ],
  movedFromRule: [
    "it was ignored or encrypted as {was}; put its new name in that rule or, to commit its notes, move them to a folder that is in history",
    "它原名 {was} 时是被忽略或加密的；请把新名称写进那条规则，如果要提交其中的笔记，请把它们移到已在历史中的文件夹",
  ],
  onceIgnored: [
    "it was ignored until another device changed .gitignore; rename it to commit it",
    "在另一台设备修改 .gitignore 之前，它一直被忽略；如果要提交，请给它改个名字",
  ],
  onlyZeros: [
    "it holds only zeros, as after a power cut, so history keeps its last version",
    "它的内容全是零字节，可能是断电所致，所以历史中仍保留上一个版本",
  ],
  notDeleted: ["{cause}, so history and other devices keep it here", "{cause}，所以历史和其他设备仍在原位置保留它"],
  unlisted: [
    "it is offloaded, a link or another repository, or cannot be listed",
    "它的本地副本已被移除，或者它是链接、另一个仓库，或无法列出",
  ],
  ruleFileRestored: [
    "it was missing, and was restored from history; to drop its rules, leave only a comment in it",
    "它不见了，已从历史中恢复；如果要取消其中的规则，请只在里面留一行注释",
  ],
  large: ["it is large, and is downloaded when you ask for it", "它比较大，需要时再下载"],
  waitsForLarge: [
    "another device has a large file with this name; download it in the Sync tab, and both versions are kept",
    "另一台设备上有一个同名的大文件；请在“同步”标签页中下载它，两个版本都会保留",
  ],
  notDownloaded: ["it has not been downloaded yet", "它还没有下载"],
  unsaved: ["it has unsaved text in Obsidian", "它在 Obsidian 中有尚未保存的内容"],
  hidden: [
    "hidden files can run code, and this device tracks none in {area}",
    "隐藏文件可以运行代码，而本设备没有跟踪 {area} 中的任何文件",
  ],
  submodule: ["it is a submodule, which only the git program can fetch", "它是子模块，只有 git 程序才能获取"],
  untrackedInTheWay: [
    "a file that is kept out of git has its name here; move that one, and sync again",
    "本机有一个不进入 git 的同名文件；请移走那个文件，再重新同步",
  ],
});
