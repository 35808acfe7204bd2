import { defineMessages } from "../../core/i18n.js";

export const skillMessages = defineMessages("skills", {
  blocked: ["Cannot change the skill now: {reason}. Then try again.", "现在无法更改技能：{reason}。处理后请重试。"],
  describeChange: ["Skill {name}: {command}", "技能 {name}：{command}"],
  noSkills: ["There are no skills yet.", "还没有技能。"],
  howToLearn: ["`notewell skill learn` makes one.", "可用 `notewell skill learn` 创建一个。"],
  archivedSeveral: ["Moved {count|skill|skills} to {folder}.", "已将 {count} 个技能移至 {folder}。"],
  seeTidy: [
    "Some skills go unused, overlap or got worse. `notewell tidy` offers a fix for each that you have not dismissed.",
    "有些技能无人使用、彼此重复或效果变差。对于你没有忽略的每一项，`notewell tidy` 都会给出处理办法。",
  ],

  notReadable: [
    '"{given}" is not an indexed note, or is in a private folder. Give its path from the vault\'s root.',
    "“{given}”不是已索引的笔记，或位于私密文件夹中。请给出它相对于笔记库根目录的路径。",
  ],
  rawTranscript: [
    "{path} is a transcript that is not archived yet. Run `notewell learn` first.",
    "{path} 是尚未存档的对话记录。请先运行 `notewell learn`。",
  ],
  remoteUnconfirmed: ["The vault has a remote, so {hold}.", "笔记库有远程仓库，所以{hold}。"],

  noSource: ["Name a conversation or a note, or describe the skill.", "请指定一段对话或一篇笔记，或者描述这个技能。"],
  longDescription: ["A description holds at most {max|character|characters}.", "描述最多 {max} 个字符。"],
  untrustedSource: [
    "{path} is a PDF, or holds a website's or a model's words. Copy the steps that you trust into a note of your own.",
    "{path} 是 PDF，或其内容来自网站或模型。请把你信任的步骤复制到自己的笔记中。",
  ],
  lastTurnsOnly: ["Only the last {turns|turn|turns} of the conversation were read.", "只读取了对话的最后 {turns} 轮。"],
  learnByHand: [
    "No model is connected, so no skill was written. Paste this into any chat, and save the answer as {folder}/<name>/SKILL.md.",
    "没有连接模型，所以没有生成技能。请把这段文字粘贴到任意 AI 对话中，再把回答保存为 {folder}/<name>/SKILL.md。",
  ],
  learningBlocked: ["Cannot learn now: {reason}. Then try again.", "现在无法学习：{reason}。处理后请重试。"],
  draftFailed: ["No skill was written: {cause}.", "没有生成技能：{cause}。"],
  draftDeclined: ["No skill was written. The model says: {reason}", "没有生成技能。模型的解释是：{reason}"],
  draftRefused: ["The model's skill was refused: {reason}.", "模型写的技能未通过检查：{reason}。"],

  emptyFeedback: ["Say that it worked or failed, or give a comment.", "请说明它有效还是失败，或者写一条意见。"],
  feedbackUsage: [
    "Give either --worked or --failed, or a comment.",
    "请给出 --worked 或 --failed 中的一个，或者写一条意见。",
  ],
  longComment: ["A comment holds at most {max|character|characters}.", "意见最多 {max} 个字符。"],
  keptAsPitfall: ["Your comment is kept as a pitfall, since {cause}.", "你的意见已记入注意事项，因为{cause}。"],

  noVersion: [
    "{name} has {versions|version|versions}, and no version {wanted}.",
    "{name} 共有 {versions} 个版本，没有第 {wanted} 版。",
  ],
  noEarlierVersion: [
    "{name} has {versions|version|versions}, and no earlier one.",
    "{name} 共有 {versions} 个版本，没有更早的版本。",
  ],
  sameVersions: ["They are the same.", "两个版本相同。"],
  folderInTheWay: [
    "{path} was a file then and is a folder now, and {entry} in it is not in the skill's history. Move that away and try again.",
    "{path} 当时是文件，现在是文件夹，而其中的 {entry} 不在技能的历史中。请把它移走后再试。",
  ],

  scheduleAndOff: ["Give a schedule or --off, and not both.", "定时计划和 --off 只能给出一个。"],
  noSuggestedSchedule: [
    '{name} suggests no schedule. Give one: "0 18 * * 0" is Sundays at 18:00.',
    "{name} 没有建议的定时计划。请给出一个，例如“0 18 * * 0”表示每周日 18:00。",
  ],
  needsDaemon: [
    "It runs only while Obsidian is open with the plugin, or a daemon runs: `notewell start`.",
    "只有在 Obsidian 开着插件，或后台服务（`notewell start`）运行时，它才会执行。",
  ],
  scheduledWithoutModel: [
    "With no model connected, each run leaves a prompt to paste into a chat.",
    "没有连接模型时，每次运行会留下一段提示词，供你粘贴到 AI 对话中。",
  ],
  scheduledWithoutRequest: [
    "It takes {parameters}. Put what it should work on in {path}, as metadata.request.",
    "它需要参数 {parameters}。请把要处理的内容写入 {path} 的 metadata.request。",
  ],
  nextRun: ["The next run is on {day} at {time}.", "下次运行时间是 {day} {time}。"],
});
