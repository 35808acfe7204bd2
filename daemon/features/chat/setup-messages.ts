import { defineMessages } from "../../core/i18n.js";

/** The subject under which `status` shows a fault that concerns all bots. */
export const CHAT_WARNING = "chats";

/** What the command line and `status` say about chats. */
export const setupMessages = defineMessages("chatSetup", {
  needsVariable: [
    "Set {name}, or run this in a terminal to be asked for it.",
    "请设置 {name}，或在终端中运行此命令，按提示输入。",
  ],
  badAddress: [
    "--base-url must be an https address, or an http one on this computer.",
    "--base-url 必须是 https 地址，或本机上的 http 地址。",
  ],
  notChecked: ["The bot was not connected: {cause}", "机器人未能连接：{cause}"],
  otherVault: [
    "This bot already serves {vault}. Disconnect it there, or make another bot.",
    "这个机器人已用于 {vault}。请先在那里断开，或另建一个机器人。",
  ],
  sendCode: [
    "Connected to {name}. Within an hour, send it this code in a direct message:\n\n  {code}\n\nIt answers while Notewell runs (`notewell start`, or `notewell service install`).",
    "已连接 {name}。请在一小时内私聊它，发送这个配对码：\n\n  {code}\n\nNotewell 运行时它才会回复（`notewell start` 或 `notewell service install`）。",
  ],
  disconnected: [
    "This device no longer holds a {platform} bot or its pairings.",
    "本设备已不再保存 {platform} 机器人及其配对。",
  ],
  noBot: [
    "No bot is connected. Run `notewell connect telegram` or `notewell connect feishu`.",
    "尚未连接机器人。请运行 `notewell connect telegram` 或 `notewell connect feishu`。",
  ],
  whichBot: ["Two bots are connected. Choose one with --on.", "已连接两个机器人，请用 --on 选择一个。"],
  whatToPost: ["Give --skill NAME, --digest, or --off.", "请给出 --skill NAME、--digest 或 --off。"],
  sendInGroup: [
    "Add {name} to the group. Within an hour, send this there from your paired account:\n\n  {line}",
    "请把 {name} 加入群聊，并在一小时内用已配对的账号在群里发送：\n\n  {line}",
  ],
  paired: ["{platform}: {name}, paired", "{platform}：{name}，已配对"],
  unpaired: ["{platform}: {name}, not paired yet", "{platform}：{name}，尚未配对"],
  toOwner: ["  to your own chat: {what}", "  发到你的私聊：{what}"],
  toGroup: ["  to the group {chat}: {what}", "  发到群聊 {chat}：{what}"],
  digest: ["the digest", "每日摘要"],
  waitingForCode: [
    "The bot waits for its pairing code. For a new one: `notewell connect {platform}`.",
    "机器人正在等待配对码。如需新的配对码：`notewell connect {platform}`。",
  ],
  noDaemon: [
    "The bot is not connected, because Notewell is not running. Run `notewell start`.",
    "机器人未连接，因为 Notewell 没有运行。请运行 `notewell start`。",
  ],
  notRunner: [
    "The bot is not connected, because another device is the runner. To move that here: `notewell sync runner`.",
    "机器人未连接，因为执行设备是另一台设备。如需改由本设备执行：`notewell sync runner`。",
  ],
  notConnected: ["The bot is not connected, and will try again: {cause}", "机器人未连接，稍后会重试：{cause}"],
  notSent: ["A message was not sent to the chat: {cause}", "有一条消息未能发到聊天：{cause}"],
  notSentYet: ["Messages for the chat are waiting: {cause}", "有消息正等待发到聊天：{cause}"],
  notDoneYet: ["A message from the chat is saved, and waits: {cause}", "来自聊天的一条消息已保存，正在等待：{cause}"],
  busy: ["Another Notewell process holds this vault's chats.", "另一个 Notewell 进程正占用此笔记库的聊天。"],
});
