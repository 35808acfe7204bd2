import { defineMessages } from "../../../core/i18n.js";

export const setupMessages = defineMessages("guardianSetup", {
  needsYes: [
    "There is no terminal to ask in. Add --yes, and --no-permission if each label and comment should wait for you.",
    "没有可供提问的终端。请加上 --yes；如果希望每个标签和评论都等你确认，再加上 --no-permission。",
  ],
  badLabel: [
    "--label takes KIND=NAME, with a name of up to 50 characters. The kinds are {kinds}.",
    "--label 的格式是 类别=名称，名称最多 50 个字符。类别有：{kinds}。",
  ],
  badPort: ["--webhook-port takes a number from 1 to 65535.", "--webhook-port 需要 1 到 65535 之间的数字。"],
  urlOrCommand: ["Give --url or a command, not both.", "--url 和命令只能给出一个。"],
  whichServer: [
    "Several servers have GitHub's tools: {names}. Choose one with --server.",
    "有多个服务器提供 GitHub 的工具：{names}。请用 --server 选择一个。",
  ],
  nameTaken: [
    "Another server is already called {name}. Give the new one a name with --server, or its --url or command again.",
    "已有另一个服务器名为 {name}。请用 --server 为新服务器命名，或重新给出它的 --url 或命令。",
  ],
  needsToken: [
    "No GitHub token was found. Make one for this repository at https://github.com/settings/personal-access-tokens, with write access to issues and pull requests, and read access to contents and commit statuses. Put it in GITHUB_PERSONAL_ACCESS_TOKEN, or in the variable that --token-from names, and run this again.",
    "没有找到 GitHub 令牌。请在 https://github.com/settings/personal-access-tokens 为这个仓库创建一个，授予议题和拉取请求的写权限，以及内容和提交状态的读权限。把它放进 GITHUB_PERSONAL_ACCESS_TOKEN 或 --token-from 指定的变量，然后重新运行。",
  ],
  lacksTools: [
    "{server} does not offer {missing}. Use a current release of GitHub's server, with its default toolsets and not read-only.",
    "{server} 没有提供 {missing}。请使用 GitHub 服务器的新版本，启用默认工具集，并且不要设为只读。",
  ],
  stopped: ["Stopped. Run the command again to go on.", "已停止。重新运行该命令即可继续。"],

  askConnect: ["Connect to {url} with your GitHub token?", "用你的 GitHub 令牌连接 {url}？"],
  askTools: [
    "The guardian reads with {reads}.\nIt asks to write with {writes}.\nTurn these tools of {server} on?",
    "仓库守护用这些工具读取：{reads}。\n用这些工具请求写入：{writes}。\n启用 {server} 的这些工具？",
  ],
  askLabels: [
    "May the triage add these labels in {repository} without asking each time: {labels}?",
    "允许分类时不经逐次确认，在 {repository} 中添加这些标签吗：{labels}？",
  ],
  askComment: [
    "May the style check add and update its one comment on pull requests in {repository}, without asking each time?",
    "允许风格检查不经逐次确认，在 {repository} 的拉取请求上发表并更新它的那一条评论吗？",
  ],

  done: [
    "The guardian of {repository} is set up. It works through {server}, as {account}.",
    "{repository} 的仓库守护已设置好。它通过 {server}，以 {account} 的身份工作。",
  ],
  scheduled: ['on the schedule "{schedule}"', "按日程“{schedule}”"],
  onRequest: ["when you run it", "在你运行时"],
  triage: ["  {skill} sorts new issues {when}.", "  {skill} {when}为新议题分类。"],
  style: ["  {skill} checks pull requests {when}.", "  {skill} {when}检查拉取请求。"],
  report: ["  {skill} reports the week {when}.", "  {skill} {when}撰写周报。"],
  history: ["  {skill} answers questions about commits {when}.", "  {skill} {when}回答关于提交历史的问题。"],
  granted: [
    "These standing permissions were granted. `notewell tool revoke ID` takes one back.",
    "已授予以下长期许可。可用 `notewell tool revoke ID` 撤销。",
  ],
  kept: ["These standing permissions were already there:", "以下长期许可此前已存在："],
  labelsWait: [
    "These labels wait for your yes in `notewell tool approve`: {labels}.",
    "这些标签会在 `notewell tool approve` 中等你确认：{labels}。",
  ],
  commentWaits: [
    "Each style comment waits for your yes in `notewell tool approve`.",
    "每条风格评论都会在 `notewell tool approve` 中等你确认。",
  ],
  commentsOnce: [
    "This server lacks update_issue_comment, so a pull request gets one comment that is never updated.",
    "这个服务器没有 update_issue_comment，因此每个拉取请求只会得到一条评论，之后不再更新。",
  ],
  fillIn: ["Tell the triage your project's conventions in {path}.", "请在 {path} 中写下项目的约定，供分类时参考。"],
  webhook: [
    'In the repository\'s Settings > Webhooks, add a public address that leads to {url}, for the event "Pull requests", with the secret {secret}',
    "请在仓库的 Settings > Webhooks 中添加一个能转发到 {url} 的公网地址，事件选“Pull requests”，密钥为 {secret}",
  ],
  noWebhook: [
    "If GitHub can reach this computer, --webhook-port has a pull request checked at once.",
    "如果 GitHub 能访问这台电脑，可用 --webhook-port 让拉取请求立即得到检查。",
  ],
  stillMissing: ["Still missing:", "还缺少："],
  item: ["  - {what}", "  - {what}"],
  noModel: [
    "A model, for all but the style check: `notewell connect model`",
    "模型（除风格检查外都需要）：`notewell connect model`",
  ],
  noChat: [
    "A chat for the report: `notewell connect telegram` or `feishu`, then `notewell chat post --skill {report}`",
    "接收周报的聊天：先运行 `notewell connect telegram` 或 `feishu`，再运行 `notewell chat post --skill {report}`",
  ],
  notPosted: [
    "A place for the report: `notewell chat post --skill {report}`, with --group for your team",
    "周报的去处：`notewell chat post --skill {report}`；发到团队群请加 --group",
  ],
  noDaemon: [
    "A daemon, to keep the schedules: `notewell service install`",
    "按日程运行所需的守护进程：`notewell service install`",
  ],
  otherRunner: [
    "Schedules run on {device}. Set the guardian up there too, or move them here: `notewell sync runner`",
    "日程在 {device} 上运行。请在那台设备上也设置仓库守护，或把日程移到本机：`notewell sync runner`",
  ],
  tryIt: [
    'Try it:\n  notewell skill run {triage}\n  notewell skill run {history} "What changed lately?"',
    '试一试：\n  notewell skill run {triage}\n  notewell skill run {history} "最近改了什么？"',
  ],
});
