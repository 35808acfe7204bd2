import { defineMessages } from "../i18n.js";

export const memoryMessages = defineMessages("memory", {
  endsInsideCode: [
    "{path} ends inside a code block or comment, where a memory would be hidden. Close it and try again.",
    "{path} 在代码块或注释中结束，记忆写在那里会被隐藏。请先将其闭合再试。",
  ],
  tooLong: [
    "A memory holds at most {max|character|characters}. Use `notewell capture` for a longer text.",
    "一条记忆最多 {max} 个字符。更长的文字请用 `notewell capture`。",
  ],
  userOrTopic: [
    "A memory goes to USER.md or to a topic, not both. Choose one.",
    "记忆要么写入 USER.md，要么写入某个主题，请二选一。",
  ],
  alreadyRemembered: ["Already remembered in {path} as {id}.", "已经记在 {path} 中，id 为 {id}。"],
  remembered: ["Remembered in {path} as {id}.", "已记入 {path}，id 为 {id}。"],
  rememberedElsewhere: [
    "Remembered in {path} as {id}, since it is longer than {wanted} can hold.",
    "内容超出了 {wanted} 的容量，已记入 {path}，id 为 {id}。",
  ],
  notFound: [
    'No memory has the id "{id}". An id stands after the ^ at the end of its entry in {folder}/.',
    "没有 id 为“{id}”的记忆。id 写在 {folder}/ 中每个条目末尾的 ^ 之后。",
  ],
  forgot: ['Forgot "{words}". It stays in git\'s history.', "已忘记“{words}”。它仍保留在 git 历史中。"],
  sameWords: ["The memory says that already.", "这条记忆已经是这样写的。"],
  reworded: ["Reworded the memory in {path}.", "已改写 {path} 中的这条记忆。"],
  alreadyThere: ["The memory is there already, in {path}.", "这条记忆已经在那里了，位于 {path}。"],
  movedToProject: ["Moved to {path}. It now holds only in that project.", "已移至 {path}，现在只适用于该项目。"],
  movedToAll: ["Moved. It now holds everywhere.", "已移动，现在适用于所有项目。"],
  closedNote: [
    "{path} is private or kept out of git, and moving a memory out of it would reveal it. Move it by hand if you mean to.",
    "{path} 是私密笔记或未纳入 git，把记忆移出会使其公开。如确有需要，请手动移动。",
  ],
  sharedNote: [
    "Projects of the same name have shared the note {note}. Its entries go where their evidence comes from, and those with none stay.",
    "几个同名项目共用了笔记 {note}。其中的条目将按证据的来源归入各自的项目，没有证据的条目留在原处。",
  ],
  nothingToSort: ["{path} no longer holds any memories.", "{path} 中已经没有任何记忆。"],
  badTopic: [
    'The topic "{topic}" cannot name a note. Use letters or digits.',
    "主题“{topic}”不能用作笔记名。请使用文字或数字。",
  ],
  moved: [
    "To stay within the limit, {items|older item|older items} moved to {places}.",
    "为了不超出上限，{items} 个较早的条目已移到 {places}。",
  ],
  and: ["{first} and {second}", "{first} 和 {second}"],
  supersededSince: [
    '"{text}" was superseded since. Undo that change first, or drop it from the archive: notewell forget {id}',
    "“{text}”后来被取代了。请先撤销那次更改，或把它从归档中删去：notewell forget {id}",
  ],
  rewordedSince: [
    '"{text}" was reworded since, and undoing would lose that. To drop it anyway: notewell forget {id}',
    "“{text}”后来被改写过，撤销会丢掉改写的内容。仍要删去它：notewell forget {id}",
  ],
});
