import { defineMessages } from "../../core/i18n.js";

export const vaultMessages = defineMessages("vault", {
  notIndexed: ['"{given}" is not an indexed note: {cause}.', "“{given}”不是已索引的笔记：{cause}。"],
  checkPath: [
    "give its path from the vault's root, and check that Obsidian does not exclude it",
    "请给出它相对于笔记库根目录的路径，并确认 Obsidian 没有排除它",
  ],
  unknownChange: [
    'No change has the id "{id}". `notewell log` lists them.',
    "没有 ID 为“{id}”的更改。可用 `notewell log` 查看所有更改。",
  ],
  alreadyUndone: [
    "Change {id} is already undone. To bring it back: notewell undo {undo}",
    "更改 {id} 已经撤销。如需恢复：notewell undo {undo}",
  ],
  setUp: [
    "Added {folder}/ and the settings in .notewell/config.yaml.",
    "已添加 {folder}/ 和设置文件 .notewell/config.yaml。",
  ],
  copyPluginYourself: [
    "{cause}. Copy the files in {folder} there yourself",
    "{cause}。请自行把 {folder} 中的文件复制过去",
  ],
  hasStarter: ["The vault has the skill {name}.", "笔记库中已有技能 {name}。"],
  noSuchStarter: [
    "There is no starter skill {name}. There are: {known}.",
    "没有名为 {name} 的入门技能。可用的有：{known}。",
  ],
  settingUp: ["Set up Notewell", "初始化 Notewell"],
  remembering: ["Remember: {text}", "记住：{text}"],
  capturing: ["Capture: {text}", "捕获：{text}"],
  forgetting: ["Forget: {id}", "忘记：{id}"],
  rewording: ["Reword a memory: {text}", "改写记忆：{text}"],
  moving: ["Move the memory {id}", "移动记忆 {id}"],
  noFolder: [
    "There is no folder {folder}. Give the folder of a project.",
    "文件夹 {folder} 不存在。请给出项目所在的文件夹。",
  ],
  notAProject: [
    "{folder} is a home or system folder, which is no project. Give a project's folder, or none.",
    "{folder} 是主目录或系统文件夹，不算项目。请给出项目所在的文件夹，或不指定项目。",
  ],
  unknownProject: [
    '"{name}" is neither a folder nor a project that has memories. Give the full path of its folder.',
    "“{name}”既不是文件夹，也不是已有记忆的项目。请给出其文件夹的完整路径。",
  ],
  projectOrNote: [
    "A memory goes to a project, to USER.md or to a topic. Choose one.",
    "记忆只能写入项目、USER.md 或某个主题中的一处，请选择其一。",
  ],
  staysPrivate: [
    "What that change made private stays private, because notes may have been added there since. See privateFolders in .notewell/config.yaml.",
    "该更改设为私密的位置仍保持私密，因为之后可能有笔记加入其中。见 .notewell/config.yaml 中的 privateFolders。",
  ],
  changingSettings: ["Change the settings", "修改设置"],
  nowPrivate: ["Agents and language models no longer see {folder}.", "智能体和语言模型不再能看到 {folder}。"],
  noLongerPrivate: ["{folder} is no longer a private folder.", "{folder} 不再是私密文件夹。"],
  digestAt: ["The digest is written at {time} each day.", "每天 {time} 生成订阅摘要。"],
  digestOff: ["A digest is written only when you ask for one.", "只在你要求时才生成订阅摘要。"],
  cannotEditSettings: [
    "Nothing was changed, because {path} is incomplete or has a misspelt name. Correct that file first.",
    "没有做任何更改，因为 {path} 不完整或有拼错的设置名。请先修正该文件。",
  ],
  undoing: ["Undo: {id}", "撤销：{id}"],
});
