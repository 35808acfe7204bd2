import { defineMessages } from "../../core/i18n.js";

export const readingMessages = defineMessages("reading", {
  nothing: [
    "No forgotten note clearly bears on what you wrote in the last 7 days.",
    "没有哪篇旧笔记与你最近 7 天写的内容明显相关。",
  ],
  because: ["You wrote in {path}: {text}", "你在 {path} 中写道：{text}"],
});
