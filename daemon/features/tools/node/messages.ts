import { defineMessages } from "../../../core/i18n.js";

export const serverMessages = defineMessages("toolServer", {
  notFound: [
    "The server {name} could not start, because {program} was not found. Install it, then run `notewell tool add` again.",
    "服务器 {name} 无法启动，因为找不到 {program}。请安装后重新运行 `notewell tool add`。",
  ],
  exited: ["The server {name} stopped unexpectedly ({status}).", "服务器 {name} 意外退出（{status}）。"],
  lastWords: ["It last said: {text}", "它最后的输出是：{text}"],
  hung: [
    "The server {name} gave no answer in {seconds} seconds, so Notewell disconnected it.",
    "服务器 {name} 在 {seconds} 秒内没有答复，Notewell 已将其断开。",
  ],
  flooded: [
    "The server {name} sent too much (over {megabytes} MB or {lines|line|lines} for one request), so Notewell disconnected it.",
    "服务器 {name} 发送的内容过多（单次请求超过 {megabytes} MB 或 {lines} 行），Notewell 已将其断开。",
  ],
  tooManyTools: [
    "The server {name} lists more than {count} tools, or its list never ends. Start it with fewer.",
    "服务器 {name} 列出的工具超过 {count} 个，或列表没有尽头。请让它少提供一些工具。",
  ],
  stopped: [
    "The server {name} had not answered when the time ran out or Notewell stopped.",
    "时间用尽或 Notewell 停止时，服务器 {name} 仍未答复。",
  ],
  refused: [
    "The server {name} refused access (HTTP {status}). Add it again with a valid token in `--bearer`.",
    "服务器 {name} 拒绝访问（HTTP {status}）。请用 `--bearer` 提供有效的令牌，重新添加。",
  ],
  failed: ["The connection to the server {name} failed: {cause}", "与服务器 {name} 的连接失败：{cause}"],
});

export const setupMessages = defineMessages("toolSetup", {
  badName: [
    "A server's name is up to 32 letters, digits, hyphens and underscores, such as `github`.",
    "服务器名称最多 32 个字符，只能包含英文字母、数字、连字符和下划线，例如 `github`。",
  ],
  commandOrUrl: [
    "Give either a command or an address: `notewell tool add NAME -- COMMAND...` or `notewell tool add NAME --url URL`. `--env` goes with a command, and `--bearer` with an address.",
    "请提供命令或地址之一：`notewell tool add 名称 -- 命令...` 或 `notewell tool add 名称 --url 地址`。`--env` 用于命令，`--bearer` 用于地址。",
  ],
  badUrl: [
    "The address must start with https:// or http://, and hold no user name or password. Pass a token with `--bearer`.",
    "地址必须以 https:// 或 http:// 开头，且不能包含用户名或密码。令牌请用 `--bearer` 传入。",
  ],
  badToken: ["The token has a space or a character that HTTP does not allow.", "令牌中含有空格或 HTTP 不允许的字符。"],
  tokenInClear: [
    "A token would cross the internet unencrypted. Use an https:// address.",
    "令牌会以明文经过互联网。请使用 https:// 地址。",
  ],
  inVault: [
    "{file} is in the vault, where a sync could change what runs. Move it out of the vault.",
    "{file} 位于库中，同步可能改变实际运行的内容。请把它移到库外。",
  ],
  reachesVault: [
    "This server was given {folder}, through which it can reach your notes, private ones too. Notewell cannot keep them from a run that uses it.",
    "此服务器可以通过 {folder} 访问你的笔记，包括私密笔记。对于使用它的运行，Notewell 无法屏蔽这些笔记。",
  ],
  notOffered: [
    "{server} has no tool named {tool}, so nothing was changed. See `notewell tool list {server}`.",
    "{server} 没有名为 {tool} 的工具，因此未作任何更改。请查看 `notewell tool list {server}`。",
  ],
  noSuchArgument: [
    "{tool} has no argument named {name}. It takes: {names}",
    "{tool} 没有名为 {name} 的参数。它接受：{names}",
  ],
  missingArguments: [
    "{tool} always needs {names}, so the permission must name each, with `--only NAME=VALUE` or `--any NAME`.",
    "{tool} 必须有 {names}，因此许可须逐一用 `--only 名称=值` 或 `--any 名称` 指明。",
  ],
  notNarrow: [
    "A standing permission must limit at least one argument, as in `--only repo=notes`.",
    "长期许可至少要限定一个参数，例如 `--only repo=notes`。",
  ],
  notShareable: [
    "{path} is not a note with the property `shareable: true`. Give its path from the top of the vault.",
    "{path} 不是带有 `shareable: true` 属性的笔记。请给出它相对于笔记库根目录的路径。",
  ],
  badLimit: ["The daily limit must be a whole number from 1 to 1000.", "每日上限必须是 1 到 1000 的整数。"],
  noSuchPermission: [
    "No standing permission has the id {id}. See `notewell tool permissions`.",
    "没有 ID 为 {id} 的长期许可。请查看 `notewell tool permissions`。",
  ],
});
