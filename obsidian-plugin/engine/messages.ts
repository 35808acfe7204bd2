import { defineMessages } from "../../daemon/core/i18n.js";

export const workerMessages = defineMessages("worker", {
  chatNeedsDaemon: [
    "A chat bot is served only by the daemon. Run: notewell start",
    "聊天机器人只能由后台服务运行。请运行：notewell start",
  ],
  needsGitProgram: [
    "the vault is part of a larger git repository, whose history only the git program can keep. Install git from git-scm.com, then restart Obsidian",
    "笔记库属于一个更大的 git 仓库，只有 git 程序才能记录它的历史。请从 git-scm.com 安装 git，然后重启 Obsidian",
  ],
  pdfNeedsDaemon: ["a PDF over {limit} MB is read only by the daemon", "超过 {limit} MB 的 PDF 只能由后台服务读取"],
  databaseNeedsDaemon: [
    "Conversations in a SQLite database are read only by the daemon. Run: notewell start",
    "SQLite 数据库中的对话只能由后台服务读取。请运行：notewell start",
  ],
});
