import { defineMessages } from "../../../core/i18n.js";

export const reviewMessages = defineMessages("reviewCli", {
  nothing: ["Nothing is waiting for review.", "没有等待审核的内容。"],
  outward: [
    "{count|outward write is|outward writes are} waiting for your yes. See `notewell tool waiting`, or answer with `notewell tool approve`.",
    "有 {count} 项对外写入等待你确认。请用 `notewell tool waiting` 查看，或用 `notewell tool approve` 处理。",
  ],
  memory: ["Memories", "记忆"],
  tidying: ["Memories to tidy", "待整理的记忆"],
  skill: ["Skills", "技能"],
  note: ["Notes", "笔记"],
  inProject: ["{title} for {project}", "{project} 的{title}"],
  replaces: ["Replaces: {text}", "将取代：{text}"],
  lapses: ["Lapses on {date}.", "{date} 过期。"],
  onlyReject: ["It can only be rejected now: {problem}", "现在只能拒绝它：{problem}"],
  decide: [
    "Decide with `notewell review accept <id>` or `notewell review reject <id>`.",
    "请用 `notewell review accept <id>` 接受，或用 `notewell review reject <id>` 拒绝。",
  ],

  keyYes: ["[y] yes", "[y] 接受"],
  keysOther: ["[n] no  [s] skip", "[n] 拒绝  [s] 跳过"],
  keysRest: ["[a] accept these {count}  [d] reject these {count}", "[a] 这 {count} 条都接受  [d] 都拒绝"],
  keyQuit: ["[q] quit", "[q] 退出"],
  tally: [
    "Accepted {accept}, rejected {reject}, left {left}.",
    "已接受 {accept} 条，已拒绝 {reject} 条，还剩 {left} 条。",
  ],
  undo: [
    "To take an answer back, run `notewell undo` with the id after its ✓ or ✗.",
    "如需撤回某个回答，请运行 `notewell undo` 并加上 ✓ 或 ✗ 后面的 ID。",
  ],
});
