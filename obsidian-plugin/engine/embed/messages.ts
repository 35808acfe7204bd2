import { defineMessages } from "../../../daemon/core/i18n.js";

export const meaningMessages = defineMessages("meaning", {
  turnedOff: ["it is turned off in Notewell's settings", "已在 Notewell 的设置中关闭"],
  downloadFailed: [
    "{file} could not be downloaded from {hub} ({cause}). If you cannot reach it from here, give a mirror in Notewell's settings",
    "无法从 {hub} 下载 {file}（{cause}）。如果本机无法访问该地址，请在 Notewell 的设置中填写镜像地址",
  ],
  badSource: ["{source} is neither a web address nor a folder", "{source} 既不是网址，也不是文件夹"],
  badMirror: ["{source} is not a web address", "{source} 不是网址"],
  noRoom: ["the app could not store it ({cause})", "应用无法保存它（{cause}）"],
  evicted: [
    "the system removed it to free space, so it will be downloaded again",
    "系统为释放空间删除了它，稍后会重新下载",
  ],
  crashed: ["the app closed while it was loading the model", "应用在加载模型时退出了"],
  switchedOff: [
    "{cause}. To try again, turn search by meaning off and on in Notewell's settings",
    "{cause}。如需重试，请在 Notewell 的设置中关闭语义搜索，再重新打开",
  ],
});
