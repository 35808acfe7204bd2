import { defineMessages } from "../../core/i18n.js";

export const learningMessages = defineMessages("learning", {
  blocked: ["Cannot learn now: {reason}. Then try again.", "现在无法学习：{reason}。处理后请重试。"],
  busy: [
    "Another Notewell command is still learning. Try again when it ends.",
    "另一条 Notewell 命令仍在学习。请等它结束后重试。",
  ],
  stopped: ["it has stopped: {cause}", "已停止：{cause}"],
  notImported: ["{path} was not taken in: {reason}", "未能导入 {path}：{reason}"],
  cannotLearnFrom: ["Cannot learn from {path}: {reason}.", "无法从 {path} 学习：{reason}。"],

  privacyHold: [
    "conversations stay out of git, and nothing is learned from them, until you confirm that {address} is private: `notewell learn --remote-is-private`",
    "在你确认 {address} 是私有仓库之前，对话不会提交到 git，也不会用于学习。确认方法：`notewell learn --remote-is-private`",
  ],
  hasRemote: ["The vault has a remote, so {hold}.", "这个笔记库有远程仓库，因此{hold}。"],
  confirmedPrivate: ["Confirmed as private: {addresses}.", "已确认为私有仓库：{addresses}。"],
  noRemote: ["The vault has no remote.", "这个笔记库没有远程仓库。"],

  backlogCost: [
    "reading {conversations|conversation|conversations} would cost about {cost}, which takes {days|day|days} at the daily cap. To go ahead: `notewell learn --backlog`",
    "阅读 {conversations} 段对话大约需要 {cost}，按每日上限需要 {days} 天。如要继续：`notewell learn --backlog`",
  ],
  backlogWaits: ["A backlog waits: {reason}.", "有积压的对话在等待：{reason}。"],
  workFailed: ["{work}: {cause}", "{work}：{cause}"],
  staysQueued: ["{problem}. It stays queued.", "{problem}。它会留在队列中。"],
  modelStopped: ["The model's work stays queued: {cause}.", "模型的工作会留在队列中：{cause}。"],
  learnRetries: ["{problem}; `notewell learn` tries again", "{problem}；运行 `notewell learn` 可重试"],
  contradictionSearch: ["The search for contradictions", "查找相互矛盾的记忆"],
  topicSummary: ["The summary of {topic}", "总结“{topic}”"],

  unknownProposal: [
    'No proposal with the id "{id}" is waiting. `notewell review` lists those that are.',
    "没有 ID 为“{id}”的待审核提议。可用 `notewell review` 查看待审核的提议。",
  ],
  cannotAccept: [
    "Cannot accept {id}: {cause}. To drop it: notewell review reject {id}",
    "无法接受 {id}：{cause}。如需放弃它：notewell review reject {id}",
  ],
  accepted: ['Accepted "{summary}".', "已接受“{summary}”。"],
  rejected: ['Rejected "{summary}". It will not be proposed again.', "已拒绝“{summary}”，以后不会再提出。"],
  notChecked: [
    "The cheap model did not say whether the lessons match their quotes, so they wait for review.",
    "廉价模型没有答复这些经验是否与引文相符，所以它们在等待审核。",
  ],
  retracted: [
    'The model took back "{text}", which a rule had learned. Its reason: {reason}',
    "模型撤回了由规则学到的“{text}”。理由：{reason}",
  ],
  waitsAlready: ["it is waiting for review already ({id})", "它已经在等待审核（{id}）"],
  lapsed: [
    "{count|proposal|proposals} had no answer and lapsed. What you say again may be proposed again.",
    "有 {count} 条提议因无人处理而过期。以后再次提到的内容仍可能重新提出。",
  ],
  recorded: ["Recorded.", "已记录。"],

  archiving: ["Archive conversations", "归档对话"],
  untitling: ["Untitle: {path}", "去掉文件名中的标题：{path}"],
  sharing: ["Record what this device has read", "记录这台设备已读过的内容"],
  rejecting: ["Reject: {id}", "拒绝：{id}"],
  lapsing: ["Let unanswered proposals lapse", "让无人处理的提议过期"],
  accepting: ["Accept: {id}", "接受：{id}"],
  learning: ["Learn: {text}", "学习：{text}"],
});
