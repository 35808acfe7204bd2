import { defineMessages } from "../../core/i18n.js";

export const diskMessages = defineMessages("disk", {
  notAtHand: ["{path} is not a file that can be read on this device", "{path} 不是本设备上可以读取的文件"],
  noVault: [
    "No vault here. Run `notewell start <folder>` on your vault, or name one with --vault.",
    "这里没有笔记库。请对你的笔记库运行 `notewell start <文件夹>`，或用 --vault 指定一个。",
  ],
  noFolder: [
    "There is no folder at {folder}. Check --vault and NOTEWELL_VAULT.",
    "文件夹 {folder} 不存在。请检查 --vault 和 NOTEWELL_VAULT。",
  ],
  notSetUp: [
    "Notewell is not set up in {folder}. Run: notewell init {argument}",
    "{folder} 中尚未初始化 Notewell。请运行：notewell init {argument}",
  ],
  outsideVault: ['"{path}" is not a path inside the vault.', "“{path}”不是笔记库内的路径。"],
  symbolicLink: [
    "{path} is a symbolic link, which Notewell does not follow. Put the real thing in its place.",
    "{path} 是符号链接，Notewell 不会跟随它。请把真正的文件或文件夹放到这个位置。",
  ],
  vaultGone: [
    "The vault at {root} has gone. If it moved, start Notewell there.",
    "位于 {root} 的笔记库不见了。如果它被移走了，请在新位置启动 Notewell。",
  ],
  unreadableExclusions: [
    "it cannot be read ({cause}), so its excluded files are not applied",
    "无法读取（{cause}），所以其中的排除文件设置没有生效",
  ],
  watchLimit: [
    "the system's limit on watched folders is reached; raise fs.inotify.max_user_watches",
    "已达到系统可监视文件夹数量的上限；请调高 fs.inotify.max_user_watches",
  ],
});
