import { defineMessages } from "../../../core/i18n.js";

/** These have no full stop, because sync puts them inside its own sentences. */
export const remoteMessages = defineMessages("remote", {
  sshAddress: [
    "this is an SSH address, which needs the git program. Use the repository's https:// address and a token",
    "这是 SSH 地址，需要 git 程序才能使用。请改用仓库的 https:// 地址和访问令牌",
  ],
  notAnAddress: [
    "this is not a repository's web address. Give one like https://github.com/you/notes.git",
    "这不是仓库的网址。请提供类似 https://github.com/you/notes.git 的地址",
  ],
  secretInAddress: [
    "the address holds a password or token. Take it out, and enter it as the token",
    "地址中含有密码或令牌。请把它从地址中去掉，填入令牌一栏",
  ],
  notEncrypted: [
    "a token is not sent to an http:// address, where others could read it. Use https://",
    "令牌不会发往 http:// 地址，以免被他人读取。请改用 https://",
  ],
  badToken: ["the token holds a space or an unusual character. Copy it again", "令牌中有空格或异常字符，请重新复制"],
  needsToken: [
    "the server wants a token, or has no such repository ({status})",
    "服务器要求提供令牌，或者没有这个仓库（{status}）",
  ],
  tokenRefused: ["the token is wrong or has expired (401)", "令牌有误或已过期（401）"],
  tokenLacksAccess: [
    "the token may not read and write this repository, or has expired (403)",
    "令牌没有读写这个仓库的权限，或已过期（403）",
  ],
  notFound: [
    "there is no such repository, or the token has no access to it (404)",
    "没有这个仓库，或令牌无权访问它（404）",
  ],
  notGit: [
    "the address does not answer as a git server. Check it, and whether this network wants you to sign in",
    "这个地址的回复不像 git 服务器。请检查地址，并确认当前网络是否需要先登录",
  ],
  otherHash: [
    "the repository uses SHA-256, which needs the git program",
    "这个仓库使用 SHA-256，需要 git 程序才能同步",
  ],
  answered: ["the server answered with error {status}", "服务器返回了错误 {status}"],
  tooLarge: ["the server does not accept an upload of this size (413)", "服务器不接受这么大的上传（413）"],
  timedOut: ["the server did not answer within {seconds} seconds", "服务器在 {seconds} 秒内没有回复"],
  stopped: ["the sync was stopped", "同步已停止"],
  cutShort: ["the server's reply was cut short", "服务器的回复不完整"],
  moved: ["another device has pushed in the meantime", "另一台设备刚刚推送过"],
  lacksHistory: [
    "the remote lacks older history or files that this device does not hold either. Sync from a computer first",
    "远程仓库缺少较早的历史或文件，而本设备也没有保存它们。请先在电脑上同步一次",
  ],
  unfiltered: [
    "this server cannot leave out large files, so the whole vault would come in one download, of unknown size",
    "这台服务器无法跳过大文件，因此整个笔记库要一次下载完，大小未知",
  ],
  unfilteredWithSize: [
    "this server cannot leave out large files, so the whole vault would come in one download, of roughly {megabytes} MB",
    "这台服务器无法跳过大文件，因此整个笔记库要一次下载完，大约 {megabytes} MB",
  ],
});
