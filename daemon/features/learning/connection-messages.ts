import { defineMessages } from "../../core/i18n.js";

export const connectionMessages = defineMessages("modelConnection", {
  notConnected: [
    "no model is connected, so only explicit lessons are learned; see `notewell connect model`",
    "没有连接模型，因此只会学习明确要求记住的内容；参见 `notewell connect model`",
  ],
  cannotScreen: [
    "could not screen a sample conversation with {model}: {cause}",
    "无法用 {model} 筛选示例对话：{cause}",
  ],
  cannotRead: ["could not read a sample conversation with {model}: {cause}", "无法用 {model} 阅读示例对话：{cause}"],
  oneAnswered: ["{cheap} answered at {baseUrl}", "{baseUrl} 上的 {cheap} 已回复"],
  bothAnswered: ["{cheap} and {strong} answered at {baseUrl}", "{baseUrl} 上的 {cheap} 和 {strong} 已回复"],
  withNotice: ["{finding}. {notice}", "{finding}。{notice}"],
  disconnected: ["Disconnected, and the key is deleted.", "已断开连接，密钥已删除。"],
  nothingToDisconnect: ["No model is connected.", "没有连接模型。"],
  badWindow: [
    "--window takes a number of tokens from 1000 up, such as 32768.",
    "--window 需要不小于 1000 的 token 数，例如 32768。",
  ],
  askKey: ["API key for {server}:", "{server} 的 API 密钥："],
  noKey: ["No key was given, so nothing was connected.", "没有提供密钥，因此没有连接。"],
  askPrice: [
    "What does {model} cost, in dollars for a million tokens in and out?",
    "{model} 每百万 token 的输入和输出各是多少美元？",
  ],
  priceHint: [
    "Type two amounts such as 0.3,1.2, or 0 if it is free (Enter counts it as {guess}): ",
    "请输入两个金额，例如 0.3,1.2；免费则输入 0（直接回车按 {guess} 计算）：",
  ],
  noPrice: ["No price was given, so nothing was changed.", "没有提供价格，因此没有做任何更改。"],
});
