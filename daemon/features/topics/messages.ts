import { defineMessages } from "../../core/i18n.js";

export const topicMessages = defineMessages("topics", {
  renaming: ["Rename the topic {from} to {to}", "将主题 {from} 重命名为 {to}"],
  merging: ["Merge the topic {from} into {into}", "将主题 {from} 并入 {into}"],
  moving: ["Move {path} to {topic}", "将 {path} 移至 {topic}"],
  following: ["Follow notes that were moved between topics", "跟进在主题之间移动的笔记"],
  listing: ["List what is new in topics", "列出各主题中的新笔记"],

  renamed: ['Renamed the topic "{from}" to "{to}".', "已将主题“{from}”重命名为“{to}”。"],
  merged: ['Merged "{from}" into "{into}", with {count|note|notes}.', "已将“{from}”并入“{into}”，共 {count} 篇笔记。"],
  moved: ["Moved to {path}.", "已移至 {path}。"],
  alreadyThere: ["{path} is there already.", "{path} 已经在那里了。"],
  alreadyNamed: ['The topic is already called "{name}".', "该主题已经叫“{name}”了。"],
  followed: [
    "Updated the topic of {count|note that was|notes that were} moved by hand.",
    "已为 {count} 篇手动移动的笔记更新主题。",
  ],
  listed: ["Updated the list of new notes in {count|topic|topics}.", "已更新 {count} 个主题的新笔记列表。"],
  linksLeft: [
    "Links in {count|note|notes} that you wrote still give the old name or place. `notewell tidy` offers to repair them.",
    "你写的 {count} 篇笔记中仍有链接指向旧的名称或位置，可用 `notewell tidy` 修复。",
  ],
  nowPrivate: ["Added {places} to your private folders.", "已将 {places} 加入私密文件夹。"],
  noLongerPrivate: [
    "It has left a private folder, so agents and models can now read it.",
    "它已离开私密文件夹，智能体和模型现在可以读到它。",
  ],
  propertyLeft: ["Its `topic` property was left as you wrote it.", "它的 `topic` 属性保持你写的原样，未作改动。"],

  unknown: [
    'There is no topic "{name}". `notewell topic list` shows them all.',
    "没有名为“{name}”的主题。可用 `notewell topic list` 查看所有主题。",
  ],
  nameTaken: [
    'The topic "{name}" exists already. To join the two, use `notewell topic merge`.',
    "主题“{name}”已存在。如需合并两者，请使用 `notewell topic merge`。",
  ],
  sameTopic: [
    '"{from}" and "{into}" are the same topic. To change its spelling, use `notewell topic rename`.',
    "“{from}”和“{into}”是同一个主题。如需更改写法，请使用 `notewell topic rename`。",
  ],
  onlyCaseDiffers: [
    "This disk does not tell {from} from {to}. Rename the topic to something else first, and then to the name you want.",
    "此磁盘不区分 {from} 和 {to}。请先把主题改成别的名字，再改成你想要的名字。",
  ],
  inTheWay: ["{path} is in the way. Rename it, and try again.", "{path} 已存在。请先给它改名，再重试。"],
  notFilable: [
    "{path} is not a captured thought or a kept article. Give the path of a note in the Inbox, a topic or Feeds/Kept.",
    "{path} 不是捕获的想法或保存的文章。请给出收件箱、某个主题或 Feeds/Kept 中笔记的路径。",
  ],
  keptOutOfGit: [
    "{path} is kept out of git or encrypted there, so moving it could publish it. Nothing was changed. Move it by hand, and update your git rules to match.",
    "{path} 不纳入 git 或在 git 中加密，移动它可能导致其被公开，因此未作任何更改。请手动移动，并相应更新 git 规则。",
  ],
  targetOutOfGit: [
    "Your git rules ignore or encrypt {path}, so the move could not be undone. Choose another name, or move the files by hand.",
    "你的 git 规则会忽略或加密 {path}，移动后将无法撤销。请换一个名字，或手动移动文件。",
  ],
  cannotHide: [
    "The topic is private, and {path} could not be updated to keep it so. Add {places} to privateFolders there, and try again.",
    "该主题是私密的，但无法更新 {path} 以保持私密。请在其中的 privateFolders 里加入 {places} 后重试。",
  ],
});
