import { defineMessages } from "../i18n.js";

export const captureMessages = defineMessages("capture", {
  captured: ["Captured in {path}.", "已记入 {path}。"],
  capturedWithoutTopic: [
    "Captured in {path}, since no topic clearly fits (a #tag names one).",
    "没有明显合适的主题，已记入 {path}（可用 #标签 指定）。",
  ],
  linked: ["Linked with {notes}.", "已与 {notes} 互相链接。"],
  alreadyCaptured: [
    "You already captured this in {path}, so no copy was made.",
    "这条想法已记在 {path} 中，未重复保存。",
  ],
  tagsAdded: ["Added {tags} to it.", "已为它添加 {tags}。"],
  moveToRefile: [
    'To file it under "{topic}", use `notewell topic move`.',
    "如需归入“{topic}”，请使用 `notewell topic move`。",
  ],
  nearlyTheSame: ["It is nearly the same as {path}.", "它与 {path} 几乎相同。"],
  noSkill: ["it names no skill", "它没有指明技能"],
  badOutcome: ["its outcome is neither worked nor failed", "它的 outcome 既不是 worked 也不是 failed"],
  nothingToRemember: ["it holds nothing to remember", "其中没有要记住的内容"],
  notPlainText: ["it is not plain text: it holds a NUL.", "它不是纯文本：含有 NUL 字符。"],
  badRequest: ["{problem}.", "{problem}。"],
  requestChanged: ["{path} has changed meanwhile.", "{path} 在此期间已被改动。"],
});
