import { defineMessages } from "../../../core/i18n.js";

export const learningCliMessages = defineMessages("learningCli", {
  againNeedsFiles: ["--again needs the files to take in again.", "使用 --again 时需要指定要重新导入的文件。"],
  excluded: ["Conversations in {place} are left out from now on.", "从现在起会跳过 {place} 中的对话。"],
  included: ["New conversations in {place} are taken in again.", "{place} 中的新对话会恢复导入。"],
  watching: ["Watching {folder}.", "正在监视 {folder}。"],
  notWatching: ["No longer watching {folder}.", "已停止监视 {folder}。"],

  archived: ["Archived {turns|turn|turns} in {place}.", "已将 {turns} 条消息归档到 {place}。"],
  notes: ["{count|note|notes}", "{count} 篇笔记"],
  noNewTurns: ["No new turns to archive.", "没有需要归档的新消息。"],
  knownTurns: ["The archive had {count|turn|turns} already.", "有 {count} 条消息此前已经归档。"],
  brokenLines: ["Skipped {count|broken line|broken lines}.", "跳过了 {count} 行损坏的内容。"],
  nothingLearned: ["Nothing new was learned.", "没有学到新内容。"],
  spent: ["Spent today: {spent} of {cap}.", "今日已花费 {spent}，上限为 {cap}。"],
  noModel: [
    "With no model, lessons are found by their wording. `notewell connect model` finds more, and writes skills.",
    "没有连接模型时，只能根据措辞来学习。运行 `notewell connect model` 后能学到更多，还能编写技能。",
  ],

  nothingChanged: ["Nothing was changed.", "没有做任何更改。"],
  nothingToCurate: ["Nothing needs curating.", "没有需要整理的内容。"],
  emptyJourney: [
    "Nothing has been learned yet. Try `notewell learn <transcript>`.",
    "还没有学到任何内容。可以试试 `notewell learn <transcript>`。",
  ],
  repeated: ["Memories that you had to repeat, though the agent had them", "智能体已经拿到、你却仍要再说一遍的记忆"],
  onlyNewest: ["These are the newest. --json lists all.", "这里只列出最新的内容。加上 --json 可查看全部。"],

  connected: [
    "Connected to {baseUrl}: {cheap} screens and {strong} distils, for at most {cap} a day.",
    "已连接到 {baseUrl}：{cheap} 负责筛选，{strong} 负责提炼，每天最多花费 {cap}。",
  ],
  whatIsSent: [
    "From now on it is sent your conversations and captured thoughts, redacted, with related memories, skills and passages.",
    "从现在起，你的对话和记下的想法会在脱敏后发送给它，并附上相关的记忆、技能和段落。",
  ],
  noCallYet: [
    "No call has been made. `notewell doctor` tests the connection.",
    "目前还没有调用过模型。可用 `notewell doctor` 测试连接。",
  ],
});
