import { NotewellError } from "../../../daemon/core/errors.js";
import { defineMessages, type DisplayText } from "../../../daemon/core/i18n.js";

export const appMessages = defineMessages("app", {
  notSetUp: [
    "Notewell is not set up on this device yet. Finish its first screen.",
    "Notewell 尚未在本设备上完成设置。请先完成它的首次设置。",
  ],
  notAtHand: [
    "{path} is in the cloud and not on this device. Download it, then try again.",
    "{path} 在云端，不在本设备上。请先下载它，然后重试。",
  ],
  outsideVault: ['"{path}" is not a path inside the vault.', "“{path}”不是笔记库内的路径。"],
  unreadableNote: ["it cannot be read now, and may not be downloaded yet", "目前无法读取，可能尚未下载"],
  webNeedsComputer: [
    "feeds and web pages are fetched by Notewell on a computer, and arrive here by sync",
    "订阅源和网页由电脑上的 Notewell 抓取，再通过同步传到这里",
  ],
  filesNeedComputer: [
    "Files outside the vault are read and written by Notewell on a computer.",
    "笔记库之外的文件需要由电脑上的 Notewell 读写。",
  ],
  transcriptsNeedComputer: [
    "Conversations are imported by Notewell on a computer, and arrive here by sync.",
    "对话由电脑上的 Notewell 导入，再通过同步传到这里。",
  ],
  skillsNeedComputer: [
    "Skills from a folder or a repository are added by Notewell on a computer, and arrive here by sync.",
    "来自文件夹或仓库的技能需要由电脑上的 Notewell 添加，再通过同步传到这里。",
  ],
  toolsNeedComputer: [
    "Outside tools and chat bots are run by Notewell on a computer.",
    "外部工具和聊天机器人需要由电脑上的 Notewell 运行。",
  ],
  confirmPrivate: [
    "This device does not know which folders are private, so no note goes to a model. Confirm them in Notewell's settings.",
    "本设备不知道哪些文件夹是私密的，因此不会把任何笔记发给模型。请在 Notewell 的设置中确认私密文件夹。",
  ],
  carried: [
    "another program syncs this vault, so Notewell does not. You can change that in Notewell's settings.",
    "此笔记库由另一个程序同步，因此 Notewell 不再同步。可以在 Notewell 的设置中更改。",
  ],
  needsHistory: [
    "sync needs the history of your notes, which is turned off in Notewell's settings",
    "同步需要保留笔记的历史，而该功能已在 Notewell 的设置中关闭",
  ],
  cannotSave: ["this device's records cannot be saved: {cause}", "无法保存本设备的记录：{cause}"],
});

export const unavailable = (reason: DisplayText) => new NotewellError("unavailable", reason);
