import { defineMessages } from "../../../../core/i18n.js";

export const highlightMessages = defineMessages("highlights", {
  imported: [
    "Imported {what} from {source}, for {books|book|books} in {folder}.",
    "已从 {source} 导入 {what}，写入 {folder} 中的 {books} 本书。",
  ],
  nothingNew: ["No highlight or note from {source} is new.", "没有来自 {source} 的新标注或笔记。"],
  highlights: ["{count|highlight|highlights}", "{count} 条标注"],
  notes: ["{count|note|notes} of yours", "{count} 条你的笔记"],
  both: ["{highlights} and {notes}", "{highlights}和 {notes}"],
  notMadeAgain: [
    "The notes that you moved or deleted, for {count|book|books}, were not made again.",
    "有 {count} 本书的笔记已被你移走或删除，没有重新创建。",
  ],

  movedToPrivate: [
    "this book has new highlights, but its note is private and a new one would not be; move it to a private folder inside {folder} and import again",
    "这本书有新的标注，但它的笔记是私密的，而新建的笔记不会是私密的；请把它移到 {folder} 内的私密文件夹，再导入一次",
  ],
  keptFromGit: [
    "this book has new highlights, but you keep its note out of git, and an import is always committed",
    "这本书有新的标注，但你没有把它的笔记纳入 git，而导入的内容总会被提交",
  ],
  clippingLimit: [
    'the Kindle withheld the words of {count|highlight|highlights} in "{title}", because of the publisher\'s clipping limit',
    "由于出版方的剪贴上限，Kindle 没有保存《{title}》中 {count} 条标注的文字",
  ],
  notAClipping: ["the text at line {line} is not a whole clipping", "第 {line} 行起的文字不是一条完整的剪贴"],
  damaged: [
    'a highlight or note in "{title}" has bytes that are not valid UTF-8',
    "《{title}》的一条标注或笔记含有无效的 UTF-8 字节",
  ],
  noTitle: ["row {row} names no book", "第 {row} 行没有书名"],
  extraCells: ["row {row} has more cells than the header", "第 {row} 行的单元格比表头多"],
  formulaError: [
    "a spreadsheet has replaced words in row {row} with {value}; import the file as Readwise exported it",
    "电子表格软件把第 {row} 行的文字替换成了 {value}；请导入 Readwise 导出的原始文件",
  ],

  noHighlights: ["it holds no highlights or notes", "其中没有标注或笔记"],
  tooLarge: ["it is over the limit of {limit} MB for highlights", "它超过了标注文件 {limit} MB 的上限"],
  unclosedQuote: [
    "a quotation mark in row {row} is never closed, so the file may be cut short; export it again",
    "第 {row} 行的引号没有闭合，文件可能不完整；请重新导出",
  ],
  notUtf8Table: [
    'it is not UTF-8 text; import the file as Readwise exported it, or save it in Excel as "CSV UTF-8"',
    "它不是 UTF-8 文本；请导入 Readwise 导出的原始文件，或在 Excel 中另存为“CSV UTF-8”",
  ],
  notReadwise: [
    'it is not Readwise\'s CSV export, which has the columns "Highlight" and "Book Title"',
    "它不是 Readwise 导出的 CSV 文件，后者含有“Highlight”和“Book Title”两列",
  ],
  workbook: ['it is a workbook; save it as "CSV UTF-8" and import that', "它是工作簿；请另存为“CSV UTF-8”后再导入"],
  notKindle: [
    "it holds no Kindle clippings, each of which ends with a line of ten equals signs",
    "其中没有 Kindle 剪贴（每条剪贴都以一行十个等号结尾）",
  ],
});
