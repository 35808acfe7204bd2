import { defineMessages } from "../i18n.js";

export const reportMessages = defineMessages("report", {
  tooLong: ["a claim may have at most {max} characters", "一条论断最多 {max} 个字符"],
  tooMany: ["a report may have at most {max} findings", "一份报告最多有 {max} 条发现"],
  notAnArticle: ["{path} is not a kept article", "{path} 不是已保存的文章"],
  opinion: ['"{word}" is a judgement that its quotes do not make', "“{word}”是引文中没有的评判"],
  tooLoose: ["it does not keep to the words and the language of each of its quotes", "它没有紧扣每条引文的用词和语言"],
  badTopic: ['a report cannot be filed under "{topic}"', "报告不能归入“{topic}”"],
});

/** The report's own words, which are written in the language of its subject. */
export const reportWords = defineMessages("reportWords", {
  title: ["Research on {subject}", "{subject} 研究报告"],
  tally: [
    "{findings|finding|findings} from {sources|source|sources}. Each is the claim of the source that it quotes.",
    "从 {sources} 个来源得到 {findings} 条发现。每一条都是所引来源的说法。",
  ],
  new: ["New to your vault", "笔记库中没有的新内容"],
  nothingNew: ["Nothing.", "没有。"],
  conflicts: ["Conflicts with your vault", "与笔记库冲突的内容"],
  agrees: ["Agrees with your vault", "与笔记库一致的内容"],
  held: ["In your vault: {quote} {link}", "笔记库中：{quote} {link}"],
  keptBefore: ["You had already kept {link}.", "你此前已保存过 {link}。"],
  sources: ["Sources", "来源"],
  notCited: ["not cited", "未引用"],
});
