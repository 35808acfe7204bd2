import { expect, test } from "vitest";
import { linesOfPage } from "../../../daemon/core/pdf/lines.js";
import { paragraphsOf } from "../../../daemon/core/pdf/paragraphs.js";
import { pdfNote, textOfPages } from "../../../daemon/core/pdf/pdf-note.js";
import { atOnce } from "../../../daemon/core/slices.js";
import { readingLength } from "../../../daemon/core/text/script.js";

/** Runs of text, one below the other. An empty line leaves a gap. */
const column = (lines, { x = 72, y = 700, size = 10 } = {}) =>
  lines.map((str, at) => ({
    str,
    dir: "ltr",
    transform: [size, 0, 0, size, x, y - at * 1.2 * size],
    width: 0.5 * size * readingLength(str),
    height: size,
  }));
const paragraphs = (...pages) => paragraphsOf(pages.map(linesOfPage));
const texts = (...pages) => paragraphs(...pages).map((page) => page.map(({ text }) => text));
const passages = (...pages) => atOnce(pdfNote("Kiln.pdf", paragraphs(...pages), 0)).passages;

test("lines become paragraphs, which end at a gap, an indent, a short line or a bullet", () => {
  const page = [
    ...column(["The kiln must cool for a whole day and", "a night before anybody opens its door.", ""]),
    ...column(["Glaze that has run onto a shelf can be", "ground off with a stone while it is wet."], { y: 664 }),
    ...column(["Wear a mask whenever you do this, as"], { x: 92, y: 640 }),
    ...column(["the dust is bad.", "You will need the following two things:", "• a stone", "• water"], { y: 628 }),
  ];

  expect(texts(page)[0]).toEqual([
    "The kiln must cool for a whole day and a night before anybody opens its door.",
    "Glaze that has run onto a shelf can be ground off with a stone while it is wet.",
    "Wear a mask whenever you do this, as the dust is bad.",
    "You will need the following two things:",
    "• a stone",
    "• water",
  ]);
});

test("a word that is broken over two lines is mended, and a hyphen of its own is kept", () => {
  const lines = [
    "A slow-fired pot needs a good thermo-",
    "couple, and every pot that is slow-",
    "fired should stand well clear of non-",
    "European clay, as is known to a well-",
    "known potter who ran a kiln in 1990-",
    "1995.",
  ];

  expect(texts(column(lines))[0]).toEqual([
    "A slow-fired pot needs a good thermocouple, and every pot that is slow-fired should stand well clear of non-European clay, as is known to a well-known potter who ran a kiln in 1990-1995.",
  ]);
});

test("Chinese gets no spaces and no radicals in place of characters, and Korean keeps its spaces", () => {
  const page = column(["窑 温 升 到 ⼀ 千 度 以 后 ，", "要保温很⻓时间，再用 PID 控", "制降温。", "", "가마 온도"]);

  expect(texts(page)[0]).toEqual(["窑温升到一千度以后，要保温很长时间，再用 PID 控制降温。", "가마 온도"]);
});

test("a sentence runs on from the foot of one column to the top of the next", () => {
  const left = column(["Stoneware is fired once to", "harden it, and then again"]);
  const right = column(["to melt the glaze, which is", "the hotter firing."], { x: 320 });

  expect(texts([...left, ...right])[0]).toEqual([
    "Stoneware is fired once to harden it, and then again to melt the glaze, which is the hotter firing.",
  ]);
});

test("running heads and page numbers are dropped, but a repeated line with other amounts is kept", () => {
  const pages = ["Clay", "Clay", "Clay", "Glaze"].map((chapter, at) => [
    ...column([`${chapter} ${at + 11}`], { y: 760 }),
    ...column([`Shelf ${"ABCD"[at]} holds the bowls.`]),
    ...column([`Total ${[40, 17, 95, 3][at]}`], { y: 100 }),
  ]);
  const numbered = [...column(["Only one page."]), ...column(["- 7 -"], { y: 40 })];

  expect(texts(...pages).flat()).toEqual(
    [40, 17, 95, 3].flatMap((total, at) => [`Shelf ${"ABCD"[at]} holds the bowls.`, `Total ${total}`]),
  );
  expect(texts(numbered)).toEqual([["Only one page."]]);
});

test("a table of contents is dropped, and a price list is kept", () => {
  const list = (number) =>
    column(["Tea", "Soup", "Rice", "Fish", "Cake"].map((name) => `${name} . . . . . . ${number}`));

  expect(texts(list(2), list(30))).toEqual([[], ["Tea … 30", "Soup … 30", "Rice … 30", "Fish … 30", "Cake … 30"]]);
});

test("the body of a private key is left out, even where it crosses a page", () => {
  const row = "Ab3/".repeat(16);

  expect(texts(column(["The key:", row]), column([row, "Ab3=", "That was all."])).flat()).toEqual([
    "The key:",
    "That was all.",
  ]);
});

test("the single words that follow packed data are kept", () => {
  const row = "Ab3/".repeat(16);
  const list = column([row, "Ab3=", "", "Feldspar", "", "Silica"]);
  const section = [
    ...column([row]),
    ...column(["Results"], { y: 660, size: 16 }),
    ...column(["All held."], { y: 640 }),
  ];

  expect(texts(list).flat().join(" ")).toBe("Feldspar Silica");
  expect(texts(section).flat()).toEqual(["Results", "All held."]);
});

test("passages keep to one page, end with a sentence, know their heading and lose no word", () => {
  const lines = Array.from({ length: 45 }, (_, at) => `Firing ${at + 10} went much as the one before it had gone.`);
  const found = passages(
    [...column(["Firing log"], { y: 740, size: 16 }), ...column(lines)],
    column(["The last one cracked."]),
  );

  expect(found.map(({ page }) => page)).toEqual([1, 1, 1, 1, 2]);
  expect(found.map(({ text }) => text).join(" ")).toBe([...lines, "The last one cracked."].join(" "));
  for (const { text, headings, page, startLine, endLine } of found) {
    expect(text).toMatch(/^[A-Z].{9,1000}\.$/);
    expect(headings).toEqual(["Firing log"]);
    const pageLines = textOfPages(found).get(page).split("\n");
    expect(pageLines.slice(startLine - 1, endLine).join("\n")).toBe(text);
  }
});
