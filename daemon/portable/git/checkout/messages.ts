import { defineMessages } from "../../../core/i18n.js";

/** Most of these say why a file from another device is not written here, and are shown after its path. */
export const gitSyncMessages = defineMessages("gitSync", {
  folderInTheWay: ["a folder has its name here", "本机有同名的文件夹"],
  linkInTheWay: ["a symbolic link has its name here", "本机有同名的符号链接"],
  parentNotFolder: [
    "{blocked} is a file or a symbolic link here, where it needs a folder",
    "{blocked} 应当是文件夹，但在本机是文件或符号链接",
  ],
  unicodeVariant: ["a name here differs from it only in Unicode form", "本机有一个名称与它仅 Unicode 形式不同"],
  untrackedInTheWay: [
    "a file that is kept out of git has its name here; move that one, and run `notewell sync`",
    "本机有一个不进入 git 的同名文件；请移走那个文件，再运行 `notewell sync`",
  ],
  keptChanging: ["it kept changing", "它一直在变动"],
  nameNotUtf8: ["its name is not UTF-8; rename it where it was made", "它的名称不是 UTF-8；请在创建它的设备上重命名"],
  nameNotOnWindows: [
    "Windows does not allow its name; rename it on another device",
    "Windows 不允许使用这个名称；请在另一台设备上重命名",
  ],
  nameIsAlias: [
    "on some disks its name leads into a hidden folder; rename it on another device",
    "在某些磁盘上，这个名称会指向隐藏文件夹；请在另一台设备上重命名",
  ],
  deviceState: ["this device keeps its own settings or state there", "本设备在该位置保存自己的设置或状态"],
  symbolicLink: ["it is a symbolic link, which could lead out of the vault", "它是符号链接，可能指向笔记库之外"],
  submodule: [
    "it is a submodule; `git submodule update --init` fetches it",
    "它是子模块；可用 `git submodule update --init` 获取",
  ],
  hidden: [
    "hidden files can run code, and this device tracks none in {area}; to take them: `notewell sync --allow-hidden`",
    "隐藏文件可以运行代码，而本设备没有跟踪 {area} 中的任何文件；如果要接收：`notewell sync --allow-hidden`",
  ],
  nameClash: [
    "this disk cannot hold it beside {twin}; rename one of them on another device",
    "此磁盘无法同时保存它和 {twin}；请在另一台设备上重命名其中一个",
  ],
  nameNotOnDisk: [
    "this disk does not allow its name; rename it on another device",
    "此磁盘不允许使用这个名称；请在另一台设备上重命名",
  ],
  cannotWrite: ["it cannot be written: {cause}", "无法写入：{cause}"],
  cannotDelete: ["it cannot be deleted: {cause}", "无法删除：{cause}"],
  unsafePath: [
    'the path "{path}", which leads out of the vault or into .git',
    "指向笔记库之外或 .git 之内的路径“{path}”",
  ],
  unsafeEntry: ["an entry that git cannot check out ({path})", "git 无法检出的条目（{path}）"],
  differsInForm: [
    "it differs from {twin} only in Unicode form, and some devices can hold only one; rename it",
    "它与 {twin} 仅 Unicode 形式不同，有些设备只能保存其中一个；请重命名",
  ],
  differsInCase: [
    "it differs from {twin} only in letter case, and some devices can hold only one; rename it",
    "它与 {twin} 仅大小写不同，有些设备只能保存其中一个；请重命名",
  ],
  staleSaveRestored: [
    "an editor saved its old text over an edit from another device, which was put back",
    "编辑器用旧内容覆盖了来自另一台设备的编辑，该编辑现已恢复",
  ],
  notAnAddress: [
    "That is not a git remote's address. Give one like git@host:notes.git, or a folder.",
    "这不是 git 远程仓库的地址。请提供类似 git@host:notes.git 的地址，或一个文件夹。",
  ],
});
