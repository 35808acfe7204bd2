import { defineMessages } from "../../../../core/i18n.js";

export const platformMessages = defineMessages("chatPlatform", {
  feishu: ["Feishu", "飞书"],
  unreachable: ["{platform} could not be reached: {cause}.", "无法连接 {platform}：{cause}。"],
  tooSlow: ["it did not answer in time", "未及时响应"],
  refused: ["{platform} answered {code}: {reason}", "{platform} 返回了 {code}：{reason}"],
  unreadable: [
    "{platform} gave a reply that cannot be read (status {status}). Check its address and your proxy.",
    "{platform} 的响应无法解析（状态码 {status}）。请检查其地址和你的代理。",
  ],
  failed: ["The connection to {platform} failed: {cause}", "与 {platform} 的连接出错：{cause}"],
  tooLarge: [
    "{platform} lets a bot fetch files of at most {megabytes} MB.",
    "{platform} 只允许机器人下载不超过 {megabytes} MB 的文件。",
  ],
  badToken: [
    "Telegram does not accept this bot token. Copy it again from @BotFather.",
    "Telegram 不接受这个机器人令牌。请从 @BotFather 重新复制。",
  ],
  otherPoller: [
    "Another device or program is receiving this bot's messages. Stop it, or make a second bot.",
    "另一台设备或另一个程序正在接收这个机器人的消息。请将其停止，或另建一个机器人。",
  ],
  hasWebhook: [
    "This bot sends its messages to another program's webhook. Remove that webhook, or make a second bot.",
    "这个机器人的消息正发往另一个程序的 webhook。请删除该 webhook，或另建一个机器人。",
  ],
  badAppId: [
    "A Feishu App ID is cli_ and 16 hexadecimal digits. Copy it again from the developer console.",
    "飞书的 App ID 由 cli_ 和 16 位十六进制数字组成。请从开发者后台重新复制。",
  ],
  badSecret: [
    "Feishu does not accept this App ID and App Secret ({reason}). For a Lark app, add --base-url https://open.larksuite.com.",
    "飞书不接受这组 App ID 和 App Secret（{reason}）。如果是 Lark 应用，请加上 --base-url https://open.larksuite.com。",
  ],
  connectionLost: ["The connection to Feishu was lost.", "与飞书的连接已断开。"],
  noHistory: [
    "Messages sent while this computer slept may be missing. Give the Feishu app the im:message permission, and publish it again. {cause}",
    "这台电脑休眠期间发送的消息可能有遗漏。请为飞书应用开通 im:message 权限并重新发布。{cause}",
  ],
});
