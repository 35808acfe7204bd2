import { defineMessages } from "../../../core/i18n.js";

export const cliMessages = defineMessages("toolCli", {
  noServers: [
    "No server is connected. Add one with `notewell tool add NAME -- COMMAND...`.",
    "尚未连接任何服务器。请用 `notewell tool add 名称 -- 命令...` 添加。",
  ],
  howToAllow: [
    "A tool is off until you mark it: `notewell tool allow {server} TOOL... --read`, or `--write` if it changes anything.",
    "工具须经你标记才会启用：`notewell tool allow {server} 工具... --read`；如果它会改动任何内容，请用 `--write`。",
  ],
  saysRead: ["(says that it only reads)", "（自称只读）"],
  saysWrite: ["(says that it writes)", "（自称会写入）"],
  readButWrites: [
    "{tool} says that it writes. Marked as read, it runs without asking you.",
    "{tool} 自称会写入。标记为读取后，它会不经你确认直接运行。",
  ],
  removed: ["Removed {name}, with its tokens and permissions.", "已移除 {name} 及其令牌和许可。"],
  notSet: [
    "{option} takes the name of an environment variable that holds the value, and the one that you named is not set.",
    "{option} 需要的是存放该值的环境变量名，而你给出的变量未设置。",
  ],
  allowUsage: [
    "Name the tools, and one of --read, --write and --off, as in `notewell tool allow github list_issues --read`.",
    "请指定工具，以及 --read、--write、--off 之一，例如 `notewell tool allow github list_issues --read`。",
  ],
  onlyUsage: [
    "--only takes NAME=VALUE, as in `--only labels=bug,question`.",
    "--only 的格式是 名称=值，例如 `--only labels=bug,question`。",
  ],

  noPermissions: ["No standing permission has been given.", "尚未授予任何长期许可。"],
  permission: [
    "{skill} may call {tool} without asking, up to {count|time|times} a day, with:",
    "{skill} 可以不经确认调用 {tool}，每天最多 {count} 次，参数限于：",
  ],
  anyValue: ["any value", "任意值"],
  paused: [
    "Paused, because the skill or the tool has changed. If the change is fine, run `notewell tool renew {id}`.",
    "技能或工具已变化，许可已暂停。如果变化没有问题，请运行 `notewell tool renew {id}`。",
  ],
  trustedSkill: [
    "{skill} may run on this device as it is now, with those of its tools that are on: {tools}",
    "{skill} 可以按现在的内容在本机运行，并使用它的这些工具中已启用的部分：{tools}",
  ],
  trustedNote: ["Runs on this device may send {note} outside.", "本机上的运行可以把 {note} 发往外部。"],
  revoked: ["Revoked. Such writes wait for your yes again.", "已撤销。此类写入将重新等待你的确认。"],

  nothingWaiting: ["No outward write is waiting.", "没有等待确认的对外写入。"],
  origin: ["Asked for by {skill} at {date}. It expires at {expires}.", "由 {skill} 于 {date} 请求，{expires} 过期。"],
  decide: [
    "Decide with `notewell tool approve ID...` or `notewell tool decline ID...`, or one by one with `notewell tool approve`.",
    "请用 `notewell tool approve ID...` 确认、`notewell tool decline ID...` 拒绝，或用 `notewell tool approve` 逐项处理。",
  ],
  needsIds: ["Give the ids that `notewell tool waiting` shows.", "请给出 `notewell tool waiting` 显示的 ID。"],
  notWaiting: [
    "{id} is not waiting, so nothing was sent. If it has been answered, its run's note says how.",
    "{id} 不在等待中，因此没有发送。如果它已被处理，运行笔记中有记录。",
  ],
  keys: ["[y] send  [n] decline  [s] skip  [q] quit", "[y] 发送  [n] 拒绝  [s] 跳过  [q] 退出"],
});
