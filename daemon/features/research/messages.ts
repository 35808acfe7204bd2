import { defineMessages } from "../../core/i18n.js";

export const researchMessages = defineMessages("research", {
  noSearchTool: [
    "No web search is turned on, so arXiv and your feeds were searched. To add one, see `notewell tool add --help`.",
    "没有启用网页搜索，所以搜索的是 arXiv 和你的订阅源。要添加网页搜索，请参阅 `notewell tool add --help`。",
  ],
  searchFailed: ["{where} could not be searched: {cause}", "无法搜索 {where}：{cause}"],
  notKept: ["Left out {address}: {cause}", "未采用 {address}：{cause}"],
  closedTopic: [
    'The topic "{topic}" is private or kept out of git, so nothing was kept. Name another with --param topic=…',
    "主题“{topic}”是私密的或不进入 git，所以没有保存任何内容。请用 --param topic=… 指定另一个主题。",
  ],
  noSources: [
    "No source was found, so there is no report. Try other words, or turn a web search on.",
    "没有找到来源，所以没有报告。请换一些词，或启用网页搜索。",
  ],
});
