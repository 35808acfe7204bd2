import { defineMessages } from "../../core/i18n.js";

export const syncMessages = defineMessages("sync", {
  otherRunner: [
    "Device {device} runs the curator and the schedules, and takes up the Inbox, ticked items and #remember lines. To move that here: `notewell sync runner`.",
    "设备 {device} 是执行设备，负责定期整理、定时任务，以及处理 Inbox、已勾选的条目和 #remember 行。如需改由本设备执行：`notewell sync runner`。",
  ],
  unknownRunner: [
    "Another device runs the curator and the schedules, and takes up the Inbox, ticked items and #remember lines.",
    "另一台设备是执行设备，负责定期整理、定时任务，以及处理 Inbox、已勾选的条目和 #remember 行。",
  ],
  unknownDevice: [
    '"{device}" is no device\'s id. Name one of {known}, or run this with no name on the device that you mean.',
    "“{device}”不是任何设备的 ID。请从 {known} 中选择一个，或在目标设备上不带名称运行此命令。",
  ],
  movingRunner: ["Runner: {device}", "执行设备：{device}"],
  runnerBlocked: [
    "Cannot move the runner now: {reason}. Then try again.",
    "现在无法更换执行设备：{reason}。处理后请重试。",
  ],
  runnerMoved: [
    "Device {device} runs the curator and the other shared work.",
    "现在由设备 {device} 负责定期整理和其他共同的工作。",
  ],

  resolving: ["Resolve: {path}", "解决冲突：{path}"],
  unknownConflict: [
    '"{path}" is no conflict. `notewell sync conflicts` lists them.',
    "“{path}”不是冲突。可用 `notewell sync conflicts` 查看所有冲突。",
  ],
  conflictGone: [
    "{path} is no conflict. `notewell sync conflicts` lists them.",
    "{path} 不是冲突。可用 `notewell sync conflicts` 查看所有冲突。",
  ],
  conflictChanged: [
    "{note} or its copy has changed since you compared them. Look again.",
    "{note} 或它的副本在你比较之后又有改动。请重新查看。",
  ],
  folderHasName: [
    "A folder has the name {note}. To keep {path}, rename it.",
    "已有名为 {note} 的文件夹。如需保留 {path}，请将它重命名。",
  ],
  noteGone: [
    "{note} has since been renamed or deleted. Rename the copy to match, or keep one text.",
    "{note} 已被重命名或删除。请相应地重命名副本，或只保留一个版本。",
  ],
  cannotKeepBoth: [
    "The two texts of {note} cannot stand in one file. Keep one, or rename the copy.",
    "{note} 的两个版本无法放在同一个文件里。请保留其中一个，或重命名副本。",
  ],
  keptFirst: ["Kept the first text of {note}.", "已保留 {note} 的第一个版本。"],
  keptSecond: ["Kept the second text of {note}.", "已保留 {note} 的第二个版本。"],
  keptBoth: ["Kept both texts of {note}.", "已保留 {note} 的两个版本。"],
  reopened: [
    "Two devices made opposite choices for {note}, so it is a conflict again.",
    "两台设备对 {note} 做了相反的选择，因此它再次成为冲突。",
  ],

  conversationsHeld: ["New {reason}.", "关于新对话：{reason}。"],
  gitUnreadable: ["git cannot be read", "无法读取 git"],
  stopped: ["it has stopped: {cause}", "已停止：{cause}"],
  busy: [
    "Another Notewell command is still syncing. Try again when it ends.",
    "另一个 Notewell 命令仍在同步。请等它结束后再试。",
  ],
  withheld: ["not synced here: {reason}", "未同步到本机：{reason}"],
  unknownFile: ['"{path}" is not among the files that are synced.', "“{path}”不在同步的文件之中。"],
  remoteBlocked: ["Cannot set the remote: {reason}.", "无法设置远程仓库：{reason}。"],
  remoteNotSet: [
    "The remote was not set: {reason}. It must be a repository, which may be empty.",
    "远程仓库未设置：{reason}。该地址必须是一个 git 仓库，可以是空仓库。",
  ],
  restoring: ["Restore what a stale save dropped from {path}", "恢复 {path} 中被旧内容覆盖的部分"],
  restored: [
    "{message}; if you meant to remove it: `notewell undo {id}`",
    "{message}；如果你本来就想删掉它：`notewell undo {id}`",
  ],

  askIfPrivate: [
    "Is {remote} private? Until you say so, conversations stay out of git and nothing is learned from them.",
    "{remote} 是私有仓库吗？在你确认之前，对话不会进入 git，Notewell 也不会从中学习。",
  ],
  received: ["{count|file|files} changed here", "本机更新了 {count} 个文件"],
  sent: ["{count|commit|commits} sent", "发送了 {count} 个提交"],
  synced: ["In step with {remote}.", "已与 {remote} 同步。"],
  syncedWithChanges: ["In step with {remote}: {traffic}.", "已与 {remote} 同步：{traffic}。"],
  paused: ["Sync is paused: {reason}.", "同步已暂停：{reason}。"],
  offline: ["Offline: {reason}.", "已离线：{reason}。"],
  traffic: ["{traffic}.", "{traffic}。"],
});
