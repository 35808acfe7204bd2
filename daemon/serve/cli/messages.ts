import { defineMessages } from "../../core/i18n.js";

export const usageMessages = defineMessages("usage", {
  unknownCommand: ["unknown command '{name}'", "没有“{name}”这个命令"],
  unknownOption: ["unknown option '{name}'", "没有“{name}”这个选项"],
  missingArgument: ["missing required argument '{name}'", "缺少必需的参数“{name}”"],
  missingValue: ["option '{name}' argument missing", "选项“{name}”缺少取值"],
  missingOption: ["required option '{name}' not specified", "缺少必需的选项“{name}”"],
  tooManyArguments: [
    "too many arguments for '{name}'. Expected {expected|argument|arguments} but got {given}",
    "“{name}”的参数太多。需要 {expected} 个，但给出了 {given} 个",
  ],
  badChoice: [
    "option '{name}' argument '{value}' is invalid. Allowed choices are {choices}",
    "选项“{name}”的取值“{value}”无效。可选的值有 {choices}",
  ],
  didYouMean: [" (Did you mean {name}?)", "你是不是想用 {name}？"],
  didYouMeanOneOf: [" (Did you mean one of {names}?)", "你是不是想用 {names} 中的一个？"],
  textAfterDashes: [" If it is text, put -- before it.", "如果这是文字内容，请在它前面加上 --。"],
  wrongUsage: [
    "{problem}.{suggestion}{advice} See `notewell --help`.",
    "{problem}。{suggestion}{advice}请查看 `notewell --help`。",
  ],
  wrongInput: ["{problem} See `notewell {command} --help`.", "{problem}请查看 `notewell {command} --help`。"],
});

export const cliMessages = defineMessages("cli", {
  failed: ["{cause}. `notewell doctor` checks the set-up.", "{cause}。可用 `notewell doctor` 检查安装和设置。"],
  atPath: ["{path}: {cause}", "{path}：{cause}"],
  standardInput: ["standard input", "标准输入"],
  unreadableDraft: ["Cannot read the draft {draft}: {cause}.", "无法读取草稿 {draft}：{cause}。"],
  pdfDraft: [
    "{draft} is a PDF. A draft must be a Markdown or text file.",
    "{draft} 是 PDF。草稿必须是 Markdown 或纯文本文件。",
  ],
  stopped: ["Stopped.", "已停止。"],
  noDaemon: ["No daemon is running on this vault.", "这个笔记库没有后台服务在运行。"],
  onlyPlugin: [
    "No daemon is running on this vault. Obsidian's plugin has it, and stops when you close Obsidian or turn the plugin off.",
    "这个笔记库没有后台服务在运行。它目前由 Obsidian 插件管理；关闭 Obsidian 或停用插件即可停止。",
  ],
});

export const setupMessages = defineMessages("setup", {
  done: ["Notewell is set up in {vault}.", "已在 {vault} 中初始化 Notewell。"],
  alreadyDone: ["Notewell is already set up in {vault}.", "{vault} 中已经初始化过 Notewell。"],
  insideRepository: [
    "It lies inside the repository at {repository}; only the vault's own files are committed.",
    "它位于 git 仓库 {repository} 之内；只有笔记库自己的文件会被提交。",
  ],
  nothingCommitted: [
    "Nothing is committed yet: {reason}. The rest follows by itself.",
    "目前还没有提交任何内容：{reason}。其余步骤之后会自动完成。",
  ],
  outOfGit: [
    "Workspace files, trash and files over 50 MB stay out of git, as does .obsidian/ unless you track it.",
    "工作区文件、回收站和超过 50 MB 的文件不会进入 git；.obsidian/ 也不会，除非你自己跟踪它。",
  ],
  pluginInstalled: [
    "The Obsidian plugin is in {folder}/. In Obsidian, restart and turn Notewell on under Settings → Community plugins.",
    "Obsidian 插件已放入 {folder}/。请重启 Obsidian，并在“设置 → 第三方插件”里启用 Notewell。",
  ],
  pluginFailed: [
    "The Obsidian plugin could not be put in {folder}/: {problem}.",
    "无法把 Obsidian 插件放入 {folder}/：{problem}。",
  ],
});

/** What `start` prints while the daemon runs. */
export const startMessages = defineMessages("start", {
  watching: ["Watching {vault} at {url}. Ctrl-C stops it.", "正在监视 {vault}，地址是 {url}。按 Ctrl-C 停止。"],
  sampleVault: ["This is a sample vault. In another terminal, try:", "这是一个示例笔记库。请在另一个终端里试试："],
  committed: ["Committed: ", "已提交："],
  warning: ["Warning: {problem}", "警告：{problem}"],
  commitsPaused: ["Commits are paused: {reason}.", "提交已暂停：{reason}。"],
  indexed: ["Indexed {notes|note|notes}. Recall is ready.", "已索引 {notes} 篇笔记。现在可以搜索了。"],
  skipped: [
    "{files|file|files} could not be read in full; `notewell status` says why.",
    "有 {files} 个文件未能完整读取；可用 `notewell status` 查看原因。",
  ],
  meaning: ["Search by meaning is {state}.", "语义搜索{state}。"],
  synced: ["Synced: ", "已同步："],
  inStepAgain: ["in step again", "已恢复一致"],
  syncPaused: ["Sync is paused: {reason}.", "同步已暂停：{reason}。"],
  syncOffline: ["Sync is offline: {reason}.", "同步处于离线状态：{reason}。"],
});

/** The values in the table that `status` prints. */
export const statusMessages = defineMessages("status", {
  running: ["running at {url} (process {pid})", "正在运行，地址是 {url}（进程 {pid}）"],
  notRunning: ["not running", "未运行"],
  inPlugin: ["not running; Obsidian's plugin has the vault", "未运行；笔记库目前由 Obsidian 插件管理"],
  commitsInPlugin: [
    "the plugin commits edits, unless history is off in its settings",
    "插件会提交编辑，除非在它的设置中关闭了历史记录",
  ],
  noSharedModel: [
    "commands have no model, and cannot read a key that the plugin keeps; `notewell connect model` gives them one",
    "命令行没有模型，也无法读取插件保存的密钥；运行 `notewell connect model` 可为它连接一个",
  ],
  indexed: ["{notes|note|notes}, {passages|passage|passages}", "{notes} 篇笔记，{passages} 个段落"],
  indexing: [
    "{notes|note|notes}, {passages|passage|passages}, still indexing",
    "{notes} 篇笔记，{passages} 个段落，仍在索引",
  ],
  ready: ["ready ({model})", "已就绪（{model}）"],
  off: ["off: {reason}", "已关闭：{reason}"],
  downloading: ["downloading {model} ({percent}% of this file)", "正在下载 {model}（当前文件已完成 {percent}%）"],
  gettingReady: ["getting ready", "正在准备"],
  embedding: ["{done} of {total|passage|passages} embedded", "已嵌入 {done} 个段落，共 {total} 个"],
  embeddingLater: [
    "{done} of {total|passage|passages} embedded; `notewell start` does the rest",
    "已嵌入 {done} 个段落，共 {total} 个；其余的由 `notewell start` 完成",
  ],
  paused: ["paused: {reason}", "已暂停：{reason}"],
  commitsAfterPause: ["edits are committed after a pause in typing", "停止输入片刻后会提交编辑"],
  commitsOnNextRun: ["edits are committed when Notewell next runs", "Notewell 下次运行时会提交编辑"],
  oneModel: ["with {cheap} at {baseUrl}", "使用 {baseUrl} 上的 {cheap}"],
  twoModels: ["with {cheap} and {strong} at {baseUrl}", "使用 {baseUrl} 上的 {cheap} 和 {strong}"],
  noModel: [
    "explicit lessons only; `notewell connect model` adds the rest",
    "只学习你明确说出的内容；运行 `notewell connect model` 后可学到更多",
  ],
  spent: ["{spent} of {cap} today", "今天已用 {spent}，上限 {cap}"],
  queued: ["{count|conversation|conversations} for a model to read", "{count} 段对话等待模型阅读"],
  queuedWithCost: [
    "{count|conversation|conversations} for a model to read, about {cost}",
    "{count} 段对话等待模型阅读，约需 {cost}",
  ],
  reviews: [
    "{count|proposal|proposals} waiting; see `notewell review`",
    "{count} 项提议等待审核；请查看 `notewell review`",
  ],
});
