import { defineMessages } from "../../../core/i18n.js";

export const vaultCliMessages = defineMessages("vaultCli", {
  textOrDraft: [
    'Give either some text or --draft <file>: notewell recall "tidal power"',
    '请给出一段文字或 --draft <文件>，二者选一：notewell recall "潮汐发电"',
  ],
  emptyDraft: ["The draft {draft} is empty. Write a line or two first.", "草稿 {draft} 是空的。请先写一两句。"],
  nothingMatches: ["Nothing in the vault bears on that.", "笔记库中没有相关内容。"],
  nothingSearchedMatches: ["Nothing that was searched bears on that.", "已搜索的范围内没有相关内容。"],
  point: ["Line {line}: {text}", "第 {line} 行：{text}"],
  nothingBehind: ["Nothing was found for this point.", "没有找到能支撑这个要点的内容。"],
  littleBehind: ["Only loose matches were found for this point.", "这个要点只找到了不太相关的内容。"],
  overLimit: [
    "Its passages are under another point, or need a higher --limit.",
    "相关段落已在别处列出，或需要调高 --limit。",
  ],
  supporting: ["supporting", "支持"],
  opposing: ["opposing", "反对"],
  example: ["an example", "例证"],
  sources: ["Sources", "出处"],
  nearest: ["The nearest passages", "最接近的段落"],
  emptyNote: ["(an empty note)", "（空笔记）"],
  moreCharacters: ["… ({count|more character|more characters})", "…（还有 {count} 个字符）"],
  noMemories: ["There are no memories yet.", "还没有任何记忆。"],
  everywhere: ["Everywhere", "所有项目"],
  inProject: ["In {name}", "项目 {name}"],
  whereTo: ["Give either --project <dir> or --everywhere.", "请给出 --project <文件夹> 或 --everywhere，二者选一。"],
  noChanges: ["No changes found.", "没有找到任何更改。"],
});
