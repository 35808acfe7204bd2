import { defineMessages } from "../../core/i18n.js";

export const indexMessages = defineMessages("index", {
  failed: ["indexing failed: {cause}", "索引失败：{cause}"],
  cannotSave: [
    "the index cannot be saved ({cause}), so each start rebuilds it",
    "索引无法保存（{cause}），因此每次启动都会重建",
  ],
  unreadable: [
    "The index cannot be read ({cause}). Try again, or delete the folder .notewell/cache, which holds nothing of yours.",
    "索引无法读取（{cause}）。请重试，或删除 .notewell/cache 文件夹，其中没有你的内容。",
  ],
  cannotParse: ["it could not be parsed ({cause})", "无法解析（{cause}）"],
  cannotRead: ["it cannot be read: {cause}", "无法读取：{cause}"],
  tooLarge: [
    "it is {size} MB, over the limit of {limit} MB for a note; split it",
    "大小为 {size} MB，超过单篇笔记 {limit} MB 的上限；请将其拆分",
  ],
  pdfsLeft: [
    "PDFs are still being read, so {count|PDF was|PDFs were} not searched.",
    "仍在读取 PDF，还有 {count} 个尚未搜索。",
  ],
  pdfsLeftNoDaemon: [
    "{count|PDF has|PDFs have} not been read yet. Each search reads some more, and `notewell start` reads them all.",
    "还有 {count} 个 PDF 尚未读取。每次搜索都会再读取一部分，`notewell start` 会全部读完。",
  ],
  symbolicLink: ["it is a symbolic link, which Notewell does not follow", "这是符号链接，Notewell 不会跟随它"],
  notRegularFile: ["it is not a regular file", "这不是普通文件"],
  nameNotUtf8: ["its name is not UTF-8; rename it", "文件名不是 UTF-8 编码；请重命名"],
  duplicateName: [
    "two files have this name in different Unicode forms, and only one is indexed; rename the other",
    "有两个文件以不同的 Unicode 形式使用此名称，只有一个被索引；请重命名另一个",
  ],
  hidesNothing: [
    `privateFolders names "{place}", which hides nothing; give its path from the vault's root`,
    "privateFolders 中的“{place}”没有隐藏任何内容；请写出它从笔记库根目录起的路径",
  ],
  untilSettingsValid: [
    "Until then, nothing is learned, remembered, captured or synced, and agents get nothing.",
    "在此之前，不会学习、记忆、记录或同步任何内容，智能体也得不到任何内容。",
  ],
  semanticOff: ["NOTEWELL_SEMANTIC is off", "设置了 NOTEWELL_SEMANTIC=off"],
  notDownloaded: [
    "the model is not downloaded yet; `notewell start` fetches it",
    "模型尚未下载；`notewell start` 会下载它",
  ],
  modelFailed: ["the model {name} cannot run: {cause}", "模型 {name} 无法运行：{cause}"],
});
