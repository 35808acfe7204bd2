import { defineMessages } from "../../../core/i18n.js";

export const runMessages = defineMessages("skillRun", {
  badLimit: ["In {name}, {field} must be a whole number above 0.", "{name} 的 {field} 必须是大于 0 的整数。"],
  needsInput: ["{name} needs {needs}.", "{name} 需要：{needs}。"],
  needsParameters: ["{name} needs {flags}", "{name} 需要 {flags}"],
  unknownParameter: [
    '{name} has no parameter "{unknown}". It takes: {known}.',
    "{name} 没有参数“{unknown}”。可用的参数：{known}。",
  ],
  none: ["none", "无"],
  notFilledIn: ["Not filled in: {flags}", "尚未填写：{flags}"],
  keptFromRemote: [
    "{path} is kept out of git or encrypted, and what this run writes would not be.",
    "{path} 不进入 git 或已加密，而这次运行写入的内容不会受到同样的保护。",
  ],

  tokenLimit: [
    "the run reached its limit of {max|token|tokens}; --max-tokens raises it",
    "运行达到了 {max} 个 token 的上限，可用 --max-tokens 提高",
  ],
  timeLimit: [
    "the run reached its limit of {max|second|seconds}; --max-seconds raises it",
    "运行达到了 {max} 秒的上限，可用 --max-seconds 提高",
  ],
  roundLimit: [
    "the run reached its limit of {max|round|rounds}; metadata.max-rounds raises it",
    "运行达到了 {max} 轮的上限，可用 metadata.max-rounds 提高",
  ],
  overridesInstructions: [
    "the run's output was refused, as it tries to override an agent's instructions",
    "运行的输出试图改写智能体的指令，已被拒绝",
  ],
  modelFailed: ["Nothing was written: {cause}.", "没有写入任何内容：{cause}。"],
  outsideFailed: [
    "The run did not finish, and asked for no outward write. Any sources that it kept are still there. The cause: {cause}.",
    "运行没有完成，也没有请求任何对外写入；已保存的资料仍在。原因：{cause}。",
  ],

  readOnly: [
    "Nothing was written, since {path} is kept out of git or encrypted.",
    "没有写入任何内容，因为 {path} 不进入 git 或已加密。",
  ],
  inventedLinks: ["The answer links to notes that do not exist: {links}.", "回答链接了不存在的笔记：{links}。"],
  privateSkill: ["The skill is private, so no model was asked.", "这个技能是私密的，所以没有发给模型。"],
  noModel: [
    "No model is connected, so this is ready to paste into any chat.",
    "没有连接模型，你可以把这段文字粘贴到任意 AI 对话中。",
  ],
  filedWithoutModel: ["It was filed without the model: {cause}.", "已在不使用模型的情况下归类保存：{cause}。"],

  lacksTools: ["{name} was not run, because it lacks tools.", "{name} 缺少工具，所以没有运行。"],
  goesWithoutTool: ["Runs go on without this tool. {problem}", "运行时不会使用这个工具。{problem}"],
  skillNotTrusted: [
    "{name} reaches outside, and some of it was not written on this device. Read it with `notewell skill show {argument}`, then run `notewell tool trust {argument}` here.",
    "{name} 会访问外部，而它有一部分不是在本机写的。请先用 `notewell skill show {argument}` 查看，再在本机运行 `notewell tool trust {argument}`。",
  ],
  noteNotTrusted: [
    "{path} was not marked shareable on this device, so no outside run may read it. If anyone may see that note, run `notewell tool trust {argument}` here.",
    "{path} 不是在本机标记为可分享的，所以访问外部的运行不能读取它。如果这篇笔记可以公开，请在本机运行 `notewell tool trust {argument}`。",
  ],
  outsideNeedsModel: [
    "{name} works with outside tools, which only a connected model can call. Run `notewell connect model`.",
    "{name} 要使用外部工具，而只有已连接的模型才能调用它们。请运行 `notewell connect model`。",
  ],
  outsideIsPrivate: [
    "{name} works with outside tools, but it is private, so no model may run it. Move it out of the private folder.",
    "{name} 要使用外部工具，但它是私密的，不能交给模型运行。请把它移出私密文件夹。",
  ],
  notShareable: [
    "{name} can reach outside, so it may not read {path}. If anyone may see that note, give it the property `shareable: true`.",
    "{name} 能访问外部，所以不能读取 {path}。如果这篇笔记可以公开，请给它加上属性 `shareable: true`。",
  ],
  keptForSecondStage: [
    "{path} is not shareable, so it was read only after the outside tools were closed.",
    "{path} 未标记为可分享，所以在外部工具关闭之后才读取它。",
  ],
  sharedNoteUnused: [
    "The run went without {path}. That note must exist, have the property `shareable: true`, and be neither private nor kept out of git.",
    "这次运行没有用到 {path}。这篇笔记必须存在、带有属性 `shareable: true`，并且不是私密的，也没有被排除在 git 之外。",
  ],
  eventChoseNote: [
    "The run went without its shared note, because a webhook may not choose it. Give that parameter a default, and do not map it.",
    "这次运行没有用到共享笔记，因为不能由 Webhook 来选择笔记。请给该参数设置默认值，并且不要映射它。",
  ],
  stepsLeftOut: [
    "The outside stage was not shown {count|step or paragraph|steps or paragraphs} of the skill with a link to your notes.",
    "技能中有 {count} 个步骤或段落链接到你的笔记，外部阶段没有看到它们。",
  ],
  writesHeld: [
    "The run's writes are kept until its note can be saved. A daemon, or the next run that has writes, then submits them.",
    "这次运行要对外写入的内容已保留。运行笔记保存之后，后台服务或下一次有对外写入的运行会提交它们。",
  ],
  seeWaiting: [
    "To read exactly what would be sent, and to answer: `notewell tool waiting`",
    "查看将要发送的确切内容并作出答复：`notewell tool waiting`",
  ],
  write: ["{what} ({id}): {outcome}", "{what}（{id}）：{outcome}"],

  interrupted: ["Notewell stopped before it had ended.", "运行尚未结束，Notewell 就停止了。"],
  willRetry: ["{key} will be tried again at {time}: {cause}", "{key} 将在 {time} 重试：{cause}"],
  givenUp: ["It was given up after {tries} tries.", "尝试 {tries} 次后已放弃。"],
  failed: ["{key} failed. {cause}", "{key} 运行失败。{cause}"],
  backingOff: [
    "{key} has failed {failures} times in a row, and rests until {time}, or until it is edited. See {path}",
    "{key} 已连续失败 {failures} 次，将暂停到 {time}，或直到它被修改。详见 {path}",
  ],
  notSaved: ["a run of {name} could not be saved: {cause}", "{name} 的一次运行结果无法保存：{cause}"],
  webhookPayload: ["What the webhook sent", "Webhook 发来的内容"],
});
