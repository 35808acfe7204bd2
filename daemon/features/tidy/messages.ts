import { defineMessages } from "../../core/i18n.js";

export const tidyMessages = defineMessages("tidy", {
  brokeTo: ['{links|broken link|broken links} to "{name}"', "指向“{name}”的 {links} 个链接已失效"],
  brokeIn: ['{links|broken link|broken links} in "{name}"', "“{name}”中的 {links} 个链接已失效"],
  brokeWithFolder: [
    "{links|broken link|broken links} after a move to {folder}",
    "文件移至 {folder} 后，{links} 个链接已失效",
  ],
  renamed: ["{from} became {to} on {date}.", "{from} 已于 {date} 改为 {to}。"],
  textMoved: [
    "{from} was deleted on {date}, and {to} has its content.",
    "{from} 已于 {date} 删除，其内容现在位于 {to}。",
  ],
  folderMoved: [
    "{files|file|files} moved from {from} to {to} on {date}.",
    "{files} 个文件已于 {date} 从 {from} 移至 {to}。",
  ],
  outsideGit: [
    "Such links in {notes|note|notes} that you keep out of git are left, because a change there could not be undone.",
    "另有 {notes} 篇不纳入 git 的笔记含有此类链接；在那里的修改无法撤销，因此保持原样。",
  ],
  repair: [
    "Change the target of {links|link|links} in {notes|note|notes}",
    "修改 {notes} 篇笔记中 {links} 个链接的目标",
  ],
  repairing: ["Repair links", "修复链接"],
  repaired: ["Repaired {links|link|links} in {notes|note|notes}.", "已修复 {notes} 篇笔记中的 {links} 个链接。"],
  nothingLeft: ["Those links have been repaired already.", "这些链接已经修复。"],
  seeTidy: [
    "{problem}. To repair this, open Review in Obsidian or run: notewell tidy",
    "{problem}。如需修复，请在 Obsidian 中打开“审核”，或运行：notewell tidy",
  ],
  notChecked: ["Links could not be checked: {cause}", "无法检查链接：{cause}"],

  mentions: ['"{from}" mentions "{to}" with no link', "“{from}”提到了“{to}”，但没有链接"],
  usuallyLinked: ['You link "{name}" in {notes|other note|other notes}.', "你在另外 {notes} 篇笔记中链接了“{name}”。"],
  isItsName: ['"{name}" is the name of {path}.', "“{name}”是 {path} 的名称。"],
  linksBack: ['"{to}" already links to this note.', "“{to}”已经链接到这篇笔记。"],
  sharedLinks: ["Both are linked with the same {notes|note|notes}.", "两篇笔记都与同样的 {notes} 篇笔记相连。"],
  link: ['Make "{words}" a link', "把“{words}”设为链接"],
  linking: ["Add a link to {path}", "在 {path} 中添加链接"],
  linked: ['Linked "{from}" to "{to}".', "已将“{from}”链接到“{to}”。"],

  repeats: ['"{copy}" repeats "{keep}"', "“{copy}”与“{keep}”重复"],
  covered: ["{percent}% of the wording of {copy} is in {keep} too.", "{copy} 的文字有 {percent}% 也出现在 {keep} 中。"],
  ownLines: [
    "It differs in {lines|line|lines}, which the archive will keep.",
    "其中 {lines} 行有所不同，归档后仍会保留。",
  ],
  archive: [
    "Move {copy} to {folder}, and point its links at {keep}",
    "把 {copy} 移至 {folder}，并让指向它的链接改指 {keep}",
  ],
  archiving: ["Archive {path}", "归档 {path}"],
  archived: [
    "Moved {copy} to {archived}. Links to it now lead to {keep}.",
    "已将 {copy} 移至 {archived}。原先指向它的链接现在指向 {keep}。",
  ],

  changedSince: [
    "{path} has changed since this was found, so nothing was done. Look at the list again.",
    "{path} 在此之后已有改动，因此未作任何修改。请重新查看列表。",
  ],
  unknown: [
    'There is no finding "{id}". It may have been fixed or dismissed. Look at the list again.',
    "没有编号为“{id}”的事项，它可能已被处理或忽略。请重新查看列表。",
  ],
  dismissing: ["Dismiss finding {id}", "忽略事项 {id}"],
  dismissed: ["Dismissed. It will not be shown again on any device.", "已忽略，所有设备都不会再显示它。"],

  allTidy: ["Nothing needs your attention.", "没有需要处理的事项。"],
  fixLabel: ["Fix: {fix}", "处理方式：{fix}"],
  more: ["{count} more. To see them, add --limit {total}.", "另有 {count} 项。如需查看，请加上 --limit {total}。"],
  howToAct: [
    "To make a fix: notewell tidy apply ID    To drop a finding: notewell tidy dismiss ID",
    "处理：notewell tidy apply 编号    忽略：notewell tidy dismiss 编号",
  ],
});
