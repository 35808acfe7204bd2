import { defineMessages } from "../../core/i18n.js";

export const llmMessages = defineMessages("llm", {
  noKey: [
    "No key was given. Set {variable}, or run this in a terminal to be asked for it.",
    "没有提供密钥。请设置 {variable}，或在终端中运行此命令并按提示输入。",
  ],
  badKey: ["The key holds a space or an unusual character. Copy it again.", "密钥中有空格或异常字符，请重新复制。"],
  badBaseUrl: [
    "--base-url takes an address such as http://127.0.0.1:8080, with no user name or query.",
    "--base-url 需要形如 http://127.0.0.1:8080 的地址，不能带用户名或查询参数。",
  ],
  badPreset: [
    "--preset takes one of {names}. All of them use OpenAI's protocol.",
    "--preset 可选 {names}，它们都使用 OpenAI 的协议。",
  ],
  whichAddress: [
    "OPENAI_API_KEY may be the key of another server, since OPENAI_BASE_URL or the saved connection names one. Say where it belongs with --base-url; OpenAI's own address is {baseUrl}. To change only a setting, leave out --api.",
    "OPENAI_BASE_URL 或已保存的连接指向另一台服务器，OPENAI_API_KEY 可能是它的密钥。请用 --base-url 指明密钥所属的地址；OpenAI 自己的地址是 {baseUrl}。如果只想修改设置，请去掉 --api。",
  ],
  whichApi: [
    "Add --api openai or --api anthropic, so that the right key goes to this address.",
    "请加上 --api openai 或 --api anthropic，以免把错误的密钥发往这个地址。",
  ],
  whichModel: [
    "{baseUrl} has several models. Choose with --model, from {names}.",
    "{baseUrl} 有多个模型，请用 --model 选择：{names}。",
  ],
  noModels: [
    "{baseUrl} did not list any model. Check that it is running and has one, or name one with --model.",
    "{baseUrl} 没有列出任何模型。请确认它正在运行且已有模型，或用 --model 指定。",
  ],
  guessedModels: [
    "The server did not list its models, so OpenAI's names are used. If it has others, choose with `notewell connect model --model NAME`.",
    "服务器没有列出它的模型，因此暂用 OpenAI 的模型名。如果它提供的是其他模型，请用 `notewell connect model --model 名称` 选择。",
  ],
  smallWindow: [
    "{model} has a window of only {window} tokens, so conversations are read in short pieces, and some work will not fit. Give it 16,384 or more: OLLAMA_CONTEXT_LENGTH in Ollama, -c in llama.cpp, or Context Length in LM Studio.",
    "{model} 的上下文窗口只有 {window} 个 token，因此对话会分成小段阅读，有些任务会放不下。建议设为 16384 或更大：Ollama 用 OLLAMA_CONTEXT_LENGTH，llama.cpp 用 -c，LM Studio 用 Context Length。",
  ],
  keySaved: [
    "The key from {variable} is saved in {file}, and goes only to this address.",
    "{variable} 中的密钥已保存到 {file}，只会发往这个地址。",
  ],
  notEncrypted: [
    "This address is not encrypted, so the key and your words cross the network in the clear.",
    "这个地址没有加密，密钥和你的文字会以明文在网络上传输。",
  ],
  notConnected: [
    "No model named {model} is connected. See `notewell connect model`.",
    "没有连接名为 {model} 的模型。参见 `notewell connect model`。",
  ],
  unknownPrice: [
    "The price of {model} is not known, so a million tokens count as ${input} in and ${output} out. Give it with `notewell connect model {flag} IN,OUT`, or 0 if it is free.",
    "{model} 的价格未知，因此每百万 token 按输入 ${input}、输出 ${output} 计算。请用 `notewell connect model {flag} IN,OUT` 设置价格，免费则填 0。",
  ],
  localPrice: [
    "The server says that it runs {model} on this machine, so it counts as free. If you do pay for it, give the price with `notewell connect model {flag} IN,OUT`.",
    "服务器称 {model} 在本机运行，因此按免费计算。如果实际需要付费，请用 `notewell connect model {flag} IN,OUT` 设置价格。",
  ],
  notMessagesFormat: [
    "{baseUrl} does not answer in Anthropic's Messages format. Check the address",
    "{baseUrl} 的回复不是 Anthropic 的 Messages 格式，请检查地址",
  ],
  notChatFormat: [
    "{baseUrl} does not answer in OpenAI's Chat Completions format. Check the address",
    "{baseUrl} 的回复不是 OpenAI 的 Chat Completions 格式，请检查地址",
  ],
  keyRefusedAt: [
    "{baseUrl} refused the key (401). Connect again with its preset, or with `notewell connect model --api openai --base-url {baseUrl}`",
    "{baseUrl} 拒绝了密钥（401）。请用它的预设重新连接，或运行 `notewell connect model --api openai --base-url {baseUrl}`",
  ],
  promptCut: [
    "the server cut the prompt to {tokens} tokens, so the reply of {model} was discarded. Conversations will be read in shorter pieces; a larger context window on the server works better",
    "服务器把提示词截断到了 {tokens} 个 token，因此 {model} 的回复已丢弃。之后会把对话分成更小的段落阅读；在服务器上调大上下文窗口效果更好",
  ],
  promptTooLong: [
    "the prompt does not fit the {window}-token window of {model}. Conversations will be read in shorter pieces; a larger context window on the server works better",
    "提示词超出了 {model} 的上下文窗口（{window} 个 token）。之后会把对话分成更小的段落阅读；在服务器上调大上下文窗口效果更好",
  ],
  timedOut: ["{baseUrl} did not answer within {seconds} seconds", "{baseUrl} 在 {seconds} 秒内没有回复"],
  replyLost: [
    "{baseUrl} was reached, but its reply was lost on the way ({cause})",
    "已连上 {baseUrl}，但回复在途中丢失了（{cause}）",
  ],
  keyRefused: [
    "{baseUrl} refused the key (401). Run `notewell connect model` again",
    "{baseUrl} 拒绝了密钥（401）。请重新运行 `notewell connect model`",
  ],
  forbidden: [
    "{baseUrl} does not allow this request ({cause}). It may not serve your region or network, or your account may lack this model. If you need a proxy, set HTTPS_PROXY",
    "{baseUrl} 不允许此请求（{cause}）。它可能不向你所在的地区或网络提供服务，也可能是你的账户无权使用此模型。如需代理，请设置 HTTPS_PROXY",
  ],
  rateLimited: ["{baseUrl} is limiting the rate of calls (429)", "{baseUrl} 正在限制调用频率（429）"],
  answered: ["{baseUrl} answered {cause}", "{baseUrl} 返回了 {cause}"],
  contextExceeded: [
    "the request and its reply do not fit the model's context window",
    "请求和回复超出了模型的上下文窗口",
  ],
});
