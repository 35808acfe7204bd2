import { defineMessages } from "../../../core/i18n.js";

export const styleMessages = defineMessages("style", {
  thanks: [
    "Thank you for this pull request! A few things may be worth a look before it is merged:",
    "感谢你提交这个拉取请求！合并之前，有几处也许值得再看一眼：",
  ],
  allClear: ["Everything that was mentioned here has been dealt with. Thank you!", "之前提到的几处都已处理，谢谢！"],
  todo: ["{path}, line {line}: a TODO or FIXME is left.", "{path} 第 {line} 行：留有 TODO 或 FIXME。"],
  debug: ["{path}, line {line}: this looks like debugging code.", "{path} 第 {line} 行：看起来是调试代码。"],
  more: ["And {count} more like these.", "另有 {count} 处类似的情况。"],
  untested: [
    "There is new code in {paths}, and no test has changed. Could one cover it?",
    "{paths} 中有新代码，但测试没有改动。能否补一个测试？",
  ],
  failing: ["These checks are failing: {names}.", "以下检查未通过：{names}。"],
  cut: ["This pull request is large, so only its first files were read.", "这个拉取请求很大，因此只读了前面的文件。"],
  willUpdate: [
    "This is an automatic reading of the diff at {head}, so ignore whatever is deliberate. The comment is updated as you push.",
    "这是对 {head} 的改动所做的自动检查，有意为之的地方请忽略。你推送新提交后，这条评论会随之更新。",
  ],
  onlyOnce: [
    "This is an automatic reading of the diff at {head}, so ignore whatever is deliberate. The comment will not be updated.",
    "这是对 {head} 的改动所做的自动检查，有意为之的地方请忽略。这条评论不会再更新。",
  ],

  adding: ["Comment on the style of {pull}", "就 {pull} 的代码风格发表评论"],
  updating: ["Update the style comment on {pull}", "更新 {pull} 上的风格评论"],
  outdated: [
    "The pull request or its comment has changed since this was written.",
    "写下这条评论之后，拉取请求或其评论已有变动。",
  ],
  nothingFound: ["Nothing to point out.", "没有需要指出的问题。"],
  nothingNew: ["No pull request in {repository} has anything new.", "{repository} 的拉取请求没有新情况。"],
  checksUnread: ["Its checks could not be read: {cause}", "无法读取它的检查结果：{cause}"],
  cannotUpdate: [
    "The earlier comment stays as it is, because update_issue_comment is off or this server lacks it.",
    "之前的评论保持不变，因为 update_issue_comment 未开启，或这个服务器没有该工具。",
  ],
  notAgain: [
    "No comment is added, because the earlier one was deleted or declined.",
    "不再发表评论，因为之前那条已被删除或拒绝。",
  ],
  longThread: [
    "No comment is added, because the thread is too long to tell whether it has one.",
    "不发表评论，因为讨论太长，无法确定是否已经评论过。",
  ],
  unread: ["It could not be read: {cause}", "无法读取：{cause}"],
});
