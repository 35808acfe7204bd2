import { defineMessages } from "../../core/i18n.js";

export const guardianMessages = defineMessages("guardian", {
  badRepository: [
    '"{given}" is not a repository on GitHub. Write it as OWNER/REPO.',
    "“{given}”不是 GitHub 上的仓库。请写成 OWNER/REPO。",
  ],
  badDays: [
    'days must be a whole number from 1 to 9999, not "{given}".',
    "days 必须是 1 到 9999 的整数，不能是“{given}”。",
  ],
  strangeReply: [
    "The reply of {tool} is not in the form that GitHub's MCP server gives. It starts: {start}",
    "{tool} 的回复不是 GitHub MCP 服务器的格式。开头是：{start}",
  ],
  noPathFilter: [
    "This release of GitHub's server cannot list the commits of a path. Search by words instead.",
    "这个版本的 GitHub 服务器无法按路径列出提交。请改用关键词搜索。",
  ],
  labelling: ["Label {issue}: {labels}", "为 {issue} 添加标签：{labels}"],
  issueClosed: ["The issue has been closed meanwhile.", "该议题在此期间已被关闭。"],
  labelsChanged: [
    "Its labels have changed meanwhile. If it is still unsorted, the next triage looks at it again.",
    "它的标签在此期间已有变动。如果仍未分类，下次分类时会再处理。",
  ],
  pollFailed: [
    "The pull requests could not be checked. The next check makes up for it. {cause}",
    "未能检查拉取请求，下次检查时会补上。{cause}",
  ],
  installing: ["Set up the guardian of {repository}", "设置 {repository} 的仓库守护"],
  installed: ["The guardian's skills for {repository} are installed.", "{repository} 的仓库守护技能已安装。"],
  savingCheck: ["Save what {name} found", "保存 {name} 的检查结果"],
});
