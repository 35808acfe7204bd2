import { defineMessages } from "../../../core/i18n.js";

export const askMessages = defineMessages("ask", {
  noModel: [
    "No model is connected, so here are the nearest passages in place of an answer. `notewell connect model` connects one.",
    "尚未连接模型，无法作答，以下是最接近的段落。可用 `notewell connect model` 连接模型。",
  ],
  noModelNoSources: [
    "No model is connected, and nothing in the vault bears on that.",
    "尚未连接模型，笔记库中也没有相关内容。",
  ],
  nothing: ["The vault does not say.", "笔记库中没有这个问题的答案。"],
  nothingOpen: ["Outside its private notes, the vault does not say.", "私密笔记之外，笔记库中没有这个问题的答案。"],
  allDropped: [
    "The model gave an answer that its sources do not bear out, so it is not shown.",
    "模型给出的回答在出处中找不到依据，因此未予显示。",
  ],
  someDropped: [
    "Left out: {count|sentence|sentences} of the model's that the sources do not bear out.",
    "模型的回答中有 {count} 句在出处中找不到依据，已略去。",
  ],
  privateMatches: [
    "Private notes match too, and the model was not shown them. Recall finds them.",
    "私密笔记中也有相关内容，但没有交给模型。可以用搜索找到它们。",
  ],
  privateQuestion: [
    "The question repeats the private note {path}, so it was not sent to the model. Ask it in other words.",
    "这个问题照录了私密笔记 {path} 的内容，因此没有发给模型。请换一种问法。",
  ],
  failed: [
    "The question was not answered: {cause}. Recall finds the passages without a model.",
    "未能回答：{cause}。搜索不需要模型，仍可找到相关段落。",
  ],
  theQuestion: ["The question", "问题"],
});
