import { expect, test } from "vitest";
import { renderAll } from "../../../daemon/core/i18n.js";
import { booksOf } from "../../../daemon/features/agents/import/highlights/books.js";
import { readKindle } from "../../../daemon/features/agents/import/highlights/kindle.js";
import { readReadwise } from "../../../daemon/features/agents/node/import/readwise.js";
import { clipping, highlight, note, readwise } from "../../support/highlights.js";

const BOOK = "Tides (Gil Yu)";
const wordsIn = (...clippings) =>
  booksOf(readKindle(clippings.join("")).clippings)[0].highlights.map(({ text, notes }) => [text, ...notes]);

test.each([
  ["Your Highlight at location 50-52 | Added on Tuesday, 3 March 2026 10:00:00", undefined, 52],
  ["Highlight on Page ix | Loc. 1406-07  | Added on Tuesday, March 03, 2026, 07:31 AM", "ix", 1407],
  ["Highlight Loc. 881  | Added on Tuesday, 3 March 26 19:00:12 GMT+01:00", undefined, 881],
  ["Your Highlight on page 12-13 | Added on Tuesday, March 3, 2026 9:11:05 PM", "12", undefined],
  ["您在第 32 页（位置 #335-336）的标注 | 添加于 2026年3月3日星期二 下午9:16:27", "32", 336],
  ["您在位置 #70-72的标注 | 添加于 2026年3月3日星期二 上午8:05:45", undefined, 72],
  ["您在第 126-126 页的标注 | 添加于 2026年3月3日星期二 上午8:35:18", "126", undefined],
  ["Ihre Markierung auf Seite 5 | bei Position 60-61 | Hinzugefügt am Dienstag, 3. März 2026 01:37:51", "5", 61],
  ["La subrayado en la página 4 | posición 60-60 | Añadido el martes, 3 de marzo de 2026 06:54:57", "4", 60],
  ["7ページ|位置No. 90-91のハイライト |作成日: 2026年3月3日火曜日 13:10:30", "7", 91],
  ["Zaznaczenie 20-22 | Dodano 2026-03-03 13:10", undefined, 22],
])("a highlight is read under the header %s", (header, page, end) => {
  const [found] = readKindle(clipping(BOOK, header, "Words.")).clippings;

  expect([found.text, found.page, found.end, found.date]).toEqual(["Words.", page, end, "2026-03-03"]);
});

test.each(["Note Loc. 12 ", "您在位置 #12 的笔记", "Ihre Notiz bei Position 12", "位置No. 12のメモ"])(
  "%s is the user's note",
  (header) => {
    const own = clipping(BOOK, `${header} | 2026-03-03 13:10`, "Mine.");

    expect(wordsIn(highlight(BOOK, 10, "Theirs."), own)).toEqual([["Theirs.", "Mine."]]);
  },
);

test.each([
  ["Tides (Sea Stories) (Yu, Gil (ed.))", "Tides (Sea Stories)", "Yu, Gil (ed.)"],
  ["潮汐（修订版） ((美)余吉)", "潮汐（修订版）", "(美)余吉"],
  ["Report (2019)", "Report (2019)", ""],
  ["paper_v2 (Unknown)", "paper_v2", ""],
  ["Smile :)", "Smile :)", ""],
])("the title and author of %s are told apart", (line, title, author) => {
  expect(booksOf(readKindle(highlight(line, 10, "Words.")).clippings)).toMatchObject([{ title, author }]);
});

test("of a highlight's versions one is kept, with the notes on all of them", () => {
  const text = "The tide keeps no diary, and yet it is never late for anything.";

  expect(
    wordsIn(
      highlight(BOOK, 10, "The tide keeps"),
      note(BOOK, 12, "Use this"),
      highlight(BOOK, 10, `So. ${text}`),
      highlight(BOOK, 11, `${text} Ever.`),
      highlight(BOOK, 11, "never late"),
      highlight(BOOK, 13, "The next sentence touches it."),
      highlight(BOOK, 500, "diary"),
    ),
  ).toEqual([[`${text} Ever.`, "Use this"], ["The next sentence touches it."], ["diary"]]);
});

test("a note loses only its drafts, and one with no highlight stands alone", () => {
  const notes = ["潮水zhun", "潮水准时", "潮水准时到", "Another thought"].map((text) => note(BOOK, 12, text));

  expect(wordsIn(...notes, highlight(BOOK, 10, "A."), highlight(BOOK, 12, "B."), note(BOOK, 90, "Alone"))).toEqual([
    ["A.", "潮水准时到", "Another thought"],
    ["B."],
    ["", "Alone"],
  ]);
});

test("on a page of a PDF, a note goes to the highlight that was made with it", () => {
  const onPage = (kind, second, text) =>
    clipping("paper", `Your ${kind} on page 3-3 | 2026-03-03 13:10:${second}`, text);

  expect(
    wordsIn(
      onPage("Highlight", 10, "Low entropy wins."),
      onPage("Note", 40, "Define"),
      onPage("Highlight", 40, "entropy"),
    ),
  ).toEqual([["Low entropy wins."], ["entropy", "Define"]]);
});

test("what a Kindle withheld or garbled is reported, and the rest is read", () => {
  const { clippings, problems } = readKindle(
    [
      highlight(BOOK, 10, "<html>"),
      "half a clipping\r\n==========\r\n",
      highlight(BOOK, 20, " <You have reached the clipping limit for this item>"),
      highlight(BOOK, 30, "<您已达到本内容的剪贴上限>"),
      note(BOOK, 40, "Mine.").replace("==========\r\n", ""),
      highlight(BOOK, 50, "Theirs."),
    ].join(""),
  );

  expect(clippings.map(({ text }) => text)).toEqual(["<html>"]);
  expect(renderAll(problems, "en").join("\n")).toMatch(/line 6 .*\n.*line 18 .*\n.*2 highlights in "Tides"/);
});

test("a Readwise export reads the same after a spreadsheet has saved it", () => {
  const row = {
    title: "Tides",
    text: 'He said "go"\nand went.',
    note: "Why?",
    tags: "sea",
    type: "page",
    location: 1204,
  };
  const clean = readwise(row);
  const saved = `\uFEFFsep=;\n${clean.replaceAll(",", ";").replace("1204", "1.204")};;;;\n\n`.replaceAll("\n", "\r\n");

  expect(readReadwise(clean).clippings).toMatchObject([{ text: row.text, notes: ["Why?"], tags: "sea", page: "1204" }]);
  expect(readReadwise(saved)).toEqual(readReadwise(clean));
});

test("rows that a spreadsheet has spoiled are reported by number", () => {
  const table = `${readwise({ title: "Tides", text: "#NAME?" }, { title: "", text: "Lost." })}a,b,c,d,e,f,g,h,i,j,k,l\n`;

  const { clippings, problems } = readReadwise(table);

  expect(clippings).toEqual([]);
  expect(renderAll(problems, "en").join("\n")).toMatch(/row 2 with #NAME.*\nrow 3 names no book\nrow 4 has more/);
});

test("a note from an earlier day is no draft of a later one", () => {
  const on = (day, text) => clipping(BOOK, `Your Note on Location 12 | 2026-03-0${day} 13:10:00`, text);

  expect(wordsIn(highlight(BOOK, 10, "A."), on(1, "No"), on(8, "Nothing like the last chapter"))).toEqual([
    ["A.", "No", "Nothing like the last chapter"],
  ]);
});
