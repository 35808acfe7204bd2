import { defineMessages } from "../../core/i18n.js";

export const pdfMessages = defineMessages("pdf", {
  noText: [
    "it has no text that can be copied, as in a scan; run it through OCR to make it searchable",
    "其中没有可复制的文字，可能是扫描件；经 OCR 识别后即可搜索",
  ],
  littleText: [
    "only {withText} of its {pages} pages have text, and only those are searched; the rest may be scans",
    "共 {pages} 页，只有 {withText} 页含有文字并可搜索；其余可能是扫描件",
  ],
  locked: [
    "it is locked with a password; save a copy without one to make it searchable",
    "它有密码保护；另存一份不带密码的副本即可搜索",
  ],
  damaged: ["it is damaged or is not a PDF ({cause})", "文件已损坏或不是 PDF（{cause}）"],
  damagedPages: [
    "{count|page|pages} could not be read, starting with page {page}; the rest is searched",
    "从第 {page} 页起有 {count} 页无法读取；其余内容可以搜索",
  ],
  tooLarge: [
    "it is {size} MB, over the limit of {limit} MB for a PDF; split it",
    "大小为 {size} MB，超过单个 PDF {limit} MB 的上限；请将其拆分",
  ],
  tooLong: [
    "it is so long that only its first {pages} pages are searched; split it",
    "篇幅过长，只有前 {pages} 页可以搜索；请将其拆分",
  ],
  tooSlow: [
    "page {page} was not read after {seconds} seconds; saving a new copy from a PDF viewer may mend it",
    "第 {page} 页在 {seconds} 秒内未能读完；用 PDF 阅读器另存一份也许可以修复",
  ],
  outOfMemory: [
    "reading it needs too much memory; saving a new copy from a PDF viewer may mend it",
    "读取它所需的内存过多；用 PDF 阅读器另存一份也许可以修复",
  ],
  readerFailed: ["the PDF reader stopped ({cause})", "PDF 读取程序已停止（{cause}）"],
});
