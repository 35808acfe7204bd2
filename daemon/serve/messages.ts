import { defineMessages } from "../core/i18n.js";

export const daemonMessages = defineMessages("daemon", {
  alreadyRunning: [
    "Notewell is already running on {root} at {url} (process {pid}). Use it, or end it with `notewell stop`.",
    "Notewell 已经在为 {root} 运行，地址是 {url}（进程 {pid}）。可以直接使用，或用 `notewell stop` 停止它。",
  ],
  startingOrStopping: [
    "Notewell is already running on {root} and is still starting or stopping. Try again in a moment.",
    "Notewell 已经在为 {root} 运行，目前正在启动或停止。请稍后再试。",
  ],
  notStopped: [
    "The daemon has not stopped after two minutes. End its process by hand; nothing will be lost.",
    "两分钟过去了，后台服务仍未停止。请手动结束它的进程；不会丢失任何内容。",
  ],
  pluginKeepsVault: [
    "Obsidian's plugin has not handed over {root} after two minutes. Close Obsidian, then try again.",
    "两分钟过去了，Obsidian 插件仍未交出 {root}。请关闭 Obsidian 后重试。",
  ],
});

export const initMessages = defineMessages("init", {
  isFile: [
    "{folder} is a file. Name the folder that holds your notes.",
    "{folder} 是一个文件。请指定存放笔记的文件夹。",
  ],
  insideVault: [
    "{folder} lies inside the vault at {outer}. Use that one, or a folder outside it.",
    "{folder} 位于笔记库 {outer} 之内。请使用那个笔记库，或选一个在它之外的文件夹。",
  ],
  unusable: [
    "{folder} cannot be used as a vault: {cause}. Name a folder.",
    "{folder} 不能用作笔记库：{cause}。请指定一个文件夹。",
  ],
  tooBroad: [
    "{folder} is your home folder or a whole disk. Name the folder that holds your notes.",
    "{folder} 是你的主文件夹或整个磁盘。请指定存放笔记的文件夹。",
  ],
});

export const doctorMessages = defineMessages("doctor", {
  tooOld: ["{version} is too old; install {minimum} or later", "{version} 版本过旧；请安装 {minimum} 或更高版本"],
  device: ["{id}, settings in {home}", "{id}，设置位于 {home}"],
  running: ["running at {url}", "正在运行，地址是 {url}"],
  notRunning: [
    "not running, so edits are not committed; run `notewell start`",
    "未运行，所以编辑不会被提交；请运行 `notewell start`",
  ],
  inPlugin: [
    "not running; Obsidian's plugin has the vault while it is open",
    "未运行；Obsidian 打开期间，笔记库由插件管理",
  ],
  historyOff: [
    "off in the plugin, so commands and agents can search but not save; turn it on in the plugin's settings",
    "已在插件中关闭，所以命令和智能体只能搜索，不能保存；请在插件的设置中开启",
  ],
  off: ["off: {reason}", "已关闭：{reason}"],
  paused: ["paused: {reason}", "已暂停：{reason}"],
  offline: ["offline: {reason}", "离线：{reason}"],
  pending: ["pending: {reason}", "等待同步：{reason}"],
  synced: ["synced: {reason}", "已同步：{reason}"],
  conflicts: [
    "{count|conflict|conflicts}; see `notewell sync conflicts`",
    "有 {count} 处冲突；请查看 `notewell sync conflicts`",
  ],
  syncsWith: ["with {remote}", "与 {remote} 同步"],
  semanticOff: [
    "NOTEWELL_SEMANTIC is off, so recall does not search by meaning",
    "NOTEWELL_SEMANTIC 已关闭，所以不会按语义搜索",
  ],
  notDownloaded: [
    "{model} is not downloaded yet; `notewell start` fetches it from {hub}",
    "{model} 尚未下载；`notewell start` 会从 {hub} 下载它",
  ],
  modelRuns: ["{model} runs", "{model} 运行正常"],
  modelFails: [
    "{model} cannot run: {cause}. To fetch it anew, delete {folder}",
    "{model} 无法运行：{cause}。如需重新下载，请删除 {folder}",
  ],
  notWritable: ["{root} cannot be written to: {cause}", "无法写入 {root}：{cause}"],
  both: ["{first}; {second}", "{first}；{second}"],
  inFile: ["{path}: {problems}", "{path}：{problems}"],
  notChecked: ["not checked, since another Notewell command is writing", "未检查，因为另一个 Notewell 命令正在写入"],
  damaged: [
    "it is damaged, and your files do not hold what it has lost. Your notes are untouched. Move .git out of the vault, then put the .git of a fresh clone in its place or, with no remote, run `notewell init`",
    "git 仓库已损坏，而且无法从现有文件中找回丢失的部分。你的笔记没有受到影响。请把 .git 移出笔记库，再换上重新克隆得到的 .git；如果没有远程仓库，请运行 `notewell init`",
  ],
  undamaged: ["no damage", "没有损坏"],
  notes: ["{notes|note|notes}", "{notes} 篇笔记"],
  notesAndProblems: [
    "{notes|note|notes}, and {problems|problem|problems} that `notewell status` lists",
    "{notes} 篇笔记，另有 {problems} 个问题，可用 `notewell status` 查看",
  ],
  noRepository: ["the vault has no git repository; run `notewell init`", "笔记库没有 git 仓库；请运行 `notewell init`"],
  waiting: [
    "{count|change|changes} waiting; see `notewell status`",
    "有 {count} 项更改在等待；请查看 `notewell status`",
  ],
  commitsGoTo: ["commits go to {repository}", "提交会保存到 {repository}"],
});
