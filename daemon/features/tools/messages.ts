import { defineMessages } from "../../core/i18n.js";

export const toolMessages = defineMessages("outsideTools", {
  noSuchTool: [
    "No server on this device offers {tool}. Connect one with `notewell tool add`, or see `notewell tool list`.",
    "本设备上没有服务器提供 {tool}。请用 `notewell tool add` 连接，或查看 `notewell tool list`。",
  ],
  noSuchServer: [
    "No server is named {name}. See `notewell tool list`.",
    "没有名为 {name} 的服务器。请查看 `notewell tool list`。",
  ],
  ambiguous: ["Several servers offer {tool}. Name one of {ids}.", "有多个服务器提供 {tool}。请指定其中之一：{ids}。"],
  off: [
    "{tool} is off. Turn it on with `notewell tool allow {tool} --read`, or with `--write` if it changes anything.",
    "{tool} 未启用。请用 `notewell tool allow {tool} --read` 启用；如果它会改动任何内容，请改用 `--write`。",
  ],
  changed: [
    "{tool} is off because its definition has changed. Read it with `notewell tool list {tool}`, then run `notewell tool allow {tool} --{access}`.",
    "{tool} 的定义已变化，因此已停用。请用 `notewell tool list {tool}` 查看，再运行 `notewell tool allow {tool} --{access}`。",
  ],
  notRead: ["{tool} is marked as write, so a call must wait for a yes.", "{tool} 被标记为写入，调用须先经确认。"],
  notWrite: [
    "{tool} is marked as read. If it changes anything, run `notewell tool allow {tool} --write`.",
    "{tool} 被标记为读取。如果它会改动任何内容，请运行 `notewell tool allow {tool} --write`。",
  ],
  toolError: ["{tool} reported an error: {text}", "{tool} 报告了错误：{text}"],
});

export const outwardMessages = defineMessages("outward", {
  requested: ["The run asked for it.", "本次运行请求了此操作。"],
  waiting: ["It is waiting for your yes.", "正在等待你的确认。"],
  waitsBecause: ["It is waiting for your yes. {reason}", "正在等待你的确认。{reason}"],
  permissionPaused: [
    "The skill or the tool has changed since you gave the standing permission. If the change is fine, run `notewell tool renew {id}`.",
    "你授予长期许可之后，技能或工具发生了变化。如果变化没有问题，请运行 `notewell tool renew {id}`。",
  ],
  overLimit: [
    "The standing permission's limit of {count|write|writes} a day has been reached.",
    "已达到长期许可每天 {count} 次的上限。",
  ],
  sending: [
    "It has been sent, and no answer has come so far. It will not be sent again.",
    "已发出，目前尚未收到答复。不会再次发送。",
  ],
  doneAfterYes: ["Done, after your yes.", "经你确认，已完成。"],
  doneByPermission: ["Done, under a standing permission.", "依据长期许可，已完成。"],
  failed: ["It failed. The server said: {text}", "失败了。服务器答复：{text}"],
  unknown: [
    "It was sent, but no answer came, so check whether it took effect. It will not be sent again.",
    "已发出，但没有收到答复，请自行查看是否已生效。不会再次发送。",
  ],
  skipped: ["It was not sent. {reason}", "未发送。{reason}"],
  otherTool: ["The tool or its server has changed since the run.", "自那次运行以来，工具或其服务器已发生变化。"],
  noCheck: ["It needs a check that this version of Notewell lacks.", "它需要的检查在此版本的 Notewell 中不存在。"],
  replaced: ["It was not sent, because {id} has replaced it.", "未发送，因为已被 {id} 取代。"],
  declined: ["You declined it, and it was not sent.", "你已拒绝，未发送。"],
  expired: ["It expired without an answer, and was not sent.", "未获答复，已过期，未发送。"],

  about: ["{tool} ({id}): {message}", "{tool}（{id}）：{message}"],
  someWaiting: [
    "{count|write is|writes are} waiting for your yes. See `notewell tool waiting`.",
    "有 {count} 项对外写入等待你确认。请查看 `notewell tool waiting`。",
  ],
  noSuchWrite: [
    "No outward write has the id {id}. See `notewell tool waiting`.",
    "没有 ID 为 {id} 的对外写入。请查看 `notewell tool waiting`。",
  ],
  otherDigest: [
    "{id} is not the write that you were shown, so nothing was sent. See `notewell tool waiting`.",
    "{id} 与你看到的写入不一致，因此没有发送。请查看 `notewell tool waiting`。",
  ],
  tooLarge: [
    "The arguments for {tool} are longer than {count|character|characters}, so none of the run's writes was kept.",
    "{tool} 的参数超过 {count} 个字符，因此本次运行的写入均未保留。",
  ],
  tooMany: [
    "No more than {count} outward writes can wait, so none of the run's was kept. Answer some with `notewell tool approve`.",
    "最多只能有 {count} 项对外写入等待确认，因此本次运行的写入均未保留。请先用 `notewell tool approve` 处理一些。",
  ],
  busy: ["Another outward write is still being made. Try again soon.", "另一项对外写入仍在进行。请稍后再试。"],
  recording: ["Record outward writes in a run's note", "在运行笔记中记录对外写入"],
  recorded: ["Recorded in the run's note.", "已记入运行笔记。"],
});
