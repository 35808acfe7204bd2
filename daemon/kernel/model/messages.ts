import { defineMessages } from "../../core/i18n.js";

export const modelMessages = defineMessages("model", {
  stopping: ["Notewell is stopping", "Notewell 正在停止"],
  unreachable: ["{baseUrl} cannot be reached ({cause})", "无法连接 {baseUrl}（{cause}）"],
  capTooLow: [
    "the next call could cost {cost}, and {spent} of the daily cap of {cap} is spent. Raise it with `notewell connect model --daily-cap`",
    "下一次调用最多需要 {cost}，而每日上限 {cap} 已用去 {spent}。请用 `notewell connect model --daily-cap` 提高上限",
  ],
  capReached: [
    "the next call could cost {cost}, and {spent} of the daily cap of {cap} is spent. It goes on tomorrow, or raise the cap with `notewell connect model --daily-cap`",
    "下一次调用最多需要 {cost}，而每日上限 {cap} 已用去 {spent}。明天会继续，也可以用 `notewell connect model --daily-cap` 提高上限",
  ],
  overWindow: [
    "the prompt has over {tokens} tokens, which leaves no room for a reply in the {window}-token window of {model}. Enlarge the window on the server, and give its size with `notewell connect model --window`",
    "提示词超过 {tokens} 个 token，{model} 的上下文窗口（{window} 个 token）已容不下回复。请在服务器上调大窗口，并用 `notewell connect model --window` 告知其大小",
  ],
  declined: ["the model declined to answer", "模型拒绝回答"],
  cutOff: ["the model's reply was cut off", "模型的回复被截断了"],
  notJson: ["the model's reply was not the JSON asked for", "模型的回复不是所要求的 JSON"],
  badReplyThenCap: ["{problem}, and {cap}", "{problem}，而且{cap}"],
  line: ["line {first}", "第 {first} 行"],
  lines: ["lines {first} to {last}", "第 {first} 至 {last} 行"],
  clipped: [
    "{name} is over {limit|character|characters}, so its middle was left out: {length|character|characters}, in {lines}.",
    "{name}超过 {limit} 个字符，中间部分已略去：{lines}，共 {length} 个字符。",
  ],
});
