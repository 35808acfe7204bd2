import { defineMessages } from "../../core/i18n.js";

export const gatewayMessages = defineMessages("gateway", {
  needsPort: ["Name a port from 1 to 65535: --port 8787", "请指定 1 到 65535 之间的端口：--port 8787"],
  badAddress: [
    "That is not an http or https address, or it holds a password.",
    "这不是 http 或 https 网址，或者其中带有密码。",
  ],
  slackSecret: [
    "Slack's webhooks take no secret. Leave --secret out.",
    "Slack 的 Webhook 不使用密钥。请去掉 --secret。",
  ],
  unknown: [
    "No webhook goes by that name. `notewell webhook list` names them.",
    "没有这个名称的 Webhook。可用 `notewell webhook list` 查看所有 Webhook。",
  ],
  ambiguous: [
    "More than one webhook goes by that name. `notewell webhook list` names them.",
    "有多个 Webhook 使用这个名称。可用 `notewell webhook list` 查看所有 Webhook。",
  ],
  listening: ["POST {url} runs {skill}", "向 {url} 发送 POST 请求即可运行 {skill}"],
  listeningWith: ["{webhook} ({rules})", "{webhook}（{rules}）"],
  only: ["only if {field} is {values}", "仅当 {field} 为 {values}"],
  mapped: ["{name} from {field}", "{name} 取自 {field}"],
  noSuchParameter: [
    '{skill} has no parameter "{name}". `notewell skill show` lists those that it has.',
    "{skill} 没有参数“{name}”。可用 `notewell skill show` 查看它的参数。",
  ],
  badField: [
    '"{field}" is not the name of a field. Write one such as pull_request.number.',
    "“{field}”不是字段名。请写成 pull_request.number 这样的形式。",
  ],
  emptyValue: [
    "Name the values to accept, as in --only action=opened,synchronize",
    "请写出要接受的值，例如 --only action=opened,synchronize",
  ],
  listeningAdded: [
    "{webhook}, while a daemon runs.\nSign it with this secret: {secret}",
    "后台服务运行时，{webhook}。\n请用这个密钥签名：{secret}",
  ],
  posting: ["{to} ({format}) gets {what}", "{to}（{format}）会收到：{what}"],
  postingAdded: ["{webhook}.", "{webhook}。"],
  digest: ["the digest", "订阅摘要"],
  none: ["This device has no webhooks.", "这台设备上没有 Webhook。"],
  removed: ["Removed.", "已移除。"],

  off: ["webhooks are off: {cause}", "Webhook 已停用：{cause}"],
  cannotListen: ["webhooks cannot listen on {address}: {cause}", "Webhook 无法监听 {address}：{cause}"],

  notQueued: ["It was not posted: {cause}", "未能推送：{cause}"],
  notPosted: ['"{title}" was not posted to {target}: {cause}.', "“{title}”未能推送到 {target}：{cause}。"],
  willRetry: ["A daemon will try again.", "后台服务会再试。"],
  feishuRefused: ["Feishu refused it with code {code}", "被飞书拒绝，错误码 {code}"],
  feishuRefusedSaying: ['Feishu refused it with code {code}, "{reason}"', "被飞书拒绝，错误码 {code}，“{reason}”"],
  slackRefused: ['Slack refused it with "{error}"', "被 Slack 拒绝：“{error}”"],
});
