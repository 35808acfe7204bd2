import { defineMessages } from "../../core/i18n.js";

export const exportMessages = defineMessages("export", {
  needsApproval: [
    "it brings {permissions}, which may be from another device; read it, then run `notewell skill accept {name}`",
    "它带有{permissions}，可能来自另一台设备；请先查看，再运行 `notewell skill accept {name}`",
  ],
  unseen: [
    "it came from another source; read it, then run `notewell skill accept {name}`",
    "它来自外部来源；请先查看，再运行 `notewell skill accept {name}`",
  ],
  fromSource: ["this version from its source", "来自其来源的这个版本"],
  changedSinceShown: [
    "{name} has changed since it was shown. Look at it again.",
    "{name} 在显示之后又有改动。请重新查看。",
  ],
  acceptedIn: ["Accepted in {name}", "已在 {name} 中确认"],
  andMore: ["{list} and more", "{list} 等"],
  versionHeld: ["agents do not get this version: {reason}", "此版本不会提供给智能体：{reason}"],
  conflictMarkers: ["it has conflict markers", "它含有冲突标记"],
  duplicateName: ["agents do not get it: another skill has its name", "不会提供给智能体：另一个技能与它同名"],
  nameTaken: [
    "{agent} has a skill of that name already, which is left as it is",
    "{agent} 已有同名的技能，那个技能保持不变",
  ],
  cannotUpdate: ["its copy in {folder} cannot be kept current: {cause}", "无法更新它在 {folder} 中的副本：{cause}"],
  editNotTaken: [
    "an edit by {agent} was not taken: {reason}. It is kept in {folder}",
    "{agent} 的一处编辑未被采纳：{reason}。它保存在 {folder}",
  ],
  onlySkillFile: ["only SKILL.md comes back, and not {files}", "只有 SKILL.md 的改动会带回笔记库，不包括 {files}"],
  notYaml: [
    "other tools would not read its properties as YAML, and may run them as code; make its first line just ---",
    "其他工具不会按 YAML 读取它的属性，还可能把它们当作代码运行；请让第一行只有 ---",
  ],
  unparsable: [
    "other tools cannot parse its properties; correct the YAML, and put quotes around any value that holds a colon",
    "其他工具无法解析它的属性；请修正 YAML，并给含有冒号的值加上引号",
  ],
  nameDiffers: [
    'other tools would read a different name; set `name: "{name}"` in its properties',
    '其他工具会读到不同的名称；请在它的属性中写上 `name: "{name}"`',
  ],
  descriptionDiffers: [
    "other tools would read a different description; give `description` in its properties, in quotes",
    "其他工具会读到不同的描述；请在它的属性中写上 `description`，并加上引号",
  ],

  noAgent: [
    "No agent is connected. See `notewell connect --help`.",
    "尚未连接任何智能体。请参阅 `notewell connect --help`。",
  ],
  exported: ["Exported {count|skill|skills} to {agents}.", "已将 {count} 个技能导出到 {agents}。"],
  notCopied: [
    "Skills that are archived or private, or that use tools which only Notewell has, are not copied.",
    "已归档的技能、私密技能，以及用到 Notewell 独有工具的技能不会被复制。",
  ],
  nothingToAccept: ["Nothing in {name} needs accepting.", "{name} 中没有需要确认的内容。"],
});

export const connectMessages = defineMessages("connect", {
  willChange: ["This will change:", "将进行以下更改："],
  noChangeNeeded: ["Its settings need no change.", "这个智能体的设置无需更改。"],
  goAhead: ["Go ahead?", "是否继续？"],
  nothingChanged: ["Nothing was changed.", "没有做任何更改。"],

  add: ["add {what}", "添加{what}"],
  update: ["update {what}", "更新{what}"],
  remove: ["remove {what}", "移除{what}"],
  mcpServer: ["the MCP server notewell", "名为 notewell 的 MCP 服务器"],
  hooks: ["the hooks {events}", "钩子 {events}"],
  keepCopies: ["keep a copy of each of the vault's skills here", "在此保存笔记库中每个技能的副本"],
  removeCopies: ["remove the copies of {count|skill|skills}", "移除 {count} 个技能的副本"],
  watch: [
    "archive the conversations here in the vault, the old ones too, and learn from them",
    "将此处的对话（包括以前的）归档到笔记库，并从中学习",
  ],
  unwatch: ["stop reading the conversations here", "不再读取此处的对话"],

  connected: ["{agent} is connected.", "{agent} 已连接。"],
  notConnected: ["{agent} is not connected.", "{agent} 尚未连接。"],
  disconnected: [
    "{agent} is disconnected. What was learned stays in the vault.",
    "{agent} 已断开。学到的内容仍保留在笔记库中。",
  ],
  editsKept: ["Its edits to {name} are kept in {folder}.", "它对 {name} 的编辑保存在 {folder}。"],
  claudeCodeAdvice: ["It takes effect in Claude Code's next conversation.", "将在 Claude Code 的下一次对话中生效。"],
  codexAdvice: [
    "Codex runs a new hook only once you trust it: start Codex, and type /hooks.",
    "新的钩子须经你信任后 Codex 才会运行：请启动 Codex 并输入 /hooks。",
  ],
  claudeDesktopAdvice: [
    "Quit Claude Desktop fully, not just its window, and open it again.",
    "请完全退出 Claude Desktop（不只是关闭窗口），然后重新打开。",
  ],
  cursorAdvice: [
    "Restart Cursor, and check that notewell is turned on in its MCP settings.",
    "请重启 Cursor，并在它的 MCP 设置中确认 notewell 已启用。",
  ],
  openClawAdvice: ["Restart OpenClaw's gateway to load it.", "请重启 OpenClaw 的网关以加载它。"],
  hermesAdvice: [
    "It takes effect when Hermes next starts. To bring in what it has learned so far: notewell import {folder}",
    "将在 Hermes 下次启动时生效。如需导入它已学到的内容：notewell import {folder}",
  ],

  connectedElsewhere: [
    "{title} is connected to {vault}, through {file} and with its skills in {skills}. First run: notewell disconnect {agent}",
    "{title} 已通过 {file} 连接到 {vault}，技能位于 {skills}。请先运行：notewell disconnect {agent}",
  ],
  serverElsewhere: [
    "{title} is connected to {vault}, through {file}. First run: notewell disconnect {agent}",
    "{title} 已通过 {file} 连接到 {vault}。请先运行：notewell disconnect {agent}",
  ],
  hooksNotLists: [
    "{file} has hooks that are not lists. Mend it and try again. Nothing was changed.",
    "{file} 中有不是列表的钩子。请修正后重试。没有做任何更改。",
  ],
  notUtf8: ["{file} is not UTF-8 text. Nothing was changed.", "{file} 不是 UTF-8 文本。没有做任何更改。"],
  notSettings: [
    "{file} cannot be read as settings; mend it and try again. Nothing was changed.",
    "无法将 {file} 读作设置文件；请修正后重试。没有做任何更改。",
  ],
  unsafeForm: [
    "{file} writes {name} in a form that cannot be edited safely; give it one entry a line and try again. Nothing was changed.",
    "{file} 中 {name} 的写法无法安全地编辑；请改为每行一项后重试。没有做任何更改。",
  ],
  wouldLoseComment: [
    "{file} has a comment in {name}, which updating that would lose; move it above and try again. Nothing was changed.",
    "{file} 的 {name} 中有一条注释，更新时会丢失；请把它移到上方后重试。没有做任何更改。",
  ],
  changedMeanwhile: [
    "{file} changed just now, so it was left alone. Run this again.",
    "{file} 刚刚发生了变化，因此没有改动它。请重新运行。",
  ],
});

export const importMessages = defineMessages("import", {
  importing: ["Import from {source}", "从 {source} 导入"],
  imported: ["Imported {what} from {source}.", "已从 {source} 导入 {what}。"],
  nothingNew: ["Nothing in {source} is new.", "{source} 中没有新内容。"],
  memories: ["{count|memory|memories}", "{count} 条记忆"],
  skills: ["{count|skill|skills}", "{count} 个技能"],
  both: ["{memories} and {skills}", "{memories}和 {skills}"],

  cannotImport: ["Cannot import {file}: {cause}.", "无法导入 {file}：{cause}。"],
  unknownFolder: [
    "{folder} is not a Hermes home, an OpenClaw workspace or Claude Code's memory folder, and holds no CLAUDE.md, AGENTS.md or skill.",
    "{folder} 不是 Hermes 主目录、OpenClaw 工作区或 Claude Code 的记忆文件夹，其中也没有 CLAUDE.md、AGENTS.md 或技能。",
  ],
  notMarkdown: [
    "{file} is not a Markdown file such as CLAUDE.md, or highlights from Kindle or Readwise. For a transcript, use `notewell learn`.",
    "{file} 不是 CLAUDE.md 这样的 Markdown 文件，也不是 Kindle 或 Readwise 的标注。如果它是对话记录，请使用 `notewell learn`。",
  ],
  notMemory: [
    "{file} is not an agent's memory, such as a CLAUDE.md, AGENTS.md or MEMORY.md. If it is, give it such a name. To keep a note, copy it into the vault. For a chat, use `notewell learn`.",
    "{file} 不是 CLAUDE.md、AGENTS.md 或 MEMORY.md 这样的智能体记忆。如果它确实是，请改用这类名称。要保存笔记，请把它复制到笔记库中。如果是对话，请使用 `notewell learn`。",
  ],

  isPrivate: ["it is private", "它是私密的"],
  isExcluded: ["you have excluded its project", "你已排除它所属的项目"],
  isSkill: [
    "it is a skill or a prompt for an agent, and not the agent's memory",
    "它是给智能体的技能或提示词，而不是智能体的记忆",
  ],
  isInSkill: [
    "it is part of a skill, in {folder}, and not the agent's memory",
    "它属于 {folder} 中的技能，而不是智能体的记忆",
  ],
  fileTooLarge: ["it is over the limit of {limit} MB for a memory file", "它超过了记忆文件 {limit} MB 的上限"],
  entryRefused: ['"{text}": {reason}', "“{text}”：{reason}"],
  entryTooLong: ["it is over {limit|character|characters}", "它超过了 {limit} 个字符"],
  leadsOutside: ["it leads outside {folder}", "它指向 {folder} 之外"],
  includeSkipped: ["{file} includes it, but {reason}", "{file} 引用了它，但{reason}"],
  includeMissing: ["there is no such file", "该文件不存在"],
  includeOutside: ["it lies outside {folder}", "它位于 {folder} 之外"],
  includeNotMarkdown: ["it is not a Markdown file", "它不是 Markdown 文件"],
  includeTooDeep: ["includes are followed only {depth} deep", "引用最多只跟随 {depth} 层"],

  addSkills: ["skills, which `notewell skill add` brings in", "技能，可用 `notewell skill add` 添加"],
  skillNotUtf8: ["its SKILL.md is not UTF-8", "它的 SKILL.md 不是 UTF-8 编码"],
  skillNameTaken: ["the vault has another skill of that name", "笔记库中已有另一个同名技能"],
  skillTooLarge: ["it is over the limit of {limit} MB for a skill", "它超过了单个技能 {limit} MB 的上限"],
  holdsSecret: ["{file} seems to hold a secret", "{file} 似乎含有密钥或密码"],
  symbolicLink: ["{file} is a symbolic link", "{file} 是符号链接"],
  hiddenFile: ["a hidden file, which could hold a key", "隐藏文件，可能含有密钥"],
});

export const hookMessages = defineMessages("repeats", {
  counting: ["Count a correction that repeated a memory", "记录一次与已有记忆重复的纠正"],
  counted: ["Counted.", "已记录。"],
});
