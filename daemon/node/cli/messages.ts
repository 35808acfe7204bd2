import { defineMessages } from "../../core/i18n.js";

export const terminalMessages = defineMessages("terminal", {
  cannotDecode: ["Cannot read {name}: {cause}. Save it as UTF-8.", "无法读取 {name}：{cause}。请将它另存为 UTF-8。"],
  badParameter: [
    "--param takes name=value, such as --param version=1.4.",
    "--param 的格式是 名称=值，例如 --param version=1.4。",
  ],
  badDailyCap: [
    "--daily-cap takes an amount in US dollars, such as 0.50.",
    "--daily-cap 需要一个美元金额，例如 0.50。",
  ],
  badPrice: [
    "A price is US dollars for a million tokens in and out, such as 0.3,1.2, or 0 if it is free.",
    "价格是每百万输入和输出 token 的美元数，例如 0.3,1.2；免费则填 0。",
  ],
  andMore: ["and {count} more (--json lists all)", "还有 {count} 项（--json 会列出全部）"],
  toCancel: ["To cancel: notewell undo {change}", "如需取消：notewell undo {change}"],
  toUndo: ["To take it back: notewell undo {change}", "如需撤销：notewell undo {change}"],
});

export const progressMessages = defineMessages("progress", {
  indexing: ["Indexing notes", "正在索引笔记"],
  pdfs: ["Reading PDFs", "正在读取 PDF"],
  dating: ["Dating notes from past commits", "正在根据历史提交确定笔记日期"],
  downloading: ["Downloading the model", "正在下载模型"],
  fetching: ["Fetching notes", "正在获取笔记"],
  embedding: ["Embedding passages", "正在嵌入段落"],
  reading: ["Reading the transcript", "正在读取对话记录"],
  learning: ["Learning from conversations", "正在从对话中学习"],
  figures: ["{done} of {total}", "{done} / {total}"],
});
