import { defineMessages } from "../../../daemon/core/i18n.js";

export const keyMessages = defineMessages("keys", {
  noModel: [
    "No model is connected. Choose one in Notewell's settings.",
    "尚未连接模型。请在 Notewell 的设置中选择一个。",
  ],
  badCap: ["The daily cap must be a number of dollars, 0 or more.", "每日上限必须是不小于 0 的美元金额。"],
  noDaemonHere: ["Keys can be shared only with a daemon on a computer.", "只有在电脑上才能把密钥共享给后台服务。"],
  tokenNotSaved: ["The token was not saved: {cause}.", "令牌没有保存：{cause}。"],
});

/** The plugin's wording for the messages of the same names that tell the user of a flag, a variable or a command. */
export const settingsMessages = defineMessages("modelSettings", {
  noKey: ["This service needs a key. Enter it, and connect again.", "这个服务需要密钥。请填写后重新连接。"],
  badBaseUrl: [
    "The address must be like https://example.com/v1, with no user name or query.",
    "地址应形如 https://example.com/v1，不能带用户名或查询参数。",
  ],
  badPreset: ["Choose a service from the list.", "请从列表中选择一个服务。"],
  whichApi: [
    "Choose whether this address speaks OpenAI's protocol or Anthropic's.",
    "请选择这个地址使用 OpenAI 还是 Anthropic 的协议。",
  ],
  whichModel: [
    "{baseUrl} has several models. Enter one of {names}.",
    "{baseUrl} 有多个模型，请填写其中一个：{names}。",
  ],
  noModels: [
    "{baseUrl} did not list any model. Check the key and that the server is running, or enter a model's name.",
    "{baseUrl} 没有列出任何模型。请检查密钥并确认服务器正在运行，或直接填写模型名称。",
  ],
  guessedModels: [
    "The server did not list its models, so OpenAI's names are used. If it has others, enter a model's name.",
    "服务器没有列出它的模型，因此暂用 OpenAI 的模型名。如果它提供的是其他模型，请填写模型名称。",
  ],
  smallWindow: [
    "{model} has a window of only {window} tokens, so conversations are read in short pieces, and some work will not fit. Raise its context length to 16,384 or more in the app that runs it.",
    "{model} 的上下文窗口只有 {window} 个 token，因此对话会分成小段阅读，有些任务会放不下。请在运行它的应用中把上下文长度调到 16384 或更大。",
  ],
  notConnected: ["No model named {model} is connected.", "没有连接名为 {model} 的模型。"],
  unknownPrice: [
    "The price of {model} is not known, so a million tokens count as ${input} in and ${output} out towards the daily cap.",
    "{model} 的价格未知，因此每百万 token 按输入 ${input}、输出 ${output} 计入每日上限。",
  ],
  localPrice: [
    "The server says that it runs {model} on this device, so it counts as free.",
    "服务器称 {model} 在本机运行，因此按免费计算。",
  ],
  keyRefused: [
    "{baseUrl} refused the key (401). Enter it again in Notewell's settings",
    "{baseUrl} 拒绝了密钥（401）。请在 Notewell 的设置中重新填写",
  ],
  forbidden: [
    "{baseUrl} does not allow this request ({cause}). It may not serve your region or network, or your account may lack this model. If you need a proxy, turn it on in the system's settings",
    "{baseUrl} 不允许此请求（{cause}）。它可能不向你所在的地区或网络提供服务，也可能是你的账户无权使用此模型。如需代理，请在系统设置中开启",
  ],
  capTooLow: [
    "the next call could cost {cost}, and {spent} of the daily cap of {cap} is spent. Raise it in Notewell's settings",
    "下一次调用最多需要 {cost}，而每日上限 {cap} 已用去 {spent}。请在 Notewell 的设置中提高上限",
  ],
  capReached: [
    "the next call could cost {cost}, and {spent} of the daily cap of {cap} is spent. It goes on tomorrow, or raise the cap in Notewell's settings",
    "下一次调用最多需要 {cost}，而每日上限 {cap} 已用去 {spent}。明天会继续，也可以在 Notewell 的设置中提高上限",
  ],
  overWindow: [
    "the prompt has over {tokens} tokens, which leaves no room for a reply in the {window}-token window of {model}. Enlarge the window on the server, and connect again in Notewell's settings",
    "提示词超过 {tokens} 个 token，{model} 的上下文窗口（{window} 个 token）已容不下回复。请在服务器上调大窗口，再到 Notewell 的设置中重新连接",
  ],
});
