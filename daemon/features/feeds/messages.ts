import { defineMessages } from "../../core/i18n.js";

export const feedMessages = defineMessages("feeds", {
  blocked: ["Cannot change the feeds now: {reason}. Then try again.", "现在无法更改订阅源：{reason}。处理后请重试。"],
  waiting: ["Feeds: {command}", "订阅：{command}"],
  noFeeds: [
    "There are no feeds yet. Add one: notewell feed add <address>",
    "还没有订阅源。添加方法：notewell feed add <网址>",
  ],
  emptyList: [
    "There are no feeds yet. `notewell feed add <address>` adds one.",
    "还没有订阅源。可用 `notewell feed add <网址>` 添加。",
  ],
  busy: [
    "Another Notewell command is still reading feeds. Try again when it ends.",
    "另一个 Notewell 命令还在读取订阅源。请等它结束后重试。",
  ],

  subscribed: [
    "Subscribed to {what}. `notewell feed run` makes a digest now.",
    "已订阅：{what}。运行 `notewell feed run` 可立即生成订阅摘要。",
  ],
  feedCount: ["{count|feed|feeds}", "{count} 个订阅源"],
  alreadySubscribed: ["You are subscribed already.", "你已经订阅过了。"],
  unsubscribed: ["Unsubscribed from {name}.", "已退订“{name}”。"],
  corrected: ["The line for it now reads {address}.", "它所在的那一行已改为 {address}。"],
  cannotSubscribe: ["Cannot subscribe to {address}: {cause}.", "无法订阅 {address}：{cause}。"],
  unreadableNow: ["It could not be read just now: {cause}.", "暂时无法读取：{cause}。"],
  unknownFeed: [
    'There is no feed "{name}". `notewell feed list` names them.',
    "没有名为“{name}”的订阅源。可用 `notewell feed list` 查看所有订阅源。",
  ],
  ambiguousFeed: ['Several feeds are called "{name}". Give its address.', "有多个订阅源都叫“{name}”。请给出它的网址。"],
  lineWithoutAddress: ['{path}: "{line}" holds no usable address.', "{path}：“{line}”里没有可用的网址。"],

  linkedFeedUnreadable: ["Its feed {address} cannot be read: {cause}.", "无法读取它的订阅源 {address}：{cause}。"],
  watched: [
    "{reason}, so it is watched for new links. It has {count|link|links} now.",
    "{reason}，因此改为关注页面上的新链接。目前有 {count} 个链接。",
  ],
  pageHasNoFeed: ["The page has no feed", "这个网页没有订阅源"],
  sectionHasNoFeed: [
    "This section has no feed of its own (the site's is {address})",
    "这个栏目没有自己的订阅源（全站的订阅源是 {address}）",
  ],
  followsSite: [
    "The page has no feed of its own, so this follows {address}, which may cover the whole site.",
    "这个网页没有自己的订阅源，因此订阅的是 {address}，它可能包含全站的内容。",
  ],
  sectionHasNoLinks: [
    "This section has no links to watch, and {address} may be the whole site's feed.",
    "这个栏目没有可关注的链接，而 {address} 可能是全站的订阅源。",
  ],
  nothingToFollow: [
    "it has no feed that can be read, and no links to articles",
    "它既没有可读取的订阅源，也没有文章链接",
  ],

  cannotImport: ["Cannot import {path}: {cause}.", "无法导入 {path}：{cause}。"],
  fileTooLarge: ["it is over {megabytes} MB", "它超过了 {megabytes} MB"],
  listsNoFeed: ["it lists no feed", "里面没有订阅源"],
  noUsableAddress: ["none of its addresses can be used", "里面的网址都无法使用"],
  leftOut: ["Left out {name}: {cause}", "已略过（{name}）：{cause}"],
  unnamedFeed: ["a feed", "一个订阅源"],
  privateUntilAdded: [
    "{address} is private, so it is read only after `notewell feed add` is given it.",
    "{address} 是内网地址，用 `notewell feed add` 添加之后才会读取。",
  ],
});

export const digestMessages = defineMessages("digest", {
  blocked: ["Cannot read the feeds now: {reason}. Then try again.", "现在无法读取订阅源：{reason}。处理后请重试。"],
  nothingNew: ["Nothing is new.", "没有新内容。"],
  written: [
    "{worth} of {count|new item|new items} worth reading, in {path}.",
    "{count} 条新内容中有 {worth} 条值得读，见 {path}。",
  ],
  tally: [
    "{count|new item|new items}: {worth} worth reading, {unsure} unsure. See {path}",
    "{count} 条新内容：{worth} 条值得读，{unsure} 条不确定。见 {path}",
  ],
  withoutForgotten: ["The digest lists no forgotten notes today: {cause}", "今天的摘要没有列出旧笔记：{cause}"],
  withoutModel: ["The digest was finished without the model: {cause}.", "这份订阅摘要未经模型筛选：{cause}。"],
  offline: ["no feed could be reached", "所有订阅源都连不上"],
  willRetry: ["digest will be tried again at {time}: {cause}", "将于 {time} 重新生成订阅摘要：{cause}"],
  gaveUp: [
    "the digest failed {tries} times, and waits for its next day or `notewell feed run`: {cause}",
    "订阅摘要已失败 {tries} 次，要等到第二天或运行 `notewell feed run` 时再试：{cause}",
  ],
  interrupted: ["Notewell stopped before it was finished", "Notewell 在完成之前就停止了"],
});

export const sourceMessages = defineMessages("sources", {
  tooShort: ["the page has hardly any text", "网页几乎没有文字"],
  closedCopy: ["you have kept it in a place that is private or out of git", "你已把它保存在私密或不进入 git 的位置"],
  feedsUnread: [
    "{count|feed was|feeds were} not searched, being private, unreadable or too slow.",
    "有 {count} 个订阅源没有被搜索，因为它们是私密的、无法读取或响应太慢。",
  ],
});

export const articleMessages = defineMessages("articles", {
  kept: ["Kept in {path}.", "已保存到 {path}。"],
  linked: ["Linked with {notes}.", "已关联：{notes}。"],
  completed: ["The page is now in {path}.", "网页原文已补入 {path}。"],
  changed: ["{path} has changed meanwhile", "{path} 在此期间被改动了"],
  alreadyKept: ["It is kept already, in {path}.", "已经保存过了，在 {path}。"],
  moveToRefile: ["To file it elsewhere, move that note.", "如需归到别处，请移动那篇笔记。"],
  alreadyCaptured: ["Captured already, in {path}.", "已经捕获过了，在 {path}。"],
  changeId: ["That is change {id}.", "这项更改的 ID 是 {id}。"],
  onlyAddressKept: ["Only the address is kept: {problem}", "只保存了网址：{problem}"],
  pageNotKept: ["The page is not kept: {problem}", "网页未能保存：{problem}"],
  willRetry: [
    "{cause}. A daemon or `notewell feed run` tries again.",
    "{cause}。后台服务或 `notewell feed run` 会再试。",
  ],
  captureAgain: ["{cause}. Capture it again to try again.", "{cause}。再捕获一次即可重试。"],
  stillNotKept: ["{address} still cannot be kept: {cause}.", "仍然无法保存 {address}：{cause}。"],
  captureToRetry: ["Capture it to try again.", "捕获这个网址即可重试。"],
  itemNotKept: ['"{title}" could not be kept: {cause}', "未能保存“{title}”：{cause}"],
  runToRetry: ["`notewell feed run` tries again.", "（运行 `notewell feed run` 可重试）"],
});

/** Why an address could not be fetched or parsed. Each is a clause that stands inside another message. */
export const webMessages = defineMessages("web", {
  status: ["the server answered {status}", "服务器返回 {status}"],
  askedToWait: ["{cause}, and asks to be left alone until {time}", "{cause}，并要求在 {time} 之前不要再访问"],
  tooManyRedirects: ["it redirects too often", "重定向次数过多"],
  notWebAddress: ["it does not lead to a web address", "它指向的不是网址"],
  privateRedirect: ["it redirects to the private address {address}", "它重定向到了内网地址 {address}"],
  privateAddress: [
    'its address is private, and was not given to "notewell feed add" on this device',
    "它是内网地址，而且没有在这台设备上用“notewell feed add”添加过",
  ],
  timedOut: ["no answer in {seconds} seconds", "{seconds} 秒内没有响应"],
  tooLarge: ["it is over the limit of {megabytes} MB", "它超过了 {megabytes} MB 的上限"],
  hostNotFound: ["its host was not found", "找不到它的主机"],
  hostUnreachable: ["its host cannot be reached", "连不上它的主机"],
  refused: ["the connection was refused", "连接被拒绝"],
  noHttps: ["it does not answer over https; try http://", "它不支持 https，请改用 http:// 试试"],
  tooSlowToParse: ["it takes too much time to read", "解析它耗时太久"],
  tooBigToParse: ["it takes too much memory to read", "解析它占用的内存太多"],
  unknownEncoding: [
    "it is not UTF-8, and does not declare the encoding that it is in",
    "它不是 UTF-8，也没有声明实际使用的编码",
  ],
  notPage: ["it is {type}, not a web page", "它是 {type}，不是网页"],
  noText: ["it has no readable text", "它没有可读的正文"],
  notFeed: ["it is not RSS, Atom or JSON Feed, or it is damaged", "它不是 RSS、Atom 或 JSON Feed，或者已经损坏"],
  pageNotFeed: [
    'it is a web page and no feed; give it to "notewell feed add"',
    "它是网页而不是订阅源，请用“notewell feed add”添加它",
  ],
  notOpml: ["it is not an OPML file", "它不是 OPML 文件"],
});
