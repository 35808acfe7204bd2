import { defineMessages } from "../../../core/i18n.js";

export const compareMessages = defineMessages("skillCompare", {
  noModel: [
    "Comparing answers needs a model, and none is connected. Run `notewell connect model`, or read what changed with `notewell skill diff`.",
    "比较回答需要模型，但目前没有连接。请运行 `notewell connect model`，或用 `notewell skill diff` 查看改了什么。",
  ],
  sameVersion: [
    "Both sides are version {version}. Name two different versions.",
    "两边都是第 {version} 版。请指定两个不同的版本。",
  ],
  privateSkill: ["{name} is private, so no model may run it.", "{name} 是私密的，所以不能交给模型运行。"],
  noRequests: [
    'This device has no earlier request to {name} that a model may see. Give one with --request "…".',
    '本设备上没有可交给模型的 {name} 的历史请求。请用 --request "…" 给出一个。',
  ],
  sameWording: [
    "The two versions have the same instructions, and a run reads none of a skill's other files.",
    "这两个版本的指令相同，而运行时不会读取技能的其他文件。",
  ],
  toolsWithheld: [
    "These tools were withheld, since a comparison must change nothing: {tools}.",
    "比较不能改动任何东西，所以没有提供这些工具：{tools}。",
  ],
  noAnswer: ["No answer: {cause}.", "没有得到回答：{cause}。"],
  stoppedEarly: ["The other requests were not compared: {cause}.", "其余请求未能比较：{cause}。"],
});
