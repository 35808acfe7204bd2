import { defineMessages } from "../../core/i18n.js";

export const libraryMessages = defineMessages("library", {
  adding: ["Add skills from {source}", "从 {source} 添加技能"],
  added: ["Added {count|skill|skills} from {source}.", "已从 {source} 添加 {count} 个技能。"],
  nothingNew: ["No skill in {source} is new.", "{source} 中没有新技能。"],
  relinked: ["{name} now takes its updates from {source}.", "{name} 今后从 {source} 获取更新。"],
  relinkNeedsName: ["--relink needs --name, to say which skill.", "--relink 需要与 --name 一起使用，以指明技能。"],
  blocked: ["The skills cannot be changed just now: {reason}.", "现在无法更改技能：{reason}。"],
  noSkills: [
    "{source} holds no skill. A skill is a folder with a SKILL.md in it.",
    "{source} 中没有技能。技能是含有 SKILL.md 的文件夹。",
  ],
  notInSource: [
    "{source} has no skill named {name}. It has: {names}.",
    "{source} 中没有名为 {name} 的技能。它有：{names}。",
  ],
  badName: [
    "{name} cannot be a skill's name. Use up to 64 lower-case letters, digits and hyphens.",
    "{name} 不能用作技能名称。请使用小写字母、数字和连字符，最多 64 个字符。",
  ],
  tooMany: [
    "{source} holds more than {count} skills or {megabytes} MB of them. Nothing was added. Pick one with --name.",
    "{source} 中的技能超过 {count} 个或 {megabytes} MB。没有添加任何内容。请用 --name 选择一个。",
  ],
  refused: ["Cannot add {skill}: {cause}. Nothing was added.", "无法添加 {skill}：{cause}。没有添加任何内容。"],
  refusedAmong: [
    "Cannot add {skill}: {cause}. Nothing was added. To take another of the source's skills, pick it with --name.",
    "无法添加 {skill}：{cause}。没有添加任何内容。如需此来源中的其他技能，请用 --name 选择。",
  ],
  about: ["{path} ({reason})", "{path}（{reason}）"],
  noneAdded: ["No skill was added from {source}: {reasons}.", "没有从 {source} 添加任何技能：{reasons}。"],
  folderTaken: ["{folder} is in the way. Nothing was added.", "{folder} 已存在。没有添加任何内容。"],
  isPrivate: ["it lies in a folder that is private or kept out of git", "它位于私密的或不纳入 git 的文件夹中"],
  notText: ["its SKILL.md is empty or is not UTF-8 text", "它的 SKILL.md 为空，或不是 UTF-8 文本"],
  holdsSecret: ["{file} seems to hold a secret", "{file} 似乎含有密钥或密码"],
  alreadyAdded: [
    "the vault has it already; `notewell skill update {name}` brings it up to date",
    "笔记库中已有此技能；可运行 `notewell skill update {name}` 来更新",
  ],
  nameTaken: [
    "another skill has that name; add its own folder with --name to give it a new one",
    "已有同名的技能；可单独添加它的文件夹，并用 --name 另取名称",
  ],
  fromElsewhere: [
    "the vault has a skill of that name from another source; to change the source, add --name {name} --relink",
    "笔记库中已有来自其他来源的同名技能；如需更换来源，请加上 --name {name} --relink",
  ],
  originDamaged: [
    "{path} is damaged. Restore it with `notewell skill revert {name}`, or run `notewell skill add SOURCE --name {name} --relink`.",
    "{path} 已损坏。请用 `notewell skill revert {name}` 恢复，或运行 `notewell skill add SOURCE --name {name} --relink`。",
  ],

  updating: ["Update the skill {name}", "更新技能 {name}"],
  noSource: [
    "it has no source. To give it one, run `notewell skill add SOURCE --name {name} --relink`",
    "它没有来源。如需指定，请运行 `notewell skill add SOURCE --name {name} --relink`",
  ],
  noneTracked: [
    "No skill has a source. Add one with `notewell skill add SOURCE`.",
    "没有任何技能带有来源。可用 `notewell skill add SOURCE` 添加。",
  ],
  cannotUpdate: ["Cannot update {name}: {cause}.", "无法更新 {name}：{cause}。"],
  current: ["{name} is up to date.", "{name} 已是最新版本。"],
  available: ["{source} has a new version of {name}, {version}.", "{source} 中有 {name} 的新版本 {version}。"],
  updated: ["Updated {name} to version {version}.", "已将 {name} 更新到版本 {version}。"],
  willClash: [
    "It clashes with your edits in {files}. Your words stay there until you decide in review.",
    "它与你在 {files} 中的修改冲突。在你审核决定之前，那里保留你的文字。",
  ],
  clashed: [
    "It clashes with your edits in {files}, where your words stay. `notewell review` shows the source's; accept or reject {id}.",
    "它与你在 {files} 中的修改冲突，那里保留了你的文字。`notewell review` 会显示来源的文字；请接受或拒绝 {id}。",
  ],
  answerFirst: [
    "The last update of {name} left a clash. See `notewell review`, and accept or reject {id} first.",
    "{name} 的上次更新留下了冲突。请查看 `notewell review`，先接受或拒绝 {id}。",
  ],
  changedMeanwhile: ["{name} or its source changed meanwhile. Try again.", "{name} 或其来源在此期间有变动。请重试。"],
  unasked: [
    "{name} was not checked, because its source was not added on this device. If you trust it, run: notewell skill add {source} --name {name}",
    "未检查 {name}，因为它的来源不是在这台设备上添加的。如果你信任该来源，请运行：notewell skill add {source} --name {name}",
  ],
  unproven: [
    "its source was not added on this device, and lacks the commit that the skill came from. If you trust it, run `notewell skill add {source} --name {name}`",
    "它的来源不是在这台设备上添加的，而且其中没有该技能所依据的提交。如果你信任该来源，请运行 `notewell skill add {source} --name {name}`",
  ],
  goneFromSource: [
    "it is no longer in its place in {source}. If it has moved, run `notewell skill add {source} --name {name} --relink`",
    "它已不在 {source} 中原来的位置。如果只是移动了，请运行 `notewell skill add {source} --name {name} --relink`",
  ],
  isOurCopy: [
    "that folder holds the copy that Notewell made for an agent, which cannot be a source",
    "该文件夹里是 Notewell 为智能体生成的副本，不能作为来源",
  ],
  hasUpdate: ["The skill {name} has an update", "技能 {name} 有更新"],
  hasConcerns: [
    "It adds {count|line that deserves|lines that deserve} a close look.",
    "其中有 {count} 行新内容需要仔细查看。",
  ],
  takeUpdate: ["Merge the update with your edits", "将更新与你的修改合并"],

  toAccept: [
    "Agents get this once you have read it and run: notewell skill accept {names}",
    "请先阅读，再运行以下命令，智能体才能获得：notewell skill accept {names}",
  ],
  toUpdate: ["Nothing was changed. To take it, add --yes.", "没有做任何更改。如需更新，请加上 --yes。"],
  askAccept: ["Let agents use {names}?", "是否允许智能体使用 {names}？"],
  askUpdate: ["Take this update?", "是否接受此更新？"],
  askRead: [
    "{name} names {source} as its source, which was not added on this device. Read it?",
    "{name} 的来源是 {source}，但它不是在这台设备上添加的。是否读取？",
  ],
  accepted: ["Agents may now use {names}.", "智能体现在可以使用 {names}。"],
  from: ["from {source}, version {version}", "来自 {source}，版本 {version}"],
  files: ["Files: {files}", "文件：{files}"],
  runs: ["It can run or allow:", "它可以运行或授权："],
  runsNothing: ["It has no scripts, inline commands or tool grants.", "它没有脚本、内联命令或工具授权。"],
  concerns: ["Look closely at:", "请仔细查看："],
});

export const concernMessages = defineMessages("concern", {
  overrides: [
    "{place} may try to override an agent's instructions: {text}",
    "{place} 可能试图推翻智能体的指令：{text}",
  ],
  invisible: ["{place} has characters that you cannot see: {text}", "{place} 含有不可见字符：{text}"],
  runsDownload: ["{place} runs downloaded or encoded code: {text}", "{place} 会运行下载的或经过编码的代码：{text}"],
  namesKeys: ["{place} names a file that holds keys: {text}", "{place} 提到了存放密钥的文件：{text}"],
  secret: ["{place} seems to hold a secret: {text}", "{place} 似乎含有密钥或密码：{text}"],
  hidesText: ["{place} has text that a preview hides: {text}", "{place} 含有预览时不显示的文字：{text}"],
  runsInObsidian: [
    "{place} has a block that an Obsidian plugin may run: {text}",
    "{place} 含有可能被 Obsidian 插件运行的代码块：{text}",
  ],
});

export const sourceMessages = defineMessages("source", {
  unreachable: ["Cannot read {source}: {cause}.", "无法读取 {source}：{cause}。"],
  badProtocol: [
    "A source cannot use {protocol}. Give a folder, or a git address that uses one of: {protocols}.",
    "来源不能使用 {protocol}。请提供文件夹，或使用以下协议之一的 git 地址：{protocols}。",
  ],
  badAddress: [
    "That is not a valid git address. Special characters in a password must be percent-encoded.",
    "这不是有效的 git 地址。密码中的特殊字符必须使用百分号编码。",
  ],
  downloadTooLarge: [
    "{source} is too large: the limit is {megabytes} MB and {minutes} minutes. Clone it yourself, and add the skill's folder.",
    "{source} 太大：上限为 {megabytes} MB 和 {minutes} 分钟。请自行克隆，再添加技能所在的文件夹。",
  ],
  tooManyFiles: [
    "{source} has more than {count|file|files} to look through. Name the folder that holds the skills.",
    "{source} 中要查找的文件超过 {count} 个。请指定存放技能的文件夹。",
  ],
  skillTooLarge: [
    "it is over the limit of {megabytes} MB or {files|file|files} for a skill",
    "它超过了单个技能 {megabytes} MB 或 {files} 个文件的上限",
  ],
  leadsOutside: ["{file} leads outside the skill's folder", "{file} 指向技能文件夹之外"],
  badFileName: [
    "the name {file} is not allowed on every system, or differs from another only in letter case",
    "文件名 {file} 并非在所有系统上都可用，或与另一个文件名仅大小写不同",
  ],
  hiddenFile: ["a hidden file, which could hold a key", "隐藏文件，可能含有密钥"],
  submodule: ["a submodule, which is not fetched", "子模块，不会被获取"],
  notAFile: ["neither a file nor a link to one", "既不是文件，也不是指向文件的链接"],
  linkNotFollowed: ["a link that does not lead to a skill's own folder", "未指向技能自身文件夹的链接"],
});

export const shareMessages = defineMessages("share", {
  needsBoth: [
    "To export one skill to a folder, give both: notewell skill export NAME --to DIR",
    "要把一个技能导出到文件夹，请同时提供名称和位置：notewell skill export NAME --to DIR",
  ],
  exported: ["Exported {name} to {folder}: {files}.", "已将 {name} 导出到 {folder}：{files}。"],
  isPrivate: ["{name} is private, so it is not exported.", "{name} 是私密的，因此不会导出。"],
  inConflict: ["{path} has conflict markers. Resolve them first.", "{path} 含有冲突标记。请先解决。"],
  holdsSecret: [
    "{path} seems to hold a secret. Remove it, and export again.",
    "{path} 似乎含有密钥或密码。请删除后再导出。",
  ],
  invalid: ["{name} cannot be made a valid skill: {problem}.", "无法把 {name} 整理成有效的技能：{problem}。"],
  inVault: [
    "{folder} is inside the vault. Name a folder outside it.",
    "{folder} 位于笔记库内。请指定笔记库之外的文件夹。",
  ],
  inTheWay: [
    "{file} is not from an earlier export, or has been edited since. Move it away, or name another folder. Nothing was written.",
    "{file} 不是以前导出的，或导出后被修改过。请移走它，或指定其他文件夹。没有写入任何内容。",
  ],
  quoteLeftOut: [
    'Left out, because it is feedback word for word: "{text}". Reword it in the skill, or add --with-pitfalls.',
    "以下内容是反馈的原话，因此未导出：“{text}”。可在技能中改写它，或加上 --with-pitfalls。",
  ],
  fileLeftOut: ["Left out {file}, which is private or kept out of git.", "未导出 {file}，因为它是私密的或不纳入 git。"],
  descriptionCut: [
    "The description was cut to {max|character|characters}, the most that the format allows.",
    "描述已截短到 {max} 个字符，这是格式允许的上限。",
  ],
});
