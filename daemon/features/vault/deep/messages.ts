import { defineMessages } from "../../../core/i18n.js";

export const deepMessages = defineMessages("deep", {
  notDeep: [
    "These are the plain results, without a deep search: {cause}.",
    "未能深度搜索，以下是普通搜索的结果：{cause}。",
  ],
  noModel: [
    "no model is connected. `notewell connect model` connects one",
    "尚未连接模型，可用 `notewell connect model` 连接",
  ],
  privateDraft: [
    "the text may come from {path}, which is private, so nothing was sent to the model",
    "这段文字可能出自私密笔记 {path}，因此没有向模型发送任何内容",
  ],
  nothingToSend: ["the text has no words that a model may read", "这段文字中没有可以交给模型的内容"],
  unjudged: [
    "Not shown to the model, and so not judged: {count|passage|passages} from private notes or for private points.",
    "有 {count} 个段落来自私密笔记或对应私密的要点，没有交给模型，因此未经评判。",
  ],
  alsoSearched: ["Also searched for: {searches}.", "还搜索了：{searches}。"],
  noneUseful: [
    "The model read {count|passage|passages} and found none of use.",
    "模型读了 {count} 个段落，认为都用不上。",
  ],
});
