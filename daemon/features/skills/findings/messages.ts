import { defineMessages } from "../../../core/i18n.js";

export const findingMessages = defineMessages("skillFindings", {
  worseAfterPatch: ["The skill {name} keeps failing since a patch", "技能 {name} 在一次修补后屡屡失败"],
  worseAfterEdit: ["The skill {name} keeps failing since an edit", "技能 {name} 在一次编辑后屡屡失败"],
  failedSince: [
    "From version {version} on, it failed in {failed} of {uses|use|uses}.",
    "从第 {version} 版起，它使用 {uses} 次，失败 {failed} 次。",
  ],
  failedBefore: ["Before that, it failed in {failed} of {uses}.", "在此之前，它使用 {uses} 次，失败 {failed} 次。"],
  noRecordBefore: ["It has no record from before that.", "在此之前没有使用记录。"],
  lastComplaint: ['The last comment was "{comment}"', "最近一条意见是“{comment}”"],
  revert: ["Revert it to version {version}", "还原到第 {version} 版"],

  overlaps: ["The skill {name} repeats {kept}", "技能 {name} 与 {kept} 重复"],
  shareWords: ["They share {percent}% of their key words.", "两者有 {percent}% 的关键词相同。"],
  usesOfBoth: [
    "{name} has {uses|use|uses}, and {kept} has {keptUses}.",
    "{name} 使用过 {uses} 次，{kept} 使用过 {keptUses} 次。",
  ],
  ownLines: [
    "Only {name} holds {count|line|lines}, starting with {quotes}.",
    "有 {count} 行内容只在 {name} 中，开头是{quotes}。",
  ],
  quoted: ['"{line}"', "“{line}”"],
  noOwnLines: ["No line of {name} adds much.", "{name} 中没有哪一行有明显的新内容。"],
  ownFiles: ["Only it has the files {files}.", "这些文件只有它有：{files}。"],
  archiveSpare: ["Archive {name}, and keep {kept}", "归档 {name}，保留 {kept}"],

  unusedOne: ["The skill {name} goes unused", "技能 {name} 无人使用"],
  unusedMany: ["{count} skills go unused", "{count} 个技能无人使用"],
  andMore: ["{names} and {count} more", "{names} 等（另有 {count} 个）"],
  neverUsed: [
    "Added or last changed in {month}, and never seen in use: {names}.",
    "在 {month} 添加或最后修改，之后从未见使用：{names}。",
  ],
  notUsedSince: ["Last used or changed in {month}: {names}.", "最后一次使用或修改是在 {month}：{names}。"],
  seenSince: [
    "Since then, Notewell has seen your agents or other skills at work on {days|day|days}.",
    "此后有 {days} 天，Notewell 看到你在使用智能体或其他技能。",
  ],
  pinToKeep: [
    "To keep one, pin it first: `notewell skill pin NAME`.",
    "想保留哪个，请先固定它：`notewell skill pin NAME`。",
  ],
  archiveOne: ["Archive the skill", "归档这个技能"],
  archiveAll: ["Archive all {count}", "将这 {count} 个技能全部归档"],
});
