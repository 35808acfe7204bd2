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
});
