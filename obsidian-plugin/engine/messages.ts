import { defineMessages } from "../../daemon/core/i18n.js";

export const workerMessages = defineMessages("worker", {
  chatNeedsDaemon: [
    "A chat bot is served only by the daemon. Run: notewell start",
    "聊天机器人只能由后台服务运行。请运行：notewell start",
  ],
  pdfNeedsDaemon: ["a PDF over {limit} MB is read only by the daemon", "超过 {limit} MB 的 PDF 只能由后台服务读取"],
  databaseNeedsDaemon: [
    "Conversations in a SQLite database are read only by the daemon. Run: notewell start",
    "SQLite 数据库中的对话只能由后台服务读取。请运行：notewell start",
  ],
});
